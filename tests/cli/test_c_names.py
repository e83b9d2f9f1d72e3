"""Generated names beside those of the user's program and its libraries."""

from pathlib import Path

import pytest
from PIL import Image
from support.art import WHITE, save
from support.device import WARNINGS
from support.tool import SAMPLES, celmill, run, write

COMPILERS = ["gcc -std=c99 -x c", "g++ -std=c++11 -x c++"]
OURS = '#include "sprites.h"\n'


def build(*names, flags="--to header", size=(5, 9), status=0):
    for name in names:
        save(f"art/{name}.png", Image.new("RGBA", size, WHITE))
    return celmill(f"build art --cell whole {flags}", status=status).stderr


def holds(compiler, start, condition):
    write("main.c", f"{start}\nint main(void) {{ return !({condition}); }}\n")
    run(f"{compiler} {WARNINGS} -Wundef -Iout main.c", *Path("out").glob("*.c"))
    run("./a.out")


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("form", ["header", "c"])
def test_users_header_of_a_sprites_name_works_before_or_after_ours(compiler, form):
    build("player", flags=f"--to {form}")
    theirs = "#ifndef PLAYER_H\n#define PLAYER_H\nstatic int lives = 3;\n#endif\n"
    size = "#if PLAYER_WIDTH != 5 || PLAYER_HEIGHT != 9\n#error\n#endif\n"
    for start in (OURS + theirs, theirs + OURS):
        holds(compiler, start + size, "lives == 3 && player_sprite.h == 9")
    holds(compiler, OURS + "static char rows[PLAYER_H];", "sizeof rows == 9")


def test_height_is_a_plain_int_in_cpp():
    build("a", "b")
    start = f"#include <algorithm>\n{OURS}const uint8_t narrow[] = {{A_H}};"
    holds("g++ -std=c++20 -x c++", start, "A_H == B_H && std::min(A_H, 20) == narrow[0] && A_H * 0.5 > 4")


def test_no_name_of_a_map_or_an_event_is_a_macro_like_a_guard():
    celmill(f"build --project {SAMPLES}/game/celmill.json -o out --to header --name sprites")
    write("main.c", OURS)
    macros = [line.split()[1] for line in run("gcc -dM -E -Iout main.c").stdout.splitlines()]
    assert [name for name in macros if name.endswith("_H") and name[0] != "_"] == ["CELMILL_H"]
    holds(COMPILERS[0], OURS, "LEVEL_MAP_H == LEVEL_MAP_HEIGHT && LEVEL_MAP_W == LEVEL_MAP_WIDTH")


def test_size_that_the_program_has_defined_stays():
    build("logo")
    holds(COMPILERS[0], "#define LOGO_WIDTH 7\n" + OURS, "LOGO_WIDTH == 7 && logo_sprite.w == 5")


def test_size_of_the_screen_or_of_a_c_type_is_left_alone():
    said = build("screen", "int", "size", flags="--to header --layout gfx --strict")
    assert ["SCREEN_WIDTH" in said, "SIZE_WIDTH" in said, "--prefix" in said, "INT_WIDTH" in said] == [1, 1, 1, 0]
    assert "SCREEN_W, SCREEN_H, 1);" in Path("out/sprites/screen.h").read_text()
    start = OURS + "#include <limits.h>\nconst int SCREEN_WIDTH = 128;"
    holds("g++ -x c++", start, "SCREEN_W == 5 && SPRITE_INT_WIDTH == 5 && INT_WIDTH == 32")


@pytest.mark.parametrize("name", ["i2c", "spi", "uart"])
def test_name_of_the_pico_sdk_is_a_warning_that_a_prefix_ends(name):
    said = build(name, flags="--to header --strict", status=1)
    assert f"{name}_default, which the Pico SDK" in said
    assert "--prefix" in said
    assert "Pico" not in build(name, flags="--to header --strict --prefix art")


def test_size_that_another_sprite_also_makes_is_refused():
    write("celmill.json", {"sprites": {"a": {"animations": {"go": {"frames": [0], "events": {"0": "width"}}}}}})
    assert "A_EVENT_WIDTH" in build("a", "a_event", flags="--to header --project celmill.json", status=1)
