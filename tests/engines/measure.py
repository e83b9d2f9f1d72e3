"""Measures how many of a Godot or Unity project's animations celmill builds with the same pictures, length and looping.

python3 tests/engines/measure.py [--truth truth.json] [--totals] PROJECT...
Without --truth, plain.py reads the true animations from each project.

It runs `build --to atlas`, and looks for each true animation in the output: the same pixels in the same order, whatever
the padding, and the same length to a millisecond. It does not compare names or single frames' times, nor count extra
animations. The held-out projects are those that support/repositories.tsv notes as "measured the readers".
"""

import argparse
import sys
import tempfile
from functools import cache
from itertools import groupby
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from engines import plain  # noqa: E402
from support.art import pixels  # noqa: E402
from support.tool import celmill, read_json  # noqa: E402


@cache
def opened(path):
    return Image.open(path).convert("RGBA")


@cache
def figure(path, x, y, w, h):
    """A hash of the pixels, without the clear ones around them."""
    picture = opened(path).crop((x, y, x + w, y + h))
    return hash(pixels(picture.crop(picture.getchannel("A").getbbox() or (0, 0, 1, 1))))


def shown(folder, frames):
    """A picture that is listed twice in a row is the same as one that is held."""
    return tuple(each for each, _ in groupby(figure(folder / name, *rect) for name, *rect in frames))


def built(out):
    """For each sequence of pictures in the atlases, the length and looping of the animations that show it."""
    found = {}
    for path in out.rglob("*.json"):
        atlas = read_json(path)
        for sprite in atlas["sprites"].values():
            rects = [(atlas["pages"][each["page"]]["image"], *map(each.get, "xywh")) for each in sprite["frames"]]
            for each in sprite["animations"].values():
                if len(each["frames"]) > 1:
                    ms = 1000 * sum(each.get("holds", [1] * len(each["frames"]))) / each["fps"]
                    pictures = shown(path.parent, [rects[frame] for frame in each["frames"]])
                    found.setdefault(pictures, []).append((ms, each["mode"] != "once"))
        opened.cache_clear()
    return found


def misses(project, truth):
    """Whether the project builds, and a line for each true animation that the build lacks."""
    with tempfile.TemporaryDirectory() as out:
        result = celmill("build --to atlas -o", out, project, status=None)
        ours, lines = built(Path(out)), []
    for each in truth:
        timings = ours.get(shown(project, each["frames"]), [])
        if not any(abs(ms - each["ms"]) <= 1 and loop == each["loop"] for ms, loop in timings):
            instead = (
                f"{each['ms']:.1f} ms, loop {each['loop']}, but built as {timings}" if timings else "no such pictures"
            )
            lines.append(f"{each['file']}: '{each['name']}': {instead}")
    return result.returncode == 0, lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--truth", type=read_json, help="animations under each project folder's name")
    parser.add_argument("--totals", action="store_true", help="print no misses, for projects that must stay unseen")
    options = parser.parse_args()
    total = right = builds = 0
    for project in map(Path.resolve, options.projects):
        truth = options.truth[project.name] if options.truth else plain.animations(project)
        is_built, lines = misses(project, truth)
        total, right, builds = total + len(truth), right + len(truth) - len(lines), builds + is_built
        print(f"{project}: {len(truth) - len(lines)} of {len(truth)}{'' if is_built else '; the build fails'}")
        print("".join(f"  {line}\n" for line in lines if not options.totals), end="", flush=True)
    print(f"{right} of {total} animations ({right / max(total, 1):.1%}); {builds} of {len(options.projects)} build")


if __name__ == "__main__":
    main()
