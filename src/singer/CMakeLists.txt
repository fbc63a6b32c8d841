find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)

sakia_module(singer sakia_base sakia_expression sakia_format sakia_store CLI11::CLI11
             nlohmann_json::nlohmann_json PkgConfig::pcre2)
set_source_files_properties(settings/about.cc PROPERTIES COMPILE_DEFINITIONS
                                                         SAKIA_VERSION="${PROJECT_VERSION}")
