"""How the time of a build grows with the art, and with the entries of the project file."""

from bench import make_large_art
from bench.measure import TIGHT, WORK, WORKLOADS, art_of, generated, heading, ours, race, row
from support.tool import CELMILL, write

# The key of a sprite's entry, from its folder and its name.
KEYS = {
    "exact": "{folder}/{name}",
    "globs that end in *": "{folder}/{name}*",
    "globs that start with *": "*/{name}",
    "unmatched": "{folder}/{name}_old",
    "unmatched globs": "{folder}/{name}_old*",
}


def with_art():
    heading("at ten times the art", "times as long", "peak MiB")
    for name, flags in [*((name, flags) for name, (flags, _) in WORKLOADS.items()), ("frames", TIGHT)]:
        small, large = race(*(ours(art_of(name, scale), *flags) for scale in (1, 10)))
        row(name + (", packed tight" if flags is TIGHT else ""), f"{large.ms / small.ms:.1f}", f"{large.mib:.0f}")
    art = art_of("frames")
    race(ours(art), rounds=1)
    idle, find = race((ours(art)[0], None), ([["find", art, "-printf", "%s %T@\n"]], None), rounds=15)
    print(f"\nWith nothing changed, frames takes {idle.ms:.1f} ms: {idle.ms / find.ms:.1f} times as long as find.")


def build_with_entries(count, key):
    art = generated(make_large_art.icons, count)
    entries = {key.format(folder=path.parent.name, name=path.stem): {"fps": 10} for path in sorted(art.rglob("*.png"))}
    assert len(entries) == count
    project = write(WORK / f"entries-{count}.json", {"art": [art.name], "cell": "8x8", "sprites": entries})
    return [[CELMILL, "build", "--project", project, "-o", WORK / "celmill"]], WORK / "celmill"


def with_entries(shrink=1):
    count = 500 // shrink
    heading("an entry for each sprite", f"ms for {count:,}", f"ms for {10 * count:,}", "times as long")
    for name, key in KEYS.items():
        small, large = race(build_with_entries(count, key), build_with_entries(10 * count, key), rounds=3)
        row(name, f"{small.ms:.0f}", f"{large.ms:.0f}", f"{large.ms / small.ms:.1f}")
