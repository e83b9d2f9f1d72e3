# The editor's page, with site/ around it and module/ behind it. Files keep their places, so imports need no bundler.

add_executable(celmill_editor module/editor.cpp)
target_link_libraries(celmill_editor PRIVATE celmill_core)
celmill_set_warnings(celmill_editor)
# A browser may end the whole page, with no message, well before it refuses 4 GB.
celmill_wasm_module(celmill_editor web worker packaging/web/wasm -Oz -sMAXIMUM_MEMORY=2GB --no-entry)

install(DIRECTORY site DESTINATION packaging/web COMPONENT web)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/lib/web/editor" "${PROJECT_SOURCE_DIR}/lib/web/shared"
  DESTINATION lib/web COMPONENT web PATTERN page.html EXCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/samples/art" DESTINATION samples COMPONENT web)
install(FILES "${PROJECT_SOURCE_DIR}/samples/celmill.json" DESTINATION samples COMPONENT web)
install(SCRIPT WriteIndex.cmake COMPONENT web)
