"""Painted figures keep their inner lines in one bit."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.art import save
from support.tool import celmill

# A face whose hair, skin and eyes are all as bright as each other.
HAIR, SKIN, EYE = (255, 110, 110, 255), (90, 200, 80, 255), (60, 175, 255, 255)


@pytest.fixture(autouse=True)
def face(own_folder):
    picture = Image.new("RGBA", (384, 384))
    draw = ImageDraw.Draw(picture)
    draw.ellipse([8, 8, 376, 376], HAIR)
    draw.ellipse([70, 120, 314, 350], SKIN)
    for left in (110, 210):
        draw.ellipse([left, 180, left + 64, 260], EYE)
    save("art/face.png", picture)


def lit(flags):
    celmill(f"build art --cell whole --fit 48x48 --to bin --layout gfx {flags}")
    return np.unpackbits(np.fromfile("out/face.bin", np.uint8)).reshape(48, 48)


def test_edges_put_a_line_at_each_edge_and_nowhere_else():
    row = lit("--edges on")[27]
    dark = [x for x in range(3, 45) if not row[x]]
    assert np.abs(np.array(dark) - np.array([73, 110, 174, 210, 274, 311]) / 8).max() <= 1.25


def test_colours_of_one_brightness_are_parted_with_no_flags():
    dark = np.flatnonzero(~lit("")[27, 3:45].astype(bool)) + 3
    assert np.abs(dark[:, None] - np.array([73, 110, 174, 210, 274, 311]) / 8).min(1).max() <= 2.5
    assert len(dark) >= 4


@pytest.mark.parametrize("flags", ["--edges off --threshold 99", "--threshold 99", "--ink alpha"])
def test_a_stated_threshold_or_ink_draws_none(flags):
    assert lit(flags)[27, 3:45].all()
    assert lit(f"{flags.removeprefix('--edges off')} --edges on")[27, 3:45].sum() == 42 - 6


def test_edges_are_lit_in_a_dark_figure():
    assert lit("--threshold 250 --edges on")[27, 3:45].sum() == 6


def test_check_notes_a_figure_whose_lines_are_gone():
    flags = "check art --cell whole --fit 48x48 --screen 128x64 --strict"
    assert celmill(flags).rules == celmill(f"{flags} --ink alpha").rules == []
    result = celmill(f"{flags} --threshold 99")
    assert result.rules == ["lost-in-1bit"]
    assert "keeps only 0% of the lines" in result.stderr
