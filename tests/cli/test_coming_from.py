"""The commands of docs/coming-from.md give the bytes and keys of the tools that it names.

The expected bytes were made from the badge below: by image2cpp at commit 654ea7a, in Chromium, and by the LVGLImage.py
of LVGL 9.5.0.
"""

import hashlib
import re
from pathlib import Path

import pytest
from support.art import BLACK, CLEAR, GREEN, RED, WHITE, blob, blobs, from_rows, save, sheet
from support.tool import ROOT, celmill, read_json

IMAGE2CPP, LVGL_IMAGE, TEXTURE_PACKER = re.findall(
    r"^celmill (build .*)", (ROOT / "docs/coming-from.md").read_text(), re.MULTILINE
)


def bytes_of_badge(command):
    """The badge has clear and faint pixels, greys on both sides of the threshold, and rows that need padding."""
    colours = {".": CLEAR, "#": WHITE, "k": BLACK, "r": RED, "g": GREEN, "~": (20, 40, 200, 60)}
    colours |= {mark: (level, level, level, 255) for mark, level in zip("-=+", (127, 128, 129))}
    rows = "..kkkkk.. .k##g##k. k#-=+=-#k k#rg~gr#k .kk#+#kk. ~~k...k.g"
    save("art/badge.png", from_rows([[colours[mark] for mark in row] for row in rows.split()]))
    celmill(f"{command} --to bin")
    return Path("out/badge.bin").read_bytes()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "c180be8049005d009c80dd80"),
        ("--layout xbm", "83017d019200ba003901bb01"),
        ("--layout ssd1306", "332d023a3e3a022d33"),
        ("--background 000000", "00003e00490055001c000080"),
        ("--invert --background 000000", "ff80c180b680aa80e380ff00"),
        ("--threshold 201", "c180b680410049009480dd00"),
        ("--canvas 16x8 --anchor top-left", "c1ffbeff497f5d7f9cffddffffffffff"),
        ("--rotate 90", "ccb408e8f8e808b4cc"),
    ],
)
def test_the_bytes_of_image2cpp(flags, expected):
    assert bytes_of_badge(f"{IMAGE2CPP} {flags}").hex() == expected


def test_the_alpha_map_of_image2cpp():
    command = IMAGE2CPP.replace("--background ffffff", "--ink alpha")
    assert bytes_of_badge(command).hex() == "3e007f00ff80f7807f002280"


@pytest.mark.parametrize(
    ("flags", "sha256"),
    [
        ("", "ad82c91f34441c56e28ac1fefacc911d795406c098bce24e3b8ef9cf33c8a09d"),
        ("--layout lvgl-argb8888", "997dd841b7a516967a58bd8dafc4f06c4a7a1c0b9b83d17bc8323924c24f5d9d"),
    ],
)
def test_the_files_of_lvgl_image(flags, sha256):
    assert hashlib.sha256(bytes_of_badge(f"{LVGL_IMAGE} {flags}")).hexdigest() == sha256


@pytest.mark.parametrize(
    ("flags", "key"), [("", "{}.png"), ("--frame-key {stem}", "{}"), ("--frame-key art/{file}", "art/{}.png")]
)
def test_each_file_is_one_frame_with_the_key_of_texture_packer(flags, key):
    files = {"ui/chest": blob(0), "run_1": blob(1), "run_2": blob(2, (12, 9)), "strip": sheet(blobs(4, (16, 16)))}
    for name, picture in files.items():
        save(f"art/{name}.png", picture)
    celmill(f"{TEXTURE_PACKER} {flags}")
    frames = read_json("out/phaser/sprites.json")["textures"][0]["frames"]
    sizes = {frame["filename"]: (frame["sourceSize"]["w"], frame["sourceSize"]["h"]) for frame in frames}
    assert sizes == {key.format(name): picture.size for name, picture in files.items()}
