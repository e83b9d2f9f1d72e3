"""Maps against Tiled's own rasteriser; text and maps in MicroPython, and under the compilers for devices."""

import os
import random
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from bench import device
from cli.test_maps import busy_map, channels, check_map, tiles
from cli.test_text import check_text
from PIL import Image, ImageOps
from support import maps, rp2040
from support.art import save, speckled
from support.device import WARNINGS
from support.maps import animated, layer, tileset, tmx
from support.runtimes import as_shown, results_and_screens
from support.tool import SAMPLES, celmill, inspect, run, write


def run_tiled(*command):
    run(*command, env={**os.environ, "QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(Path("config").resolve())})


def differences_from_tiled(path, times, flags="rgb565 --mask", corner=(0, 0), margin=0, for_tiled=None):
    """For each time, how far each channel of each pixel that the runtime paints is from Tiled's."""
    theirs = []
    for ms in times:
        run_tiled(f"tmxrasterizer --no-smoothing --advance-animations {ms}", for_tiled or path, "tiled.png")
        theirs.append(as_shown(ImageOps.crop(Image.open("tiled.png").convert("RGBA"), margin), True))
    assert len({each.tobytes() for each in theirs}) == len(times)
    celmill(f"build --to c --layout {flags}", path)
    calls = [("map", Path(path).stem.replace("-", "_"), *corner, ms) for ms in times]
    _, ours = results_and_screens("c", True, theirs[0].shape[::-1], calls)
    return np.array([abs(channels(a) - channels(b)) for a, b in zip(ours, theirs)])


def copy_for_tiled(path):
    """With no shapes, which Tiled outlines. Tiled 1.8 knows no tiles that are parts of a picture, so those are cut."""
    folder = Path(shutil.copytree(path.parent, "copy", copy_function=shutil.copyfile))
    for file in [folder / path.name, *folder.glob("*.tsx")]:
        document = ElementTree.parse(file)
        for group in document.findall("objectgroup"):
            group[:] = group.findall("object[@gid]")
        for tile in document.findall("tile[@width]"):
            x, y, w, h = (int(tile.get(key)) for key in ("x", "y", "width", "height"))
            image, name = tile.find("image"), f"{file.stem} {tile.get('id')}.png"
            Image.open(folder / image.get("source")).crop((x, y, x + w, y + h)).save(folder / name)
            image.attrib = {"source": name}
        document.write(file)
    return folder / path.name


@pytest.mark.parametrize(
    ("name", "times", "flags"),
    [
        ("desert", [0], "rgb565"),
        ("forest", [0, 160], "rgb565 --mask"),
        ("island", [0, 380, 620], "indexed"),
        ("orthogonal-outside", [0], "rgb565 --mask"),
        ("perspective_walls", [0], "rgb565 --mask"),
        ("sewers", [0], "rgb565 --mask"),
    ],
)
def test_real_maps_equal_tileds_picture(corpus, name, times, flags):
    path = corpus / f"maps/{name}.tmx"
    assert differences_from_tiled(path, times, flags, for_tiled=copy_for_tiled(path)).max() == 0


MARGIN = 40


def random_map(seed, is_soft=False):
    """Tiles of any size and offset, images and tile objects, in one of the four orders; infinite for an odd seed."""
    rng = random.Random(seed)
    colours = [(*rng.randbytes(3), alpha) for alpha in (0, 0, 255, 255, 255, *[90, 200] * is_soft)]
    tiles("art/a.png", 8)
    parts = [tileset("a.png", (8, 8), animated(0, [(0, 100), (1, 100)]))]
    for first, (w, h) in {9: (13, 20), 13: (5, 3), 17: (16, 8)}.items():
        save(f"art/{first}.png", speckled(rng, (4 * w, h), colours))
        offset = f'<tileoffset x="{rng.randint(-6, 6)}" y="{rng.randint(-6, 6)}"/>'
        parts.append(tileset(f"{first}.png", (w, h), offset + animated(1, [(1, 100), (2, 50)]), first))

    def cell():
        return rng.randint(1, 20) | rng.choice(maps.FLIPS)

    def look():
        tint = f' tintcolor="#{rng.randbytes(3).hex()}" opacity="0.75"' if is_soft else ""
        return f'offsetx="{rng.randint(-9, 9)}" offsety="{rng.randint(-45, 45) / 5}"{tint}'

    def tile_layer(name, share, attributes):
        rows = [[cell() if rng.random() < share else 0 for _ in range(12)] for _ in range(9)]
        if seed % 2:
            return maps.chunked(name, {(-16, -5): rows, (-4, 2): rows}, rng.choice(maps.ENCODINGS[:5]), attributes)
        return layer(name, rows, attributes=attributes)

    def thing(tile, side):
        """Unstretched or doubled, and off the pixels' middles, where Qt's rounding decides."""
        place = f'x="{rng.randrange(450) / 5}" y="{rng.randrange(350) / 5}" rotation="{rng.randrange(4) * 90}"'
        return f'<object gid="{tile | rng.choice(maps.FLIPS[::2])}" {place} width="{side}" height="8"/>'

    things = "".join(thing(rng.randint(1, 8), rng.choice([8, 16])) for _ in range(12))
    parts += [
        maps.image_layer("a.png", 'repeatx="1" repeaty="1" offsetx="3"'),
        maps.image_layer("9.png", f'repeat{rng.choice("xy")}="1" {look()}', bytes(colours[2][:3]).hex()),
        tile_layer("a", 0.5, ""),
        f"<group {look()}>{tile_layer('b', 0.2, look())}{maps.image_layer('17.png', look())}</group>",
        f'<objectgroup name="c" draworder="{rng.choice(["index", "topdown"])}" {look()}>{things}</objectgroup>',
        # Tiled's picture grows by the furthest offsets.
        *(tile_layer("far", 0, f'offsetx="{at}" offsety="{at}"') for at in (-MARGIN, MARGIN)),
    ]
    order = ["right-down", "right-up", "left-down", "left-up"][seed % 4]
    head = f'orientation="orthogonal" renderorder="{order}" infinite="{seed % 2}"'
    return write("art/level.tmx", tmx((8, 8), *parts, attributes=head))


@pytest.mark.parametrize("seed", range(4))
def test_large_tiles_images_objects_and_chunks_equal_tileds_picture(seed):
    assert differences_from_tiled(random_map(seed), [0, 120], margin=MARGIN).max() == 0


@pytest.mark.parametrize("seed", range(2))
def test_tinted_and_translucent_layers_at_any_offset_equal_tileds_picture(seed):
    # Qt rounds in its own way, which can tip a channel over one step of RGB565.
    assert differences_from_tiled(random_map(seed, is_soft=True), [0, 120], margin=MARGIN).max() <= 1


@pytest.mark.parametrize(("seed", "name"), [(0, "level.tmj"), (1, "level.json")])
def test_a_map_that_tiled_saved_as_json_gives_the_same_code(seed, name):
    path = random_map(seed, is_soft=True)
    celmill("build --to c --layout rgb565 --mask -o xml", path)
    first = re.search(r"<tileset.*?</tileset>", path.read_text())[0]
    run_tiled("tiled --export-tileset json", write("art/a.tsx", first), "art/a.tsj")
    write(path, path.read_text().replace(first, '<tileset firstgid="1" source="a.tsj"/>'))
    run_tiled("tiled --export-map json", path, f"art/{name}")
    celmill(f"build --to c --layout rgb565 --mask -o json art/{name}")
    assert Path("json/sprites.c").read_text() == Path("xml/sprites.c").read_text()
    assert inspect("art/a.tsj")["a"]["animations"] == inspect("art/a.tsx")["a"]["animations"]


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
