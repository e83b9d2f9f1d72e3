"""The indexed layout, palettes, and celmill_paint against a model of the screen."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import BLACK, CLEAR, WHITE, from_rows, save_series
from support.colour import random_calls, rgb565, screens_after, streaky_frames
from support.device import WARNINGS
from support.tool import celmill, run, tree, write

SCREEN, BACKGROUND = (53, 21), 0x1234

PAINTER = """
#include <stdio.h>
#include <stdlib.h>
#include "sprites.h"
static const celmill_sprite* const sprites[] = {%s};
int main(void) {
    int sprite, frame, x, y, flags, solid, swap;
    while (scanf("%%d %%d %%d %%d %%d %%d %%d", &sprite, &frame, &x, &y, &flags, &solid, &swap) == 7) {
        celmill_canvas canvas = {malloc(53 * 7 * 2), 0, 0, 53, 7, swap};
        for (canvas.y = 0; canvas.y < 21; canvas.y += 7) {
            celmill_fill(&canvas, 0x1234);
            if (solid < 0) celmill_paint(&canvas, sprites[sprite], frame, x, y, flags);
            else celmill_paint_solid(&canvas, sprites[sprite], frame, x, y, flags, solid);
            fwrite(canvas.pixels, 2, 53 * 7, stdout);
        }
        free(canvas.pixels);
    }
    return 0;
}
"""


def check_painting(sprites, flags, keep=lambda call: True):
    for name, frames in sprites.items():
        save_series(f"art/{name}", frames)
    celmill(f"build art --series on --to c {flags}")
    write("main.c", PAINTER % ", ".join(f"&{name}_sprite" for name in sprites))
    run(f"gcc -std=c99 {WARNINGS} -fsanitize=address,undefined -fno-sanitize-recover=all -Iout main.c out/sprites.c")
    lines, expected = [], []
    for number, (name, frames) in enumerate(sprites.items()):
        calls = list(filter(keep, random_calls(name, frames, SCREEN, 40)))
        for turn, (call, screen) in enumerate(zip(calls, screens_after(frames, calls, SCREEN, BACKGROUND))):
            lines.append(" ".join(str(-1 if each is None else each) for each in (number, *call, turn % 2)))
            expected.append(screen.byteswap() if turn % 2 else screen)
    run("sh -c", "./a.out > screens", input="\n".join(lines), env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    seen = np.fromfile("screens", np.uint16).reshape(-1, *SCREEN[::-1])
    assert len(seen) == len(lines)
    assert [line for line, ours, theirs in zip(lines, seen, expected) if (ours != theirs).any()] == []


def macro(name, sprite="a"):
    return int(re.search(rf"#define {sprite.upper()}_{name} (\d+)", Path(f"out/sprites/{sprite}.h").read_text())[1])


@pytest.mark.parametrize("flags", ["", "--compress"])
def test_painting_indexed_sprites_in_strips(flags):
    cases = [(colours, has_clear) for colours in (2, 4, 7, 16, 17, 256) for has_clear in (0, 1)]
    sizes = [(37, 12), (16, 16), (140, 3)]
    sprites = {
        f"s{chr(97 + index)}": streaky_frames(index, sizes[index % 3], *case) for index, case in enumerate(cases)
    }
    check_painting(sprites, f"--layout indexed {flags}")
    assert [macro("BITS", name) for name in sprites] == [1, 1, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8]
    assert [macro("COLORS", name) for name in sprites] == [colours for colours, _ in cases]
    assert not flags or sum("_COMPRESSED" in path.read_text() for path in Path("out/sprites").iterdir()) >= 9


@pytest.mark.parametrize("layout", ["rgb565", "rgb565-be"])
def test_painting_rgb565(layout):
    check_painting({"a": streaky_frames(1, (19, 11), 30, 1)}, f"--layout {layout} --mask")


@pytest.mark.parametrize("flags", ["", "--compress"])
def test_one_bit_sprites_are_painted_white_on_their_black_mask(flags):
    rows = [
        [[WHITE, BLACK, CLEAR][(x // 5 + y // 9 + frame) % 3] for x in range(30)]
        for frame in range(3)
        for y in range(19)
    ]
    frames = [from_rows(rows[19 * frame :][:19]) for frame in range(3)]
    check_painting({"a": frames}, f"--mask --ink light {flags}", keep=lambda call: call[4] is None)


def test_equal_frames_are_stored_once_but_not_in_a_bin():
    frames = streaky_frames(1, (16, 16), 16, 1)
    save_series("art/a", frames)
    celmill("build art --to header,bin --layout indexed")
    array = re.search(r"a_data\[\][^{]*\{(.*?)\}", Path("out/sprites/a.h").read_text(), re.DOTALL)[1]
    assert array.count("0x") == 4 * 128
    assert (shown_frames((16, 16)) == [rgb565(frame) for frame in frames]).all()


def shown_frames(size):
    """The RGB565 values of out/a.bin, which has 4 or 8 bits a pixel."""
    palette, data = np.fromfile("out/a.palette.bin", "<u2"), np.fromfile("out/a.bin", np.uint8)
    indexes = data if len(palette) > 16 else np.stack([data >> 4, data & 15], axis=1)
    return palette[indexes.reshape(-1, *size[::-1])]


def as_rgb(values):
    return np.stack([(values >> 11) * 255 / 31, (values >> 5 & 63) * 255 / 63, (values & 31) * 255 / 31], axis=-1)


def painting(shift=0):
    y, x = np.mgrid[:64, :64]
    pixels = np.stack([x * 4, y * 4, 128 + 100 * np.sin(x / 9 + y / 7)], axis=-1).astype(np.uint8)
    pixels[20:30, 5 + shift : 15 + shift] = (250, 250, 30)
    return Image.fromarray(pixels)


@pytest.mark.parametrize("colours", [16, 64])
def test_reduced_colours_are_closer_than_pillows(colours):
    save_series("art/a", [painting(), painting()])
    assert celmill(f"build art --to bin --layout indexed --colors {colours}").rules == []
    art = np.asarray(painting(), float)
    theirs = rgb565(painting().quantize(colours, dither=Image.Dither.NONE))
    ours = shown_frames((64, 64))[0]
    assert len(np.unique(ours)) == colours
    assert ((as_rgb(ours) - art) ** 2).mean() < ((as_rgb(theirs) - art) ** 2).mean()


def test_over_256_colours_are_reduced_with_a_note():
    save_series("art/a", [painting(), painting(3)])
    assert celmill("build art --to bin --layout indexed --strict").rules == ["rounded"]


@pytest.mark.parametrize("dither", ["bayer", "floyd", "atkinson"])
def test_dither_smooths_shades_and_does_not_flicker(dither):
    frames = [painting(shift) for shift in (0, 9, 23, 4)]
    save_series("art/a", frames)
    art = np.stack([np.asarray(frame, float) for frame in frames])

    def error_of_blocks():
        return ((as_rgb(shown_frames((64, 64))) - art).reshape(4, 16, 4, 16, 4, 3).mean(axis=(2, 4)) ** 2).mean()

    celmill("build art --to bin --layout indexed --colors 16")
    plain = error_of_blocks()
    celmill(f"build art --to bin --layout indexed --colors 16 --dither {dither}")
    assert error_of_blocks() < 0.75 * plain
    shown = shown_frames((64, 64))
    for a in range(4):
        for b in range(a):
            assert (shown[a] == shown[b])[(art[a] == art[b]).all(axis=-1)].all()
    one_thread = tree("out")
    celmill(f"build art --to bin --layout indexed --colors 16 --dither {dither} --jobs 3 -o other")
    assert tree("other") == one_thread


PALETTES = {
    "p.hex": "ff0000\r\n#00FF00\r\n; unused\r\n0000ff\r\nffffff\r\n",
    "p.gpl": "GIMP Palette\nName: Test\nColumns: 4\n#\n255   0   0\tRed\n  0 255   0\n0 0 255 Blue 2\n255 255 255\n",
    "a.gpl": "GIMP Palette\nChannels: RGBA\n0 0 0 0 Clear\n255 0 0 255\n0 255 0 255\n0 0 255 255\n255 255 255 255\n",
}


@pytest.mark.parametrize("name", [*PALETTES, "p.png"])
def test_a_fixed_palette_keeps_its_order_and_drops_what_is_unused(name):
    if name in PALETTES:
        write(name, PALETTES[name])
    else:
        from_rows([[(255, 0, 0, 255)] * 2 + [(0, 255, 0, 255), CLEAR, (0, 0, 255, 255), WHITE]]).save(name)
    save_series("art/a", [from_rows([[(240, 240, 230, 255), (200, 30, 10, 255), CLEAR, (9, 180, 40, 255)]])] * 2)
    celmill(f"build art --to bin --layout indexed --palette {name}")
    assert np.fromfile("out/a.palette.bin", "<u2").tolist() == [0, 0xF800, 0x07E0, 0xFFFF]
    assert Path("out/a.bin").read_bytes() == bytes([3 | 1 << 2 | 0 << 4 | 2 << 6] * 2)
    celmill(f"build art --to bin --layout rgb565 --palette {name}")
    assert np.fromfile("out/a.bin", "<u2").tolist() == [0xFFFF, 0xF800, 0, 0x07E0] * 2


def test_a_palette_is_an_input():
    save_series("game/art/a", [painting(), painting()])
    write("game/p.hex", "ff0000\n")
    write(
        "game/celmill.json",
        {"art": ["art"], "to": ["bin"], "layout": "indexed", "sprites": {"a": {"palette": "p.hex"}}},
    )
    celmill("build game/celmill.json -o out --depfile d")
    assert "game/p.hex" in Path("d").read_text()
    write("game/p.hex", "0000ff\n")
    celmill("build game/celmill.json -o out")
    assert Path("out/a.palette.bin").read_bytes() == b"\x1f\x00"
    assert celmill("build game/celmill.json -o out --depfile game/p.hex", status=1).rules == ["overwrites-art"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ff0000\nred\n", "line 2: 'red' is not a colour"),
        ("GIMP Palette\n1 2 300\n", "line 2"),
        ("", "no opaque colour"),
        ("".join(f"{value:06x}\n" for value in range(257)), "over 256 colours"),
    ],
)
def test_bad_palettes(content, message):
    save_series("art/a", [painting(), painting()])
    write("p.txt", content)
    result = celmill("build art --to bin --layout indexed --palette p.txt", status=1)
    assert result.rules == ["bad-palette"]
    assert result.stderr.startswith("p.txt: ")
    assert message in result.stderr


def test_indexed_sprites_collide_by_their_shape():
    ring = from_rows([[CLEAR if 2 < x < 17 and 2 < y < 17 else BLACK for x in range(20)] for y in range(20)])
    save_series("art/ring", [ring] * 2)
    save_series("art/dot", [from_rows([[(255, 0, 0, 255)] * 2] * 2)] * 2)
    celmill("build art --to header --layout indexed --compress")
    write(
        "main.c",
        """#include <stdio.h>
        #include "sprites.h"
        int main(void) {
            celmill_slot slots[2];
            celmill_pool pool;
            uint16_t pixels[20];
            celmill_canvas canvas = {pixels, 0, 9, 20, 1, false};
            celmill_pool_init(&pool, slots, 2, 0);
            celmill_add(&pool, &dot_sprite, NULL, 0, 9, NULL);
            celmill_add(&pool, &ring_sprite, NULL, 0, 0, NULL);
            for (; slots[0].x < 21; ++slots[0].x) putchar('0' + celmill_collide(slots, slots + 1, CELMILL_PIXELS));
            slots[0].x = 2;
            celmill_fill(&canvas, 1);
            celmill_paint_pool_from(&canvas, &pool, -1, 0);
            for (int x = 0; x < 6; ++x) printf(" %x", pixels[x]);
            return 0;
        }""",
    )
    run(f"gcc -std=c99 {WARNINGS} -Iout main.c")
    assert run("./a.out").stdout == "111" + "0" * 13 + "1111" + "0" + " 1 0 0 f800 f800 1"


def test_the_runtime_is_one_file():
    save_series("art/a", [painting()] * 2)
    celmill("build art --to header")
    runtime = Path("out/celmill.h").read_text()
    assert "void celmill_paint(" in runtime
    assert re.findall(r'#include "', runtime) == []
