"""What compression costs in MicroPython's Unix port: a 240x240 frame in strips, or a 128x64 one, from files."""

import random
from pathlib import Path

from bench.measure import WORK
from PIL import Image, ImageDraw
from support.art import save_series
from support.tool import celmill, run, write

NO_VIPER = """
import builtins
builtins.exec = lambda source, names, run=exec: run(source.replace("micropython.viper", "micropython.absent"), names)
"""

# The sprite covers the screen, in as many copies as that takes, and none starts where a strip does.
PROGRAM = """
import celmill, framebuf, time
from sprites import a
strip, oled = celmill.Canvas(240, 16), framebuf.FrameBuffer(bytearray(1024), 128, 64, framebuf.MONO_VLSB)
def paint(frame):
    for strip.y in range(0, 240, 16):
        for y in range((strip.y + 5) // a.H * a.H - 5, strip.y + 16, a.H):
            for x in range(0, 240, a.W):
                celmill.paint(strip, a, (frame + x // a.W) % a.FRAMES, x, y)
def draw(frame):
    for y in range(0, 64, a.H):
        for x in range(0, 128, a.W):
            celmill.draw(oled, a, (frame + x // a.W) % a.FRAMES, x, y)
show, times = paint if hasattr(a, "PALETTE") else draw, [10**9] * 4
for frame in list(range(4)) * 80:
    start = time.ticks_us()
    show(frame)
    times[frame] = min(times[frame], time.ticks_diff(time.ticks_us(), start))
class Counter:
    reads, file = 0, a._plane.stream
    def seek(self, at):
        self.file.seek(at)
    def readinto(self, *into):
        self.reads += 1
        self.file.readinto(*into)
counter = a._plane.stream = Counter()
show(0)
print(sum(times) // 4, counter.reads, a.COMPRESSED)
"""

CASES = [
    ("a 240x240 clip of 200 colours", 240, 200, "indexed"),
    ("32x32 sprites of 16 colours", 32, 15, "indexed"),
    ("16x16 tiles of 16 colours", 16, 15, "indexed"),
    ("a 1-bit clip", 128, 2, "ssd1306"),
    ("1-bit 16x16 sprites", 16, 2, "ssd1306"),
]


def discs(side, colours):
    """Sixteen frames of overlapping discs, a third of which move."""
    rng = random.Random(1)
    palette = [(0, 0, 0), (255, 255, 255), *(tuple(rng.randbytes(3)) for _ in range(colours - 2))]
    places = [(rng.randrange(side), rng.randrange(side), rng.randrange(2, 4 + side // 8)) for _ in range(side)]
    for frame in range(16):
        picture = Image.new("RGBA", (side, side))
        for index, (x, y, size) in enumerate(places):
            x += frame * (index % 3 == 0)
            ImageDraw.Draw(picture).ellipse((x, y, x + size, y + size), palette[index % colours])
        yield picture


def measure(folder, art, flags, firmware=""):
    """Microseconds and reads for a frame, and the bytes of the file."""
    celmill(f"build {art} --series on --to micropython --file-above 1 {flags} -o {folder}")
    took, reads, is_compressed = run("micropython", write(f"{folder}/main.py", firmware + PROGRAM)).stdout.split()
    assert is_compressed == str("--compress" in flags)
    return int(took), int(reads), Path(f"{folder}/sprites/a.bin").stat().st_size


def report():
    print(
        "\n| art | plain µs | compressed, times as long | with no viper | reads a frame | bytes, plain and compressed |"
    )
    print("|---|---|---|---|---|---|")
    for name, side, colours, layout in CASES:
        folder = WORK / f"micropython-{layout}-{side}"
        save_series(f"{folder}/art/a", list(discs(side, colours)))
        plain, packed, slow = (
            measure(folder / "out", folder / "art", f"--layout {layout} {flags}", firmware)
            for flags, firmware in (("", ""), ("--compress", ""), ("--compress", NO_VIPER))
        )
        print(
            f"| {name} | {plain[0]:,} | {packed[0] / plain[0]:.1f} | {slow[0] / plain[0]:.1f} | {packed[1]:,} |"
            f" {plain[2]:,} and {packed[2]:,} |"
        )
