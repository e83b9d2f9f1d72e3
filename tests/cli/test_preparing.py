"""What resizing, joining and leaving out frames must keep."""

import random
from pathlib import Path

import pytest
from PIL import Image
from support.art import BLUE, RED, WHITE, all_pixels, blob, blobs, loaded, pixels, rebuilt, save, sheet
from support.maps import layer, tileset, tmx
from support.tool import celmill, read_json, write


def noise(side):
    return Image.frombytes("RGB", (side, side), random.Random(side).randbytes(3 * side * side)).convert("RGBA")


@pytest.mark.parametrize("spellings", [("1/2", "0.5", "2/4"), ("1/3", "2/6"), ("2", "2.0", "4/2")])
def test_equal_scales_give_equal_pixels(spellings):
    save("art/a.png", noise(40))
    first, *others = [loaded(f"art --cell whole --scale {scale}")["a"][0] for scale in spellings]
    assert [(each.size, pixels(each)) for each in others] == [(first.size, pixels(first))] * len(others)


@pytest.mark.parametrize("scale", ["1", "0.5"])
def test_whole_variant_of_painted_art_repeats_its_pixels(scale):
    save("art/a.png", noise(40))
    celmill(f"build art --cell whole --scale {scale} --variants 1,2")
    plain = Image.open("out/a.png").convert("RGBA")
    assert pixels("out/a@2x.png") == pixels(plain.resize((2 * plain.width,) * 2, Image.NEAREST))


@pytest.mark.parametrize("flags", ["--merge-equal", "--drop-unused --frames 2", "--drop-unused --frames 2 --crop"])
def test_tiles_keep_their_numbers(flags):
    tiles = [Image.new("RGBA", (8, 8), RED)] * 2 + [Image.new("RGBA", (8, 8))]
    tiles[2].paste(BLUE, (2, 2, 4, 4))
    save("art/a.png", sheet(tiles))
    assert all_pixels(loaded(f"art --cell 8 --kind tiles {flags}")["a"]) == all_pixels(tiles)
    assert "ignored-setting" in celmill(f"build art --cell 8 --kind tiles {flags}").rules


def test_joined_parts_are_enlarged_to_the_highest_atlas_scale():
    small, large = blob(0), blob(1, (16, 16))
    for name, picture, scale in (("idle", small, "0.5"), ("run", large, "1")):
        save(f"art/{name}.png", picture)
        frame = {"frame": {"x": 0, "y": 0, "w": picture.width, "h": picture.height}}
        write(f"art/{name}.json", {"frames": {name: frame}, "meta": {"image": f"{name}.png", "scale": scale}})
    write("celmill.json", {"art": "art", "sprites": {"hero": {"from": ["idle*", "run*"]}}})
    celmill("build --to atlas,pixi --strict")
    assert all_pixels(rebuilt("out/hero.json")["hero"]) == all_pixels([small.resize((16, 16), Image.NEAREST), large])
    assert float(read_json("out/pixi/hero.json")["meta"]["scale"]) == 1


@pytest.mark.parametrize(
    ("attributes", "normal"),
    [
        ('flipX="true"', (56, 100)),
        ('flipY="true"', (200, 156)),
        ('flipX="true" flipY="true"', (56, 156)),
        ('rotated="true"', (200, 100)),
    ],
)
def test_normals_of_an_atlas_region_follow_a_mirror_but_not_the_packers_turn(attributes, normal):
    save("art/a.png", blobs(1)[0])
    save("art/a_normal.png", Image.new("RGBA", (8, 8), (200, 100, 220, 255)))
    region = f'<SubTexture name="a" x="0" y="0" width="8" height="8" {attributes}/>'
    write("art/a.xml", f'<TextureAtlas imagePath="a.png">{region}</TextureAtlas>')
    celmill("build art --companions normal --atlas all")
    assert Image.open("out/sprites_normal.png").convert("RGBA").getpixel((4, 4)) == (*normal, 220, 255)


def test_map_keeps_the_palette_order_of_its_tileset():
    picture = Image.frombytes("P", (4, 2), bytes([0, 1, 2, 2] * 2))
    picture.putpalette([value for colour in (WHITE, RED, BLUE) for value in colour[:3]])
    save("art/tiles.png", picture, optimize=False)
    write("art/level.tmx", tmx((2, 2), tileset("tiles.png", (2, 2)), layer("ground", [[2, 1]])))
    celmill("build art/level.tmx --to header --layout indexed")
    palette = Path("out/sprites/level.h").read_text().upper()
    assert palette.index("0XFFFF") < palette.index("0XF800") < palette.index("0X001F")
