"""The scoring network of lib/celmill/detect/network.cpp, and its fitting.

A layer is a matrix whose last row is its offsets. `axis` makes hidden units of one direction's signals, and `joint`
turns those into that direction's share of the sheet's units. `sheet` adds the share of the sheet's own signals. The
score is the first of the sheet's units, plus the others, where they are positive, times `output`.
"""

from collections import defaultdict, namedtuple

import numpy as np
from detection.cases import shares_of
from scipy.sparse import csr_matrix

AXIS_UNITS, SHEET_UNITS = 32, 24
# How often each origin is drawn.
ORIGIN_SHARES = {"real": 0.45, "remixed": 0.4, "generated": 0.15}
STEPS, BATCH, RATE, DECAY, NOISE = 5000, 64, 0.008, 0.1, 0.3
RIVALS = 20

Batch = namedtuple("Batch", "axes pairs signals right starts lengths")


def batch_of(cases):
    lengths = np.array([len(case.pairs) for case in cases])
    axis_starts = np.cumsum([0] + [len(case.axes) for case in cases[:-1]])
    axes, pairs, signals, right = (
        np.concatenate([getattr(case, name) for case in cases]) for name in ("axes", "pairs", "signals", "right")
    )
    return Batch(
        axes, pairs + np.repeat(axis_starts, lengths)[:, None], signals, right, lengths.cumsum() - lengths, lengths
    )


def through(layer, inputs):
    return inputs @ layer[:-1] + layer[-1]


def forward(model, batch):
    hidden = np.maximum(0, through(model["axis"], batch.axes))
    shares = through(model["joint"], hidden)
    units = shares[batch.pairs[:, 0]] + shares[batch.pairs[:, 1]] + through(model["sheet"], batch.signals)
    np.maximum(0, units[:, 1:], out=units[:, 1:])
    return units @ model["output"], hidden, units


def chances(scores, batch):
    odds = np.exp(np.maximum(-60, scores - np.repeat(np.maximum.reduceat(scores, batch.starts), batch.lengths)))
    return odds / np.repeat(np.add.reduceat(odds, batch.starts), batch.lengths)


def slopes(model, batch):
    """Of the cross entropy of each picture's right candidates among the others."""

    def of_layer(inputs, errors):
        return np.vstack([inputs.T @ errors, errors.sum(0)])

    scores, hidden, units = forward(model, batch)
    chance = chances(scores, batch)
    of_right = np.repeat(np.add.reduceat(chance * batch.right, batch.starts), batch.lengths)
    # Some labels are wrong, so a picture whose label seems absurd pulls less.
    error = (chance - chance * batch.right / of_right) * (of_right + 1e-4) / (of_right + 0.004) / len(batch.starts)
    is_active = units > 0
    is_active[:, 0] = True
    of_units = np.outer(error, model["output"]) * is_active
    count = len(error)
    takes = csr_matrix(
        (np.ones(2 * count, np.float32), batch.pairs.ravel(), 2 * np.arange(count + 1)), (count, len(batch.axes))
    )
    of_shares = takes.T @ of_units
    return {
        "output": error @ units,
        "sheet": of_layer(batch.signals, of_units),
        "joint": of_layer(hidden, of_shares),
        "axis": of_layer(batch.axes, of_shares @ model["joint"][:-1].T * (hidden > 0)),
    }


def scores_of(models, cases):
    """For each case, the mean of the models' scores."""
    for start in range(0, len(cases), 32):
        batch = batch_of(cases[start : start + 32])
        yield from np.split(np.mean([forward(model, batch)[0] for model in models], 0), batch.starts[1:])


def with_best_rivals(case, scores):
    kept = np.argsort(-scores - 1000 * case.right)[:RIVALS]
    axes, pairs = np.unique(case.pairs[kept], return_inverse=True)
    return case._replace(
        axes=case.axes[axes], pairs=pairs.reshape(-1, 2), signals=case.signals[kept], right=case.right[kept]
    )


def chances_of_drawing(cases):
    origins = np.array([case.origin for case in cases])
    weights = np.ones(len(cases))
    weights[origins == "real"] = shares_of([case.source for case in cases if case.origin == "real"])
    for origin, share in ORIGIN_SHARES.items():
        weights[origins == origin] *= share / weights[origins == origin].sum()
    return weights / weights.sum()


def fit(cases, seed):
    """Adam, with weights kept small and noise on the signals, so that no unit can fit a single file."""
    cases = [case for case in cases if case.right.any() and len(case.right) > 1]
    rng, sample = np.random.default_rng(seed), batch_of(cases[::20])
    scales = {
        layer: (values.mean(0), np.maximum(0.2, values.std(0)))
        for layer, values in (("axis", sample.axes), ("sheet", sample.signals))
    }
    shapes = {
        "axis": (sample.axes.shape[1] + 1, AXIS_UNITS),
        "joint": (AXIS_UNITS + 1, SHEET_UNITS),
        "sheet": (sample.signals.shape[1] + 1, SHEET_UNITS),
        "output": SHEET_UNITS,
    }
    model = {name: rng.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
    noise = rng.normal(0, NOISE, 1 << 22).astype(np.float32)

    def blurred(values, mean, spread):
        start = rng.integers(len(noise) - values.size)
        return (values - mean) / spread + noise[start : start + values.size].reshape(values.shape)

    def for_plain_signals():
        plain = dict(model)
        for name, (mean, spread) in scales.items():
            weights = model[name][:-1] / spread[:, None]
            plain[name] = np.vstack([weights, model[name][-1] - mean @ weights])
        return plain

    means, squares, pruned = defaultdict(float), defaultdict(float), None
    for step, chosen in enumerate(rng.choice(len(cases), (STEPS, BATCH), p=chances_of_drawing(cases))):
        # Most candidates are soon seen to be hopeless, and it is enough to look at them now and then.
        if step == STEPS // 12:
            pruned = list(map(with_best_rivals, cases, scores_of([for_plain_signals()], cases)))
        batch = batch_of([(pruned if pruned and step % 12 else cases)[index] for index in chosen])
        batch = batch._replace(
            axes=blurred(batch.axes, *scales["axis"]), signals=blurred(batch.signals, *scales["sheet"])
        )
        rate = RATE * min(1, (step + 1) / 50) * (1 - step / STEPS)
        for name, slope in slopes(model, batch).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += max(0.01, 1 / (step + 1)) * (slope**2 - squares[name])
            model[name] -= rate * (means[name] / (np.sqrt(squares[name]) + 1e-8) + DECAY * model[name])
    return for_plain_signals()
