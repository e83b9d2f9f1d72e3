"""The XML atlases of Starling, TexturePacker and Cocos2d, and Tiled's tilesets, as art."""

import plistlib
import random
from pathlib import Path

import pytest
from PIL import Image, ImageOps
from support.art import BLUE, CLEAR, GREEN, RED, all_pixels, blobs, loaded, pixels, save, save_series, sheet, speckled
from support.geometry import geometry
from support.tool import celmill, inspect, shapes, write

ART = speckled(random.Random(1), (5, 3), [RED, GREEN, BLUE])
CLOCKWISE = ART.rotate(-90, expand=True)
WHOLE = '<SubTexture name="{}" x="0" y="0" width="5" height="3" {}/>'


def framed(at, size=(8, 10)):
    whole = Image.new("RGBA", size)
    whole.paste(ART, at)
    return whole


def atlas(rows, page=ART, encoding="utf-8"):
    save("art/a.png", page)
    text = f'<?xml version="1.0" encoding="{encoding}"?><TextureAtlas imagePath="a.png">{rows}</TextureAtlas>'
    write("art/a.xml", text.encode(encoding))


@pytest.mark.parametrize(
    "row",
    [
        '<SubTexture name="b" x="0" y="0" width="3" height="5" rotated="true" frameX="-1" frameY="-2" '
        'frameWidth="8" frameHeight="10" pivotX="2.2" pivotY="8.9"/>',
        '<SubTexture name="b" x="0.0" y="0.00" w="3" h="5" rotated="true" frameX="-0.5" frameY="-2.3" '
        'frameWidth="8.25" frameHeight="9.75" pivotX="2" pivotY="9"/>',
        '<sprite n="b.png" x="0" y="0" w="3" h="5" r="y" oX="1" oY="2" oW="8" oH="10" pX="0.25" pY="0.9"/>',
    ],
    ids=["starling", "fractions", "generic"],
)
def test_trim_rotation_and_pivot_are_kept(row):
    atlas(row, CLOCKWISE)
    assert celmill("build art").rules == []
    assert all_pixels(loaded()["a/b"]) == [pixels(framed((1, 2)))]
    assert geometry()["a/b"]["pivot"] == [2, 9]


def test_rounding_an_offset_loses_no_art():
    atlas(WHOLE.format("b", 'frameX="-0.5" frameY="-0.5" frameWidth="5" frameHeight="3"'))
    assert all_pixels(loaded()["a/b"]) == [pixels(ART)]


@pytest.mark.parametrize(("flag", "mirror"), [("flipX", ImageOps.mirror), ("flipY", ImageOps.flip)])
def test_flip_mirrors_the_whole_frame(flag, mirror):
    place = 'rotated="true" frameX="-1" frameY="-2" frameWidth="8" frameHeight="10"'
    atlas(f'<SubTexture name="b" x="0" y="0" width="3" height="5" {place} {flag}="true"/>', CLOCKWISE)
    assert all_pixels(loaded()["a/b"]) == [pixels(mirror(framed((1, 2))))]


def test_pivot_of_the_first_frame_holds_for_the_rest():
    atlas(WHOLE.format("run0000", 'pivotX="1" pivotY="2"') + WHOLE.format("run0001", "") + WHOLE.format("sit0000", ""))
    pivots = {name: each.get("pivot") for name, each in geometry("art --series off").items()}
    assert pivots == {"a/run0000": [1, 2], "a/run0001": [1, 2], "a/sit0000": None}


def test_empty_frame_keeps_its_place():
    atlas(WHOLE.format("run0", "") + '<SubTexture name="run1" x="0" y="0" width="0" height="0"/>')
    assert all_pixels(loaded()["a/run"]) == all_pixels([ART, Image.new("RGBA", ART.size)])


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (WHOLE.format("b", 'tint="red"'), "note: celmill does not keep its 'tint'"),
    ],
)
def test_what_is_not_kept_is_reported(row, said):
    atlas(row)
    result = celmill("build art")
    assert result.rules == ["partly-read"]
    assert said in result.stderr


@pytest.mark.parametrize("value", ["nan", "1e9", "1,5", "left"])
def test_faulty_number_is_refused(value):
    atlas(WHOLE.format("b", f'frameX="{value}"'))
    assert "'frameX' of <SubTexture> must be a number" in celmill("build art", status=1).stderr


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("windows-1251", "мяч"), ("Shift_JIS", "猫"), ("windows-1252", "œuf"), ("ISO-8859-15", "œuf")],
)
def test_code_page_is_refused_only_if_the_file_has_letters_of_it(encoding, name):
    atlas(WHOLE.format(name, ""), encoding=encoding)
    assert f"encoding {encoding}" in celmill("build art", status=1).stderr
    atlas(WHOLE.format("ball", ""), encoding=encoding)
    assert list(shapes()) == ["a/ball"]


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_name_is_read_in_the_encodings_that_need_no_decoder(encoding):
    atlas(WHOLE.format("épée", ""), encoding=encoding)
    assert list(shapes()) == ["a/épée"]


COCOS_FRAMES = [
    {
        "x": 0,
        "y": 0,
        "width": 5,
        "height": 3,
        "offsetX": -0.5,
        "offsetY": 1.5,
        "originalWidth": 8,
        "originalHeight": 10,
    },
    {"frame": "{{0,0},{5,3}}", "offset": "{-0.5,1.5}", "sourceSize": "{8,10}"},
    {
        "frame": "{{0,0},{5,3}}",
        "offset": "{0,1}",
        "rotated": True,
        "sourceColorRect": "{{1,2},{5,3}}",
        "sourceSize": "{8,10}",
    },
    {
        "aliases": ["c.png"],
        "anchor": "{0.25,0.1}",
        "spriteOffset": "{-0.5,1.5}",
        "spriteSize": "{5,3}",
        "spriteSourceSize": "{8,10}",
        "textureRect": "{{0,0},{5,3}}",
        "textureRotated": True,
    },
]


@pytest.mark.parametrize("version", range(4))
def test_cocos_plist(version):
    save("art/page.png", CLOCKWISE if version >= 2 else ART)
    metadata = {"format": version, "textureFileName": "page.png"}
    write("art/a.plist", plistlib.dumps({"frames": {"b.png": COCOS_FRAMES[version]}, "metadata": metadata}))
    names = ["a/b", "a/c"] if version == 3 else ["a/b"]
    assert {name: all_pixels(each) for name, each in loaded().items()} == dict.fromkeys(names, [pixels(framed((1, 2)))])
    assert geometry()["a/b"].get("pivot") == ([2, 9] if version == 3 else None)


def test_other_plist_is_left_alone_and_a_faulty_one_is_refused():
    save("art/a.png", ART)
    write("art/a.plist", plistlib.dumps({"maxParticles": 5, "textureFileName": "a.png"}))
    assert list(shapes()) == ["a"]
    write("art/a.plist", plistlib.dumps({"frames": {"b": {**COCOS_FRAMES[1], "frame": "{0,0}"}}}))
    assert "frame 'b' needs 4 numbers in 'frame'" in celmill("build art", status=1).stderr


def tileset(picture, attributes="", content=""):
    save("art/cave.png", picture)
    head = f'<tileset tilewidth="8" tileheight="8" {attributes}>'
    write("art/cave.tsx", f'{head}<image source="cave.png"/>{content}</tileset>')


@pytest.mark.parametrize(("stated", "count"), [(1, 3), (3, 3), (4, 4), (50, 5)])
def test_tilecount_says_only_how_many_blank_tiles_to_keep(stated, count):
    tileset(sheet(blobs(3) + [Image.new("RGBA", (8, 8), CLEAR)] * 2), f'tilecount="{stated}"')
    assert shapes() == {"cave": (8, 8, count)}
    assert shapes("art --count 2") == {"cave": (8, 8, 2)}


def test_tileset_ignores_spare_pixels_and_needs_no_far_margin():
    tileset(sheet(blobs(6), 3, margin=9, spacing=1).crop((0, 0, 34, 26)), 'margin="9" spacing="1"')
    assert all_pixels(loaded("art --strict")["cave"]) == all_pixels(blobs(6)[at] for at in (0, 1, 3, 4))


def test_own_tileset_reads_back_with_its_pivot_and_boxes():
    frames = save_series("source/hero", blobs(3))
    stated = {"pivot": [3, 7], "boxes": {"hit": [1, 2, 3, 4], "feet": [0, 6, 8, 2]}}
    write("project.json", {"art": "source", "sprites": {"hero": {**stated, "pivot": "3,7"}}})
    celmill("build --project project.json -o made --to tiled --columns 2 --padding 1 --extrude 1")
    Path("project.json").unlink()
    assert celmill("build made/tiled").rules == []
    assert all_pixels(loaded("made/tiled")["hero"]) == all_pixels(frames)
    assert geometry("made/tiled") == {"hero": stated}


def collisions(tile, objects):
    return f'<tile id="{tile}"><objectgroup>{objects}</objectgroup></tile>'


def test_collision_shapes_are_read_as_their_bounds():
    objects = (
        '<object x="0.8" y="1.1" width="3.1" height="2"/>'
        '<object x="4" y="1" width="3" height="2" rotation="90"/>'
        '<object type="slope" x="2" y="7"><polygon points="0,0 4,0 4,-5.2"/></object>'
    )
    tileset(blobs(1)[0], 'tilecount="1"', collisions(0, objects))
    assert geometry()["cave"]["boxes"] == {
        "collision": [1, 1, 3, 2],
        "collision 2": [2, 1, 2, 3],
        "slope": [2, 2, 4, 5],
    }
    assert celmill("build art").rules == ["partly-read"]


@pytest.mark.parametrize(("widths", "own"), [((4, 4), [None, None]), ((4, 5), [[4], [5]]), ((4,), [[4], []])])
def test_tiles_that_differ_in_their_collisions_have_their_own(widths, own):
    tiles = [collisions(tile, f'<object name="wall" width="{w}" height="8"/>') for tile, w in enumerate(widths)]
    tileset(sheet(blobs(2)), 'tilecount="2"', "".join(tiles))
    assert celmill("build art").rules == []
    frames = inspect()["cave"]["frames"]
    assert [[box["w"] for box in each["boxes"].values()] if "boxes" in each else None for each in frames] == own
    assert geometry()["cave"]["boxes"] == {"wall": [0, 0, 4, 8]}
