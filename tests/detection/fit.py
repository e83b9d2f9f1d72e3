"""Fits cell detection, and writes lib/celmill/detect/weights.cpp. `./dev fit` runs it.

    fit.py SIGNALS_PROGRAM CORPUS FOLDER

FOLDER gets the weights for each fold of cross-validation, fitted without that fold's art or anything made of it.
"""

import multiprocessing
import os
import re
import sys
import textwrap
from pathlib import Path

# More threads would add up in another order.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np  # noqa: E402
from detection import network  # noqa: E402
from detection.cases import AXIS_SIGNALS, DETECT, SHEET_SIGNALS, all_cases  # noqa: E402
from detection.labelled import FOLDS, digest_of, labelled  # noqa: E402

NETWORKS = 5
SCALES = np.linspace(0.5, 2, 31)
# A tenth of the right answers may get a warning, and the networks' doubt is not the only cause of one.
SURE, MOST_DOUBTED = 0.9, 0.08


def layers_of(model):
    """In the order of `Network`, as the source will have them."""
    layers = model["axis"], model["joint"], model["sheet"], model["output"]
    return [np.round(layer.astype(float).ravel(), 3) + 0 for layer in layers]


def wrapped(words, indent):
    return textwrap.fill(words, 120, initial_indent=" " * indent, subsequent_indent=" " * indent)


def write_weights(models, digest):
    def layer_text(layer):
        numbers = ",".join(f"{number:.3f}".replace("0.", ".", int(abs(number) < 1)) + "F" for number in layer)
        return "    {\n" + wrapped(numbers.replace(",", ", "), 6) + "\n    },\n"

    def signals_text(space, names):
        listed = wrapped(", ".join(f"{space}::{name}" for name in [*names, "signal_count"]), 4)
        return f"static_assert(are_in_order({{\n{listed}}}), REFIT);".replace("REFIT", refit)

    refit = '"the signals have changed: run ./dev fit"'
    revision = re.search(r"signals_revision = (\d+)", (DETECT / "signals.h").read_text())[1]
    networks = "".join("  {\n" + "".join(map(layer_text, layers_of(model))) + "  },\n" for model in models)
    (DETECT / "weights.cpp").write_text(f"""// Written by ./dev fit, from the corpus whose digest is {digest}.
#include <algorithm>
#include <initializer_list>

#include "celmill/detect/network.h"

// clang-format off
// NOLINTBEGIN(modernize-use-std-numbers)
namespace celmill::detect {{
namespace {{

constexpr bool are_in_order(std::initializer_list<int> signals) {{
    return std::ranges::all_of(signals, [next = 0](int signal) mutable {{ return signal == next++; }});
}}

static_assert(signals_revision == {revision}, {refit});
{signals_text("axis", AXIS_SIGNALS)}
{signals_text("sheet", SHEET_SIGNALS)}
static_assert(Network::axis_units == {network.AXIS_UNITS} && Network::sheet_units == {network.SHEET_UNITS});

constexpr std::array<Network, {len(models)}> networks{{{{
{networks}}}}};

}}  // namespace

std::span<const Network> fitted_networks() {{
    return networks;
}}

}}  // namespace celmill::detect
// NOLINTEND(modernize-use-std-numbers)
// clang-format on
""")


def save_fold(models, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.concatenate([layer for model in models for layer in layers_of(model)]).astype(np.float32).tofile(path)


def fit_without(fold):
    return [network.fit([case for case in cases if case.fold != fold], seed) for seed in range(NETWORKS)]


def calibrated(fits, cases):
    """Scales each fit's scores to be as doubtful as they may be of unseen art. A fold has no say in its own scale."""
    measured = [case for case in cases if case.origin == "real" and case.source.part in ("grids", "sheets")]
    doubts = [
        network.chances_when_right(SCALES, fits[fold], [case for case in measured if case.fold == fold]) < SURE
        for fold in range(FOLDS)
    ]

    def scale_without(fold):
        shares = np.concatenate(doubts[:fold] + doubts[fold + 1 :]).mean(0)
        return min(SCALES[shares <= MOST_DOUBTED], default=SCALES[-1])

    return [
        [{**model, "output": scale_without(fold) * model["output"]} for model in fit] for fold, fit in enumerate(fits)
    ]


if __name__ == "__main__":
    program, corpus, folder = map(Path, sys.argv[1:])
    pictures = labelled(corpus)
    cases = all_cases(program, pictures)
    # Forked, so that the workers share the cases. There is no fold FOLDS, so the last fit has them all.
    with multiprocessing.get_context("fork").Pool(min(os.cpu_count(), FOLDS + 1)) as pool:
        *of_folds, of_all = calibrated(pool.map(fit_without, range(FOLDS + 1), 1), cases)
    write_weights(of_all, digest_of(pictures))
    for fold, models in enumerate(of_folds):
        save_fold(models, folder / f"{fold}.weights")
