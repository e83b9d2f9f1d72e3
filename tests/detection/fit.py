"""Fits the weights of cell detection, and writes lib/celmill/source/detect/weights.h.

    cmake --build build --target celmill_signals
    python3 tests/detection/fit.py build/bin/celmill_signals CORPUS

Every fourth sheet of CORPUS/sheets is held out: nothing here reads it.
"""

import random
import re
import subprocess
import sys
import tempfile
import textwrap
import zlib
from collections import Counter, defaultdict, namedtuple
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from detection import measure, sheets  # noqa: E402
from support.tool import ROOT, read_table  # noqa: E402

DETECT = ROOT / "lib/celmill/source/detect"
# How much one picture of each kind counts. Real sheets are few, and they are what matters.
KIND_WEIGHTS = {"sheets": 8, "packs": 3, "remixed": 1, "generated": 0.5}
HIDDEN_UNITS, FITS = 12, 4
# A fit is surer than it has reason to be of art that it has not seen. Cross-validation chose this.
CAUTION = 1.35

Picture = namedtuple("Picture", "kind path grid source")
Case = namedtuple("Case", "picture grids signals right")


def real_pictures(corpus):
    for number, (path, grid) in enumerate(measure.real(corpus), 1):
        if number % 4:
            yield Picture("sheets", path, grid, path)
    for row in read_table(corpus / "packs/expected.tsv"):
        path = corpus / "packs" / row["pack"] / row["first_file"]
        if row["from"] != "atlas":
            grid = (*Image.open(path).size, 0, 0) if row["from"] in ("single", "series") else measure.grid_of(row)
            yield Picture("packs", path, grid, path)


def made_pictures(real, folder):
    rng = random.Random(1)
    sprites = [(each.path, sheets.cells_of(Image.open(each.path).convert("RGBA"), each.grid)) for each in real]
    sprites = [(path, frames) for path, frames in sprites if len(frames) > 1]
    for index in range(10_000):
        source, frames = rng.choice(sprites) if index % 2 else (None, None)
        picture, grid = sheets.remixed(rng, frames) if source else sheets.generated(rng)
        picture.save(folder / f"{index}.png", compress_level=1)
        yield Picture("remixed" if source else "generated", folder / f"{index}.png", grid, source)


def cases_of(program, pictures):
    lines = subprocess.run([program, *(each.path for each in pictures)], capture_output=True, text=True, check=True)
    found = defaultdict(dict)
    for path, *numbers in (line.split("\t") for line in lines.stdout.splitlines()):
        found[path][tuple(map(int, numbers[:4]))] = np.array(numbers[4:], np.float32)
    for picture in pictures:
        grids = list(found[str(picture.path)])
        if picture.grid in grids:
            yield Case(picture, grids, np.array(list(found[str(picture.path)].values())), grids.index(picture.grid))


def scores(model, signals):
    hidden = np.maximum(0, signals @ model["inputs"] + model["offsets"])
    return signals @ model["weights"] + hidden @ model["outputs"], hidden


def slopes(model, batch):
    """Of the cross entropy of each picture's right grid among its candidates."""
    signals, lengths = np.vstack([case.signals for case in batch]), [len(case.grids) for case in batch]
    starts = np.cumsum([0, *lengths[:-1]])
    score, hidden = scores(model, signals)
    odds = np.exp(score - np.repeat(np.maximum.reduceat(score, starts), lengths))
    error = odds / np.repeat(np.add.reduceat(odds, starts), lengths)
    error[starts + [case.right for case in batch]] -= 1
    error *= np.repeat([KIND_WEIGHTS[case.picture.kind] / len(batch) for case in batch], lengths)
    back = np.outer(error, model["outputs"]) * (hidden > 0)
    return {"weights": error @ signals, "outputs": error @ hidden, "inputs": signals.T @ back, "offsets": back.sum(0)}


def fit_once(cases, seed, steps=5000, shrink=4e-4):
    """Adam, with the weights kept small so that no hidden unit can fit a single file."""
    rng, count = np.random.default_rng(seed), cases[0].signals.shape[1]
    shapes = {"weights": count, "outputs": HIDDEN_UNITS, "inputs": (count, HIDDEN_UNITS), "offsets": HIDDEN_UNITS}
    model = {name: rng.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}
    mean, spread = defaultdict(float), defaultdict(float)
    for step in range(steps):
        for name, slope in slopes(model, [cases[index] for index in rng.integers(len(cases), size=96)]).items():
            slope += shrink * model[name]
            mean[name] += 0.1 * (slope - mean[name])
            spread[name] += 0.01 * (slope**2 - spread[name])
            model[name] -= 0.02 * (1 - step / steps) * mean[name] / (np.sqrt(spread[name]) + 1e-8)
    return model


def fit(cases):
    """The mean of several fits, as one model."""
    models = [fit_once(cases, seed) for seed in range(FITS)]
    joined = {name: np.hstack([model[name] for model in models]) for name in ("outputs", "inputs", "offsets")}
    joined["outputs"] /= FITS * CAUTION
    return joined | {"weights": sum(model["weights"] for model in models) / (FITS * CAUTION)}


def cross_validate(cases, parts=3):
    """Scores each real picture by a fit that has seen neither it nor any sheet made from it."""

    def part_of(case):
        return zlib.crc32(case.picture.source.name.encode()) % parts if case.picture.source else None

    counts = defaultdict(Counter)
    for part in range(parts):
        model = fit([case for case in cases if part_of(case) != part])
        for case in (case for case in cases if part_of(case) == part):
            score = scores(model, case.signals)[0]
            is_sure = np.exp(score - score.max()).sum() <= 1 / 0.9
            counts[case.picture.kind][
                ("exact" if score.argmax() == case.right else "wrong") + ("" if is_sure else ", warned")
            ] += 1
    print(*(f"{kind}: {dict(sorted(count.items()))}" for kind, count in counts.items()), sep="\n")


def write_weights(model):
    def row(numbers):
        return ", ".join(f"{round(float(number), 2) + 0:g}" for number in numbers)

    names = re.findall(r"^    (\w+),", (DETECT / "signals.h").read_text(), re.MULTILINE)
    weights = "".join(f"    {row([weight]) + ',':8}// {name}\n" for weight, name in zip(model["weights"], names))
    hidden_units = [
        f"{{{row(head)}, {{{row(tail)}}}}},"
        for *head, tail in zip(model["outputs"], model["offsets"], model["inputs"].T)
        if abs(head[0]) > 0.01
    ]
    hidden_units = "\n".join(
        textwrap.fill(line, 120, initial_indent="    ", subsequent_indent="     ") for line in hidden_units
    )
    (DETECT / "weights.h").write_text(f"""// Written by tests/detection/fit.py.
#pragma once

#include "celmill/source/detect/signals.h"

namespace celmill::detect {{

// clang-format off
// NOLINTBEGIN(modernize-use-std-numbers)
/// What one unit of each signal adds to the logarithm of a grid's odds, besides the hidden units.
inline constexpr Signals weights{{
{weights}}};

inline constexpr auto hidden_units = std::to_array<HiddenUnit>({{
{hidden_units}
}});
// NOLINTEND(modernize-use-std-numbers)
// clang-format on

}}  // namespace celmill::detect
""")


def all_cases(program, corpus):
    with tempfile.TemporaryDirectory() as folder:
        pictures = list(real_pictures(corpus))
        return list(cases_of(program, pictures + list(made_pictures(pictures, Path(folder)))))


if __name__ == "__main__":
    measured = all_cases(sys.argv[1], Path(sys.argv[2]))
    write_weights(fit(measured))
    cross_validate(measured)
