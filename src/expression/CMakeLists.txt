find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(python_types REQUIRED IMPORTED_TARGET libmpdec icu-uc)

sakia_module(expression sakia_base sakia_format OpenSSL::Crypto PkgConfig::python_types)
