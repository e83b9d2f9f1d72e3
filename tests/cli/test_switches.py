"""Crop, rotate, flip, canvas, background and invert, against Pillow; and leaving frames out."""

import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support.art import (
    BLACK,
    BLUE,
    CLEAR,
    GREEN,
    RED,
    WHITE,
    all_pixels,
    blobs,
    drawn,
    loaded,
    save,
    save_series,
    sheet,
    speckled,
)
from support.tool import celmill, read_json, write

TURNS = {0: None, 90: Image.ROTATE_270, 180: Image.ROTATE_180, 270: Image.ROTATE_90}


def figure_at(x, y, size=(30, 20), seed=0):
    frame = Image.new("RGBA", size)
    frame.paste(speckled(random.Random(seed), (6, 4), [RED, GREEN, BLUE]), (x, y))
    return frame


def stated(name="a"):
    return read_json("loaded/sprites.json")["sprites"][name]


@pytest.mark.parametrize("flip", ["none", "x", "y"])
@pytest.mark.parametrize("turn", TURNS)
def test_the_steps_come_in_order_and_the_box_follows(turn, flip):
    frames = [figure_at(3, 5), figure_at(7, 8, seed=1)]
    frames[0].paste(WHITE, (4, 6, 6, 7))
    save_series("art/a", frames)
    section = {
        "boxes": {"white": [8, 12, 4, 2]},
        "pivot": [10, 13],
        "crop": True,
        "scale": 2,
        "rotate": turn,
        "flip": flip,
    }
    write("celmill.json", {"art": "art", "series": "on", "sprites": {"a": section}})

    def expected(frame):
        frame = frame.crop((3, 5, 13, 12)).resize((20, 14), Image.NEAREST)
        frame = frame.transpose(TURNS[turn]) if turn else frame
        frame = {"x": ImageOps.mirror, "y": ImageOps.flip, "none": Image.Image.copy}[flip](frame)
        canvas = Image.new("RGBA", (24, 22), (1, 2, 3, 255))
        canvas.alpha_composite(frame, (24 - frame.width, 22 - frame.height))
        return canvas

    ours = loaded("--canvas 24x22 --anchor bottom-right --background 010203")["a"]
    assert all_pixels(ours) == all_pixels(map(expected, frames))
    rows, columns = np.nonzero((np.asarray(ours[0]) == WHITE).all(axis=2))
    left, top, w, h = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
    assert stated()["boxes"]["white"] == {"x": left, "y": top, "w": w, "h": h}
    assert stated()["pivot"] == {"x": left + w // 2, "y": top + h // 2}


def test_a_smaller_canvas_crops_by_the_anchor():
    picture = save("art/a.png", speckled(random.Random(1), (9, 7), [RED, GREEN, CLEAR]))
    assert all_pixels(loaded("art --cell whole --canvas 5x3")["a"]) == all_pixels([picture.crop((2, 4, 7, 7))])


def test_crop_comes_before_fit_and_leaves_a_blank_sprite_alone():
    save("art/a.png", figure_at(100, 100, (162, 162)).resize((648, 648), Image.NEAREST))
    save("art/blank.png", Image.new("RGBA", (5, 5)))
    frames = loaded("art --cell whole --crop --fit 12x12 --pivot bottom")
    assert (frames["a"][0].size, frames["blank"][0].size, stated()["pivot"]) == ((12, 8), (5, 5), {"x": 6, "y": 8})


def test_crop_keeps_a_mirrored_animation_in_its_place():
    save("art/a.png", sheet([figure_at(3, 5), figure_at(4, 5)]))
    write(
        "celmill.json",
        {"art": "art", "cell": "30x20", "sprites": {"a": {"animations": {"left": {"frames": [0], "flip": "x"}}}}},
    )
    whole = loaded("--quiet")["a"]
    assert all_pixels(loaded("--crop")["a"]) == all_pixels(frame.crop((3, 5, 27, 9)) for frame in whole)


@pytest.mark.parametrize("project", [{"fit": "10x10"}, {"sprites": {"knight/*": {"fit": "10x10"}}}])
def test_a_joined_character_is_fitted_by_one_scale(project):
    save("art/knight/idle.png", Image.new("RGBA", (20, 20), RED))
    save("art/knight/dead.png", Image.new("RGBA", (40, 8), RED))
    write("celmill.json", {"art": "art", "cell": "whole", "join": "folder", **project})
    assert [frame.getbbox() for frame in loaded("--quiet")["knight"]] == [(0, 3, 10, 5), (2, 0, 8, 5)]


@pytest.mark.parametrize(
    ("flags", "kept", "played"),
    [
        ("--drop-unused", [1, 2, 3], [2, 0, 1]),
        ("--merge-equal", [0, 1, 2], [1, 1, 2]),
        ("--drop-unused --merge-equal", [1, 2], [0, 0, 1]),
    ],
)
def test_frames_are_left_out_and_renumbered(flags, kept, played):
    frames = blobs(3) + blobs(2)[1:]
    save("art/a.png", sheet(frames))
    assert all_pixels(loaded(f"art --cell 8x8 --frames 3,1,2 {flags}")["a"]) == all_pixels(frames[i] for i in kept)
    assert stated()["animations"]["default"]["frames"] == played


@pytest.mark.parametrize(
    ("flags", "data"),
    [("", b"\x60"), ("--mask", b"\x40"), ("--dither floyd", b"\x60"), ("--layout gray4", b"\x0f\xf0")],
)
def test_invert_is_last_and_spares_the_padding_and_what_is_outside_a_mask(flags, data):
    picture = drawn("#..", WHITE, BLACK)
    picture.putpixel((2, 0), CLEAR)
    save("art/a.png", picture)
    celmill(
        f"build art --cell whole --to bin --ink light --layout gfx --invert {flags}".replace(
            "--layout gfx", "" if "gray4" in flags else "--layout gfx"
        )
    )
    assert Path("out/a.bin").read_bytes() == data
