"""Sheets whose rows end in blank cells."""

import pytest
from PIL import Image
from support.art import blob, save, sheet
from support.tool import celmill, inspect, write


def save_sheet(rows):
    """Rows of # for a figure and . for a blank cell, with spaces between them."""
    cells = [blob(i) if mark == "#" else Image.new("RGBA", (8, 8)) for i, mark in enumerate(rows.replace(" ", ""))]
    save("art/walk_8x8.png", sheet(cells, len(rows.split()[0])))


def default_frames(flags="art"):
    return inspect(flags)["walk"]["animations"]["default"]["frames"]


@pytest.mark.parametrize(
    ("rows", "frames"),
    [
        ("#### ##.. ###.", [0, 1, 2, 3, 4, 5, 8, 9, 10]),
        ("#.#. .##.", [0, 1, 2, 4, 5, 6]),
        ("## .. ##", [0, 1, 4, 5]),
        ("##.#", [0, 1, 2, 3]),
        ("# . #", [0, 1, 2]),
    ],
)
def test_default_skips_only_the_blank_ends_of_rows(rows, frames):
    save_sheet(rows)
    assert default_frames() == frames
    assert len(inspect()["walk"]["frames"]) == frames[-1] + 1


@pytest.mark.parametrize(
    ("section", "frames"),
    [
        ({"frames": "0-3"}, [0, 1, 2, 3]),
        ({"animations": {"default": {"holds": [1, 2, 1, 1]}}}, [0, 1, 2, 3]),
        ({"animations": {"default": {"fps": 12}}}, [0, 2, 3]),
    ],
)
def test_holds_and_stated_frames_keep_every_cell(section, frames):
    save_sheet("#. ##")
    write("celmill.json", {"sprites": {"walk": section}})
    assert default_frames() == frames


def test_check_calls_the_skipped_cells_neither_blank_nor_unused():
    save_sheet("#### ##.. ###.")
    celmill("build art --to atlas")
    for art in ("art", "out"):
        result = celmill("check", art)
        assert "blank-frame" not in result.stdout + result.stderr
        assert "unused-frame" not in result.stdout + result.stderr


def test_check_finds_a_blank_inside_a_row_that_is_an_animation():
    save_sheet("##.# ##..")
    write("celmill.json", {"sprites": {"walk": {"animations": {"first": {"row": 0}}}}})
    result = celmill("check art")
    assert "frame 2 is empty" in result.stdout + result.stderr
