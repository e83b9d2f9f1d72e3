# With celmill installed:  cmake -B build && cmake --build build && build/player build/art/meta/coin
cmake_minimum_required(VERSION 3.25)
project(player C)

find_package(celmill REQUIRED)
find_package(SDL2 REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_executable(player player.c)
target_include_directories(player SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(player PRIVATE SDL2::SDL2 m)
celmill_add_sprites(player ART art TO meta OUT art)
