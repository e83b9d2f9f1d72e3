# cmake -B build -DPICO_SDK_PATH=/path/to/pico-sdk -DPICO_BOARD=pico    (or pico2)
# PICO_SDK_PATH may be in the environment instead.
cmake_minimum_required(VERSION 3.25)
if(NOT PICO_SDK_PATH)
  set(PICO_SDK_PATH "$ENV{PICO_SDK_PATH}" CACHE PATH "The Pico SDK's folder" FORCE)
endif()
if(NOT EXISTS "${PICO_SDK_PATH}/pico_sdk_init.cmake")
  message(FATAL_ERROR "There is no Pico SDK at '${PICO_SDK_PATH}'. Set PICO_SDK_PATH, in the environment or with -D.")
endif()
include("${PICO_SDK_PATH}/pico_sdk_init.cmake")
project(oled_demo C CXX ASM)
pico_sdk_init()

# celmill itself, from this checkout. Your project would use FetchContent or find_package.
add_subdirectory(../.. celmill)

add_executable(oled_demo main.c game.c ssd1306.c board_pico.c)
target_link_libraries(oled_demo PRIVATE pico_stdlib hardware_i2c)
celmill_add_sprites(oled_demo PROJECT ../celmill.json TO header CHECK_OPTIONS --screen 128x64 --bus i2c:400k)
pico_add_extra_outputs(oled_demo)
