"""The editor, in Chromium."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from PIL import Image
from support.art import all_pixels, blobs, loaded, save, save_series, sheet
from support.browser import from_url, in_browser
from support.editor import Editor
from support.engine_projects import godot_project, godot_scene, save_strip
from support.tool import CELMILL, SAMPLES, as_json, celmill, inspect, read_json, shapes, tree, write

Step = tuple[Any, ...]
DOUBTED = {"cell": "32x32", "unconfirmed": True}

# What the folder of wrong guesses is corrected to.
CORRECTED = {
    "hero": {
        "cell": "16x16",
        "animations": {
            "walk": {"frames": [9, 8, 10], "fps": 10, "mode": "pingpong", "holds": [3, 1, 1], "events": {"0": "step"}}
        },
        "pivot": [8, 9],
        "boxes": {"hit": [0, 0, 15, 14]},
        "outline": True,
    },
    "npc/{ant,bee}": {"cell": "16x16"},
    "props": {"rects": [[1, 1, 18, 10], [25, 1, 5, 10], [30, 1, 5, 10]]},
    "tiles": {"cell": "10x10", "margin": 2, "spacing": 1},
    "coin": {"series": "off"},
}


def on_page(editor: Editor, *steps: Step, link: str = "") -> list[Any]:
    return in_browser("editor.js", [("open", editor.address + link), *steps])


def row(name: str) -> Step:
    return ("click", f'.row[title="{name}"]')


@pytest.fixture
def wrong_guesses() -> None:
    hero = Image.open(SAMPLES / "art/hero.png")
    for name in ["hero", "npc/ant", "npc/bee"]:
        save(f"art/{name}.png", hero)
    save("art/tiles.png", sheet(blobs(6, (10, 10)), 3, margin=2, spacing=1))
    props = Image.new("RGBA", (40, 12))
    for box in [(1, 1, 8, 11), (12, 1, 19, 11), (25, 1, 35, 11)]:
        props.paste("orange", box)
    save("art/props.png", props)
    save_series("art/coin", blobs(2))
    sections = {"hero": DOUBTED, "npc/ant": DOUBTED, "npc/bee": DOUBTED, "props": {"cell": "whole"}}
    write(
        "celmill.json", {"art": ["art"], "to": ["atlas", "pixels"], "sprites": sections | {"tiles": {"cell": "16x16"}}}
    )


BY_MOUSE: list[Step] = [
    *[row("npc/ant"), ("click", "#question > :has(.choice:has-text('16x16')) .similar")],
    *[row("hero"), ("drag", [48, 32], [32, 48])],
    *[row("tiles"), ("drag", [5, 5], [7, 7], "Shift"), ("drag", [18, 18], [12, 12]), ("drag", [12, 7], [13, 7])],
    ("drag", [7, 12], [7, 13]),
    *[row("props"), ("button", "Islands"), ("fill", "island-gap", 0), ("point", [4, 5]), ("point", [15, 5], "Shift")],
    *[("button", "Merge"), ("point", [30, 5], "Alt")],
    *[row("coin"), ("button", "Part into a sprite for each file")],
    *[row("hero"), ("button", "Animate"), ("drag", [8, 40], [24, 40]), ("type", "walk"), ("point", [40, 40])],
    *[("fill", "Rate", 10), ("choose", "Mode", "pingpong"), ("pull", ".entry:nth-child(2)", -90)],
    *[("pull", ".entry .edge", 56), ("fill", "Events", "step")],
    *[("button", "Pivot"), ("point", [8, 9]), ("drag", [0, 0], [15, 14]), ("fill", "Box name", "hit")],
    *[("button", "Device"), ("click", "[aria-label=outline]"), ("button", "Cut"), ("button", "Save")],
]

# The keys of one line are pressed without waiting for the page.
KEYS = f"""
/ t i l Enter
f Control+a 1 0 Tab 1 0 Escape Shift+ArrowRight Shift+ArrowRight Shift+ArrowDown Shift+ArrowDown Alt+ArrowRight
Alt+ArrowDown / Escape n 2 Shift+Digit2 / p r o Enter
f Shift+Tab Shift+Tab Shift+Tab Enter
f 0 Escape ] }} m ] x / Control+a c o i n Enter
f Tab Tab Tab Enter / Control+a h e r o Enter
a ArrowDown ArrowDown Shift+ArrowRight Shift+ArrowRight Enter
w a l k Tab 1 0 Tab p Escape t ArrowRight Shift+ArrowLeft ArrowUp ArrowUp
e s t e p Escape p ArrowDown i
Shift+ArrowLeft Shift+ArrowUp Shift+ArrowUp f {"Tab " * 11} h i t Escape
d f Tab Tab Tab Tab Tab Space c Control+s
"""
BY_KEYBOARD: list[Step] = [("press", *line.split()) for line in KEYS.strip().splitlines()]


@pytest.mark.parametrize("steps", [BY_MOUSE, BY_KEYBOARD], ids=["mouse", "keyboard"])
def test_wrong_guesses_are_corrected_and_the_command_line_builds_what_was_shown(
    wrong_guesses: None, steps: list[Step]
) -> None:
    art = tree("art")
    with Editor() as editor:
        first, groups, played, saved = on_page(
            editor,
            *[("checked",), ("texts", ".group span"), ("texts", ".row:has(.guess) span")],
            *[*steps, ("played",), ("texts", "#save")],
        )
    assert (first[:2], groups[:3], saved) == (["Errors", "Doubtful guesses"], ["hero", "ant", "bee"], ["Saved"])
    assert read_json("celmill.json")["sprites"] == CORRECTED and tree("art") == art
    assert shapes()["tiles"] == (10, 10, 6)

    celmill("build")
    times, colour, device = zip(*played)
    [timeline] = as_json("timeline --sprite hero --at", ",".join(map(str, times)))["animations"]
    frames = [sample["frame"] for sample in timeline["samples"]]
    assert (times, frames) == ((0, 300, 400, 500), [9, 8, 10, 8])
    assert all_pixels(map(from_url, colour)) == all_pixels(loaded("art")["hero"][frame] for frame in frames)
    strings = ["".join(str(level // 255) for level in from_url(url).convert("L").getdata()) for url in device]
    assert strings == [read_json("out/pixels.json")["hero"][str(frame + 1)]["pixel_string"] for frame in frames]


def test_undo_links_building_and_copying() -> None:
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    with Editor() as editor:
        rate, undone, title, link, over, code, outcome, dialogs = on_page(
            editor,
            *[("value", "Rate"), ("fill", "Rate", 25), row("coin"), ("press", "Control+z"), ("texts", "#save")],
            *[("texts", "#title"), ("press", "Control+Shift+z"), row("ball"), ("back",), ("address",)],
            *[("press", "d"), ("fill", "budget", "1K"), ("checked",), ("texts", "#flash .over")],
            *[("button", "Copy C array"), ("clipboard",), ("fill", "budget", ""), ("button", "Build")],
            *[("click", "#formats label:text-is('header')"), ("click", "#build"), ("texts", "#outcome")],
            *[("reload",), ("dialogs",)],
            link="#sprite=hero&animation=walk&tab=animate",
        )
    assert (rate, undone, title, dialogs) == ("10", ["Saved"], ["hero"], ["beforeunload"])
    assert link.startswith("#sprite=hero") and " of 1,024, " in over[0]
    assert "hero_data[]" in code and "25 fps" in code and "5 sprites" in outcome[0]
    assert Path("celmill.json").read_bytes() == (SAMPLES / "celmill.json").read_bytes()


def test_work_outlives_the_server_and_follows_other_programs() -> None:
    save("art/hero.png", sheet(blobs(4)))
    save("wider.png", sheet(blobs(6)))
    write("celmill.json", {"art": ["art"], "cell": "8x8"})
    theirs = '{"art": ["art"], "cell": "8x8", "fps": 3} // theirs'
    with Editor() as editor:
        refused, saved, text = on_page(
            editor,
            *[("copy", "wider.png", "art/hero.png"), ("until", "#summary", "6 frames"), ("choose", "kind", "tiles")],
            *[("write", "celmill.json", theirs), ("until", ".banner", "changed elsewhere"), ("button", "Save")],
            *[("file", "celmill.json"), ("button", "Merge mine into it"), ("until", "#summary", "3 fps")],
            *[("stop", editor.process.pid), ("until", ".banner", "has stopped"), ("start", CELMILL, editor.port)],
            *[("until", ".banner", "are back"), ("press", "Control+s"), ("texts", "#save"), ("file", "celmill.json")],
        )
        editor.process.wait()
    assert (refused, saved) == (theirs, ["Saved"]) and text.endswith("// theirs")
    assert (inspect()["hero"]["kind"], json.loads(text[:-9])["fps"]) == ("tiles", 3)


def test_a_region_and_a_key_colour_are_pointed_at() -> None:
    picture = Image.new("RGBA", (48, 24), "#123456")
    picture.paste(sheet(blobs(4), ground=(1, 0, 16, 255)), (8, 12))
    save("art/strip.png", picture)
    write("celmill.json", {"art": ["art"], "sprites": {"strip": {"cell": "8x8"}}})
    with Editor() as editor:
        on_page(
            editor,
            *[("press", "r"), ("drag", [8, 12], [39, 20]), ("press", "Shift+ArrowRight")],
            *[("button", "Pick"), ("point", [8.5, 12.5]), ("press", "Control+s")],
        )
    assert all_pixels(loaded()["strip"]) == all_pixels(blobs(4))


def test_names_stay_text_in_a_narrow_light_window() -> None:
    name = "<img src=x onerror=fail()>\"'&amp;#%"
    save(f"art/{name}.png", sheet(blobs(4)))
    write("celmill.json", {"art": ["art"], "sprites": {name: {"cell": "8x8", "animations": {name: [0, 1]}}}})
    with Editor() as editor:
        texts, boxes, listed = on_page(
            editor,
            *[("size", 640, 720), ("theme", "light"), ("press", "a"), ("texts", "#title, #animations button")],
            *[("boxes", "#canvas, #save, #entries, #colour-view, #animation-name"), ("shot", "light.png")],
            *[("button", "Sprites"), ("texts", ".row span")],
        )
    assert texts == [name, name] and listed[0] == name and len(boxes) == 5
    assert all(box["width"] > 30 and box["right"] <= 640 and box["bottom"] <= 720 for box in boxes)
    assert min(Image.open("light.png").getpixel((2, 2))) > 200


def test_it_names_the_line_of_the_scene_that_a_cut_came_from() -> None:
    godot_project("art")
    save_strip("art/hero.png")
    write("art/hero.tscn", godot_scene("hero.png"))
    with Editor() as editor:
        [shown] = on_page(editor, row("hero"), ("texts", "body"))
    assert f"As {inspect()['hero']['stated_at']} says." in shown[0] and "art/hero.tscn:" in shown[0]
