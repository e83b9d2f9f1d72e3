"""Fits the weights of cell detection, and writes lib/celmill/source/detect/weights.h.

    cmake --build build --target celmill_signals
    python3 tests/detection/fit.py build/bin/celmill_signals CORPUS

Every fourth sheet of CORPUS/sheets is held out: nothing here reads it.
"""

import csv
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import sheets
from PIL import Image

DETECT = Path(__file__).resolve().parents[2] / "lib/celmill/source/detect"
# How much one picture of each kind counts. Real sheets are few, and they are what matters.
WORTH = {"sheets": 4, "packs": 1.5, "remixed": 0.5, "generated": 0.25}


def read_table(path):
    return list(csv.DictReader(path.open(), delimiter="\t"))


def grid_of(row):
    return tuple(int(row[key]) for key in ("cell_w", "cell_h", "margin", "spacing"))


def real_pictures(corpus):
    for number, row in enumerate(read_table(corpus / "sheets/truth.tsv"), 1):
        if number % 4:
            yield "sheets", corpus / "sheets" / row["file"], grid_of(row)
    for row in read_table(corpus / "packs/expected.tsv"):
        path = corpus / "packs" / row["pack"] / row["first_file"]
        if row["from"] in ("single", "series"):
            yield "packs", path, (*Image.open(path).size, 0, 0)
        elif row["from"] != "atlas":
            yield "packs", path, grid_of(row)


def made_pictures(real, folder):
    rng = random.Random(1)
    sprites = [sheets.cells_of(Image.open(path).convert("RGBA"), grid) for _, path, grid in real]
    sprites = [frames for frames in sprites if len(frames) > 1]
    for index in range(2400):
        kind = "remixed" if index % 2 else "generated"
        picture, grid = sheets.remixed(rng, rng.choice(sprites)) if index % 2 else sheets.generated(rng)
        picture.save(folder / f"{index}.png", compress_level=1)
        yield kind, folder / f"{index}.png", grid


def measure(program, pictures):
    """For each picture: its kind, its path, its candidates' grids and signals, and the index of the right one."""
    lines = subprocess.run([program, *(path for _, path, _ in pictures)], capture_output=True, text=True, check=True).stdout
    found = defaultdict(dict)
    for path, *numbers in (line.split("\t") for line in lines.splitlines()):
        found[path][tuple(map(int, numbers[:4]))] = list(map(float, numbers[4:]))
    for kind, path, grid in pictures:
        grids = list(found[str(path)])
        if grid in grids:
            yield kind, path, grids, np.array(list(found[str(path)].values())), grids.index(grid)
        elif kind in ("sheets", "packs"):
            print(f"the right grid is no candidate: {path.name} {grid}")


def chances(signals, weights):
    odds = np.exp(signals @ weights - np.max(signals @ weights))
    return odds / odds.sum()


def fit(cases, shrink=0.3):
    """Maximum likelihood of the right grids, by damped Newton steps."""
    weights = np.zeros(cases[0][3].shape[1])
    for _ in range(40):
        slope, curve = -shrink * weights, shrink * np.eye(len(weights))
        for kind, _, _, signals, right in cases:
            chance = chances(signals, weights)
            apart = signals - chance @ signals
            slope += WORTH[kind] * apart[right]
            curve += WORTH[kind] * (apart.T * chance) @ apart
        weights += 0.5 * np.linalg.solve(curve, slope)
    return weights


def report(cases, weights):
    for kind in WORTH:
        tally = defaultdict(int)
        for _, path, grids, signals, right in (case for case in cases if case[0] == kind):
            chance = chances(signals, weights)
            outcome = ("right" if chance.argmax() == right else "wrong") + ("" if chance.max() >= 0.9 else ", warned")
            tally[outcome] += 1
            if kind in ("sheets", "packs") and outcome != "right":
                print(f"  {path.name}: {outcome}: {grids[chance.argmax()]} at {chance.max():.2f}, for {grids[right]}")
        print(kind, dict(sorted(tally.items())))


def write_weights(weights):
    names = re.findall(r"^    (\w+),", (DETECT / "signals.h").read_text(), re.MULTILINE)
    rows = "".join(f"    {f'{weight:.2f},':8}// {name}\n" for weight, name in zip(weights, names))
    (DETECT / "weights.h").write_text(
        '#pragma once\n\n#include "celmill/source/detect/signals.h"\n\nnamespace celmill::detect {\n\n'
        "/// What one unit of each signal adds to the logarithm of a grid's odds. tests/detection/fit.py writes this file.\n"
        f"// clang-format off\ninline constexpr Signals weights{{\n{rows}}};\n// clang-format on\n\n}}  // namespace celmill::detect\n"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        pictures = list(real_pictures(Path(sys.argv[2])))
        pictures += list(made_pictures(pictures, Path(scratch)))
        all_cases = list(measure(sys.argv[1], pictures))
    fitted = fit(all_cases)
    report(all_cases, fitted)
    write_weights(fitted)
