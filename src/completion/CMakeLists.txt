sakia_module(completion)
