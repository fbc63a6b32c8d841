find_package(CLI11 REQUIRED)

add_executable(sakia sakia_main.cc)
target_link_libraries(sakia PRIVATE sakia_target_s3 CLI11::CLI11)

add_executable(target-s3 target_s3_main.cc)
target_link_libraries(target-s3 PRIVATE sakia_target_s3)
