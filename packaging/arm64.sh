# shellcheck shell=bash disable=SC2154
# For 64-bit ARM Linux, such as Raspberry Pi OS: a .deb and a .tar.gz. The tool is static, and is tested in QEMU.

make_package() {
    if [[ $(uname -m) == aarch64 ]]; then
        install_packages g++
        build_static arm64
    else
        install_packages g++-aarch64-linux-gnu qemu-user
        build_static arm64 --toolchain "$PWD/packaging/parts/arm64.cmake"
    fi
    pack build/arm64 TGZ arm64
    # Only the library needs these two.
    pack build/arm64 DEB arm64 -D CPACK_DEBIAN_PACKAGE_ARCHITECTURE=arm64 -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF \
        -D 'CPACK_DEBIAN_PACKAGE_DEPENDS=libc6, libstdc++6'
}

test_package() {
    unpack arm64 tar.gz
    local emulator=(qemu-aarch64)
    [[ $(uname -m) == aarch64 ]] && emulator=()
    launcher "${emulator[@]}" "$CELMILL_PACKAGE/bin/celmill"
    # QEMU is slow, so these are the tests of pixels, arithmetic and bytes.
    local tests=(tests/platforms/test_tarball.py
        tests/cli/test_{aseprite_rendering,check,colour,compat,devices,edges,exports,importers,main_job}.py
        tests/cli/test_{picture_formats,sheets,silhouettes,timeline,wildcards}.py)
    run_tests_on_package "${tests[*]}" "$@"
}
