# Each library comes from the system if it is there, and from its makers at a pinned version if it is not.

include(FetchContent)
find_package(Threads REQUIRED)

# A library with a CMake package of its own. ARGN are options for its build, as NAME=VALUE.
function(celmill_require package version repository tag)
  find_package(${package} ${version} QUIET GLOBAL)
  if(${package}_FOUND)
    return()
  endif()
  message(STATUS "${package} is not installed; fetching ${tag}")
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(BUILD_SHARED_LIBS OFF)
  foreach(option IN LISTS ARGN)
    string(REPLACE "=" ";" option "${option}")
    set(${option})
  endforeach()
  FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} SYSTEM)
  FetchContent_MakeAvailable(${package})
endfunction()

# For find_path: whether the header there declares what its caller, celmill_require_c, was told to look for.
function(celmill_header_is_new_enough result folder)
  if(arg_DECLARES)
    file(STRINGS "${folder}/${arg_HEADER}" lines REGEX "${arg_DECLARES}")
    if(NOT lines)
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# A library that distributions ship with no CMake package, or with differing ones. It becomes the target celmill_<name>.
# With no LIBRARY it is a header alone. If it has to be fetched, FOLDER is where its repository keeps it, and SOURCES
# are the patterns to compile. An installed header that lacks the name after DECLARES is too old, and is passed over.
function(celmill_require_c name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;DECLARES;LIBRARY;REPOSITORY;TAG;FOLDER" "SOURCES")
  find_path(CELMILL_${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name} VALIDATOR celmill_header_is_new_enough)
  if(arg_LIBRARY)
    find_library(CELMILL_${name}_LIBRARY ${arg_LIBRARY})
  endif()
  add_library(celmill_${name} INTERFACE)
  if(CELMILL_${name}_INCLUDE_DIR AND (CELMILL_${name}_LIBRARY OR NOT arg_LIBRARY))
    target_include_directories(celmill_${name} SYSTEM INTERFACE "${CELMILL_${name}_INCLUDE_DIR}")
    target_link_libraries(celmill_${name} INTERFACE ${CELMILL_${name}_LIBRARY})
    return()
  endif()
  message(STATUS "${name} is not installed, or too old; fetching ${arg_TAG}")
  FetchContent_Declare(${name} GIT_REPOSITORY ${arg_REPOSITORY} GIT_TAG ${arg_TAG} SOURCE_SUBDIR not-their-cmake)
  FetchContent_MakeAvailable(${name})
  set(root "${${name}_SOURCE_DIR}/${arg_FOLDER}")
  target_include_directories(celmill_${name} SYSTEM INTERFACE "${root}")
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND "${root}/")
    file(GLOB sources ${arg_SOURCES})
    add_library(celmill_${name}_fetched STATIC ${sources})
    target_include_directories(celmill_${name}_fetched PRIVATE "${root}")
    target_link_libraries(celmill_${name} INTERFACE celmill_${name}_fetched)
  endif()
endfunction()

celmill_require(fmt 9 https://github.com/fmtlib/fmt.git 9.1.0 FMT_INSTALL=OFF)
celmill_require(nlohmann_json 3.10 https://github.com/nlohmann/json.git v3.11.3)
celmill_require(CLI11 2.1 https://github.com/CLIUtils/CLI11.git v2.5.0)
celmill_require(pugixml 1.11 https://github.com/zeux/pugixml.git v1.15 PUGIXML_INSTALL=OFF)
if(CELMILL_TESTS)
  celmill_require(GTest 1.12 https://github.com/google/googletest.git release-1.12.1 INSTALL_GTEST=OFF)
endif()

celmill_require_c(stb HEADER stb_image.h
  REPOSITORY https://github.com/nothings/stb.git TAG 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
celmill_require_c(xxhash HEADER xxhash.h REPOSITORY https://github.com/Cyan4973/xxHash.git TAG v0.8.1)
celmill_require_c(deflate HEADER libdeflate.h LIBRARY deflate
  REPOSITORY https://github.com/ebiggers/libdeflate.git TAG v1.14 SOURCES lib/*.c lib/*/*.c)
celmill_require_c(utf8cpp HEADER utf8.h REPOSITORY https://github.com/nemtrif/utfcpp.git TAG v3.2.3 FOLDER source)
celmill_require_c(utf8proc HEADER utf8proc.h LIBRARY utf8proc
  REPOSITORY https://github.com/JuliaStrings/utf8proc.git TAG v2.8.0 SOURCES utf8proc.c)
celmill_require_c(gif HEADER gif_lib.h DECLARES DGifGetImageHeader LIBRARY gif
  REPOSITORY https://git.code.sf.net/p/giflib/code TAG 5.2.2
  SOURCES [de]gif_lib.c gifalloc.c gif_err.c gif_hash.c openbsd-reallocarray.c)
celmill_require_c(zlib HEADER zlib.h LIBRARY z REPOSITORY https://github.com/madler/zlib.git TAG v1.3.1
  SOURCES adler32.c crc32.c deflate.c trees.c zutil.c)
