"""timeline and scene."""

import csv

import pytest
from PIL import Image
from support.art import blob, blobs, pixels, save, save_series, sheet
from support.tool import as_json, celmill, write


def on_screen(flags):
    save_series("art/a", blobs(4))
    return as_json(f"timeline art {flags}")["animations"][0]


def test_default_table_has_times_bars_rectangles_and_files():
    save_series("art/coin", blobs(2))
    assert celmill("timeline art --fps 8").stdout == (
        "coin: 2 frames at 8 fps, loop, 250 ms\n"
        "  frame  from  to ms                                    rect     file\n"
        "      0     0    125  ████████████████················  0,0 8x8  art/coin_1.png\n"
        "      1   125    250  ················████████████████  8,0 8x8  art/coin_2.png\n"
    )
    assert "  130     1      1  8,0 8x8" in celmill("timeline art --fps 8 --at 130").stdout


@pytest.mark.parametrize(
    ("flags", "fps"),
    [
        ("--fps 8", 8),
        ("--fps 8 --player countdown", 7.5),
        ("--fps 8 --player stagger", 7.5),
        ("--fps 24 --player countdown", 20),
        ("--fps 25 --player stagger", 30),
        ("--fps 8 --player stagger --stagger 5", 12),
    ],
)
def test_effective_rate_under_each_player(flags, fps):
    assert on_screen(f"--hz 60 {flags}")["effective_fps"] == fps


def test_one_sample_for_each_refresh_until_the_pattern_repeats():
    frames = [sample["frame"] for sample in on_screen("--fps 8 --hz 60")["samples"]]
    assert frames == [0] * 8 + [1] * 7 + [2] * 8 + [3] * 7


def test_frames_never_shown():
    assert on_screen("--fps 100 --hz 50")["never_shown"] == [1, 3]
    assert "never shown: 1, 3" in celmill("timeline art --fps 100 --hz 50").stdout


def test_verdict_is_in_words():
    on_screen("")
    said = celmill("timeline art --fps 24 --hz 60").stdout
    assert "24 fps, as asked; frames last 2 or 3 refreshes" in said
    assert "24 fps plays at 20" in said
    assert "exact      7 fps, as asked" in celmill("timeline art --fps 7 --mode once --hz 60").stdout


def test_players_judge_an_entry_by_its_duration_not_its_steps():
    save_series("art/a", blobs(2))
    write("celmill.json", {"art": "art", "sprites": {"a": {"animations": {"fine": {"fps": 800, "holds": [100, 100]}}}}})
    assert as_json("timeline --player countdown")["animations"][0]["effective_fps"] == 7.5
    assert as_json("check")["findings"] == []


@pytest.mark.not_on("windows", reason="no name there has quotes, stars, backslashes or control characters")
def test_csv_and_narrowing():
    save_series('art/=a,"b', blobs(2))
    save("art/c.png", blob(0))
    rows = list(csv.DictReader(celmill("timeline art --csv --sprite '=*' --animation 'def*'").stdout.splitlines()))
    assert [(row["sprite"], row["ms"], row["x"]) for row in rows] == [("'=a,\"b", "0", "0"), ("'=a,\"b", "167", "8")]


@pytest.fixture
def stage():
    save("game/hero_8x8.png", sheet(blobs(4), 2))
    animations = {"walk": {"frames": "0-1", "fps": 10}, "die": {"frames": "2-3", "fps": 10, "mode": "once"}}
    write("game/celmill.json", {"art": ".", "sprites": {"hero": {"animations": animations}}})
    return lambda script: write(
        "game/scene.txt", "art hero_8x8.png  # beside the script\n" + script.replace("; ", "\n")
    )


def test_scene_draws_by_layer_then_y_then_id(stage):
    spawns = "spawn 9 hero walk 0 5 0; spawn 4 hero walk 1 5 0; spawn 7 hero walk 0 2 0; spawn 1 hero walk 0 0 1"
    ticks = as_json("scene", stage(f"{spawns}; tick 100; hide 7; move 4 1 6; tick 100; show 7; remove 1; tick 1"))[
        "ticks"
    ]
    assert [[drawn["id"] for drawn in tick["draw"]] for tick in ticks] == [[7, 4, 9, 1], [9, 4, 1], [7, 9, 4]]
    assert [tick["ms"] for tick in ticks] == [100, 200, 201]
    assert ticks[0]["draw"][1] == {
        "id": 4,
        "sprite": "hero",
        "animation": "walk",
        "frame": 1,
        "rect": [8, 0, 8, 8],
        "x": 1,
        "y": 5,
        "layer": 0,
    }


def test_only_another_animation_resets_the_clock(stage):
    script = (
        "spawn 1 hero walk 0 0; tick 90; play 1 walk; tick 10; expect 1 frame 1; play 1 die; tick 99; expect 1 frame 2"
    )
    celmill("scene", stage(f"{script}; tick 5000; expect 1 frame 3"))
    assert (
        "scene.txt:10: error: at 199 ms, id 1 (hero die) shows frame 2, not 3"
        in celmill("scene", stage(f"{script}; expect 1 frame 3"), status=1).stderr
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("tik 5", "did you mean 'tick'?"),
        ("tick", "expected MS"),
        ("tick soon", "a whole number"),
        ("move 1 2 3 4", "the end of the line"),
        ("play 2 walk", "nothing in the scene has id 2"),
        ("play 1 wlak", "did you mean 'walk'?"),
        ("spawn 1 hero walk 0 0", "in use"),
        ('spawn 2 "hero', "quote"),
        ("art gone.png", "there is no game/gone.png"),
    ],
)
def test_bad_line_gives_its_number_and_what_was_expected(stage, line, said):
    result = celmill("scene", stage(f"spawn 1 hero walk 0 0; {line}"), status=1)
    assert result.stderr.startswith("game/scene.txt:3: error: ")
    assert said in result.stderr


def test_empty_script_does_not_pass():
    assert celmill("scene", write("scene.txt", "# nothing\n"), status=1).rules == ["bad-scene"]


def test_scene_renders_as_a_gif(stage):
    celmill("scene -o scene.gif --screen 20x10", stage("spawn 1 hero walk 3 1; tick 50; tick 100"))
    gif, expected = Image.open("scene.gif"), Image.new("RGBA", (20, 10))
    gif.seek(1)
    expected.paste(blob(1), (3, 1))
    assert (pixels(gif), gif.info["duration"]) == (pixels(expected), 100)
