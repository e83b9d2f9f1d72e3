"""The last cells of a sheet: short ones and blank ones."""

import random
from pathlib import Path

import pytest
from PIL import Image
from support.art import BLUE, RED, WHITE, all_pixels, loaded, save, sheet, speckled
from support.tool import celmill, shapes, write

TILES = [speckled(random.Random(seed), (16, 16), [RED, BLUE]) for seed in range(6)]


def cropped(picture, right, bottom):
    return picture.crop((0, 0, picture.width - right, picture.height - bottom))


@pytest.mark.parametrize(("right", "bottom"), [(1, 0), (4, 0), (0, 4), (2, 3)])
@pytest.mark.parametrize(("columns", "margin", "spacing"), [(6, 0, 0), (3, 0, 0), (1, 0, 0), (3, 2, 1)])
def test_cell_that_lacks_at_most_a_quarter_is_padded(right, bottom, columns, margin, spacing):
    picture = save("art/a.png", cropped(sheet(TILES, columns, margin, spacing), right + margin, bottom + margin))
    flags = f"art --cell 16 --margin {margin} --spacing {spacing}"
    corners = [(margin + at % columns * (16 + spacing), margin + at // columns * (16 + spacing)) for at in range(6)]
    assert all_pixels(loaded(flags)["a"]) == all_pixels(picture.crop((x, y, x + 16, y + 16)) for x, y in corners)
    assert celmill(f"build {flags} --strict", status=1).rules == ["short-cell"]


@pytest.mark.parametrize(("right", "bottom"), [(5, 0), (0, 5), (1, 5)])
def test_cell_that_lacks_more_is_refused(right, bottom):
    save("art/a.png", cropped(sheet(TILES, 3), right, bottom))
    assert celmill("build art --cell 16", status=1).rules == ["bad-grid"]


def test_short_cell_of_a_sidecar_is_padded():
    save("art/a.png", cropped(sheet(TILES), 1, 0))
    write("art/a.txt", "16 16 6 8")
    assert "art/a.png: warning: the last column lacks 1 pixel" in celmill("build art").stderr


def test_short_cell_that_no_frame_uses_is_not_reported():
    save("art/a.png", cropped(sheet(TILES), 1, 0))
    assert celmill("build art --cell 16 --count 5").rules == []


def test_whole_cell_with_a_short_far_margin_needs_no_padding():
    save("art/a.png", cropped(sheet(TILES, margin=3), 2, 0))
    assert all_pixels(loaded("art --cell 16 --margin 3 --strict")["a"]) == all_pixels(TILES)


def test_blank_remainder_adds_no_cell():
    save("art/a.png", sheet(TILES, 3).crop((0, 0, 63, 47)))
    assert shapes("art --cell 16 --strict") == {"a": (16, 16, 6)}


@pytest.mark.parametrize(("layout", "size"), [("arduboy", 2 + 8 * 4), ("ssd1306", 3 * 4)])
def test_only_arduboy_keeps_blank_last_cells(layout, size):
    save("art/spark_4x8.png", sheet([Image.new("RGBA", (4, 8), WHITE)] * 3 + [Image.new("RGBA", (4, 8))] * 5))
    celmill(f"build art --to bin --layout {layout}")
    assert len(Path("out/spark.bin").read_bytes()) == size


def test_short_column_of_several_rows_offers_an_engines_numbering():
    save("art/a.png", cropped(sheet(TILES, 3), 2, 0))
    assert "--region 0,0,32,32" in celmill("build art --cell 16").stderr
    assert all_pixels(loaded("art --cell 16 --region 0,0,32,32 --strict")["a"]) == all_pixels(TILES[:2] + TILES[3:5])
    save("art/a.png", cropped(sheet(TILES), 2, 0))
    assert "--region" not in celmill("build art --cell 16").stderr


def test_cell_where_the_far_margin_would_be_is_a_frame():
    save("art/a.png", cropped(sheet(TILES, 3, margin=16), 16, 16))
    assert all_pixels(loaded("art --cell 16 --margin 16")["a"]) == all_pixels(TILES)


def test_count_takes_the_first_of_more_cells_than_a_sprite_may_have():
    picture = save("art/a.png", TILES[0].crop((0, 0, 256, 256)))
    first = [picture.crop((x, 0, x + 1, 1)) for x in range(10)]
    assert all_pixels(loaded("art --cell 1x1 --count 10")["a"]) == all_pixels(first)
    assert celmill("build art --cell 1x1", status=1).rules == ["limit"]


def test_size_in_the_name_that_does_not_divide_the_picture_is_named():
    save("art/Run (16x16).png", cropped(sheet(TILES), 7, 0))
    assert "width of 89 does not divide by the 16 in its name" in celmill("inspect art").stderr
