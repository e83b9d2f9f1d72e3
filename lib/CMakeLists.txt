# A new file in a layer's folder needs no line here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS celmill/*/*.cpp celmill/*/*.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS celmill/*.h runtime/parts/*.h)
list(FILTER sources EXCLUDE REGEX "/celmill/celmill\\.cpp$")
celmill_keep_own_system(sources)
file(GLOB embedded CONFIGURE_DEPENDS runtime/celmill.h runtime/*.py
  "${PROJECT_SOURCE_DIR}/templates/*.mustache" "${PROJECT_SOURCE_DIR}/schemas/template.schema.json")
file(GLOB_RECURSE web CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)

set(embed_script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
# In a file, since Windows allows no command so long.
file(CONFIGURE OUTPUT embed_lists.cmake CONTENT [=[
set(EMBED [[@embedded@]])
set(WEB [[@web@]])
set(SOURCES [[@sources@;@headers@;@embedded@]])
]=] @ONLY)
set(embed_lists "${CMAKE_CURRENT_BINARY_DIR}/embed_lists.cmake")
add_custom_command(OUTPUT embedded.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=embedded.cpp "-DVERSION=${PROJECT_VERSION}" "-DLISTS=${embed_lists}"
          "-DWEB_ROOT=${CMAKE_CURRENT_SOURCE_DIR}/web" -P "${embed_script}"
  DEPENDS ${sources} ${headers} ${embedded} ${web} "${embed_script}" "${embed_lists}"
  COMMENT "Embedding the runtime and the web pages" VERBATIM)
# The C runtime is longer than the standard asks a compiler to take as one string. GCC and Clang take it.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp"
  PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-overlength-strings>")

# Everything, with its private headers: for the tool and the tests.
add_library(celmill_core STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp")
target_include_directories(celmill_core PUBLIC .)
target_link_libraries(celmill_core
  PUBLIC celmill_fmt celmill_json Threads::Threads
  PRIVATE celmill_pugixml
          celmill_deflate celmill_gif celmill_stb celmill_utf8cpp celmill_utf8proc celmill_webp
          celmill_xxhash celmill_yaml celmill_zstd)
if(TARGET celmill_simde)
  target_link_libraries(celmill_core PRIVATE celmill_simde)
endif()
celmill_set_warnings(celmill_core)
celmill_compile_by_folder(celmill_core "${CMAKE_CURRENT_SOURCE_DIR}/celmill")

# What other programs link: one header, and no dependency of ours to install.
add_library(celmill SHARED celmill/celmill.cpp)
add_library(celmill::celmill ALIAS celmill)
target_link_libraries(celmill PRIVATE celmill_core)
target_compile_features(celmill PUBLIC cxx_std_20)
target_include_directories(celmill PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
set_target_properties(celmill PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
celmill_set_warnings(celmill)
if(NOT PROJECT_IS_TOP_LEVEL OR WIN32)
  set_target_properties(celmill PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
