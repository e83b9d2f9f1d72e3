"""`lost-transparency` and `wrong-scale` find slips in exporting art, and pass what is meant."""

import json
import random

import pytest
from PIL import Image, ImageDraw
from support.art import save, save_series, sheet, speckled
from support.editor import Editor
from support.engine_projects import godot_project, unity_project
from support.tool import celmill, write

WHITE, BLACK, MAGENTA = "#ffffff", "#000000", "#ff00ff"
COLOURS = [(200, 40, 40, 255), (240, 200, 160, 255), (40, 60, 160, 255)]
OTHER_COLOURS = [(30, 140, 60, 255), (120, 120, 120, 255), (220, 220, 30, 255)]


def walk(colours=COLOURS, count=4):
    frames = []
    for pose in range(count):
        frame = Image.new("RGBA", (16, 16))
        frame.paste(speckled(random.Random(0), (8, 9), colours), (4, 2))
        ImageDraw.Draw(frame).line((5 + pose, 11, 5 + pose, 13), colours[0])
        frames.append(frame)
    return frames


def on(colour, picture):
    return Image.alpha_composite(Image.new("RGBA", picture.size, colour), picture)


def enlarged(picture, factor=2):
    return picture.resize((picture.width * factor, picture.height * factor), Image.Resampling.NEAREST)


def save_hero(run, name="run_16x16"):
    for other in ("fall", "idle", "jump"):
        save(f"art/hero/{other}_16x16.png", sheet(walk()))
    save(f"art/hero/{name}.png", run)


def warnings(flags=""):
    found = json.loads(celmill(f"check art --json {flags}").stdout)["findings"]
    return [each for each in found if each["severity"] == "warning"]


def found(flags=""):
    return [(each["rule"], each["file"].rsplit("/", 1)[-1]) for each in warnings(flags)]


def slips(flags=""):
    return [each for each in found(flags) if each[0] in ("lost-transparency", "wrong-scale")]


@pytest.mark.parametrize("colour", [WHITE, BLACK, MAGENTA])
def test_a_flattened_sheet_is_found_and_its_hint_mends_it(colour):
    save_hero(on(colour, sheet(walk())))
    assert found() == [("lost-transparency", "run_16x16.png")]
    flag = warnings()[0]["hint"].split(" with ")[-1]
    assert flag == f"--key-color {colour[1:]}"
    assert found(flag) == []


def test_a_key_colour_needs_no_siblings_but_white_does():
    save("art/keyed/run_16x16.png", on(MAGENTA, sheet(walk())))
    for name in ("run", "idle"):
        save(f"art/paper/{name}_16x16.png", on(WHITE, sheet(walk())))
    assert [each["sprite"] for each in warnings()] == ["keyed/run"]


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("tiles_16x16", on(MAGENTA, sheet(walk()))),
        ("tick", on("#00ff00", walk()[0])),
        ("font_16x16", on(MAGENTA, sheet(walk()))),
        ("run_mask_16x16", on(BLACK, sheet(walk()))),
        ("run_16x16", on(BLACK, sheet(walk([(255, 255, 255, 255)])))),
        ("run_16x16", on("#8080ff", sheet(walk()))),
        ("run_16x16", on(BLACK, sheet(walk(OTHER_COLOURS)))),
        ("run_16x16", on(WHITE, sheet(walk([(0, 0, 0, 255)])))),
        ("run_32x32", enlarged(sheet(walk(OTHER_COLOURS)))),
        ("run@2x_32x32", enlarged(sheet(walk()))),
    ],
)
def test_what_is_meant_passes(name, picture):
    save_hero(picture, name)
    assert slips() == []


@pytest.mark.parametrize(
    ("rule", "slip"), [("lost-transparency", lambda frame: on(WHITE, frame)), ("wrong-scale", enlarged)]
)
@pytest.mark.parametrize("odd", [0, 2])
def test_one_file_of_a_series_is_told_once(rule, slip, odd):
    save_series("art/run", [slip(frame) if i == odd else frame for i, frame in enumerate(walk())])
    assert found() == [(rule, f"run_{odd + 1}.png")]


@pytest.mark.parametrize("factor", [2, 3, 4])
def test_a_sheet_larger_than_its_name_says(factor):
    save("art/run_16x16.png", enlarged(sheet(walk()), factor))
    assert found() == [("wrong-scale", "run_16x16.png")]
    assert f"1/{factor} of this size, 64x16" in warnings()[0]["hint"]
    assert found(f"--cell {16 * factor}x{16 * factor}") == []


def test_allowing_the_scale_shows_what_the_cells_cut():
    save("art/run_16x16.png", enlarged(sheet(walk())))
    assert ("cut-through", "run_16x16.png") in found("--allow wrong-scale --cell 16x16")


def test_a_character_that_is_enlarged_throughout_passes():
    for name in ("idle", "jump", "run"):
        save(f"art/{name}_32x32.png", enlarged(sheet(walk())))
    assert found() == []


@pytest.mark.parametrize(
    ("rule", "name", "picture"),
    [
        ("lost-transparency", "run_16x16", on(WHITE, sheet(walk()))),
        ("wrong-scale", "run_32x32", enlarged(sheet(walk()))),
    ],
)
class TestAmongSiblings:
    def test_the_finding_is_the_same_for_one_sprite(self, rule, name, picture):
        save_hero(picture, name)
        assert found() == [(rule, f"{name}.png")]
        assert warnings("--sprite hero/run") == warnings()
        assert found("--sprite hero/idle") == []

    def test_a_part_of_a_joined_sprite(self, rule, name, picture):
        save_hero(picture, name)
        assert found("--join folder") == [(rule, f"{name}.png")]

    def test_the_preview_page_has_it(self, rule, name, picture):
        save_hero(picture, name)
        celmill("preview art -o page.html")
        with open("page.html", encoding="utf-8") as page:
            assert f'"{rule}"' in page.read()

    def test_the_editor_has_it(self, rule, name, picture):
        save_hero(picture, name)
        with Editor("art") as editor:
            reviews = [editor.ask("review", sprites=[each])["reviews"][0] for each in ("hero/run", "hero/idle")]
        assert [[each["rule"] for each in review["findings"]] for review in reviews] == [[rule], []]

    def test_it_can_be_allowed_or_accepted(self, rule, name, picture):
        save_hero(picture, name)
        celmill("check art --strict", status=1)
        celmill(f"check art --strict --allow {rule}")
        celmill("check art --write-baseline known.json")
        celmill("check art --strict --baseline known.json")
        write("celmill.json", {"art": "art", "sprites": {"hero/run": {"allow": [rule]}}})
        celmill("check --strict")


def test_settings_that_paint_or_enlarge_one_sheet_are_meant():
    save_hero(sheet(walk()))
    for section in ({"background": "ffffff"}, {"scale": 2}, {"scale": 2, "crop": True}):
        write("celmill.json", {"art": "art", "sprites": {"hero/run": section}})
        assert celmill("check").rules == []


def test_a_sheet_enlarged_under_godots_regions_is_told_once():
    godot_project("art")
    regions = "".join(
        f'[sub_resource type="AtlasTexture" id="a{i}"]\natlas = ExtResource("1")\nregion = Rect2({16 * i}, 0, 16, 16)\n'
        for i in range(4)
    )
    frames = ", ".join(f'{{"duration": 1.0, "texture": SubResource("a{i}")}}' for i in range(4))
    write(
        "art/hero.tres",
        '[gd_resource type="SpriteFrames" format=3]\n[ext_resource type="Texture2D" path="res://hero.png" id="1"]\n'
        f'{regions}[resource]\nanimations = [{{"frames": [{frames}], "loop": true, "name": &"run", "speed": 10.0}}]\n',
    )
    save("art/hero.png", sheet(walk()))
    assert found() == []
    save("art/hero.png", enlarged(sheet(walk())))
    assert found() == [("wrong-scale", "hero.png")]
    assert "hero.tres:" in celmill("check art").stderr


def test_a_sheet_enlarged_under_unitys_rectangles_is_told_once():
    unity_project("art")
    slices = "".join(
        f"    - name: hero_{i}\n      rect: {{x: {16 * i + 4}, y: 2, width: {8 + i % 2}, height: 12}}\n"
        f"      internalID: {i + 1}\n"
        for i in range(4)
    )
    write(
        "art/Assets/walk.png.meta",
        f"guid: {'a' * 32}\nTextureImporter:\n  spriteMode: 2\n  textureType: 8\n"
        f"  spriteSheet:\n    sprites:\n{slices}",
    )
    save("art/Assets/walk.png", sheet(walk()))
    assert found() == []
    save("art/Assets/walk.png", enlarged(sheet(walk())))
    assert found() == [("wrong-scale", "walk.png")]
