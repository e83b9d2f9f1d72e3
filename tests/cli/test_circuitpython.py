"""The BMP sheets of --to circuitpython, as Pillow reads them."""

import random
import struct
from pathlib import Path

import pytest
from PIL import Image
from support.art import CLEAR, WHITE, blob, from_rows, pixels, save, save_series, sheet, speckled
from support.tool import celmill, tree, write

BLACK = (0, 0, 0, 255)


def shown(name):
    """A sheet with index 0 clear."""
    picture = Image.open(f"out/circuitpython/{name}.bmp")
    picture.info["transparency"] = 0
    return picture.convert("RGBA")


def depth_and_colours(name):
    return struct.unpack_from("<H16xI", Path(f"out/circuitpython/{name}.bmp").read_bytes(), 28)


def shades(count):
    """Neighbours are equal in RGB565."""
    return [(i % 256, 40 + i // 256, 200, 255) for i in range(count)]


@pytest.mark.parametrize("clear", [[], [CLEAR]])
@pytest.mark.parametrize(("count", "bits"), [(1, 1), (2, 4), (15, 4), (16, 8), (255, 8)])
def test_a_sheet_has_the_exact_colours_after_a_clear_one(count, bits, clear):
    rng, colours = random.Random(count), shades(count) + clear
    frames = [speckled(rng, (37, 7), colours) for _ in range(3)]
    frames[0].putdata(colours)
    save_series("art/coin", frames)
    celmill("build art --to circuitpython")
    assert pixels(shown("coin")) == pixels(sheet(frames, 1))
    assert depth_and_colours("coin") == (bits, count + 1)


@pytest.mark.parametrize(
    ("count", "flags", "most"), [(256, "", 256), (600, "", 256), (600, "--colors 16", 16), (2, "--colors 2", 3)]
)
def test_opaque_art_stays_opaque_in_fewer_colours(count, flags, most):
    save("art/sky.png", from_rows([shades(count)]))
    result = celmill(f"build art --to circuitpython --cell whole {flags}")
    assert ("rounded" in result.rules) == (not flags)
    assert "ignored-setting" not in result.rules
    assert depth_and_colours("sky")[1] <= most
    for ours, theirs in zip(shown("sky").getdata(), shades(count)):
        assert max(abs(a - b) for a, b in zip(ours, theirs)) <= 16


def test_soft_pixels_are_opaque_from_128():
    save("art/glow.png", from_rows([[(9, 99, 199, alpha) for alpha in (0, 127, 128, 255)]]))
    celmill("build art --to circuitpython --cell whole")
    assert pixels(shown("glow")) == pixels(from_rows([[CLEAR] * 2 + [(9, 99, 199, 255)] * 2]))


def test_a_blank_sprite_has_what_displayio_needs_to_open_it():
    save("art/dot.png", from_rows([[(9, 9, 9, 20)]]))
    assert "blank-on-device" in celmill("build art --to circuitpython").rules
    assert depth_and_colours("dot") == (1, 2)
    assert Path("out/circuitpython/dot.bmp").stat().st_size == 138


def test_a_fixed_palette_and_an_indexed_file_keep_their_order():
    picture = Image.new("P", (4, 1))
    picture.putpalette([250, 0, 0, 0, 0, 250, 1, 1, 1, 0, 250, 0])
    picture.putdata([0, 1, 2, 3])
    save("art/flag.png", picture, transparency=2)
    celmill("build art --to circuitpython --cell whole")
    assert list(Image.open("out/circuitpython/flag.bmp").getdata()) == [1, 2, 0, 3]
    celmill("build art --to circuitpython --cell whole --palette", write("three.hex", "00ff00\nff0000\n0000ff\n"))
    assert list(Image.open("out/circuitpython/flag.bmp").getdata()) == [2, 3, 0, 1]


LIGHT, DARK = (250, 240, 200, 255), (20, 30, 60, 255)


@pytest.mark.parametrize(
    ("flags", "row"),
    [
        ("", [LIGHT, DARK, CLEAR]),
        ("--to header,circuitpython --colors 4", [LIGHT, DARK, CLEAR]),
        ("--layout rgb565", [LIGHT, DARK, CLEAR]),
        ("--layout ssd1306", [WHITE, CLEAR, CLEAR]),
        ("--layout ssd1306 --mask", [WHITE, BLACK, CLEAR]),
        ("--ink dark", [CLEAR, WHITE, CLEAR]),
        ("--threshold 10", [WHITE, WHITE, CLEAR]),
        ("--layout gray4", [(238, 238, 238, 255), (34, 34, 34, 255), CLEAR]),
    ],
)
def test_sheets_are_in_colour_unless_a_setting_asks_for_levels(flags, row):
    save("art/dot.png", from_rows([[LIGHT, DARK, CLEAR]]))
    result = celmill("build art --cell whole " + (flags if "--to" in flags else f"--to circuitpython {flags}"))
    assert "ignored-setting" not in result.rules
    assert pixels(shown("dot")) == pixels(from_rows([row]))


def test_it_leaves_the_other_formats_of_a_build_as_they_are():
    save_series("art/coin", [blob(1), blob(2)])
    celmill("build art --to micropython -o alone")
    celmill("build art --to micropython,circuitpython")
    assert tree("alone").items() < tree("out").items()


def test_no_module_hides_one_of_circuitpython():
    for name in ("code", "time", "board", "celmill", "Enemies/Bat"):
        save(f"art/{name}.png", blob(1))
    celmill("build art --to circuitpython")
    stems = ["sprite_code", "sprite_time", "sprite_board", "sprite_celmill", "enemies_bat"]
    assert set(tree("out/circuitpython")) == {"celmill.py"} | {stem + end for stem in stems for end in (".py", ".bmp")}
    save("art/enemies_bat.png", blob(2))
    assert "name-clash" in celmill("build art --to circuitpython", status=None).rules


def test_a_frame_past_the_reach_of_displayio_is_refused():
    save("art/road.png", Image.new("RGBA", (32768, 1), WHITE))
    assert "the limit of displayio is 32767" in celmill("build art --to circuitpython --cell whole", status=1).stderr
