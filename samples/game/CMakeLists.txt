# cmake -B build -DPICO_SDK_PATH=/path/to/pico-sdk -DPICO_BOARD=pico    (or pico2; or the path in the environment)
cmake_minimum_required(VERSION 3.25)
if(NOT PICO_SDK_PATH)
  set(PICO_SDK_PATH "$ENV{PICO_SDK_PATH}" CACHE PATH "The Pico SDK's folder" FORCE)
endif()
if(NOT EXISTS "${PICO_SDK_PATH}/pico_sdk_init.cmake")
  message(FATAL_ERROR "Set PICO_SDK_PATH to the Pico SDK's folder, with -D or in the environment.")
endif()
include("${PICO_SDK_PATH}/pico_sdk_init.cmake")
project(moon_run C CXX ASM)
pico_sdk_init()

# celmill itself, from this checkout. Your project would use FetchContent or find_package.
add_subdirectory(../.. celmill)

# One game and one folder of art, for two screens.
add_executable(moon_run_mono mono.c ../pico/ssd1306.c)
celmill_add_sprites(moon_run_mono PROJECT celmill.json OPTIONS --mask --threshold 128)

add_executable(moon_run_colour colour.c st7789.c)
celmill_add_sprites(moon_run_colour PROJECT celmill.json OPTIONS --layout indexed --scale 2)

foreach(target moon_run_mono moon_run_colour)
  target_sources(${target} PRIVATE moon_run.c wiring_pico.c ../pico/board_pico.c)
  target_include_directories(${target} PRIVATE ../pico)
  target_link_libraries(${target} PRIVATE pico_stdlib hardware_i2c hardware_spi)
  pico_add_extra_outputs(${target})
endforeach()
