find_package(nlohmann_json REQUIRED)

# conda-forge's libduckdb has no header. DuckDB's own npm package has one that fits it.
set(duckdb_release 1.4.4)
set(duckdb_header_sha256 cbe6a827284375c5a646b8f27dbd3a00808ce8738b5bbb49c190cb1e08540281)
set(duckdb_folder ${PROJECT_SOURCE_DIR}/.cache/duckdb-${duckdb_release})
set(duckdb_include package/src/duckdb/src/include)
set(duckdb_header ${duckdb_folder}/${duckdb_include}/duckdb.h)
if(NOT EXISTS ${duckdb_header})
  find_program(NPM npm REQUIRED)
  file(MAKE_DIRECTORY ${duckdb_folder})
  execute_process(COMMAND ${NPM} pack --silent --ignore-scripts duckdb@${duckdb_release}
                  WORKING_DIRECTORY ${duckdb_folder} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(ARCHIVE_EXTRACT INPUT ${duckdb_folder}/duckdb-${duckdb_release}.tgz
       DESTINATION ${duckdb_folder} PATTERNS ${duckdb_include}/duckdb.h)
  file(REMOVE ${duckdb_folder}/duckdb-${duckdb_release}.tgz)
endif()
file(SHA256 ${duckdb_header} found_sha256)
if(NOT found_sha256 STREQUAL duckdb_header_sha256)
  message(FATAL_ERROR "${duckdb_header} has the wrong hash; delete ${duckdb_folder}")
endif()

find_library(DUCKDB_LIBRARY duckdb REQUIRED)
add_library(duckdb SHARED IMPORTED GLOBAL)
set_target_properties(duckdb PROPERTIES IMPORTED_LOCATION ${DUCKDB_LIBRARY})

sakia_module(sql sakia_base nlohmann_json::nlohmann_json duckdb)
target_include_directories(sakia_sql SYSTEM PRIVATE ${duckdb_folder}/${duckdb_include})
