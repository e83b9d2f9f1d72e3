"""Limits are judged from headers, and the message gives the true figure."""

import json
import struct
import zlib

import pytest
from PIL import Image
from support import aseprite
from support.tool import celmill, shapes, write


def png_that_cannot_be_decoded(side):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", bytes(50_000)) + chunk(b"IEND", b"")


@pytest.mark.parametrize("names", [["big"], [f"big_{number}" for number in range(1, 7)]], ids=["sheet", "series"])
def test_the_cell_of_a_picture_near_the_limit_is_not_guessed(names):
    for name in names:
        write(f"art/{name}.png", png_that_cannot_be_decoded(16000))
    refusal = celmill("inspect art", status=1).stderr
    assert f"art/{names[0]}.png: error: the picture has 256000000 pixels" in refusal
    assert "--cell, or raise --max-pixels to 512000000" in refusal
    assert "[bad-image]" not in refusal
    for way_out in ["--cell 16000x16000", "--max-pixels 512000000"]:
        said = celmill(f"check art {way_out}", status=1).stderr
        assert "[bad-image]" in said
        assert "guessing" not in said


def document_of_full_cels(layers):
    cels = [aseprite.cel(index, (4, 4), [255] * 64) for index in range(layers)]
    first = [aseprite.layer(f"layer {index}") for index in range(layers)] + cels
    return aseprite.document((4, 4), [(100, first)] + [(100, cels)] * 9)


def test_an_aseprite_file_may_have_just_as_many_pixels_as_the_limit():
    write("art/a.aseprite", document_of_full_cels(1))
    assert shapes("art --max-pixels 160") == {"a": (4, 4, 10)}


def test_the_layers_of_every_frame_are_counted():
    write("art/a.aseprite", document_of_full_cels(3))
    assert "has 480 pixels" in celmill("inspect art --max-pixels 160", status=1).stderr
    assert shapes("art --max-pixels 480") == {"a": (4, 4, 10)}


def test_every_region_of_an_atlas_is_counted():
    frames = {name: {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}} for name in ["ant", "bee", "cat", "dog"]}
    write("art/pets.json", json.dumps({"frames": frames, "meta": {"image": "pets.png"}}))
    Image.new("RGBA", (8, 8), "red").save("art/pets.png")
    assert "has 256 pixels" in celmill("inspect art --max-pixels 100", status=1).stderr


def test_every_sheet_of_a_series_is_counted():
    write("art/.keep", "")
    for number in range(1, 5):
        Image.new("RGBA", (200, 200), "red").save(f"art/a_{number}.png")
    assert "has 160000 frames" in celmill("inspect art --series on --cell 1x1", status=1).stderr
