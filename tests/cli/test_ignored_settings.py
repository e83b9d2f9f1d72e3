"""A setting that changes nothing is said to, once, in a note."""

import pytest
from support.art import blobs, save_series
from support.tool import celmill, tree, write


@pytest.fixture(autouse=True)
def two_sprites(own_folder):
    save_series("art/a", blobs(2))
    save_series("art/b", blobs(2))


@pytest.mark.parametrize(
    ("base", "flag"),
    [
        ("--to header,micropython", "--trim"),
        ("--to gif", "--padding 2"),
        ("--to gif", "--optimize"),
        ("--to gif,meta", "--colors 2"),
        ("--to tiled", "--variants 1,0.5"),
        ("--to header", "--atlas-name ui"),
        ("--to tiled", "--pack tight"),
        ("--to atlas", "--trim-alpha 9"),
        ("--to atlas --pack tight", "--columns 2"),
        ("--to atlas", "--meta-size frame"),
        ("--to atlas", "--mask"),
        ("--to pixels", "--compress"),
        ("--to bin", "--compress"),
        ("--to bin", "--prefix x"),
        ("--to bin", "--colors 4"),
        ("--to bin --ink alpha", "--threshold 9"),
        ("--to header --layout rgb565", "--invert"),
        ("--to header,bin --layout indexed", "--dither floyd"),
        ("--to header --layout indexed", "--mask"),
        ("--to header,bin --layout lvgl-indexed", "--mask"),
        ("--to header,bin --layout lvgl-rgb565", "--mask"),
        ("--to header,bin --layout lvgl-rgb565a8", "--mask"),
        ("--to header,bin --layout lvgl-argb8888", "--dither bayer"),
        ("--to header,bin --layout arduboy-plus-mask --invert", "--mask"),
        ("--to header --layout arduboy-plus-mask", "--colors 2"),
        ("--to header --layout indexed", "--file-above 1"),
    ],
)
def test_it_is_named_once_and_indeed_changes_nothing(base, flag):
    assert "ignored-setting" not in celmill(f"build art {base} -o plain").rules
    for _ in range(2):
        result = celmill(f"build art {base} {flag} --strict")
        assert result.rules.count("ignored-setting") == 1
        assert flag.split()[0] in result.stderr
    assert tree("out") == tree("plain")


def test_a_setting_that_serves_one_format_or_one_sprite_is_not_named():
    assert "ignored-setting" not in celmill("build art --to atlas,header --trim --mask").rules
    assert "ignored-setting" not in celmill("build art --to bin,pixels --layout lvgl-rgb565 --invert --mask").rules
    write("celmill.json", {"art": "art", "to": "bin", "outline": True, "sprites": {"a": {"layout": "rgb565"}}})
    assert "ignored-setting" not in celmill("build").rules
