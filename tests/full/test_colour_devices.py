"""Colour sprites in real MicroPython, and on the emulated RP2040."""

import shutil

import numpy as np
import pytest
from support import rp2040
from support.art import loaded, save_series
from support.colour import paint, random_calls, screens_after, streaky_frames
from support.tool import celmill, run, write

SCREEN, BACKGROUND = (53, 21), 0x1234

PAINTER = """
import celmill
strips = [celmill.Canvas(53, 7, swap) for swap in (False, True)]
with open("screens", "wb") as screens:
    for turn, (name, frame, x, y, flags, solid) in enumerate(%s):
        strip = strips[turn %% 2]
        for strip.y in range(0, 21, 7):
            strip.fill(strip.color(0x1234))
            celmill.paint(strip, getattr(__import__("sprites." + name), name), frame, x, y, flags, solid)
            screens.write(strip.pixels)
"""


@pytest.mark.parametrize("flags", ["", "--compress", "--file-above 1", "--compress --file-above 1"])
def test_micropython_paints_indexed_sprites_in_strips(flags):
    cases = [(2, 0), (2, 1), (4, 1), (7, 0), (16, 1), (17, 1), (256, 0), (256, 1)]
    calls, expected = [], []
    for name, case, size in zip("abcdefgh", cases, [(37, 12), (16, 16), (140, 3)] * 3):
        frames = save_series(f"art/{name}", streaky_frames(name, size, *case))
        own = random_calls(name, frames, SCREEN, 20)
        calls += [(name, *call) for call in own]
        expected += screens_after(frames, own, SCREEN, BACKGROUND)
    celmill(f"build art --series on --to micropython --layout indexed {flags}")
    run("micropython", write("out/main.py", PAINTER % calls))
    seen = np.fromfile("screens", np.uint16).reshape(len(calls), *SCREEN[::-1])
    seen[1::2] = seen[1::2].byteswap()
    assert [call for call, ours, theirs in zip(calls, seen, expected) if (ours != theirs).any()] == []


def test_two_characters_take_under_24000_bytes(corpus):
    for name in ("Ninja Frog", "Pink Man"):
        shutil.copytree(corpus / "packs/pixel-adventure/Main Characters" / name, f"art/{name}")
    celmill("build art --to c --layout indexed --compress --join folder --budget 24000")
    run(f"{rp2040.ARM_GCC} -c out/sprites.c")
    sections = [line.split() for line in run("arm-none-eabi-size -A sprites.o").stdout.splitlines()]
    assert 5000 < sum(int(line[1]) for line in sections if line and line[0].startswith(".rodata")) <= 24000


PLAYER = """
import celmill
from sprites import attack, ninja_frog, pink_man
strip = celmill.Canvas(240, 16)
with open("screen", "wb") as screen:
    for frame in range(max(attack.FRAMES, ninja_frog.FRAMES)):
        for strip.y in range(0, 240, 16):
            strip.fill(0)
            celmill.paint(strip, attack, frame % attack.FRAMES, -10, -10)
            celmill.paint(strip, ninja_frog, frame % ninja_frog.FRAMES, 5, 9)
            celmill.paint(strip, pink_man, frame % pink_man.FRAMES, 200, 9, celmill.FLIP_X)
            if frame == 3:
                screen.write(strip.pixels)
"""


@pytest.mark.parametrize("flags", ["", "--compress"])
def test_micropython_plays_large_sprites_in_the_heap_of_a_pico(corpus, flags):
    characters = corpus / "packs/pixel-adventure/Main Characters"
    for name in ("Ninja Frog", "Pink Man"):
        shutil.copytree(characters / name, f"art/{name}")
    shutil.copy(corpus / "animated/gif/rpg-battle-system/char/paladin/attack.gif", "art")
    art = ["art", "--join", "folder"]
    celmill(f"build --to micropython --layout indexed -o out {flags}", *art)
    run("micropython -X heapsize=190K", write("out/main.py", PLAYER))
    frames, screen = loaded(*art), np.zeros((240, 240), np.uint16)
    paint(screen, frames["attack"][3], -10, -10)
    paint(screen, frames["Ninja Frog"][3], 5, 9)
    paint(screen, frames["Pink Man"][3], 200, 9, 4)
    assert (np.fromfile("screen", np.uint16).reshape(240, 240) == screen).all()
