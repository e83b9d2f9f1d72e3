# shellcheck shell=bash disable=SC2154
# For this machine's processor: a .deb on the system's libraries, and a .tar.gz whose tool is static.

make_package() {
    install_packages "${package_packages[@]}"
    build
    pack build DEB linux -D "CPACK_DEBIAN_FILE_NAME=celmill_${version}_linux_$(dpkg --print-architecture).deb"
    build_static linux
    pack build/linux TGZ linux
}

test_package() {
    unpack linux tar.gz
    export CELMILL=$CELMILL_PACKAGE/bin/celmill
    run_tests_on_package "tests/platforms/test_tarball.py tests/cli" "$@"
}
