find_package(CURL REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(yaml-cpp REQUIRED)

sakia_module(pipeline sakia_base sakia_format sakia_postgres sakia_sql sakia_store
             CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto yaml-cpp::yaml-cpp)
