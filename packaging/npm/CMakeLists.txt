# The tool, with module/ in place of the operating system, and the files around it.

file(GLOB sources CONFIGURE_DEPENDS module/*.cpp)
set_source_files_properties("${PROJECT_SOURCE_DIR}/tool/edit/launch_posix.cpp"
  TARGET_DIRECTORY celmill_tool PROPERTIES HEADER_FILE_ONLY ON)
target_sources(celmill_tool PRIVATE ${sources} "${PROJECT_SOURCE_DIR}/lib/celmill/celmill.cpp")
# Only small functions are inlined, since V8 compiles each function whole when it is first called.
set(for_speed -O2 --always-inline-max-function-size 8 --one-caller-inline-max-function-size 60)
celmill_wasm_module(celmill_tool npm node wasm "${for_speed}"
  -sMAXIMUM_MEMORY=4GB -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain,ENV)

configure_file(package.json package.json @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/package.json" README.md index.js index.d.ts DESTINATION . COMPONENT npm)
install(DIRECTORY bin lib "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/samples" "${PROJECT_SOURCE_DIR}/schemas"
  DESTINATION . USE_SOURCE_PERMISSIONS COMPONENT npm REGEX "${not_shipped}" EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(celmillConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES celmillConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/celmillConfigVersion.cmake"
  "${PROJECT_SOURCE_DIR}/cmake/CelmillSprites.cmake" DESTINATION cmake COMPONENT npm)
