# shellcheck shell=bash disable=SC2154
# The steps that the npm and web packages share. They share one build too, in build/wasm.

emscripten_version=4.0.9

# make_from_wasm WORD FOLDER builds that package's module, and fills the folder with the package's files.
make_from_wasm() {
    local tools=$PWD/build/emscripten
    local toolchain=$tools/lib/emscripten-$emscripten_version/cmake/Modules/Platform/Emscripten.cmake
    install_packages cmake ninja-build python3
    if [[ ! -f $toolchain ]]; then
        command -v micromamba >/dev/null || fail "install micromamba, which gets Emscripten from conda-forge"
        echo "dev: installing Emscripten $emscripten_version into build/emscripten"
        micromamba create -q -y -p "$tools" -c conda-forge "emscripten=$emscripten_version" >/dev/null
    fi
    get_library_sources
    cmake -B build/wasm -G Ninja --log-level=WARNING --toolchain "$toolchain" -DCELMILL_INSTALL=OFF \
        "-DCELMILL_SOURCES=$library_sources" ${CI:+-DCELMILL_WERROR=ON} >/dev/null
    cmake --build build/wasm --parallel "$(getconf _NPROCESSORS_ONLN)" --target "celmill_$1"
    rm -rf "$2"
    cmake --install build/wasm --component "$1" --prefix "$2" >/dev/null
}
