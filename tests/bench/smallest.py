"""Compares the PNG files of --optimize with those that optipng, Pillow and ImageMagick make of the same pages."""

import os
import shutil
import subprocess
from pathlib import Path

from bench.measure import WORK, WORKLOADS, art_of, heading, ours, processor_ms, row, time_of
from PIL import Image
from support.art import pixels


def with_pillow(page, target):
    picture = Image.open(page)
    picture.save(target, optimize=True)


def with_magick(quality):
    return lambda page, target: subprocess.run(["convert", page, "-strip", "-quality", quality, target], check=True)


# ImageMagick's 9x is zlib's highest level; 90 leaves rows unfiltered, and 95 chooses a filter for each.
PEERS = {"Pillow": [with_pillow], "ImageMagick": [with_magick("90"), with_magick("95")]}


def workloads():
    """Generated art, and the pictures of the real games in CELMILL_CORPUS, each as one page."""
    yield from ((name, art_of(name), flags) for name, (flags, job) in WORKLOADS.items() if job != "header")
    if corpus := os.environ.get("CELMILL_CORPUS"):
        shutil.rmtree(art := WORK / "real-pictures", ignore_errors=True)
        art.mkdir()
        for index, path in enumerate(sorted(Path(corpus, "games").rglob("*.png"))):
            shutil.copy(path, art / f"picture{index}x.png")
        yield "real games", art, ["--cell", "whole"]


def report():
    last = ("pages where a peer is smaller", "processor ms", "times as fast as optipng")
    heading("workload", "default bytes", "--optimize", "optipng -o2", *PEERS, *last)
    for workload, art, flags in workloads():
        quick, small = ours(art, *flags), ours(art, *flags, "--optimize", out="smallest")
        time_of(*quick)
        pages, peer = sorted(quick[1].glob("*.png")), WORK / "peer"
        ms, optipng_ms = processor_ms(small), processor_ms(([["optipng", "-o2", "-dir", peer, *pages]], peer))
        sizes = []
        for page in pages:
            mine, target = small[1] / page.name, peer / page.name
            assert pixels(mine) == pixels(page), page
            sizes.append([path.stat().st_size for path in (page, mine, target)])
            for name, encoders in PEERS.items():
                made = []
                for encode in encoders:
                    encode(page, target)
                    assert pixels(target) == pixels(page), (name, page)
                    made.append(target.stat().st_size)
                sizes[-1].append(min(made))
        lost = sum(min(each[2:]) < each[1] for each in sizes)
        row(workload, *map(sum, zip(*sizes)), f"{lost} of {len(sizes)}", f"{ms:.0f}", f"{optipng_ms / ms:.1f}")
