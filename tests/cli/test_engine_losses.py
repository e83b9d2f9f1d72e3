"""What packing must not take from an engine's files."""

import re
from pathlib import Path

import pytest
from PIL import Image
from support.art import blob, pixels, save
from support.tool import celmill, read_json, write


@pytest.fixture
def panel():
    """A 9-slice and a plain sprite, both with a clear border."""
    save("art/gem.png", blob(1))
    boxes = {"area": [0, 0, 12, 10], "ui": [0, 0, 12, 10], "ui.center": [3, 2, 5, 4]}
    write("celmill.json", {"art": "art", "atlas": "all", "sprites": {"panel": {"boxes": boxes}}})
    return save("art/panel.png", blob(0, (12, 10)))


@pytest.mark.parametrize("flags", ["", "--pack tight", "--pack tight --trim-alpha 200 --extrude 1"])
def test_trim_leaves_a_nine_slice_whole_where_an_engine_stretches_it(panel, flags):
    celmill(f"build --to atlas,libgdx,phaser,pixi --trim {flags}")
    text = Path("out/libgdx/sprites.atlas").read_text()
    x, y = map(int, re.search(r"xy: (\d+), (\d+)\n  size: 12, 10\n  split: 3, 4, 2, 4\n", text).groups())
    assert pixels(Image.open("out/libgdx/sprites.png").crop((x, y, x + 12, y + 10))) == pixels(panel)
    assert "size: 6, 6" in text
    phaser = read_json("out/phaser/sprites.json")["textures"][0]["frames"]
    pixi = read_json("out/pixi/sprites.json")["frames"].values()
    for frames, key in ((phaser, "scale9Borders"), (pixi, "borders")):
        assert [(each["trimmed"], key in each) for each in frames] == [(True, False), (False, True)]
    assert read_json("out/sprites.json")["sprites"]["panel"]["frames"][0]["w"] == 10


def test_aseprite_slice_has_its_centre_from_its_own_corner():
    save("art/a.png", blob(0))
    write("celmill.json", {"art": "art", "sprites": {"a": {"boxes": {"ui": [1, 1, 6, 6], "ui.center": [3, 2, 2, 3]}}}})
    celmill("build --to aseprite")
    slices = {each["name"]: each["keys"][0] for each in read_json("out/aseprite/a.json")["meta"]["slices"]}
    assert slices["ui"]["center"] == {"x": 2, "y": 1, "w": 2, "h": 3}


def test_libgdx_marks_each_premultiplied_page(panel):
    assert celmill("build --to libgdx --premultiply --max-size 12").rules == []
    assert Path("out/libgdx/sprites.atlas").read_text().count("repeat: none\npma: true\n") == 2
    celmill("build --to libgdx")
    assert "pma" not in Path("out/libgdx/sprites.atlas").read_text()


@pytest.mark.parametrize("name", ["aseprite", "phaser", "pixi", "godot", "godot3"])
def test_format_that_cannot_say_premultiplied_is_a_note(panel, name):
    assert celmill(f"build --to {name} --premultiply --strict").rules == ["format-limit"]


@pytest.mark.parametrize("own", [{"max-pixels": 70}, {"max-pixels": 1 << 40}, {"columns": 2}, {"ink": "dark"}])
def test_setting_that_changes_no_page_keeps_an_atlas_tight(own):
    for seed, name in enumerate(["gem", "hero"]):
        save(f"art/{name}.png", blob(seed))
    write("celmill.json", {"art": "art", "atlas": "all", "sprites": {"*": {"pack": "tight", "trim": True}, "gem": own}})
    assert celmill("build").rules in ([], ["ignored-setting"])
    assert [each["frames"][0]["w"] for each in read_json("out/sprites.json")["sprites"].values()] == [6, 6]
