"""Which Godot or Unity project is read, which of its files are data, and which are not art."""

import re
from pathlib import Path

import pytest
from support.art import blob, save
from support.engine_projects import godot_project, godot_scene, save_strip, unity_meta, unity_project
from support.tool import CELMILL, celmill, inspect, read_json, run, write


@pytest.fixture
def game():
    godot_project("game")
    save_strip("game/art/hero.png")
    write("game/scenes/hero.tscn", godot_scene("art/hero.png"))


def animations(*parts, **options):
    return [name for sprite in inspect(*parts, **options).values() for name in sprite["animations"]]


@pytest.mark.parametrize(
    ("folder", "art"),
    [(".", "."), (".", "game"), (".", "game/art"), (".", "game/art/hero.png"), ("game", "."), ("game/art", "hero.png")],
)
def test_the_whole_project_is_read_wherever_the_art_is(game, folder, art):
    assert animations(art, cwd=folder) == ["walk"]


def test_a_project_file_must_ask_for_the_engine(game):
    assert "walk" not in animations("game --engine off")
    write("celmill.json", {"art": "game"})
    assert "walk" not in animations("game") and animations("game --engine auto") == ["walk"]
    Path("celmill.json").unlink()
    celmill("init game")
    assert animations("game") == ["walk"]


def test_a_project_within_a_project_has_its_own_data(game):
    godot_project("game/demo")
    save_strip("game/demo/art/hero.png")
    write("game/demo/hero.tscn", godot_scene("art/hero.png", "run"))
    assert animations("game") == ["walk", "run"]


def test_what_godot_ignores_is_not_art_unless_it_is_named(game):
    for folder in [".godot", ".import", "raw"]:
        save(f"game/{folder}/sketch.png", blob(1))
    write("game/raw/.gdignore", "")
    write("game/raw/old.tscn", godot_scene("art/hero.png", "old"))
    write("game/icon.svg", "<svg/>")
    assert animations("game") == ["walk"] and "unread-file" not in celmill("inspect game").rules
    assert list(inspect("game/raw")) == ["sketch"] and "raw/sketch" in inspect("game --engine off")


def test_what_unity_ignores_is_not_art():
    unity_project("game")
    save_strip("game/Assets/hero.png")
    write("game/Assets/hero.png.meta", unity_meta(0))
    for folder in ["Library", "Temp", "Assets/Library"]:
        save(f"game/{folder}/book.png", blob(1))
    found = inspect("game")
    assert list(found) == ["Assets/Library/book", "Assets/hero"] and found["Assets/hero"]["cell_from"] == "engine"


def test_an_output_is_not_data(game):
    celmill("build game --to godot -o game/built")
    celmill("build game -o out --depfile sprites.d")
    depends_on = Path("sprites.d").read_text()
    assert "game/scenes/hero.tscn" in depends_on and ".tres" not in depends_on


def test_a_changed_scene_is_built_again(game):
    celmill("build game/art")
    write("game/scenes/hero.tscn", godot_scene("art/hero.png", fps=12))
    celmill("build game/art")
    assert read_json("out/hero.json")["sprites"]["hero"]["animations"]["walk"]["fps"] == 12


def test_a_faulty_scene_costs_only_its_own_animations(game):
    write("game/scenes/bad.tscn", godot_scene("art/hero.png", "run").replace("Rect2(0,", "Rect2(0,,{"))
    for _ in range(2):
        assert re.search(r"^game/scenes/bad.tscn:7: warning: .*\[partly-read\]", celmill("build game").stderr, re.M)
    assert animations("game") == ["walk"]


@pytest.mark.not_on("windows", "npm", reason="strace follows the native tool")
@pytest.mark.release_only
def test_an_unchanged_scene_is_not_opened_again(game):
    def opened():
        run("strace -f -e trace=open,openat -o opened", CELMILL, "build", "game")
        return set(re.findall(r"(\w+)\.tscn", Path("opened").read_text()))

    assert [opened(), opened()] == [{"hero"}, set()]
    write("game/scenes/twin.tscn", godot_scene("art/hero.png", "run"))
    assert opened() == {"twin"}


def test_linked_data_from_the_cache_builds_what_a_clean_build_does():
    unity_project("game")
    save_strip("game/Assets/hero.png")
    write(
        "game/Assets/hero.png.meta", unity_meta(0).replace("alignment: 0", "alignment: 9").replace("y: 0.5", "y: 0.25")
    )
    godot_project("other")
    save_strip("other/villain.png")
    write("other/villain.tscn", godot_scene("villain.png"))
    celmill("build game other -o again --to meta")
    for out in ("again", "clean"):
        celmill("build game other --to atlas -o", out)
    built = [{path.name: read_json(path) for path in Path(out).glob("*.json")} for out in ("again", "clean")]
    assert built[0] == built[1]
    assert built[0]["Assets_hero.json"]["sprites"]["Assets/hero"]["pivot"] == {"x": 8, "y": 12}
    assert list(built[0]["villain.json"]["sprites"]["villain"]["animations"]) == ["walk"]


def test_partial_builds_keep_no_old_data_of_the_project(game):
    for number in range(20):
        write(f"game/scenes/{number}.tscn", godot_scene("art/hero.png", f"run{number}"))
    sizes = []
    for name in ("walk", "jump", "fall", "swim"):
        write("game/scenes/hero.tscn", godot_scene("art/hero.png", name))
        celmill("build game -o out --sprite art/hero")
        sizes.append(Path("out/.celmill-manifest").stat().st_size)
    assert sizes[-1] < 1.2 * sizes[0]
