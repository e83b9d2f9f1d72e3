"""With no option given, an engine draws what the art shows."""

import json
import plistlib
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageDraw
from support.art import BLUE, GREEN, RED, all_pixels, blob, blobs, loaded, pixels, rebuilt, save, save_series, sheet
from support.tool import celmill, read_json, tree, write

EXTRUDING = ["aseprite", "phaser", "pixi", "godot", "godot3", "libgdx", "love", "sparrow"]
PLAIN = ["atlas", "meta", "tiled", "css", "c-rects", "pico8"]


def flat(colour, size=(8, 8)):
    return Image.new("RGBA", size, colour)


def page_sizes(folder):
    return [Image.open(path).size for path in sorted(Path(folder).glob("*.png"))]


def test_engines_pages_are_extruded_and_the_others_stay_plain():
    save_series("art/a", [flat(RED), flat(BLUE)])
    celmill(f"build art --series on --to {','.join(EXTRUDING + PLAIN)}")
    for name in EXTRUDING:
        assert pixels(f"out/{name}/a.png") == pixels(sheet([flat(RED, (10, 10)), flat(BLUE, (10, 10))])), name
    celmill(f"build art --series on --to {','.join(PLAIN)} --extrude 0 -o plain")
    assert tree("plain").items() <= tree("out").items()


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        ("", [(40, 10)]),
        ("--padding 0", [(32, 8)]),
        ("--padding 1", [(35, 8)]),
        ("--extrude 0", [(32, 8)]),
        ("--max-size 20", [(20, 20)]),
        ("--max-size 16", [(16, 16)]),
        ("--max-size 16 --pack tight", [(16, 16)]),
        ("--max-size 32 --columns 4", [(32, 8)]),
        ("--max-size 8", [(8, 8)] * 4),
        ("--max-size 10", [(8, 8)] * 4),
    ],
)
def test_default_extrusion_gives_way(flags, sizes):
    save_series("art/a", blobs(4))
    celmill(f"build art --to phaser {flags}")
    assert page_sizes("out/phaser") == sizes


@pytest.mark.parametrize("flags", ["", "--pot", "--pack tight"])
def test_frame_alone_on_its_page_is_not_extruded(flags):
    picture = save("art/a.png", blob(0))
    celmill(f"build art --to pixi {flags}")
    assert pixels("out/pixi/a.png") == pixels(picture)


def test_frame_that_fills_a_page_leaves_the_others_extruded():
    save("art/floor.png", flat(GREEN, (32, 32)))
    save_series("art/gem", blobs(2))
    celmill("build art --to pixi --atlas all --cell whole --max-size 32 --strict")
    assert page_sizes("out/pixi") == [(20, 10), (32, 32)]


@pytest.mark.parametrize(("flags", "size"), [("", (4100, 2)), ("--pack tight", (4100, 2)), ("--pot", (8192, 2))])
def test_picture_larger_than_the_default_page_gets_its_own(flags, size):
    art = {"a_sky": save("art/a_sky.png", flat(BLUE, (4100, 2))), "gem": save("art/gem.png", blob(0))}
    result = celmill(f"build art --cell whole --atlas all --to atlas,pixi --strict {flags}")
    assert "--exclude" in result.stderr
    assert page_sizes("out") == page_sizes("out/pixi") == [(8, 8), size]
    assert {name: all_pixels(frames) for name, frames in rebuilt("out/sprites.json").items()} == {
        name: [pixels(picture)] for name, picture in art.items()
    }
    assert "--exclude" in celmill("build art --cell whole --max-size 4096", status=1).stderr


def test_sparrow_prefix_takes_only_its_own_frames():
    save_series("art/hero", blobs(2))
    save_series("art/hero_big", blobs(2))
    names = ["default", "walk", "walk_left", "walk_left_fast", "walk_", "walk-", "walk_0", "run"]
    hero = {"animations": {name: {"frames": [0, 1]} for name in names}}
    write("celmill.json", {"art": "art", "atlas": "all", "sprites": {"hero": hero}})
    celmill("build --to sparrow")
    atlas = ElementTree.parse("out/sparrow/sprites.xml")
    prefixes = {each.get("name"): each.get("prefix") for each in atlas.iter("Animation")}
    assert (len(prefixes), prefixes["hero/run"]) == (len(names) + 1, "hero/run_")
    for prefix in prefixes.values():
        picked = [each.get("name") for each in atlas.iter("SubTexture") if each.get("name").startswith(prefix)]
        assert picked == [prefix + "0000", prefix + "0001"]


@pytest.fixture
def panel():
    save("art/panel.png", blob(0, (24, 24)))
    boxes = {"slice": [0, 0, 24, 24], "slice.center": [8, 4, 10, 8], "slice.content": [2, 4, 16, 12]}
    write("celmill.json", {"art": "art", "sprites": {"panel": {"boxes": boxes}}})


def test_pixi_borders_are_the_arts_at_every_scale(panel):
    celmill("build --to pixi --variants 1,2,0.5")
    for stem in ("panel", "panel@2x", "panel@0.5x"):
        borders = read_json(f"out/pixi/{stem}.json")["frames"]["panel/0"]["borders"]
        assert borders == {"left": 8, "top": 4, "right": 6, "bottom": 12}
    Path("celmill.json").unlink()
    celmill("build out/pixi/panel@2x.json --to phaser --atlas all -o again")
    [frame] = read_json("again/phaser/sprites.json")["textures"][0]["frames"]
    assert frame["scale9Borders"] == {"x": 16, "y": 8, "w": 20, "h": 16}


def test_libgdx_pads_a_nine_slice_to_its_content(panel):
    celmill("build --to libgdx")
    assert "  split: 8, 6, 4, 12\n  pad: 2, 6, 4, 8\n" in Path("out/libgdx/panel.atlas").read_text()


@pytest.mark.parametrize(
    "file", ["a@2x.json", "pixi/a@2x.json", "phaser/a@2x.json", "sparrow/a@2x.xml", "libgdx/a@2x.atlas"]
)
def test_repacked_atlas_keeps_its_scale(file):
    save_series("art/a", blobs(2))
    celmill("build art --to atlas,pixi,phaser,sparrow,libgdx --variants 2")
    celmill(f"build out/{file} --to atlas,pixi --atlas all --variants 1,0.25 -o again --strict")
    assert read_json("again/sprites.json")["scale"] == 2
    assert [read_json(f"again/pixi/sprites{each}.json")["meta"]["scale"] for each in ("", "@0.25x")] == [2, 0.5]


def test_art_of_two_scales_keeps_its_sizes_on_one_atlas():
    save("art/gem.png", blob(0))
    save("art/cast.png", blob(1, (16, 16)))
    frames = {"elf": {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}}}
    write("art/cast.json", {"frames": frames, "meta": {"image": "cast.png", "scale": "2"}})
    celmill("build art --to pixi --atlas all --strict")
    atlas = read_json("out/pixi/sprites.json")
    assert [each["sourceSize"]["w"] / atlas["meta"]["scale"] for each in atlas["frames"].values()] == [8, 8]
    assert celmill("build art --atlas all").rules == ["format-limit"]


@pytest.mark.parametrize("name", ["pixi", "phaser"])
def test_page_name_that_is_escaped_for_a_url_is_read_back(name):
    art = save_series("art/50% #a", blobs(2))
    celmill(f"build art --to {name} --max-size 8")
    assert "50%25 %23a.1." in Path(f"out/{name}/50% #a.json").read_text()
    [frames] = loaded("--strict", f"out/{name}/50% #a.json").values()
    assert all_pixels(frames) == all_pixels(art)


def test_own_libgdx_atlas_plays_as_its_art():
    save_series("art/{old} hero", blobs(3))
    animations = {
        "walk": {"frames": [0, 1, 2], "fps": 7.5, "events": {"1": "step"}},
        "spin": {"frames": [2, 1], "fps": 240, "mode": "once"},
        "stand": {"frames": [0], "fps": 12},
    }
    write("celmill.json", {"art": "art", "sprites": {"*": {"animations": animations, "pivot": [4, 8]}}})
    celmill("build --to libgdx")
    Path("celmill.json").unlink()

    def read_back():
        celmill("build out/libgdx --atlas all -o again --strict")
        return {name.split("/")[-1]: each for name, each in read_json("again/sprites.json")["sprites"].items()}

    sprites = read_back()
    assert sprites.keys() == animations.keys()
    for name, stated in animations.items():
        played = sprites[name]["animations"]["default"]
        assert (played["fps"], played["mode"]) == (stated["fps"], stated.get("mode", "loop"))
        assert (played.get("events"), sprites[name]["pivot"]) == (stated.get("events"), {"x": 4, "y": 8})
    timing = read_json("out/libgdx/{old} hero.json")
    timing["animations"]["{old} hero/walk"]["frameDuration"] = 0.05
    write("out/libgdx/{old} hero.json", timing)
    assert read_back()["walk"]["animations"]["default"]["fps"] == 20


def test_godot_resource_keeps_the_uid_that_godot_gave_it():
    save_series("art/a", blobs(2))
    celmill("build art --to godot")
    path = Path("out/godot/a.tres")
    write(path, path.read_text().replace("format=3]", 'format=3 uid="uid://c8x2k0w1"]'))
    celmill("build art --to godot --verify")
    assert celmill("build art --to godot").rules == []
    celmill("build art --to godot --fps 9")
    assert re.match(r'.* format=3 uid="uid://c8x2k0w1"]\n(?s:.*)"speed": 9', path.read_text())
    assert not Path("out/.celmill-replaced").exists()


@pytest.mark.parametrize("kind", ["json", "xml", "plist"])
def test_polygon_shows_nothing_of_its_neighbour(kind):
    """An L, with a neighbour in its corner."""
    page = flat(RED)
    ImageDraw.Draw(page).rectangle([4, 0, 7, 3], BLUE)
    save("art/a.png", sheet([flat(GREEN), page]))
    vertices = [[8, 0], [12, 0], [12, 4], [16, 4], [16, 8], [8, 8]]
    triangles = [[0, 1, 2], [0, 2, 5], [2, 3, 4], [2, 4, 5]]
    uv, indexes = (" ".join(str(number) for each in lists for number in each) for lists in (vertices, triangles))
    in_json = {"frame": {"x": 8, "y": 0, "w": 8, "h": 8}, "verticesUV": vertices, "triangles": triangles}
    in_plist = {
        "textureRect": "{{8,0},{8,8}}",
        "spriteSourceSize": "{8,8}",
        "spriteSize": "{8,8}",
        "spriteOffset": "{0,0}",
    }
    texts = {
        "json": json.dumps({"frames": {"l": in_json}}),
        "xml": '<TextureAtlas><sprite n="l" x="8" y="0" w="8" h="8">'
        f"<verticesUV>{uv}</verticesUV><triangles>{indexes}</triangles></sprite></TextureAtlas>",
        "plist": plistlib.dumps(
            {"frames": {"l": in_plist | {"verticesUV": uv, "triangles": indexes}}, "metadata": {"format": 3}}
        ),
    }
    write(f"art/a.{kind}", texts[kind])
    ImageDraw.Draw(page).rectangle([4, 0, 7, 3], (0, 0, 0, 0))
    assert all_pixels(loaded("art --strict")["a/l"]) == [pixels(page)]
