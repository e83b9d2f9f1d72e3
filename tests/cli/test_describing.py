"""Settings that say how a sheet is cut, and what its animations are."""

import json
from pathlib import Path

import jsonschema
import pytest
from PIL import Image, ImageOps
from support.art import all_pixels, blob, blobs, loaded, save, save_series, sheet
from support.tool import ROOT, celmill, frames_at, inspect, read_json, shapes, tree, write

BLANK = Image.new("RGBA", (8, 8))


def project(sprites, **top):
    content = {"art": "art", **top, "sprites": sprites}
    jsonschema.validate(content, read_json(ROOT / "schemas/project.schema.json"))
    write("celmill.json", json.dumps(content, indent=1))


def placed(size, *pictures_and_places):
    picture = Image.new("RGBA", size)
    for each, place in pictures_and_places:
        picture.paste(each, place)
    return picture


def plays(name, *flags):
    return {key: animation["frames"] for key, animation in inspect("art", *flags)[name]["animations"].items()}


def test_margin_and_spacing_differ_across_and_down_and_the_far_side_may_have_less():
    places = [(9 + 10 * x, 3 + 13 * y) for y in range(2) for x in range(3)]
    save("art/a.png", placed((38, 24), *zip(blobs(6), places, strict=True)))
    flags = "art --cell 8 --margin 9,3 --spacing 2,5 --strict"
    found = inspect(flags)["a"]
    assert [found[key] for key in ("margin", "margin_y", "spacing", "spacing_y")] == [9, 3, 2, 5]
    assert found["rects"] == [[*place, 8, 8] for place in places]
    assert all_pixels(loaded(flags)["a"]) == all_pixels(blobs(6))


def test_grid_counts_cells_and_rounds_each_edge():
    save("art/a.png", sheet([*blobs(5), BLANK], 3))
    assert all_pixels(loaded("art --grid 3x2 --strict")["a"]) == all_pixels(blobs(5))
    save("art/a.png", Image.new("RGBA", (10, 7), "red"))
    found = inspect("art --grid 3x2 --strict")["a"]
    assert found["rects"] == [[x, y, w, h] for y, h in ((0, 4), (4, 3)) for x, w in ((0, 3), (3, 4), (7, 3))]
    assert (found["w"], found["h"]) == (4, 4)
    assert "at most 10x7" in celmill("inspect art --grid 16x16", status=1).stderr


def test_region_is_the_only_part_that_is_read():
    save("art/a.png", placed((40, 30), (sheet(blobs(2)), (5, 20)), (blob(9, (30, 15)), (0, 0))))
    assert inspect("art --region 5,20,16,8 --cell 8")["a"]["rects"] == [[5, 20, 8, 8], [13, 20, 8, 8]]
    assert all_pixels(loaded("art --region 5,20,16,8 --grid 2x1")["a"]) == all_pixels(blobs(2))
    assert "X + W up to 40" in celmill("inspect art --region 30,0,16,8", status=1).stderr


def test_whole_is_one_frame_whatever_the_name_says_and_keeps_a_series():
    save("art/a_8x8.png", sheet(blobs(4)))
    save_series("art/b", [sheet(blobs(4))] * 2)
    assert shapes("art --cell whole --strict") == {"a": (32, 8, 1), "b": (32, 8, 2)}
    assert [each.get("guess") for each in inspect("art --cell whole --series off").values()] == [None] * 3


def test_islands_are_frames_in_reading_order_and_their_bands_are_rows():
    boxes = [(2, 3, 6, 9), (20, 2, 8, 10), (41, 4, 7, 7), (4, 30, 9, 8)]
    save("art/a.png", placed((60, 44), *((Image.new("RGBA", box[2:], "red"), box[:2]) for box in boxes)))
    found = inspect("art --cell islands --row-animations --strict")["a"]
    assert (found["rects"], found["w"], found["h"]) == ([list(box) for box in boxes], 9, 10)
    assert plays("a", "--cell", "islands", "--row-animations") == {"row0": [0, 1, 2], "row1": [3]}
    assert len(inspect("art --cell islands --island-gap 14")["a"]["rects"]) == 2


def test_rects_are_frames_or_sprites_which_take_the_settings_of_their_sheet():
    save("art/props.png", sheet(blobs(3)))
    project({"props": {"rects": [[16, 0, 8, 8], [0, 0, 8, 8]]}})
    assert all_pixels(loaded("art --strict")["props"]) == all_pixels([blob(2), blob(0)])
    rects = {"door": [8, 0, 8, 8], "key": [0, 0, 4, 8]}
    project({"props": {"rects": rects, "pivot": "bottom"}, "props/key": {"scale": 2}})
    assert shapes("art --strict") == {"props/door": (8, 8, 1), "props/key": (8, 16, 1)}
    assert inspect("art --sprite props/door")["props/door"]["pivot"] == {"x": 4, "y": 8}
    assert list(inspect("art --sprite props/door")) == ["props/door"]


@pytest.fixture
def grid():
    """Three rows of four, of which the second ends in a blank cell and the last in two."""
    save("art/npc/a_8x8.png", sheet([*blobs(7), BLANK, blob(8), blob(9), BLANK, BLANK], 4))


def test_frames_count_within_a_row_or_a_column(grid):
    animations = {
        "a": {"row": 1, "frames": "1-2"},
        "b": {"column": 3},
        "c": {"column": 1, "frames": [2, 0]},
        "d": {"row": 2, "frames": [3]},
    }
    project({"npc/a": {"animations": animations}})
    assert plays("npc/a") == {"a": [5, 6], "b": [3], "c": [9, 1], "d": [11]}


def test_row_animations_drop_blank_ends_and_can_be_adjusted(grid):
    project({"*": {"row-animations": True, "animations": {"row0": None, "row2": {"mode": "once"}}}})
    assert plays("npc/a") == {"row1": [4, 5, 6], "row2": [8, 9]}
    assert inspect()["npc/a"]["animations"]["row2"]["mode"] == "once"


def test_ms_times_all_entries_or_each_and_a_later_rate_replaces_it(grid):
    project({"*": {"animations": {"a": {"frames": "0-1", "ms": 450}, "b": {"frames": "0-2", "ms": [10, 30, 20]}}}})
    assert inspect()["npc/a"]["animations"]["a"]["rate"] == [20, 9]
    assert frames_at([9, 10, 39, 40, 60], "art")["npc/a", "b"] == [0, 1, 1, 2, 0]
    assert inspect("art --fps 5")["npc/a"]["animations"]["b"]["fps"] == 5


def test_flip_adds_each_mirror_image_once_with_its_pivot_and_boxes():
    save("art/a_8x8.png", sheet(blobs(2)))
    left = {"frames": [1, 0, 1], "flip": "x"}
    animations = {"right": "0-1", "left": left, "again": left, "down": {"frames": [0], "flip": "y"}}
    project({"a": {"animations": animations, "pivot": [2, 8], "boxes": {"hit": [0, 1, 3, 4]}}})
    assert plays("a") == {"right": [0, 1], "left": [2, 3, 2], "again": [2, 3, 2], "down": [4]}
    mirrored = [ImageOps.mirror(blob(1)), ImageOps.mirror(blob(0)), ImageOps.flip(blob(0))]
    assert all_pixels(loaded("art")["a"]) == all_pixels(blobs(2) + mirrored)
    frame = inspect()["a"]["frames"][2]
    assert (frame["pivot"], frame["boxes"]["hit"]) == ({"x": 6, "y": 8}, {"x": 5, "y": 1, "w": 3, "h": 4})


def test_sets_braces_and_null(grid):
    for name in ("b", "icon", "shadow"):
        save(f"art/npc/{name}.png", sheet(blobs(12), 4))
    walker = {"walk": {"row": 1, "ms": 450, "events": {"1": "step"}}, "sit": {"row": 2}}
    sprites = {
        "npc/*": {"cell": "8x8", "use": "walker", "fps": 3},
        "npc/{icon,shadow}": {"cell": "whole", "use": None},
        "npc/b": {"fps": None, "animations": {"sit": None, "walk": {"ms": None}}},
    }
    project(sprites, animation_sets={"walker": walker})
    found = inspect("art --strict")
    rates = {name: {key: each["fps"] for key, each in found[name]["animations"].items()} for name in found}
    assert rates == {
        "npc/a": {"walk": 2.222222, "sit": 3},
        "npc/b": {"walk": 6},
        "npc/icon": {"default": 3},
        "npc/shadow": {"default": 3},
    }
    assert found["npc/b"]["animations"]["walk"]["events"] == {"1": "step"}
    celmill("build")
    project(sprites, animation_sets={"walker": walker | {"sit": {"row": 0}}})
    assert "1 written" in celmill("build").stdout


@pytest.fixture
def knight():
    save("art/Knight/Idle_8x8.png", sheet(blobs(2)))
    save_series("art/Knight/Run", blobs(3, (12, 8)))
    save("art/key.png", blob(0))


def test_from_makes_one_sprite_of_others_which_are_not_written(knight):
    parts = {"idle": "Knight/Idle", "run": "Knight/Run"}
    project({"knight": {"from": parts, "pivot": "bottom"}, "Knight/Run": {"fps": 12}})
    found = inspect("art --strict --scale 2")
    assert (list(found), found["knight"]["w"], found["knight"]["pivot"]) == (["key", "knight"], 24, {"x": 12, "y": 16})
    assert [(each["frames"], each["fps"]) for each in found["knight"]["animations"].values()] == [
        ([0, 1], 6),
        ([2, 3, 4], 12),
    ]
    celmill("build")
    whole = tree("out")
    for part in ("--sprite knight", "art/Knight/Run_1.png"):
        assert "1 sprite, 5 frames" in celmill(f"build {part}").stdout
        assert tree("out") == whole
    project({"knight": {"from": parts, "pivot": "bottom"}, "Knight/Run": {"fps": 11}})
    assert "1 written" in celmill("build").stdout


def test_from_a_list_gives_frames_in_order_and_may_nest_glob_or_keep_a_name():
    for index, name in enumerate(["grass", "rock10x", "rock9x", "water"]):
        save(f"art/{name}.png", blob(index))
    project({"water": {"from": ["water", "land"]}, "land": {"from": ["rock*", "grass"]}}, series="off")
    [(name, frames)] = loaded("art --strict").items()
    assert (name, all_pixels(frames)) == ("water", all_pixels([blob(3), blob(2), blob(1), blob(0)]))


@pytest.mark.parametrize("how", ["flag", "Knight", "Knight/*"])
def test_join_makes_the_sprites_of_a_folder_its_animations(knight, how):
    project({} if how == "flag" else {how: {"join": "folder"}})
    flags = ["--strict", *(["--join", "folder"] if how == "flag" else [])]
    assert list(inspect("art", *flags)) == ["Knight", "key"]
    assert plays("Knight", "--sprite", "Knight", *flags) == {"Idle": [0, 1], "Run": [2, 3, 4]}


def test_join_of_the_art_folder_takes_its_name(knight):
    assert shapes("art/Knight --join folder") == {"Knight": (12, 8, 5)}


def test_a_renamed_sprite_has_the_settings_of_both_names():
    save("art/Hero Final v2.png", sheet(blobs(2)))
    project({"Hero Final v2": {"rename": "hero", "cell": 8, "prefix": "a_"}, "hero": {"fps": 9}})
    celmill("build --sprite hero --to atlas,header --strict")
    assert read_json("out/hero.json")["sprites"]["hero"]["animations"]["default"]["fps"] == 9
    assert Path("out/sprites/a_hero.h").exists()


def test_a_set_is_found_however_its_name_is_composed(grid):
    project({"*": {"use": "wa\u0308lker"}}, animation_sets={"w\u00e4lker": {"walk": {"row": 1}}})
    assert plays("npc/a") == {"walk": [4, 5, 6]}


def test_an_unconfirmed_cell_is_a_note_until_a_later_setting_states_it(grid):
    project({"*": {"cell": 8, "unconfirmed": True}})
    assert celmill("build --strict").rules == celmill("build --strict").rules == ["cell-guess"]
    assert celmill("build --cell 8").rules == []


@pytest.mark.parametrize(
    ("section", "key", "fits"),
    [
        ({"cell": "hole"}, "cell", "or whole"),
        ({"grid": 4}, "grid", "COLSxROWS"),
        ({"margin": [1, 2, 3]}, "margin", "X,Y"),
        ({"region": [1, 2]}, "region", "X,Y,W,H"),
        ({"kind": "tile"}, "kind", "'tiles'"),
        ({"pivot": "botom"}, "pivot", "'bottom'"),
        ({"use": "walkr"}, "use", "'walker'"),
        ({"cell": 8, "grid": "4x3"}, "grid", "keep one"),
        ({"rects": [[0, 0, 8]]}, "rects", "[x, y, w, h]"),
        ({"rects": [[30, 0, 8, 8]]}, "rects", "x + w up to 32"),
        ({"rename": "../a"}, "rename", '"hero"'),
        ({"from": ["npc/b"]}, "from", "'npc/a'"),
        ({"animations": {"w": {"row": 3}}}, "w", "up to 2"),
        ({"animations": {"w": {"column": 4}}}, "w", "up to 3"),
        ({"animations": {"w": {"row": 0, "frames": [4]}}}, "w", "from 0 to 3"),
        ({"animations": {"w": {"row": 0, "ms": [1, 2]}}}, "w", "one duration for each"),
        ({"animations": {"w": {"row": 0, "events": {"4": "step"}}}}, "w", "from 0 to 3"),
        ({"animations": {"w": {"ms": 0}}}, "ms", "from 1 to"),
        ({"animations": {"w": {"flip": "across"}}}, "flip", "xy"),
    ],
)
def test_a_bad_value_names_its_key_and_line_and_what_would_fit(grid, section, key, fits):
    text = json.dumps({"art": "art", "sprites": {"npc/a": section}, "animation_sets": {"walker": {}}}, indent=1)
    text = '// a "comment": first\n' + text
    write("celmill.json", text.replace("\n", "\r\n"))
    result = celmill("build", status=None)
    line = text[: text.index(f'"{key}"')].count("\n") + 1
    assert result.returncode != 0
    assert [part for part in (f'.{key}"', f"line {line}", fits) if part not in result.stderr] == []


@pytest.mark.release_only
def test_sprites_and_globs_without_end_are_refused(grid):
    project({f"s{i}": {"from": [f"s{i - 1}" if i else "npc/a"] * 2} for i in range(40)})
    assert celmill("build", status=1, timeout=30).rules[0] == "limit"
    project({"a": {"from": ["b"]}, "b": {"from": ["a"]}})
    assert celmill("build", status=1).rules == ["no-match"]
    project({"{a,b}" * 40: {"fps": 1}})
    assert celmill("build", status=2, timeout=30).rules == ["limit"]


@pytest.mark.release_only
def test_browserquest_is_described_in_a_tenth_of_the_words(corpus):
    game, short = corpus / "games/browserquest", ROOT / "tests/cli/browserquest.json"
    assert 10 * len(short.read_text().split()) < len((game / "truth.json").read_text().split())
    truth = read_json(game / "truth.json")
    # The game's other pictures are left out of both.
    only = [flag for name in truth["sprites"] for flag in ("--sprite", name)]
    found = [inspect(game / "art", "--project", path, *only) for path in (game / "truth.json", short)]
    long, brief = ({name: (each["rects"], each["animations"]) for name, each in side.items()} for side in found)
    assert (len(brief), brief) == (len(truth["sprites"]), long)


def test_a_stated_kind_outranks_the_guess():
    save_series("art/coin", [blob(0)] * 3)
    assert [inspect(f"art {flag}")["coin"]["kind"] for flag in ("--fps 5 --frames 0-2", "--kind font --chars abc")] == [
        "animation",
        "font",
    ]
