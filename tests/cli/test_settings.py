"""Settings that meet: on a joined sprite and its parts, as two flags, or as a flag and in the project file."""

import pytest
from support.art import all_pixels, blobs, rebuilt, save, sheet
from support.tool import celmill, shapes, tree, write

MAGENTA = (255, 0, 255, 255)
JOINS = {
    "from": {"knight": {"from": {"idle": "knight/idle", "run": "knight/run"}}},
    "folder": {"knight": {"join": "folder"}},
    "nested": {"knight": {"from": ["both"]}, "both": {"from": ["knight/*"]}},
    "renamed": {"knight": {"from": ["a", "knight/run"]}, "knight/idle": {"rename": "a"}},
}


def write_joined(way, settings, **sections):
    sprites = {**JOINS[way], "knight": {**JOINS[way]["knight"], **settings}, **sections}
    write("celmill.json", {"art": "art", "sprites": sprites})


@pytest.mark.parametrize("way", JOINS)
def test_parts_are_read_with_the_key_colour_region_and_cell_of_the_joined_sprite(way):
    a, b, c, d = blobs(4)
    save("art/knight/idle.png", sheet([a, b, c], ground=MAGENTA))
    save("art/knight/run.png", sheet([c, d, a], ground=MAGENTA))
    write_joined(way, {"cell": "8x8", "region": "0,0,16,8"})
    celmill("build")
    write_joined(way, {"cell": "8x8", "region": "0,0,16,8", "key-color": "ff00ff"})
    celmill("build")
    assert all_pixels(rebuilt("out/knight.json")["knight"]) == all_pixels([a, b, c, d])


def test_a_part_keeps_its_own_key_colour_and_cut():
    a, b = blobs(2)
    save("art/knight/idle.png", sheet([a], margin=1, ground=MAGENTA))
    save("art/knight/run.png", sheet([b], ground=(0, 255, 0, 255)))
    own = {"knight/run": {"key-color": "00ff00", "grid": "1x1"}}
    write_joined("from", {"key-color": "ff00ff", "cell": "8x8", "margin": 1}, **own)
    celmill("build")
    assert all_pixels(rebuilt("out/knight.json")["knight"]) == all_pixels([a, b])


@pytest.mark.parametrize("flags", ["--grid 2x1 --cell 8x8", "--cell 8x8 --grid 2x1"])
def test_two_cut_flags_are_bad_usage(flags):
    save("art/a.png", sheet(blobs(4)))
    assert "both say how a sheet is cut" in celmill(f"build art {flags}", status=2).stderr
    assert not tree("out")


def test_a_cut_flag_replaces_the_cut_of_the_project_file():
    save("art/a.png", sheet(blobs(4)))
    write("celmill.json", {"art": "art", "sprites": {"a": {"cell": "8x8"}}})
    assert shapes("--grid 2x1") == {"a": (16, 8, 2)}


def test_verify_ends_though_the_project_file_says_to_watch():
    save("art/a.png", sheet(blobs(4)))
    write("celmill.json", {"art": "art", "watch": True})
    celmill("build --verify", status=1, timeout=20)


def test_a_layout_that_keeps_blank_cells_is_not_said_to_change_nothing():
    save("art/a_8x8.png", sheet(blobs(2), columns=4))
    assert "ignored-setting" not in celmill("build art --layout arduboy").rules
    assert len(rebuilt("out/a.json")["a"]) == 4
    assert "ignored-setting" in celmill("build art --layout rgb565").rules
    assert len(rebuilt("out/a.json")["a"]) == 2
