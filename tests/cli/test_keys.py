"""--frame-key and --animation-key."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.art import blob, blobs, save, save_series, sheet
from support.tool import celmill, read_json, tree, write

FILES = ["hero/walk_1.png", "hero/walk_2.png", "ui/chest.open.png"]


@pytest.fixture
def art():
    save_series("art/hero/walk", blobs(2))
    save("art/ui/chest.open.png", blob(3))


def frame_keys(flags, name="phaser", art="art"):
    celmill(f"build {art} --atlas all --series on --to {name} {flags}")
    if name == "pixi":
        return list(read_json("out/pixi/sprites.json")["frames"])
    return [frame["filename"] for frame in read_json("out/phaser/sprites.json")["textures"][0]["frames"]]


@pytest.mark.parametrize("name", ["phaser", "pixi"])
@pytest.mark.parametrize(
    ("pattern", "keys"),
    [
        ("{file}", FILES),
        ("x/{stem}!", ["x/hero/walk_1!", "x/hero/walk_2!", "x/ui/chest.open!"]),
        ("{sprite}:{animation}:{index}", ["hero/walk:default:0", "hero/walk:default:1", "ui/chest.open:default:0"]),
    ],
)
def test_a_pattern_names_the_frames(art, name, pattern, keys):
    assert frame_keys(f"--frame-key {pattern}", name) == keys


def test_the_file_follows_the_art_folder_from_build_to_build(art):
    assert frame_keys("--frame-key {file}", art="art/hero/walk_1.png art/ui")[0] == "chest.open.png"
    assert frame_keys("--frame-key {file}", art="art/hero") == ["walk_1.png", "walk_2.png"]
    assert frame_keys("--frame-key {file}", art=Path("art").resolve().as_posix()) == FILES


def test_the_usual_frame_pattern_changes_nothing(art):
    celmill("build art --to phaser,pixi -o usual")
    celmill("build art --to phaser,pixi --frame-key {sprite}/{index}")
    assert tree("out") == tree("usual")


@pytest.mark.parametrize(("pattern", "ending"), [("{file}", ".png"), ("{stem}", "")])
def test_an_old_atlas_keeps_its_keys(pattern, ending):
    names = ["run/0001.png", "run/0002.png", "Gem Red.png", "hero.idle", "door_1.png", "door_3.png"]
    save("art/old.png", sheet(blobs(len(names))))
    frames = {name: {"frame": {"x": 8 * i, "y": 0, "w": 8, "h": 8}} for i, name in enumerate(names)}
    write("art/old.json", {"frames": frames, "meta": {"image": "old.png"}})
    assert sorted(frame_keys(f"--frame-key {pattern}")) == sorted(name.replace(".png", ending) for name in names)


def test_a_sprite_may_have_a_pattern_of_its_own(art):
    save("art/coin.png", sheet(blobs(3)))
    spins = {"spin": {"frames": [2, 1]}, "back": {"frames": [1]}}
    coin = {"cell": "8x8", "animations": spins, "frame-key": "{animation}{index}"}
    write("celmill.json", {"art": "art", "frame-key": "{file}", "sprites": {"coin": coin}})
    assert frame_keys("") == ["default0", "spin1", "spin2", *FILES]


def test_every_format_with_keys_follows_both_patterns(art):
    write(
        "keys.txt.mustache",
        "{{#sprites}}{{#animations}}{{key}}={{#entries}}{{frame_key}},{{/entries}}\n{{/animations}}{{/sprites}}",
    )
    formats = "phaser,pixi,aseprite,godot,godot3,libgdx,sparrow --template keys.txt.mustache"
    celmill(f"build art --atlas all --series on --to {formats} --frame-key {{file}} --animation-key a-{{sprite}}")
    keys = ["a-hero/walk", "a-ui/chest.open"]
    played = dict(zip(keys, [FILES[:2], FILES[2:]]))
    phaser = read_json("out/phaser/sprites.anims.json")["anims"]
    assert {each["key"]: [frame["frame"] for frame in each["frames"]] for each in phaser} == played
    assert read_json("out/pixi/sprites.json")["animations"] == played
    assert [tag["name"] for tag in read_json("out/aseprite/sprites.json")["meta"]["frameTags"]] == keys
    for folder in ["godot", "godot3"]:
        assert re.findall(r'"name": &?"(.*)"', Path(f"out/{folder}/sprites.tres").read_text()) == keys
    regions = re.findall(r"^(.*)\n  rotate", Path("out/libgdx/sprites.atlas").read_text(), re.MULTILINE)
    assert set(regions) == {*keys, *FILES} and list(read_json("out/libgdx/sprites.json")["animations"]) == keys
    sparrow = {each.get("name") for each in ElementTree.parse("out/sparrow/sprites.xml").getroot()}
    assert sparrow > {*keys, *FILES}
    assert Path("out/keys/sprites.txt").read_text().split() == [f"{key}={','.join(played[key])}," for key in keys]


def test_a_frame_key_does_not_join_an_animation_of_libgdx_or_sparrow(art):
    celmill("build art --atlas all --series on --to libgdx,sparrow --frame-key {stem}")
    assert Path("out/libgdx/sprites.atlas").read_text().count("ui/chest.open\n") == 1
    root = ElementTree.parse("out/sparrow/sprites.xml").getroot()
    for animation in root.iter("Animation"):
        taken = [each for each in root.iter("SubTexture") if each.get("name").startswith(animation.get("prefix"))]
        assert len(taken) == int(animation.get("frames"))


@pytest.mark.parametrize(
    "flags",
    [
        *(f"--to {name} --frame-key {{sprite}}" for name in ["phaser", "pixi", "libgdx", "sparrow"]),
        "--to phaser --atlas all --frame-key {index}",
        "--to pixi --frame-key {index}",
        "--to libgdx --frame-key {stem} --animation-key {stem}",
        *(
            f"--to {name} --atlas all --animation-key {{animation}}"
            for name in ["aseprite", "godot", "libgdx", "sparrow"]
        ),
        "--to phaser --animation-key {animation}",
    ],
)
def test_equal_keys_are_an_error(art, flags):
    done = celmill(f"build art --series on {flags}", status=1)
    assert "name-clash" in done.rules and "-key" in done.stderr and not tree("out")


def test_two_phaser_atlases_may_have_the_same_frame_key(art):
    celmill("build art --to phaser --frame-key {index}")
    assert read_json("out/phaser/hero_walk.json")["textures"][0]["frames"][0]["filename"] == "0"


@pytest.mark.parametrize("flag", ["--frame-key", "--animation-key"])
@pytest.mark.parametrize("pattern", ["{name}", "{file", "file}", "{}", "{{file}}", ""])
def test_a_bad_pattern_is_bad_usage(art, flag, pattern):
    done = celmill("build art --to phaser", flag, pattern, status=2)
    assert "{sprite}, {index}, {animation}, {file} and {stem}" in done.stderr


def test_a_pattern_that_no_format_follows_is_noted(art):
    assert celmill("build art --to godot --frame-key {file}").rules == ["ignored-setting"]
