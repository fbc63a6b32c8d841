cmake_minimum_required(VERSION 4.4)
project(sakia VERSION 0.1.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Sakia needs GCC 16; `make build` installs it")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
option(SAKIA_BUILD_TESTS "Build the unit tests" ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Arrow REQUIRED)

# The same objects make the programs and the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wshadow -fno-semantic-interposition -fvisibility-inlines-hidden)
# Each library that is loaded costs start-up time.
add_link_options(LINKER:--as-needed)

# One library per folder of src/. Its links say which other folders it may use.
function(sakia_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(sakia_${name} STATIC ${sources})
  target_include_directories(sakia_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                  ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(sakia_${name} PUBLIC Arrow::arrow_shared PRIVATE ${ARGN})
endfunction()

file(GLOB module_lists CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(module_list ${module_lists})
  cmake_path(GET module_list PARENT_PATH module)
  add_subdirectory(${module})
endforeach()

include(cmake/library.cmake)

if(SAKIA_BUILD_TESTS)
  add_subdirectory(tests)
  # Here for the linter; the tests build them against an installed copy.
  add_subdirectory(examples/targets EXCLUDE_FROM_ALL)
endif()
