"""Flags that are repeated or misspelt, and what inspect shows."""

import pytest
from support.art import blob, blobs, save, save_series, sheet
from support.tool import celmill, inspect, read_json, shapes


@pytest.fixture(autouse=True)
def art(own_folder):
    save("art/a.png", sheet(blobs(4, (16, 16))))


def test_the_last_of_a_repeated_flag_counts():
    assert shapes("art --cell 8 --cell 16") == {"a": (16, 16, 4)}
    celmill("init art --fps 3 --fps 4 --to c --to meta")
    assert inspect()["a"]["animations"]["default"]["fps"] == 4
    assert read_json("celmill.json")["to"] == ["c", "meta"]


def test_two_key_colours_are_bad_usage():
    assert "ff00ff and 00ff00" in celmill("build art --key-color ff00ff --key-color 00ff00", status=2).stderr
    celmill("inspect art --key-color ff00ff --key-color FF00FF")


@pytest.mark.parametrize("flag", ["--to bmp", "--layout rgb332", "--layout rgb555"])
def test_a_choice_that_is_no_misspelling_gets_the_list(flag):
    assert "hint: choose from " in celmill(f"build art {flag}", status=2).stderr


def test_inspect_shows_ink_for_a_device_and_timing_for_an_animation():
    save("more/key.png", blob(0))
    save_series("more/coin", blobs(3))
    still = celmill("inspect more/key.png --cell whole").stdout
    assert " ink " not in still and "fps" not in still
    assert " ink " in celmill("inspect more/key.png --to header").stdout
    assert "6 fps, loop, 500 ms; the rate is the default\n" in celmill("inspect more").stdout
    assert "6 fps, loop, 500 ms\n" in celmill("inspect more --fps 6").stdout
