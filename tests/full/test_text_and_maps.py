"""Maps against Tiled's own rasteriser; text and maps in MicroPython, and under the compilers for devices."""

import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from bench import device
from cli.test_maps import busy_map, check_map, tiles
from cli.test_text import check_text
from PIL import Image
from support import maps, rp2040
from support.art import save, speckled
from support.device import WARNINGS
from support.maps import animated, layer, tileset, tmx
from support.runtimes import as_shown, results_and_screens
from support.tool import SAMPLES, celmill, run, write


def channels(pixels):
    return np.stack([pixels >> 11, pixels >> 5 & 63, pixels & 31]).astype(int)


def differences_from_tiled(path, times, flags="rgb565 --mask", corner=(0, 0)):
    """For each time, how far each channel of each pixel that the runtime paints is from Tiled's."""
    theirs = []
    for ms in times:
        hidden = "--hide-layer Objects --hide-layer Things"
        command = f"tmxrasterizer --no-smoothing {hidden} --advance-animations {ms}"
        run(command, path, "tiled.png", env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})
        theirs.append(as_shown(Image.open("tiled.png").convert("RGBA"), True))
    assert len({each.tobytes() for each in theirs}) == len(times)
    celmill(f"build --to c --layout {flags}", path)
    calls = [("map", Path(path).stem, *corner, ms) for ms in times]
    _, ours = results_and_screens("c", True, theirs[0].shape[::-1], calls)
    return np.array([abs(channels(a) - channels(b)) for a, b in zip(ours, theirs)])


@pytest.mark.parametrize(
    ("name", "times", "flags"),
    [("desert", [0], "rgb565"), ("island", [0, 380, 620], "indexed"), ("sewers", [0], "rgb565 --mask")],
)
def test_real_maps_equal_tileds_picture(corpus, name, times, flags):
    assert differences_from_tiled(corpus / f"maps/{name}.tmx", times, flags).max() == 0


def test_flips_offsets_and_animations_equal_tileds_picture():
    assert differences_from_tiled(busy_map(8), [0, 110, 150], "indexed", (-3, 0)).max() == 0


@pytest.mark.parametrize("encoding", maps.ENCODINGS)
def test_groups_collections_margins_and_key_colours_equal_tileds_picture(encoding):
    made = tiles("art/a.png", 8)
    save("art/one.png", made[6])
    save(
        "art/sets/spaced.png",
        speckled(random.Random(1), (31, 22), [(255, 0, 255, 255), (0, 99, 9, 255), (9, 9, 99, 255)]),
    )
    spaced = tileset("spaced.png", (8, 8), attributes='margin="2" spacing="1"').replace(
        "<image", '<image trans="ff00ff"'
    )
    write("art/sets/spaced.tsx", spaced)
    parts = [
        tileset("a.png", (8, 8), animated(0, [(0, 100), (1, 0), (2, 100)])),
        '<tileset firstgid="9" source="sets/spaced.tsx"/>',
        tileset(None, (8, 8), '<tile id="4"><image source="one.png"/></tile>', 20),
        layer("a", [[1, 2, 3, 4], [9, 11, 12, 14 | maps.DIAGONAL]], encoding),
        f"<group><group>{layer('b', [[0, 24, 10, 0], [24 | maps.FLIP_Y, 0, 0, 7]], encoding)}</group></group>",
        f'<group visible="0">{layer("c", [[1] * 4] * 2, encoding)}</group>',
    ]
    assert differences_from_tiled(write("art/level.tmx", tmx((8, 8), *parts)), [0, 950]).max() == 0


def test_animated_tiles_that_show_through_each_other_equal_tileds_picture():
    rng = random.Random(3)
    tiles("art/a.png", 8)
    save("art/soft.png", speckled(rng, (32, 8), [(*rng.randbytes(3), alpha) for alpha in (0, 40, 128, 200, 255)]))
    parts = [
        tileset("a.png", (8, 8), animated(0, [(0, 100), (1, 100)])),
        tileset("soft.png", (8, 8), animated(0, [(0, 70), (1, 70), (2, 70)]), 9),
        layer("a", [[1, 2, 1, 3]]),
        layer("b", [[9, 9, 10, 0]]),
        '<group opacity="0.8">' + layer("c", [[5, 0, 9, 4]], attributes='opacity="0.5"') + "</group>",
    ]
    seen = differences_from_tiled(write("art/level.tmx", tmx((8, 8), *parts)), [0, 80, 120, 360, 5310])
    # Qt rounds in its own way, which can tip a channel over one step of RGB565.
    assert seen.max() <= 1


@pytest.mark.parametrize(("flags", "side", "count"), [("ssd1306", 5, 8), ("indexed", 8, 64)])
def test_maps_in_micropython(flags, side, count):
    check_map("micropython", flags, side, count)


@pytest.mark.parametrize(("layout", "proportional"), [("ssd1306", False), ("indexed", True)])
def test_text_in_micropython(layout, proportional):
    check_text("micropython", layout, proportional)


@pytest.mark.parametrize("has_clear", [False, True])
def test_a_frame_of_a_map_and_32_sprites_takes_a_million_emulated_cycles_at_most(has_clear):
    assert sum(device.measure_painting(".", has_clear)) <= 1_000_000


SHOW = """#include "sprites.h"
int show(celmill_screen* screen, celmill_canvas* canvas, int n) {
    celmill_draw_map(screen, &level_map, n, n, 0);
    celmill_paint_map(canvas, &level_map, n, n, 0);
    celmill_paint_number(canvas, &font_font, n, 0, n, n, 0);
    return celmill_draw_number(screen, &font_font, n, 0, n, n, 0) + celmill_class_at(&level_map, 1, n, n);
}
int main(void) { return 0; }
"""


def test_text_and_maps_need_no_library_and_on_avr_no_ram():
    celmill("build --to c -o out", SAMPLES / "game/celmill.json")
    write("main.c", SHOW)
    run(f"{rp2040.ARM_GCC} -Iout -Wl,-e,show main.c out/sprites.c")
    run(f"avr-gcc -mmcu=atmega32u4 -std=c99 -Os {WARNINGS} -Iout main.c out/sprites.c")
    assert run("avr-size a.out").stdout.splitlines()[1].split()[1:3] == ["0", "0"]


def test_the_budget_counts_what_the_compiler_stores():
    result = celmill("build --to c -o out --layout indexed --budget 1", SAMPLES / "game/celmill.json", status=1)
    celmill("build --to c -o out --layout indexed", SAMPLES / "game/celmill.json")
    run(f"{rp2040.ARM_GCC} -fdata-sections -c out/sprites.c")
    sections = [line.split() for line in run("arm-none-eabi-size -A sprites.o").stdout.splitlines()]
    stored = sum(int(line[1]) for line in sections if line and line[0].startswith(".rodata"))
    assert int(re.search(r"take (\d+) bytes", result.stderr)[1]) == stored
