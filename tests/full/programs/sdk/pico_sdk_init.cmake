# Stands in for the Pico SDK, which is no package. Its programs are bare-metal ones for the emulator.
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")

function(pico_sdk_init)
  foreach(library IN ITEMS pico_stdlib hardware_i2c hardware_spi)
    add_library(${library} INTERFACE)
  endforeach()
  target_link_libraries(pico_stdlib INTERFACE -nostdlib "-T${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../bare.ld" gcc)
endfunction()

# Puts the tests' NAME_bare.c in the place of each NAME_pico.c.
function(pico_add_extra_outputs target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "_pico\\.c$")
  set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
  list(TRANSFORM sources REPLACE "(.+)_pico" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../\\1_bare")
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PRIVATE .)
endfunction()
