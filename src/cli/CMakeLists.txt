find_package(CLI11 REQUIRED)

file(GLOB commands CONFIGURE_DEPENDS *_command*.cc)
add_executable(sakia sakia_main.cc ${commands})
target_compile_definitions(sakia PRIVATE SAKIA_VERSION="${PROJECT_VERSION}")
target_link_libraries(sakia PRIVATE CLI11::CLI11 sakia_target_s3 sakia_upload sakia_pipeline
                                    sakia_completion)
# DuckDB comes first: at start-up, each of its own symbols is sought in every library before it.
target_link_options(sakia PRIVATE $<TARGET_FILE:duckdb>)

add_executable(target-s3 target_s3_main.cc)
target_link_libraries(target-s3 PRIVATE sakia_target_s3)
