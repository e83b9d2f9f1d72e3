"""What is particular to Windows, in Wine. There the drive Z: is this machine's root."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.art import blob, blobs, save, save_series
from support.terminal import in_terminal
from support.tool import CELMILL, ROOT, celmill, read_json, run, tree, write

PACKAGE = Path(os.environ["CELMILL_PACKAGE"])
DEVICES = Path(os.environ["WINEPREFIX"]) / "dosdevices"
SHARE_NOTHING, SHARE_READING, SHARE_ALL = 0, 1, 7


@pytest.fixture(autouse=True)
def art(own_folder: None) -> None:
    save_series("art/coin", blobs(2))


@contextmanager
def mapped(device: str, folder: str) -> Iterator[None]:
    """The folder as a drive, or as a network share."""
    link = DEVICES / device
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(Path(folder).resolve())
    try:
        yield
    finally:
        link.unlink()


def compiled(name: str) -> str:
    run("x86_64-w64-mingw32-gcc-posix -o", f"{name}.exe", ROOT / f"tests/platforms/{name}.c")
    return f"{name}.exe"


@contextmanager
def held(path: str, sharing: int) -> Iterator[None]:
    command = ["wine", compiled("hold"), path, str(sharing)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().startswith(b"held")
        yield


def test_zip_holds_one_program_that_needs_only_windows() -> None:
    files = set(tree(PACKAGE))
    assert [name for name in files if name.endswith((".exe", ".dll", ".a"))] == ["bin/celmill.exe"]
    assert {"lib/cmake/celmill/celmillConfig.cmake", "share/doc/celmill/docs/platforms.md"} < files
    assert "share/celmill/samples/pico/art/hero.png" in files
    needed = re.findall(r"DLL Name: (\w+)", run("x86_64-w64-mingw32-objdump -p", PACKAGE / "bin/celmill.exe").stdout)
    assert {"kernel32"} < {name.lower() for name in needed} <= {"advapi32", "kernel32", "msvcrt", "shell32", "ws2_32"}


def test_arguments_and_paths_in_any_script() -> None:
    save("絵 🙂/héros.png", blob(0))
    celmill("build", "絵 🙂", "--sprite", "héros", "-o", "выход")
    assert set(tree("выход")) == {"héros.png", "héros.json"}


@pytest.mark.parametrize("spelling", ["Z:{}/art", "z:{}/art/", "//?/Z:{}/art", "{}/art", "Z:art", "./art/../ART"])
@pytest.mark.parametrize("slash", ["/", "\\"])
def test_every_spelling_of_a_folder(spelling: str, slash: str) -> None:
    celmill("build art -o expected")
    celmill("build", spelling.format(Path.cwd()).replace("/", slash), "-o", f"out{slash}deep")
    assert tree("out/deep") == tree("expected")


def test_art_on_another_drive_and_outputs_on_a_share() -> None:
    os.mkdir("shared")
    os.mkdir("game")
    with mapped("q:", "art"), mapped("unc/studio/sprites", "shared"):
        celmill("init", "Q:\\", cwd="game")
        assert '"Q:/"' in Path("game/celmill.json").read_text()
        assert "//studio/sprites/out" in celmill("build -o", r"\\studio\sprites\out", cwd="game").stdout
        assert "up to date" in celmill("build -o //studio/sprites/out", cwd="game").stdout
    assert set(tree("shared")) == {"out/coin.png", "out/coin.json"}


def test_an_atlas_cannot_name_a_page_on_another_computer() -> None:
    save("shared/page.png", blob(0))
    region = '<SubTexture name="a" x="0" y="0" width="8" height="8"/>'
    write("atlas/a.xml", rf'<TextureAtlas imagePath="\\files\art\page.png">{region}</TextureAtlas>')
    with mapped("unc/files/art", "shared"):
        celmill("inspect", r"\\files\art\page.png")
        assert "page.png" in celmill("build atlas", status=1).stderr


def test_paths_over_260_characters() -> None:
    deep = "/".join(["d" * 60] * 5)
    save(f"{deep}/gem.png", blob(0))
    celmill("build", deep, "-o", f"out/{deep}")
    assert Path(f"out/{deep}/gem.json").exists()


@pytest.mark.parametrize("name", ["aux", "CON", "com1", "nul.old"])
def test_sprite_with_the_name_of_a_device_is_refused_and_nothing_changes(name: str) -> None:
    celmill("build art")
    before = tree("out")
    write("celmill.json", {"art": "art", "sprites": {"coin": {"rename": name}}})
    result = celmill("build", status=1)
    assert f"Windows keeps the name '{name.split('.')[0]}' for a device" in result.stderr
    assert '"rename"' in result.stderr
    assert tree("out") == before


@pytest.mark.parametrize("command", ["build art -o nul", "build art -o out.", "preview art -o art/coin_1.png:a.html"])
def test_output_that_windows_cannot_name_is_refused(command: str) -> None:
    before = tree(".")
    assert "error: Windows " in celmill(command, status=1).stderr
    assert tree(".") == before


def test_art_is_not_overwritten_under_another_case() -> None:
    before = tree(".")
    assert celmill("build art -o ART", status=1).rules == ["overwrites-art"]
    assert celmill("preview art -o Art/COIN_1.png", status=1).rules == ["overwrites-art"]
    assert tree(".") == before


def test_outputs_among_the_art_are_not_read_under_another_case() -> None:
    celmill("build art -o art/out")
    assert "1 sprite, 2 frames" in celmill("build ART -o Art/OUT").stdout


def test_sprite_that_changes_only_its_case_keeps_its_outputs() -> None:
    celmill("build art")
    for number in (1, 2):
        os.rename(f"art/coin_{number}.png", f"art/Coin_{number}.png")
    assert celmill("build art").rules == []
    assert set(tree("out")) == {"Coin.png", "Coin.json"}


@pytest.mark.parametrize("sharing", [SHARE_NOTHING, SHARE_READING, SHARE_ALL])
def test_held_output_is_named_and_nothing_changes(sharing: int) -> None:
    celmill("build art")
    before = tree("out")
    save("art/coin_3.png", blob(3))
    with held("out/coin.png", sharing):
        result = celmill("build art", status=1)
    assert re.match("out/coin.png: error: .* another program has it open", result.stderr)
    assert tree("out") == before
    assert celmill("build art").rules == []


def test_art_that_is_held_is_read_if_it_may_be() -> None:
    with held("art/coin_1.png", SHARE_READING):
        celmill("build art")
    with held("art/coin_1.png", SHARE_NOTHING):
        assert "another program has it open" in celmill("check art", status=1).stderr


def test_output_that_is_held_for_a_moment_is_waited_for() -> None:
    celmill("build art")
    save("art/coin_3.png", blob(3))
    with held("out/coin.png", SHARE_READING):
        build = subprocess.Popen([CELMILL, "build", "art"])
        # coin.json is replaced just before coin.png.
        while build.poll() is None and len(read_json("out/coin.json")["sprites"]["coin"]["frames"]) == 2:
            time.sleep(0.005)
        time.sleep(0.05)
    assert build.wait() == 0


def test_wildcards_reach_the_tool_through_cmd() -> None:
    save("art/gem.png", blob(0))
    program = f"Z:{PACKAGE}/bin/celmill.exe".replace("/", "\\")
    run("wine cmd /c", program, "build", r"art\*.PNG", "--sprite", "c*")
    assert set(tree("out")) == {"coin.png", "coin.json"}


def test_console_gets_colour_and_unicode_and_a_pipe_gets_plain_bytes() -> None:
    for number in (1, 3):
        save(f"gaps/éж_{number}.png", blob(number))
    assert "gaps/éж_3.png: \x1b[1;33mwarning" in in_terminal("check", "gaps", columns=200)
    piped = subprocess.run([CELMILL, "check", "gaps"], capture_output=True, check=True)
    assert piped.stderr.startswith("gaps/éж_3.png: warning".encode())
    assert b"\r" not in piped.stdout + piped.stderr


def test_cmake_package_follows_the_art_through_a_depfile_with_drive_letters() -> None:
    """CMake and Ninja are this machine's. A link called Z: leads them to the paths that the depfile names.

    Make is left out: only its Windows builds know drive letters.
    """
    write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.22)
project(game C)
find_package(celmill REQUIRED)
get_target_property(program celmill::tool IMPORTED_LOCATION)
if(NOT EXISTS "${{program}}")
  message(FATAL_ERROR "no ${{program}}")
endif()
set(CELMILL_EXECUTABLE {CELMILL})
add_executable(game game.c)
celmill_add_sprites(game ART "my art" TO header CHECK)
""",
    )
    write("game.c", '#include "sprites.h"\nint main(void) { return COIN_FRAMES; }\n')
    os.rename("art", "my art")
    run("cmake -B build -G Ninja", f"-DCMAKE_PREFIX_PATH={PACKAGE}")
    os.symlink("/", "build/Z:")

    def converts() -> bool:
        time.sleep(0.03)
        return "Converting" in run("cmake --build build").stdout

    assert [converts(), converts()] == [True, False]
    assert f"  Z:{Path.cwd()}/my\\ art/coin_1.png" in Path("build/game_sprites.d").read_text()
    save("my art/coin_3.png", blob(3))
    assert [converts(), converts()] == [True, False]
    run("build/game", status=3)
