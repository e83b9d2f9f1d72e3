"""What the runtime costs on a Cortex-M0+: emulated cycles, and bytes of flash."""

import numpy as np
from bench.measure import WORK
from support import colour, rp2040
from support.art import save_series
from support.tool import ROOT, SAMPLES, celmill, run


def measure(folder):
    celmill(f"build --project {SAMPLES}/celmill.json --to header -o", folder)
    seen = rp2040.emulate(rp2040.link(ROOT / "tests/bench/cycles.c", include=folder))
    ours, by_pixels = (write["bytes"] for write in seen["writes"])
    assert ours == by_pixels != "00" * 1024
    start, middle, end, before_flip, after_flip = seen["marks"]
    run(rp2040.ARM_GCC, f"-I{folder}", "-Wl,-e,show", ROOT / "tests/bench/flash.c", "-o", f"{folder}/flash.elf")
    flash = int(run("arm-none-eabi-size", f"{folder}/flash.elf").stdout.splitlines()[1].split()[0])
    return {
        "cycles": middle - start,
        "cycles_by_pixels": end - middle,
        "flipped": after_flip - before_flip,
        "flash": flash,
    }


def measure_painting(folder, has_clear, flags=""):
    """The cycles of the map and of the sprites in one frame, whose picture it checks."""
    tiles, figure = colour.streaky_frames(1, (16, 16), 16, 0), colour.streaky_frames(2, (16, 16), 16, 1)
    if has_clear:
        # One clear pixel in a tile that is not in use: every pixel that is painted must then be tested.
        tiles = [each.quantize(15).convert("RGBA") for each in [tiles[0]] * 5]
        tiles[4].putpixel((0, 0), (0, 0, 0, 0))
    save_series(f"{folder}/art/tiles", tiles)
    save_series(f"{folder}/art/figure", figure)
    celmill(f"build {folder}/art --to header --layout indexed {flags} -o {folder}/out")
    seen = rp2040.emulate(rp2040.link(ROOT / "tests/bench/paint_cycles.c", include=f"{folder}/out"))
    screen = np.zeros((240, 240), np.uint16)
    for row, column in np.ndindex(16, 16):
        colour.paint(screen, tiles[(row + column) % 4], column * 16 - 5, row * 16 - 3)
    for index in range(32):
        colour.paint(screen, figure[0], index * 37 % 128, index * 7, index % 2 * colour.FLIP_X)
    assert "".join(write["bytes"] for write in seen["writes"]) == screen.astype(">u2").tobytes().hex()
    return np.diff(np.reshape(seen["marks"], (-1, 3))).sum(axis=0).tolist()


def report():
    cost = measure(WORK / "device")
    print(
        f"\nA masked 16x16 sprite takes {cost['cycles']} cycles, and {cost['cycles_by_pixels']} a pixel at a time:",
        end=" ",
    )
    print(
        f"{cost['cycles_by_pixels'] / cost['cycles']:.1f} times as "
        f"many. Flipped, it takes {cost['flipped']}. Player and drawing take {cost['flash']} bytes of flash."
    )
    for name, has_clear, flags in [("opaque", 0, ""), ("clear", 1, ""), ("compressed", 1, "--compress")]:
        tiles, sprites = measure_painting(WORK / f"paint-{name}", has_clear, flags)
        print(f"A 240x240 frame, {name} tiles: {tiles} cycles for the map, and {sprites} for 32 sprites.")
