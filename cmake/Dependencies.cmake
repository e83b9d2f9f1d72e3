# Each library comes from the system if it is there, and from its makers at a pinned version if it is not.
# With CELMILL_SOURCES, every one is instead built from the subfolder that has its name.

include(FetchContent)
find_package(Threads REQUIRED)

set(use_installed TRUE)
if(CELMILL_SOURCES OR CELMILL_DOWNLOAD)
  set(use_installed FALSE)
endif()

# Gives the folder of a library's sources. Their own CMake files are not run: old ones fail in new versions of CMake.
function(celmill_fetch name repository tag folder_variable)
  if(CELMILL_SOURCES)
    string(TOUPPER "${name}" capitals)
    set(FETCHCONTENT_SOURCE_DIR_CELMILL_${capitals} "${CELMILL_SOURCES}/${name}")
  else()
    message(STATUS "Fetching ${name} ${tag}")
  endif()
  # Under a name of our own, since a project that fetches celmill may fetch the same library.
  FetchContent_Declare(celmill_${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} SOURCE_SUBDIR not-their-cmake)
  FetchContent_MakeAvailable(celmill_${name})
  set(${folder_variable} "${celmill_${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Fetches the library for the target celmill_<name>. FOLDER is where its repository keeps the headers, SOURCES are the
# patterns to compile from there, and DEFINES are for the library and its users alike.
function(celmill_build_fetched name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "REPOSITORY;TAG;FOLDER" "SOURCES;DEFINES")
  celmill_fetch(${name} ${arg_REPOSITORY} ${arg_TAG} repository)
  cmake_path(APPEND repository "${arg_FOLDER}" OUTPUT_VARIABLE root)
  target_include_directories(celmill_${name} SYSTEM INTERFACE "${root}")
  target_compile_definitions(celmill_${name} INTERFACE ${arg_DEFINES})
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND "${root}/")
    file(GLOB sources ${arg_SOURCES})
    add_library(celmill_${name}_fetched STATIC ${sources})
    target_include_directories(celmill_${name}_fetched PRIVATE "${root}" "${repository}")
    target_compile_definitions(celmill_${name}_fetched PRIVATE ${arg_DEFINES})
    target_link_libraries(celmill_${name} INTERFACE celmill_${name}_fetched)
  endif()
endfunction()

# A library with a CMake package of its own. It becomes the target celmill_<name>. ARGN say how to fetch it.
function(celmill_require name package version target)
  add_library(celmill_${name} INTERFACE)
  if(use_installed AND NOT TARGET ${target})
    find_package(${package} ${version} QUIET)
  endif()
  if(TARGET ${target})
    target_link_libraries(celmill_${name} INTERFACE ${target})
  else()
    celmill_build_fetched(${name} ${ARGN})
  endif()
endfunction()

# A library that distributions ship with no CMake package, or with differing ones. It becomes the target celmill_<name>.
# With no LIBRARY it is a header alone. An installed header that lacks the name after DECLARES is too old, and is
# passed over. The other arguments say how to fetch it.
function(celmill_require_c name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;DECLARES;LIBRARY;REPOSITORY;TAG;FOLDER" "SOURCES;DEFINES")
  add_library(celmill_${name} INTERFACE)
  set(is_usable FALSE)
  if(use_installed)
    find_path(CELMILL_${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
    if(arg_LIBRARY)
      find_library(CELMILL_${name}_LIBRARY NAMES ${arg_LIBRARY})
    endif()
    if(CELMILL_${name}_INCLUDE_DIR AND (CELMILL_${name}_LIBRARY OR NOT arg_LIBRARY))
      set(is_usable TRUE)
    endif()
  endif()
  if(is_usable AND arg_DECLARES)
    file(STRINGS "${CELMILL_${name}_INCLUDE_DIR}/${arg_HEADER}" is_usable REGEX "${arg_DECLARES}")
  endif()
  if(is_usable)
    target_include_directories(celmill_${name} SYSTEM INTERFACE "${CELMILL_${name}_INCLUDE_DIR}")
    target_link_libraries(celmill_${name} INTERFACE ${CELMILL_${name}_LIBRARY})
  else()
    celmill_build_fetched(${name} REPOSITORY ${arg_REPOSITORY} TAG ${arg_TAG} FOLDER ${arg_FOLDER}
      SOURCES ${arg_SOURCES} DEFINES ${arg_DEFINES})
  endif()
endfunction()

celmill_require(fmt fmt 9 fmt::fmt
  REPOSITORY https://github.com/fmtlib/fmt.git TAG 9.1.0 FOLDER include SOURCES ../src/format.cc)
celmill_require(json nlohmann_json 3.10 nlohmann_json::nlohmann_json
  REPOSITORY https://github.com/nlohmann/json.git TAG v3.11.3 FOLDER include)
celmill_require(cli11 CLI11 2.1 CLI11::CLI11 REPOSITORY https://github.com/CLIUtils/CLI11.git TAG v2.5.0 FOLDER include)
celmill_require(pugixml pugixml 1.11 pugixml::pugixml
  REPOSITORY https://github.com/zeux/pugixml.git TAG v1.15 FOLDER src SOURCES pugixml.cpp)
if(CELMILL_TESTS)
  find_package(GTest 1.12 QUIET)
  if(NOT TARGET GTest::gmock)
    celmill_fetch(gtest https://github.com/google/googletest.git release-1.12.1 gtest_folder)
    add_subdirectory("${gtest_folder}" gtest EXCLUDE_FROM_ALL)
  endif()
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$" OR "arm64" IN_LIST CMAKE_OSX_ARCHITECTURES)
  celmill_require_c(simde HEADER simde/x86/sse2.h REPOSITORY https://github.com/simd-everywhere/simde.git TAG v0.8.2)
endif()
celmill_require_c(stb HEADER stb_image.h
  REPOSITORY https://github.com/nothings/stb.git TAG 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
celmill_require_c(xxhash HEADER xxhash.h REPOSITORY https://github.com/Cyan4973/xxHash.git TAG v0.8.1)
celmill_require_c(deflate HEADER libdeflate.h LIBRARY deflate
  REPOSITORY https://github.com/ebiggers/libdeflate.git TAG v1.14 SOURCES lib/*.c lib/*/*.c)
celmill_require_c(utf8cpp HEADER utf8.h REPOSITORY https://github.com/nemtrif/utfcpp.git TAG v3.2.3 FOLDER source)
celmill_require_c(utf8proc HEADER utf8proc.h LIBRARY utf8proc
  REPOSITORY https://github.com/JuliaStrings/utf8proc.git TAG v2.8.0 SOURCES utf8proc.c DEFINES UTF8PROC_STATIC)
celmill_require_c(gif HEADER gif_lib.h DECLARES DGifGetImageHeader LIBRARY gif
  REPOSITORY https://git.code.sf.net/p/giflib/code TAG 5.2.2
  SOURCES [de]gif_lib.c gifalloc.c gif_err.c gif_hash.c openbsd-reallocarray.c)
# Without WEBP_USE_THREAD, libwebp takes no lock while it chooses its vector code.
celmill_require_c(webp HEADER webp/decode.h LIBRARY webp REPOSITORY https://github.com/webmproject/libwebp.git TAG v1.3.2
  FOLDER src SOURCES dec/*.c dsp/*.c utils/*.c DEFINES $<$<NOT:$<PLATFORM_ID:Emscripten>>:WEBP_USE_THREAD>)
celmill_require_c(yaml HEADER yaml.h LIBRARY yaml REPOSITORY https://github.com/yaml/libyaml.git TAG 0.2.5
  FOLDER include SOURCES ../src/api.c ../src/parser.c ../src/reader.c ../src/scanner.c
  DEFINES YAML_DECLARE_STATIC YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
celmill_require_c(zstd HEADER zstd.h LIBRARY zstd REPOSITORY https://github.com/facebook/zstd.git TAG v1.5.4
  FOLDER lib SOURCES common/*.c decompress/*.c DEFINES ZSTD_DISABLE_ASM)

# cpp-httplib is a header alone, unless a distribution has split it into a library that needs its own compiler flags.
if(use_installed AND NOT CELMILL_STATIC)
  find_path(CELMILL_httplib_INCLUDE_DIR httplib.h)
  find_package(PkgConfig QUIET)
  if(CELMILL_httplib_INCLUDE_DIR AND PKG_CONFIG_FOUND)
    file(STRINGS "${CELMILL_httplib_INCLUDE_DIR}/httplib.h" httplib_is_whole REGEX "^inline Server::Server")
    if(NOT httplib_is_whole)
      pkg_check_modules(CELMILL_SPLIT_HTTPLIB QUIET IMPORTED_TARGET cpp-httplib>=0.11)
    endif()
  endif()
endif()
if(TARGET PkgConfig::CELMILL_SPLIT_HTTPLIB)
  add_library(celmill_httplib INTERFACE)
  target_link_libraries(celmill_httplib INTERFACE PkgConfig::CELMILL_SPLIT_HTTPLIB)
else()
  celmill_require_c(httplib HEADER httplib.h DECLARES "^inline Server::Server"
    REPOSITORY https://github.com/yhirose/cpp-httplib.git TAG v0.18.7)
endif()
