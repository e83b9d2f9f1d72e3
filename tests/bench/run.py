"""Prints the figures of docs/performance.md. Generated art is kept in the folder that CELMILL_BENCH names."""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench import (  # noqa: E402
    animated,
    baseline,
    commands,
    detecting,
    device,
    editing,
    engine_data,
    growth,
    in_micropython,
    large_jobs,
    long_outputs,
    memory,
    peers,
    rebuild,
    smallest,
    under_node,
    watching,
)
from bench.measure import WORK  # noqa: E402

if __name__ == "__main__":
    parts = {
        "strips": peers.strips,
        "floor": peers.floor,
        "animated": animated.report,
        "smallest": smallest.report,
        "growth": growth.with_art,
        "packing": peers.packing,
        "device": device.report,
        "micropython": in_micropython.report,
        "game": lambda: large_jobs.game(args.shrink),
        "commands": lambda: commands.report(args.shrink),
        "clip": lambda: large_jobs.clip(args.shrink),
        "outputs": lambda: long_outputs.report(args.shrink),
        "watch": lambda: watching.report(args.shrink),
        "clips": lambda: memory.clips(args.shrink),
        "sheet": lambda: memory.sheet(args.shrink),
        "rebuild": lambda: rebuild.report(args.shrink),
        "engines": lambda: engine_data.report(args.shrink),
        "entries": lambda: growth.with_entries(args.shrink),
        "detection": detecting.report,
        "editor": lambda: editing.report(args.shrink),
        "npm": lambda: under_node.report(args.shrink),
        "baseline": baseline.report,
    }
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)} (default: all)")
    parser.add_argument(
        "--shrink", type=int, default=1, metavar="N", help="1/N of the art, for the parts whose art is large"
    )
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no part is called {min(unknown)}; the parts are {', '.join(parts)}")
    if not 1 <= args.shrink <= 100:
        parser.error("--shrink is from 1 to 100")
    WORK.mkdir(parents=True, exist_ok=True)
    for part in args.parts or parts:
        start = time.perf_counter()
        parts[part]()
        print(f"{part} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
