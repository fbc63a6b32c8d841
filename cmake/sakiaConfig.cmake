# What `find_package(sakia)` reads. It defines the target sakia::sakia.
include(CMakeFindDependencyMacro)
find_dependency(Arrow 25)
include(${CMAKE_CURRENT_LIST_DIR}/sakiaTargets.cmake)
