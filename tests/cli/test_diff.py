"""diff: its lines, its JSON and its picture."""

import random
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageOps
from support.art import blob, blobs, drawn, save, save_series, sheet
from support.tool import ROOT, SAMPLES, as_json, celmill, read_json, write

RED, BLUE = (200, 0, 0, 255), (0, 0, 200, 255)
APPEARED, WENT, OTHER = (0x6F, 0xDC, 0x8C), (0xFF, 0x56, 0x48), (0xFF, 0x7A, 0xD9)


def lines(flags=""):
    return celmill(f"diff old new {flags}", status=1).stdout.splitlines()


def placed(figure, x, y):
    frame = Image.new("RGBA", (16, 16))
    frame.paste(figure, (x, y))
    return frame


def dotted(frame, *points):
    frame = frame.copy()
    for point in points:
        frame.putpixel(point, BLUE)
    return frame


def write_sheet(side, frames, **animations):
    save(f"{side}/a.png", sheet(frames))
    cell = "{}x{}".format(*frames[0].size)
    write(
        f"{side}/celmill.json", {"sprites": {"a": {"cell": cell} | ({"animations": animations} if animations else {})}}
    )


def test_it_ignores_packing():
    celmill(f"build --project {SAMPLES}/celmill.json -o one")
    flags = "--atlas all --pack tight --trim --extrude 2 --to atlas,pixels,gif"
    celmill(f"build --project {SAMPLES}/celmill.json -o two {flags}")
    assert celmill("diff one two").stdout == "no difference in 5 sprites\n"
    assert as_json("diff one two") == {"sprites": [], "unchanged": 5}
    for name in ("a.md", "a.png", "a.html"):
        celmill(f"diff one two -o {name}")
    assert "no difference in 5 sprites" in Path("a.md").read_text()


def test_six_edits_are_six_lines():
    figures = [placed(blob(seed), 0, 4) for seed in range(40)]
    animations = {"idle": {"frames": "0-3"}, "walk": {"frames": "4-11"}, "run": {"frames": "4,6,8,10"}}
    for side, is_new in (("old", False), ("new", True)):
        hero = [ImageChops.offset(each, 6 * (is_new and n >= 4), 0) for n, each in enumerate(figures[:12])]
        save(f"{side}/hero_16x16.png", sheet(hero, 4))
        save_series(f"{side}/{'orc' if is_new else 'goblin'}", figures[12:20])
        save_series(f"{side}/flag", [drawn(rows, BLUE if is_new else RED) for rows in ("##. #..", "### #..")])
        save_series(f"{side}/gem", [figures[20], dotted(figures[21], *[(3, 6), (15, 0), (15, 1)] * is_new)])
        save_series(f"{side}/coin", figures[22:26])
        save_series(f"{side}/fire", figures[26:28] + figures[30:31] * is_new + figures[28:30])
        save(f"{side}/same.png", figures[31])
        sections = {"hero*": {"animations": animations}, "coin": {"fps": 12 if is_new else 10}}
        write(f"{side}/celmill.json", {"sprites": sections})
    assert [line.replace("_16x16", "") for line in lines()] == [
        "~ coin: timing changed from 10 fps to 12 fps",
        "~ fire: frame 2 added",
        "~ flag: all 2 frames recoloured from #c80000 to #0000c8",
        "~ gem: 3 pixels changed in frame 1",
        "~ hero: frames 4-11 moved by 6,0 (walk, run)",
        "~ orc: renamed from goblin",
    ]
    report = as_json("diff old new", status=1)
    jsonschema.validate(report, read_json(ROOT / "schemas/diff.schema.json"))
    gem, hero, orc = report["sprites"][3:]
    assert report["unchanged"] == 1
    assert (gem["changes"][0]["pixels"], hero["changes"][0]["offset"]) == (3, {"x": 6, "y": 0})
    assert (orc["status"], orc["old_name"]) == ("renamed", "goblin")


FLAG = drawn("#### ##.. #... #...", RED)


@pytest.mark.parametrize(
    ("new", "said"),
    [
        (placed(FLAG, 1, 9), "moved by -3,5"),
        (placed(FLAG, 13, 4), "moved by 9,0 and cut off at the edge"),
        (ImageOps.mirror(placed(FLAG, 4, 4)), "mirrored"),
        (dotted(placed(FLAG, 4, 4), (4, 4)), "1 pixel changed"),
        (dotted(placed(FLAG, 10, 4), (0, 0)), "17 pixels changed"),
        (Image.new("RGBA", (16, 16)), "8 pixels changed"),
        (placed(FLAG, 4, 4).crop((0, 0, 20, 18)), "resized from 16x16 to 20x18"),
        (placed(FLAG, 4, 4).crop((-2, 0, 18, 16)), "resized from 16x16 to 20x16; moved by 2,0"),
    ],
)
def test_it_tells_how_a_picture_changed(new, said):
    save("old/a.png", placed(FLAG, 4, 4))
    save("new/a.png", new)
    assert lines("--cell whole") == [f"~ a: {said}"]


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ([0, 2, 3], "frame 1 removed"),
        ([7, 8, 0, 1, 2, 3], "frames 0-1 added"),
        ([0, 2, 1, 3], "frames 1-2 reordered"),
        ([7, 0, 1, 2], "frame 0 added; frame 3 removed"),
    ],
)
def test_frames_are_followed_when_their_numbers_change(order, said):
    write_sheet("old", blobs(4))
    write_sheet("new", [blob(seed) for seed in order])
    assert lines() == [f"~ a: {said}"]


@pytest.mark.parametrize(
    ("animations", "said"),
    [
        ({"run": {"frames": "0-2"}}, "animation renamed from go (run)"),
        ({"run": {"frames": "1-3"}}, "animation added (run); animation removed (go)"),
        ({"go": {"frames": "2-0"}}, "order changed from 0-2 to 2,1,0 (go)"),
        ({"go": {"frames": "0-2", "mode": "once"}}, "mode changed from loop to once (go)"),
        ({"go": {"frames": "0-2", "ms": [100, 50, 75]}}, "timing changed from 6 fps to 100,50,75 ms (go)"),
    ],
)
def test_it_tells_how_an_animation_changed(animations, said):
    write_sheet("old", blobs(4), go={"frames": "0-2"})
    write_sheet("new", blobs(4), **animations)
    assert lines() == [f"~ a: {said}"]


def test_frame_put_in_changes_only_the_animation_that_plays_it():
    write_sheet("old", blobs(4), idle={"frames": "0-1"}, walk={"frames": "2-3"})
    write_sheet("new", [blob(seed) for seed in (0, 9, 1, 2, 3)], idle={"frames": "0-2"}, walk={"frames": "3-4"})
    assert lines() == ["~ a: frame 1 added (idle)"]
    write_sheet("new", [blob(seed) for seed in (0, 9, 1, 2, 3)], idle={"frames": "0-2"}, walk={"frames": "2-3"})
    assert lines() == ["~ a: frame 1 added (idle); still plays frames 2-3, whose pictures have shifted (walk)"]


def test_renames_are_told_from_additions():
    for side, folder in (("old", "a"), ("new", "b")):
        for name in ("twin", "other"):
            save(f"{side}/{folder}/{name}.png", blob(20))
    save_series("old/cat", blobs(4))
    save_series("new/lion", [*blobs(3), dotted(blob(3), (0, 0))])
    save("old/gem.png", blob(30))
    save("new/key.png", blob(31))
    assert lines() == [
        "~ b/other: renamed from a/other",
        "~ b/twin: renamed from a/twin",
        "- gem: removed, 1 frame of 8x8",
        "+ key: added, 1 frame of 8x8",
        "~ lion: renamed from cat; 1 pixel changed in frame 3",
    ]


def test_pivot_and_boxes_are_told_once_for_all_frames():
    for side, n in (("old", 1), ("new", 2)):
        save_series(f"{side}/a", blobs(3))
        write(f"{side}/celmill.json", {"sprites": {"a": {"pivot": [n, 0], "boxes": {"hit": [0, 0, n, 1]}}}})
    assert lines() == ["~ a: pivot changed from 1,0 to 2,0; box 'hit' changed from 0,0 1x1 to 0,0 2x1"]


def test_no_random_edit_is_missed_or_invented():
    """Few pictures and short lists, so that repeats, swaps and equal sides are common."""
    rng = random.Random(1)
    states = {"old": {}, "new": {}}
    for side, state in states.items():
        sections = {}
        for name in (f"s{n}x" for n in range(150)):
            seeds = [rng.randrange(3) for _ in range(rng.randrange(2, 5))]
            played = [rng.randrange(2) for _ in range(rng.randrange(1, 4))]
            holds = [rng.randrange(1, 3) for _ in played]
            if side == "new":
                old = states["old"][name]
                seeds = rng.choice([seeds, old[0], old[0]])
                played, holds = rng.choice([(played, holds), old[1:], (old[1], [rng.randrange(1, 3) for _ in old[1]])])
            state[name] = (seeds, played, holds)
            save(f"{side}/{name}.png", sheet([blob(seed) for seed in seeds]))
            sections[name] = {"animations": {"go": {"frames": played, "holds": holds}}}
        write(f"{side}/celmill.json", {"cell": "8x8", "sprites": sections})
    told = {each["name"] for each in as_json("diff old new -o a.html", status=1)["sprites"]}
    assert told == {name for name, state in states["old"].items() if state != states["new"][name]}
    celmill("diff old new -o a.png", status=1)


def test_picture_shows_before_after_and_each_changed_pixel():
    save("old/a.png", drawn("###. .... .... ....", RED))
    save("new/a.png", dotted(drawn("#... .... .... ....", RED), (0, 0), (0, 3), (1, 3), (3, 3)))
    assert lines("--cell whole -o a.png") == ["~ a: 6 pixels changed"]
    picture = np.array(Image.open("a.png").convert("RGB"))
    areas = [(picture == colour[:3]).all(axis=2).sum() for colour in (RED, BLUE, APPEARED, WENT, OTHER)]
    assert [area / areas[-1] for area in areas] == [3, 4, 3, 2, 1]


def test_output_replaces_its_own_but_never_the_art_of_either_side():
    save("old/a.png", blob(0))
    save("new/a.png", blob(1))
    for side in ("old", "new"):
        art = Path(f"{side}/a.png").read_bytes()
        assert celmill(f"diff old new -o {side}/a.png", status=1).rules == ["overwrites-art"]
        assert Path(f"{side}/a.png").read_bytes() == art
    assert celmill("diff old new -o a.gif", status=2).rules == ["bad-usage"]
    write("a.md", "my notes")
    assert celmill("diff old new -o a.md", status=1).rules == ["replaced"]
    shutil.copy("old/a.png", "new/a.png")
    assert celmill("diff old new -o a.md").rules == []
