find_package(nlohmann_json REQUIRED)

sakia_module(upload sakia_store sakia_base nlohmann_json::nlohmann_json)
