# shellcheck shell=bash disable=SC2154
# For Node.js: the tool and the library as WebAssembly. Its own files are in packaging/npm.

# shellcheck source=/dev/null
source packaging/parts/wasm.sh

make_package() {
    command -v npm >/dev/null || install_packages nodejs npm
    make_from_wasm npm "$PWD/build/wasm/npm"
    mkdir -p build/package
    echo "dev: made build/package/$(npm pack ./build/wasm/npm --pack-destination build/package --loglevel error)"
}

test_package() {
    install_from_npm tests
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    npm install --prefix "$scratch" --offline --no-audit --no-fund --loglevel error "$PWD/build/package/celmill-$version.tgz"
    export CELMILL_PACKAGE=$scratch/node_modules/celmill CELMILL=$scratch/node_modules/.bin/celmill
    run_tests_on_package "tests/platforms/test_npm.py tests/cli" "$@"
}
