"""Times each workload beside the earlier build of celmill that CELMILL_BASELINE names."""

import os

from bench.measure import TIGHT, WORKLOADS, art_of, heading, ours, race, row
from support.tool import CELMILL


def report():
    if not (earlier := os.environ.get("CELMILL_BASELINE")):
        print("\nTo time this build beside an earlier one, name that one's celmill in CELMILL_BASELINE.")
        return

    def compare(name, entrant_of):
        old, new = race(entrant_of(earlier), entrant_of(CELMILL), rounds=15)
        row(name, f"{old.ms:.1f}", f"{new.ms:.1f}", f"{new.ms / old.ms:.2f}", f"{old.mib:.0f}", f"{new.mib:.0f}")

    def unchanged(tool):
        # A folder for each, as neither need trust the other's manifest.
        [command], out = ours(art_of("frames"), tool=tool, out="baseline" if tool is earlier else "celmill")
        race(([command], out), rounds=1)
        return [command], None

    heading("workload", "baseline ms", "ms", "times the baseline's", "baseline peak MiB", "peak MiB")
    for name, (flags, _) in WORKLOADS.items():
        compare(name, lambda tool, name=name, flags=flags: ours(art_of(name), *flags, tool=tool))
    compare("frames, packed tight", lambda tool: ours(art_of("frames"), *TIGHT, tool=tool))
    compare("frames, with nothing changed", unchanged)
    for name in WORKLOADS:
        compare(f"check of {name}", lambda tool, name=name: ([[tool, "check", art_of(name)]], None))
