find_package(Parquet REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal libzstd zlib-ng)

sakia_module(format sakia_base Parquet::parquet_shared simdjson::simdjson PkgConfig::codecs)
