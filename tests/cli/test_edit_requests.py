"""What the editor's requests tell of the art, and make of the project file."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from PIL import Image
from support.art import blob, blobs, pixels, save, save_series, sheet
from support.browser import from_url
from support.editor import Editor
from support.tool import SAMPLES, celmill, inspect, read_json, shapes, tree, write

GRID = {"cell": [8, 8], "margin": [0, 0], "spacing": [0, 0]}
COMMENTED = """// The game's art.
{
\t"art": ["art"],   # all of it
\t"sprites": {
\t\t/* é */ "hero": {"cell" : "16x8", "unconfirmed": true},  // check this
\t},
}
"""


@pytest.fixture(autouse=True)
def art() -> None:
    save("art/hero.png", sheet(blobs(8), 4))


def project(**sections: Any) -> None:
    write("celmill.json", {"art": ["art"], "sprites": sections})


def animations(editor: Editor, sprite: str = "hero") -> dict[str, Any]:
    return {each["name"]: each for each in editor.view(sprite)["plain"]["animations"]}


def entries(*frames: int) -> list[dict[str, Any]]:
    return [{"frame": frame, "hold": 1, "events": []} for frame in frames]


def animate(editor: Editor, old: str, sprite: str = "hero", **changes: Any) -> None:
    """The animation must then be as it was asked for."""
    before = animations(editor, sprite).get(old, {"fps": "6", "mode": "loop", "flip": "none"})
    wanted = {key: {**before, **changes}[key] for key in ["name", "entries", "fps", "mode", "flip"]}
    editor.ask("animate", sprite=sprite, name=wanted["name"], old_name=old, value=wanted)
    assert wanted.items() <= animations(editor, sprite)[wanted["name"]].items()


def test_nothing_is_written_until_it_is_saved() -> None:
    before = tree(".")
    with Editor() as editor:
        editor.set("hero", **GRID)
        editor.ask("review", sprites=["hero"])
        assert tree(".") == before
        editor.save()
    assert read_json("celmill.json") == {
        "version": 1,
        "art": ["art"],
        "engine": "auto",
        "sprites": {"hero": {"cell": "8x8"}},
    }
    assert tree(".").keys() - before.keys() == {"celmill.json"}


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("latin-1", "\r\n")])
def test_saving_changes_only_what_was_changed(encoding: str, line_end: str) -> None:
    def stored(text: str, stored_as: str = "utf-8") -> bytes:
        return text.replace("\n", line_end).encode(stored_as)

    Path("celmill.json").symlink_to(write("real.json", stored(COMMENTED, encoding)))
    with Editor() as editor:
        editor.set("hero", **GRID)
        editor.set(mask=True)
        editor.save()
    expected = COMMENTED.replace('"16x8", "unconfirmed": true', '"8x8"').replace("of it\n", 'of it\n\t"mask": true,\n')
    assert Path("real.json").read_bytes() == stored(expected) and Path("celmill.json").is_symlink()


def test_a_key_that_says_nothing_new_is_not_written() -> None:
    write("celmill.json", {"art": ["art"], "dither": "bayer", "sprites": {"*": {"cell": "8x8", "outline": True}}})
    with Editor() as editor:
        editor.set("hero", cell=[16, 8], margin=[1, 1], outline=False, dither="none", threshold="90")
        assert editor.sections["hero"] == {
            "cell": "16x8",
            "margin": 1,
            "outline": False,
            "dither": "none",
            "threshold": 90,
        }
        editor.set("hero", **GRID, outline=True, dither="bayer", threshold="auto", invert=False)
        editor.set(to=["atlas"], ink="auto")
        assert editor.draft == editor.base
        editor.set("hero", cell=None)
        assert editor.sections["hero"] == {"cell": None} and editor.view("hero")["origin"]["guess"]


def test_an_edit_made_elsewhere_is_not_overwritten_but_merged() -> None:
    project(hero={"cell": "8x8", "fps": 5, "mask": True})
    with Editor() as editor:
        editor.set("hero", fps=7, mode="once", mask=None)
        theirs = (
            '{"art": ["art"], /* new */ "trim": true, "sprites": {"hero": {"cell": "4x4", "fps": 9, "mask": true}}}'
        )
        write("celmill.json", theirs)
        assert editor.ask("poll")["version"] != editor.version
        assert editor.attempt("save", version=editor.version)["faults"][0]["rule"] == "stale"
        assert Path("celmill.json").read_text() == theirs
        merged = editor.ask("merge")
        assert merged["conflicts"] == ["sprites.hero.fps"]
        editor.ask("save", version=merged["version"])
    assert Path("celmill.json").read_text() == theirs.replace('9, "mask": true', '7, "mode": "once"')


def test_one_answer_suits_the_similar_sheets_and_is_written_as_a_glob() -> None:
    for name in ["npc/ant", "npc/bee", "npc/cat", "npc/set", "other/dog"]:
        save(f"art/{name}.png", sheet(blobs(8), 4))
    save("art/npc/odd.png", sheet(blobs(3, (10, 12))))
    doubted = {"cell": "16x16", "unconfirmed": True}
    project(**dict.fromkeys(["npc/ant", "npc/bee", "npc/cat", "other/dog"], doubted), **{"npc/set": {"cell": "4x4"}})
    with Editor() as editor:
        present, rival, *_ = editor.view("npc/ant")["choices"]
        assert (present["label"], rival["label"], rival["similar"]) == ("16x16", "8x8", ["npc/bee", "npc/cat"])
        editor.set("npc/ant", *rival["similar"], **rival["values"])
        assert editor.sections == {
            "other/dog": doubted,
            "npc/set": {"cell": "4x4"},
            "npc/{ant,bee,cat}": {"cell": "8x8"},
        }
        assert {item["name"] for item in editor.ask("list")["items"] if item["doubtful"]} - {"npc/odd"} == {"other/dog"}
        editor.save()
    assert rival["cells"] == inspect()["npc/cat"]["rects"]


@pytest.mark.parametrize(
    "values",
    [
        {"cell": "islands"},
        {"grid": "2x2"},
        {"region": [8, 0, 16, 16], **GRID},
        {"rects": [[1, 2, 5, 6]]},
        {"cell": "whole"},
    ],
)
def test_the_cells_of_a_trial_are_those_that_are_built(values: dict[str, Any]) -> None:
    with Editor() as editor:
        tried = editor.ask("try", sprite="hero", values=values)
        editor.set("hero", **values)
        view = editor.view("hero")
        editor.save()
    assert tried["cells"] == view["cut"]["cells"] == inspect()["hero"]["rects"]
    assert pixels(from_url(view["resources"][view["sheet"]["picture"]])) == pixels("art/hero.png")


def test_a_sprite_with_an_error_can_still_be_seen_and_mended() -> None:
    write("art/torn.png", Path("art/hero.png").read_bytes()[:60])
    project(hero={"cell": "12x8"})
    with Editor() as editor:
        assert editor.view("torn")["findings"][0]["rule"] == "bad-image"
        assert "faults" in editor.attempt("code", sprite="torn", format="header")
        view = editor.view("hero")
        assert (view["cut"]["fault"]["rule"], len(view["cut"]["cells"]), view["built"]) == ("bad-grid", 4, None)
        editor.set("hero", rects=[[30, 0, 8, 8]])
        assert editor.view("hero")["cut"]["cells"] == [[30, 0, 8, 8]] and editor.view("hero")["sheet"]
        editor.set("hero", cell="16x8", animations={"near": "0-1", "far": "6-7"})
        assert (list(animations(editor)), editor.view("hero")["plain"]["broken"]) == (["near"], ["far"])
        editor.ask("animate", sprite="hero", name="", old_name="far", value=None)
        assert editor.view("hero")["built"]["frames"]["count"] == 4


def test_an_animation_gets_only_the_keys_that_it_needs() -> None:
    project(hero={"cell": "8x8"})
    with Editor() as editor:
        animate(editor, "default", fps="12")
        assert editor.sections["hero"] == {"cell": "8x8", "fps": 12}
        animate(editor, "default", fps="6")
        assert editor.draft == editor.base
        animate(editor, "", name="run", entries=entries(4, 5, 6, 7, 2))
        assert editor.sections["hero"]["animations"] == {"run": "4-7,2"}
        held = [{"frame": 5, "hold": 3, "events": ["step"]}, {"frame": 1, "hold": 1, "events": ["a", "b"]}]
        animate(editor, "run", name="dash", entries=held, fps="7.5", mode="pingpong", flip="x")
        assert editor.sections["hero"]["animations"] == {
            "dash": {"frames": [5, 1], "fps": 7.5, "holds": [3, 1], "mode": "pingpong", "flip": "x"}
            | {"events": {"0": "step", "1": ["a", "b"]}}
        }
        animate(editor, "dash", entries=entries(5, 1), fps="6", mode="loop", flip="none")
        assert editor.sections["hero"]["animations"] == {"dash": {"frames": [5, 1]}}
        assert "faults" in editor.attempt("animate", sprite="hero", name="dash", old_name="", value={})
        editor.ask("animate", sprite="hero", name="", old_name="dash", value=None)
        assert editor.draft == editor.base


def test_an_animation_of_a_set_or_of_the_art_is_adjusted_not_copied() -> None:
    first, *rest = [frame.convert("RGB") for frame in blobs(3)]
    save("art/clip.gif", first, save_all=True, append_images=rest, duration=[100, 300, 100], loop=0)
    walker = {"walk": {"row": 1, "ms": 250}, "idle": {"row": 0}}
    write("celmill.json", {"art": ["art"], "animation_sets": {"w": walker}, "sprites": {"h*": {"cell": 8, "use": "w"}}})
    with Editor() as editor:
        animate(editor, "walk", mode="once")
        animate(editor, "idle", name="rest")
        assert editor.sections["hero"] == {"animations": {"walk": {"mode": "once"}, "rest": "0-3", "idle": None}}
        animate(editor, "default", "clip", fps="20")
        assert editor.sections["clip"] == {"animations": {"default": {"fps": 20, "holds": [1, 3, 1]}}}


def test_pivot_and_boxes_are_edited_on_the_frame_as_it_is_before_it_is_turned() -> None:
    project(hero={"cell": "8x8", "rotate": 90, "crop": True, "drop-unused": True, "frames": "4-5"})
    with Editor() as editor:
        editor.set("hero", pivot=[2, 7])
        editor.ask("box", sprite="hero", name="box", old_name="", value=[1, 2, 3, 4])
        editor.ask("box", sprite="hero", name="hit", old_name="box", value=[1, 2, 3, 4])
        view = editor.view("hero")
        assert view["plain"]["geometry"] == [
            {"pivot": {"x": 2, "y": 7}, "boxes": [{"name": "hit", "rect": [1, 2, 3, 4]}]}
        ]
        assert (view["plain"]["frames"]["count"], view["built"]["frames"]["count"]) == (8, 2)
        editor.ask("box", sprite="hero", name="hit", old_name="hit", value=None)
        assert "boxes" not in editor.sections["hero"]


def test_series_are_parted_and_joined_and_rectangles_named() -> None:
    save_series("art/fx/coin", blobs(3))
    with Editor() as editor:
        editor.set("fx/coin", series="off")
        editor.set(editor.view("fx/coin_2")["origin"]["run"], series="on")
        editor.set("hero", rects={"a": [0, 0, 8, 8], "b": [8, 0, 16, 8]})
        editor.set("fx", join="folder")
        assert editor.view("fx")["origin"]["parts"] == ["fx/coin"]
        view = editor.view("hero/b")
        assert (view["sheet_name"], view["cut"]["names"]) == ("hero", ["a", "b"])
        editor.save()
    assert shapes() == {"fx": (8, 8, 3), "hero/a": (8, 8, 1), "hero/b": (16, 8, 1)}


@pytest.mark.release_only
def test_a_sprite_that_is_too_large_to_play_is_still_shown() -> None:
    save_series("art/clip", blobs(40))
    project(clip={"scale": 170})
    with Editor() as editor:
        view = editor.view("clip")
    assert (view["built"], view["glimpse"]["count"], view["findings"][0]["rule"]) == (None, 40, "limit")


def test_art_that_is_saved_or_added_is_noticed() -> None:
    with Editor() as editor:
        [before] = editor.ask("list")["items"]
        seen = editor.ask("poll")["art"]
        editor.ask("build")
        assert editor.ask("poll")["art"] == seen
        save("art/hero.png", Image.new("RGBA", (5, 3), "red"))
        assert editor.ask("poll")["art"] > seen
        save("art/new.png", blob(1))
        after, new = editor.ask("list")["items"]
        assert (after["key"] != before["key"], new["name"], editor.view("hero")["sheet"]["w"]) == (True, "new", 5)


def test_its_build_code_and_flash_are_the_command_lines() -> None:
    shutil.rmtree("art")
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    with Editor() as editor:
        editor.set(to=["header", "pixels", "atlas"], out="drafted")
        editor.set("hero", outline=True)
        assert editor.ask("build")["succeeded"]
        editor.save()
        celmill("build -o saved")
        assert tree("drafted") == tree("saved")
        copied = json.loads(editor.ask("code", sprite="coin", format="pixels")["text"])
        assert copied == {"coin": read_json("saved/pixels.json")["coin"]}
        names = [item["name"] for item in editor.ask("list")["items"]]
        flash = sum(editor.ask("review", sprites=[name])["reviews"][0]["flash"] for name in names)
    assert f"take {flash} bytes" in celmill("check --budget 1", status=1).stderr
