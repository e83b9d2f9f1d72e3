# How celmill's own targets are compiled.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

find_program(CELMILL_CCACHE ccache)
if(CELMILL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_C_COMPILER_LAUNCHER "${CELMILL_CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CELMILL_CCACHE}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()

# Keeps this system's files in the list. On Windows, NAME_windows.cpp takes the place of NAME.cpp or NAME_posix.cpp.
function(celmill_keep_own_system list_variable)
  set(sources ${${list_variable}})
  set(for_windows ${sources})
  list(FILTER for_windows INCLUDE REGEX "_windows\\.cpp$")
  foreach(source IN LISTS for_windows)
    if(WIN32)
      string(REGEX REPLACE "_windows\\.cpp$" "" stem "${source}")
      list(REMOVE_ITEM sources "${stem}.cpp" "${stem}_posix.cpp")
    else()
      list(REMOVE_ITEM sources "${source}")
    endif()
  endforeach()
  set(${list_variable} ${sources} PARENT_SCOPE)
endfunction()

# Groups the target's C++ files by their folder below `root`. Names that are private to a file must differ within one.
function(celmill_compile_by_folder target root)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CELMILL_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  # Each of these holds a library that is slow to compile, or that defines macros; and a test replaces the weights.
  list(FILTER sources EXCLUDE REGEX "/(command_line|embedded|http_server|weights|[a-z]+_(posix|windows))\\.cpp$")
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path "${root}" "${source}")
    get_filename_component(folder "${path}" DIRECTORY)
    string(REGEX REPLACE "/.*" "" folder "${folder}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "in_${folder}")
  endforeach()
endfunction()

function(celmill_set_warnings target)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    return()
  endif()
  # Designated initialisers leave fields out on purpose, and ints index containers throughout.
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  # A fused multiply-add rounds differently, and the same art must give the same bytes on every processor.
  list(APPEND flags -ffp-contract=off)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlaps and overflows inside std::string that cannot happen (its bug 105329).
    list(APPEND flags -Wno-restrict -Wno-stringop-overflow)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Clang 19 reports a call inside libstdc++ 12's own stable_sort.
    list(APPEND flags -Wno-deprecated-declarations)
  endif()
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    # Counts have 64 bits, and the limits on pixels and bytes keep them within a size_t of 32.
    list(APPEND flags "$<$<CXX_COMPILER_ID:Clang>:-Wno-shorten-64-to-32>")
  endif()
  if(CELMILL_WERROR)
    list(APPEND flags -Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()
