# How Emscripten compiles celmill and its libraries.

set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The web page must load quickly, so only the loops over pixels are compiled for speed: see CMakeLists.txt here.
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -w")
set(CMAKE_CXX_FLAGS_RELEASE "-Oz -DNDEBUG")
# With -msse2, Emscripten turns our SSE2 paths into WebAssembly's own vector instructions.
add_compile_options(-fwasm-exceptions -msimd128 "$<$<COMPILE_LANGUAGE:CXX>:-msse2>")
