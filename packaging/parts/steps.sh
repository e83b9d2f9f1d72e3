# shellcheck shell=bash
# The steps that recipes share. ./dev reads this file, and then one recipe; both may use its functions.

version=$(sed -n 's/^project(celmill VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
library_sources=$PWD/build/sources

# For each library of cmake/Dependencies.cmake, its source package. One version in every package makes the same PNGs.
source_packages=(cli11:cli11 deflate:libdeflate fmt:fmtlib gif:giflib httplib:cpp-httplib json:nlohmann-json3
    pugixml:pugixml stb:libstb utf8proc:utf8proc webp:libwebp xxhash:xxhash yaml:libyaml zstd:libzstd)

# apt, with a list of its own that has the sources of the distribution's packages. It needs no root.
apt_for_sources() {
    local own=$library_sources/apt
    if [[ ! -s $own/sources.list ]]; then
        mkdir -p "$own/lists/partial" "$own/none"
        # shellcheck disable=SC2016
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
            "Origin: $(distribution NAME | cut -d ' ' -f 1)" | sort -u >"$own/sources.list"
    fi
    apt-get -qq -o "Dir::Etc::sourcelist=$own/sources.list" -o "Dir::Etc::sourceparts=$own/none" \
        -o "Dir::State::lists=$own/lists" -o "Dir::Cache=$own/cache" -o "APT::Sandbox::User=$(id -un)" "$@"
}

distribution() {
    sed -n "s/^$1=//p" /etc/os-release | tr -d '"'
}

# Fills $library_sources, for CMake's CELMILL_SOURCES, and puts the libraries' licences there.
get_library_sources() {
    install_packages dpkg-dev libsimde-dev libutfcpp-dev
    local pair name package updated=false download=$library_sources/download
    mkdir -p "$library_sources"/{licences,simde,utf8cpp}
    for pair in "${source_packages[@]}"; do
        name=${pair%:*} package=${pair#*:}
        [[ -d $library_sources/$name ]] && continue
        $updated || { echo "dev: getting the libraries' sources" && apt_for_sources update && updated=true; }
        rm -rf "$download" && mkdir "$download"
        # A mirror may list an update whose sources it does not keep.
        (cd "$download" && { apt_for_sources source --only-source "$package" 2>/dev/null ||
            apt_for_sources source --only-source "$package/$(distribution VERSION_CODENAME)"; }) >/dev/null ||
            fail "cannot get the sources of $package"
        cp "$download"/*/debian/copyright "$library_sources/licences/$package.txt"
        mv "$download"/*/ "$library_sources/$name"
    done
    rm -rf "$download"
    # These two are headers alone, so what is installed is their source.
    ln -sfn /usr/include/simde "$library_sources/simde/simde"
    cp /usr/share/doc/libsimde-dev/copyright "$library_sources/licences/simde.txt"
    ln -sfn /usr/include/utf8cpp "$library_sources/utf8cpp/source"
    cp /usr/share/doc/libutfcpp-dev/copyright "$library_sources/licences/utfcpp.txt"
}

# build_static WORD [CMAKE OPTIONS] builds build/WORD, with a tool that needs no shared library.
build_static() {
    install_packages cmake ninja-build
    get_library_sources
    cmake -B "build/$1" -G Ninja --log-level=WARNING -DCELMILL_STATIC=ON "-DCELMILL_SOURCES=$library_sources" \
        ${CI:+-DCELMILL_WERROR=ON} "${@:2}" >/dev/null
    cmake --build "build/$1" --parallel "$(getconf _NPROCESSORS_ONLN)"
}

# pack FOLDER GENERATOR WORD [CPACK OPTIONS] packs what that build installs, into build/package.
pack() {
    cpack --config "$1/CPackConfig.cmake" -G "$2" -B "$PWD/build/package" \
        -D "CPACK_PACKAGE_FILE_NAME=celmill-$version-$3" "${@:4}" | grep -- '- package:'
}

# unpack WORD ENDING unpacks that package into a new folder outside the checkout, and names it in $CELMILL_PACKAGE.
unpack() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cmake -E chdir "$scratch" cmake -E tar xf "$PWD/build/package/celmill-$version-$1.$2"
    export CELMILL_PACKAGE=$scratch/celmill-$version-$1
}

# launcher COMMAND... makes a program called celmill that runs the command, and names it in $CELMILL for the tests.
launcher() {
    export CELMILL=${scratch:=$(mktemp -d)}/launcher/celmill
    mkdir -p "${CELMILL%/*}"
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "$@")" >"$CELMILL"
    chmod +x "$CELMILL"
}

# run_tests_on_package 'TEST...' [ARGS] runs those tests on $CELMILL, and the comparison with this machine's build.
# Tests that ARGS name are run instead.
run_tests_on_package() {
    run_pytest -o "testpaths=tests/platforms/test_same_bytes.py $1" "${@:2}"
}
