"""What a walking sprite costs on an emulated bus, through the samples' drivers."""

import random
import re

import pytest
from PIL import Image
from support import rp2040
from support.art import BLACK, WHITE, save_series
from support.colour import rgb565
from support.device import WARNINGS, pages
from support.tool import SAMPLES, celmill, run, write


def one_bit(picture):
    return pages({(index % 128, index // 128) for index, pixel in enumerate(picture.getdata()) if pixel == WHITE})


def colour(picture):
    return rgb565(picture).astype(">u2").tobytes()


ST7789 = ["-DCOLOUR", f"-I{SAMPLES}/game", SAMPLES / "game/st7789.c", rp2040.PROGRAMS / "wiring_bare.c"]


@pytest.mark.parametrize(
    ("panel", "size", "flags", "driver", "packed"),
    [
        (rp2040.Ssd1306, (128, 64), "--mask --threshold 128", [SAMPLES / "pico/ssd1306.c"], one_bit),
        (rp2040.St7789, (240, 240), "--layout indexed", ST7789, colour),
    ],
    ids=["ssd1306", "st7789"],
)
def test_a_sprite_that_walks_over_a_still_screen_costs_a_tenth_of_the_bytes(panel, size, flags, driver, packed):
    """Both pictures are noise, so that every byte under the sprite changes."""
    chance = random.Random(27)
    ground, *walker = (Image.new("RGBA", each) for each in (size, (16, 16), (16, 16)))
    for picture in (ground, *walker):
        picture.putdata(chance.choices([BLACK, WHITE], k=picture.width * picture.height))
    save_series("art/hero", walker)
    ground.save("art/title.png")
    celmill(f"build art -o out --to header --cell whole {flags}")
    shown, sent = rp2040.frames_on(panel(), rp2040.link(rp2040.PROGRAMS / "walker.c", *driver, include="out"), 70)
    for step, memory in enumerate(shown):
        expected = ground.copy()
        expected.paste(walker[step % 2], (2 * step - 16, step))
        assert memory == packed(expected), step
    assert max(sent[1:]) <= len(shown[0]) / 10


@pytest.mark.parametrize(
    ("compiler", "sizes"),
    [("arm-none-eabi-gcc -mcpu=cortex-m0plus", (112, 16)), ("avr-gcc -mmcu=atmega32u4", (99, 14))],
)
@pytest.mark.parametrize("language", ["-x c -std=c99", "-x c++ -std=c++17"])
def test_it_takes_the_stated_ram_and_calls_no_c_library(compiler, sizes, language):
    celmill("build --to header -o out", SAMPLES / "celmill.json")
    write(
        "main.c",
        f"""#include "celmill.h"
typedef char sizes[sizeof(celmill_changes) == {sizes[0]} && sizeof(celmill_shown) == {sizes[1]} ? 1 : -1];
celmill_canvas* use(celmill_changes* c, celmill_screen* s, celmill_copy* copy, celmill_sender send, celmill_pool* pool,
    const celmill_font* font, const celmill_map* map, celmill_canvas* strip, celmill_shown* shown, int n) {{
    celmill_send_changes(s, copy, send);
    if (n) celmill_changes_init(c, strip, 240, shown, 32);
    celmill_find_changes(c, pool, map, n, n, pool->now_ms);
    celmill_mark_text(c, font, "a", n, n);
    return celmill_next_strip(c);
}}
""",
    )
    run(f"{compiler} {language} {WARNINGS} -O2 -Iout -c main.c")
    assert not re.search("mem|div|mod|sf", run("nm --undefined-only main.o").stdout)
