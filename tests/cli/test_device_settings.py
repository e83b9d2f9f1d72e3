"""What a budget counts, and which settings say that art is bound for a device."""

import re
from pathlib import Path

import pytest
from support.art import blob, drawn, save, save_series
from support.tool import celmill, write


@pytest.mark.parametrize(
    ("to", "is_plain"),
    [
        ("bin", True),
        ("pixels", True),
        ("header,bin", True),
        ("header", False),
        ("micropython", False),
        ("atlas", False),
    ],
)
def test_build_and_check_count_the_bytes_that_are_written(to, is_plain):
    save_series("art/clip", [blob(0, (128, 64))] * 8)
    write("celmill.json", {"art": "art", "series": "on", "to": to, "compress": True, "budget": 1})
    built, checked = (int(re.search(r"take (\d+)", celmill(each, status=1).stderr)[1]) for each in ("build", "check"))
    assert built == checked
    assert built == 8 * 1024 + 20 + 24 + 8 * 2 if is_plain else built < 2000


def counted(to, flags=""):
    """The bytes that both build and check hold against a budget."""
    write("celmill.json", {"art": "art", "series": "on", "to": to, "budget": 1})
    said = [celmill(f"{command} {flags}", status=1).stderr for command in ("build", "check")]
    (size,) = {int(re.search(r"take (\d+) bytes of flash, \d+ over", each)[1]) for each in said}
    return size


@pytest.mark.parametrize("flags", ["", "--layout ssd1306", "--layout rgb565"])
def test_a_budget_counts_the_files_of_circuitpython(flags):
    save_series("art/clip", [blob(0, (33, 64))] * 8)
    # This leaves a count of the header's bytes in the cache.
    celmill(f"build art --series on --to header --budget 1M {flags}")
    size = counted("circuitpython", flags)
    celmill(f"build --budget {size} {flags}")
    assert size == sum(file.stat().st_size for file in Path("out/circuitpython").glob("clip.*"))
    assert counted("header,circuitpython", flags) == max(size, counted("header", flags))


def test_a_budget_counts_the_equal_frames_that_bin_repeats():
    save_series("art/clip", [blob(0, (128, 64))] * 8)
    assert counted("bin", "--layout indexed") > 8 * 1024


@pytest.fixture
def too_dark():
    picture = drawn("#. ##", (1, 1, 1, 255), (10, 10, 10, 255))
    save("art/a.png", picture)


@pytest.mark.parametrize(
    "flag",
    ["--mask=false", "--outline=false", "--compress=false", "--dither none", "--ink auto", "--threshold auto"],
)
def test_turning_a_device_setting_off_names_no_device(too_dark, flag):
    assert "lost-in-1bit" not in celmill(f"check art {flag}").rules
    assert "lost-in-1bit" in celmill(f"check art --prefix x {flag}").rules


@pytest.mark.parametrize("flag", ["--mask", "--compress", "--ink light", "--threshold 99", "--layout ssd1306"])
def test_asking_for_a_device_setting_names_a_device(too_dark, flag):
    assert "lost-in-1bit" in celmill(f"check art {flag}").rules


def test_colors_is_also_for_atlases_and_names_no_device(too_dark):
    assert "lost-in-1bit" not in celmill("check art --colors 16").rules


def test_flag_takes_back_the_project_files_only_device_setting(too_dark):
    write("celmill.json", {"art": "art", "mask": True})
    assert "lost-in-1bit" in celmill("check").rules
    assert "lost-in-1bit" not in celmill("check --mask=false").rules
