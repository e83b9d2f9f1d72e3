"""Previews and scenes that could grow large."""

import pytest
from PIL import Image
from support.art import blobs, save, sheet
from support.tool import celmill, write


@pytest.mark.parametrize(("fps", "hz"), [("29.97", 60), ("23.976", 144), ("30000/1001", 59), ("999", 7), ("0.013", 61)])
def test_contact_sheet_fits_a_screen_at_any_rate(fps, hz):
    save("art/coin_8x8.png", sheet(blobs(3)))
    celmill(f"preview art --fps {fps} --hz {hz} -o sheet.png")
    width, height = Image.open("sheet.png").size
    assert width <= 1440
    assert height <= 400


def crowd(ticks, hidden=0):
    save("coin_8x8.png", sheet(blobs(3)))
    spawns = [f"spawn {i} coin default {i} 0" for i in range(1000)]
    lines = ["art coin_8x8.png", *spawns, *(f"hide {i}" for i in range(hidden)), *["tick 16"] * ticks]
    return write("scene.txt", "\n".join(lines))


def test_scene_of_a_thousand_ids_runs():
    assert celmill("scene", crowd(250)).stdout.count("layer 0") == 250_000


def test_scene_limit_counts_what_is_drawn():
    assert celmill("scene", crowd(1001, hidden=998)).stdout.count("layer 0") == 2002
    assert "over the limit of 1000000 sprites drawn" in celmill("scene", crowd(1001), status=1).stderr
