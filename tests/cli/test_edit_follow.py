"""Animations, pivots, boxes and sections stay on their pictures when the editor changes a cut."""

import random
import re
from typing import Any

import pytest
from PIL import Image
from support.art import blobs, rebuilt, save, sheet
from support.editor import Editor
from support.engine_projects import godot_project, godot_scene, save_strip
from support.tool import read_json, write

CELLS = [[x, y, 8, 8] for y in (0, 8) for x in (0, 8, 16, 24)]
WALK = {"frames": [1, 2, 3], "holds": [1, 2, 3], "events": {"1": "step", "2": "dust"}}


@pytest.fixture(autouse=True)
def art() -> None:
    save("art/hero.png", sheet(blobs(8), 4))


def project(top: dict[str, Any] | None = None, **sections: Any) -> None:
    write("celmill.json", {"art": ["art"], "to": ["atlas"], **(top or {}), "sprites": sections})


def cut(editor: Editor, since: str = "", **values: Any) -> dict[str, Any]:
    return editor.ask("set", sprites=["hero"], values=values, since=since)


def assert_builds(editor: Editor) -> None:
    result = editor.ask("build")
    assert result["succeeded"]
    assert "unmatched-entry" not in [each["rule"] for each in result["findings"]]


def test_entries_keep_their_pictures_holds_and_events() -> None:
    project(hero={"rects": CELLS, "animations": {"walk": WALK, "one": [2], "all": {"fps": 3}}})
    with Editor() as editor:
        assert cut(editor, rects=CELLS[::-1])["notes"] == []
        assert editor.sections["hero"]["animations"]["walk"] == WALK | {"frames": [6, 5, 4]}
        assert cut(editor, rects=CELLS[:2] + CELLS[3:])["notes"] == [
            "'walk' lost 1 frame that the cut leaves out, and with that the event 'step'.",
            "'one' is removed: none of its pictures is a frame any more.",
        ]
        assert editor.sections["hero"]["animations"] == {
            "walk": {"frames": [1, 2], "holds": [1, 3], "events": {"1": "dust"}},
            "all": {"fps": 3},
        }


@pytest.mark.parametrize(
    "keys",
    [
        '"frames": FRAMES',
        '"animations": {"walk": FRAMES}',
        '"animations": {"walk": {"frames": FRAMES, "fps": 3}}',
        '"animations": {"walk": {"frames": "0-3", "holds": HOLDS}}',
    ],
)
@pytest.mark.parametrize("is_one_run", [False, True])
def test_a_lost_entry_takes_its_own_comment_along(keys: str, is_one_run: bool) -> None:
    keys = keys.replace("FRAMES", "[0 /*a*/, 1 /*b*/, 2 /*c*/, 3 /*d*/]")
    keys = keys.replace("HOLDS", "[2 /*a*/, 2 /*b*/, 2 /*c*/, 2 /*d*/]")
    write("celmill.json", f'{{"art": ["art"], "sprites": {{"hero": {{"rects": {CELLS}, {keys}}}}}}}')
    with Editor() as editor:
        answer = cut(editor, rects=CELLS[1:])
        assert re.findall(r"/\*(.)\*/", editor.draft) == ["b", "c", "d"]
        cut(editor, answer["since"] if is_one_run else "", rects=CELLS[1:2] + CELLS[3:])
        assert re.findall(r"/\*(.)\*/", editor.draft) == ["b", "d"]


def test_a_neighbour_does_not_stand_in_for_a_removed_rectangle() -> None:
    project(hero={"rects": [[0, 0, 16, 8], *CELLS], "frames": "0,3"})
    with Editor() as editor:
        assert "lost 1 frame" in cut(editor, rects=CELLS)["notes"][0]
        assert editor.sections["hero"]["frames"] == [2]


def test_splitting_and_merging_are_told() -> None:
    project(hero={"rects": CELLS, "animations": {"walk": [1, 2]}})
    with Editor() as editor:
        for rects, frames in [
            ([[0, 0, 16, 8], CELLS[2]], [0, 1]),
            ([[0, 0, 16, 8], [16, 0, 2, 8], [18, 0, 6, 8]], [0, 2]),
        ]:
            notes = cut(editor, rects=rects)["notes"]
            assert editor.sections["hero"]["animations"] == {"walk": frames}
            # The second keeps nearly all of its art.
            assert notes == (["'walk' plays pictures that are now split or merged."] if frames == [0, 1] else [])


@pytest.mark.parametrize("scale", [1, 2])
def test_a_larger_rectangle_takes_the_pivot_and_boxes_along(scale: int) -> None:
    project(hero={"rects": CELLS[:2], "scale": scale, "pivot": [4, 8], "boxes": {"hit": [1, 1, 6, 6]}})
    with Editor() as editor:
        assert cut(editor, rects=[*CELLS[:2], [16, 0, 16, 16]])["notes"] == []
        hero = editor.sections["hero"]
        assert (hero["pivot"], hero["boxes"]) == (
            [4 + 4 * scale, 8 + 8 * scale],
            {"hit": [1 + 4 * scale, 1 + 8 * scale, 6, 6]},
        )


def test_cuts_that_are_passed_through_lose_nothing() -> None:
    hero = {"cell": "8x8", "pivot": [4, 8], "animations": {"walk": WALK, "low": {"row": 1}}}
    project(hero=hero)
    with Editor() as editor:
        since = ""
        for values in [
            {"cell": "whole"},
            {"cell": "7x7"},
            {"rects": CELLS[:1]},
            {"rects": {"a": CELLS[0]}},
            {"cell": "8x8"},
        ]:
            answer = cut(editor, since, **values)
            since = answer["since"]
        assert (editor.draft, answer["notes"]) == (editor.base, [])


def test_what_is_shared_is_overridden_for_this_sheet_alone() -> None:
    save("art/other.png", sheet(blobs(8), 4))
    shared = {
        "low": {"row": 1, "ms": [100, 200, 300, 400], "events": {"3": "end"}},
        "top": {"column": 0, "frames": [0]},
    }
    project({"animation_sets": {"set": shared}}, **{"*": {"cell": "8x8", "use": "set"}})
    with Editor() as editor:
        other = editor.view("other")["plain"]["animations"]
        cut(editor, rects=CELLS[5:7])
        [low] = editor.view("hero")["plain"]["animations"]
        assert (low["fps"], low["entries"]) == ("10", [{"frame": i, "hold": i + 2, "events": []} for i in (0, 1)])
        assert editor.view("other")["plain"]["animations"] == other
        assert_builds(editor)


def test_rows_become_lists_when_the_cut_has_no_rows() -> None:
    project(hero={"cell": "8x8", "row-animations": True})
    with Editor() as editor:
        assert cut(editor, rects=CELLS[::-1])["notes"] == []
        assert editor.sections["hero"]["animations"] == {"row0": "7-4", "row1": "3-0"}


def test_numbers_written_for_the_right_cut_outlast_a_doubtful_guess() -> None:
    project(hero={"cell": "16x8", "unconfirmed": True, "animations": {"walk": "1-3"}})
    with Editor() as editor:
        assert "keeps its numbers" in cut(editor, cell="8x8")["notes"][0]
        assert editor.sections["hero"]["animations"] == {"walk": "1-3"}


def test_rectangles_stay_on_their_art_under_another_region() -> None:
    project(hero={"rects": CELLS, "animations": {"walk": [5, 6]}})
    with Editor() as editor:
        assert cut(editor, region=[8, 8, 16, 8])["notes"] == ["The region leaves out all or part of 6 rectangles."]
        assert editor.view("hero")["cut"]["cells"] == CELLS[5:7]
        assert editor.sections["hero"]["animations"] == {"walk": [0, 1]}


def test_a_named_rectangle_keeps_its_section() -> None:
    parts = {"hero/a": {"pivot": [4, 8]}, "hero/b": {"pivot": [1, 1]}, "both": {"from": ["hero/c"]}}
    project(hero={"rects": {"a": CELLS[5], "b": CELLS[1], "c": CELLS[2]}}, **parts)
    with Editor() as editor:
        assert cut(editor, rects={"door": CELLS[5], "b": CELLS[1], "key": CELLS[2]})["notes"] == []
        notes = cut(editor, rects={"door": [6, 5, 10, 11], "key": CELLS[2]})["notes"]
        assert notes == ["hero/b is no longer a sprite, so its own settings are removed."]
        assert list(editor.sections.items())[1:] == [
            ("hero/door", {"pivot": [6, 11]}),
            ("both", {"from": ["hero/key"]}),
        ]
        assert_builds(editor)


def test_frames_become_sprites_and_frames_again() -> None:
    rects = {"small": CELLS[0], "large": [16, 0, 16, 16]}
    project(hero={"rects": list(rects.values()), "pivot": [8, 16], "animations": {"walk": [1, 0]}})
    with Editor() as editor:
        answer = cut(editor, rects=rects)
        assert answer["notes"] == ["'walk' is removed: an animation cannot play several sprites."]
        assert editor.sections == {"hero": {"rects": rects, "pivot": [8, 16]}, "hero/small": {"pivot": [4, 8]}}
        assert_builds(editor)
        cut(editor, answer["since"], rects=list(rects.values()))
        assert editor.draft == editor.base


def random_cut(rng: random.Random, figures: list[list[int]]) -> dict[str, Any]:
    """Any way to cut 16x16 cells, 4 by 3, that leaves each figure whole or leaves it out."""
    way = rng.choice(["grid", "islands", "rects", "region"])
    if way == "rects":
        chosen = rng.sample(figures, rng.randint(4, len(figures)))
        grown = [(rng.randrange(3), rng.randrange(3), rect) for rect in chosen]
        return {
            "region": None,
            "rects": [[x - a, y - b, w + a + rng.randrange(3), h + b] for a, b, (x, y, w, h) in grown],
        }
    if way == "islands":
        return {"region": None, "cell": "islands", "island-gap": 0}
    inset = rng.randrange(3)
    left, top = (16 * rng.randrange(2), 16 * rng.randrange(2)) if way == "region" else (0, 0)
    side = 16 - 2 * inset
    return {"region": [left, top, 64 - left, 48 - top], "cell": [side, side], "margin": inset, "spacing": 2 * inset}


def built(editor: Editor) -> tuple[dict[str, list[Any]], dict[int, list[int]]]:
    """From the atlas: each entry's figure, hold and events; and the pivot and the box, from each figure's corner."""
    assert_builds(editor)
    hero = read_json("out/sprites.json")["sprites"]["hero"]
    frames = rebuilt("out/sprites.json")["hero"]
    figures = [frame.getextrema()[0][1] for frame in frames]
    played = {
        name: [
            (figures[frame], each.get("holds", [1] * 9)[i], each.get("events", {}).get(str(i)))
            for i, frame in enumerate(each["frames"])
        ]
        for name, each in hero["animations"].items()
        if name != "default"
    }
    points = [hero["pivot"], hero["boxes"]["hit"]]
    places = [[point[axis] - frame.getbbox()[axis == "y"] for point in points for axis in "xy"] for frame in frames]
    return played, dict(zip(figures, places, strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_any_cuts_in_turn_keep_everything_on_its_art(seed: int) -> None:
    rng = random.Random(seed)
    figures = [[16 * (i % 4) + 3, 16 * (i // 4) + 3, rng.randint(4, 10), rng.randint(4, 10)] for i in range(12)]
    picture = Image.new("RGBA", (64, 48))
    for number, (x, y, w, h) in enumerate(figures):
        picture.paste((100 + number, 0, 0, 255), (x, y, x + w, y + h))
    save("art/hero.png", picture)
    timing = {"holds": rng.choices([1, 2, 3], k=3), "events": {str(rng.randrange(3)): "step"}}
    animations = {
        "list": {"frames": rng.choices(range(12), k=3), **timing},
        "row": {"row": rng.randrange(3)},
        "column": {"column": rng.randrange(4), **timing},
        "short": rng.sample(range(12), 6),
    }
    geometry = {
        "pivot": [8, 13],
        "boxes": {"hit": [3, 3, 4, 4]},
        "anchor": rng.choice(["bottom", "center", "top-left"]),
    }
    project({"out": "out", "atlas": "all"}, hero={"cell": "16x16", "animations": animations, **geometry})
    with Editor() as editor:
        since, (played, places) = "", built(editor)
        for _ in range(8):
            answer = cut(editor, since, **random_cut(rng, figures))
            now_played, now_places = built(editor)
            for name, entries in played.items():
                left = [entry for entry in entries if entry[0] in now_places]
                assert now_played.get(name, []) == left
                assert any(f"'{name}'" in note for note in answer["notes"]) == (left != entries)
            stayed = [places[figure] == now_places[figure] for figure in places.keys() & now_places.keys()]
            assert any(stayed) or not stayed
            assert any("pivot" in note for note in answer["notes"]) == (not stayed or not all(stayed))
            # Half of the time, the user does something else before the next cut.
            since = answer["since"] if rng.randrange(2) else ""
            if not since:
                played, places = now_played, now_places


def test_what_cannot_follow_is_told() -> None:
    for hero, told in [
        ({"cell": "12x8", "animations": {"walk": [1]}}, "gave no frames"),
        ({"cell": "16x8", "animations": {"walk": [7]}}, "did not fit the cut before"),
        ({"rects": CELLS[::-1], "chars": "abcdefgh"}, "name other glyphs"),
        ({"cell": "8x8", "region": [0, 8, 32, 8], "row-animations": True}, "plays its row of the new cut"),
    ]:
        project(hero=hero)
        with Editor() as editor:
            [note] = cut(editor, cell="8x8", region=None)["notes"]
            assert told in note


def test_an_engines_loose_rectangles_are_not_called_a_grid() -> None:
    godot_project("art")
    save_strip("art/hero.png")
    write("art/hero.tscn", godot_scene("hero.png").replace("16, 0, 16, 16", "17, 1, 13, 14"))
    with Editor() as editor:
        view = editor.view("hero")
        assert (view["cut"]["way"], view["origin"]["from"]) == ("rects", "engine")
        cells = view["cut"]["cells"]
        assert [17, 1, 13, 14] in cells
        cut(editor, rects=sorted(cells, reverse=True))
        [walk] = editor.view("hero")["plain"]["animations"]
        assert [entry["frame"] for entry in walk["entries"]] == [0, 1, 2, 3]


def test_each_of_several_sprites_follows_its_own_art() -> None:
    for name in ("foe", "other"):
        save(f"art/{name}.png", sheet(blobs(8), 4))
    frames = {"hero": [1, 2], "foe": [0, 5], "other": [3, 4]}
    project(**{name: {"rects": CELLS, "animations": {"walk": walk}} for name, walk in frames.items()})
    with Editor() as editor:
        editor.ask("set", sprites=["hero", "foe"], values={"rects": CELLS[::-1]})
        walks = {name: editor.sections[name]["animations"]["walk"] for name in frames}
        assert walks == {"hero": [6, 5], "foe": [7, 2], "other": [3, 4]}


def test_broken_animations_are_found_among_many() -> None:
    stated = {f"a{number}": [99 if number in (0, 6, 7, 20) else number % 8] for number in range(21)}
    project(hero={"rects": CELLS, "animations": stated})
    with Editor() as editor:
        plain = editor.view("hero")["plain"]
    assert plain["broken"] == ["a0", "a6", "a7", "a20"]
    assert [each["name"] for each in plain["animations"]] == [name for name in stated if name not in plain["broken"]]
