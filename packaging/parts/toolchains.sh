# shellcheck shell=bash disable=SC2154
# './dev release-check toolchains': the oldest and the newest tools that celmill is said to build with.

# conda_tools NAME PACKAGE... installs them in build/toolchains/NAME-tools.
conda_tools() {
    [[ -x build/toolchains/$1-tools/bin/cmake ]] && return
    command -v micromamba >/dev/null || fail "install micromamba, which brings other versions of CMake"
    echo "dev: installing ${*:2} into build/toolchains"
    micromamba create -q -y -p "$PWD/build/toolchains/$1-tools" -c conda-forge "${@:2}" >/dev/null
}

# build_and_test_with NAME [CMAKE OPTIONS]. Unoptimised, it compiles in a third of the time.
build_and_test_with() {
    local folder=$PWD/build/toolchains/$1
    "$folder-tools/bin/cmake" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None "${@:2}"
    "$folder-tools/bin/cmake" --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)"
    CELMILL=$folder/bin/celmill run_pytest tests/cli/test_{compat,exports,main_job,picture_formats}.py
}

try_toolchains() {
    install_packages "${tool_packages[@]}" "${test_packages[@]}" g++-11
    conda_tools old cmake=3.22
    build_and_test_with old -DCMAKE_C_COMPILER=gcc-11 -DCMAKE_CXX_COMPILER=g++-11

    local tools=$PWD/build/toolchains/new-tools
    conda_tools new 'cmake>=4' gxx_linux-64 cli11 cpp-httplib fmt giflib libdeflate libutf8proc nlohmann_json pugixml \
        libwebp-base utfcpp xxhash yaml zstd
    # conda-forge has no stb, and this compiler must not see the rest of /usr/include.
    build_and_test_with new "-DCMAKE_PREFIX_PATH=$tools" -DCELMILL_stb_INCLUDE_DIR=/usr/include/stb \
        "-DCMAKE_C_COMPILER=$tools/bin/x86_64-conda-linux-gnu-gcc" "-DCMAKE_CXX_COMPILER=$tools/bin/x86_64-conda-linux-gnu-g++"
}
