"""With no flags, a colour figure on a clear ground keeps its parts and its lines in one bit."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.art import BLACK, WHITE, save, save_series
from support.one_bit import flickering, lines_kept, loses_a_part
from support.tool import celmill

NAVY, SKIN, COAT = (20, 20, 50), (250, 200, 160), (200, 40, 40)


def knight(ground=(0, 0, 0, 0), legs=NAVY, skin=SKIN, coat=COAT):
    """Dark hair and legs, a face with eyes, and a coat with a belt."""
    picture = Image.new("RGBA", (32, 32), ground)
    draw = ImageDraw.Draw(picture)
    for box in ((10, 1, 21, 6), (10, 22, 14, 30), (17, 22, 21, 30)):
        draw.rectangle(box, legs)
    draw.rectangle((10, 7, 21, 13), skin)
    draw.rectangle((8, 14, 23, 21), coat)
    draw.line((8, 18, 23, 18), legs)
    draw.point([(13, 9), (13, 10), (18, 9), (18, 10)], legs)
    return picture


def lit(frames, flags=""):
    save_series("art/a", frames * 2 if len(frames) == 1 else frames)
    celmill(f"build art --cell whole --series on --to bin --layout gfx {flags}")
    bits = np.unpackbits(np.fromfile("out/a.bin", np.uint8)).reshape(-1, frames[0].height, frames[0].width)
    return bits[: len(frames)].astype(bool)


def test_dark_parts_and_lines_survive():
    art, [bits] = np.array(knight()), lit([knight()])
    assert not loses_a_part(art, bits)
    assert lines_kept(art, bits) >= 0.7
    assert bits[28, 10:15].all() and bits[1, 10:22].all()
    assert not bits[9:11, 13].any() and not bits[18, 8:24].any() and not bits[art[..., 3] == 0].any()
    assert loses_a_part(art, lit([knight()], "--edges off")[0])


def test_short_dark_legs_between_bright_parts_show():
    picture = Image.new("RGBA", (16, 16))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((3, 1, 12, 8), SKIN)
    for left in (4, 9):
        draw.rectangle((left, 9, left + 2, 12), NAVY)
        draw.line((left, 13, left + 2, 13), WHITE)
    [bits] = lit([picture])
    assert bits[10:12, 4:7].all() and bits[10:12, 9:12].all()


def test_shading_within_a_colour_draws_no_edge():
    art = np.array(knight())
    art[..., :3] += np.random.default_rng(1).integers(0, 5, (32, 32, 3), np.uint8)
    [bits] = lit([Image.fromarray(art)])
    assert (bits == lit([knight()])[0]).mean() > 0.98


def test_line_art_with_a_spot_of_colour_stays_lit():
    picture = Image.new("RGBA", (32, 32))
    ImageDraw.Draw(picture).ellipse((1, 1, 30, 30), outline=BLACK, width=2)
    ImageDraw.Draw(picture).rectangle((14, 18, 17, 20), "pink")
    assert (lit([picture])[0] == (np.array(picture)[..., 3] > 0)).all()


def test_a_figure_that_moves_keeps_its_look_and_nothing_flickers():
    rng = np.random.default_rng(1)
    figure = rng.integers(0, 6, (12, 12, 4), np.uint8).repeat(2, 0).repeat(2, 1) * 14
    figure[..., 3] = 255
    art = np.zeros((3, 48, 48, 4), np.uint8)
    art[0, :24, :24] = art[1, 21:45, 13:37] = art[2, 21:45, 13:37] = figure
    art[2, 21:24, 13:16] = WHITE
    bits = lit([Image.fromarray(frame) for frame in art], "--kind animation")
    assert 0.2 < bits[0, :24, :24].mean() < 0.95
    assert (bits[0, :24, :24] == bits[1, 21:45, 13:37]).all()
    assert flickering(art, bits) == 0


@pytest.mark.parametrize(
    ("picture", "flags"),
    [
        (knight(legs=BLACK, skin=WHITE, coat=WHITE), ""),
        (knight(ground=(0, 0, 30, 255)), ""),
        (knight(), "--kind tiles"),
        (knight(), "--ink light"),
        (knight(), "--threshold 60"),
        (knight(), "--dither bayer"),
    ],
    ids=["black and white", "opaque", "tiles", "ink", "threshold", "dither"],
)
def test_other_art_goes_by_brightness(picture, flags):
    [bits] = lit([picture], flags)
    assert bits[7, 10:22].all()
    assert bits[24:31, 10:15].mean() < 0.3


def test_invert_and_outline_apply_to_the_result():
    [plain], shape = lit([knight()]), np.array(knight())[..., 3] > 0
    assert (lit([knight()], "--invert --mask")[0] == shape & ~plain).all()
    [outlined] = lit([knight()], "--outline")
    assert outlined[18, 8] and (outlined >= plain).all() and not outlined[18, 9:23].any()


def test_header_names_the_flags_that_give_its_bits():
    save("art/a.png", knight())
    celmill("build art --cell whole --to header")
    assert "--layout ssd1306 --ink auto. " in Path("out/sprites/a.h").read_text()


def test_check_notes_a_lost_part_but_no_dark_background():
    flags = "check art --cell whole --screen 128x64 --strict"
    save("art/a.png", knight())
    assert celmill(flags).rules == []
    assert "loses a part" in celmill(f"{flags} --threshold 60").stderr
    save("art/a.png", knight(ground=(0, 0, 30, 255)))
    assert celmill(flags).rules == celmill(f"{flags} --threshold 60").rules == []
