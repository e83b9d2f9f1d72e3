"""The Pico sample on an emulated RP2040, and the headers under the compilers for devices."""

import math
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from bench import device
from PIL import Image
from support import rp2040
from support.art import CLEAR, blobs, save_series
from support.device import AWKWARD_NAMES, WARNINGS, pages, screen_after
from support.one_bit import as_lit
from support.tool import SAMPLES, celmill, run, write

PROJECT = SAMPLES / "celmill.json"


def one_bit(name, files, cell):
    frames = []
    for file in files:
        picture = Image.open(SAMPLES / "art" / file).convert("RGBA")
        corners = [(x, y) for y in range(0, picture.height, cell[1]) for x in range(0, picture.width, cell[0])]
        frames += [picture.crop((x, y, x + cell[0], y + cell[1])) for x, y in corners]
    return as_lit(frames, PROJECT, name)


def shape(picture, x, y):
    return {
        (x + index % picture.width, y + index // picture.width)
        for index, pixel in enumerate(picture.getdata())
        if pixel != CLEAR
    }


def expected_screens(count):
    """The sample's game, played again in Python. Yields the hero's animation and the lit pixels."""
    coin = one_bit("coin", [f"coin_{number}.png" for number in range(1, 7)], (12, 12))
    hero, flame = one_bit("hero", ["hero.png"], (16, 16)), one_bit("flame", ["flame.png"], (10, 14))
    [ball], [title] = one_bit("ball", ["ball.png"], (8, 8)), one_bit("title", ["title.png"], (128, 64))
    balls = [SimpleNamespace(x=10, y=10, dx=2, dy=1), SimpleNamespace(x=100, y=30, dx=-1, dy=2)]
    x, way, pose, since, frame = 70, 1, "idle", 0, 0
    for ms in range(25, 25 * (count + 1), 25):
        if ms < 1000:
            yield "title", screen_after([], title, 0, 0)
            continue
        for each in balls:
            each.x, each.y = each.x + each.dx, each.y + each.dy
            each.dx, each.dy = each.dx if 0 < each.x < 120 else -each.dx, each.dy if 0 < each.y < 56 else -each.dy

        def facing(picture, way):
            return picture if way == 1 else picture.transpose(Image.FLIP_LEFT_RIGHT)

        if pose != "jump" or ms - since >= 500:
            if any(shape(facing(hero[frame], way), x, 48) & shape(ball, each.x, each.y) for each in balls):
                pose, since = "jump", ms
            else:
                pose, since, x = "walk", since if pose == "walk" else ms, x + way
                way = -way if x in (0, 112) else way
        frame = 4 + (ms - since) // 125 if pose == "jump" else [8, 9, 10, 9][(ms - since) // 100 % 4]

        angle = ms // 64 * math.pi / 16
        things = [(0, 5, index, coin[ms // 100 % 6], 26 + 32 * index) for index in range(3)]
        things += [(1, each.y, 3 + index, ball, each.x) for index, each in enumerate(balls)]
        things.append(
            (0, 25 + round(20 * math.sin(angle)), 5, flame[ms // 125 % 4], 59 + 2 * round(20 * math.cos(angle)))
        )
        things.append((0, 48, 6, facing(hero[frame], way), x))
        screen = set()
        for _, top, _, picture, left in sorted(things):
            screen = screen_after(screen, picture, left, top)
        yield pose, screen


def test_frames_on_the_bus_equal_pictures_made_in_python():
    celmill("build --to header -o out", PROJECT)
    program = rp2040.link(*(SAMPLES / "pico" / name for name in ("main.c", "game.c", "ssd1306.c")), include="out")
    shown, sent = rp2040.frames_on(rp2040.Ssd1306(), program, 300)
    poses, screens = zip(*expected_screens(300))
    assert set(poses) == {"title", "walk", "jump"}
    assert [index for index, each in enumerate(screens) if shown[index] != pages(each)] == []
    assert sum(sent[1:39]) == 0, "the title stands still"
    assert sum(sent[40:]) < 260 * 1024 / 5


def test_runtime_needs_no_library_and_little_flash():
    flash_in_1_0 = 956
    assert device.measure("out")["flash"] <= flash_in_1_0 + 100


def test_a_masked_sprite_takes_about_a_thousand_emulated_cycles():
    cost = device.measure("out")
    assert cost["cycles"] <= 1050
    assert cost["flipped"] <= 1120
    assert cost["block"] <= 1230


def test_only_what_is_called_is_linked():
    celmill("build --to header -o out", PROJECT)
    write(
        "main.c",
        '#include "sprites.h"\nvoid show(celmill_screen *s, int x) { celmill_draw(s, &coin_sprite, 0, x, x, 0); }\n',
    )
    run(f"{rp2040.ARM_GCC} -Iout -Wl,-e,show main.c")
    symbols = run("arm-none-eabi-nm a.out").stdout
    assert "coin_data" in symbols
    assert not re.search("title|hero|unpack|scale", symbols)


@pytest.mark.parametrize("layout", ["ssd1306", "gfx", "xbm", "arduboy", "lvgl", "lvgl-indexed", "gray4", "rgb565"])
def test_every_layout_compiles_for_arm_and_avr(layout):
    for name in AWKWARD_NAMES:
        save_series(f"art/{name}x", blobs(2, (9, 11)))
    celmill(f"build art --to c --mask --layout {layout}")
    for compiler in ("arm-none-eabi-gcc -mcpu=cortex-m0plus", "avr-gcc -mmcu=atmega32u4"):
        for language in ("-x c -std=c99", "-x c++ -std=c++17"):
            run(f"{compiler} {language} {WARNINGS} -Os -c out/sprites.c")


@pytest.mark.parametrize("formats", ["header", "c"])
def test_on_avr_no_sprite_is_in_ram(formats):
    celmill(f"build --to {formats} -o out", PROJECT)
    draw = "celmill_draw(s, n ? &hero_sprite : &title_sprite, celmill_frame_at(&hero_idle, n), n, n, 0)"
    write(
        "main.c",
        f'#include "sprites.h"\nvoid show(celmill_screen *s, int n) {{ {draw}; }}\nint main(void) {{ return 0; }}\n',
    )
    run(f"avr-gcc -mmcu=atmega32u4 -std=c99 -Os {WARNINGS} -Iout main.c", *Path("out").glob("*.c"))
    flash, data, bss = map(int, run("avr-size a.out").stdout.splitlines()[1].split()[:3])
    assert (flash > 2000, data, bss) == (True, 0, 0)


def test_sample_finds_the_sdk_by_a_flag_or_else_the_environment():
    for name in ("first", "second"):
        write(f"{name}/pico_sdk_init.cmake", f'message(FATAL_ERROR "the {name} SDK")')

    def said(flags, **variables):
        environment = {"PATH": os.environ["PATH"], **variables}
        return run(f"cmake --fresh -B build {flags} -S", SAMPLES / "pico", status=1, env=environment).stderr

    assert "Set PICO_SDK_PATH" in " ".join(said("").split())
    assert "the first SDK" in said("", PICO_SDK_PATH=Path("first").resolve())
    assert "the second SDK" in said(f"-DPICO_SDK_PATH={Path('second').resolve()}", PICO_SDK_PATH="first")
