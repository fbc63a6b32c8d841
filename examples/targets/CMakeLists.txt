# Two targets, built against an installed Sakia: see docs/library.md.
cmake_minimum_required(VERSION 4.4)
project(sakia_examples LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(NOT TARGET sakia::sakia)
  find_package(sakia REQUIRED)
endif()

add_executable(target-arrow arrow_target.cc)
target_link_libraries(target-arrow PRIVATE sakia::sakia)

add_executable(target-routed routed_target.cc)
target_link_libraries(target-routed PRIVATE sakia::sakia)
