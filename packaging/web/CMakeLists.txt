# The editor's page, with site/ around it and module/ behind it. Files keep their places, so imports need no bundler.

add_executable(celmill_web module/editor.cpp)
target_link_libraries(celmill_web PRIVATE celmill_core)
celmill_set_warnings(celmill_web)
# A browser may end the whole page, with no message, well before it refuses 4 GB.
celmill_wasm_module(celmill_web web worker packaging/web/wasm -sMAXIMUM_MEMORY=2GB --no-entry)
# It makes the download smaller, in under a minute.
find_program(CELMILL_WASM_OPT wasm-opt HINTS "${EMSCRIPTEN_ROOT_PATH}/../../bin" REQUIRED)
set(module "$<TARGET_FILE_DIR:celmill_web>/celmill.wasm")
add_custom_command(TARGET celmill_web POST_BUILD COMMAND "${CELMILL_WASM_OPT}" -Oz "${module}" -o "${module}" VERBATIM)

install(DIRECTORY site DESTINATION packaging/web COMPONENT web)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/lib/web/editor" "${PROJECT_SOURCE_DIR}/lib/web/shared"
  DESTINATION lib/web COMPONENT web PATTERN page.html EXCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/samples/art" DESTINATION samples COMPONENT web)
install(FILES "${PROJECT_SOURCE_DIR}/samples/celmill.json" DESTINATION samples COMPONENT web)
install(SCRIPT WriteIndex.cmake COMPONENT web)
