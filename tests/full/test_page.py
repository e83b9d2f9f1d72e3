"""The HTML preview, in a browser."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import BLACK, WHITE, blob, blobs, from_rows, loaded, pixels, save, save_series
from support.browser import from_url, in_browser
from support.tool import SAMPLES, as_json, celmill, frames_at, write

PROJECT = f"--project {SAMPLES}/celmill.json"
TIMES = [0, 99, 100, 166, 167, 374, 375, 517, 1499, 1500, 123_456, 4_294_967_295]
BLANK = Image.new("RGBA", (8, 8))


def on_page(arguments, *steps, status=0):
    celmill(f"preview {arguments} -o page.html", status=status)
    return in_browser("preview.js", steps)


def card(name):
    return ("click", f'.card[title="{name}"]')


@pytest.mark.parametrize("screen", [None, ("60", "exact"), ("144", "exact"), ("60", "countdown"), ("24", "stagger")])
def test_frame_at_a_time_is_the_timelines(screen):
    steps = [("choose", "#hz", screen[0]), ("choose", "#player", screen[1])] if screen else []
    shown = on_page(PROJECT, *steps, *(step for ms in TIMES for step in (("fill", "#time", ms), ("frames",))))
    expected = frames_at(TIMES, PROJECT + (" --hz {} --player {}".format(*screen) if screen else ""))
    assert [list(each) for each in zip(*shown)] == list(expected.values())


def test_search_and_keys_show_the_right_pixels():
    names, colour, oled, [flash], onion = on_page(
        PROJECT,
        *[("fill", "#search", "her wal"), ("texts", ".card span"), ("click", ".card"), ("press", "Home")],
        *[("press", "ArrowRight"), ("press", "ArrowRight"), ("press", "ArrowLeft"), ("picture", "#colour-view")],
        *[("picture", "#oled-view"), ("texts", "#flash"), ("press", "o"), ("picture", "#colour-view")],
    )
    assert names == ["hero walk"]
    assert pixels(from_url(colour)) == pixels(loaded(PROJECT)["hero"][9]) != pixels(from_url(onion))
    assert set(from_url(oled).convert("L").getdata()) == {0, 255}
    assert "bytes of flash" in flash


def test_name_like_html_stays_text_and_a_finding_leads_to_its_frame():
    name = "<!--<script><img src=x onerror=fail()>\"'&amp;#%</script>"
    save_series(f"art/{name}", [*blobs(2), BLANK, blob(2)])
    steps = [("frames", "#stretches .warning"), ("click", "#findings button"), ("reload",), ("texts", "#title, #now")]
    assert on_page("art", *steps) == [[2], [name, f"art/{name}_3.png"]]


def test_of_500_animations_only_those_in_view_are_drawn_and_all_are_one_stop_for_tab():
    for index in range(1000):
        save(f"art/s{index // 2}x_{index % 2}.png", blob(index))
    tabs = [("press", "Tab"), ("focused",)] * 10
    count, frames, *focused = on_page("art", ("texts", "#count"), ("frames",), ("focus", "#search"), *tabs)
    assert count == ["500 of 500 animations"]
    assert 0 < sum(frame >= 0 for frame in frames) < 100
    assert "pause" in focused


def test_link_reload_and_back_restore_the_view_and_the_controls():
    view = [("texts", "#title, #frame, #pause, #count"), ("property", "#hz, #player, #search", "value")]
    view += [("property", "#oled, #onion", "checked")]
    address, *shown = on_page(
        PROJECT,
        *[card("hero walk"), ("choose", "#player", "countdown"), ("click", "#oled"), ("click", "#onion")],
        *[("fill", "#search", "hero"), ("fill", "#time", 120), ("address",), *view, ("reload",), *view],
        *[card("hero die"), ("choose", "#hz", "24"), ("back",), ("back",), *view],
        *[("open", "#sprite=hero&animation=die&frame=14"), ("texts", "#title, #frame, #pause")],
        *[("open", "#sprite=gone&frame=x&ms=-4&hz=7&zoom=1e9&only=%"), ("texts", "#title, #frame, #count")],
    )
    assert address.startswith("#sprite=hero&animation=walk&frame=9&ms=120&hz=60&player=countdown")
    expected = [["4 of 8 animations", "hero walk", "Play", "frame 9"], ["hero", "60", "countdown"], [True, True]]
    assert shown == [*expected * 3, ["hero die", "Play", "frame 14"], ["8 of 8 animations", "ball", "frame 0"]]


def test_it_says_what_timeline_and_check_say_of_the_chosen_screen_and_player():
    save_series("art/coin", blobs(6))
    screens = [("60", "exact"), ("60", "countdown"), ("24", "exact"), ("20", "exact"), ("20", "stagger")]
    reads = [("texts", "#summary, #why"), ("texts", "#players dd"), ("texts", "#findings .message")]
    steps = [step for hz, player in screens for step in (("choose", "#hz", hz), ("choose", "#player", player), *reads)]
    shown = on_page("art --fps 24 --hz 20", *steps)
    for index, (hz, player) in enumerate(screens):
        (summary, why), players, messages = shown[3 * index : 3 * index + 3]
        flags = f"art --fps 24 --hz {hz} --player {player}"
        said = dict(re.findall(r"^    (\w+) +(24 fps.*)", celmill(f"timeline {flags}").stdout, re.MULTILINE))
        assert players == list(said.values())
        assert summary.endswith(said[player])
        assert why.startswith(f"The {player} player")
        assert messages == [finding["message"] for finding in as_json(f"check {flags}")["findings"]]
    assert [len(messages) for messages in shown[2::3]] == [1, 0, 0, 1, 1]


def test_cards_show_whole_names_and_dark_art():
    names = [f"a_very_long_name_that_differs_only_at_its_end_{end}" for end in ("idle", "run")]
    for name in names:
        save(f"art/deep/folder/{name}.png", Image.new("RGBA", (8, 8), BLACK))
    sizes = [("property", ".card span", key) for key in ("scrollWidth", "clientWidth", "scrollHeight", "clientHeight")]
    texts, *sizes, (box, _) = on_page(
        "art",
        ("texts", "#cards h3, .card span"),
        *sizes,
        ("boxes", ".card canvas"),
        ("theme", "dark"),
        ("shot", "a.png"),
    )
    assert texts == ["deep/folder", *names]
    assert (sizes[0], sizes[2]) == (sizes[1], sizes[3])
    shot = Image.open("a.png").convert("L")
    inside, beside = (shot.getpixel((box["left"] + dx, box["top"] + 9)) for dx in (4, -4))
    assert inside == 0
    assert 90 < beside < 165


def test_findings_are_counted_filtered_searched_and_sorted():
    save_series("art/fine", blobs(4))
    save_series("art/twice", [blob(0), blob(1), blob(1), blob(2)])
    save_series("art/both", [blob(0), blob(1), blob(1), blob(2), BLANK, blob(3)])
    write("celmill.json", {"art": "art", "sprites": {"fine": {"animations": {"go": {"frames": "0-2"}}}}})
    found = as_json("check")["findings"]
    warnings, notes = ([each for each in found if each["severity"] == kind] for kind in ("warning", "note"))
    blank = next(each for each in warnings if each["rule"] == "blank-frame")
    names = ("texts", ".card span")
    totals, severities, hints, [budget], general, *listed = on_page(
        "--budget 100",
        *[("texts", "#totals button"), ("texts", "#findings b"), ("texts", "#findings .hint"), ("texts", "#budget")],
        *[("texts", "#general .message"), ("click", "#totals .warning"), names, ("click", "#totals .warning"), names],
        *[("fill", "#search", blank["message"]), names, ("fill", "#search", "twice_3.png"), names],
    )
    assert [int(total.split()[0]) for total in totals] == [1, len(warnings), len(notes)]
    assert severities == sorted((each["severity"] for each in found if each["sprite"] == "both"), reverse=True)
    assert blank["hint"] in hints
    [over] = [each for each in as_json("check --budget 100", status=1)["findings"] if each["rule"] == "flash-budget"]
    assert general == [over["message"]]
    assert budget == f"{over['message'].split()[3]} of 100 B of flash"
    assert "fine go" not in listed[0]
    assert "both" in listed[0]
    assert listed[1:] == [["both", "fine go", "twice"], ["both"], ["twice"]]


@pytest.mark.parametrize("size", [(683, 680), (390, 750), (1366, 650)])
def test_picture_controls_and_frame_number_are_in_view_together(size):
    for name, shape in (("clip", (128, 64)), ("tall", (300, 900)), ("tiny", (8, 8)), ("wide", (2000, 40))):
        save_series(f"art/{name}", blobs(2, shape))
    write("art/broken.png", "not a picture")
    reads = [("boxes", "#detail"), ("boxes", "#colour-view, #oled-view, #pause, #frame, #time, #scrub")]
    steps = [step for name in ("clip", "tall", "tiny", "wide") for step in (card(name), *reads)]
    shown = on_page("art", ("size", *size), *steps, status=1)
    for [pane], boxes in zip(shown[::2], shown[1::2]):
        assert len(boxes) == 6
        assert all(pane["top"] <= box["top"] and box["bottom"] <= size[1] for box in boxes)
        assert all(pane["left"] <= box["left"] and box["right"] <= size[0] for box in boxes)


def test_lone_clip_fills_a_laptop_and_its_frame_numbers_stay_apart():
    save_series("art/clip", blobs(46, (128, 64)))
    numbers = ("boxes", "#frame-numbers span")
    [picture], *rows = on_page("art", ("boxes", "#colour-view"), numbers, ("size", 390, 750), numbers)
    assert picture["width"] >= 4 * 128
    for row in rows:
        assert len(row) >= 10
        assert all(left["right"] < right["left"] for left, right in itertools.pairwise(row))


def test_dither_below_1x_is_an_even_grey():
    save("art/grey.png", from_rows([[WHITE if (x + y) % 2 else BLACK for x in range(900)] for y in range(700)]))
    save("art/other.png", blob(0))
    [boxes] = on_page("art --cell whole", ("boxes", ".card[title=grey] canvas, .stage canvas"), ("shot", "a.png"))
    assert len(boxes) == 3
    for box in boxes:
        assert box["width"] < 900
        inside = (box["left"] + 3, box["top"] + 3, box["right"] - 3, box["bottom"] - 3)
        greys = np.array(Image.open("a.png").convert("L").crop(inside))
        assert 120 <= greys.min() <= greys.max() <= 135


@pytest.mark.parametrize("layout", ["gray4", "rgb565"])
def test_device_shows_the_bytes_of_its_layout(layout):
    save("art/ramp.png", from_rows([[(x * 16, x * 15 + y, 255 - y * 9, 255) for x in range(16)] for y in range(4)]))
    save("art/zero.png", blob(0))
    flags = f"art --layout {layout} --cell whole"
    ticked, *urls = on_page(
        f"{flags} --oled", ("property", "#oled", "checked"), ("picture", "#oled-view"), ("picture", ".card canvas")
    )
    celmill(f"build {flags} --to bin -o out")
    data = next(Path("out").rglob("ramp.bin")).read_bytes()
    raw_mode = {"gray4": ("L", "L;4"), "rgb565": ("RGB", "BGR;16")}[layout]
    expected = Image.frombytes(raw_mode[0], (16, 4), data, "raw", raw_mode[1])
    assert ticked == [True]
    assert len(set(expected.getdata())) > 2
    assert [pixels(from_url(url)) for url in urls] == [pixels(expected)] * 2


def test_escape_clears_the_search_and_space_presses_the_focused_button():
    shown = on_page(
        PROJECT,
        *[("fill", "#search", "coin"), ("press", "Enter"), ("press", "Escape"), ("property", "#search", "value")],
        *[("press", "Home"), ("focus", "#forward"), ("press", "Space"), ("texts", "#count, #title, #pause, #frame")],
    )
    assert shown == [[""], ["8 of 8 animations", "coin", "Play", "frame 1"]]


def test_finished_once_plays_again_and_time_stays_within_a_loop():
    again, times = on_page(
        PROJECT,
        *[card("hero die"), ("until", "#pause", "Play"), ("until", "#frame", "frame 15"), ("click", "#pause")],
        *[("texts", "#pause"), card("hero walk"), ("values", "#time")],
    )
    assert again == ["Pause"]
    assert max(times) < 400


def test_bad_file_is_an_error_on_the_page():
    write("art/broken.png", "not a picture")
    reads = [("texts", "#totals button, #title"), ("texts", "#general small")]
    totals, [error] = on_page("art", *reads, status=1)
    assert totals == ["1 error"]
    assert error.endswith("art/broken.png")
    save("art/good.png", blob(0))
    assert on_page("art", *reads, status=1) == [["1 error", "good"], [error]]


def test_long_clip_shows_the_frames_of_every_block():
    frames = save_series("art/clip", blobs(40, (300, 200)))
    steps = [step for n in (0, 17, 39) for step in (("open", f"#frame={n}"), ("picture", "#colour-view"))]
    assert [pixels(from_url(url)) for url in on_page("art", *steps)] == [pixels(frames[n]) for n in (0, 17, 39)]


def presses(*keys):
    return [("press", key) for key in keys]


def test_narrow_grid_works_by_keyboard_and_the_strip_names_folders():
    for folder, name in itertools.product(("bat", "cat"), ("Hit", "Idle", "Jump", "Run")):
        save(f"art/{folder}/{name}.png", blob(0))
    title, grid = ("texts", "#title"), [("focus", "#browse"), ("press", "Enter")]
    *shown, labels, sizes = on_page(
        "art",
        *[("size", 420, 750), *grid, *presses("ArrowRight", "ArrowDown", "ArrowDown", "ArrowRight"), title],
        *[("texts", "#cards h3"), ("press", "Enter"), title, *grid, ("press", "Enter"), title],
        *[*grid, *presses("ArrowUp", "Escape"), title, ("before", ".card span"), ("property", "body", "scrollWidth")],
    )
    assert shown == [[], ["bat", "cat"], *[["cat/Idle"]] * 3]
    assert all("bat" in label or "data-folder" in label for label in labels[:4])
    assert sizes == [420]


def test_keys_play_and_step_after_a_search_or_a_click():
    state = ("texts", "#title, #pause, #frame")
    shown = on_page(
        PROJECT,
        *[("fill", "#search", "coin"), *presses("Enter", "Home", "ArrowRight"), state, ("click", "#forward"), state],
        *[("press", "Space"), ("texts", "#pause"), ("click", "label:has(#onion)"), ("press", "Space")],
        *[("texts", "#pause"), ("property", "#onion", "checked")],
    )
    assert shown == [["coin", "Play", "frame 1"], ["coin", "Play", "frame 2"], ["Pause"], ["Play"], [True]]


def test_another_animation_and_a_search_start_at_the_top():
    for index in range(40):
        save_series(f"art/{'ab'[index % 2]}{index}x", blobs(2, (64, 64)))
    tops = ("property", "#cards, #detail", "scrollTop")
    scrolled, chosen, searched = on_page(
        "art",
        *[("size", 900, 400), ("scroll", "#detail"), ("scroll", "#cards"), tops, card("b9x"), tops],
        *[("fill", "#search", "b"), tops],
    )
    assert min(scrolled) > 0
    assert chosen[0] > chosen[1] == 0
    assert searched == [0, 0]


def test_paused_frame_stays_when_the_player_changes():
    save_series("art/coin", blobs(8))
    choices = [("#player", "countdown"), ("#player", "stagger"), ("#hz", "50"), ("#hz", "0")]
    steps = [step for choice in choices for step in (("choose", *choice), ("texts", "#frame"))]
    assert on_page("art --fps 24", ("open", "#frame=6"), *steps) == [["frame 6"]] * 4


def test_long_clip_says_which_frames_it_lists_and_a_note_leads_to_an_unused_one():
    save_series("art/clip", blobs(12, (500, 400)))
    write("celmill.json", {"art": "art", "sprites": {"clip": {"animations": {"go": {"frames": "0-10"}}}}})
    reads = [("texts", "#sheet-name"), ("frames", ".cells .current")]
    *shown, [box] = on_page(
        "",
        *[("press", "Home"), ("until", "#sheet-name", "Frames 0 to 4, of 12 in all")],
        *[("click", "#findings button:has-text('unused-frame')"), ("until", ".cells [title='frame 11']", ""), *reads],
        ("boxes", ".cells .current"),
    )
    assert shown == [["Frames 10 to 11, of 12 in all. Frame 11 is marked: this animation does not show it"], [11]]
    assert 0 < box["top"] < box["bottom"] <= 720


def test_it_says_why_a_sprite_is_blank_on_the_device():
    save("art/dim.png", Image.new("RGBA", (8, 8), (20, 20, 20, 255)))
    save("art/ghost.png", Image.new("RGBA", (8, 8), (255, 255, 255, 60)))
    save("art/lit.png", Image.new("RGBA", (8, 8), WHITE))
    steps = [step for name in ("dim", "ghost", "lit") for step in (card(name), ("texts", "#blank"))]
    assert on_page("art --ink light --threshold 128", *steps) == [
        ["'dim' is blank on the device: no pixel is bright enough to be lit."],
        ["'ghost' is blank on the device: no pixel has an alpha of 128 or more."],
        [],
    ]
