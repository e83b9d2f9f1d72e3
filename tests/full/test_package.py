"""celmill as other projects get it: installed, or fetched."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import rp2040
from support.art import blobs, drawn, save, save_series
from support.engine_projects import art_for_each_library
from support.manual import START, follow, pictured_screen
from support.tool import ROOT, SAMPLES, read_json, run, tree, write

GAME = '#include <stdio.h>\n#include "sprites.h"\nint main(void) { printf("%d", COIN_FRAMES); return 0; }\n'
READ_BY_EACH_LIBRARY = '_Static_assert(HERO_PIVOT_X == 8 && GEM_W == 9, "");\n'
SDK = rp2040.PROGRAMS / "sdk"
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
    assert [name for name in files if name.endswith(".h") and "/samples/" not in name] == ["include/celmill/celmill.h"]
    assert tree(installed / "share/doc/celmill/docs") == tree(ROOT / "docs")
    depends = run("dpkg-deb -f", *installed.parent.glob("*.deb"), "Depends").stdout
    assert [name for name in ("libdeflate", "libwebp", "libyaml") if name not in depends] == []
    run("tar -x --strip-components=1 -f", *installed.parent.glob("*.tar.gz"))
    assert tree("share/celmill/samples") == tree(installed / "share/celmill/samples")
    run("bin/celmill build --to atlas,meta,pixels,header share/celmill/samples/art")
    assert {"coin.png", "meta/coin.txt", "pixels.json", "sprites.h"} < set(tree("out"))


def test_installed_tool_reads_art_for_each_library(installed):
    art_for_each_library("art")
    run(installed / "bin/celmill", "build", "art/Assets", "--to", "atlas,meta,pixels,header")
    run("gcc -fsyntax-only -Iout", write("game.c", f'#include "sprites.h"\n{READ_BY_EACH_LIBRARY}'))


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


def test_installed_library(installed):
    save_series("art/coin", blobs(2))
    lines = f"add_executable(user {rp2040.PROGRAMS}/library_user.cpp)\ntarget_link_libraries(user celmill::celmill)"
    configure(f"find_package(celmill 1 REQUIRED)\n{lines}", f"-DCMAKE_PREFIX_PATH={installed}", languages="CXX")
    build()
    assert run("build/user").stdout == "coin 1\n"
    assert Path("from_library/coin.png").exists()


@pytest.mark.fetched
def test_fetched(fetched):
    art_for_each_library("art")
    save_series("art/Assets/coin", blobs(2))
    write("game.c", GAME + READ_BY_EACH_LIBRARY)
    add = "celmill_add_sprites(game ART art/Assets TO header atlas)"
    configure(f"{fetched}\nadd_executable(game game.c)\n{add}", "-GNinja")
    build()
    assert run("build/game").stdout == "2"
    assert Path("build/game_sprites/coin.png").exists()


@pytest.mark.parametrize("way", ["system", "prefix", "path", pytest.param("fetched", marks=pytest.mark.fetched)])
def test_readme_lines_use_a_host_tool_in_a_cross_build(way, request, monkeypatch):
    find, add = re.search(r"```cmake\n(.*)\n(.*)\n```", (ROOT / "README.md").read_text()).groups()
    flags = ["-GNinja", "--toolchain", SDK / "toolchain.cmake"]
    if way == "fetched":
        find = request.getfixturevalue("fetched")
    elif way == "path":
        monkeypatch.setitem(QUICK, "PATH", f"{request.getfixturevalue('installed')}/bin:{os.environ['PATH']}")
    else:
        variable = "CMAKE_SYSTEM_PREFIX_PATH" if way == "system" else "CMAKE_PREFIX_PATH"
        flags.append(f"-D{variable}={request.getfixturevalue('installed')}")
    save_series("art/coin", blobs(2))
    write("game.c", '#include "sprites.h"\n_Static_assert(COIN_FRAMES == 2 && sizeof(void *) == 4, "");\n')
    configure(f"{find}\nadd_library(game game.c)\n{add}", *flags)
    assert "Converting" in build()


def copy_sample(installed, name):
    """Into the test's empty folder. Returns an environment with the installed tool, and the stand-in for the SDK."""
    shutil.copytree(installed / "share/celmill/samples" / name, ".", dirs_exist_ok=True)
    assert [file for file, content in tree(".").items() if b"../" in content] == []
    return {**os.environ, "PATH": f"{installed}/bin:{os.environ['PATH']}", "PICO_SDK_PATH": str(SDK)}


@pytest.mark.parametrize(("name", "program"), [("pico", "oled_demo"), ("game", "moon_run_mono")])
def test_copied_firmware_builds_and_lights_the_screen(installed, name, program):
    run("cmake -B build -GNinja", env=copy_sample(installed, name))
    build()
    [shown], _ = rp2040.frames_on(rp2040.Ssd1306(), f"build/{program}", 1, looks_a_frame=4)
    assert 0 < shown.count(0) < len(shown)
    assert shown != rp2040.Ssd1306().memory


def test_the_pico_start_page_builds_and_shows_its_picture(installed):
    follow(START / "pico.md")
    environment = {**os.environ, "PATH": f"{installed}/bin:{os.environ['PATH']}", "PICO_SDK_PATH": str(SDK)}
    run("bash -ec", re.search("cmake -B .*", (START / "pico.md").read_text())[0], env=environment)
    shown, _ = rp2040.frames_on(rp2040.Ssd1306(), "build/walker", 200)
    assert pictured_screen("pico") in shown


def test_copied_sdl_sample_builds_and_plays(installed):
    run("cmake -B build", env=copy_sample(installed, "sdl"))
    build()
    run("build/player build/art/meta/coin 0 shot.bmp", env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
    assert Path("shot.bmp").exists()


@pytest.mark.parametrize("main", [*SAMPLES.glob("*/*.py"), *SAMPLES.glob("*/*.ino")], ids=lambda main: main.parent.name)
def test_copied_sample_makes_its_sprites_as_its_comment_says(installed, main):
    environment = copy_sample(installed, main.parent.name)
    run(re.search("celmill build.*", main.read_text())[0] + " --strict", env=environment)
    assert set(tree(".")) > set(tree(installed / "share/celmill/samples" / main.parent.name))


def test_what_samples_share_is_the_same_in_each():
    for name in ("board.h", "board_pico.c", "ssd1306.c", "ssd1306.h"):
        assert (SAMPLES / "game" / name).read_text() == (SAMPLES / "pico" / name).read_text()
    for name in ("pico", "micropython"):
        assert tree(SAMPLES / name / "art").items() <= tree(SAMPLES / "art").items()
        assert read_json(SAMPLES / name / "celmill.json").items() < read_json(SAMPLES / "celmill.json").items()
