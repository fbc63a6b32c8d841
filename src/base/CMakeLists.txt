find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(uuid REQUIRED IMPORTED_TARGET uuid)

sakia_module(base nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::uuid Threads::Threads)
