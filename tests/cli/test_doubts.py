"""What each command does when detection is unsure of a picture's cell."""

import random
from pathlib import Path

import numpy as np
import pytest
from detection import remix
from PIL import Image
from support.art import blob, blobs, save, sheet
from support.editor import Editor
from support.engine_projects import godot_project
from support.guesses import save_doubtful, save_perhaps_a_sheet
from support.terminal import in_terminal
from support.tool import celmill, inspect, read_json, shapes, tree, write

STRIP = sheet(blobs(6, (16, 16)))
WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"]


@pytest.fixture(scope="module")
def unknown_cell(tmp_path_factory):
    return save_doubtful(tmp_path_factory.mktemp("sheet") / "a.png").read_bytes()


def test_the_totals_count_the_sheets_cut_from_pixels_in_a_rebuild_too():
    save("art/knight/run.png", STRIP)
    save("art/knight/walk.png", STRIP)
    save("art/named_16x16.png", STRIP)
    save("art/still.png", blob(0, (13, 17)))
    for flags in "", "", "--join folder":
        assert "; 2 sheets cut from pixels" in celmill(f"build art {flags}").stdout
    assert "; 1 sheet cut from pixels" in celmill("build art -o part --sprite knight/run").stdout
    assert "from pixels" not in celmill("build art -o stated --cell whole").stdout


@pytest.mark.parametrize("command", ["build art -o out", "slice art -o out", "build art -o out --join folder"])
def test_an_unknown_cell_stops_the_writing_and_gives_the_ways_out(unknown_cell, command):
    write("art/knight/run.png", unknown_cell)
    save("art/knight/idle_16x16.png", STRIP)
    told = celmill(command, status=1).stderr
    assert "art/knight/run.png: error: the cell is a guess" in told
    assert all(way in told for way in ("celmill edit", "celmill init", "--cell ", "--allow cell-guess"))
    assert not Path("out").exists()


@pytest.mark.parametrize("command", ["inspect art", "check art", "timeline art", "preview art -o a.html", "init art"])
def test_an_unknown_cell_is_a_warning_elsewhere(unknown_cell, command):
    write("art/a.png", unknown_cell)
    assert "warning: the cell is a guess" in celmill(command).stderr


def test_each_way_out_builds_the_likeliest_cell(unknown_cell):
    write("art/a.png", unknown_cell)
    w, h, count = shapes()["a"]
    assert count > 1
    assert celmill("build art -o flag --allow cell-guess").rules == []
    celmill(f"build art -o cell --cell {w}x{h}")
    write("allow.json", {"art": "art", "sprites": {"a": {"allow": ["cell-guess"]}}})
    celmill("build --project allow.json -o section")
    celmill("init art --row-animations=false")
    assert "note: the cell is an unconfirmed guess" in celmill("build --strict").stderr
    assert tree("flag") == tree("cell") == tree("section") == tree("out")


def test_a_rebuild_stops_as_a_clean_build_does(unknown_cell):
    write("art/a.png", unknown_cell)
    clean = celmill("build art", status=1).stderr
    celmill("build art --allow cell-guess")
    before = tree("out")
    assert celmill("build art", status=1).stderr == clean
    assert tree("out") == before


def test_a_doubt_stops_no_build_of_another_sprite(unknown_cell):
    write("art/a.png", unknown_cell)
    save("art/b_16x16.png", STRIP)
    assert celmill("build art --sprite b").rules == []
    write("celmill.json", {"art": "art", "sprites": {"b": {"allow": ["cell-guess"]}}})
    celmill("build", status=1)


def test_what_may_be_one_picture_stays_whole_whatever_is_allowed():
    size = Image.open(save_perhaps_a_sheet("art/a.png")).size
    assert shapes() == {"a": (*size, 1)}
    assert "warning: read as one frame" in celmill("build art -o plain").stderr
    celmill("build art -o allowed --allow cell-guess")
    assert tree("allowed") == tree("plain")
    celmill("init art")
    assert read_json("celmill.json")["sprites"]["a"] == {"cell": "whole", "unconfirmed": True}


def test_the_editor_offers_the_likely_cells_and_builds_once_they_are_settled(unknown_cell):
    write("art/a.png", unknown_cell)
    save_perhaps_a_sheet("art/other/b.png")
    write("celmill.json", {"art": "art"})
    with Editor() as editor:
        assert not editor.ask("build")["succeeded"]
        for name in "a", "other/b":
            view = editor.view(name)
            grids = [choice for choice in view["choices"] if "x" in choice["label"] and len(choice["cells"]) > 1]
            assert view["doubtful"] and grids
            editor.set(name, **grids[0]["values"])
        assert editor.ask("build")["succeeded"]


def test_numbered_sheets_of_unknown_cell_are_not_shipped_in_silence(unknown_cell):
    for number in 1, 2:
        write(f"art/attack{number}.png", unknown_cell)
    assert set(celmill("build art", status=None).rules) == {"cell-guess"}


def test_a_sheet_that_an_engine_never_mentions_stays_whole(unknown_cell):
    godot_project(Path("game"))
    size = Image.open(write("game/art/a.png", unknown_cell)).size
    w, h, _ = shapes("game --engine off")["art/a"]
    told = celmill("build game").stderr
    assert "note: read as one frame" in told and f"a sheet of {w}x{h}" in told
    celmill("check game --strict")
    assert shapes("game") == {"art/a": (*size, 1)}
    write("beside/b.png", unknown_cell)
    assert "beside/b.png: error" in celmill("build game beside", status=1).stderr


def test_a_name_with_the_pictures_own_size_hides_no_sheet():
    rng = random.Random(3)
    figures = [np.array(blob(seed, (rng.randint(10, 40), rng.randint(10, 40)))) for seed in range(16)]
    town = Image.fromarray(remix.scattered(rng, figures)[0])
    save(f"art/town-{town.width}x{town.height}.png", town)
    save("art/run_96x16.png", STRIP)
    save("art/gem_13x17.png", blob(0, (13, 17)))
    result = celmill("build art")
    assert result.rules == ["cell-guess"] * 2
    assert "--cell islands" in result.stderr and "--cell 16x16" in result.stderr
    assert [len(sprite["frames"]) for sprite in inspect().values()] == [1, 1, 1]


@pytest.mark.not_on("windows", reason="Wine's console wraps the summary inside its rule")
def test_many_doubts_end_in_one_summary(unknown_cell):
    for name in WORDS:
        write(f"sheets/{name}/a.png", unknown_cell)
    lines = celmill("build sheets", status=1).stderr.splitlines()
    assert [line.split(":")[0] for line in lines[:6]] == [f"sheets/{name}/a.png" for name in WORDS]
    assert lines[6].startswith("celmill: error: 6 cuts are in doubt")
    assert "'celmill edit sheets'" in lines[7]
    assert lines[8:] == ["6 errors, 0 warnings; out is unchanged"]
    assert in_terminal("inspect", "sheets", CI="true").count("[cell-guess]") == 7
    assert in_terminal("inspect", "sheets", CI="").count("[cell-guess]") == 4


def test_the_summary_puts_no_odd_path_in_a_command(unknown_cell):
    for name in WORDS:
        write(f"$(art)/{name}/a.png", unknown_cell)
    assert "'celmill edit ART'" in celmill("inspect", Path("$(art)")).stderr
