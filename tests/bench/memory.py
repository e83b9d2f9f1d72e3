"""Peak memory on art that is too long or too large to hold twice."""

import math
import subprocess

from bench import make_large_art
from bench.measure import WORK, generated, heading, row, under_gnu_time
from support.tool import CELMILL

DEVICE = "--mask --dither floyd --compress --budget 64M"
CLIP_JOBS = [
    "build --to header",
    f"build --to header,micropython,bin {DEVICE}",
    "build --to atlas,pixels",
    "build --to gif,apng",
    f"build --to atlas,gif,header,bin {DEVICE}",
    "check",
    f"check --screen 128x64 {DEVICE}",
    "inspect",
]
SHEET_JOBS = [
    "build --to atlas",
    "build --to atlas --pack tight --trim",
    "build --to header --mask",
    "check",
    "inspect",
]


def peak_of(job, art, *flags):
    """None if the job failed, as its peak would then say nothing."""
    command, *job_flags = job.split()
    out = WORK / "celmill" if command == "build" else None
    try:
        return under_gnu_time([[CELMILL, command, art, *job_flags, *flags, *(["-o", out] if out else [])]], out)
    except subprocess.CalledProcessError:
        return None


def clips(shrink=1):
    arts = {
        f"{count // shrink:,} {name}": generated(draw, count // shrink)
        for name, draw, count in [
            ("PNG files", make_large_art.png_clip, 2000),
            ("PNG files", make_large_art.png_clip, 6000),
            ("frames of GIF", make_large_art.gif_clip, 2000),
            ("frames of Aseprite", make_large_art.aseprite_clip, 2000),
        ]
    }
    heading("peak MiB (and seconds) at 480x360, with `--fit 128x64`", *arts)
    # One file of 2,000 such frames is past the usual limit.
    flags = ["--fit", "128x64", "--max-pixels", str(2000 * math.prod(make_large_art.VIDEO_SIZE))]
    for job in CLIP_JOBS:
        results = [peak_of(job, art, *flags) for art in arts.values()]
        row(f"`{job}`", *(f"{each.mib:.0f} ({each.ms / 1000:.1f})" if each else "failed" for each in results))


def sheet(shrink=1):
    side = 64 * math.isqrt(128 * 128 // shrink)
    art, decoded_mib = generated(make_large_art.large_sheet, side), side * side * 4 / 2**20
    heading(f"a sheet of {side}x{side}", "peak MiB", "times its decoded size", "ms")
    for job in SHEET_JOBS:
        if result := peak_of(job, art):
            row(f"`{job}`", f"{result.mib:.0f}", f"{result.mib / decoded_mib:.2f}", f"{result.ms:.0f}")
        else:
            row(f"`{job}`", "failed", "", "")
