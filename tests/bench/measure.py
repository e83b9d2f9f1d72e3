"""What the parts of the benchmark share: generated art, time, peak memory and tables."""

import os
import resource
import shutil
import subprocess
import time
from collections import namedtuple
from pathlib import Path

import numpy as np
from bench import make_art
from support.tool import CELMILL, ROOT

WORK = Path(os.environ.get("CELMILL_BENCH", ROOT / "build/bench")).resolve()
TIGHT = ["--atlas", "all", "--pack", "tight", "--trim", "--padding", "0"]
# Each workload's flags, and the job of the Pillow script that does the same.
WORKLOADS = {
    "frames": ([], "atlas"),
    "sheets": (["--columns", "32"], "regrid"),
    "painted": ([], "atlas"),
    "oled": (["--to", "header", "--threshold", "128"], "header"),
}

Result = namedtuple("Result", "ms mib out")


def generated(draw, size):
    """The folder that `draw` fills for that size. It is drawn once, and kept."""
    art = WORK / f"{draw.__name__}-x{size}"
    if not art.exists():
        shutil.rmtree(part := Path(f"{art}.part"), ignore_errors=True)
        part.mkdir(parents=True)
        draw(np.random.default_rng(1), part, size)
        part.rename(art)
    return art


def art_of(workload, scale=1):
    return generated(make_art.WORKLOADS[workload], scale)


def time_of(commands, out=None, prefix=()):
    """The milliseconds that the commands take, after `out` has been emptied."""
    if out:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
    start = time.perf_counter()
    for command in commands:
        subprocess.run([*prefix, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def processor_ms(entrant):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    time_of(*entrant)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def under_gnu_time(commands, out=None):
    (peaks := WORK / "peaks").write_text("")
    ms = time_of(commands, out, ["/usr/bin/time", "-f%M", "-a", "-o", peaks])
    return Result(ms, max(map(int, peaks.read_text().split())) / 1024, out)


def race(*entrants, rounds=7):
    """Each entrant is its commands and the folder to empty before them. They take turns, so that a slow spell of the
    machine hits them alike, and each keeps its best time. Peak memory comes from one more run, under GNU time."""
    times = zip(*([time_of(*entrant) for entrant in entrants] for _ in range(rounds)))
    return [under_gnu_time(*entrant)._replace(ms=min(each)) for each, entrant in zip(times, entrants)]


def ours(art, *flags, tool=CELMILL, out="celmill"):
    return [[tool, "build", art, "-o", WORK / out, *flags]], WORK / out


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
