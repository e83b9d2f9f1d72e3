"""celmill.json, and init."""

import json
import shutil
from pathlib import Path

import pytest
from support.art import blob, blobs, save, save_series, sheet
from support.guesses import save_doubtful
from support.tool import SAMPLES, celmill, frames_at, inspect, read_json, tree, write


def fps(flags=""):
    return inspect(f"--sprite ui/knight {flags}")["ui/knight"]["animations"]["default"]["fps"]


def test_the_first_that_speaks_wins():
    save("art/ui/knight.png", sheet(blobs(4)))
    project = {"version": 1, "art": ["art"], "sprites": {}}
    write("celmill.json", project)
    assert fps() == 6
    write("celmill.json", project := project | {"fps": 1})
    assert fps() == 1
    write("art/ui/knight.txt", "8 8 4 2")
    assert fps() == 2
    write("celmill.json", project | {"sprites": {"ui/*": {"fps": 9}, "*/kn*": {"fps": 3}}})
    assert fps() == 3
    write("celmill.json", project | {"sprites": {"ui/knight": {"fps": 4}, "*": {"fps": 3}}})
    assert (fps(), fps("--fps 5")) == (4, 5)


def test_animations_by_list_range_or_row():
    save("game/art/hero_8x8.png", sheet(blobs(8), 4))
    animations = {
        "list": [3, 1],
        "range": {"frames": "6-4", "mode": "pingpong"},
        "row": {"row": 1, "holds": [1, 1, 2, 1], "mode": "once"},
    }
    write(
        "game/celmill.json", {"art": "art", "out": "made", "fps": 10, "sprites": {"hero": {"animations": animations}}}
    )
    assert frames_at(range(0, 600, 100), "--project game/celmill.json") == {
        ("hero", "list"): [3, 1, 3, 1, 3, 1],
        ("hero", "range"): [6, 5, 4, 5, 6, 5],
        ("hero", "row"): [4, 5, 6, 6, 7, 7],
    }
    celmill("build game/celmill.json")
    assert sorted(tree("game/made")) == ["hero.json", "hero.png"]


def test_part_of_the_art_keeps_its_names_and_settings():
    save_series("art/items/coin", blobs(2))
    save("art/hero.png", blob(0))
    write("celmill.json", {"art": "art", "sprites": {"items/coin": {"fps": 9}, "hero": {}}})
    assert {name: each["animations"]["default"]["fps"] for name, each in inspect("art/items --strict").items()} == {
        "items/coin": 9
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_file_as_people_save_it(encoding):
    save_series("art/é", blobs(2))
    write(
        "celmill.json",
        '// ours\r\n{\r\n\t"art": ["art",], /* fast */\r\n"sprites": {"é": {"fps": 9,}},}\r\n\r\n'.encode(encoding),
    )
    assert inspect("--strict")["é"]["animations"]["default"]["fps"] == 9


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"art": "art", "colums": 4}', "did you mean 'columns'?"),
        ('{"art": "art",\n"fps" 4}', "line 2"),
        ('{"version": 2}', "newer celmill"),
        ('{"sprites": {"a": {"fps": 0}}}', '"sprites.a.fps": the rate must be above 0'),
        ('{"sprites": {"a": {"animations": {"b": {"mode": "bounce"}}}}}', '"sprites.a.animations.b.mode"'),
        ('{"sprites": {"a": {"to": "gif"}}}', "top of the file"),
        ('{"sprites": {"a": {"boxes": {"b": [1]}}}}', "not a box"),
        ('{"animations": {}}', "belongs to a sprite"),
        ('{"fps": 4, "fps": 5}', "twice"),
        ('{"cell": null}', '"cell"'),
        ("[]", "must be an object"),
    ],
)
def test_fault_names_the_file_and_the_key_or_line(text, said):
    write("celmill.json", text)
    result = celmill("build", status=2)
    assert result.stderr.startswith("celmill.json: error: ")
    assert said in result.stderr


def test_every_fault_is_reported():
    write("celmill.json", {"fsp": 1, "cell": "big", "sprites": {"a": {"ink": "blue"}}})
    assert len(celmill("build", status=2).rules) == 3


def test_entry_that_matches_nothing_is_a_warning():
    save("art/hero.png", blob(0))
    write("celmill.json", {"art": "art", "sprites": {"heor": {}}})
    result = celmill("build")
    assert result.rules == ["unmatched-entry"]
    assert "'hero'" in result.stderr


def test_allow_for_one_sprite():
    for name in ("a_1", "a_3", "b_1", "b_3"):
        save(f"art/{name}.png", blob(0))
    write("celmill.json", {"art": "art", "sprites": {"a": {"allow": ["frame-gap"]}}})
    assert celmill("build").stderr.startswith("art/b_3.png")
    assert celmill("build --allow frame-gap --strict").stderr == ""


def test_after_init_a_build_is_the_same_and_guesses_nothing():
    shutil.copytree(SAMPLES / "art", "art")
    save_doubtful("art/odd/one.png")
    save_series("art/Attack", [sheet(blobs(4, (16, 16)))] * 2)
    flags = "--to atlas,header --mask --fps 7.5 --padding 1 --exclude 'ball*'"
    assert "cell-guess" in celmill(f"build art -o before {flags}", status=1).rules
    celmill(f"build art -o before {flags} --allow cell-guess")
    celmill(f"init art -o after --row-animations=false {flags}")
    assert "the cell is a guess" not in celmill("build --strict").stderr
    assert tree("after") == tree("before")
    assert not any("guess" in sprite for sprite in inspect("art").values())
    written = Path("celmill.json").read_text()
    assert celmill("init art", status=1).rules == ["exists"]
    assert read_json("celmill.json") == json.loads(written)


def test_a_section_that_cuts_a_page_outranks_an_atlas_that_1_0_did_not_read():
    save("art/hero.png", sheet(blobs(2)))
    write("art/hero.atlas", "hero.png\nsize: 16,8\nidle\n  bounds: 0,0,8,8\n")
    assert list(inspect("art")) == ["hero/idle"]
    write("celmill.json", {"art": "art", "sprites": {"hero": {"cell": "8x8"}}})
    assert list(inspect("art --strict")) == ["hero"]
