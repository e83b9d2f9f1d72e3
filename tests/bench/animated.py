"""Compares the processor time and the bytes of GIFs, APNGs and dithered frames with those of gifsicle and Pillow."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from bench import make_art
from bench.measure import WORK, art_of, generated, heading, ours, processor_ms, row
from PIL import Image
from support.tool import CELMILL

PICO8 = (
    "000000 1d2b53 7e2553 008751 ab5236 5f574f c2c3c7 fff1e8 ff004d ffa300 ffec27 00e436 29adff 83769c ff77a8 ffccaa"
)
PALETTES = {
    "PICO-8's 16 colours": PICO8.split(),
    "the web's 216 colours": [bytes(colour).hex() for colour in product(range(0, 256, 51), repeat=3)],
}


def walk(rng, count):
    """Frames of 480x360, in which three figures cross a still backdrop of tiles."""
    tiles = rng.integers(0, 256, (48, 3), np.uint8)[rng.integers(0, 48, (90, 120))]
    backdrop = Image.fromarray(tiles).resize((480, 360), Image.NEAREST).convert("RGBA")
    figures = [make_art.character(rng, 96, 12) for _ in range(3)]
    for step in range(count):
        frame = backdrop.copy()
        for lane, poses in enumerate(figures):
            frame.alpha_composite(Image.fromarray(poses[step % 12]), (step * (lane + 1) % 384, 20 + 110 * lane))
        yield frame.convert("RGB")


def backdrop(rng, out, count):
    for index, frame in enumerate(walk(rng, count), 1):
        frame.save(out / f"walk_{index}.png")


def backdrop_gif(rng, out, count):
    first, *rest = walk(rng, count)
    first.save(out / "walk.gif", save_all=True, append_images=rest, duration=50, loop=0)


def figure_gifs(rng, out, count):
    for index in range(count):
        first, *rest = map(Image.fromarray, make_art.character(rng, 256, 24))
        first.save(
            out / f"figure{chr(97 + index)}.gif", save_all=True, append_images=rest, duration=50, loop=0, disposal=2
        )


def small_sheets(rng, out, count):
    for index in range(count):
        frames = make_art.character(rng, 64, int(rng.integers(4, 25)))
        Image.fromarray(np.hstack(frames)).save(out / f"figure{index}x (64x64).png")


def with_pillow(job, art, out, *flags):
    return [[sys.executable, Path(__file__).with_name("pillow_baseline.py"), job, art, out, *flags]], out


def compare(job, peer, mine, theirs):
    rounds = [(processor_ms(mine), processor_ms(theirs)) for _ in range(3)]
    ms, peer_ms = map(min, zip(*rounds))
    size, peer_size = (
        sum(path.stat().st_size for path in out.rglob("[!.]*") if path.is_file()) for _, out in (mine, theirs)
    )
    row(job, peer, f"{ms:.0f}", f"{peer_ms / ms:.1f}", f"{size / peer_size:.2f}")


def report():
    heading("job", "beside", "celmill's ms", "times as fast", "of the peer's bytes")
    out = WORK / "peer"
    for job, art in (("figures", generated(figure_gifs, 10)), ("a backdrop", generated(backdrop_gif, 200))):
        gifsicle = [["gifsicle", "-O2", path, "-o", out / path.name] for path in art.glob("*.gif")]
        compare(f"GIF to GIF, {job}", "gifsicle -O2", ours(art, "--to", "gif"), (gifsicle, out))
    clip = generated(backdrop, 60)
    for job, art, to in (
        ("painted", art_of("painted"), "gif"),
        ("a backdrop", clip, "gif"),
        ("a backdrop", clip, "apng"),
    ):
        compare(f"{job} to {to.upper()}", "Pillow", ours(art, "--to", to), with_pillow(to, art, out))
    for name, colours in PALETTES.items():
        (palette := WORK / "palette.hex").write_text("\n".join(colours))
        flags = ["--to", "bin", "--layout", "indexed", "--palette", palette, "--dither", "floyd"]
        for job, art in (("painted", art_of("painted")), ("a backdrop", clip)):
            pillow = with_pillow("dither", art, out, "--palette", palette)
            compare(f"{job}, dithered to {name}", "Pillow", ours(art, *flags), pillow)
    art = generated(small_sheets, 50)
    gif, html = (([[CELMILL, "preview", art, "-o", WORK / to / f"all.{to}"]], WORK / to) for to in ("gif", "html"))
    compare("`preview -o x.gif` of 50 sheets", "`-o x.html`", gif, html)
