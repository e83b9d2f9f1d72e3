"""The indexed layout, palettes, and celmill_paint against a model of the screen."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import aseprite
from support.art import BLACK, BLUE, CLEAR, GREEN, RED, WHITE, from_rows, save, save_series
from support.colour import random_calls, rgb565, screens_after, streaky_frames
from support.device import WARNINGS
from support.tool import celmill, read_json, run, tree, write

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


def flat_frames(colours, flags, dtype=np.uint8):
    """The values of a bin, with a row for each 32x32 frame of one colour."""
    save_series("art/a", [Image.new("RGBA", (32, 32), colour) for colour in colours])
    celmill(f"build art --series on --to bin {flags}")
    return np.fromfile("out/a.bin", dtype).reshape(len(colours), -1)


GREYS = range(0, 256, 15)


@pytest.mark.parametrize("dither", ["bayer", "floyd"])
@pytest.mark.parametrize(
    ("flags", "dtype", "shade"),
    [
        ("--layout rgb565 --palette p.hex", "<u2", lambda data: as_rgb(data)[..., 1]),
        ("--layout indexed --palette p.hex", "u1", lambda data: 255 * np.unpackbits(data, axis=1)),
        ("--layout gfx", "u1", lambda data: 255 * np.unpackbits(data, axis=1)),
        ("--layout gray4", "u1", lambda data: 17 * np.hstack([data >> 4, data & 15])),
    ],
    ids=["rgb565", "indexed", "gfx", "gray4"],
)
def test_a_dithered_grey_keeps_its_shade(dither, flags, dtype, shade):
    write("p.hex", "000000\nffffff\n")
    data = flat_frames([(grey, grey, grey) for grey in GREYS], f"{flags} --dither {dither}", dtype)
    assert shade(data).mean(axis=1) == pytest.approx(GREYS, abs=6)


def test_a_colour_that_no_mix_can_show_keeps_its_brightness():
    write("p.hex", "000000\nffffff\n")
    data = flat_frames([BLUE, RED, GREEN], "--layout rgb565 --palette p.hex --dither floyd", "<u2")
    assert (data == 0xFFFF).mean(axis=1) == pytest.approx([2 / 9, 3 / 9, 4 / 9], abs=0.03)


@pytest.mark.parametrize("layout", ["rgb565", "rgb565-be"])
@pytest.mark.parametrize(("dither", "within"), [("bayer", 1), ("floyd", 1), ("atkinson", 2.2)])
def test_every_dither_shows_the_shades_between_those_of_rgb565(layout, dither, within):
    colours = [(value, 255 - value, value + 3) for value in range(33, 45)]
    data = flat_frames(colours, f"--layout {layout} --dither {dither}", ">u2" if "be" in layout else "<u2")
    assert as_rgb(data.astype(int)).mean(axis=1) == pytest.approx(np.array(colours), abs=within)


def test_dithering_to_rgb565_keeps_lvgls_alpha():
    data = flat_frames([(37, 37, 37, 60)] * 2, "--layout lvgl-rgb565a8 --dither floyd")[0, 12:]
    assert set(data[:2048].view("<u2") >> 11) == {4, 5}
    assert set(data[2048:]) == {60}


@pytest.mark.parametrize(
    "flags",
    ["rgb565", "rgb565-be", "rgb565 --colors 8", "lvgl-rgb565", "lvgl-rgb565 --mask", "gray4", "gfx --dither bayer"],
)
def test_with_no_clear_pixel_soft_ones_look_as_they_do_on_black(flags):
    glow = [(255, 255, 255, alpha) for alpha in (0, 40, 127, 128, 200, 255)]
    flags = f"--layout {flags}" + ("" if "565" in flags else " --threshold 128")
    assert (flat_frames(glow, flags) == flat_frames(glow, f"{flags} --background 000000")).all()


def test_under_a_mask_soft_pixels_keep_their_colour():
    data = flat_frames([(255, 255, 255, 127), (255, 255, 255, 128)], "--layout rgb565 --mask", "<u2")
    assert data[:, 0].tolist() == [0, 0xFFFF]


# The last two are one colour in RGB565.
ENTRIES = [RED, WHITE, BLUE, GREEN, (80, 80, 80, 255), (81, 81, 81, 255)]
VALUES = [0xF800, 0xFFFF, 0x001F, 0x07E0, 0x528A, 0x528A]


def save_indexed(path, indexes, **options):
    picture = Image.frombytes("P", (len(indexes), 1), bytes(indexes))
    picture.putpalette([value for colour in ENTRIES for value in colour[:3]] + [0] * 750)
    save(path, picture, optimize=False, **options)


def indexed_result(flags=""):
    """The palette, and the indexes of data with 4 bits a pixel."""
    celmill(f"build art --to bin --layout indexed {flags}")
    return np.fromfile("out/a.palette.bin", "<u2").tolist(), Path("out/a.bin").read_bytes().hex()


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp"])
def test_an_indexed_file_keeps_its_indexes(suffix):
    save_indexed(f"art/a.{suffix}", [5, 0, 4, 2])
    assert indexed_result("--cell whole") == (VALUES, "5042")
    assert indexed_result("--cell whole --colors 4")[0] == [VALUES[index] for index in (0, 2, 4, 5)]


def test_an_indexed_aseprite_file_keeps_its_indexes():
    chunks = [aseprite.palette(ENTRIES), aseprite.layer("a"), aseprite.cel(0, (4, 1), bytes([5, 0, 4, 2]))]
    Path("art").mkdir()
    Path("art/a.aseprite").write_bytes(aseprite.document((4, 1), [(100, chunks)], depth=8))
    assert indexed_result() == ([0, *VALUES[1:]], "5042")


def test_a_series_shares_its_palette_and_new_colours_follow_it():
    save_indexed("art/a_1.png", [1, 0])
    save_indexed("art/a_2.png", [4, 2])
    save("art/a_3.png", from_rows([[(255, 255, 0, 255), RED]]))
    assert indexed_result("--series on") == ([*VALUES[:5], 0xFFE0], "104250")


@pytest.mark.parametrize(("options", "flags"), [({"transparency": 2}, ""), ({}, "--key-color 0000ff")])
def test_the_clear_entry_comes_first(options, flags):
    save_indexed("art/a.png", [0, 1, 2, 4], **options)
    assert indexed_result(f"--cell whole {flags}") == ([0, *VALUES[:2], *VALUES[3:5]], "1204")
    celmill(f"build art --to bin --layout lvgl-indexed --cell whole {flags}")
    data = Path("out/a.bin").read_bytes()[12:]
    assert (data[8:12], data[64:66].hex()) == (bytes(4), "0124")


def test_an_indexed_picture_gives_fixed_colours_in_the_order_of_its_palette():
    save_indexed("p.png", [2, 1, 0])
    save("art/a.png", from_rows([[WHITE, BLUE, RED]]))
    assert indexed_result("--cell whole --palette p.png")[0] == VALUES[:3]


def test_a_gif_is_as_close_to_painted_art_as_a_page_of_256_colours():
    save("art/a.png", painting())
    celmill("build art --cell whole --to gif,atlas --colors 256")
    gif, page = (np.asarray(Image.open(path).convert("RGB"), float) for path in ("out/gif/a.gif", "out/a.png"))
    assert ((gif - painting()) ** 2).mean() < 1.05 * ((page - painting()) ** 2).mean()


@pytest.mark.parametrize("companion", ["normal", "n"])
@pytest.mark.parametrize(
    "settings",
    [
        *({"flip": flip} for flip in ("x", "y", "xy")),
        *({"rotate": turn} for turn in (90, 180, 270)),
        {"rotate": 90, "animations": {"left": {"frames": [0], "flip": "x"}}},
    ],
    ids=str,
)
def test_a_ball_is_lit_alike_however_it_is_flipped_or_turned(companion, settings):
    ball = from_rows([[(28 + 40 * x, 228 - 40 * y, 200, 255) for x in range(6)] for y in range(6)])
    save("art/a.png", ball)
    save(f"art/a_{companion}.png", ball)
    sprites = {"a": {"cell": "whole", **settings}}
    write("celmill.json", {"art": ["art"], "companions": [companion], "sprites": sprites})
    celmill("build -o out")
    frame = read_json("out/a.json")["sprites"]["a"]["frames"][-1]
    box = (frame["x"], frame["y"], frame["x"] + 6, frame["y"] + 6)
    assert Image.open(f"out/a_{companion}.png").convert("RGBA").crop(box).tobytes() == ball.tobytes()
    assert Image.open("out/a.png").convert("RGBA").crop(box).tobytes() != ball.tobytes()


PALETTES = {
    "p.hex": "ff0000\r\n#00FF00\r\n; unused\r\n0000ff\r\nffffff\r\n",
    "p.gpl": "GIMP Palette\nName: Test\nColumns: 4\n#\n255   0   0\tRed\n  0 255   0\n0 0 255 Blue 2\n255 255 255\n",
    "a.gpl": "GIMP Palette\nChannels: RGBA\n0 0 0 0 Clear\n255 0 0 255\n0 255 0 255\n0 0 255 255\n255 255 255 255\n",
    "p.pal": "JASC-PAL\r\n0100\r\n4\r\n255 0 0\r\n0 255 0\r\n0 0 255\r\n255 255 255\r\n",
    "a.pal": "JASC-PAL\n0100\n5\n9 180 40 0\n255 0 0 255\n0 255 0\n0 0 255\n255 255 255\n",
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


@pytest.mark.parametrize("dither", ["none", "floyd"])
@pytest.mark.parametrize(("most", "kept"), [(3, [0xF800, 0x001F, 0xFFFF]), (2, [0xF800, 0xFFFF])])
def test_the_last_frames_count_towards_the_fixed_colours_that_are_kept(dither, most, kept):
    write("p.hex", "ff0000\n0000ff\nffffff\n")
    red, blue = (254, 0, 0, 255), (0, 0, 254, 255)
    save_series("art/a", [from_rows([row]) for row in ([red, blue], [red, red], [red, WHITE], [WHITE, WHITE])])
    celmill(f"build art --to bin --layout indexed --palette p.hex --dither {dither} --colors {most} --jobs 1")
    assert np.fromfile("out/a.palette.bin", "<u2").tolist() == kept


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
        ("JASC-PAL\n0100\n2\n0 0 0\n1 2\n", "line 5"),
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
