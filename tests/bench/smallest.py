"""Compares the PNG files of --optimize with the smallest that Pillow and ImageMagick make of the same pages."""

import shutil
import subprocess

from bench.measure import WORK, WORKLOADS, art_of, heading, ours, row, time_of
from PIL import Image
from support.art import pixels


def with_pillow(page, target):
    picture = Image.open(page)
    picture.save(target, optimize=True)


def with_magick(quality):
    return lambda page, target: subprocess.run(["convert", page, "-strip", "-quality", quality, target], check=True)


# ImageMagick's 9x is zlib's highest level; 90 leaves rows unfiltered, and 95 chooses a filter for each.
PEERS = {"Pillow": [with_pillow], "ImageMagick": [with_magick("90"), with_magick("95")]}


def report():
    heading("workload", "default bytes", "--optimize", "its ms", *PEERS, "pages where a peer is smaller")
    for workload, (flags, job) in WORKLOADS.items():
        if job == "header":
            continue
        quick, small = ours(art_of(workload), *flags), ours(art_of(workload), *flags, "--optimize", out="smallest")
        time_of(*quick)
        ms = time_of(*small)
        shutil.rmtree(WORK / "peer", ignore_errors=True)
        (WORK / "peer").mkdir()
        sizes = []
        for page in sorted(quick[1].glob("*.png")):
            mine, target = small[1] / page.name, WORK / "peer" / page.name
            assert pixels(mine) == pixels(page), page
            sizes.append([page.stat().st_size, mine.stat().st_size])
            for name, encoders in PEERS.items():
                made = []
                for encode in encoders:
                    encode(page, target)
                    assert pixels(target) == pixels(page), (name, page)
                    made.append(target.stat().st_size)
                sizes[-1].append(min(made))
        default, optimized, *theirs = map(sum, zip(*sizes))
        lost = sum(min(each[2:]) < each[1] for each in sizes)
        row(workload, default, optimized, f"{ms:.0f}", *theirs, f"{lost} of {len(sizes)}")
