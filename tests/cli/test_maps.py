"""Tiled's maps: reading them, and the runtime's drawing against a model."""

import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageChops
from support import maps
from support.art import BLACK, CLEAR, WHITE, save, sheet, speckled
from support.maps import DIAGONAL, FLIP_X, animated, layer, tileset, tmx
from support.runtimes import as_shown, results_and_screens
from support.tool import SAMPLES, as_json, celmill, inspect, run, tree, write

SCREEN = (53, 21)


def tiles(path, side, count=8, seed=0):
    """The first half are opaque."""
    rng = random.Random(seed)
    colours = [WHITE, BLACK, *((*rng.randbytes(3), 255) for _ in range(3))]
    made = [speckled(rng, (side, side), colours + [CLEAR] * (2 * index >= count)) for index in range(count)]
    save(path, sheet(made, 4))
    return made


def busy_map(side, count=8):
    """Two tilesets, every flip, animations, and layers that are sparse, moved, hidden and empty."""
    rng = random.Random(side)
    tiles("art/a.png", side, count)
    tiles("art/b.png", side, 8, 1)
    ids = [*range(1, count + 1), *range(100, 108)]

    def cells(share):
        return [
            [rng.choice(ids) | rng.choice(maps.FLIPS) if rng.random() < share else 0 for _ in range(22)]
            for _ in range(16)
        ]

    sparse = [[0] * 22] * 2 + [[0, 0, 0, *row[3:]] for row in cells(0.3)[2:]]
    first = animated(0, [(1, 100), (5, 30), (2, 100)], 'type="Solid"') + '<tile id="1" type="water"/>'
    parts = [
        tileset("a.png", (side, side), first),
        tileset("b.png", (side, side), animated(6, [(6, 70), (7, 70)]), 100),
        layer("Ground", cells(0.9)),
        layer("Walls", cells(0.5), attributes='visible="0"'),
        layer("Top", sparse, attributes='offsetx="-3" offsety="5"'),
        layer("Top", cells(0)),
    ]
    return write("art/level.tmx", tmx((side, side), *parts))


def channels(pixels):
    return np.stack([pixels >> 11, pixels >> 5 & 63, pixels & 31]).astype(int)


def macros(name="level"):
    text = Path(f"out/sprites/{name}.h").read_text()
    return {key: int(value) for key, value in re.findall(rf"#define {name.upper()}_(\w+) (\d+)", text)}


def check_map(language, flags, side, count=8):
    model = maps.Model(busy_map(side, count))
    celmill(f"build art/level.tmx --to {language} --mask --threshold 128 --layout {flags}")
    in_colour, rng = not flags.startswith("ssd1306"), random.Random(2)
    w, h = model.size
    views = [(0, 0, 0), (-60, 0, 0), (w, h, 0), (w - 9, h - 2, 2**32 - 1), (-20, -9, 100)]
    views += [(rng.randrange(-30, w), rng.randrange(-15, h), rng.randrange(1000)) for _ in range(12)]
    points = [(rng.randrange(4), rng.randrange(-5, w + 5), rng.randrange(-5, h + 5)) for _ in range(40)]
    calls = [("map", "level", *view) for view in views]
    calls += [(function, "level", *point) for function in ("tile_at", "class_at") for point in points]
    results, screens = results_and_screens(language, in_colour, SCREEN, calls)
    for (x, y, ms), seen in zip(views, screens):
        picture = model.picture(ms, 8).crop((x + 8, y + 8, x + 8 + SCREEN[0], y + 8 + SCREEN[1]))
        assert (seen == as_shown(picture, in_colour)).all(), (x, y, ms)
    ids = [model.tile_at(*point) for point in points]
    assert results[len(views) :][: len(ids)] == ids
    assert [each > 0 for each in results[-len(ids) :]] == [each in (1, 2) for each in ids]


@pytest.mark.parametrize(
    ("flags", "side"), [("ssd1306", 8), ("ssd1306 --compress", 5), ("indexed", 8), ("indexed", 6), ("rgb565-be", 5)]
)
def test_scrolled_maps_in_c(flags, side):
    check_map("c", flags, side)


def test_a_map_of_over_255_tiles():
    check_map("c", "indexed", 8, 64)
    assert macros()["FRAMES"] > 255


def small_map(*parts, rows=((1, 2), (0, 1)), **options):
    tiles("art/a.png", 8)
    return write("art/level.tmx", tmx((8, 8), tileset("a.png", (8, 8)), layer("Ground", rows), *parts, **options))


def painted(path, size):
    celmill("build --to c --layout rgb565 --mask", path)
    return results_and_screens("c", True, size, [("map", Path(path).stem, 0, 0, 0)])[1][0]


def test_the_background_colour_is_a_layer_under_the_others():
    path = small_map(attributes='backgroundcolor="#2040c0"')
    expected = Image.new("RGBA", (16, 16), (0x20, 0x40, 0xC0, 255))
    expected.alpha_composite(maps.Model(path).picture(0))
    assert (painted(path, (16, 16)) == as_shown(expected, True)).all()
    assert macros().items() >= {"LAYER_BACKGROUND_COLOR": 0, "LAYER_GROUND": 1}.items()


def test_blend_modes_mix_as_pillows_do():
    modes = ["add", "multiply", "screen", "overlay", "darken", "lighten", "hard-light", "difference"]
    rng = random.Random(1)
    below, top = (Image.frombytes("RGB", (8, 8), rng.randbytes(192)) for _ in range(2))
    save("art/a.png", sheet([below.convert("RGBA"), top.convert("RGBA")], 2))
    uppers = [layer(mode, [[2 * (mode == at) for at in modes]], attributes=f'mode="{mode}"') for mode in modes]
    path = write("art/level.tmx", tmx((8, 8), tileset("a.png", (8, 8)), layer("a", [[1] * 8]), *uppers))
    names = ["add", "multiply", "screen", "overlay", "darker", "lighter", "hard_light", "difference"]
    expected = sheet([getattr(ImageChops, name)(below, top).convert("RGBA") for name in names], 8)
    # Pillow rounds down, which can tip a channel over one step of RGB565.
    assert abs(channels(painted(path, (64, 8))) - channels(as_shown(expected, True))).max() <= 1


def test_tiles_are_stretched_to_the_cells_if_their_tileset_says_so():
    tile = speckled(random.Random(1), (4, 2), [WHITE, BLACK])
    save("art/a.png", tile)
    stretched = tileset("a.png", (4, 2), attributes='tilerendersize="grid"')
    fitted = tileset("a.png", (4, 2), first=2, attributes='tilerendersize="grid" fillmode="preserve-aspect-fit"')
    expected = Image.new("RGBA", (16, 8))
    expected.paste(tile.resize((8, 8), Image.NEAREST))
    expected.paste(tile.resize((8, 4), Image.NEAREST), (8, 2))
    path = write("art/level.tmx", tmx((8, 8), stretched, fitted, layer("a", [[1, 2]])))
    assert (painted(path, (16, 8)) == as_shown(expected, True)).all()


def test_a_large_tile_is_looked_up_in_its_own_cell_alone():
    tiles("art/a.png", 16)
    parts = [tileset("a.png", (16, 16)), '<tileset firstgid="9" source=":/automap-tiles.tsx"/>']
    celmill("build --to c", write("art/level.tmx", tmx((8, 8), *parts, layer("a", [[0, 0], [2, 0]]))))
    calls = [("tile_at", "level", 0, x, y) for y in (0, 8) for x in (0, 8)]
    assert (results_and_screens("c", False, SCREEN, calls)[0], macros()["FRAMES"]) == ([0, 0, 2, 0], 4)


def test_an_infinite_map_starts_at_its_first_block_and_its_objects_move_with_it():
    tiles("art/a.png", 8)
    chunks = maps.chunked("a", {(-3, 17): [[2]], (5, 40): [[3]], (-90, -90): [[0]]})
    things = '<objectgroup><object x="-24" y="136" width="4" height="5"/></objectgroup>'
    text = tmx((8, 8), tileset("a.png", (8, 8)), chunks, things, attributes='infinite="1"')
    celmill("build --to c", write("art/level.tmx", text))
    assert macros().items() >= {"COLUMNS": 32, "ROWS": 32}.items()
    assert "{{104, 8, 4, 5, 0" in Path("out/sprites.c").read_text()
    assert results_and_screens("c", False, SCREEN, [("tile_at", "level", 0, 104, 8)])[0] == [2]


def test_a_collection_that_is_named_gives_a_sprite_for_each_tile():
    tiles("art/a.png", 8)
    image = '<image source="a.png" width="32" height="16"/>'
    spin = animated(3, [(3, 100), (7, 100)], 'type="coin" width="8" height="8"').replace("</tile>", f"{image}</tile>")
    others = f'<tile id="0">{image}</tile><tile id="7" x="8" width="8" height="8">{image}</tile>'
    found = inspect(write("art/props.tsx", tileset(None, (32, 16), spin + others)))
    assert {name: (each["w"], len(each["frames"])) for name, each in found.items()} == {
        "props/a": (32, 1),
        "props/coin": (8, 2),
        "props/tile 7": (8, 1),
    }
    assert set(inspect("art")) == {"a"}


@pytest.mark.parametrize("stated", ["", 'width="8" height="8"', 'width="64" height="64"'])
def test_a_tile_of_a_collection_has_the_real_size_of_its_picture(stated):
    tiles("art/a.png", 8)
    tile = f'<tileoffset x="0" y="2"/><tile id="0"><image source="a.png" {stated}/></tile>'
    found = inspect(write("art/props.tsx", tileset(None, (32, 16), tile)))["props/a"]
    assert (found["w"], found["h"], found["pivot"]) == (32, 16, {"x": 0, "y": 14})


def test_only_the_tiles_in_use_are_kept_and_each_picture_once():
    made = tiles("art/a.png", 8)
    save("art/a.png", sheet([made[0], made[1], made[0], made[1].transpose(Image.FLIP_LEFT_RIGHT), *made[4:]], 4))
    parts = [layer("Ground", [[1, 3, 2 | FLIP_X, 4]]), layer("Walls", [[5, 6, 7, 8]], attributes='visible="0"')]
    write("art/level.tmx", tmx((8, 8), tileset("a.png", (8, 8)), tileset("gone.png", (9, 9), first=50), *parts))
    assert celmill("build art/level.tmx --to header").rules == []
    assert macros()["FRAMES"] == 2


def test_every_encoding_gives_the_same_code():
    tiles("art/a.png", 8)
    built = []
    for encoding in maps.ENCODINGS:
        write(
            "art/level.tmx",
            tmx((8, 8), tileset("a.png", (8, 8)), layer("a", [[1, 0, 7 | FLIP_X | DIAGONAL]], encoding)),
        )
        celmill("build art/level.tmx --to c")
        built.append(tree("out"))
    assert built == [built[0]] * len(maps.ENCODINGS)


@pytest.mark.parametrize("seed", [maps.showcase("csv"), maps.showcase("zlib"), maps.json_showcase()], ids=range(3))
def test_the_seeds_of_the_fuzzer_are_maps_that_build(seed):
    tiles("tiles.png", 8, 16)
    write("tiles.tsx", maps.showcase("csv"))
    assert celmill("build --to c", write("level.tmx", seed)).rules == []


def test_a_map_is_read_only_if_it_is_named_and_then_stands_for_its_tilesets():
    shutil.copytree(SAMPLES / "game/art", "art")
    assert "level" not in inspect("art")
    assert "tiles" in inspect("art")
    assert "level.tmx: note: the map is skipped" in celmill("build art --allow cell-guess").stderr
    assert "skipped" not in celmill("inspect art art/level.tmx").stderr
    assert set(inspect("art art/level.tmx")) == {"coin", "font", "hero", "level", "title"}
    assert set(inspect("art/tiles.tsx art/level.tmx")) == {"level", "tiles"}
    write("celmill.json", {"art": "art"})
    assert set(inspect("art/level.tmx")) == {"level"}
    write("celmill.json", {"art": ["art", "art/level.tmx"]})
    assert set(inspect("art/coin.png")) == {"coin"}
    assert "level" in inspect("--join folder")


def test_names_of_layers_classes_and_objects():
    things = """<objectgroup offsetx="1"><object name="Way */ out" class="door" x="2" y="3.4" width="4" height="5"/>
        <object type="Door" x="-7" y="9"><point/></object></objectgroup>"""
    celmill(
        "build --to c --scale 2",
        small_map(layer("ground", [[0, 0], [0, 3]]), layer("Ground 2", [[0, 0], [0, 0]]), things),
    )
    expected = {"MAP_W": 32, "COLUMNS": 2, "LAYER_GROUND": 0, "LAYER_GROUND_2": 1, "CLASS_DOOR": 1, "CLASS_DOOR_2": 2}
    assert macros().items() >= {**expected, "LAYER_GROUND_2_2": 2, "OBJECTS": 2, "OBJECT_WAY_OUT": 0}.items()
    assert "{{6, 6, 8, 10, 1}, {-12, 18, 2, 2, 2}}" in Path("out/sprites.c").read_text()


def test_a_map_with_no_tile_compiles():
    celmill("build --to c", small_map(rows=[[0]]))
    assert results_and_screens("c", False, SCREEN, [("map", "level", 0, 0, 0)])[1].sum() == 0


def test_the_map_and_what_it_names_are_inputs():
    shutil.copytree(SAMPLES / "game/art", "art")
    build = "build art/level.tmx --to header --layout indexed --depfile deps"
    celmill(build)
    assert all(f"art/{name}" in Path("deps").read_text() for name in ("level.tmx", "tiles.tsx", "tiles.png"))
    for name, old, new in (("level.tmx", "7,7,", "7,8,"), ("tiles.tsx", "600", "500"), ("tiles.png", "", "")):
        before, path = tree("out"), Path("art", name)
        write(path, path.read_text().replace(old, new)) if old else save(path, Image.open(path).rotate(180))
        celmill(build)
        assert tree("out") != before, name
    Path("art/level.tmx").rename("art/tiles.tmx")
    assert "overwrites-art" in celmill("build art/tiles.tmx -o art", status=1).rules


def test_the_budget_counts_the_cells():
    def cost(columns):
        result = celmill("build --to c --budget 1", small_map(rows=[[1] * columns]), status=1)
        return int(re.search(r"take (\d+) bytes", result.stderr)[1])

    assert cost(1001) - cost(1) == 1000


@pytest.mark.parametrize(
    ("old", "new", "rule", "words"),
    [
        ("orthogonal", "isometric", "bad-map", "cannot draw a map that is isometric"),
        ("orthogonal", "hexagonal", "bad-map", "cannot draw a map that is hexagonal"),
        ("orthogonal", "staggered", "bad-map", "cannot draw a map that is staggered"),
        ("<layer ", '<layer tintcolor="#ff00" ', "bad-xml", "must be a colour"),
        ("<layer ", '<layer mode="dissolve" ', "bad-map", "cannot draw the blend mode 'dissolve'"),
        ("</map>", maps.image_layer("gone.png") + "</map>", "missing-art", "art/gone.png"),
        ("<tileset ", '<tileset source=":/automap-tiles.tsx" ', "bad-map", "of ':/automap-tiles.tsx'"),
        ("<image ", '<image width="8" ', "bad-map", "had 1 column of tiles and now has 4"),
        ("1,2,", '<chunk x="0" y="0" width="9000" height="9000"/>', "limit", "cells"),
        ("1,2,", "1,9,", "bad-map", "no such tile"),
        ('firstgid="1"', 'firstgid="2"', "bad-map", "in none of its tilesets"),
        ("1,2,", "1,", "bad-map", "has 3 cells"),
        ("1,2,", "1,x,", "bad-map", "has 'x' for a tile"),
        ('"csv"', '"base64"', "bad-map", "not valid base64"),
        ('"csv">\n1,2,\n0,1', '"base64" compression="zstd">AAAA', "bad-map", "does not decompress"),
        ("a.png", "gone.png", "missing-art", "art/gone.png"),
        ("<tileset ", '<tileset source="gone.tsx" ', "missing-art", "art/gone.tsx"),
        ('1.8" width="2" height="2"', '1.8" width="30000" height="30000"', "limit", "cells"),
        ("</map>", "", "bad-xml", "not valid XML"),
    ],
)
def test_a_map_that_cannot_be_drawn_says_why(old, new, rule, words):
    path = small_map()
    result = celmill("build --to c", write(path, path.read_text().replace(old, new)), status=1)
    assert (result.rules, words in result.stderr, "art/level.tmx" in result.stderr) == ([rule], True, True)
    assert not Path("out/sprites.c").exists()


def test_what_is_not_kept_is_said():
    things = '<objectgroup><object width="8" height="8"><text>Hi</text></object></objectgroup>'
    path = small_map(layer("Far", [[1, 1], [1, 1]], attributes='parallaxx="0.5"'), things)
    assert celmill("build --to c", path).rules == ["partly-read"] * 2
    assert celmill("build --to c --crop", small_map()).rules == ["ignored-setting"]
    assert celmill("build --to atlas", small_map()).rules == ["format-limit"]


def test_other_commands_take_a_map():
    path = SAMPLES / "game/art/level.tmx"
    assert inspect(path)["level"]["map"] == {"columns": 64, "rows": 15, "layers": ["Sky", "Ground"]}
    assert celmill("check --strict", path).rules == []
    celmill("preview -o map.gif", path)
    assert Image.open("map.gif").width >= 512
    shutil.copytree(path.parent, "art")
    write("art/level.tmx", path.read_text().replace("8,8,8\n</data>", "8,0,7\n</data>"))
    [level] = as_json("diff", path, "art/level.tmx", status=1)["sprites"]
    assert [(each["kind"], each["text"]) for each in level["changes"]] == [("map", "2 cells changed in layer 'Ground'")]


def test_fonts_and_maps_compile_as_cpp():
    celmill("build --to header -o out", SAMPLES / "game/celmill.json")
    run("g++ -Wall -Wextra -Wconversion -pedantic -Werror -fsyntax-only -x c++ out/sprites.h")
