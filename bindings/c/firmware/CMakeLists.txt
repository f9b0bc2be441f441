cmake_minimum_required(VERSION 3.19)
project(arm LANGUAGES C)

set(ROBOT "" CACHE FILEPATH "What `samehit cook` made of bindings/scenario/arm.urdf")
if(NOT EXISTS "${ROBOT}")
  message(FATAL_ERROR "Cook bindings/scenario/arm.urdf, and name the result with -DROBOT=FILE")
endif()
add_subdirectory(.. samehit)

add_executable(arm arm.c)
target_compile_options(arm PRIVATE -std=c99 -Os -Wall -Wextra -Werror -ffunction-sections)
set_source_files_properties(arm.c PROPERTIES
  COMPILE_DEFINITIONS "ROBOT=\"${ROBOT}\"" OBJECT_DEPENDS "${ROBOT}")
target_link_libraries(arm PRIVATE samehit::static)

if(CMAKE_CROSSCOMPILING)
  # With no C library there is no heap to link.
  target_sources(arm PRIVATE board.c)
  target_link_options(arm PRIVATE
    -nostdlib -Wl,--gc-sections,-z,noexecstack "-T${CMAKE_CURRENT_SOURCE_DIR}/board.ld")
else()
  target_sources(arm PRIVATE host.c)
endif()
