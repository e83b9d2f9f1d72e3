# celmill_add_sprites(<target> [ART <folder or file>...] [PROJECT <celmill.json>] [TO <format>...]
#                     [NAME <name>] [OUT <folder>] [CHECK] [OPTIONS <flag>...] [CHECK_OPTIONS <flag>...])
#
# Converts the art before <target> is compiled, and again whenever it changes. docs/build-systems.md has the details.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.25)

# Gives the tool's path and what to depend on for it. In a cross build it must be a program for the host.
function(_celmill_find_tool path_variable dependency_variable)
  if(NOT CELMILL_EXECUTABLE AND NOT TARGET celmill::tool)
    get_property(version GLOBAL PROPERTY CELMILL_FETCHED_VERSION)
    find_package(celmill ${version} EXACT CONFIG QUIET NO_CMAKE_FIND_ROOT_PATH)
  endif()
  if(NOT CELMILL_EXECUTABLE AND NOT TARGET celmill::tool)
    # A configure of its own, with no toolchain file, gets the host's compiler.
    include(ExternalProject)
    set(folder "${CMAKE_BINARY_DIR}/celmill-host")
    set(program "${folder}/bin/celmill")
    if(CMAKE_HOST_WIN32)
      string(APPEND program .exe)
    endif()
    ExternalProject_Add(celmill_host
      SOURCE_DIR "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/.." BINARY_DIR "${folder}" PREFIX "${folder}/steps"
      CMAKE_ARGS "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -DCMAKE_TOOLCHAIN_FILE= -DCELMILL_INSTALL=OFF
      BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target celmill_tool
      BUILD_BYPRODUCTS "${program}" INSTALL_COMMAND "")
    add_executable(celmill::tool IMPORTED GLOBAL)
    set_target_properties(celmill::tool PROPERTIES IMPORTED_LOCATION "${program}")
    add_dependencies(celmill::tool celmill_host)
  endif()
  if(CELMILL_EXECUTABLE)
    set(${path_variable} "${CELMILL_EXECUTABLE}" PARENT_SCOPE)
    set(${dependency_variable} "${CELMILL_EXECUTABLE}" PARENT_SCOPE)
  else()
    set(${path_variable} "$<TARGET_FILE:celmill::tool>" PARENT_SCOPE)
    set(${dependency_variable} celmill::tool PARENT_SCOPE)
  endif()
endfunction()

# Gives the project file's text as string(JSON) takes it. The tool may not be built yet, so it cannot be asked.
function(_celmill_read_project path variable)
  file(READ "${path}" text)
  file(READ "${path}" hex HEX)
  if(hex MATCHES "^(fffe|feff|..00|00)")
    # UTF-16 is decoded as the escapes of a JSON string.
    if(hex MATCHES "^(fffe|..00)")
      string(REGEX REPLACE "(..)(..)" "\\2\\1" hex "${hex}")
    endif()
    string(REGEX REPLACE "(....)" "\\\\u\\1" escapes "${hex}")
    string(JSON text GET "[\"${escapes}\"]" 0)
  endif()
  # Leaves out a byte order mark, and comments that start with #.
  string(REGEX MATCH "[{/#].*" text "${text}")
  string(REGEX REPLACE "\n[ \t]*#[^\n]*|#[^\n\"]*\n" "\n" text "\n${text}\n")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(celmill_add_sprites target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CHECK" "PROJECT;NAME;OUT" "ART;TO;OPTIONS;CHECK_OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT TARGET ${target} OR NOT (arg_ART OR arg_PROJECT))
    message(FATAL_ERROR "Write celmill_add_sprites(<target> ART <folder> TO <format>...), after the target is added. "
                        "Other flags go after OPTIONS.")
  endif()
  _celmill_find_tool(tool tool_dependency)

  # What a project file leaves open has the tool's own default; CMake must know these two to name the outputs.
  set(json "{}")
  set(flags ${arg_ART})
  if(NOT arg_PROJECT AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/celmill.json")
    set(found_project "${CMAKE_CURRENT_SOURCE_DIR}/celmill.json")
  elseif(arg_PROJECT)
    get_filename_component(found_project "${arg_PROJECT}" ABSOLUTE)
    list(APPEND flags --project "${found_project}")
  endif()
  if(found_project)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${found_project}")
    _celmill_read_project("${found_project}" json)
    string(JSON type ERROR_VARIABLE fault TYPE "${json}")
    if(fault AND NOT arg_TO)
      message(FATAL_ERROR "CMake cannot read ${found_project}: ${fault}\nMend it, or state TO and NAME in this call.")
    endif()
  endif()
  if(NOT arg_NAME)
    string(JSON arg_NAME ERROR_VARIABLE unstated GET "${json}" name)
    if(unstated)
      set(arg_NAME sprites)
    endif()
  endif()
  if(arg_TO)
    list(JOIN arg_TO "," formats)
    list(APPEND flags --to "${formats}")
  else()
    string(JSON formats ERROR_VARIABLE unstated GET "${json}" to)
  endif()
  string(TOLOWER "${formats}" formats)
  string(REGEX MATCHALL "[a-z0-9-]+" formats "${formats}")
  list(APPEND flags --name "${arg_NAME}" ${arg_OPTIONS})

  set(step "${target}_${arg_NAME}")
  if(NOT arg_OUT)
    set(arg_OUT "${step}")
  endif()
  get_filename_component(out "${arg_OUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(byproducts "")
  if("header" IN_LIST formats OR "c" IN_LIST formats)
    list(APPEND byproducts "${out}/${arg_NAME}.h")
  endif()
  # Only one rule may name a file.
  get_property(shared GLOBAL PROPERTY CELMILL_SHARED_FILES)
  set(first_use "")
  if(NOT "${out}/.celmill-manifest" IN_LIST shared)
    list(APPEND first_use "${out}/.celmill-manifest")
  endif()
  if(byproducts AND NOT "${out}/celmill.h" IN_LIST shared)
    list(APPEND first_use "${out}/celmill.h")
  endif()
  set_property(GLOBAL APPEND PROPERTY CELMILL_SHARED_FILES ${first_use})
  if("c" IN_LIST formats)
    list(APPEND byproducts "${out}/${arg_NAME}.c")
    target_sources(${target} PRIVATE "${out}/${arg_NAME}.c")
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT "C" IN_LIST languages)
      set_source_files_properties("${out}/${arg_NAME}.c" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
    endif()
  endif()
  set(check "")
  if(arg_CHECK OR arg_CHECK_OPTIONS)
    set(check COMMAND "${tool}" check ${flags} --strict --quiet ${arg_CHECK_OPTIONS})
  endif()

  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${step}.d")
  # Not the manifest, which calls of two names share if they have one OUT.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${step}.stamp")
  add_custom_command(OUTPUT "${stamp}" BYPRODUCTS ${byproducts} ${first_use}
    ${check}
    COMMAND "${tool}" build ${flags} -o "${out}" --depfile "${depfile}" --depfile-target "${stamp}"
    DEPENDS ${tool_dependency} DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Converting the sprites of ${target}" VERBATIM)
  add_custom_target(${step} DEPENDS "${stamp}")
  add_dependencies(${target} ${step})

  get_target_property(type ${target} TYPE)
  if(byproducts AND NOT type STREQUAL "UTILITY")
    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
      set(scope INTERFACE)
    endif()
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${out}>")
    # Ninja sees a header change in mid-build only if it was told of it, and only the common header is known now.
    target_compile_definitions(${target} ${scope} CELMILL_INCLUDE_ALL)
  endif()
endfunction()
