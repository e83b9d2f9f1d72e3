"""Real MicroPython, a real SSD1306 driver and real SDL show what the art holds."""

import json
import os
import random
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from luma.core.framebuffer import full_frame
from luma.oled.device import ssd1306, ssd1322, ssd1327
from PIL import Image, ImageOps
from support.art import (
    BLUE,
    CLEAR,
    GREEN,
    RED,
    WHITE,
    all_pixels,
    blobs,
    from_rows,
    pixels,
    save,
    save_series,
    speckled,
)
from support.device import AWKWARD_NAMES, WARNINGS, bitmap, pages, screen_after
from support.rp2040 import PROGRAMS
from support.tool import ROOT, SAMPLES, celmill, run, write

# Firmware before 1.26 takes only a FrameBuffer as blit's source.
# Its blit takes only a FrameBuffer, and it has no viper.
OLD_FIRMWARE = """
import builtins, framebuf as real, sys
builtins.exec = lambda source, names, run=exec: run(source.replace("micropython.viper", "micropython.absent"), names)
class Old:
    class FrameBuffer(real.FrameBuffer):
        def blit(self, source, *rest):
            if not isinstance(source, real.FrameBuffer):
                raise TypeError
            super().blit(source, *rest)
for name in dir(real):
    if name.isupper():
        setattr(Old, name, getattr(real, name))
sys.modules["framebuf"] = Old
"""


def micropython(script):
    return run("micropython", write("out/main.py", f"{script}\n")).stdout


def screens(draws, kind="MONO_VLSB", ground=0, firmware=""):
    """The pixels of a 24x16 screen after each call of celmill.draw on the sprite a."""
    script = f"""{firmware}
import celmill, framebuf
from sprites import a
for draw in {draws}:
    screen = framebuf.FrameBuffer(bytearray(24 * 16 * 2), 24, 16, framebuf.{kind})
    screen.fill_rect(0, 0, 12, 16, {ground})
    celmill.draw(screen, a, *draw)
    print([screen.pixel(x, y) for y in range(16) for x in range(24)])"""
    return [json.loads(line) for line in micropython(script).splitlines()]


@pytest.mark.parametrize("firmware", ["", OLD_FIRMWARE], ids=["new", "old"])
@pytest.mark.parametrize("flags", ["", "--mask", "--mask --compress", "--layout gfx --mask", "--layout xbm --mask"])
def test_micropython_draws_one_bit_sprites(flags, firmware):
    rng = random.Random(1)
    frames = save_series("art/a", [bitmap(rng, (21, 11))] * 3 + [bitmap(rng, (21, 11))])
    celmill(f"build art --series on --to micropython {flags}")
    assert ("COMPRESSED = True" in Path("out/sprites/a.py").read_text()) == ("--compress" in flags)
    modes = ["set", "clear", "xor", "opaque"]
    draws = [(rng.randrange(4), rng.randrange(-22, 25), rng.randrange(-12, 17), mode) for mode in [*range(16)] * 3]
    ground = {(x, y) for x in range(12) for y in range(16)}
    for (frame, left, top, mode), shown in zip(draws, screens(draws, ground=1, firmware=firmware), strict=True):
        picture = ImageOps.mirror(frames[frame]) if mode & 4 else frames[frame]
        picture = ImageOps.flip(picture) if mode & 8 else picture
        lit = screen_after(ground, picture, left, top, modes[mode & 3], "--mask" in flags)
        assert shown == [int((x, y) in lit) for y in range(16) for x in range(24)]


@pytest.mark.parametrize(
    ("layout", "kind", "expected"),
    [
        ("gray4", "GS4_HMSB", [15, 4, 9, 7, 2]),
        ("rgb565", "RGB565", [0xFFFF, 0xF800, 0x07E0, 7, 0x001F]),
        ("rgb565-be", "RGB565", [0xFFFF, 0x00F8, 0xE007, 7, 0x1F00]),
    ],
)
def test_micropython_draws_grey_and_colour(layout, kind, expected):
    save("art/a.png", from_rows([[WHITE, RED, GREEN, CLEAR, BLUE]] * 2))
    celmill(f"build art --to micropython --mask --layout {layout}")
    plain, flipped = screens([(0, 0, 0), (0, 0, 0, 4)], kind, ground=7)
    assert plain[24:29] == flipped[24:29][::-1] == expected


def test_micropython_suits_a_thumby():
    """Its display is no FrameBuffer, and its Sprite takes only a bytearray. This stands in for its library."""
    picture = save_series("art/a", [bitmap(random.Random(1), (21, 11))] * 2)[0]
    celmill("build art --series on --to micropython --mask")
    kinds = "from sprites import a\nprint(type(a.DATA).__name__, type(a.MASK).__name__)"
    assert micropython(kinds).split() == ["bytes"] * 2
    write("out/thumbySprite.py", "")
    assert micropython(kinds).split() == ["bytearray"] * 2
    script = """
import celmill
from sprites import a
class Graphics:
    width, height, blit, blitWithMask = 72, 40, None, None
    class display:
        buffer = bytearray(b"\\xff" * 360)
celmill.draw(Graphics(), a, 0, 60, 5)
print(Graphics.display.buffer.hex())"""
    lit = {(x, y) for x in range(72) for y in range(40)}
    assert micropython(script).strip() == pages(screen_after(lit, picture, 60, 5), 72, 40).hex()


def test_micropython_passes_the_shared_vectors():
    shutil.copytree(ROOT / "lib/runtime", ".", dirs_exist_ok=True)
    assert (
        int(run("micropython", shutil.copy(PROGRAMS / "vectors.py", "."), ROOT / "tests/timing_vectors.txt").stdout)
        > 50
    )


def test_micropython_imports_any_name():
    for name in AWKWARD_NAMES:
        save_series(f"art/{name}", blobs(2))
    celmill("build art --to micropython")
    names = [path.stem for path in Path("out/sprites").iterdir()]
    assert (
        micropython(f"from sprites import {', '.join(names)}\nprint({' + '.join(f'{name}.W' for name in names)})")
        == f"{8 * len(AWKWARD_NAMES)}\n"
    )


@pytest.mark.parametrize(("driver", "layout"), [(ssd1306, "ssd1306"), (ssd1322, "gray4"), (ssd1327, "gray4-lsb")])
def test_bytes_equal_those_of_luma_oled(driver, layout):
    sent = []
    wire = SimpleNamespace(command=lambda *codes: None, data=sent.append, cleanup=lambda: None)
    display = driver(wire) if driver is ssd1306 else driver(wire, framebuffer=full_frame())
    greys = [(level, level, level, 255) for level in ([0, 255] if driver is ssd1306 else range(0, 256, 17))]
    picture = save("art/a.png", speckled(random.Random(1), display.size, greys))
    display.display(picture.convert(display.mode))
    celmill(f"build art --count 1 --to bin --layout {layout}")
    assert Path("out/a.bin").read_bytes() == bytes(sent[-1])
    if driver is ssd1306:
        assert bytes(sent[-1]) == pages(screen_after([], picture, 0, 0))


def test_sdl_sample_shows_the_right_frame():
    frames = save_series("art/coin", blobs(4))
    celmill("build art --to meta --fps 8")
    run(
        f"gcc -std=c99 {WARNINGS} -isystem /usr/include/stb -o player {run('sdl2-config --cflags').stdout}",
        SAMPLES / "sdl/player.c",
        "-lSDL2",
        "-lm",
    )
    shots = []
    for ms in (0, 124, 125, 400, 500):
        run(f"./player out/meta/coin {ms} shot.bmp", env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
        shots.append(pixels(Image.open("shot.bmp").resize((8, 8), Image.NEAREST)))
    ground = Image.new("RGBA", (8, 8), (32, 32, 48, 255))
    assert shots == all_pixels(Image.alpha_composite(ground, frames[index]) for index in (0, 0, 1, 3, 0))


@pytest.mark.parametrize("release", sorted((ROOT / "tests/compat").iterdir()), ids=lambda path: path.name)
def test_micropython_program_of_a_release_prints_the_same(release):
    celmill("build --to micropython -o out", release / "celmill.json")
    assert micropython((release / "program.py").read_text()) == (release / "expected/program.py.txt").read_text()
