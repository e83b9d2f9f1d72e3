"""What a Tiled map tells the game: objects, classes and properties."""

import re
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import BLACK, WHITE, save, sheet
from support.device import AWKWARD_NAMES, WARNINGS
from support.maps import FLIP_X, layer, tileset, tmx
from support.tool import celmill, run, write

GROUND = layer("Ground", [[1, 2], [2, 1]])
EMPTY = layer("Ground", [[0, 0], [0, 0]])


def level(*parts, tiles="", attributes=""):
    save("art/tiles.png", sheet([Image.new("RGBA", (8, 8), colour) for colour in (WHITE, BLACK) * 2], 4))
    return write("art/level.tmx", tmx((8, 8), tileset("tiles.png", (8, 8), tiles, 1, attributes), *parts))


def things(*objects, attributes=""):
    return f"<objectgroup {attributes}>{''.join(objects)}</objectgroup>"


def properties(**stated):
    """A value is a string, or a type and its text."""
    typed = {name: ("string", value) if isinstance(value, str) else value for name, value in stated.items()}
    listed = (f'<property name="{name}" type="{kind}" value="{value}"/>' for name, (kind, value) in typed.items())
    return f"<properties>{''.join(listed)}</properties>"


@pytest.fixture
def built(monkeypatch):
    """Builds a map, and gives its module, with the look-ups of the runtime as its methods."""
    monkeypatch.setitem(sys.modules, "framebuf", types.SimpleNamespace(MONO_VLSB=0))
    monkeypatch.setitem(sys.modules, "celmill", types.SimpleNamespace())

    def build(path):
        module, runtime = types.ModuleType("level"), {}
        module.said = celmill("build --to micropython --allow lit-background", path)
        exec(Path("out/sprites/level.py").read_text(), vars(module))
        exec(Path("out/celmill_map.py").read_text(), runtime)
        for owner in ("map", "tile", "object"):
            setattr(module, owner, types.MethodType(runtime[f"{owner}_properties"], module))
        return module

    return build


def test_every_shape_has_the_pixels_around_it(built):
    box = 'x="20" y="30" width="16" height="8"'
    shapes = {
        f"<object {box}/>": (20, 30, 16, 8),
        f'<object {box} rotation="90"/>': (12, 30, 8, 16),
        f'<object {box} rotation="180"><text>Hi</text></object>': (4, 22, 16, 8),
        f'<object {box} rotation="-90"><ellipse/></object>': (20, 14, 8, 16),
        '<object x="20" y="30" width="10" height="10" rotation="45"><ellipse/></object>': (15, 32, 10, 10),
        f'<object {box} rotation="30"><point/></object>': (20, 30, 1, 1),
        '<object x="20" y="30" rotation="90"><polygon points="0,0 6,-2 -3,4"/></object>': (16, 27, 6, 9),
        '<object x="20" y="30"><polyline points="0,0 -5,0"/></object>': (15, 30, 5, 1),
        '<object x="20" y="30" gid="1"/>': (20, 22, 8, 8),
        f'<object {box} gid="1" rotation="90"/>': (20, 30, 8, 16),
    }
    moved = things(*shapes, attributes='offsetx="1" offsety="200"')
    found = built(level(GROUND, f'<group offsetx="99">{moved}</group>')).MAP_OBJECTS
    assert [(x - 100, y - 200, w, h) for x, y, w, h, _ in found] == list(shapes.values())


@pytest.mark.parametrize(
    ("alignment", "corner"), [("unspecified", (24, 6)), ("topleft", (24, 30)), ("center", (16, 18)), ("right", (8, 18))]
)
def test_a_tile_lies_by_its_alignment_and_its_stretched_offset(built, alignment, corner):
    placed = things('<object gid="1" x="20" y="33" width="16" height="24"/>')
    path = level(EMPTY, placed, tiles='<tileoffset x="2" y="-1"/>', attributes=f'objectalignment="{alignment}"')
    assert built(path).MAP_OBJECTS[0][:4] == (*corner, 16, 24)


def test_an_object_overrides_its_template_which_overrides_its_tile(built):
    tile = f'<tile id="2" type="foe">{properties(a="tile", b="tile", c="tile", song=("file", "x.ogg"))}</tile>'
    write("art/sets/foes.tsx", tileset("../tiles.png", (8, 8), tile))
    bat = f'<object name="bat" gid="{FLIP_X + 7}" width="16" height="8">{properties(b="template", c="template")}'
    template = f'<template><tileset firstgid="5" source="../sets/foes.tsx"/>{bat}</object></template>'
    write("art/kinds/bat.tx", template)
    placed = things(
        '<object template="kinds/bat.tx" x="4" y="8"/>',
        f'<object template="kinds/bat.tx" name="boss" type="big" height="20">{properties(c="own")}</object>',
    )
    path = level('<tileset firstgid="30" source="sets/foes.tsx"/>', GROUND, placed)
    found = built(path)
    assert (found.OBJECT_BAT, found.OBJECT_BOSS) == (0, 1)
    assert found.MAP_OBJECTS == ((4, 0, 16, 8, found.CLASS_FOE), (0, -20, 16, 20, found.CLASS_BIG))
    inherited = {"@tile": 32, "@flip_x": True, "a": "tile", "b": "template", "song": "sets/x.ogg"}
    assert [found.object(0), found.object(1)] == [{**inherited, "c": "template"}, {**inherited, "c": "own"}]
    assert found.tile(32)["c"] == "tile"

    write("art/kinds/bat.tx", template.replace('width="16"', 'width="160"'))
    assert built(path).MAP_OBJECTS[0][2] == 160
    without_the_tileset = built(level(GROUND, placed, attributes='tilecount="4"'))
    assert without_the_tileset.object(0) == {**inherited, "@tile": 7, "c": "template"}


def test_a_template_may_be_json(built):
    stated = {"type": "sign", "width": 8, "height": 4, "text": {"text": "Keep out", "wrap": True}}
    write("art/sign.tj", {"object": {**stated, "properties": [{"name": "n", "type": "int", "value": 3}]}})
    found = built(level(GROUND, things('<object template="sign.tj" x="1" y="2"/>')))
    assert (found.MAP_OBJECTS, found.object(0)) == (((1, 2, 8, 4, found.CLASS_SIGN),), {"n": 3, "@text": "Keep out"})


@pytest.mark.parametrize(
    ("template", "rule"),
    [
        (None, "missing-art"),
        ("<template/>", "bad-map"),
        ("<template", "bad-xml"),
        ('<template><object gid="1"/></template>', "bad-map"),
    ],
)
def test_a_faulty_template_is_named(template, rule):
    if template:
        write("art/door.tx", template)
    result = celmill("build --to c", level(GROUND, things('<object template="door.tx"/>')), status=1)
    assert (result.rules, "door.tx" in result.stderr) == ([rule], True)


def test_every_type_and_owner_of_properties_is_kept(built):
    own = properties(
        n=("int", -7),
        on=("bool", "true"),
        x=("float", 2),
        tint=("color", "#80ff0000"),
        script=("file", "a/b.lua"),
        target=("object", 9),
        nobody=("object", 0),
    ).replace("</properties>", '<property name="lines">one\ntwo</property></properties>')
    placed = things(f'<object id="4">{own}</object>', '<object id="9"/>', attributes='name="Things"')
    ground = GROUND.replace("<data", properties(grip=("float", 0.5)) + "<data")
    tiles = "".join(f'<tile id="{tile}">{properties(harm=("int", tile))}</tile>' for tile in (1, 3))
    found = built(level(properties(song="cave"), ground, placed, tiles=tiles + properties(by="me")))
    expected = {"lines": "one\ntwo", "n": -7, "nobody": -1, "on": True, "script": "a/b.lua", "target": 1}
    assert repr(found.object(0)) == repr({**expected, "tint": 0x80FF0000, "x": 2.0})
    assert found.map() == {"song": "cave", "layer/Ground/grip": 0.5, "tileset/set1/by": "me"}
    assert [found.tile(1), found.tile(2), found.tile(4), found.object(1)] == [{}, {"harm": 1}, {}, {}]
    assert found.said.rules == []
    assert built(level(GROUND)).map() == {}


def test_what_is_lost_of_properties_is_said(built):
    stats = f'<property name="stats" type="class" propertytype="Stats">{properties(hp=("int", 3))}</property>'
    found = built(level(properties(big=("int", 2**40)).replace("</properties>", stats + "</properties>"), GROUND))
    assert (found.map(), found.said.rules) == ({"stats.hp": 3}, ["partly-read"] * 2)


def references(text):
    return "".join(f"&#{ord(character)};" for character in text)


def c_output(body, to="c", compiler="gcc -std=c99"):
    celmill(f"build --to {to} art/level.tmx")
    write("main.c", f'#include <stdio.h>\n#include "sprites.h"\nint main(void) {{\n{body}\nreturn 0;\n}}\n')
    run(f"{compiler} {WARNINGS} -Iout main.c", *["out/sprites.c"] * (to == "c"))
    return run("./a.out", encoding="utf-8").stdout


@pytest.mark.parametrize(("to", "compiler"), [("c", "gcc -std=c99"), ("header", "g++ -x c++")])
def test_c_looks_properties_up_by_name(to, compiler):
    numbers = [("int", -(2**31)), ("int", 256), ("bool", "false"), *(("float", x) for x in (-2.75, 0.5, 1e9, 1e20))]
    objects = (f"<object>{properties(n_a='n', n=each, **{'m': ('int', 0), 'a': 'n'})}</object>" for each in numbers)
    last = f'<object gid="2" x="-3" y="9">{properties(n="text", nn=("int", 1))}</object>'
    level(
        properties(song="cave"),
        GROUND,
        things(*objects, last),
        tiles=f'<tile id="1">{properties(harm=("int", 4))}</tile>',
    )
    body = """
    char text[3];
    unsigned i;
    celmill_properties own;
    const celmill_object last = celmill_read_object(&level_objects[7]);
    for (i = 0; i < LEVEL_OBJECTS; ++i) {
        own = celmill_object_properties(&level_properties, i);
        printf("%d %d %g,", celmill_int_of(own, "n", 9), celmill_bool_of(own, "n", true),
               celmill_float_of(own, "n", 9));
    }
    printf("%d %d %d %d %d,", celmill_int_of(own, "@tile", 0), last.x, last.y, last.w, last.h);
    own = celmill_tile_properties(&level_properties, celmill_tile_at(&level_map, 0, 8, 0));
    printf("%d %d,", celmill_int_of(own, "harm", 0), celmill_int_of(celmill_map_properties(NULL), "harm", -1));
    own = celmill_map_properties(&level_properties);
    printf("%d %s,", (int)celmill_string_of(own, "song", text, sizeof text), text);
    printf("%d [%s]", (int)celmill_string_of(own, "son", text, sizeof text), text);"""
    assert c_output(body, to, compiler).split(",") == [
        *("-2147483648 1 -2.14748e+09", "256 1 256", "0 0 0", "-2 1 -2.75", "0 1 0.5"),
        *("1000000000 1 1e+09", "2147483647 1 1e+20", "9 1 9", "2 -3 1 8 8", "4 -1", "4 ca", "0 []"),
    ]


def test_strings_stay_text(built):
    text = " ".join(AWKWARD_NAMES) * 50
    path = level(properties(**{references("*/ \"'\\"): references(text)}), GROUND)
    assert built(path).map() == {"*/ \"'\\": text}
    body = r"""static char text[9999];
    celmill_string_of(celmill_map_properties(&level_properties), "*/ \"'\\", text, sizeof text);
    fputs(text, stdout);"""
    assert c_output(body) == text


def test_the_budget_counts_properties_and_equal_lists_once():
    def cost(*stated):
        path = level(GROUND, things(*(f"<object>{each}</object>" for each in stated)))
        return int(re.search(r"take (\d+) bytes", celmill("build --to c --budget 1", path, status=1).stderr)[1])

    cave = properties(to="cave")
    assert cost(cave, "") - cost("", "") == 12 + 8 + len("sto\0cave\0\0")
    assert cost(cave, cave) - cost(cave, "") == 8


def test_inheriting_has_a_limit():
    write("art/big.tx", f"<template><object>{properties(text='x' * 1_000_000)}</object></template>")
    path = level(GROUND, things('<object template="big.tx"/>' * 1000))
    assert celmill("build --to c", path, status=1).rules == ["limit"]


def test_diff_names_the_properties_that_changed():
    def stated(speed, harm):
        tile = f'<tile id="0">{properties(harm=("int", harm)) if harm else ""}</tile>'
        return level(
            GROUND, things(f'<object name="bat">{properties(speed=("int", speed), b="")}</object>'), tiles=tile
        )

    stated(1, 1)
    Path("art").rename("old")
    printed = celmill("diff old/level.tmx", stated(2, 0), status=None).stdout
    assert "properties changed: 'harm' of tile 1, 'speed' of object 'bat'\n" in printed


def test_a_preview_has_a_map_at_its_true_size():
    path = level(layer("Ground", [[1] * 120] * 30))
    celmill("preview --oled -o map.png", path)
    lit = (np.asarray(Image.open("map.png").convert("RGB")) == 255).all(2)
    assert np.count_nonzero(lit.sum(1) == 960) == 240


def test_a_preview_shrinks_a_map_that_is_too_large_for_a_picture():
    save("art/large.png", Image.new("RGBA", (1024, 1024), (255, 0, 0, 255)))
    rows = [[1] + [0] * 8] + [[0] * 9] * 6 + [[0] * 8 + [1]]
    path = write("art/level.tmx", tmx((1024, 1024), tileset("large.png", (1024, 1024)), layer("a", rows)))
    celmill("preview -o map.png", path)
    red = Image.fromarray((np.asarray(Image.open("map.png").convert("RGB")) == (255, 0, 0)).all(2))
    left, top, right, bottom = red.getbbox()
    assert (right - left, bottom - top) == (9 * 256, 8 * 256)
