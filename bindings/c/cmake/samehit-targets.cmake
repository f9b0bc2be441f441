# Defines samehit::static, and but for bare metal samehit::shared, from `samehit_library_dir` and
# `samehit_include_dir`. It lists them in `samehit_targets`, and their files in `samehit_files`.

set(samehit_targets "")
set(samehit_files "")
macro(samehit_import name kind)
  set(samehit_file
    "${samehit_library_dir}/${CMAKE_${kind}_LIBRARY_PREFIX}samehit_c${CMAKE_${kind}_LIBRARY_SUFFIX}")
  add_library(${name} ${kind} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION "${samehit_file}"
    INTERFACE_INCLUDE_DIRECTORIES "${samehit_include_dir}")
  list(APPEND samehit_targets ${name})
  list(APPEND samehit_files "${samehit_file}")
endmacro()

samehit_import(samehit::static STATIC)
if(WIN32)
  samehit_import(samehit::shared SHARED)
  set_target_properties(samehit::shared PROPERTIES IMPORTED_IMPLIB "${samehit_file}.lib")
  list(APPEND samehit_files "${samehit_file}.lib")
  target_link_libraries(samehit::static INTERFACE ntdll userenv ws2_32 dbghelp)
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  samehit_import(samehit::shared SHARED)
  set_target_properties(samehit::shared PROPERTIES IMPORTED_NO_SONAME TRUE)
  target_link_libraries(samehit::static INTERFACE -pthread ${CMAKE_DL_LIBS} m)
endif()
