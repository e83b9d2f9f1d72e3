"""Fits cell detection, and writes lib/celmill/detect/weights.cpp. `./dev fit` runs it.

    fit.py SIGNALS_PROGRAM CORPUS

A trial fit keeps back some owners' art, and all that is made of it, to scale the scores by and to print the verdicts
on. The weights are then fitted to everything.
"""

import os
import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

# More threads would add up in another order.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np  # noqa: E402
from detection import network  # noqa: E402
from detection.cases import AXIS_SIGNALS, DETECT, SHEET_SIGNALS, all_cases, cells_in  # noqa: E402
from detection.labelled import digest_of, labelled  # noqa: E402

NETWORKS = 3
SCALES = np.linspace(0.5, 2, 31)
SURE = {
    name: float(chance)
    for name, chance in re.findall(r"double sure_of_(\w+) = ([\d.]+);", (DETECT / "detect.cpp").read_text())
}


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


def chances_of(scores):
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def scaled(models, scale):
    return [{**model, "output": scale * model["output"]} for model in models]


def best_scale(models, cases):
    """That at which the right pitches are likeliest. A label that is all but ruled out may be wrong."""
    scores = list(network.scores_of(models, cases))

    def likelihood(scale):
        return sum(np.log(0.003 + chances_of(scale * each) @ case.near) for case, each in zip(cases, scores))

    return max(SCALES, key=likelihood)


def outcome_of(case, scores):
    """The verdict of detect.cpp, and whether its choice is right."""
    chances, best = chances_of(scores), scores.argmax()
    is_uncut = (case.grids == case.grids[0]).all(1)
    has_few_cells = cells_in(case.grids[best], case.grids[0, :2]).prod() <= 4
    if chances[0] >= SURE["one_picture"]:
        return "single", case.near[0]
    if not is_uncut[best] and chances @ (case.pitches == case.pitches[best]).all(1) >= SURE["a_grid"]:
        return "grid", case.near[best]
    if not is_uncut[best] and 1 - chances[0] >= SURE["a_grid" if has_few_cells else "some_grid"]:
        return "some grid", case.near[best]
    return "perhaps single", case.near[is_uncut].any()


def print_verdicts(models, cases):
    for is_single, name in ((True, "single pictures"), (False, "sheets")):
        half = [case for case in cases if (case.source.kind == "single") == is_single]
        counts = Counter(map(outcome_of, half, network.scores_of(models, half)))
        print(len(half), name)
        for (verdict, is_right), count in sorted(counts.items()):
            print(f"    {verdict}, {'right' if is_right else 'wrong'}: {count} ({count / len(half):.1%})")


if __name__ == "__main__":
    program, corpus = map(Path, sys.argv[1:])
    pictures = labelled(corpus)
    cases = all_cases(program, pictures)
    seen = [case for case in cases if not case.is_kept_back]
    unseen = [case for case in cases if case.is_kept_back and case.origin == "real"]
    trial = [network.fit(seen, seed) for seed in range(NETWORKS)]
    scale = best_scale(trial, unseen)
    print_verdicts(scaled(trial, scale), unseen)
    write_weights(scaled([network.fit(cases, seed) for seed in range(NETWORKS)], scale), digest_of(pictures))
