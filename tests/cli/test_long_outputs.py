"""Outputs that are written as they are made."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import blobs, save, sheet
from support.tool import cap_memory, celmill, write


def letters(number):
    return "".join(chr(97 + int(digit)) for digit in f"{number:04}")


def noise(seed, size):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8))


@pytest.mark.parametrize("command", ["timeline --hz 60", "inspect"])
@pytest.mark.parametrize("count", [0, 1, 40])
def test_json_is_one_text_in_order_whichever_sprites_fail(command, count):
    for number in range(count):
        save(f"art/{letters(number)}_8x8.png", sheet(blobs(2 + number % 7)))
    for name in ("a", "aabb_b", "z"):
        write(f"art/{name}.png", b"no picture")
    text = celmill(f"{command} art --json --jobs 4", status=1).stdout
    found = json.loads(text)
    assert text == json.dumps(found, indent=2) + "\n"
    names = list(found["sprites"]) if command == "inspect" else [each["sprite"] for each in found["animations"]]
    assert names == [letters(number) for number in range(count)]


@pytest.mark.release_only
def test_timeline_is_not_held_whole():
    save("strip.png", noise(0, (16, 8)))
    for number in range(2000):
        write(f"art/{letters(number)}.png", Path("strip.png").read_bytes())
    text = celmill("timeline art --cell 2x8 --hz 60 --json --jobs 1", preexec_fn=cap_memory(150)).stdout
    assert len(text) > 75 << 20


@pytest.mark.release_only
def test_timeline_of_one_animation_is_not_held_whole():
    save("art/hero_8x8.png", sheet(blobs(4)))
    text = celmill("timeline art --fps 30000/1001 --hz 997 --json --jobs 1", preexec_fn=cap_memory(100)).stdout
    found = json.loads(text)
    assert len(found["animations"][0]["samples"]) == 100_000
    assert text.splitlines() == json.dumps(found, indent=2).splitlines()


@pytest.mark.release_only
def test_scene_is_printed_a_tick_at_a_time():
    save("art/hero_8x8.png", sheet(blobs(4)))
    write("scene.txt", "art art\nspawn 1 hero default 0 0\n" + "tick 1\n" * 100_000)
    text = celmill("scene scene.txt --json --jobs 1", preexec_fn=cap_memory(128)).stdout
    assert [tick["ms"] for tick in json.loads(text)["ticks"]] == list(range(1, 100_001))


@pytest.mark.parametrize("ticks", [0, 1, 3])
def test_scene_is_laid_out_as_one_text(ticks):
    save("art/hero_8x8.png", sheet(blobs(4)))
    write("scene.txt", "art art\nspawn 1 hero default 0 0\n" + "tick 1\n" * ticks)
    text = celmill("scene scene.txt --json").stdout
    assert len(json.loads(text)["ticks"]) == ticks
    assert text == json.dumps(json.loads(text), indent=2) + "\n"


def test_page_of_many_pictures_has_each_and_is_known_again():
    for number in range(5):
        save(f"art/{letters(number)}.png", noise(number, (1000, 1000)))
    command = "preview art --count 1 --cell 1000x1000 -o page.html"
    celmill(command)
    page = Path("page.html").read_text()
    assert len(page) > 5 * 4_000_000
    assert set(re.findall(r'"#(r[0-9a-f]{16})"', page)) == set(re.findall(r'<script id="(r[0-9a-f]{16})"', page))
    assert "replaced" not in celmill(command, "--sprite", "aaaa").rules
    write("page.html", page.replace("base64,", "base64, "))
    assert "replaced" in celmill(command, "--sprite", "aaaa").rules
    assert Path(".celmill-replaced/page.html").read_text() == page.replace("base64,", "base64, ")


@pytest.mark.parametrize(("form", "path"), [("header", "out/sprites/wall.h"), ("c", "out/sprites.c")])
def test_long_code_has_every_byte_and_is_mended_when_edited(form, path):
    save("art/wall.png", noise(0, (512, 512)))
    command = f"build art --cell 512x512 --layout rgb565 --to {form},bin"
    celmill(command)
    code = Path(path).read_text()
    data = bytes.fromhex("".join(re.findall(r"\b0x(\w\w),", code)))
    assert len(data) == 512 * 512 * 2
    assert any(data in each.read_bytes() for each in Path("out").rglob("*.bin"))
    Path("out/.celmill-manifest").unlink()
    assert "up to date" in celmill(command).stdout
    write(path, code[:-100] + code[-100:].swapcase())
    assert "stale" in celmill(command, "--verify", status=1).rules
    celmill(command)
    assert Path(path).read_text() == code
