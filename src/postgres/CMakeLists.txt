find_package(PostgreSQL REQUIRED)

sakia_module(postgres sakia_base sakia_format PostgreSQL::PostgreSQL)
