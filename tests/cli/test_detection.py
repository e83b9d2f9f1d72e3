"""The layouts that cell detection finds, and what it learns from other files."""

import random
import re
import subprocess

import numpy as np
import pytest
from detection import measure, remix, sheets
from PIL import Image
from support.art import RED, all_pixels, blobs, loaded, save, sheet, speckled
from support.guesses import save_doubtful
from support.tool import ROOT, celmill, inspect, shapes, write


def tiles(columns, rows, side=16):
    rng = random.Random(1)
    made = [speckled(rng, (side, side), [RED, (0, 9 * index, 99, 255)]) for index in range(columns * rows)]
    return made, np.array([np.array(tile) for tile in made]).reshape(rows, columns, side, side, 4)


def walker(count, size=(13, 15), seed=1):
    """Frames with no room to spare."""
    frames = np.array([np.array(frame) for frame in sheets.figure(random.Random(seed), (40, 40), count)])
    return [Image.fromarray(frame).resize(size, Image.NEAREST) for frame in remix.snug(frames[None])[0]]


def strip(frames):
    return np.hstack([np.array(frame) for frame in frames])


def save_pixels(path, pixels):
    return save(path, Image.fromarray(pixels))


def test_sheet_padded_to_a_power_of_two():
    frames = walker(9)
    save_pixels("art/a.png", remix.padded(strip(frames), 16, 128))
    assert all_pixels(loaded("art")["a"]) == all_pixels(frames)
    assert "the rest of the picture is blank" in celmill("inspect art").stdout


@pytest.mark.parametrize(
    "layout",
    [
        {"spacing": (1, 4)},
        {"margin": (3, 6), "spacing": (3, 6)},
        {"margin": (1, 1), "spacing": (2, 2), "extrusion": 1},
        {"margin": (2, 2), "spacing": (4, 4), "extrusion": 2},
        {"margin": (1, 1), "spacing": (1, 1), "gutter": (0, 0, 0, 255)},
    ],
    ids=["uneven spacing", "uneven margins", "extruded", "extruded twice", "ruled"],
)
def test_gaps(layout):
    made, block = tiles(5, 4)
    save_pixels("art/a.png", remix.sheet_of(block, **layout)[0])
    assert all_pixels(loaded("art")["a"]) == all_pixels(made)


def test_grid_at_an_offset():
    made, block = tiles(7, 4)
    save_pixels("art/a.png", np.pad(remix.sheet_of(block)[0], [(21, 0), (7, 0), (0, 0)]))
    assert all_pixels(loaded("art --allow cell-guess")["a"]) == all_pixels(made)


def test_stated_gaps_need_no_cell():
    made, block = tiles(5, 4)
    save_pixels("art/a.png", remix.sheet_of(block, (19, 2), (23, 1))[0])
    assert all_pixels(loaded("art --margin 19,2 --spacing 23,1")["a"]) == all_pixels(made)


def test_haze_in_the_remainder_is_not_cut_off():
    pixels = remix.padded(strip(walker(9)), 16, 128)
    pixels[3, 126] = (255, 255, 255, 5)
    save_pixels("art/a.png", pixels)
    assert set(celmill("build art").rules) <= {"cell-guess"}


def test_figures_with_no_grid_stay_one_frame_and_islands_are_offered():
    rng = random.Random(3)
    figures = [np.array(walker(1, (rng.randint(10, 40), rng.randint(10, 40)), seed)[0]) for seed in range(16)]
    picture = save_pixels("art/a.png", remix.scattered(rng, figures)[0])
    result = celmill("build art")
    assert result.rules == ["cell-guess"]
    assert "--cell islands" in result.stderr
    assert shapes() == {"a": (*picture.size, 1)}


def test_enlarged_sheet_is_read_as_its_original():
    picture = save_pixels("one/a.png", remix.padded(strip(walker(9)), 16, 128))
    save("three/a.png", picture.resize((384, 48), Image.NEAREST))
    assert shapes("three") == {"a": (39, 45, 9)}
    assert inspect("three")["a"]["guess"]["confidence"] == inspect("one")["a"]["guess"]["confidence"]


@pytest.mark.parametrize("copy", ["art/large/a.png", "art/small/a@2x.png"])
def test_copy_at_another_scale_settles_a_doubt(copy):
    size = Image.open(save_doubtful("art/small/a.png")).size
    alone = inspect()["small/a"]
    cell, grid = (2 * alone["w"], 2 * alone["h"]), measure.grid_in(alone)
    frames = np.array([np.array(frame) for frame in walker(size[0] * size[1] // (grid.w * grid.h), cell)])
    save_pixels(copy, remix.sheet_of(frames.reshape(size[1] // grid.h, -1, *frames.shape[1:]))[0])
    helped = inspect()["small/a"]["guess"]
    assert "a copy at another scale" in helped["reason"]
    assert helped["confidence"] > alone["guess"]["confidence"]


def test_every_chosen_grid_cuts_into_whole_cells():
    rng = random.Random(4)
    for index in range(150):
        frames = sheets.figure(rng, sheets.cell_size(rng), 6) + sheets.tiles(rng, (16, 16), 6)
        block = np.array([np.array(frame) for frame in frames[6 * (index % 2) :][:6]])
        pixels, _ = remix.with_gaps(rng, block.reshape(2, 3, *block.shape[1:]))
        save_pixels(f"art/sheet{index}x.png", remix.on_a_ground(rng, pixels) if index % 5 == 0 else pixels)
    assert set(celmill("inspect art --series off").rules) <= {"cell-guess"}


@pytest.mark.release_only
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"    tiny,\n", ""),
        (r"    seam_rank,\n    seam_odds,", "seam_odds, seam_rank,"),
        (r"revision = ", "revision = 1 + "),
    ],
)
def test_weights_do_not_compile_with_other_signals(old, new, tmp_path):
    folder = "celmill/detect"
    changed, count = re.subn(old, new, (ROOT / "lib" / folder / "signals.h").read_text())
    assert count == 1
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "signals.h").write_text(changed)
    command = [
        "g++",
        "-std=c++20",
        "-fsyntax-only",
        f"-I{tmp_path}",
        f"-I{ROOT}/lib",
        ROOT / "lib" / folder / "weights.cpp",
    ]
    assert re.search("run ./dev fit|is not a member", subprocess.run(command, capture_output=True, text=True).stderr)


def test_sheets_whose_names_end_in_distant_numbers_are_no_series():
    picture = Image.open(save_doubtful("art/dm100.png"))
    save("art/dm300.png", picture.resize((2 * picture.width, 2 * picture.height), Image.NEAREST))
    assert set(shapes()) == {"dm100", "dm300"}


def test_grids_of_one_pitch_are_no_rivals():
    block = np.array([np.array(frame) for frame in walker(1, (25, 25)) * 6])
    save_pixels("art/a.png", remix.sheet_of(block[None], (1, 1), (2, 2))[0])
    assert celmill("build art").rules == []
    assert shapes()["a"] in ((27, 27, 6), (25, 25, 6))


def test_pattern_of_hundreds_of_copies_is_one_picture():
    _, block = tiles(2, 1)
    picture = save_pixels("art/a.png", remix.sheet_of(np.tile(block, (20, 15, 1, 1, 1)))[0])
    assert shapes() == {"a": (*picture.size, 1)}


def test_few_specks_are_not_thousands_of_cells():
    pixels = np.zeros((960, 960, 4), np.uint8)
    for x, y in random.Random(1).sample(list(np.ndindex(120, 120)), 60):
        pixels[8 * y + 1 : 8 * y + 6, 8 * x + 1 : 8 * x + 6] = RED
    save_pixels("art/a.png", pixels)
    assert all(each["w"] * each["h"] >= 900 for each in inspect()["a"]["guess"]["candidates"])


def test_greatly_enlarged_figure_is_not_cut_into_its_pixels():
    save("art/a.png", walker(1, (16, 16))[0].resize((256, 256), Image.NEAREST))
    assert celmill("build art").rules == []
    assert shapes() == {"a": (256, 256, 1)}


def test_one_clear_pixel_in_a_usual_cell_is_no_gap():
    save("art/a.png", sheet(blobs(6, (16, 16))))
    assert celmill("inspect art").rules == []


@pytest.mark.parametrize("count", [6, 8])
def test_doubt_about_a_gap_does_not_make_sheets_a_series(count):
    save("art/attack1.png", sheet(blobs(6, (28, 28))))
    save("art/attack2.png", sheet(blobs(count, (28, 28))))
    assert {name: shape[2] for name, shape in shapes().items()} == {"attack1": 6, "attack2": count}


def test_row_above_a_remainder_may_end_with_its_art():
    save_pixels("art/a.png", remix.padded(strip(walker(10, (20, 19))), 32, 256))
    result = celmill("inspect art")
    assert shapes() == {"a": (20, 19, 10)} or "20x19" in result.stderr


def test_name_weighs_with_the_pixels():
    write("named/hero_SpriteSheet.png", save_doubtful("plain/hero.png").read_bytes())
    assert "its name suggests it" in inspect("named")["hero_SpriteSheet"]["guess"]["reason"]
    assert "its name" not in inspect("plain")["hero"]["guess"]["reason"]


def test_name_tells_extruded_figures_from_roomy_cells():
    block = np.pad(np.array([np.array(frame) for frame in walker(6, (40, 44))]), [(0, 0), (10, 10), (12, 12), (0, 0)])
    save_pixels("art/hero-extruded.png", remix.sheet_of(block.reshape(2, 3, 64, 64, 4), (1, 1), (2, 2), 1)[0])
    assert shapes() == {"hero-extruded": (64, 64, 6)}


def test_name_does_not_outweigh_a_plain_sheet():
    save_pixels("art/background.png", strip(walker(9, (32, 32))))
    assert shapes() == {"background": (32, 32, 9)}
