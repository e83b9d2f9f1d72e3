# shellcheck shell=bash disable=SC2154
# A static site: the editor on the WebAssembly build. Its own files are in packaging/web.

# shellcheck source=/dev/null
source packaging/parts/wasm.sh

make_package() {
    make_from_wasm web "$PWD/build/package/celmill-$version-web"
    echo "dev: made build/package/celmill-$version-web"
}

test_package() {
    install_packages chromium unzip
    install_from_npm tests
    CELMILL_PACKAGE=$PWD/build/package/celmill-$version-web run_pytest -n 0 tests/platforms/test_web*.py "$@"
}
