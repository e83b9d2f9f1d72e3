"""Atlases at several scales, by name, with companions, in fewer colours, and in the fewest bytes."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.art import (
    BLUE,
    CLEAR,
    RED,
    all_pixels,
    blob,
    blobs,
    loaded,
    pixels,
    rebuilt,
    save,
    save_series,
    sheet,
    speckled,
)
from support.tool import celmill, read_json, tree, write


def painted(colour=None, size=48, seed=0):
    """A disc with a soft edge."""
    y, x = np.mgrid[0:size, 0:size]
    array = np.dstack([x * 5 % 256, (y * 5 + seed * 9) % 256, (x + y) * 2 % 256, x]).astype(np.uint8)
    if colour:
        array[..., :3] = colour
    array[..., 3] = np.clip((size * 0.45 - np.hypot(x - size / 2, y - size / 2)) * 90, 0, 255)
    array[array[..., 3] == 0] = 0
    return Image.fromarray(array)


def colours_of(picture):
    return {colour for _, colour in picture.convert("RGBA").getcolors(1 << 24)}


def premultiplied(picture):
    return np.array(picture.convert("RGBa"), int)


@pytest.mark.parametrize(("scale", "side"), [("1.5", 24), ("0.75", 12), ("5/4", 20), ("0.5", 8), ("0.001", 1)])
def test_pixel_art_stays_crisp_at_any_scale(scale, side):
    frame = save("art/a.png", speckled(random.Random(1), (16, 16), [RED, BLUE, CLEAR]))
    [made] = loaded(f"art --cell whole --scale {scale}")["a"]
    # Each pixel is the one under its centre.
    # A centre on the line between two pixels may take either.
    centres = (2 * np.arange(side) + 1) * frame.width
    sides = [(centres - 1) // (2 * side), centres // (2 * side)]
    nearest = np.array([np.array(frame)[rows][:, columns] for rows in sides for columns in sides])
    assert (nearest == np.array(made)).all(axis=-1).any(axis=0).all()


@pytest.mark.parametrize(("scale", "method"), [(0.5, Image.BOX), (0.25, Image.BOX), (1.5, Image.BILINEAR)])
def test_painted_art_is_filtered_as_pillow_does_with_no_dark_fringe(scale, method):
    frame = save("art/a.png", painted())
    save("art/white.png", painted((255, 255, 255)))
    made = loaded(f"art --cell whole --scale {scale}")
    theirs = frame.convert("RGBa").resize((int(48 * scale),) * 2, method)
    assert np.abs(premultiplied(made["a"][0]) - np.array(theirs, int)).max() <= 2
    assert {colour[:3] for colour in colours_of(made["white"][0]) if colour[3]} == {(255, 255, 255)}


def test_painted_art_is_smoothed_unless_it_grows_by_a_whole_factor():
    frame = save("art/a.png", painted())
    for scale, side, is_nearest in (("2", 96, True), ("1/3", 16, False)):
        nearest = [pixels(frame.resize((side, side), Image.NEAREST))]
        flags = f"art --cell whole --scale {scale}"
        assert (all_pixels(loaded(flags)["a"]) == nearest) == is_nearest
        assert all_pixels(loaded(f"{flags} --resample smooth")["a"]) != nearest
        assert all_pixels(loaded(f"{flags} --resample nearest")["a"]) == nearest


@pytest.mark.parametrize("scale", ["0.5", "1/2", "0.75", "1.5"])
def test_resized_pixel_art_keeps_both_sides_of_its_border(scale):
    button = Image.new("RGBA", (24, 16), "red")
    button.paste("blue", (1, 1, 23, 15))
    save("art/a.png", button)
    made = np.array(loaded(f"art --cell whole --scale {scale}")["a"][0])
    assert (made == made[::-1, ::-1]).all()
    assert (made[0] == (255, 0, 0, 255)).all() and (made[:, 0] == (255, 0, 0, 255)).all()


def test_a_thin_figure_in_the_middle_survives_halving():
    pole = Image.new("RGBA", (16, 16))
    pole.paste("red", (7, 0, 9, 16))
    save("art/a.png", pole)
    assert loaded("art --cell whole --scale 0.5")["a"][0].getbbox() == (3, 0, 5, 8)


@pytest.mark.parametrize(
    "flag", ["--scale 0", "--scale -1", "--scale 1/0", "--scale 1.x", "--variants ,", "--variants 1,0"]
)
def test_a_scale_is_a_positive_number(flag):
    assert celmill(f"build art {flag}", status=2).rules == ["bad-setting"]


def test_each_format_is_written_at_each_scale_with_its_geometry():
    frames = save_series("art/a", [Image.new("RGBA", (16, 12), colour) for colour in (RED, BLUE)])
    write(
        "celmill.json",
        {"art": "art", "variants": [1, 0.5, 2], "sprites": {"a": {"pivot": "8,12", "boxes": {"hit": [2, 4, 6, 8]}}}},
    )
    flags = "--to atlas,aseprite,phaser,pixi,godot,godot3,libgdx,love --padding 3 --resample smooth"
    celmill(f"build {flags} --strict")
    celmill(f"build {flags} --variants 1 -o plain")
    assert {name: data for name, data in tree("out").items() if "@" not in name} == tree("plain")
    assert len(tree("out")) == 3 * len(tree("plain"))
    half = read_json("out/a@0.5x.json")
    assert (half["scale"], half["pages"][0]["image"]) == (0.5, "a@0.5x.png")
    assert [frame["x"] for frame in half["sprites"]["a"]["frames"]] == [0, 11]
    assert half["sprites"]["a"]["pivot"] == {"x": 4, "y": 6}
    assert half["sprites"]["a"]["boxes"] == {"hit": {"x": 1, "y": 2, "w": 3, "h": 4}}
    assert all_pixels(rebuilt("out/a@2x.json")["a"]) == all_pixels(frame.resize((32, 24)) for frame in frames)
    assert read_json("out/pixi/a@0.5x.json")["meta"]["scale"] == 0.5
    assert read_json("out/aseprite/a@0.5x.json")["meta"]["scale"] == "0.5"
    assert read_json("out/phaser/a@2x.json")["textures"][0]["scale"] == 2
    assert read_json("out/libgdx/a@2x.json")["scale"] == 2
    assert "metadata/scale = 0.5\n" in Path("out/godot/a@0.5x.tres").read_text()


def test_frames_of_a_sheet_do_not_bleed_into_each_other():
    save("art/a.png", sheet([Image.new("RGBA", (9, 9), colour) for colour in (RED, BLUE)]))
    celmill("build art --cell 9 --variants 0.6,1.7 --resample smooth")
    for scale in (0.6, 1.7):
        assert [colours_of(frame) for frame in rebuilt(f"out/a@{scale}x.json")["a"]] == [{RED}, {BLUE}]


@pytest.mark.parametrize(
    ("group", "rest"),
    [
        ("sprite", {"a": ["a"], "x_b": ["x/b"]}),
        ("folder", {"sprites": ["a"], "x": ["x/b"]}),
        ("all", {"sprites": ["a", "x/b"]}),
    ],
)
def test_atlas_name_gathers_sprites_whatever_the_rest_do(group, rest):
    for seed, name in enumerate(["a", "icon", "x/b", "x/icon"]):
        save(f"art/{name}.png", blob(seed))
    write(
        "celmill.json",
        {
            "art": "art",
            "atlas": group,
            "to": "atlas,meta",
            "sprites": {"*icon": {"atlas-name": "ui"}, "x/icon": {"atlas-name": "ui"}},
        },
    )
    for flags in ("--sprite icon", ""):
        celmill(f"build {flags}")
        assert list(rebuilt("out/ui.json")) == ["icon", "x/icon"]
    assert {path.stem: list(rebuilt(path)) for path in Path("out").glob("*.json")} == rest | {"ui": ["icon", "x/icon"]}


def swapped(picture):
    r, g, b, a = picture.split()
    return Image.merge("RGBA", (b, r, g, a))


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--pack tight --trim --extrude 1 --max-size 24",
        "--crop --scale 2 --rotate 90 --flip x --canvas 30x30",
        "--join folder --merge-equal",
        "--variants 0.5,1.5",
    ],
)
def test_a_companion_has_the_layout_of_its_picture(flags):
    frames = [*blobs(3, (8, 10)), blob(0, (8, 10))]
    for suffix, paint in (("", lambda frame: frame), ("_glow", swapped)):
        save(f"art/set/sheet{suffix} (8x10).png", paint(sheet(frames, 3)))
        save_series(f"art/set/run{suffix}", map(paint, frames))
        for number, frame in enumerate(frames, 1):
            save(f"art/set/jump_{number}{suffix}.png", paint(frame))
    celmill(f"build art --atlas all --companions glow {flags}")
    celmill(f"build art --atlas all --exclude *_glow* -o plain {flags}")
    assert {name: data for name, data in tree("out").items() if re.fullmatch(r"sprites[^_]*png", name)} == {
        name: data for name, data in tree("plain").items() if name.endswith("png")
    }
    pages = [page for path in Path("out").glob("*.json") for page in read_json(path)["pages"]]
    assert pages
    for page in pages:
        assert pixels(f"out/{page['companions']['glow']}") == pixels(
            swapped(Image.open(f"out/{page['image']}").convert("RGBA"))
        )


def test_frames_whose_companions_differ_are_not_merged_and_a_missing_normal_is_flat():
    save_series("art/a", [blob(0)] * 2)
    normals = save_series("art/a_normal", [blob(1), blob(2)])
    save("art/button_normal.png", blob(3))
    celmill("build art --atlas all --pack tight --merge-equal --companions normal --to atlas,phaser --colors 2")
    assert read_json("out/phaser/sprites.json")["textures"][0]["normalMap"] == "sprites_normal.png"
    Path("out/sprites_normal.png").replace("out/sprites.png")
    made = rebuilt("out/sprites.json")
    assert all_pixels(made["a"]) == all_pixels(normals)
    assert colours_of(made["button_normal"][0]) == {(128, 128, 255, 255)}


def test_a_tile_that_tiled_needs_twice_has_its_companion_twice():
    save_series("art/a", blobs(2))
    first, second = save_series("art/a_normal", [blob(5), blob(6)])
    write("celmill.json", {"art": "art", "sprites": {"a": {"animations": {"one": "0", "both": "0-1"}}}})
    celmill("build --companions normal --to tiled")
    assert pixels("out/tiled/a_normal.png") == pixels(sheet([first, second, first]))


def test_a_companion_is_an_input_and_must_fit():
    save("art/a.png", blob(0))
    assert celmill("build art/a.png --companions normal").rules == ["ignored-setting"]
    for seed in (1, 2):
        normal = save("art/a_normal.png", blob(seed))
        celmill("build art/a.png --companions normal")
        assert pixels("out/a_normal.png") == pixels(normal)
    save("art/a_normal.png", blob(1, (9, 8)))
    assert "art/a_normal.png: error: it is 9x8" in celmill("build art --companions normal", status=1).stderr
    save_series("series/b", blobs(2))
    save("series/b_1_normal.png", blob(5))
    assert "b_2.png: error: it has no normal" in celmill("build series --companions normal", status=1).stderr


@pytest.mark.parametrize("flags", ["", "--bleed", "--premultiply", "--optimize"])
def test_colors_makes_a_smaller_indexed_page_that_is_close(flags):
    save_series("art/a", [painted(seed=seed) for seed in range(3)])
    celmill(f"build art -o full {flags}")
    assert celmill(f"build art --colors 64 {flags}").rules == []
    page, full = Image.open("out/a.png"), Image.open("full/a.png").convert("RGBA")
    assert page.mode == "P" and 16 < len(colours_of(page)) <= 64
    assert flags == "--optimize" or Path("out/a.png").stat().st_size < Path("full/a.png").stat().st_size
    ours = page.convert("RGBA")
    theirs = full.quantize(32 if flags == "--bleed" else 64, Image.FASTOCTREE).convert("RGBA")
    error = [np.square(premultiplied(each) - premultiplied(full)).mean() for each in (ours, theirs)]
    assert error[0] < error[1]
    assert not np.array(ours)[np.array(full)[..., 3] == 0, 3].any()


def lined(mode):
    picture = Image.new("RGBA", (61, 40), RED)
    ImageDraw.Draw(picture).line([0, 0, 60, 30], BLUE)
    return picture.convert(mode)


@pytest.mark.parametrize(
    "picture",
    [
        painted(),
        painted().convert("RGB"),
        painted().convert("LA"),
        painted().convert("L"),
        lined("RGBA"),
        blob(0, (33, 9)),
        blob(0, (3, 3)),
    ],
    ids=["rgba", "rgb", "grey-alpha", "grey", "two", "three", "tiny"],
)
def test_optimize_keeps_the_pixels_and_is_no_larger_than_pillows(picture):
    save("art/a.png", picture, optimize=True)
    celmill("build art --cell whole -o quick")
    celmill("build art --cell whole --to atlas,meta --optimize")
    assert pixels("out/a.png") == pixels(picture)
    assert tree("out")["a.png"] == tree("out")["meta/a.png"]
    assert len(tree("out")["a.png"]) <= min(len(tree(folder)["a.png"]) for folder in ("art", "quick"))


@pytest.mark.parametrize("group", ["sprite", "folder", "all"])
def test_a_joined_sprite_is_one_godot_resource_with_plain_names(group):
    for name in ("cast/hero/idle", "cast/hero/run", "cast/slime/idle"):
        save_series(f"art/{name}", blobs(2))
    celmill(f"build art --join folder --atlas {group} --to godot,godot3 --strict")
    for folder in ("godot", "godot3"):
        texts = {path.stem: path.read_text() for path in Path("out", folder).glob("*.tres")}
        names = {stem: re.findall(r'"name": &?"(.*)"', text) for stem, text in texts.items()}
        assert names == {"cast_hero": ["idle", "run"], "cast_slime": ["idle"]}
        assert Path("out", folder, re.search(r'path="(.*?)"', texts["cast_hero"])[1]).exists()
