sakia_module(store sakia_base)
