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
project(oled_demo C CXX ASM)
pico_sdk_init()

# celmill runs on this machine, so it is looked for outside the toolchain's folder too.
find_package(celmill REQUIRED NO_CMAKE_FIND_ROOT_PATH)

add_executable(oled_demo main.c game.c ssd1306.c board_pico.c)
target_link_libraries(oled_demo PRIVATE pico_stdlib hardware_i2c)
celmill_add_sprites(oled_demo PROJECT celmill.json TO header CHECK_OPTIONS --screen 128x64 --bus i2c:400k)
pico_add_extra_outputs(oled_demo)
