"""What the runtime costs on a Cortex-M0+: emulated cycles, and bytes of flash."""

import random
from pathlib import Path

import numpy as np
from bench.measure import WORK
from PIL import Image
from support import colour, maps, rp2040
from support.art import save, save_series
from support.tool import ROOT, SAMPLES, celmill, run, write


def measure(folder):
    celmill(f"build --project {SAMPLES}/celmill.json --to header -o", folder)
    seen = rp2040.emulate(rp2040.link(ROOT / "tests/bench/cycles.c", include=folder))
    ours, by_pixels = (write["bytes"] for write in seen["writes"])
    assert ours == by_pixels != "00" * 1024
    start, middle, end, before_flip, after_flip, before_block, after_block = seen["marks"]
    run(rp2040.ARM_GCC, f"-I{folder}", "-Wl,-e,show", ROOT / "tests/bench/flash.c", "-o", f"{folder}/flash.elf")
    flash = int(run("arm-none-eabi-size", f"{folder}/flash.elf").stdout.splitlines()[1].split()[0])
    return {
        "cycles": middle - start,
        "cycles_by_pixels": end - middle,
        "flipped": after_flip - before_flip,
        "block": after_block - before_block,
        "flash": flash,
    }


def measure_painting(folder, has_clear, flags=""):
    """The cycles of the map and of the sprites in one frame, whose picture it checks."""
    rng = random.Random(1)
    palette = np.array([[*rng.randbytes(3), 255] for _ in range(16)], np.uint8)
    # With a clear index, every tile has some of it, so each pixel must be tested.
    palette[0, 3] = 0 if has_clear else 255
    save(f"{folder}/art/tiles.png", Image.fromarray(palette[np.reshape(rng.choices(range(16), k=4096), (64, 64))]))
    figure = save_series(f"{folder}/art/coin", colour.streaky_frames(2, (16, 16), 16, 1))
    cells = [[rng.randrange(1, 17) | rng.choice(maps.FLIPS) for _ in range(40)] for _ in range(20)]
    # One tile in sixteen is animated.
    tileset = maps.tileset("tiles.png", (16, 16), maps.animated(0, [(0, 100), (1, 100), (2, 100)]))
    level = write(f"{folder}/art/level.tmx", maps.tmx((16, 16), tileset, maps.layer("Ground", cells)))
    celmill(f"build {folder}/art {level} --to header --layout indexed {flags} -o {folder}/out")
    assert "LEVEL_BITS 4" in Path(f"{folder}/out/sprites/level.h").read_text()
    seen = rp2040.emulate(rp2040.link(ROOT / "tests/bench/paint_cycles.c", include=f"{folder}/out"))
    picture = maps.Model(level).picture(3600150).crop((37, 19, 277, 259))
    screen = np.zeros((240, 240), np.uint16)
    colour.paint(screen, picture, 0, 0)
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
        f"many. Flipped, it takes {cost['flipped']}, and with no clear pixel {cost['block']}. "
        f"Player and drawing take {cost['flash']} bytes of flash."
    )
    for name, has_clear, flags in [("opaque", 0, ""), ("clear", 1, ""), ("compressed", 1, "--compress")]:
        tiles, sprites = measure_painting(WORK / f"paint-{name}", has_clear, flags)
        print(f"A 240x240 frame, {name} tiles: {tiles} cycles for the map, and {sprites} for 32 sprites.")
