"""Limits are judged from headers, and the message gives the true figure."""

import os
import struct

import pytest
from PIL import Image
from support.art import blob, save
from support.tool import as_json, cap_memory, celmill, shapes, write


def refusal(mebibytes=512):
    return celmill("build art --jobs 2", status=1, preexec_fn=cap_memory(mebibytes))


@pytest.mark.parametrize(
    ("size", "count", "said"), [((1920, 1080), 200, "has 414720000 pixels"), ((1, 1), 70_000, "has 70000 frames")]
)
def test_gif_is_counted_to_its_end(size, count, said):
    frame = b"," + struct.pack("<4HB", 0, 0, 1, 1, 0) + b"\2\2\x44\1\0"
    write("art/a.gif", b"GIF89a" + struct.pack("<HHBBB", *size, 0x80, 0, 0) + bytes(6) + frame * count + b";")
    assert said in celmill("build art", status=1).stderr


@pytest.mark.release_only
def test_atlas_of_a_long_series_is_refused_with_all_its_pixels():
    save("art/clip_0.png", Image.new("1", (3840, 2160)))
    for number in range(1, 60):
        with open("art/clip_0.png", "rb") as first:
            write(f"art/clip_{number}.png", first.read())
    assert f"has {60 * 3840 * 2160} pixels" in refusal().stderr


STARTS = {
    "nothing": (b"", "is not a PNG"),
    "png": (b"\x89PNG\r\n\x1a\n", "IHDR"),
    "gif": (b"GIF89a", "has 3221225472 bytes, over the limit of 512 MiB"),
    "jpeg": (b"\xff\xd8\xff", "limit of 512 MiB"),
    "tga": (struct.pack("<BBB9xHHBB", 0, 0, 2, 9, 9, 32, 0), "limit of 512 MiB"),
    "xbm": (b"#define a_width 8\n#define a_height 8\n" + b" " * 9000, "limit of 64 MiB"),
    "bmp": (b"BM" + struct.pack("<I4xIIiiHH24x", 54, 54, 40, 30_000, 30_000, 1, 24), "has 900000000 pixels"),
    "pnm": (b"P6 30000 30000 255 ", "has 900000000 pixels"),
}


@pytest.mark.release_only
@pytest.mark.parametrize("name", STARTS)
def test_huge_file_is_refused_from_its_start(name):
    start, said = STARTS[name]
    path = write("art/a.png", start)
    os.truncate(path, 3 << 30)
    try:
        assert said in refusal().stderr
    finally:
        path.unlink()


def test_large_file_within_the_limit_is_read():
    save("art/a.png", blob(0))
    os.truncate("art/a.png", 20 << 20)
    assert celmill("build art").rules == []


def many(pattern):
    return ",".join(pattern.format(number) for number in range(1, 18))


PAST_THE_LIMIT = {
    "grid": ("32768x32768", "65535 frames"),
    "region": ("0,0,32769,1", "32768"),
    "margin": ("0,32769", "32768"),
    "spacing": ("0,32769", "32768"),
    "island-gap": ("32769", "32768"),
    "canvas": ("32768x32768", "268435456 decoded pixels"),
    "scale": ("1024.5", "1/1000000 to 1024"),
    "colors": ("257", "256"),
    "variants": (many("{}"), "16 variants"),
    "companions": (many("map{}"), "16 companions"),
    "atlas-name": ("a" * 256, "255 bytes"),
}


@pytest.mark.release_only
@pytest.mark.parametrize("setting", PAST_THE_LIMIT)
def test_setting_past_its_limit_is_refused_in_little_memory(setting):
    value, limit = PAST_THE_LIMIT[setting]
    save("art/a.png", blob(0))
    result = celmill("build art --jobs 2", f"--{setting}={value}", status=None, preexec_fn=cap_memory(512))
    assert result.returncode != 0
    assert f"limit of {limit} [limit]" in result.stderr.replace(" in a sprite", "")
    assert not os.path.exists("out")


def test_templates_are_counted_before_they_are_read():
    flags = many("--template=missing{}.txt.mustache").split(",")
    assert "limit of 16 templates" in celmill("build art", *flags, status=2).stderr


def write_hero(section, size=(8, 8), **top):
    save("art/hero.png", Image.new("RGBA", size, "red"))
    write("celmill.json", {"art": ["art"], "sprites": {"hero": section}} | top)


def only_limit(command, mebibytes=512):
    result = celmill(f"{command} --jobs 1", status=None, preexec_fn=cap_memory(mebibytes))
    assert result.returncode != 0
    assert result.rules == ["limit"]
    return result.stderr


@pytest.mark.release_only
def test_json_of_too_many_values_is_refused_before_it_is_parsed():
    write("celmill.json", '{"sprites": {"hero": {"animations": {"a": [' + "0," * 5_000_000 + "0]}}}}")
    assert "limit of 5000000 values" in only_limit("build", 128)


@pytest.mark.release_only
@pytest.mark.parametrize("as_set", [False, True])
def test_frames_of_a_project_file_are_counted_together(as_set):
    animations = {f"a{i}": "0-59999" for i in range(1 if as_set else 5000)}
    write_hero({"use": ["long"] * 5000} if as_set else {}, animation_sets={"long": animations})
    assert "16000000 frames in all" in only_limit("build")


@pytest.mark.release_only
def test_animations_that_list_no_frames_count_all_that_they_play():
    write_hero({"cell": "1x1", "animations": {f"a{i}": {"fps": 5} for i in range(20_000)}}, (64, 64))
    assert "the animations are over the limit of 1048560 frames in all" in only_limit("build")


@pytest.mark.release_only
@pytest.mark.parametrize("command", ["build", "check"])
def test_overlapping_rects_count_towards_the_limit_on_pixels(command):
    write_hero({"rects": [[0, 0, 1024, 1024]] * 257}, (1024, 1024))
    assert f"has {257 << 20} pixels" in only_limit(command)


def test_overlapping_rects_that_shrink_count_at_their_new_size():
    write_hero({"rects": [[0, 0, 32, 32]] * 3, "fit": "8x8"}, (32, 32))
    assert shapes("art --max-pixels 2048") == {"hero": (8, 8, 3)}


@pytest.mark.release_only
def test_no_sprite_of_an_atlas_over_the_limit_is_unpacked():
    save("art/cast.png", blob(0))
    box = {"x": 0, "y": 0, "w": 8, "h": 8}
    huge = {"frame": box, "trimmed": True, "spriteSourceSize": box, "sourceSize": {"w": 16000, "h": 16000}}
    write("art/cast.json", {"frames": dict.fromkeys(["ant", "bee", "cat"], huge), "meta": {"image": "cast.png"}})
    assert "has 768000000 pixels" in only_limit("build art --trim")


@pytest.mark.release_only
def test_scene_is_read_no_further_than_its_limit():
    write("scene.txt", "tick 1\n" * 5_000_000)
    assert "scene.txt:1000001: error: the scene is over the limit of 1000000 ticks" in only_limit("scene scene.txt")


def test_scene_stops_after_many_faults():
    save("art/hero.png", blob(0))
    write("scene.txt", "art art\n" + "hide 1\n" * 11_000)
    assert celmill("scene scene.txt", status=1).rules == ["bad-scene"] * 10_001 + ["limit"]


def test_animation_that_is_taken_back_and_stated_again_comes_last():
    save("art/hero.png", blob(0))
    edits = {"*": {"a": [0], "b": [0], "c": [0]}, "h*": {"a": None, "b": None}, "hero": {"a": [0, 0], "c": {"fps": 3}}}
    write("celmill.json", {"art": ["art"], "sprites": {name: {"animations": each} for name, each in edits.items()}})
    found = as_json("timeline")["animations"]
    assert [(each["name"], len(each["samples"])) for each in found] == [("c", 1), ("a", 2)]


def test_later_section_replaces_and_takes_back_some_of_many_boxes():
    save("art/hero.png", blob(0))
    boxes = {f"b{i}": [0, 0, 1, 1] for i in range(2000)}
    sections = {"*": {"boxes": boxes}, "hero": {"boxes": {"b0": [0, 0, 2, 2], "b1": None}}}
    write("celmill.json", {"art": ["art"], "sprites": sections})
    found = as_json("timeline")["animations"][0]["samples"][0]["boxes"]
    assert list(found) == [*list(boxes)[2:], "b0"]
    assert found["b0"] == {"x": 0, "y": 0, "w": 2, "h": 2}
