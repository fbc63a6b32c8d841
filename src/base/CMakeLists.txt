find_package(spdlog REQUIRED)
pkg_check_modules(uuid REQUIRED IMPORTED_TARGET uuid)

sakia_module(base spdlog::spdlog PkgConfig::uuid Threads::Threads)
