"""What the cuts and clips of a Godot or Unity project make of its pictures."""

import hashlib
import json
import re
from pathlib import Path

import pytest
from PIL import Image, ImageOps
from support.art import all_pixels, blob, blobs, loaded, save, save_series, sheet
from support.tool import celmill, inspect, read_json, shapes, tree, write


def scene(path, nodes):
    """`nodes` gives each AnimatedSprite2D's animations. A frame is a picture, with a region if it has one."""
    write("art/project.godot", "config_version=5\n")
    pictures, parts, shown = [], [], []
    for node, animations in nodes.items():
        listed = []
        for name, frames in animations.items():
            textures = []
            for picture, *region in frames:
                pictures.append(f'[ext_resource type="Texture2D" path="res://{picture}" id="{len(pictures)}"]\n')
                texture = f'ExtResource("{len(pictures) - 1}")'
                if region:
                    head = f'[sub_resource type="AtlasTexture" id="a{len(parts)}"]\n'
                    parts.append(f"{head}atlas = {texture}\nregion = Rect2{tuple(region)}\n")
                    texture = f'SubResource("a{len(parts) - 1}")'
                textures.append(f'{{"duration": 1.0, "texture": {texture}}}')
            listed.append(f'{{"frames": [{", ".join(textures)}], "loop": true, "name": &"{name}", "speed": 8.0}}')
        parts.append(f'[sub_resource type="SpriteFrames" id="{node}"]\nanimations = [{", ".join(listed)}]\n')
        shown.append(
            f'[node name="{node}" type="AnimatedSprite2D" parent="."]\nsprite_frames = SubResource("{node}")\n'
        )
    root = '[node name="Root" type="Node2D"]\n'
    write(f"art/{path}", "\n".join(["[gd_scene format=3]\n", *pictures, *parts, root, *shown]))


def cells(*numbers, picture="hero.png"):
    return [(picture, 8 * number, 0, 8, 8) for number in numbers]


def guid(name):
    return hashlib.md5(name.encode()).hexdigest()


def unity_picture(name, picture, slices=(), border=(0, 0, 0, 0)):
    """A slice is x, y, w, h and a pivot, all from the bottom left. With none, the picture is single."""
    write("art/ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.10f1\n")
    save(f"art/Assets/{name}.png", picture)
    text = f"fileFormatVersion: 2\nguid: {guid(name)}\nTextureImporter:\n  spriteMode: {2 if slices else 1}\n"
    text += "  spriteBorder: {{x: {}, y: {}, z: {}, w: {}}}\n".format(*border)
    text += "  alignment: 0\n  textureType: 8\n  spriteSheet:\n    sprites:\n"
    for i, (x, y, w, h, across, up) in enumerate(slices):
        text += f"    - name: {name}_{i}\n      rect: {{x: {x}, y: {y}, width: {w}, height: {h}}}\n"
        text += f"      alignment: 9\n      pivot: {{x: {across}, y: {up}}}\n      internalID: {100 + i}\n"
    write(f"art/Assets/{name}.png.meta", text)


def unity_clip(name, picture, ids, rate=12, more=""):
    text = f"%YAML 1.1\n--- !u!74 &7400000\nAnimationClip:\n  m_Name: {name}\n  m_PPtrCurves:\n  - curve:\n"
    for i, each in enumerate(ids):
        value = f"fileID: {each}, guid: {guid(picture)}, type: 3" if each else "fileID: 0"
        text += f"    - time: {i / rate:.8f}\n      value: {{{value}}}\n"
    text += f"    attribute: m_Sprite\n    path: \n    classID: 212\n  m_SampleRate: {rate}\n"
    text += f"  m_AnimationClipSettings:\n    m_StopTime: {len(ids) / rate:.8f}\n    m_LoopTime: 1\n"
    write(f"art/Assets/{name}.anim", text + more)


def played(sprite):
    return {name: each["frames"] for name, each in sprite["animations"].items()}


def line_of(place):
    path, line = place.split(":")
    return Path(path).read_text().splitlines()[int(line) - 1]


@pytest.fixture
def hero():
    save("art/hero.png", sheet(blobs(4)))


def test_regions_on_a_grid_keep_the_grids_numbers_and_their_lines():
    save("art/hero.png", sheet(blobs(6), columns=3, margin=1, spacing=2))
    scene("hero.tscn", {"Body": {"walk": [("hero.png", 21, 11, 8, 8), ("hero.png", 11, 1, 8, 8)]}})
    found = inspect()["hero"]
    assert (found["cell_from"], found["margin"], found["spacing"], len(found["frames"])) == ("engine", 1, 2, 6)
    assert played(found) == {"walk": [5, 1]} and found["animations"]["walk"]["fps"] == 8
    assert "AtlasTexture" in line_of(found["stated_at"]) or "region" in line_of(found["stated_at"])
    assert f"({found['animations']['walk']['stated_at']})" in celmill("inspect art").stdout


@pytest.mark.parametrize(
    ("division", "shown"), [("hframes = 3", [1, 2, 3]), ("region_enabled = true\nregion_rect = Rect2(8, 0, 8, 8)", [2])]
)
def test_an_atlas_texture_that_a_sprite_divides_is_no_frame(division, shown):
    save("art/hero.png", sheet(blobs(16)))
    write("art/project.godot", "config_version=5\n")
    write(
        "art/hero.tscn",
        '[gd_scene format=3]\n[ext_resource type="Texture2D" path="res://hero.png" id="1"]\n'
        '[sub_resource type="AtlasTexture" id="t"]\natlas = ExtResource("1")\nregion = Rect2(8, 0, 24, 8)\n'
        f'[node name="Body" type="Sprite2D"]\ntexture = SubResource("t")\n{division}\n',
    )
    assert all_pixels(loaded()["hero"]) == all_pixels([blobs(16)[i] for i in shown])


def test_a_series_takes_its_animations():
    save_series("art/run_", blobs(3))
    first, _, last = sorted(path.name for path in Path("art").glob("*.png"))
    scene("hero.tscn", {"Body": {"back": [(last,), (first,)]}})
    assert {name: played(each) for name, each in inspect().items()} == {"run": {"back": [2, 0]}}


@pytest.mark.parametrize(("path", "name"), [("player.tscn", "player"), ("hero.tscn", "hero_tscn")])
def test_a_clip_over_several_sprites_is_a_sprite_of_its_file(hero, path, name):
    save("art/star.png", blob(9))
    scene(path, {"Body": {"spin": [*cells(2), ("star.png",)]}})
    assert all_pixels(loaded()[name]) == all_pixels([blobs(4)[2], blob(9)])
    write("art/unopened.png", b"no picture")
    assert shapes("art --sprite", name) == {name: (8, 8, 2)}


def test_equal_animations_are_one_and_different_ones_both_stay(hero):
    walk, other = cells(0, 1), cells(2, 3)
    scene("a.tscn", {"Body": {"walk": walk}, "Twin": {"walk": walk}, "Hat": {"Walk": other}})
    scene("b.tscn", {"Body": {"walk": other}})
    assert played(inspect()["hero"]) == {"walk": [0, 1], "Hat_Walk": [2, 3], "b_walk": [2, 3]}


def test_animations_make_symbols_and_files_that_nothing_else_has(hero):
    save("art/hero_walk.png", blob(9))
    scene("hero.tscn", {"Body": {"walk": cells(0, 1), "data": cells(2, 3)}})
    celmill("build art --to header,gif")
    assert played(inspect()["hero"]) == {"walk_anim": [0, 1], "data_anim": [2, 3]}


def test_a_single_picture_is_not_guessed_unless_its_name_gives_a_cell():
    for name in ("single", "named_8x8"):
        unity_picture(name, sheet(blobs(4)))
    save("art/Assets/raw.png", sheet(blobs(4)))
    assert shapes("art/Assets") == {"single": (32, 8, 1), "named": (8, 8, 4), "raw": (8, 8, 4)}


def test_a_setting_wins(hero):
    scene("hero.tscn", {"Body": {"walk": cells(0, 1)}})
    assert played(inspect("art --cell 8x8")["hero"]) == {"walk": [0, 1]}
    assert inspect("art --fps 3")["hero"]["animations"]["walk"]["fps"] == 3
    assert shapes("art --cell 16x8") == {"hero": (16, 8, 2)}


def test_a_subfolder_is_read_with_the_whole_projects_data():
    save("art/people/hero.png", sheet(blobs(4)))
    scene("scenes/main.tscn", {"Body": {"walk": cells(3, 1, picture="people/hero.png")}})
    assert played(inspect("art/people")["hero"]) == {"walk": [3, 1]}


def test_trimmed_frames_keep_their_places_by_their_pivots():
    picture = Image.new("RGBA", (12, 8))
    picture.paste("red", (0, 0, 4, 8))
    picture.paste("blue", (6, 6, 12, 8))
    unity_picture("cat", picture, [(0, 0, 4, 8, 0.5, 0), (6, 0, 6, 2, 0, 0)])
    assert [frame.getbbox() for frame in loaded()["Assets/cat"]] == [(0, 0, 4, 8), (2, 6, 8, 8)]
    assert inspect()["Assets/cat"]["pivot"] == {"x": 2, "y": 8}


def test_one_thing_in_a_large_picture_makes_no_grid():
    unity_picture("props", sheet(blobs(6)), [(8, 0, 8, 8, 0.5, 0.5)])
    assert all_pixels(loaded()["Assets/props"]) == all_pixels([blobs(6)[1]])


def test_a_border_is_a_nine_slice():
    unity_picture("panel", blob(1, (12, 10)), border=(1, 2, 3, 4))
    assert inspect()["Assets/panel"]["boxes"]["slice.center"] == {"x": 1, "y": 4, "w": 8, "h": 4}


def test_float_times_snap_and_events_and_blank_frames_come_through():
    unity_picture("cat", sheet(blobs(2)), [(8 * i, 0, 8, 8, 0.5, 0.5) for i in range(2)])
    unity_clip("pop", "cat", [101, 100, 0], more="  m_Events:\n  - time: 0.083333336\n    functionName: Step\n")
    pop = inspect()["Assets/cat"]["animations"]["pop"]
    assert (pop["frames"], pop["fps"], pop["events"]) == ([1, 0, 2], 12, {"1": "Step"})
    assert loaded()["Assets/cat"][2].getbbox() is None


def test_a_fractional_sample_rate_holds_for_clips_of_any_length():
    unity_picture("cat", sheet(blobs(2)), [(8 * i, 0, 8, 8, 0.5, 0.5) for i in range(2)])
    unity_clip("short", "cat", [100, 101], rate=29.97)
    unity_clip("long", "cat", [100, 101] * 4, rate=29.97)
    assert [each["fps"] for each in inspect()["Assets/cat"]["animations"].values()] == [29.97, 29.97]


def test_a_mirrored_frame_follows_the_sheets_own():
    unity_picture("cat", sheet(blobs(2)), [(8 * i, 0, 8, 8, 0.5, 0.5) for i in range(2)])
    flip = "  m_FloatCurves:\n  - curve:\n      m_Curve:\n      - time: 0\n        value: 1\n"
    unity_clip("left", "cat", [101], more=flip + "    attribute: m_FlipX\n    path: \n    classID: 212\n")
    assert played(inspect()["Assets/cat"]) == {"left": [2]}
    assert all_pixels(loaded()["Assets/cat"]) == all_pixels([*blobs(2), ImageOps.mirror(blobs(2)[1])])


@pytest.mark.parametrize(("broken", "rule"), [(("gone.png",), "missing-frame"), (cells(7)[0], "stale-slice")])
def test_a_broken_entry_is_skipped_with_a_note(hero, broken, rule):
    scene("hero.tscn", {"Body": {"walk": [*cells(0), broken, *cells(1)]}})
    result = celmill("build art --strict")
    assert result.rules == [rule] and result.stderr.startswith("art/hero.tscn:")
    assert played(read_json("out/hero.json")["sprites"]["hero"]) == {"walk": [0, 1]}


def findings(flags=""):
    return json.loads(celmill(f"check art --json {flags}").stdout)["findings"]


def warned(flags=""):
    return [each for each in findings(flags) if each["severity"] == "warning"]


def stated_line(finding):
    return Path(finding["stated_at"]["file"]).read_text().splitlines()[finding["stated_at"]["line"] - 1]


@pytest.mark.parametrize(
    ("broken", "rule", "file"),
    [([("gone.png",), ("lost.png",)], "missing-frame", "art/hero.tscn"), (cells(7, 8), "stale-slice", "art/hero.png")],
)
def test_check_warns_once_of_broken_entries_and_a_baseline_outlives_their_lines(hero, broken, rule, file):
    scene("hero.tscn", {"Body": {"walk": [*cells(0, 1, 2, 3), *broken]}})
    (found,) = warned()
    assert (found["rule"], found["sprite"], found["file"]) == (rule, "hero", file) and "1 more" in found["message"]
    assert found["stated_at"]["file"] == "art/hero.tscn"
    celmill("preview art -o page.html")
    assert re.search(rf'"rule": ?"{rule}", ?"severity": ?"warning"', Path("page.html").read_text())
    celmill("check art --write-baseline accepted.json")
    write("art/hero.tscn", Path("art/hero.tscn").read_text().replace("\n\n", "\n\n\n"))
    assert warned()[0]["stated_at"] != found["stated_at"]
    assert findings("--baseline accepted.json") == []


@pytest.mark.parametrize(
    ("frames", "rule"),
    [
        ([("pack/a.png",), ("pack/b.png",)], "missing-frame"),
        ([("hero.png", 0, -1, 8, 8), *cells(1)], "stale-slice"),
    ],
)
def test_art_that_is_kept_elsewhere_and_a_region_just_over_the_edge_are_notes(hero, frames, rule):
    scene("hero.tscn", {"Body": {"walk": cells(0, 1, 2, 3), "other": frames}})
    assert [each["severity"] for each in findings() if each["rule"] == rule] == ["note"]


def test_a_sheet_that_lost_its_sprites_is_one_finding_for_all_clips():
    unity_picture("cat", sheet(blobs(4)), [(8 * i, 0, 8, 8, 0.5, 0.5) for i in range(4)])
    for name, lost in [("idle", 7), ("run", 8), ("walk", 9)]:
        unity_clip(name, "cat", [100, lost, 101, 102])
    assert [each["message"] for each in warned()] == ["'idle' and 2 other clips cannot find a sprite of Assets/cat.png"]
    assert played(inspect()["Assets/cat"])["walk"] == [0, 1, 2]


def test_a_picture_whose_meta_remains_is_kept_elsewhere():
    for name in ("cat", "dog"):
        unity_picture(name, sheet(blobs(2)), [(8 * i, 0, 8, 8, 0.5, 0.5) for i in range(2)])
        unity_clip(name, name, [100, 101])
    Path("art/Assets/dog.png").unlink()
    assert [each["severity"] for each in findings() if each["rule"] == "missing-frame"] == ["note"]


def test_a_path_in_another_case_is_read_with_one_note(hero):
    scene("hero.tscn", {"Body": {"walk": cells(0, 1, picture="Hero.png"), "run": cells(2, 3, picture="Hero.png")}})
    assert played(inspect()["hero"]) == {"walk": [0, 1], "run": [2, 3]}
    ((severity, message),) = [(each["severity"], each["message"]) for each in findings()]
    assert severity == "note" and "Hero.png, which differs in case" in message


def test_art_that_no_clip_plays_gets_at_most_a_note(hero):
    scene("hero.tscn", {"Body": {"walk": cells(0, 1, 2, 3)}})
    save_series("art/orc_walk", [*blobs(2), Image.new("RGBA", (8, 8)), *blobs(2)])
    assert [(each["rule"], each["severity"]) for each in findings()] == [("blank-frame", "note")]
    assert [each["rule"] for each in warned("--engine off --sprite orc_walk")] == ["blank-frame"]


def test_art_outside_the_project_is_judged_in_full_beside_it(hero):
    scene("hero.tscn", {"Body": {"walk": cells(0, 1, 2, 3)}})
    save_series("raw/orc_walk", [*blobs(2), Image.new("RGBA", (8, 8)), *blobs(2)])
    assert [(each["rule"], each["severity"]) for each in findings("raw")] == [("blank-frame", "warning")]


@pytest.mark.parametrize("is_played", [True, False])
def test_a_grid_through_the_figures_is_stale_if_a_clip_plays_it(is_played):
    unity_picture("cat", sheet(blobs(5, (16, 16))), [(20 * i, 0, 20, 16, 0.5, 0.5) for i in range(4)])
    if is_played:
        unity_clip("walk", "cat", [100, 101, 102, 103])
    cuts = [(f["rule"], f["stated_at"]["file"]) for f in warned() if f["rule"] in ("stale-slice", "cut-through")]
    assert cuts == [("stale-slice", "art/Assets/cat.png.meta")] * is_played


def test_regions_are_stale_in_a_sheet_that_was_drawn_again_with_larger_cells():
    save("art/hero.png", sheet(blobs(5, (20, 20))))
    scene("hero.tscn", {"Body": {"walk": [("hero.png", 16 * i, 0, 16, 16) for i in range(5)]}})
    assert "stale-slice" in [each["rule"] for each in warned()]


def test_a_finding_of_any_rule_is_shown_at_its_clip_in_every_format():
    frames = blobs(5)
    frames[2] = Image.new("RGBA", frames[0].size)
    unity_picture("cat", sheet(frames), [(8 * i, 0, 8, 8, 0.5, 0.5) for i in range(5)])
    unity_clip("walk", "cat", range(100, 105))
    (found,) = [each for each in findings() if each["rule"] == "blank-frame"]
    clip, line = found["stated_at"]["file"], found["stated_at"]["line"]
    assert (found["file"], clip) == ("art/Assets/cat.png", "art/Assets/walk.anim") and "curve" in stated_line(found)
    text = celmill("check art").stderr
    assert f"{clip}:{line}: " in text and "\n  picture: art/Assets/cat.png\n" in text
    annotations = celmill("check art --format github").stdout
    assert f"file={clip},line={line},title=blank-frame::" in annotations and "picture: art/Assets/cat" in annotations
    assert f'file="{clip}" line="{line}"' in celmill("check art --format junit").stdout


def test_a_joined_sprite_keeps_the_lines_of_its_animations(hero):
    save("art/orc.png", sheet(blobs(4)))
    scene("hero.tscn", {"Body": {"walk": cells(0, 1)}})
    scene("orc.tscn", {"Body": {"idle": cells(0, 1, picture="orc.png")}})
    write("celmill.json", '{"art": "art", "engine": "auto", "sprites": {"both": {"from": {"a": "hero", "b": "orc"}}}}')
    animations = json.loads(celmill("inspect --json").stdout)["sprites"]["both"]["animations"]
    assert [each["stated_at"].split(":")[0] for each in animations.values()] == ["art/hero.tscn", "art/orc.tscn"]


def test_a_region_that_passes_the_edge_is_clear_there(hero):
    scene("hero.tscn", {"Body": {"walk": [("hero.png", 0, -1, 8, 8), *cells(1)]}})
    assert celmill("build art").rules == ["stale-slice"]
    assert all_pixels(loaded()["hero"]) == all_pixels([blobs(4)[0].crop((0, -1, 8, 7)), blobs(4)[1]])


def test_a_sprite_is_rebuilt_when_its_own_data_changes(hero):
    save("art/orc.png", sheet(blobs(4)))
    orc = {"idle": cells(0, 1, picture="orc.png")}
    scene("all.tscn", {"Hero": {"walk": cells(0, 1)}, "Orc": orc})
    celmill("build art")
    scene("all.tscn", {"Hero": {"walk": cells(1, 0, 1)}, "Orc": orc})
    celmill("build art")
    celmill("build art -o clean")
    assert tree("out")["hero.json"] == tree("clean")["hero.json"]


def test_init_writes_down_nothing_that_the_data_states(hero):
    save("art/run_1.png", blob(1))
    save("art/run_2.png", blob(2))
    scene("hero.tscn", {"Body": {"walk": cells(0, 1), "run": [("run_1.png",), ("run_2.png",)]}})
    celmill("init art")
    assert read_json("celmill.json")["sprites"] == {}


def test_a_gap_in_numbered_files_counts_only_in_an_animation_that_no_clip_plays():
    for name in ("walk", "run", "crate"):
        for number in (1, 2, 4):
            save(f"art/{name}_{number}.png", blob(number))
    scene("hero.tscn", {"Hero": {"walk": [(f"walk_{number}.png",) for number in (1, 2, 4)]}})
    assert re.findall(r"missing from '(\w+)'", celmill("check art").stderr) == ["run"]
    assert re.findall(r"missing from '(\w+)'", celmill("check art --engine off").stderr) == ["crate", "run", "walk"]


def test_files_of_an_engine_may_have_any_size():
    widths = {"bat": (8, 9, 8), "owl": (8, 9, 10), "crate": (8, 9, 8)}
    for name, each in widths.items():
        save_series(f"art/{name}", [blob(i, (width, 8)) for i, width in enumerate(each)])
    clips = {name: [(path.name,) for path in sorted(Path("art").glob(f"{name}*"))] for name in ("bat", "owl")}
    scene("birds.tscn", {"Birds": clips})
    assert "size-mismatch" not in celmill("check art").rules
    assert "size-mismatch" in celmill("check art --engine off").rules


def test_files_of_one_number_that_the_engine_tells_apart_are_all_kept():
    names = ["axe_001", "axe_002", "axe_01", "axe_02"]
    for i, name in enumerate(names):
        unity_picture(name, blob(i))
    assert celmill("check art --engine off", status=1).rules == ["duplicate-number"] * 2
    assert sorted(inspect("art")) == [f"Assets/{name}" for name in names]


def test_textures_of_one_number_that_no_scene_mentions_are_all_kept():
    write("art/project.godot", "config_version=5\n")
    names = ["brick_01", "brick_1", "brick_2"]
    for i, name in enumerate(names):
        save(f"art/{name}.png", blob(i))
    assert celmill("check art --strict").rules == []
    assert sorted(inspect("art")) == names
