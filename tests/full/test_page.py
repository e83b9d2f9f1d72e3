"""The HTML preview, in Chromium."""

import pytest
from PIL import Image
from support.art import blob, blobs, loaded, pixels, save, save_series
from support.browser import from_url, in_chromium
from support.tool import SAMPLES, celmill, frames_at

PROJECT = f"--project {SAMPLES}/celmill.json"
TIMES = [0, 99, 100, 166, 167, 374, 375, 517, 1499, 1500, 123_456, 4_294_967_295]


@pytest.mark.parametrize("screen", [None, ("60", "exact"), ("60", "countdown"), ("24", "stagger")])
def test_frame_at_a_time_is_the_timelines(screen):
    celmill(f"preview {PROJECT} -o page.html")
    steps = [("choose", "#hz", screen[0]), ("choose", "#player", screen[1])] if screen else []
    shown = in_chromium("preview.js", steps + [step for ms in TIMES for step in (("fill", "#time", ms), ("frames",))])
    expected = frames_at(TIMES, PROJECT + (" --hz {} --player {}".format(*screen) if screen else ""))
    assert [list(each) for each in zip(*shown)] == list(expected.values())


def test_search_and_keys_show_the_right_pixels():
    celmill(f"preview {PROJECT} -o page.html")
    steps = [
        ("fill", "#search", "her wal"),
        ("texts", ".card span"),
        ("click", ".card:not([hidden])"),
        ("press", "Home"),
    ]
    steps += [("press", "ArrowRight"), ("press", "ArrowRight"), ("press", "ArrowLeft"), ("picture", "#colour-view")]
    steps += [("picture", "#oled-view"), ("texts", "#flash"), ("press", "o"), ("picture", "#colour-view")]
    names, colour, oled, [flash], onion = in_chromium("preview.js", steps)
    assert names == ["hero walk"]
    assert pixels(from_url(colour)) == pixels(loaded(PROJECT)["hero"][9]) != pixels(from_url(onion))
    assert set(from_url(oled).convert("L").getdata()) == {0, 255}
    assert "bytes of flash" in flash


def test_name_like_html_stays_text_and_a_finding_leads_to_its_frame():
    name = "<!--<script><img src=x onerror=fail()>\"'&amp;</script>"
    save_series(f"art/{name}", [*blobs(2), Image.new("RGBA", (8, 8)), blob(2)])
    celmill("preview art -o page.html")
    steps = [("texts", "#title"), ("texts", "#stretches .faulty"), ("click", "#findings button"), ("texts", "#now")]
    assert in_chromium("preview.js", steps) == [[name], ["2"], [f"frame 2 of art/{name}_3.png"]]


def test_of_500_animations_only_those_in_view_are_drawn():
    for index in range(1000):
        save(f"art/s{index // 2}x_{index % 2}.png", blob(index))
    celmill("preview art -o page.html")
    count, frames = in_chromium("preview.js", [("texts", "#count"), ("frames",)])
    assert count == ["500 of 500 animations"]
    assert 0 < sum(frame >= 0 for frame in frames) < 100
