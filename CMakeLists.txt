cmake_minimum_required(VERSION 3.22...3.25)
project(celmill VERSION 1.2.0 LANGUAGES C CXX
  DESCRIPTION "Turns folders of sprite art into atlases, firmware headers and checked timelines")

include(cmake/CelmillSprites.cmake)

# Fetched into a cross build, celmill is a tool for the host: celmill_add_sprites builds it apart.
if(CMAKE_CROSSCOMPILING AND NOT PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY CELMILL_FETCHED_VERSION ${PROJECT_VERSION})
  return()
endif()

option(CELMILL_TESTS "Build the tests" OFF)
option(CELMILL_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
option(CELMILL_UNITY "Compile each folder as one unit, which takes a third of the time" ON)
option(CELMILL_WERROR "Make compiler warnings errors" OFF)
option(CELMILL_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(CELMILL_STATIC "Link the tool so that it needs no shared library" OFF)
option(CELMILL_DOWNLOAD "Download every library, even those that are installed" OFF)
set(CELMILL_SOURCES "" CACHE PATH "A folder of the libraries' sources, to use instead of the system's or downloads")

# What tools and trial builds leave among the samples.
set(not_shipped "/(build|out|__pycache__|\\.[^/]+)$")

include(cmake/Compiler.cmake)
if(EMSCRIPTEN)
  include(packaging/wasm/Flags.cmake)
endif()
include(cmake/Dependencies.cmake)

add_subdirectory(lib)
add_subdirectory(tool)
if(EMSCRIPTEN)
  add_subdirectory(packaging/wasm)
endif()

if(CELMILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CELMILL_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(CELMILL_INSTALL)
  include(cmake/Install.cmake)
endif()
