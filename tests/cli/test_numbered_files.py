"""Files as other tools name them: frame numbers that are not last, delays, and sizes."""

import random
from pathlib import Path

import pytest
from PIL import Image, ImageDraw
from support.art import BLACK, BLUE, GREEN, RED, all_pixels, blob, blobs, loaded, save, sheet, speckled
from support.tool import celmill, frames_at, inspect, read_json, shapes, write


def walker(pose, shirt=RED):
    picture = Image.new("RGBA", (16, 16))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((5, 1, 10, 6), (240, 200, 160, 255))
    draw.rectangle((4, 7, 11, 11), shirt)
    draw.line((6, 12, 2 + pose % 5, 14), (20, 20, 60, 255))
    draw.line((9, 12, 13 - pose % 3, 14), (20, 20, 60, 255))
    return picture


def save_walk(names, shirt=RED):
    return [save(f"art/{name}.png", walker(pose, shirt)) for pose, name in enumerate(names)]


def counts(*parts):
    return {name: shape[2] for name, shape in shapes(*parts).items()}


@pytest.mark.parametrize(
    ("sprite", "names"),
    [
        ("hop_diffuse", ["hop_9_diffuse", "hop_10_diffuse", "hop_11_diffuse"]),
        ("hop_left", ["hop (1) left", "hop (2) left"]),
        ("walk_left", ["walk1_left", "walk2_left"]),
        ("orb_big", ["orb1_big", "orb2_big", "orb3_big"]),
        ("hop_n@2x", ["hop_1_n@2x", "hop_2_n@2x"]),
        ("hop_v2", ["hop_1_v2", "hop_2_v2"]),
        ("beauty", ["0001.beauty", "0002.beauty"]),
        ("run", ["run_01_0012", "run_02_0024", "run_03_0036"]),
        ("run", ["run_1_100", "run_2_100", "run_3_50"]),
        ("run", ["run_100_1", "run_50_2", "run_100_3"]),
        ("walk", ["walk_0000_Layer 1", "walk_0001_Layer 2", "walk_0002_Layer 3"]),
        ("walk", ["walk_0002_Layer-1", "walk_0001_Layer-2", "walk_0000_Layer-3"]),
        ("walk", ["walk_0000_Layer 1", "walk_0001_Layer 1 copy", "walk_0002_Layer 2 copy 2"]),
        ("walk", ["walk_r0_c0", "walk_r0_c1", "walk_r1_c0", "walk_r1_c1"]),
        ("map", ["map_x0_y0", "map_x1_y0", "map_x0_y1", "map_x1_y1"]),
        ("cut", ["cut/row-1-column-1", "cut/row-1-column-2", "cut/row-2-column-1"]),
        ("intro", ["intro/frame_1_dawn", "intro/frame_2_noon", "intro/frame_3_dusk"]),
    ],
)
def test_frame_number_is_found_wherever_it_stands(sprite, names):
    frames = save_walk(names)
    assert {name: all_pixels(each) for name, each in loaded().items()} == {sprite: all_pixels(frames)}
    assert celmill("build art").rules == []


@pytest.mark.parametrize(
    ("pattern", "sprites"),
    [
        ("hop_{frame}_{word}", ["hop_diffuse", "hop_normal"]),
        ("hop_{frame}_dir{number}", ["hop_dir1", "hop_dir2"]),
        ("hop_frame{frame}_{number}", ["hop_1", "hop_2"]),
        ("p{number}_hop_{frame}_n", ["p1_hop_n", "p2_hop_n"]),
        ("attack_{number}_{frame}", ["attack_1", "attack_2"]),
        ("coin_{frame}{density}", ["coin", "coin@2x"]),
    ],
)
def test_what_else_changes_tells_series_apart(pattern, sprites):
    due = {}
    for number, word, density, shirt in [(1, "diffuse", "", RED), (2, "normal", "@2x", BLUE)]:
        names = [pattern.format(frame=frame, number=number, word=word, density=density) for frame in (1, 2, 3)]
        due[sprites[number - 1]] = all_pixels(save_walk(names, shirt))
    assert {name: all_pixels(each) for name, each in loaded().items()} == due


@pytest.mark.parametrize(
    "pattern", ["p{}_stand", "{}_idle", "level{}_bg", "knight_{}_idle", "grass_{}x1", "btn_{}0_on"]
)
def test_number_that_says_which_one_is_no_frame_unless_series_is_on(pattern):
    names = [pattern.format(number) for number in (1, 2, 3)]
    save_walk(names)
    assert counts() == dict.fromkeys(names, 1)
    assert list(counts("art --series on").values()) == [3]


@pytest.mark.parametrize(
    "pictures",
    [
        [Image.new("RGBA", (8, 8), colour) for colour in (RED, GREEN, BLUE)],
        [walker(0, shirt) for shirt in (RED, GREEN, BLUE)],
        [walker(0).resize((side, side), Image.NEAREST) for side in (16, 32, 64)],
        [sheet([walker(pose) for pose in range(6)])] * 3,
    ],
    ids=["unlike", "recoloured", "resized", "sheets"],
)
def test_pictures_that_are_not_one_animation_stay_apart(pictures):
    for number, picture in enumerate(pictures, 1):
        save(f"art/gem_{number}_big.png", picture)
    assert list(shapes()) == ["gem_1_big", "gem_2_big", "gem_3_big"]
    assert counts("art --series on") == {"gem_big": 3}


def test_series_on_joins_numbered_files_whatever_follows_the_number():
    save_walk(["intro/01 dawn", "intro/02 noon"])
    assert len(shapes()) == 2
    assert counts("art --series on") == {"intro": 2}


@pytest.mark.parametrize(
    "names",
    [
        ["frame_00_delay-0.1s", "frame_01_delay-0.05s", "frame_02_delay-1s"],
        ["frame_0_delay-0s", "frame_1_delay-0.05s", "frame_2_delay-1s"],
        ["Background (100ms)", "Frame 2 (50ms) (combine)", "Frame 3 (1000ms)(replace)"],
        ["Frame 1", "Frame 2 (50ms)", "Frame 3 (1000 ms)"],
        ["1_100ms", "2_50ms", "3_1000ms"],
        ["100ms_1", "50ms_2", "1000ms_3"],
        ["f1_delay100", "f2_delay50", "f3_delay1000"],
    ],
)
def test_delay_in_a_name_is_the_duration_of_its_frame(names):
    for seed, name in enumerate(names):
        save(f"art/plant/{name}.png", blob(seed))
    assert all_pixels(loaded()["plant"]) == all_pixels(blobs(3))
    assert frames_at([99, 100, 149, 150, 1149, 1150], "art") == {("plant", "default"): [0, 1, 1, 2, 2, 0]}
    assert list(shapes("art --series off")) == sorted(f"plant/{name}" for name in names)


def test_new_names_give_way_to_those_that_are_taken():
    save_walk(["hop_1_n", "hop_2_n", "hop-n", "hop/n_frames", "wall", "panel"])
    save("art/wall-table-8-8.png", sheet(blobs(2)))
    save("art/panel.9.png", nine_patch())
    assert counts() == {
        **dict.fromkeys(["hop-n", "hop/n_frames", "wall", "panel", "panel.9"], 1),
        **dict.fromkeys(["hop_n_frames_2", "wall-table-8-8"], 2),
    }
    assert shapes()["panel.9"] == (12, 10, 1)
    celmill("build art --to c,atlas")


def test_playdate_tables():
    tiles = [speckled(random.Random(seed), (8, 6), [RED, BLUE]) for seed in range(6)]
    save("art/wall-table-8-6.png", sheet(tiles, 3))
    save("art/ui-table-8-6.png", sheet(tiles, 3))
    save("art/ui-table-8-12.png", sheet(tiles, 3))
    for number in (1, 2):
        save(f"art/crowd-table-{number}.png", sheet(blobs(4, (16, 16))))
    assert all_pixels(loaded()["wall"]) == all_pixels(tiles)
    assert sorted(shapes().values()) == [(8, 6, 6), (8, 6, 6), (8, 12, 3), (64, 16, 2)]
    assert celmill("build art").rules == []


def test_cell_in_a_name_is_scaled_by_the_density_if_that_fits():
    save("art/hero_8x8@2x.png", sheet(blobs(4, (16, 16))))
    save("art/bat_8x8@2x.png", sheet(blobs(3)))
    assert shapes() == {"hero_@2x": (16, 16, 4), "bat_@2x": (8, 8, 3)}


def nine_patch(*more_guides):
    picture = sheet([Image.new("RGBA", (12, 10), BLUE)], margin=1)
    for guide in [(4, 0, 9, 0), (0, 3, 0, 6), *more_guides]:
        ImageDraw.Draw(picture).line(guide, BLACK)
    return picture


def test_nine_patch_loses_its_guides_and_keeps_what_they_say():
    save("art/panel.9.png", nine_patch((2, 11, 11, 11)))
    assert all_pixels(loaded()["panel"]) == all_pixels([Image.new("RGBA", (12, 10), BLUE)])
    assert celmill("build art --to libgdx --atlas all").rules == []
    assert "split:3,3,2,4" in next(Path("out").rglob("*.atlas")).read_text().replace(" ", "")
    assert inspect("art --scale 2")["panel"]["boxes"]["slice.content"] == {"x": 2, "y": 4, "w": 20, "h": 8}


def test_nine_patch_of_several_parts_is_partly_read():
    save("art/panel.9.png", nine_patch((11, 0, 12, 0)))
    assert celmill("build art").rules == ["partly-read"]


def test_nine_that_is_only_a_number():
    save_walk(["walk.8", "walk.9", "logo_v1.9"])
    assert shapes() == {"walk": (16, 16, 2), "logo_v1.9": (16, 16, 1)}


def test_size_that_does_not_fit_stays_in_the_name_whatever_the_margin():
    save("art/hero_9x9.png", walker(0))
    save("art/bat_8x8.png", sheet(blobs(3), spacing=2))
    assert "hero_9x9" in shapes("art --margin 0")
    assert shapes("art/bat_8x8.png --spacing 2") == {"bat": (8, 8, 3)}


def test_sprites_that_a_project_of_1_0_names_keep_their_names_and_files():
    stills = ["hop_1_n", "hop_2_n", "f_0_delay-0.1s", "f_1_delay-0.1s", "run_01_0012", "run_02_0013"]
    save_walk([*stills, "w_r0_c0", "w_r0_c1", "w_r1_c0", "w_r1_c1", "hero_9x9"])
    save("art/wall-table-8-8.png", sheet(blobs(4)))
    save("art/panel.9.png", nine_patch())
    # As `celmill init art --margin 0` of 1.0 wrote them.
    sections = {
        "*": {"margin": 0},
        **{name: {"cell": "16x16"} for name in [*stills, "hero"]},
        **{name: {"series": "on"} for name in ["w_r0_c", "w_r1_c"]},
        "wall-table-8-8": {"cell": "8x8"},
        "panel.9": {"cell": "14x12"},
    }
    write("celmill.json", {"version": 1, "art": ["art"], "sprites": sections})
    assert shapes() == {
        **dict.fromkeys([*stills, "hero"], (16, 16, 1)),
        **dict.fromkeys(["w_r0_c", "w_r1_c"], (16, 16, 2)),
        "wall-table-8-8": (8, 8, 4),
        "panel.9": (14, 12, 1),
    }
    celmill("build --strict")


def test_init_writes_down_the_grouping():
    save_walk(["hop_1_n", "hop_2_n", "p1_stand", "p2_stand"])
    celmill("init art")
    assert read_json("celmill.json")["sprites"]["hop_n"] == {"series": "on"}
    save("art/hop_2_n.png", Image.new("RGBA", (16, 16), GREEN))
    assert counts() == {"hop_n": 2, "p1_stand": 1, "p2_stand": 1}
    assert list(shapes("art/p1_stand.png")) == ["p1_stand"]


def test_rows_that_do_not_divide_the_sheet_are_a_warning():
    picture = Image.new("RGBA", (112, 163))
    for index in range(70):
        picture.paste(walker(index), (index % 7 * 16, round(index // 7 * 16.3)))
    save("art/crowd.png", picture)
    assert celmill("build art").rules == ["cell-guess"]


def test_series_of_which_only_some_names_have_a_delay_is_the_same_after_init():
    save_walk(["a/Frame 1", "a/Frame 2", "a/Frame 3 (50ms)"])
    celmill("init art")
    assert counts() == {"a": 3}
