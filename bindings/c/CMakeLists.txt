cmake_minimum_required(VERSION 3.19)
project(samehit VERSION 0.1.0 LANGUAGES C)

set(SAMEHIT_RUST_TARGET "" CACHE STRING "The Rust target to build for, if not this machine")
set(SAMEHIT_FEATURES "default" CACHE STRING "The Cargo features, parted by commas")
find_program(SAMEHIT_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(cargo_dir "${CMAKE_CURRENT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(cargo_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
endif()
set(arguments --locked --target-dir "${cargo_dir}" --no-default-features "--features=${SAMEHIT_FEATURES}")
if(SAMEHIT_RUST_TARGET)
  list(APPEND arguments --target "${SAMEHIT_RUST_TARGET}")
  string(APPEND cargo_dir "/${SAMEHIT_RUST_TARGET}")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  list(PREPEND arguments rustc --crate-type staticlib --profile firmware)
  set(samehit_library_dir "${cargo_dir}/firmware")
else()
  list(PREPEND arguments build --release)
  set(samehit_library_dir "${cargo_dir}/release")
endif()

set(samehit_include_dir "${CMAKE_CURRENT_SOURCE_DIR}/include")
include(cmake/samehit-targets.cmake)

add_custom_target(samehit_cargo ALL
  COMMAND "${SAMEHIT_CARGO}" ${arguments}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS ${samehit_files}
  USES_TERMINAL VERBATIM)
foreach(library IN LISTS samehit_targets)
  add_dependencies(${library} samehit_cargo)
endforeach()

include(CMakePackageConfigHelpers)
set(version_file "${CMAKE_CURRENT_BINARY_DIR}/samehit-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion)
install(FILES include/samehit.h DESTINATION include)
install(FILES ${samehit_files} DESTINATION lib)
install(FILES cmake/samehit-config.cmake cmake/samehit-targets.cmake "${version_file}"
  DESTINATION lib/cmake/samehit)
