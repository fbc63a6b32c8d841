# What `find_package(Arrow)` reads in the tarball: the copy of Arrow that comes with Sakia.
if(NOT TARGET Arrow::arrow_shared)
  get_filename_component(sakia_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  file(GLOB sakia_arrow "${sakia_prefix}/libexec/sakia/libarrow.so.*")
  add_library(Arrow::arrow_shared SHARED IMPORTED)
  # The compiler's libstdc++ may be older than the bundled one, which is the one that gets loaded.
  set_target_properties(Arrow::arrow_shared PROPERTIES
                        IMPORTED_LOCATION "${sakia_arrow}"
                        INTERFACE_INCLUDE_DIRECTORIES "${sakia_prefix}/include"
                        INTERFACE_LINK_OPTIONS LINKER:--allow-shlib-undefined)
endif()
