# shellcheck shell=bash disable=SC2154
# For Windows 10 or later on x86-64: a .zip with one celmill.exe. It is built with MinGW, and tested in Wine.

make_package() {
    install_packages g++-mingw-w64-x86-64-posix
    build_static windows --toolchain "$PWD/packaging/parts/windows.cmake"
    pack build/windows ZIP windows
}

test_package() {
    install_packages wine wine64
    unpack windows zip
    # Wine reads file names by the locale, and would offer to download Mono and Gecko.
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    # A server that stays saves seconds at every start. Its programs must not inherit a test's pipes.
    wineserver --persistent || true
    trap 'wineserver --kill; rm -rf "$scratch"' EXIT
    wineboot --init </dev/null &>/dev/null
    launcher wine "$CELMILL_PACKAGE/bin/celmill.exe"
    run_tests_on_package "tests/platforms/test_windows.py tests/cli" "$@"
}
