"""MicroPython paints what C paints: both runtimes make the same seeded calls, and every byte must agree."""

import random
from pathlib import Path

import pytest
from cli.test_maps import busy_map
from full.test_displays import OLD_FIRMWARE
from support.art import save, save_series, speckled
from support.colour import streaky_frames
from support.device import WARNINGS
from support.runtimes import c_value
from support.tool import celmill, run, write

# A size, a count of colours, and whether one is clear. The last two are several bands in MicroPython.
ART = [((1, 1), 2, 1), ((8, 8), 2, 0), ((13, 9), 4, 1), ((16, 17), 16, 1), ((7, 24), 17, 0), ((75, 31), 256, 1)]
ART += [((181, 101), 3, 1)]
CALLS = 400

# Each call starts from the same noise, so a pixel that one runtime leaves alone shows.
C_PROGRAM = """
#include <stdio.h>
#include <string.h>
#include "sprites.h"
static uint16_t noise[4096], pixels[4096];
static celmill_canvas canvas = {pixels, 0, 0, 0, 0, false};
static celmill_screen screen = {(uint8_t*)pixels, 0, 0};
static FILE* file;
static void start(int16_t x, int16_t y, uint16_t w, uint16_t h, bool swap) {
    memcpy(pixels, noise, sizeof pixels);
    canvas.x = x, canvas.y = y, canvas.w = screen.w = w, canvas.h = screen.h = h, canvas.swap_bytes = swap;
}
static void finish(int result) {
    printf("%%d\\n", result);
    fwrite(pixels, 1, sizeof pixels, file);
}
int main(void) {
    file = fopen("noise", "rb");
    if (!fread(noise, sizeof noise, 1, file) || fclose(file)) return 1;
    file = fopen("screens", "wb");
    %s
    return fclose(file);
}
"""

PYTHON_PROGRAM = """
import celmill, framebuf
class Screen(framebuf.FrameBuffer):
    pass
noise, file = open("noise", "rb").read(), open("screens", "wb")
for line in open("calls"):
    kind, (x, y, w, h, swap), function, name, values = eval(line)
    pixels = bytearray(noise)
    if kind == "RGB565":
        target = celmill.Canvas(w, h, swap, pixels)
        target.x, target.y = x, y
    else:
        target = Screen(pixels, w, h, getattr(framebuf, kind))
        target.width, target.height = w, h
    print(getattr(celmill, function)(target, getattr(__import__("sprites." + name), name), *values) or 0)
    file.write(pixels)
file.close()
"""


def save_art(rng):
    for index, (size, colours, has_clear) in enumerate(ART):
        frames = streaky_frames(index, size, colours, has_clear)
        frames[0].putpixel((0, 0), frames[2].getpixel((0, 0)) if colours == 256 else (0, 0, 0, 255))
        save_series(f"art/s{index}", frames)
    soft = [(*rng.randbytes(3), alpha) for alpha in (0, 0, 60, 127, 128, 200, 255, 255)]
    save_series("art/soft", [speckled(rng, (11, 10), soft) for _ in range(5)])
    save("art/font.png", speckled(rng, (5 * 14, 7), [(0, 0, 0, 0), (0, 0, 0, 255), (255, 200, 9, 255)]))
    busy_map(8)
    font = '{"cell": "5x7", "kind": "font", "chars": "0123456789-A?\\u00e9"}'
    write(
        "celmill.json",
        f'{{"version": 1, "art": ["art", "art/level.tmx"], "series": "on", "sprites": {{"font": {font}}}}}',
    )


def random_call(rng, kind):
    """The kind of screen, its window, a function of MicroPython's runtime, a sprite and the other arguments."""
    verb = "paint" if kind == "RGB565" else "draw"
    w, h = rng.randrange(1, 90), rng.choice([1, 7, 8, 16, 21, 40])
    left, top = (rng.randrange(-9, 30), rng.randrange(-9, 30)) if verb == "paint" else (0, 0)
    index = rng.randrange(len(ART) + 1)
    name, size = (f"s{index}", ART[index][0]) if index < len(ART) else ("soft", (11, 10))
    x, y = left + rng.randint(-size[0], w), top + rng.randint(-size[1], h)
    flags, colour = rng.randrange(16), rng.choice([None, None, None, 0, 1, rng.randrange(65536)])
    style = colour if verb == "paint" else flags
    view = (rng.randrange(-20, 30) - left, rng.randrange(-20, 30) - top, rng.randrange(1000))
    sprite = (verb, name, (rng.randrange(5), x, y, flags, *([colour] if verb == "paint" else [])))
    others = [
        (f"{verb}_text", "font", ("".join(rng.choices("019-Aé z\n", k=6)), x, y, style)),
        (f"{verb}_number", "font", (rng.randint(-999, 999), rng.randrange(6), x, y, style)),
        (f"{verb}_map", "level", view),
        (f"{verb}_layer", "level", (rng.randrange(2), *view)),
    ]
    # C writes no text and no map on a grey screen.
    call = sprite if kind == "GS4_HMSB" or rng.random() < 0.75 else rng.choice(others)
    return kind, (left, top, w, h, rng.randrange(2)), *call


def c_statement(kind, window, function, name, values):
    if function == "paint":
        function, values = ("paint", values[:-1]) if values[-1] is None else ("paint_solid", values)
    function += "_gray" if kind == "GS4_HMSB" else ""
    subject = {"font": "font_font", "level": "level_map"}.get(name, f"{name}_sprite")
    target = "canvas" if kind == "RGB565" else "screen"
    call = f"celmill_{function}(&{target}, &{subject}, {', '.join(map(c_value, values))})"
    return f"start{window}; " + (f"finish({call});" if name == "font" else f"{call}; finish(0);")


def results(*command, **options):
    printed, screens = run(*command, **options).stdout.split(), Path("screens").read_bytes()
    assert len(screens) == 8192 * CALLS
    return [(result, screens[8192 * index : 8192 * (index + 1)]) for index, result in enumerate(printed)]


@pytest.mark.parametrize(
    ("layout", "flags"),
    [
        *[("ssd1306", flags) for flags in ("", "--mask", "--compress", "--mask --compress --outline --invert")],
        *[(layout, flags) for layout in ("gfx", "xbm") for flags in ("", "--mask")],
        *[("gray4", flags) for flags in ("", "--mask", "--mask --outline --invert")],
        *[(layout, flags) for layout in ("rgb565", "rgb565-be") for flags in ("", "--mask")],
        ("rgb565", "--mask --colors 8 --dither bayer"),
        *[("indexed", flags) for flags in ("", "--compress")],
    ],
)
def test_micropython_paints_what_c_paints(layout, flags):
    rng = random.Random(layout + flags)
    is_one_bit = layout in ("ssd1306", "gfx", "xbm")
    kinds = ["MONO_VLSB", "RGB565"] if is_one_bit else ["GS4_HMSB" if layout == "gray4" else "RGB565"]
    save_art(rng)
    noise = rng.randbytes(8192)
    Path("noise").write_bytes(noise)
    calls = [random_call(rng, rng.choice(kinds)) for _ in range(CALLS)]

    # Of the 1-bit layouts, C draws only its own.
    celmill(f"build --to header -o c --layout {'ssd1306' if is_one_bit else layout} {flags}")
    write("main.c", C_PROGRAM % "\n".join(c_statement(*call) for call in calls))
    run(f"gcc -std=c99 {WARNINGS} -Ic main.c")
    in_c = results("./a.out")
    assert sum(screen != noise for _, screen in in_c) > CALLS / 2

    write("calls", "".join(f"{call!a}\n" for call in calls))
    for firmware, file_above in (("", "1"), (OLD_FIRMWARE, "1M")):
        celmill(f"build --to micropython -o out --layout {layout} {flags} --file-above {file_above}")
        in_python = results("micropython", write("out/main.py", firmware + PYTHON_PROGRAM))
        assert [call for call, ours, theirs in zip(calls, in_c, in_python, strict=True) if ours != theirs] == []


def test_blit_gets_rgb565_at_an_even_address_from_data_at_an_odd_one():
    """A Cortex-M0+ faults on a word at an odd address, where frozen bytes may start."""
    save_series("art/a", streaky_frames(1, (5, 3), 9, 0))
    celmill("build art --series on --to micropython --layout rgb565")
    script = """
import celmill, uctypes
from sprites import a
a.DATA = memoryview(b"x" + a.DATA)[1:]
class Canvas(celmill.Canvas):
    def blit(self, image, *rest):
        print(uctypes.addressof(a.DATA) % 2, uctypes.addressof(image[0] if type(image) is tuple else image) % 2)
        super().blit(image, *rest)
for function in (celmill.draw, celmill.paint):
    canvas = Canvas(5, 3)
    function(canvas, a, 1, 0, 0)
    assert canvas.pixels == bytes(a.DATA[30:60])
"""
    assert run("micropython", write("out/main.py", script)).stdout.splitlines() == ["1 0"] * 2


def test_draw_reaches_the_framebuffer_inside_a_driver():
    """mcauser's SSD1327 driver is no FrameBuffer, and sends the bytes of its own as they are."""
    save("art/a.png", speckled(random.Random(1), (6, 4), [(level, level, level, 255) for level in (0, 85, 255)]))
    celmill("build art --count 1 --to micropython,bin --layout gray4")
    script = """
import celmill, framebuf
from sprites import a
class Driver:
    buffer = bytearray(12)
    framebuf = framebuf.FrameBuffer(buffer, 6, 4, framebuf.GS4_HMSB)
celmill.draw(Driver(), a, 0, 0, 0)
print(Driver.buffer.hex())
"""
    assert run("micropython", write("out/main.py", script)).stdout.strip() == Path("out/a.bin").read_bytes().hex()
