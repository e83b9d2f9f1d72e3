"""Every kind of file gives the same sprite."""

import random
import shutil
import struct
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin
from support import aseprite
from support.art import (
    BLUE,
    CLEAR,
    GREEN,
    RED,
    WHITE,
    all_pixels,
    blob,
    blobs,
    drawn,
    from_rows,
    loaded,
    pixels,
    save,
    sheet,
    speckled,
)
from support.tool import SAMPLES, celmill, frames_at, inspect, shapes, tree, write


def animations(*parts):
    [sprite] = inspect(*parts).values()
    return sprite["animations"]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("BMP", "RGB"), ("BMP", "P"), ("TGA", "RGBA"), ("PPM", "RGB"), ("PPM", "L"), ("PPM", "1"), ("GIF", "P")],
)
def test_content_decides_the_format(kind, mode):
    picture = save(
        "art/a.png", speckled(random.Random(1), (11, 7), [RED, WHITE, BLUE]).convert("RGB").convert(mode), kind
    )
    assert all_pixels(loaded("art --cell 11x7")["a"]) == [pixels(picture)]


def test_plain_pnm_and_jpeg():
    write("art/a.pgm", "P2 # grey\n2 1\n15\n0 15\n")
    save("art/b.jpg", Image.new("RGB", (9, 9), (200, 100, 50)), quality=98)
    art = loaded()
    assert list(art["a"][0].getdata()) == [(0, 0, 0, 255), WHITE]
    assert art["b"][0].getpixel((4, 4)) == pytest.approx((200, 100, 50, 255), abs=2)


def test_gamma_is_ignored_and_no_colour_chunk_is_written():
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", struct.pack(">I", 100_000))
    save("plain/a.png", Image.new("L", (4, 4), 128))
    save("gamma/a.png", Image.new("L", (4, 4), 128), pnginfo=gamma)
    celmill("build plain -o one")
    celmill("build gamma -o two")
    assert tree("one") == tree("two")
    assert b"gAMA" not in tree("two")["a.png"]


def one_pixel_frames(disposal):
    """A 2x1 GIF: red on the left, green on the right with that disposal, and then blue on the left."""

    def frame(x, index, how, delay):
        codes = 4 | index << 3 | 5 << 6
        return struct.pack("<4BHBB", 0x21, 0xF9, 4, how << 2, delay, 0, 0) + struct.pack(
            "<B4HBBBHB", 0x2C, x, 0, 1, 1, 0, 2, 2, codes, 0
        )

    head = b"GIF89a" + struct.pack("<HHBBB", 2, 1, 0x81, 0, 0) + bytes([0, 0, 0, *RED[:3], *GREEN[:3], *BLUE[:3]])
    return head + frame(1, 1, 1, 0) + frame(1, 2, disposal, 2) + frame(0, 3, 1, 30) + b";"


@pytest.mark.parametrize(("disposal", "left_behind"), [(1, GREEN), (2, CLEAR), (3, RED)])
def test_gif_plays_as_in_a_browser(disposal, left_behind):
    write("art/a.gif", one_pixel_frames(disposal))
    assert [list(frame.getdata()) for frame in loaded()["a"]] == [[CLEAR, RED], [CLEAR, GREEN], [BLUE, left_behind]]
    assert animations()["default"]["durations"] == [100, 20, 300]
    assert animations()["default"]["mode"] == "once"


def test_apng_keeps_frames_and_delays():
    frames = blobs(3)
    save("art/a.png", frames[0], save_all=True, append_images=frames[1:], duration=[100, 250, 50])
    assert all_pixels(loaded()["a"]) == all_pixels(frames)
    assert animations()["default"] | {"rate": [20, 1], "holds": [2, 5, 1], "mode": "loop"} == animations()["default"]
    assert animations("art --fps 4")["default"] == {"frames": [0, 1, 2], "fps": 4, "mode": "loop"}


@pytest.fixture
def layered():
    layers = [aseprite.layer("body"), aseprite.layer("gear", group=True), aseprite.layer("hat", level=1, opacity=128)]
    layers.append(aseprite.layer("sketch", visible=False))
    cels = [aseprite.cel(0, (1, 1), RED), aseprite.cel(2, (1, 1), BLUE, at=(1, 0)), aseprite.cel(3, (2, 1), GREEN * 2)]
    tags = aseprite.tags(("back", 0, 2, 1, 0), ("sway", 0, 2, 2, 0), ("twice", 1, 2, 0, 2))
    box = aseprite.slice_of("hit", (1, 0, 1, 1), (0, 0, 1, 1), (0, 1))
    frames = [(100, [*layers, tags, box, *cels]), (200, [aseprite.linked_cel(0, 0)]), (100, [])]
    write("art/hero.ase", aseprite.document((2, 1), frames))


def test_aseprite_layers_and_linked_cels(layered):
    assert [list(frame.getdata()) for frame in loaded()["hero"]] == [
        [RED, (0, 0, 255, 128)],
        [RED, CLEAR],
        [CLEAR, CLEAR],
    ]
    assert list(loaded("art --layer sketch")["hero"][0].getdata()) == [GREEN, GREEN]
    assert list(loaded("art --layer 'gear/*'")["hero"][0].getdata()) == [CLEAR, (0, 0, 255, 128)]
    assert "did you mean 'body'" in celmill("build art --layer bdy", status=1).stderr


def test_aseprite_tags_and_slices(layered):
    assert frames_at(range(50, 800, 100), "art") == {
        ("hero", "back"): [2, 1, 1, 2, 1, 1, 0, 2],
        ("hero", "sway"): [0, 1, 1, 2, 1, 1, 2, 0],
        ("hero", "twice"): [1, 1, 2, 1, 1, 2, 2, 2],
    }
    hero = inspect("art --scale 2")["hero"]
    assert (hero["pivot"], hero["boxes"]["hit"]) == ({"x": 2, "y": 2}, {"x": 2, "y": 0, "w": 2, "h": 2})


def test_aseprite_tilemap_with_flips():
    tiles = aseprite.tileset((2, 2), 2, CLEAR * 4 + RED + GREEN + CLEAR * 2)
    cel = aseprite.tilemap_cel(0, (4, 1), [1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29])
    write("art/a.ase", aseprite.document((8, 2), [(100, [tiles, aseprite.layer("floor", tileset=0), cel])]))
    expected = [[RED, GREEN, GREEN, RED, CLEAR, CLEAR, RED, CLEAR], [CLEAR] * 4 + [RED, GREEN, GREEN, CLEAR]]
    assert pixels(loaded()["a"][0]) == pixels(from_rows(expected))


# What each mode makes of 51 over 153, by the W3C's formulas.
@pytest.mark.parametrize(
    ("mode", "grey"),
    {
        1: 31,
        2: 173,
        3: 92,
        4: 51,
        5: 153,
        6: 191,
        7: 0,
        8: 61,
        9: 116,
        10: 102,
        11: 143,
        14: 153,
        15: 51,
        16: 204,
        17: 102,
        18: 255,
    }.items(),
)
def test_aseprite_blend_modes(mode, grey):
    chunks = [
        aseprite.layer("a"),
        aseprite.layer("b", blend=mode),
        aseprite.cel(0, (1, 1), [153, 255]),
        aseprite.cel(1, (1, 1), [51, 255]),
    ]
    write("art/a.ase", aseprite.document((1, 1), [(100, chunks)], depth=16))
    assert loaded()["a"][0].getpixel((0, 0)) == pytest.approx((grey, grey, grey, 255), abs=1)


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


@pytest.mark.parametrize("form", ["hash", "array", "xml"])
def test_atlas_with_trimmed_and_rotated_regions(form):
    part, whole = drawn("### #..", RED), blob(0)
    page = Image.new("RGBA", (10, 8))
    page.paste(whole)
    page.paste(part.transpose(Image.ROTATE_270), (8, 0))
    save("art/pack.png", page)
    turned = {
        "frame": rect(8, 0, 3, 2),
        "rotated": True,
        "spriteSourceSize": rect(4, 5, 3, 2),
        "sourceSize": {"w": 8, "h": 8},
    }
    regions = {"run_2.png": turned, "run_1.png": {"frame": rect(0, 0, 8, 8)}}
    listed = [{"filename": name, **region} for name, region in regions.items()]
    xml = """<TextureAtlas imagePath="sheet.png"><SubTexture name="run_1.png" x="0" y="0" width="8" height="8"/>
      <SubTexture name="run_2.png" x="8" y="0" width="2" height="3" rotated="true" frameX="-4" frameY="-5"
                  frameWidth="8" frameHeight="8"/></TextureAtlas>"""
    write("art/pack.xml", xml) if form == "xml" else write(
        "art/pack.json", {"frames": regions if form == "hash" else listed}
    )
    untrimmed = Image.new("RGBA", (8, 8))
    untrimmed.paste(part, (4, 5))
    assert {name: all_pixels(frames) for name, frames in loaded().items()} == {
        "pack/run": all_pixels([whole, untrimmed])
    }


def test_lists_of_rectangles():
    frames = blobs(4)
    save("art/pack.png", sheet(frames))
    write("art/pack.txt", "idle = 0 0 8 8\nrun 8 0 8 8 3\n")
    assert all_pixels(loaded()["pack/run"]) == all_pixels(frames[1:])
    assert shapes()["pack/idle"] == (8, 8, 1)


@pytest.mark.parametrize("blank", [1, 2])
def test_tag_keeps_its_blank_frames(blank):
    save("art/a.png", sheet([Image.new("RGBA", (8, 8)) if index == blank else blob(index) for index in range(3)]))
    frames = [{"frame": rect(8 * index, 0, 8, 8), "duration": 100} for index in range(3)]
    write(
        "art/a.json", {"frames": frames, "meta": {"image": "a.png", "frameTags": [{"name": "go", "from": 0, "to": 2}]}}
    )
    celmill("build art --pack tight --trim")
    assert animations("out")["go"]["frames"] == [0, 1, 2]


def test_tiled_tileset_gives_its_grid_and_animations():
    save("art/images/water.png", sheet(blobs(3), margin=1, spacing=2))
    frames = '<frame tileid="2" duration="100"/><frame tileid="0" duration="300"/>'
    head = '<tileset tilewidth="8" tileheight="8" margin="1" spacing="2"><image source="images/water.png"/>'
    write("art/water.tsx", f'{head}<tile id="0" type="wave"><animation>{frames}</animation></tile></tileset>')
    assert shapes() == {"water": (8, 8, 3)}
    assert frames_at([50, 150, 350, 450], "art") == {("water", "wave"): [2, 0, 0, 2]}


def test_flipper_folder_gives_order_rate_and_dark_ink():
    for number in range(3):
        save(f"art/dolphin/frame_{number}.png", drawn("#. .#", (0, 0, 0, 255), WHITE))
    write("art/dolphin/meta.txt", "Filetype: Flipper Animation\r\nFrames order: 0 2 2 1\r\nFrame rate: 4\r\n")
    dolphin = inspect()["dolphin"]
    assert (dolphin["ink"], dolphin["animations"]) == (
        "dark",
        {"default": {"frames": [0, 2, 2, 1], "fps": 4, "mode": "loop"}},
    )


def test_pixel_strings_in_both_forms_and_any_key_order():
    write("art/ghost.pixels.json", {"pixel_string": "0110", "h": 2, "w": 2})
    write(
        "art/more.json",
        {"dot": {str(n): {"w": 2, "h": 1, "pixel_string": "01" if n == 10 else "10"} for n in (10, *range(1, 10))}},
    )
    art = loaded()
    assert pixels(art["ghost"][0]) == pixels(drawn(".# #."))
    assert all_pixels(art["dot"]) == all_pixels([drawn("#.")] * 9 + [drawn(".#")])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Frames order: 0 7\nFrame rate: 4", "frame_7"),
        ("Frames order: 0 x\nFrame rate: 4", "'x'"),
        ("Frames order: 0", "frame rate"),
    ],
)
def test_faulty_flipper_meta_names_itself(text, said):
    save("art/frame_0.png", blob(0))
    write("art/meta.txt", f"Filetype: Flipper Animation\n{text}")
    result = celmill("build art", status=1)
    assert result.stderr.startswith("art/meta.txt: error: ")
    assert said in result.stderr


@pytest.mark.parametrize("name", ["aseprite", "phaser", "pixi"])
def test_pivot_of_another_tools_atlas_is_kept(name):
    celmill(f"build {SAMPLES}/art/flame.png --to {name} --pivot 3,13")
    assert [each["pivot"] for each in inspect(f"out/{name}").values()] == [{"x": 3, "y": 13}]


@pytest.mark.parametrize("name", ["aseprite", "phaser", "pixi", "tiled", "apng", "gif"])
def test_our_own_exports_read_back(name):
    frames = all_pixels(loaded(SAMPLES / "art/flame.png")["flame"])
    celmill(f"build {SAMPLES}/art/flame.png --to {name} --pack tight --trim --padding 1")
    shutil.copytree(Path("out") / name, "art")
    assert [all_pixels(each) for each in loaded().values()] == [frames]
