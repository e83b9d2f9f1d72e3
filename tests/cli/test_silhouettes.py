"""Which art is one colour on transparency, and the note for a sprite that a device would not show."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.art import BLACK, drawn, loaded, save, save_series
from support.tool import celmill, read_json

COLOURS = [(35, 31, 32), (0, 0, 90), (60, 10, 45), (110, 110, 110), (230, 40, 10), (245, 245, 250)]
FILTERS = [Image.BOX, Image.BILINEAR, Image.HAMMING, Image.BICUBIC, Image.LANCZOS]


def icon(colour, matte=(0, 0, 0), side=128):
    """A ring, a block and a thin line."""
    picture = Image.new("RGBA", (128, 128), (*matte, 0))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((8, 8, 119, 119), outline=colour, width=14)
    draw.rectangle((40, 40, 79, 71), colour)
    draw.line((30, 95, 100, 80), colour, 4)
    return picture.resize((side, side), Image.NEAREST)


def resized_straight(picture, side, method):
    """Pillow premultiplies. Other programs resize each channel alone, which mixes in the colour under clear pixels."""
    return Image.merge("RGBA", [band.resize((side, side), method) for band in picture.split()])


def lit(flags=""):
    celmill(f"build art --to pixels {flags}")
    return {name: frames["1"]["pixel_string"] for name, frames in read_json("out/pixels.json").items()}


def shape(picture):
    return "".join(map(str, (np.array(picture)[..., 3] >= 128).astype(int).flat))


@pytest.mark.parametrize("method", FILTERS)
@pytest.mark.parametrize(("before", "after"), [(128, 16), (128, 32), (128, 50), (24, 96)])
def test_resampled_colour_is_still_a_silhouette(method, before, after):
    art = {}
    for colour in COLOURS:
        name = bytes(colour).hex()
        art[f"{name}_premultiplied"] = icon(colour, side=before).resize((after, after), method)
        for word, matte in {"black": (0, 0, 0), "white": (255, 255, 255), "magenta": (255, 0, 255)}.items():
            art[f"{name}_over_{word}"] = resized_straight(icon(colour, matte, before), after, method)
    for name, picture in art.items():
        save(f"art/{name}.png", picture)
    # No pixel reaches this threshold, so only a silhouette is lit.
    found = lit(f"--cell {after}x{after} --series off --threshold 255")
    assert [name for name, picture in art.items() if found[name] != shape(picture)] == []


@pytest.mark.parametrize("flag", ["--scale 1/2", "--scale 3", "--fit 23x23"])
def test_our_own_resizing_keeps_a_silhouette(flag):
    save("art/sharp.png", icon(COLOURS[0]).resize((48, 48), Image.LANCZOS))
    save("art/fringed.png", resized_straight(icon(COLOURS[0], (255, 255, 255)), 48, Image.BILINEAR))
    flags = f"--cell 48x48 {flag}"
    assert lit(flags) == {name: shape(frames[0]) for name, frames in loaded(f"art {flags}").items()}


@pytest.mark.parametrize("method", [Image.NEAREST, Image.BILINEAR, Image.LANCZOS])
@pytest.mark.parametrize("inner", [(52, 52, 52), (28, 28, 28), (40, 56, 40)])
def test_two_close_shades_are_no_silhouette(method, inner):
    picture = Image.new("RGBA", (128, 128))
    ImageDraw.Draw(picture).ellipse((8, 8, 119, 119), (40, 40, 40))
    ImageDraw.Draw(picture).rectangle((48, 48, 79, 79), inner)
    small = save("art/a.png", picture.resize((32, 32), method))
    assert lit("--cell 32x32 --edges off") == lit("--cell 32x32 --ink light") != {"a": shape(small)}


def test_blank_sprite_is_a_note_with_the_way_out():
    save("art/a.png", drawn("## ##", BLACK))
    for name in ("pixels", "bin", "header", "micropython"):
        result = celmill(f"build art --to {name} --strict")
        assert result.rules == ["blank-on-device"]
        assert "note: 'a' is blank" in result.stderr
        assert "--ink dark" in result.stderr
    assert celmill("build art --to bin --ink dark").rules == []
    assert celmill("build art --to bin --allow blank-on-device").rules == []
    assert celmill("build art --to atlas").rules == []
    assert "--mask" in celmill("build art --to bin --layout rgb565").stderr
    assert celmill("build art --to bin --layout rgb565 --mask").rules == []
    assert celmill("build art --to bin --layout lvgl").rules == ["blank-on-device"]


def test_faint_art_is_blank_for_its_alpha():
    save("art/a.png", drawn("#. .#", (255, 255, 255, 100)))
    assert "alpha of 128" in celmill("build art --to bin").stderr


def test_one_lit_frame_is_enough():
    save_series("art/a", [drawn(".. .."), drawn(".. .#")])
    assert celmill("build art --to bin --series on").rules == []
