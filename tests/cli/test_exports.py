"""Packing, and the formats that are checked here by their text. tests/full loads the rest in real engines."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageSequence
from support.art import BLACK, RED, all_pixels, blob, blobs, drawn, from_rows, pixels, rebuilt, save, save_series
from support.tool import celmill, read_json, tree, write


def rects(name, atlas=None):
    return read_json(f"out/{atlas or name}.json")["sprites"][name]["frames"]


@pytest.fixture
def dot():
    """One pixel, at 1,2 and then at 5,2."""
    frames = [Image.new("RGBA", (8, 8)) for _ in range(2)]
    frames[0].putpixel((1, 2), RED)
    frames[1].putpixel((5, 2), BLACK)
    save_series("art/dot", frames)


def project(**hero):
    save_series("art/hero", blobs(3))
    write("celmill.json", {"art": "art", "sprites": {"hero": hero}})


def test_trimmed_frames_keep_their_place_in_every_export(dot):
    celmill("build art --pack tight --trim --to atlas,aseprite,phaser,pixi,godot,libgdx")
    assert [(each["dx"], each["dy"], each["w"]) for each in rects("dot")] == [(1, 2, 1), (5, 2, 1)]
    phaser, pixi = read_json("out/phaser/dot.json")["textures"][0], read_json("out/pixi/dot.json")
    for frames in (read_json("out/aseprite/dot.json")["frames"], phaser["frames"], pixi["frames"].values()):
        places = [(each["spriteSourceSize"]["x"], each["sourceSize"], each["trimmed"]) for each in frames]
        assert places == [(x, {"w": 8, "h": 8}, True) for x in (1, 5)]
    assert re.findall(r"margin = Rect2\((.*)\)", Path("out/godot/dot.tres").read_text()) == ["1, 2, 7, 7", "5, 2, 7, 7"]
    assert re.findall(r"orig: 8, 8\n  offset: (.*)", Path("out/libgdx/dot.atlas").read_text()) == ["1, 5", "5, 5"]


def test_trim_cuts_a_grids_frames_alike(dot):
    celmill("build art --trim")
    assert [(each["dx"], each["w"], each["h"]) for each in rects("dot")] == [(1, 5, 1)] * 2


def test_trim_alpha_drops_a_haze():
    save("art/a.png", from_rows([[(9, 9, 9, 10), RED]]))
    celmill("build art --trim --trim-alpha 11")
    assert rects("a")[0]["w"] == 1


def test_only_tight_packing_merges_equal_frames():
    save_series("art/a", [blob(0), blob(1), blob(0)])
    for packing, distinct in (("grid", 3), ("tight", 2)):
        celmill(f"build art --pack {packing} --to atlas,meta")
        assert (len(rects("a")), len({(each["x"], each["y"]) for each in rects("a")})) == (3, distinct)
        assert Path("out/meta/a.txt").read_text() == "24 8 3 6\n"


def test_extrusion_bleed_and_premultiplication():
    save("art/a.png", from_rows([[(200, 100, 0, 128), (0, 0, 0, 0)]]))
    pages = []
    for flag in ("--extrude 1", "--bleed", "--premultiply"):
        celmill(f"build art {flag}")
        pages.append(list(Image.open("out/a.png").convert("RGBA").getdata()))
    assert pages[0] == ([(200, 100, 0, 128)] * 2 + [(0, 0, 0, 0)] * 2) * 3
    assert pages[1:] == [[(200, 100, 0, 128), (200, 100, 0, 0)], [(100, 50, 0, 128), (0, 0, 0, 0)]]
    assert rebuilt("out/a.json")["a"][0].size == (2, 1)


@pytest.mark.parametrize("packing", ["grid", "tight"])
def test_animation_stays_on_one_page_or_says_so(packing):
    save_series("art/a", blobs(3))
    save_series("art/b", blobs(6)[3:])
    celmill(f"build art --atlas all --max-size 16 --pack {packing} --strict")
    assert [{each["page"] for each in rects(name, "sprites")} for name in "ab"] == [{0}, {1}]
    save_series("art/a", blobs(5))
    assert celmill(f"build art --max-size 16 --pack {packing} --to pixi").rules == ["split-animation"]
    assert "holds one" in celmill("build art --max-size 16 --to aseprite", status=1).stderr


def test_format_warns_of_what_it_cannot_hold():
    project(pivot="4,8", boxes={"hit": [1, 1, 6, 6]})
    assert celmill("build --to gif").rules == ["format-limit"] * 2
    celmill(
        "build --to atlas,aseprite,phaser,pixi,tiled,godot,godot3,libgdx,pico8,header,micropython "
        "--allow rounded --strict"
    )
    for path, content in tree("out").items():
        if "hero." in path and not path.endswith((".png", ".atlas", ".anims.json")) or path.endswith(".p8"):
            assert b"hit" in content.lower(), path
            assert re.search(b"pivot|tileoffset", content.lower()), path


def test_nine_slice_reaches_the_engines_that_have_one():
    project(boxes={"panel": [0, 0, 8, 8], "panel.center": [1, 2, 3, 4]})
    celmill("build --to phaser,pixi,libgdx")
    assert read_json("out/pixi/hero.json")["frames"]["hero/0"]["borders"] == {
        "left": 1,
        "top": 2,
        "right": 4,
        "bottom": 2,
    }
    assert read_json("out/phaser/hero.json")["textures"][0]["frames"][0]["scale9Borders"] == {
        "x": 1,
        "y": 2,
        "w": 3,
        "h": 4,
    }
    assert "split: 1, 4, 2, 2" in Path("out/libgdx/hero.atlas").read_text()


def test_rounded_durations_add_up_to_the_cycle():
    project()
    celmill("build --to aseprite,tiled")
    assert [each["duration"] for each in read_json("out/aseprite/hero.json")["frames"]] == [167, 167, 166]
    assert [each.get("duration") for each in ElementTree.parse("out/tiled/hero.tsx").iter("frame")] == [
        "167",
        "167",
        "166",
    ]


def played(path):
    frames = ImageSequence.all_frames(Image.open(path), lambda frame: (frame.convert("RGBA"), frame.info["duration"]))
    return all_pixels(frame for frame, _ in frames), [duration for _, duration in frames]


def test_pillow_reads_the_gif_and_the_apng():
    project(fps=30, mode="pingpong")
    celmill("build --to gif,apng --strict")
    frames = all_pixels(blob(seed) for seed in (0, 1, 2, 1))
    assert played("out/gif/hero.gif") == (frames, [30, 30, 40, 30])
    assert played("out/apng/hero.png") == (frames, pytest.approx([1000 / 30] * 4))
    assert celmill("build --to gif --fps 60").rules == celmill("build --to apng --fps 120").rules == ["rounded"]
    assert played("out/apng/hero.png")[1] == [11] * 4


def test_gif_of_many_colours_is_close_and_says_so():
    picture = save("art/a.png", from_rows([[(8 * x, 8 * y, 0, 255) for x in range(32)] for y in range(32)]))
    assert celmill("build art --count 1 --to gif").rules == ["format-limit"]
    assert max(abs(a - b) for a, b in zip(pixels("out/gif/a.gif")[1], picture.tobytes())) <= 12


def test_godot_4_resource_for_a_folder():
    save_series("art/hero/idle", blobs(2))
    save_series("art/hero/run", blobs(3))
    write(
        "celmill.json",
        {
            "art": "art",
            "sprites": {"hero/run": {"animations": {"default": {"holds": [1, 3, 1], "fps": 7.5, "mode": "once"}}}},
        },
    )
    celmill("build --to godot --atlas folder")
    text = Path("out/godot/hero.tres").read_text()
    assert text.startswith('[gd_resource type="SpriteFrames" load_steps=7 format=3]')
    assert '[ext_resource type="Texture2D" path="hero.png" id="1"]' in text
    assert re.findall(r'"loop": (\w+),\n"name": &"(\w+)",\n"speed": (.*)', text) == [
        ("true", "idle", "6.0"),
        ("false", "run", "7.5"),
    ]
    assert re.findall(r'"duration": ([\d.]+)', text) == ["1.0", "1.0", "1.0", "3.0", "1.0"]


def test_libgdx_atlas_has_the_old_keys_in_order_and_repeats_held_frames():
    project(animations={"walk": {"frames": [1, 0], "holds": [2, 1]}})
    celmill("build --to libgdx")
    lines = Path("out/libgdx/hero.atlas").read_text().split("\n")
    assert [line.split(":")[0].strip() for line in lines[:13]] == [
        *("", "hero.png", "size", "format", "filter", "repeat"),
        *("hero/walk", "rotate", "xy", "size", "orig", "offset", "index"),
    ]
    assert [line[6:] for line in lines if "xy:" in line] == ["11, 1", "11, 1", "1, 1", "21, 1"]
    assert [line[9:] for line in lines if "index:" in line] == ["0", "1", "2", "-1"]


def test_pico8_sprite_numbers_skip_a_row_and_black_stays_visible():
    save_series("art/a", [drawn(" ".join(["#" * count + "." * (16 - count)] * 16), BLACK) for count in range(1, 10)])
    celmill("build art --to pico8 --series on")
    code, sheet = Path("out/pico8/sprites.p8").read_text().split("__gfx__\n")
    assert "a2,2,9,0,2,4,6,8,10,12,14,32," in code
    assert "sprite_clear=1" in code
    assert [len(line) for line in sheet.splitlines()] == [128] * 128
    assert sheet.startswith("0" + "1" * 15 + "00")
    assert "needs 324 tiles" in celmill("build art --to pico8 --series on --scale 3", status=1).stderr


@pytest.mark.parametrize("name", ["phaser", "pixi", "aseprite", "libgdx"])
def test_animation_keys_never_collide(name):
    project(animations={"run": [0]})
    save("art/hero/run.png", blob(0))
    assert "name-clash" in celmill(f"build --to {name}", status=1).rules


def test_atlas_settings_that_differ_within_one_atlas_are_a_warning():
    project(padding=2)
    save("art/gem.png", blob(0))
    assert celmill("build --atlas all").rules == ["ignored-setting"]
