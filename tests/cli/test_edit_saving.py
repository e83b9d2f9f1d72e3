"""Nothing that was typed into the project file is lost by the editor's changes, saves and merges."""

import random
import re
from pathlib import Path

import pytest
from support.art import blobs, save, sheet
from support.editor import Editor
from support.tool import celmill, inspect, read_json, write

LISTS = """{
  "art": ["art"],
  "to": [
    "atlas", // for the game
    "header" // for the Pico
  ],
  "sprites": {
    "hero": {
      "cell": "8x8", // measured
      "animations": {
        "walk": [
          0, // left foot
          1 // right foot
        ]
      }
    },
    "props": {
      "rects": [
        [0, 0, 8, 8], // door
        // key
        [8, 0, 8, 8],
        [16, 0, 8, 8] // chest
      ]
    }
  }
}
"""
DOOR, KEY, CHEST, NEW = ([x, 0, 8, 8] for x in range(0, 32, 8))


@pytest.fixture(autouse=True)
def art():
    for name in ["hero", "props"]:
        save(f"art/{name}.png", sheet(blobs(8), 4))


def change_walk(editor, frames, fps="6"):
    entries = [{"frame": frame, "hold": 1, "events": []} for frame in frames]
    value = {"entries": entries, "fps": fps, "mode": "loop", "flip": "none"}
    editor.ask("animate", sprite="hero", name="walk", old_name="walk", value=value)


def test_comments_stay_with_their_items():
    write("celmill.json", LISTS)
    with Editor() as editor:
        editor.set(to=["atlas", "header", "pixels"])
        editor.set("props", rects=[CHEST, DOOR, KEY])
        editor.set("props", rects=[[16, 0, 8, 16], DOOR, KEY])
        editor.set("props", rects=[[16, 0, 8, 16], KEY])
        change_walk(editor, [0, 1, 2], fps="9")
        editor.save()
    text = " ".join(Path("celmill.json").read_text().split())
    assert '"atlas", // for the game "header", // for the Pico "pixels" ]' in text
    assert '"rects": [ [16, 0, 8, 16], // chest // key [8, 0, 8, 8] ]' in text
    assert '"walk": {"frames": [ 0, // left foot 1, // right foot 2 ], "fps": 9}' in text


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_random_edits_are_saved_as_they_are_and_undone_to_the_byte(start):
    chance = random.Random(len(start))
    line_end = "\r\n" if start else "\n"
    original = start + LISTS.replace("\n", line_end).encode()
    write("celmill.json", original)
    with Editor() as editor:
        edits = [
            lambda: editor.set(to=chance.sample(["atlas", "header", "pixels"], 2)),
            lambda: editor.set("props", rects=chance.sample([DOOR, KEY, CHEST, NEW], chance.randint(1, 4))),
            lambda: editor.set("hero", threshold=chance.choice([None, 90])),
            lambda: change_walk(editor, chance.choices(range(8), k=3), fps=chance.choice("69")),
        ]
        history = []
        for _ in range(20):
            history.append((editor.draft, Path("celmill.json").read_bytes()))
            chance.choice(edits)()
            draft = editor.draft
            editor.save()
            assert Path("celmill.json").read_bytes() == start + draft.replace("\n", line_end).encode()
        assert len({draft for draft, _ in history}) > 10
        for editor.draft, stored in reversed(history):
            editor.save()
            assert Path("celmill.json").read_bytes() == stored
    assert stored == original


def test_a_change_that_is_taken_back_by_hand_leaves_nothing_to_save():
    write("celmill.json", LISTS)
    with Editor() as editor:
        editor.set("props", rects=[DOOR, KEY])
        assert "chest" not in editor.draft
        editor.set("props", rects=[DOOR, KEY, CHEST])
        assert editor.draft == LISTS


def test_a_rate_is_merged_with_frames_that_were_changed_elsewhere():
    write("celmill.json", LISTS)
    with Editor() as editor:
        change_walk(editor, [0, 1], fps="9")
        write("celmill.json", LISTS.replace("1 // right foot", "5 // hop"))
        merged = editor.ask("merge")
    assert merged["conflicts"] == []
    assert re.search(r'"frames": \[\s+0, // left foot\s+5 // hop\s+\], "fps": 9', merged["draft"])


@pytest.mark.parametrize("sprites", [["hero"], ["hero", "props"]])
def test_a_settled_guess_outlasts_init_update(sprites):
    write("celmill.json", {"art": ["art"]})
    with Editor() as editor:
        editor.set(*sprites, cell="16x8")
        celmill("init --update")
        assert read_json("celmill.json")["sprites"]
        editor.ask("save", version=editor.ask("merge")["version"])
    assert all(inspect()[name]["rects"][0] == [0, 0, 16, 8] for name in sprites)
