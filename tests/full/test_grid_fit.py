"""The editor's grid and region gestures: what a box means, in Node, and then the drags themselves, in Chromium."""

import json
import random

import numpy as np
import pytest
from detection import sheets
from detection.dragging import grids_among, in_node, shares_right
from detection.labelled import Grid, of_corpus, pixels_of
from PIL import Image
from support.art import blobs, save, sheet
from support.browser import in_browser
from support.editor import Editor
from support.tool import write


def padded(frames, size):
    """The frames in a row, in the corner of a larger texture."""
    texture = Image.new("RGBA", size)
    texture.paste(sheet(frames, len(frames)))
    return texture


def walkers(cell, count=6):
    """Figures that reach every side of their cells."""
    w, h = cell
    frames = [Image.new("RGBA", cell) for _ in range(count)]
    for index, frame in enumerate(frames):
        frame.paste("orange", (w // 3, 0, w - w // 3, h // 2))
        frame.paste("teal", (2, h // 3, w - 3, h - 3))
        frame.paste("white", (0, h // 2, w - index % 3, h // 2 + 1))
        frame.paste("brown", (3 + index % 2, h - 3, 6, h))
    return frames


def grids_of(picture, *boxes, **fields):
    return [Grid(*grid) for grid in in_node([(np.array(picture), {"boxes": boxes, **fields})])[0]]


def test_boxes_give_the_labelled_grids_of_the_corpus(corpus):
    shares = shares_right(grids_among(of_corpus(corpus)))
    assert min(shares["exact"], shares["a pixel off"]) >= 0.97, shares
    assert shares["exact, not plain"] >= 0.9 and shares["a pixel off, not plain"] >= 0.8, shares


@pytest.mark.parametrize(
    ("name", "cell", "boxes"),
    [
        ("crystal_wisp", (12, 14), []),
        ("dm100", (16, 14), []),
        ("yog", (20, 19), []),
        ("ghost", (14, 15), []),
        ("blacksmith", (13, 16), []),
        ("dm300", (25, 22), [(x - left, 0, 26, 22) for x in range(25, 200, 25) for left in (0, 1)]),
    ],
)
def test_a_game_with_padded_sheets(corpus, name, cell, boxes):
    pixels = pixels_of(corpus / f"games/shattered/art/sprites/{name}.png")
    assert set(grids_of(pixels, (0, 0, *cell), *boxes)) == {Grid(*cell)}


def test_boxes_give_the_grids_of_generated_sheets():
    rng = random.Random(1)
    made = [sheets.generated(rng) for _ in range(150)]
    shares = shares_right(
        (np.array(picture), Grid(w, h, margin, margin, spacing, spacing))
        for picture, (w, h, margin, spacing) in made
        if (w, h) != picture.size
    )
    assert min(shares["exact"], shares["a pixel off"]) >= 0.97, shares


@pytest.mark.parametrize("cell", [(12, 14), (15, 19), (25, 22)])
def test_a_box_snaps_to_the_figures_and_not_to_divisors(cell):
    w, h = cell
    boxes = [(0, 0, w, h), (0, 0, w - 1, h), (0, 0, w, h - 1), (4 * w, 0, w + 1, h), (4 * w - 1, 0, w + 1, h)]
    assert set(grids_of(padded(walkers(cell), (256, 32)), *boxes)) == {Grid(w, h)}


def test_a_box_finds_the_margin_and_the_spacing():
    picture = sheet(walkers((12, 14)), 3, margin=2, spacing=2)
    assert set(grids_of(picture, (2, 2, 12, 14), (16, 18, 12, 14), (16, 18, 11, 14))) == {Grid(12, 14, 2, 2, 2, 2)}


def test_a_box_may_be_further_off_when_the_sheet_is_shown_small():
    assert grids_of(sheet(walkers((96, 80)), 3), (101, 76, 87, 84), slip=4) == [Grid(96, 80)]


def test_with_no_slip_the_box_is_the_cell():
    picture, box = sheet(walkers((16, 16)), 3), (0, 0, 15, 17)
    assert (grids_of(picture, box)[0][:2], grids_of(picture, box, slip=0)[0][:2]) == ((16, 16), (15, 17))


def test_art_outside_the_cells_is_found_and_a_ruled_gutter_is_not():
    ruled = Image.new("RGBA", (14, 4))
    ruled.paste("black", (6, 0, 7, 4))
    stray = ruled.copy()
    stray.paste("red", (0, 1, 2, 3))
    fields = {"cells": [(2, 0, 4, 4), (7, 0, 4, 4)], "spacing": (1, 0)}
    assert in_node((np.array(each), fields) for each in (ruled, stray)) == [[], [[0, 1, 1, 2], [1, 1, 1, 2]]]


def sections_after(picture, section, *steps):
    """The results of the steps, where each "saved" gives the sprite's section."""
    save("art/hero.png", picture)
    write("celmill.json", {"art": ["art"], "sprites": {"hero": section}})
    saving = [("button", "Save"), ("file", "celmill.json")]
    with Editor() as editor:
        acts = [act for step in steps for act in (saving if step == "saved" else [step])]
        results = in_browser("editor.js", [("open", editor.address), *acts])
    return [json.loads(each)["sprites"]["hero"] if str(each).startswith("{") else each for each in results]


def test_a_dragged_box_replaces_the_whole_grid_and_alt_keeps_it_as_drawn():
    marked, snapped, unmarked, as_drawn = sections_after(
        padded(walkers((12, 14)), (128, 16)),
        {"cell": "20x16", "margin": "9,0", "spacing": "3,0"},
        *[("colour", [5.5, 9.5]), ("drag", [36, 0], [49, 14]), "saved", ("colour", [5.5, 9.5])],
        *[("drag", [0, 0], [13, 14], "Alt"), "saved"],
    )
    assert (snapped, as_drawn["cell"]) == ({"cell": "12x14"}, "13x14")
    assert unmarked == [0, 128, 128] and marked[0] > 1.5 * max(marked[1:])


def test_a_region_is_drawn_from_the_sheets_corner_or_edge_and_shows_under_rectangles():
    drags = [([0, 0], [16, 8]), ([0, 0], [24, 16]), ([32, 8], [16, 16]), ([16, 16], [8, 24])]
    *regions, under_rectangles, cleared = sections_after(
        sheet(blobs(12), 4),
        {"cell": "8x8"},
        ("button", "Draw"),
        *[step for drag in drags for step in [("drag", *drag), ("value", "Region")]],
        *[("button", "Rectangles"), ("value", "Region"), ("fill", "Region", ""), "saved"],
    )
    assert regions == ["0,0,16,8", "0,0,24,16", "16,8,16,8", "8,8,24,16"] and under_rectangles == regions[-1]
    assert cleared == {"rects": [[x, y, 8, 8] for y in (8, 16) for x in (8, 16, 24)]}
