# With celmill installed, and the Pico SDK's folder in PICO_SDK_PATH (in the environment, or given with -D):
# cmake -B build -DPICO_BOARD=pico && cmake --build build    (or pico2)
cmake_minimum_required(VERSION 3.25)
if(NOT PICO_SDK_PATH)
  set(PICO_SDK_PATH "$ENV{PICO_SDK_PATH}" CACHE PATH "The Pico SDK's folder" FORCE)
endif()
if(NOT EXISTS "${PICO_SDK_PATH}/pico_sdk_init.cmake")
  message(FATAL_ERROR "There is no Pico SDK at '${PICO_SDK_PATH}'. Set PICO_SDK_PATH, in the environment or with -D.")
endif()
include("${PICO_SDK_PATH}/pico_sdk_init.cmake")
project(moon_run C CXX ASM)
pico_sdk_init()

# celmill runs on this machine, so it is looked for outside the toolchain's folder too.
find_package(celmill REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# One game and one folder of art, for two screens.
add_executable(moon_run_mono mono.c ssd1306.c)
celmill_add_sprites(moon_run_mono PROJECT celmill.json OPTIONS --mask --threshold 128)

add_executable(moon_run_colour colour.c st7789.c)
celmill_add_sprites(moon_run_colour PROJECT celmill.json OPTIONS --layout indexed --scale 2)

foreach(target moon_run_mono moon_run_colour)
  target_sources(${target} PRIVATE moon_run.c wiring_pico.c board_pico.c)
  target_link_libraries(${target} PRIVATE pico_stdlib hardware_i2c hardware_spi)
  pico_add_extra_outputs(${target})
endforeach()
