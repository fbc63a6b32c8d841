# libsakia.so, which is all that include/sakia declares, and its installation.
include(CMakePackageConfigHelpers)

set(public_modules sakia_singer sakia_expression sakia_format sakia_upload sakia_store sakia_base)
add_library(libsakia SHARED)
add_library(sakia::sakia ALIAS libsakia)
foreach(module ${public_modules})
  target_sources(libsakia PRIVATE $<TARGET_OBJECTS:${module}>)
endforeach()
target_link_libraries(libsakia PRIVATE ${public_modules} PUBLIC Arrow::arrow_shared)
target_include_directories(libsakia INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:include>)
target_compile_features(libsakia INTERFACE cxx_std_23)
target_link_options(libsakia PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined)
set_target_properties(libsakia PROPERTIES OUTPUT_NAME sakia EXPORT_NAME sakia
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_folder lib/cmake/sakia)
write_basic_package_version_file(sakiaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS libsakia EXPORT sakiaTargets LIBRARY DESTINATION lib)
install(TARGETS sakia target-s3 RUNTIME DESTINATION bin)
install(DIRECTORY include/sakia DESTINATION include)
install(EXPORT sakiaTargets NAMESPACE sakia:: DESTINATION ${package_folder})
install(FILES cmake/sakiaConfig.cmake ${PROJECT_BINARY_DIR}/sakiaConfigVersion.cmake
        DESTINATION ${package_folder})
