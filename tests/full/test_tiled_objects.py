"""Objects against Tiled's own rasteriser, and their properties on devices."""

import os
import random

from cli.test_map_objects import GROUND, level, properties, things
from full.test_arduino import ESP8266_MEMORY, FLASH, ON_ESP8266, run_on_avr, run_on_esp8266
from PIL import Image
from support.art import WHITE, save
from support.device import WARNINGS
from support.maps import FLIP_X, FLIP_Y, layer, tileset, tmx
from support.tool import celmill, run, write

ALIGNMENTS = "unspecified topleft top topright left center right bottomleft bottom bottomright".split()


def micropython(code):
    return run("micropython", write("out/main.py", f"import celmill\nfrom sprites import level\n{code}")).stdout


def test_tile_objects_lie_where_tiled_draws_them():
    rng, pitch, across = random.Random(1), 160, 8
    save("art/solid.png", Image.new("RGBA", (12, 8), WHITE))
    parts, objects = [], []
    for row, alignment in enumerate(ALIGNMENTS):
        offset = f'<tileoffset x="{rng.randint(-4, 4)}" y="{rng.randint(-4, 4)}"/>'
        write(f"art/{row}.tsx", tileset("solid.png", (12, 8), offset, 1, f'objectalignment="{alignment}"'))
        stated = '<object gid="1" width="24" height="20" rotation="70"/>'
        write(f"art/{row}.tx", f'<template><tileset firstgid="1" source="{row}.tsx"/>{stated}</template>')
        parts.append(f'<tileset firstgid="{row + 1}" source="{row}.tsx"/>')
        for column, degrees in enumerate([0, 90, 180, 270, 33, -140, None, None]):
            cell = row + 1 + rng.choice([0, FLIP_X, FLIP_Y])
            own = f'gid="{cell}" width="{rng.randint(6, 36)}" height="{rng.randint(6, 24)}" rotation="{degrees}"'
            if degrees is None:
                own = f'template="{row}.tx"' + ' rotation="0" width="8" height="16"' * (column % 2)
            objects.append(f'<object x="{column * pitch + 80}" y="{row * pitch + 80}" {own}/>')
    empty = layer("a", [[0] * across] * len(ALIGNMENTS))
    lowered = 'offsety="5"'
    group = f'<group offsetx="3">{things(*objects, attributes=lowered)}</group>'
    path = write("art/level.tmx", tmx((pitch, pitch), *parts, empty, group))
    offscreen = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    # The rasteriser reads no templates, so the editor applies them.
    run("tiled --detach-templates --export-map tmx", path, "art/detached.tmx", env=offscreen)
    run("tmxrasterizer --no-smoothing art/detached.tmx tiled.png", env=offscreen)
    drawn = Image.open("tiled.png").getchannel("A")
    celmill("build --to micropython", path)
    rows = micropython("for row in level.MAP_OBJECTS: print(*row)").splitlines()
    assert len(rows) == len(objects)
    for index, row in enumerate(rows):
        left, top = index % across * pitch, index // across * pitch
        x, y, w, h, _ = map(int, row.split())
        ours = (x - left, y - top, x + w - left, y + h - top)
        theirs = drawn.crop((left, top, left + pitch, top + pitch)).getbbox()
        # The tip of a turned corner may cover no pixel's centre, and a half pixel rounds either way.
        assert max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) <= 1, objects[index]


LOOK_UP = """#include "sprites.h"
static void put(char character);
static void put_hex(uint32_t value) {
    int shift;
    for (shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[value >> shift & 15]);
}
static void show_all(void) {
    char text[8];
    const celmill_properties own = celmill_object_properties(&level_properties, 1);
    put('=');
    put_hex((uint32_t)celmill_int_of(own, "n", 0));
    put_hex((uint32_t)celmill_int_of(own, "x", 0));
    put_hex((uint32_t)celmill_int_of(own, "@tile", 0));
    put_hex(celmill_string_of(own, "to", text, sizeof text));
    put_hex((uint32_t)text[3]);
    put_hex((uint32_t)celmill_read_object(&level_objects[1]).x);
    put('\\n');
}
"""
ON_AVR = """#include <avr/sleep.h>
static void put(char character) { while (!(UCSR0A & 1 << UDRE0)) {} UDR0 = character; }
int main(void) { UCSR0B = 1 << TXEN0; show_all(); put(0); sleep_mode(); }
"""


def test_properties_are_read_on_each_device():
    own = properties(n=("int", -70000), x=("float", 99999.5), to="cave")
    path = level(properties(a="b"), GROUND, things('<object gid="1"/>', f'<object gid="2" x="-3">{own}</object>'))
    celmill("build --to c,micropython", path)
    printed = micropython("print(sorted(celmill.object_properties(level, 1).items()), celmill.map_properties(level))")
    assert printed == "[('@tile', 2), ('n', -70000), ('to', 'cave'), ('x', 99999.5)] {'a': 'b'}\n"

    expected = ["".join(f"{value % 2**32:08x}" for value in (-70000, 99999, 2, 4, ord("e"), -3))]
    run(f"avr-gcc -mmcu=atmega328p -std=c99 -Os {WARNINGS} -Iout out/sprites.c", write("avr.c", LOOK_UP + ON_AVR))
    assert run_on_avr("a.out") == expected
    run(
        f"xtensa-lx106-elf-gcc -std=c99 -ffreestanding -nostdlib {WARNINGS} -Os -DESP8266 -Iout out/sprites.c -T",
        write("memory.ld", ESP8266_MEMORY),
        write("esp.c", LOOK_UP + ON_ESP8266),
    )
    lines, narrow_loads = run_on_esp8266()
    assert lines == expected
    assert not [address for address in narrow_loads if FLASH <= address < FLASH + 0x100000]
