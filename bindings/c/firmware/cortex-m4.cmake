set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mthumb -mfloat-abi=soft -ffreestanding")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(SAMEHIT_RUST_TARGET thumbv7em-none-eabi CACHE STRING "")
# The arm's base is a cylinder. It needs no other optional shape, and no tree.
set(SAMEHIT_FEATURES curved CACHE STRING "")
