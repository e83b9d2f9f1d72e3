"""MicroPython reads large sprites of every layout from files."""

import random
from pathlib import Path

import pytest
from full.test_displays import micropython
from full.test_same_pixels import save_art
from PIL import Image, ImageDraw
from support.art import save_series
from support.colour import streaky_frames
from support.tool import celmill, run, write

LAYOUTS = [
    *("ssd1306", "ssd1306 --mask --compress", "gfx --mask", "xbm", "gray4 --mask"),
    *("rgb565 --mask", "rgb565-be", "indexed", "indexed --compress"),
]


def save_clip(count, name="clip"):
    frames = [Image.new("RGBA", (128, 64)) for _ in range(count)]
    for index, frame in enumerate(frames):
        ImageDraw.Draw(frame).ellipse((index, 16, index + 32, 48), "white")
    save_series(f"art/{name}", frames)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_three_seconds_play_in_a_64k_heap_with_no_allocation(layout):
    save_clip(90)
    celmill(f"build art --series on --to micropython --layout {layout}")
    is_colour = layout.startswith(("rgb", "indexed"))
    script = f"""
import celmill, framebuf, micropython
from sprites import clip
screen = framebuf.FrameBuffer(bytearray(2048), 128, 8, framebuf.{"RGB565" if is_colour else "GS4_HMSB"})
def play(count):
    right = 0
    for frame in range(count):
        for flags in range(16):
            celmill.draw(screen, clip, frame, 0, -28, flags)
        screen.fill(0)
        celmill.draw(screen, clip, frame, 0, -28)
        right += screen.pixel(frame + 1, 4) > 0 and screen.pixel(frame + 34, 4) == 0
        if {"gray" not in layout}:
            celmill.paint(screen, clip, frame, 0, -28, 0, frame)
    return right
play(1)
micropython.heap_lock()
print(play(90))
"""
    assert run("micropython -X heapsize=64K", write("out/main.py", script)).stdout == "90\n"


@pytest.mark.parametrize(("layout", "verb"), [("ssd1306", "draw"), ("indexed --compress", "paint")])
def test_text_and_maps_come_from_files_with_no_allocation(layout, verb):
    save_art(random.Random(1))
    celmill(f"build --to micropython -o out --file-above 1 --layout {layout}")
    script = f"""
import celmill, micropython
from sprites import font, level
screen = celmill.Canvas(64, 32)
def show(now):
    celmill.{verb}_map(screen, level, 3, 2, now)
    celmill.{verb}_text(screen, font, "A-19", 0, 0)
show(0)
screen.fill(0)
micropython.heap_lock()
show(150)
micropython.heap_unlock()
print(font.FILE[-8:], level.FILE[-9:], any(screen.pixels))"""
    assert micropython(script) == "font.bin level.bin True\n"


def test_no_more_than_eight_files_are_open():
    for index in range(20):
        save_clip(3, f"door{chr(97 + index)}")
    celmill("build art --series on --to micropython --mask")
    script = """
import celmill, framebuf, os
screen, before = framebuf.FrameBuffer(bytearray(1024), 128, 64, framebuf.MONO_VLSB), len(os.listdir("/dev/fd"))
for letter in "abcdefghijklmnopqrst" * 2:
    screen.fill(0)
    celmill.draw(screen, getattr(__import__("sprites.door" + letter), "door" + letter), 2, 0, 0)
    assert screen.pixel(34, 32)
print(len(os.listdir("/dev/fd")) - before)"""
    assert micropython(script) == "8\n"


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(bytes(100))], ids=["missing", "short"])
def test_a_file_that_was_not_copied_is_named_with_the_way_out(spoil):
    save_clip(3)
    celmill("build art --series on --to micropython")
    spoil(Path("out/sprites/clip.bin"))
    script = "try:\n    from sprites import clip\n    print(len(clip.DATA))\nexcept OSError as error:\n    print(error)"
    said = micropython(script)
    assert "sprites/clip.bin is missing or from another build: copy it" in said
    celmill("build art --series on --to micropython", *said.split()[-2:])
    assert micropython(script) == "3072\n"


def test_data_and_mask_load_when_asked_for_with_no_runtime():
    """An animation's name hides a built-in function in its module."""
    save_series("art/door", streaky_frames(1, (64, 64), 4, 1))
    write("celmill.json", '{"version": 1, "art": ["art"], "sprites": {"door": {"animations": {"open": "0-2"}}}}')
    celmill("build --series on --to micropython,bin --mask")
    Path("out/celmill.py").unlink()
    script = "from sprites import door\nprint(door.FILE[-8:], len(door.open[0]), door.DATA.hex(), door.MASK.hex())"
    planes = [Path(f"out/door{suffix}.bin").read_bytes().hex() for suffix in ("", ".mask")]
    assert micropython(f"{script}\nprint(type(door.DATA))").split("\n")[:2] == [
        " ".join(["door.bin", "3", *planes]),
        "<class 'bytearray'>",
    ]
