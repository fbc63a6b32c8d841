find_package(GTest REQUIRED)

# One program for each folder that mirrors one of src/. pytest runs it, with the servers it needs.
add_custom_target(unit_tests)
foreach(module_list ${module_lists})
  cmake_path(GET module_list PARENT_PATH module)
  cmake_path(GET module FILENAME module)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cc)
  if(sources)
    add_executable(${module}_test ${sources})
    add_dependencies(unit_tests ${module}_test)
    target_include_directories(${module}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${module}_test PRIVATE sakia_${module} sakia_base GTest::gmock_main)
    # Compile time matters here, run time does not.
    target_compile_options(${module}_test PRIVATE -O0)
    set_target_properties(${module}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                    ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endforeach()

# It links only under the preset `asan`; `make fuzz` runs it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cc)
target_link_libraries(fuzzer PRIVATE sakia_singer sakia_pipeline)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
