"""What init writes, and how it adds to a file."""

import os
import random
from pathlib import Path

import pytest
from PIL import Image
from support.art import BLUE, RED, blob, blobs, save, save_series, sheet
from support.guesses import save_doubtful
from support.tool import celmill, inspect, read_json, shapes, write

STILL = blob(0, (13, 17))
STRIP = sheet(blobs(6, (16, 16)))
WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "imp", "jay"]


def sections():
    return read_json("celmill.json")["sprites"]


def init_changes_no_frames(command="init art"):
    before = shapes("art")
    celmill(command)
    assert shapes("art") == before
    assert "unmatched-entry" not in celmill("inspect").rules


def test_a_still_stays_one_when_it_is_redrawn():
    save("art/logo.png", STILL)
    celmill("init art")
    save("art/logo.png", STRIP)
    assert shapes() == {"logo": (96, 16, 1)}


def test_the_file_has_a_line_for_each_section():
    save("art/logo.png", STILL)
    save("art/hero.png", STRIP)
    celmill("init art --to atlas,header --fps 10")
    assert Path("celmill.json").read_text().splitlines() == [
        "{",
        '  "version": 1,',
        '  "art": ["art"],',
        '  "engine": "auto",',
        '  "to": ["atlas", "header"],',
        '  "sprites": {',
        '    "*": {"fps": 10},',
        '    "hero": {"cell": "16x16"},',
        '    "logo": {"cell": "whole"}',
        "  }",
        "}",
    ]
    assert sorted(os.listdir()) == ["art", "celmill.json"]


def test_a_star_is_only_for_a_folder_that_agrees():
    for name in WORDS:
        save(f"art/npc/{name}.png", STRIP)
        save(f"art/mixed/{name}.png", STRIP)
    save("art/mixed/deep/sign.png", STILL)
    init_changes_no_frames()
    assert sections() == {
        "npc/*": {"cell": "16x16"},
        "mixed/{" + ",".join(WORDS) + "}": {"cell": "16x16"},
        "mixed/deep/sign": {"cell": "whole"},
    }


def test_names_that_read_as_globs_match_only_themselves():
    for name in ("a[b]", "{x,y}", "p,q"):
        save(f"art/{name}.png", STRIP)
    for name in ("ab", "x", "p"):
        save(f"art/{name}.png", STILL)
    init_changes_no_frames()


def test_globs_keep_the_names_and_the_grouping():
    for name in [*WORDS, "hero_9x9", "p1_stand", "p2_stand", "door", "door2"]:
        save(f"art/{name}.png", STILL)
    init_changes_no_frames()


def test_a_doubtful_guess_is_a_note_until_it_is_confirmed():
    save_doubtful("art/odd.png")
    assert "1 guess is marked" in celmill("init art").stdout
    assert sections()["odd"]["unconfirmed"] is True
    assert "note: the cell is an unconfirmed guess" in celmill("build --strict").stderr
    write("celmill.json", Path("celmill.json").read_text().replace(', "unconfirmed": true', ""))
    assert "cell-guess" not in celmill("build").rules


def facing(row, step):
    frame = Image.new("RGBA", (16, 16))
    frame.paste(RED, (3, 2, 13, 11))
    frame.paste(BLUE, (3 + 3 * row, 2, 7 + 3 * row, 11))
    frame.paste(BLUE, (4 + step, 11, 7 + step, 15))
    return frame


def test_rows_become_animations_but_not_in_a_tile_set():
    picture = sheet([facing(row, step) for row in range(3) for step in range(4)], 4)
    save("art/hero_16x16.png", picture)
    save("art/DirtTileset_16x16.png", picture)
    init_changes_no_frames()
    assert {name: list(sprite["animations"]) for name, sprite in inspect().items()} == {
        "hero": ["row0", "row1", "row2"],
        "DirtTileset": ["default"],
    }


BEFORE = """// Café: "sprites": {
{
\t"art": "art", /* } */
\t"sprites": {
\t\t"old": {"cell": "whole"} # a } in a comment
\t\t// the end
\t},
\t"fps": 8
}
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("latin-1", ""),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", ""),
        ("utf-32-be", "\ufeff"),
    ],
)
def test_update_keeps_the_text_and_saves_it_as_utf8(encoding, mark, line_end):
    def saved(text):
        return (mark + text.replace("\n", line_end)).encode(encoding)

    save("art/old.png", STILL)
    path = write("celmill.json", saved(BEFORE))
    stamp = path.stat().st_mtime_ns
    assert "already describes" in celmill("init --update").stdout
    assert (path.read_bytes(), path.stat().st_mtime_ns) == (saved(BEFORE), stamp)

    save("art/né.png", STRIP)
    after = BEFORE.replace('"whole"}', '"whole"},').replace("comment\n", 'comment\n\t\t"né": {"cell": "16x16"}\n')
    kept_mark = mark if encoding == "utf-8" else ""
    for _ in range(2):
        celmill("init --update")
        assert path.read_bytes() == (kept_mark + after.replace("\n", line_end)).encode()


@pytest.mark.parametrize(
    "text",
    [
        '{"art":"art"}',
        '{"art": "art", "sprites": {}}',
        '{"sprites": {"*": {"fps": 3},}, "art": ["art"],}',
        '{\n  "art": "art", // last\n}',
        '{"art": "art", "sprites": { // none\n}}',
        '{"art": "art", "name": "sprites", "sprites": {"{ant,bee}": {"fps": 3}}}',
    ],
)
def test_update_adds_to_any_layout(text):
    save("art/ant.png", STRIP)
    save("art/bee.png", STRIP)
    save_series("art/walk", blobs(3))
    write("celmill.json", text)
    init_changes_no_frames("init --update art")
    assert not any("guess" in sprite for sprite in inspect().values())
    after = iter(Path("celmill.json").read_text())
    assert all(character in after for character in text)
    assert "already describes" in celmill("init --update").stdout


def test_update_of_a_strict_project_takes_in_a_doubtful_sheet():
    save_doubtful("art/odd.png")
    write("celmill.json", {"art": "art", "strict": True})
    celmill("init --update")
    assert sections()["odd"]["unconfirmed"] is True


def test_update_leaves_the_file_alone_when_it_fails():
    save("art/new.png", STRIP)
    save("other/a.png", STRIP)
    path = write("celmill.json", '{"art": "art"}')
    assert celmill("init --update --fps 3", status=2).rules == ["bad-usage"]
    assert celmill("init --update other", status=2).rules == ["bad-usage"]
    write("art/broken.png", random.Random(1).randbytes(40))
    celmill("init --update", status=1)
    assert path.read_text() == '{"art": "art"}'


def test_a_doubtful_part_of_a_joined_sprite_is_marked():
    size = Image.open(save_doubtful("art/knight/run.png")).size
    save("art/knight/idle.png", blob(0, (size[1], size[1])))
    assert "cell-guess" in celmill("init art --join folder").rules
    assert [name for name, section in sections().items() if section.get("unconfirmed")] == ["knight/run"]
    assert "unconfirmed guess" in celmill("inspect").stderr


def test_only_a_new_file_is_given_the_engine():
    save("art/hero.png", STRIP)
    celmill("init art --engine off")
    assert Path("celmill.json").read_text().count('"engine"') == 1 and read_json("celmill.json")["engine"] == "off"
    write("celmill.json", {"art": "art"})
    celmill("init --update")
    assert read_json("celmill.json").keys() == {"art", "sprites"}
