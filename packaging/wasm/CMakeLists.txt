# The two WebAssembly modules, which share one build of the library.

# Compiles those layers with that option instead of -Oz.
function(celmill_optimise option)
  foreach(layer IN LISTS ARGN)
    set_source_files_properties("${PROJECT_BINARY_DIR}/lib/CMakeFiles/celmill_core.dir/Unity/unity_in_${layer}_cxx.cxx"
      TARGET_DIRECTORY celmill_core PROPERTIES COMPILE_OPTIONS ${option})
  endforeach()
endfunction()
celmill_optimise(-O2 atlas device image)
celmill_optimise(-Os base detect sprite)

find_program(CELMILL_WASM_OPT wasm-opt HINTS "${EMSCRIPTEN_ROOT_PATH}/../../bin" REQUIRED)

# Makes the target an ES module for that environment, and installs it with the licences of all that it holds. The target
# celmill_PACKAGE builds it.
function(celmill_wasm_module target package environment folder wasm_opt_options)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME celmill RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin/${package}")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE embind)
  # Above -O1 the link gives wasm-opt new options, and conda-forge's is too old for this Emscripten.
  target_link_options(${target} PRIVATE -O1 -fwasm-exceptions -sENVIRONMENT=${environment} -sEXPORT_ES6 -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB ${ARGN})
  set(wasm "${CMAKE_CURRENT_BINARY_DIR}/celmill.wasm")
  add_custom_command(OUTPUT "${wasm}" DEPENDS ${target} VERBATIM
    COMMAND "${CELMILL_WASM_OPT}" ${wasm_opt_options} "$<TARGET_FILE_DIR:${target}>/celmill.wasm" -o "${wasm}")
  add_custom_target(celmill_${package} DEPENDS "${wasm}")
  install(FILES "$<TARGET_FILE:${target}>" "${wasm}" DESTINATION ${folder} COMPONENT ${package})
  install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION . COMPONENT ${package})
  install(DIRECTORY "${CELMILL_SOURCES}/licences" DESTINATION . COMPONENT ${package})
  foreach(pair IN ITEMS emscripten:LICENSE musl:system/lib/libc/musl/COPYRIGHT libcxx:system/lib/libcxx/LICENSE.TXT)
    string(REPLACE ":" ";" pair "${pair}")
    list(POP_FRONT pair name file)
    install(FILES "${EMSCRIPTEN_ROOT_PATH}/${file}" DESTINATION licences RENAME ${name}.txt COMPONENT ${package})
  endforeach()
endfunction()

# Each package has a disk of its own.
set_source_files_properties("${PROJECT_SOURCE_DIR}/lib/celmill/base/disk_posix.cpp"
  TARGET_DIRECTORY celmill_core PROPERTIES HEADER_FILE_ONLY ON)

add_subdirectory(../npm npm)
add_subdirectory(../web web)
