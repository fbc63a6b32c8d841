cmake_minimum_required(VERSION 3.28)
project(sakia VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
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

# All that include/sakia declares.
add_library(libsakia INTERFACE)
add_library(sakia::sakia ALIAS libsakia)
target_link_libraries(libsakia INTERFACE sakia_singer sakia_format sakia_store sakia_base)

file(GLOB module_lists CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(module_list ${module_lists})
  cmake_path(GET module_list PARENT_PATH module)
  add_subdirectory(${module})
endforeach()

if(SAKIA_BUILD_TESTS)
  add_subdirectory(tests)
endif()
