"""celmill as other projects get it: installed, or fetched."""

import os
import shutil
from pathlib import Path

import pytest
from support import rp2040
from support.art import blobs, drawn, save, save_series
from support.tool import ROOT, SAMPLES, run, tree, write

GAME = '#include <stdio.h>\n#include "sprites.h"\nint main(void) { printf("%d", COIN_FRAMES); return 0; }\n'
ARM_TOOLCHAIN = """set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m0plus -mthumb -Os -ffreestanding")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_FIND_ROOT_PATH /nowhere)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
"""
# Unoptimised, celmill compiles in a third of the time.
QUICK = {**os.environ, "CMAKE_BUILD_TYPE": "None"}


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The .deb, unpacked outside the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    shutil.copy(ROOT / "build/CPackConfig.cmake", folder)
    run("flock", ROOT / "build/CMakeCache.txt", "cpack", "-B", folder, cwd=folder)
    run("dpkg-deb -x", *folder.glob("*.deb"), folder)
    return folder / "usr"


@pytest.fixture
def fetched():
    """The CMake lines that fetch celmill from a git repository of the working tree."""
    for name in run("git ls-files -z -co --exclude-standard", cwd=ROOT).stdout.split("\0")[:-1]:
        if (ROOT / name).exists():
            write(f"remote/{name}", (ROOT / name).read_bytes())
    for command in ("init -b main", "add -A", "-c user.name=test -c user.email=test@example.invalid commit -m all"):
        run(f"git {command}", cwd="remote")
    declare = f"FetchContent_Declare(celmill GIT_REPOSITORY {Path('remote').resolve().as_uri()} GIT_TAG main)"
    return f"include(FetchContent)\n{declare}\nFetchContent_MakeAvailable(celmill)"


def configure(lines, *flags, languages="C"):
    write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.25)\nproject(game {languages})\n{lines}\n")
    run("cmake -B build", *flags, env=QUICK)


def build(**options):
    return run("cmake --build build --parallel 2", env=QUICK, **options).stdout


def test_both_packages_hold_the_tool_its_manual_and_one_header(installed):
    files = set(tree(installed))
    assert {"bin/celmill", "share/man/man1/celmill.1", "share/bash-completion/completions/celmill"} < files
    assert [name for name in files if name.endswith(".h")] == ["include/celmill/celmill.h"]
    depends = run("dpkg-deb -f", *installed.parent.glob("*.deb"), "Depends").stdout
    assert "libdeflate" in depends
    assert "libwebp" in depends
    run("tar -x --strip-components=1 -f", *installed.parent.glob("*.tar.gz"))
    run("bin/celmill build --to atlas,meta,pixels,header", SAMPLES / "art")
    assert {"coin.png", "meta/coin.txt", "pixels.json", "sprites.h"} < set(tree("out"))


@pytest.mark.parametrize(("generator", "kind"), [("Ninja", "header"), ("Unix Makefiles", "c")])
def test_one_line_of_cmake_follows_the_art_and_fails_on_a_missing_frame(installed, generator, kind):
    save_series("my art/coin", [drawn("#. .."), drawn("## ..")])
    write("game.c", GAME)
    lines = (
        "find_package(celmill REQUIRED)\nadd_executable(game "
        f'game.c)\ncelmill_add_sprites(game ART "my art" TO {kind} CHECK)'
    )
    configure(lines, f"-DCMAKE_PREFIX_PATH={installed}", "-G", generator)
    assert "Converting" in build()
    assert "Converting" not in build()
    save("my art/coin_3.png", drawn("## #."))
    build()
    assert run("build/game").stdout == "3"
    os.remove("my art/coin_2.png")
    for _ in range(2):
        failed = run("cmake --build build", status=None)
        assert failed.returncode != 0
        assert "[frame-gap]" in failed.stdout + failed.stderr


def test_installed_library_and_the_sdl_sample(installed):
    save_series("art/coin", blobs(2))
    lines = f"add_executable(user {rp2040.PROGRAMS}/library_user.cpp)\ntarget_link_libraries(user celmill::celmill)"
    configure(
        f"find_package(celmill 1 REQUIRED)\n{lines}\nadd_subdirectory({SAMPLES}/sdl sdl)",
        f"-DCMAKE_PREFIX_PATH={installed}",
        languages="CXX",
    )
    build()
    assert run("build/user").stdout == "coin 1\n"
    assert Path("from_library/coin.png").exists()
    run("build/sdl/player build/sdl/art/meta/coin 0 shot.bmp", env={**os.environ, "SDL_VIDEODRIVER": "dummy"})


@pytest.mark.fetched
def test_fetched(fetched):
    save_series("art/coin", blobs(2))
    write("game.c", GAME)
    configure(f"{fetched}\nadd_executable(game game.c)\ncelmill_add_sprites(game ART art TO header atlas)", "-GNinja")
    build()
    assert run("build/game").stdout == "2"
    assert Path("build/game_sprites/coin.png").exists()


@pytest.mark.parametrize("way", ["installed", pytest.param("fetched", marks=pytest.mark.fetched)])
def test_cross_build_uses_a_host_tool(way, request):
    flags = [f"-DCMAKE_PREFIX_PATH={request.getfixturevalue(way)}"] if way == "installed" else []
    get = "find_package(celmill REQUIRED NO_CMAKE_FIND_ROOT_PATH)" if flags else request.getfixturevalue(way)
    sources = " ".join(f"{SAMPLES}/pico/{name}" for name in ("main.c", "game.c", "ssd1306.c"))
    lines = f"""{get}
add_executable(game {sources} {rp2040.PROGRAMS}/board_bare.c)
target_include_directories(game PRIVATE {SAMPLES}/pico)
target_link_libraries(game PRIVATE -nostdlib -T{rp2040.PROGRAMS}/bare.ld gcc)
{next(line for line in (SAMPLES / "pico/CMakeLists.txt").read_text().splitlines() if "celmill_add_sprites" in line)}"""
    lines = lines.replace("oled_demo", "game").replace("../celmill.json", f"{SAMPLES}/celmill.json")
    configure(lines, "-GNinja", "--toolchain", write("arm.cmake", ARM_TOOLCHAIN).resolve(), *flags)
    build()
    [shown], [sent] = rp2040.frames_on(rp2040.Ssd1306(), "build/game", 1)
    assert (any(shown), sent > 1024) == (True, True)
