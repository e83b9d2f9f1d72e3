"""The layouts for LVGL and Arduboy2, and the calls that headers name."""

import random
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support.art import BLACK, CLEAR, FLAG, WHITE, all_pixels, blobs, drawn, from_rows, save, save_series, speckled
from support.device import WARNINGS, bitmap
from support.tool import celmill, run, write

# As much of LVGL 9 as a header needs. Its descriptor has more fields than celmill fills.
LVGL = """#include <stdint.h>
#define LV_IMAGE_HEADER_MAGIC 0x19
enum { LV_COLOR_FORMAT_I1 = 7, LV_COLOR_FORMAT_I2, LV_COLOR_FORMAT_I4, LV_COLOR_FORMAT_I8,
       LV_COLOR_FORMAT_ARGB8888 = 0x10, LV_COLOR_FORMAT_RGB565 = 0x12, LV_COLOR_FORMAT_RGB565A8 = 0x14 };
typedef struct {
    struct { uint8_t magic, cf; uint16_t flags, w, h, stride, spare; } header;
    uint32_t data_size;
    const uint8_t* data;
    const void* spare;
} lv_image_dsc_t;
#include <stdio.h>
static void lv_image_set_src(FILE* file, const lv_image_dsc_t* image) {
    fwrite(&image->header, 12, 1, file);
    fwrite(image->data, image->data_size, 1, file);
    printf("%d", (int)((uintptr_t)image->data % 4));
}
"""
INDEXED = {7: 1, 8: 2, 9: 4, 10: 8}


def named_call(header="out/sprites/a.h"):
    return re.search(r"To draw a frame: (.*\n( \*   .*\n)*)", Path(header).read_text())[1].replace("\n *", "\n")


def lvgl_pictures(path):
    """The format of each image in a file, and its picture as Pillow unpacks it."""
    data, formats, pictures = Path(path).read_bytes(), [], []
    while data:
        magic, code, flags, w, h, stride, spare = struct.unpack("<BB5H", data[:12])
        assert (magic, flags, spare) == (0x19, 0, 0)
        start = 12 + (4 << INDEXED[code] if code in INDEXED else 0)
        end = start + stride * h
        if code in INDEXED:
            order = "P" if code == 10 else f"P;{INDEXED[code]}"
            indexes = np.asarray(Image.frombytes("P", (w, h), data[start:end], "raw", order, stride))
            picture = Image.fromarray(
                np.frombuffer(data[12:start], np.uint8).reshape(-1, 4)[indexes][..., [2, 1, 0, 3]]
            )
        elif code == 0x10:
            picture = Image.frombytes("RGBA", (w, h), data[start:end], "raw", "BGRA", stride)
        else:
            picture = Image.frombytes("RGB", (w, h), data[start:end], "raw", "BGR;16", stride).convert("RGBA")
        if code == 0x14:
            picture.putalpha(Image.frombytes("L", (w, h), data[end : end + w * h]))
            end += w * h
        formats.append(code)
        pictures.append(picture)
        data = data[end:]
    return set(formats), all_pixels(pictures)


def art_in(colours, size=(31, 9)):
    return save_series("art/a", [speckled(random.Random(seed), size, colours) for seed in range(3)])


@pytest.mark.parametrize(("count", "code"), [(2, 7), (3, 8), (5, 9), (17, 10)])
def test_lvgl_indexed_keeps_every_colour_and_alpha_in_the_fewest_bits(count, code):
    frames = art_in([CLEAR] + [(3 + step, 200, 7 * step, 255 - 15 * step) for step in range(count - 1)])
    celmill("build art --series on --to bin --layout lvgl-indexed")
    assert lvgl_pictures("out/a.bin") == ({code}, all_pixels(frames))
    celmill("build art --series on --to bin --layout lvgl-indexed --colors 2")
    assert lvgl_pictures("out/a.bin")[0] == {7}


@pytest.mark.parametrize(
    ("layout", "code", "colours"),
    [
        ("lvgl-rgb565", 0x12, [WHITE, BLACK, (255, 0, 0, 255), (0, 255, 255, 255)]),
        ("lvgl-rgb565a8", 0x14, [CLEAR, BLACK, (255, 0, 0, 9), (0, 255, 255, 200)]),
        ("lvgl-argb8888", 0x10, [CLEAR, BLACK, (1, 2, 3, 4), (250, 101, 7, 255)]),
    ],
)
@pytest.mark.parametrize("flags", ["", "--colors 4"])
def test_lvgl_colour_files_hold_the_art(layout, code, colours, flags):
    frames = art_in(colours)
    celmill(f"build art --series on --to bin --layout {layout} {flags}")
    assert lvgl_pictures("out/a.bin") == ({code}, all_pixels(frames))


def test_masked_lvgl_adds_an_image_with_clear_pixels_and_keeps_its_plain_one():
    frames = art_in([WHITE, BLACK, CLEAR])
    celmill("build art --series on --to bin --layout lvgl -o plain")
    celmill("build art --series on --to bin --layout lvgl --mask")
    assert lvgl_pictures("out/a.i2.bin") == ({8}, all_pixels(frames))
    assert Path("out/a.bin").read_bytes() == Path("plain/a.bin").read_bytes()


@pytest.mark.parametrize(
    ("flags", "compiler", "file"),
    [
        ("header --layout lvgl --mask", "g++ -std=c++11", "a.i2.bin"),
        ("c --layout lvgl --mask", "gcc -std=c99", "a.i2.bin"),
        ("header --layout lvgl-indexed", "g++ -std=c++17", "a.bin"),
        ("header --layout lvgl-rgb565", "gcc -std=c99", "a.bin"),
        ("c --layout lvgl-rgb565a8", "g++ -std=c++20", "a.bin"),
        ("header --layout lvgl-argb8888", "gcc -std=c99", "a.bin"),
    ],
)
def test_lvgl_call_hands_over_aligned_images_that_equal_the_files(flags, compiler, file):
    art_in([WHITE, BLACK, CLEAR], (5, 3))
    celmill(f"build art --series on --to bin,{flags}")
    main = f'FILE* image = fopen("seen", "wb"); for (int frame = 0; frame < A_FRAMES; ++frame) {named_call()}'
    write("main.c", f'{LVGL}#include "sprites.h"\nint main(void) {{ {main} }}\n')
    run(f"{compiler} {WARNINGS} -Iout main.c", *Path("out").glob("*.c"))
    assert run("./a.out").stdout == "000"
    assert Path("seen").read_bytes() == Path("out", file).read_bytes()


@pytest.mark.parametrize("flags", ["lvgl --mask", "lvgl-indexed", "lvgl-rgb565a8", "lvgl-argb8888"])
def test_each_lvgl_frame_is_also_a_file_of_its_own(flags):
    frames = art_in([WHITE, BLACK, CLEAR], (5, 3))
    celmill(f"build art --series on --to bin --layout {flags}")
    files = sorted(Path("out").glob("a.[0-9]*"))
    assert [file.name for file in files] == ["a.0.bin", "a.1.bin", "a.2.bin"]
    assert [lvgl_pictures(file)[1] for file in files] == [all_pixels([frame]) for frame in frames]


def ball(shadow):
    picture = Image.new("RGBA", (16, 16))
    picture.paste((255, 255, 255, 90), (3, 1, 13, 11))
    picture.paste(WHITE, (4, 2, 12, 10))
    picture.paste((0, 0, 0, shadow), (3, 14, 13, 15))
    return picture


@pytest.mark.parametrize(
    ("flags", "is_lost"),
    [
        *[(flags, True) for flags in ("ssd1306", "indexed", "rgb565 --mask", "gray4 --mask", "arduboy-plus-mask")],
        *[(flags, False) for flags in ("ssd1306 --dither bayer", "gray4", "rgb565", "indexed --background 000040")],
        *[(f"lvgl-{name}", False) for name in ("indexed", "rgb565", "rgb565a8", "argb8888")],
    ],
)
def test_lost_shadow_is_told_once_and_a_soft_edge_never(flags, is_lost):
    save_series("art/ball", [ball(0), ball(100), ball(101)])
    save_series("art/soft", [ball(0), ball(5)])
    said = celmill(f"build art --series on --to header,bin --layout {flags}").stderr
    assert re.findall(r"'(\w+)' loses a faint part.* frame (\d)", said) == [("ball", "1")] * is_lost


def test_row_too_long_for_lvgl_is_refused():
    save("art/a.png", Image.new("RGBA", (16384, 1), WHITE))
    assert "16383" in celmill("build art --count 1 --to bin --layout lvgl-argb8888", status=1).stderr


@pytest.mark.parametrize("flags", ["", "--invert", "--dither floyd --outline"])
def test_plus_mask_is_arduboys_data_and_mask_in_pairs(flags):
    save_series("art/a", [bitmap(random.Random(seed), (5, 11)) for seed in range(3)])
    celmill(f"build art --series on --to bin --layout arduboy --mask {flags} -o apart")
    celmill(f"build art --series on --to bin --layout arduboy-plus-mask {flags}")
    paired = Path("out/a.bin").read_bytes()
    assert paired[:2] + paired[2::2] == Path("apart/a.bin").read_bytes()
    assert paired[3::2] == Path("apart/a.mask.bin").read_bytes()


@pytest.mark.parametrize("layout", ["gfx", "xbm", "arduboy", "rgb565"])
def test_call_names_the_mask_only_where_there_is_one(layout):
    save("art/a.png", drawn(FLAG))
    for flags in ("", "--mask"):
        celmill(f"build art --count 1 --to header --layout {layout} {flags}")
        assert ("a_mask" in named_call()) == bool(flags)


@pytest.mark.parametrize("mask", ["", "--mask"])
@pytest.mark.parametrize(("layout", "shifts"), [("gray4", (4, 0)), ("gray4-lsb", (0, 4))])
def test_gray_call_draws_clipped_and_flipped(layout, shifts, mask):
    frames = art_in([CLEAR] + [(17 * level,) * 3 + (255,) for level in (0, 0, 1, 7, 15)], (11, 5))
    celmill(f"build art --series on --to header --layout {layout} {mask}")
    rng = random.Random(1)
    calls = [(rng.randrange(3), rng.randrange(-12, 15), rng.randrange(-6, 8), f) for f in [0, 3, 4, 8, 12, 15] * 12]
    write(
        "main.c",
        f"""#include <stdio.h>
#include <string.h>
#include "sprites.h"
static void show(uint16_t frame, int x, int y, unsigned flags) {{
    uint8_t buffer[7 * 6];
    celmill_screen screen = {{buffer, 13, 6}};
    memset(buffer, 0x99, sizeof buffer);
    {named_call().replace(", 0)", ", flags)")}
    for (unsigned at = 0; at < sizeof buffer; ++at) printf("%02x", buffer[at]);
    puts("");
}}
int main(void) {{ {" ".join(f"show{call};" for call in calls)} }}
""",
    )
    run(f"gcc -std=c99 {WARNINGS} -Iout main.c")
    for (frame, left, top, flags), line in zip(calls, run("./a.out").stdout.split(), strict=True):
        picture = ImageOps.mirror(frames[frame]) if flags & 4 else frames[frame]
        picture = ImageOps.flip(picture) if flags & 8 else picture
        grey = picture.getchannel("R")
        shape = None if flags & 3 else picture.getchannel("A") if mask else grey.point(lambda value: 255 * (value > 0))
        screen = Image.new("L", (13, 6), 0x99)
        screen.paste(grey, (left, top), shape)
        seen = np.array([byte >> shift & 15 for byte in bytes.fromhex(line) for shift in shifts]).reshape(6, 14)
        assert (seen == np.pad(np.asarray(screen) // 17, ((0, 0), (0, 1)), constant_values=9)).all()


@pytest.mark.parametrize("formats", ["header", "c"])
def test_big_endian_pixels_are_aligned_and_flash_can_be_placed(formats):
    save("art/a.png", from_rows([[WHITE]]))
    celmill(f"build art --to {formats} --layout rgb565-be")
    write("main.c", '#include "sprites.h"\nconst void* use(void) { return a_data; }\n')
    source = "out/sprites.c" if formats == "c" else "main.c"
    run(f"gcc {WARNINGS} -O1 -fno-pic -Iout -S -o a.s", source, '-DCELMILL_FLASH=__attribute__((section("own")))')
    code = Path("a.s").read_text()
    assert re.search(r"\.section\s+own", code)
    assert re.search(r"\.align\s+\d+\s+\.type\s+a_data", code)


@pytest.mark.parametrize(
    ("flags", "is_noted"),
    [("c -o game/out", True), ("c -o game/src/art", False), ("c -o game", False), ("header -o game/out", False)],
)
def test_c_file_where_a_sketch_would_not_compile_it_is_noted(flags, is_noted):
    save_series("art/a", blobs(2))
    write("game/game.ino", "")
    assert ("game.ino will not link" in celmill(f"build art --strict --to {flags}").stderr) == is_noted
