# What `find_package(samehit)` reads. Its paths are relative, so the installed folder may be moved.
if(NOT TARGET samehit::static)
  get_filename_component(samehit_library_dir "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
  get_filename_component(samehit_include_dir "${samehit_library_dir}/../include" ABSOLUTE)
  include("${CMAKE_CURRENT_LIST_DIR}/samehit-targets.cmake")
endif()
