"""Times each workload under Node.js, beside the native tool on one thread."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

from bench.measure import WORK, WORKLOADS, art_of, heading, ours, row, time_of
from support.tool import CELMILL, ROOT

ROUNDS = 3


def installed() -> Path | None:
    packages = list(ROOT.glob("build/package/celmill-*.tgz"))
    if not packages:
        return None
    shutil.rmtree(folder := WORK / "npm", ignore_errors=True)
    newest = max(packages, key=lambda path: path.stat().st_mtime)
    subprocess.run(["npm", "install", "--prefix", folder, "--offline", "--silent", newest], check=True)
    return folder / "node_modules/.bin/celmill"


def times_of(commands: list, out: Path | None) -> tuple[float, float]:
    """Milliseconds of the clock and of the processors. Node.js compiles on other threads while it runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ms = time_of(commands, out)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ms, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def compare(title: str, *entrants: tuple[list, Path | None]) -> None:
    rounds = [[times_of(*entrant) for entrant in entrants] for _ in range(ROUNDS)]
    cells = []
    for clock in (0, 1):
        native, node = (min(times[clock] for times in own) for own in zip(*rounds))
        cells += [f"{native:.0f}", f"{node:.0f}", f"{node / native:.1f}"]
    row(title, *cells)


def report(shrink: int) -> None:
    if not (tool := installed()):
        print("\nTo time the npm package, first run ./dev package npm.")
        return
    # Node.js reads all its certificates at the start if this is set, which more than doubles the time of `node -e 0`.
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)
    heading("workload", "native ms", "Node.js ms", "times", "native processor ms", "Node.js processor ms", "times")
    compare("`--version`", *(([[each, "--version"]], None) for each in (CELMILL, tool)))
    for scale in sorted({1, max(1, 10 // shrink)}):
        for name, (flags, _) in WORKLOADS.items():
            art = art_of(name, scale)
            title = name if scale == 1 else f"{name}, {scale} times the art"
            compare(title, *(ours(art, *flags, "--jobs", "1", tool=each) for each in (CELMILL, tool)))
