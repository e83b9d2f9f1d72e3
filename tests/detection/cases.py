"""What the weights are fitted to: each picture's candidates, their signals, and which of them are right."""

import random
import re
import subprocess
import zlib
from collections import Counter, defaultdict, namedtuple

import numpy as np
from detection import lettering, remix, screens, sheets
from detection.labelled import ISLANDS, Grid, is_same_grid, pixels_of
from support.tool import ROOT

DETECT = ROOT / "lib/celmill/detect"
AXIS_SIGNALS, SHEET_SIGNALS = (
    re.findall(r"^    (\w+),", body, re.MULTILINE)[:-1]
    for body in re.findall(r"enum Signal.*?};", (DETECT / "signals.h").read_text(), re.DOTALL)
)
REMIXED, GENERATED, RARE_LAYOUTS, SCREENS, TITLES, SKIES = 16_000, 2_000, 400, 600, 600, 100

# `pairs` has each candidate's two rows of `axes`. `near` marks those that are right, or have the right pitch.
# `source` is the labelled picture that it is, or was made of.
Case = namedtuple("Case", "origin is_kept_back axes pairs signals grids pitches right near source")


def cells_in(grids, size):
    """How many fit across and down."""
    cells, margins, spacings = np.split(np.asarray(grids), 3, -1)
    return (size - margins + spacings) // (cells + spacings)


def pitches_of(grids, size):
    """From one cell to the next, across and down. 0 for a direction with room for one cell."""
    cells, _, spacings = np.split(np.asarray(grids), 3, -1)
    return (cells + spacings) * (cells_in(grids, size) > 1)


def judged(origin, axes, pairs, signals, grids, grid, source):
    size, is_islands = grids[0, :2], signals[:, SHEET_SIGNALS.index("islands")] == 1
    pitches = pitches_of(grids, size)
    right = is_islands if grid == ISLANDS else is_same_grid(grids, grid, size) & ~is_islands
    near = right if grid == ISLANDS else (pitches == pitches_of(grid, size)).all(1) & ~is_islands
    is_kept_back = bool(source) and source.part == "tune" and zlib.crc32(source.repo.split("/")[0].encode()) % 5 < 2
    return Case(
        origin, is_kept_back, axes, pairs, signals, grids, pitches, right if right.any() else near, near, source
    )


class Measurer:
    def __init__(self, program):
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def read(self, rows, columns):
        return np.frombuffer(self.process.stdout.read(4 * rows * columns), np.float32).reshape(rows, columns)

    def case_of(self, origin, pixels, grid, source=None):
        size = pixels.shape[1::-1]
        self.process.stdin.write(np.int32(size).tobytes() + pixels.tobytes())
        self.process.stdin.flush()
        axis_count, count = self.read(1, 2)[0].astype(int)
        axes, rows = self.read(axis_count, len(AXIS_SIGNALS)), self.read(count, 8 + len(SHEET_SIGNALS))
        grids, pairs, signals = rows[:, :6].astype(np.int32), rows[:, 6:8].astype(np.int32), rows[:, 8:]
        return judged(origin, axes, pairs, signals, grids, grid, source)


def shares_of(pictures):
    """A repository's pictures are much alike, so that many of them count for little more than a few."""
    counts = Counter(each.repo for each in pictures)
    return [min(1, (8 / counts[each.repo]) ** 0.7) for each in pictures]


def remixes(rng, pictures, pixels):
    pictures = [each for each in pictures if pixels[each.path].size < 4 << 19]
    blocks = {
        each.path: remix.block_of(pixels[each.path], each.grid)
        for each in pictures
        if each.kind not in ("single", ISLANDS)
    }
    figures = defaultdict(list)
    for each in pictures:
        if each.rects:
            figures[each.repo].append([pixels[each.path][y : y + h, x : x + w] for x, y, w, h in each.rects])
        elif each.path in blocks and each.kind != "tiles":
            figures[each.repo].append(list(remix.drawn_cells(blocks[each.path])[:24]))

    def small(runs):
        return [figure for run in runs for figure in run if max(figure.shape) < 200][:60]

    # A sheet has more to give than a plain picture, and a tile set more again.
    gives = {"single": 0.12, "tiles": 2, ISLANDS: 5}
    weights = [share * gives.get(each.kind, 1) for each, share in zip(pictures, shares_of(pictures))]
    for each in rng.choices(pictures, weights, k=REMIXED):
        if each.kind == "single":
            made = remix.remixed_picture(rng, pixels[each.path])
        elif each.rects or (each.kind != "tiles" and rng.random() < 0.04):
            runs = rng.choices(figures[each.repo], k=rng.choice([1, 2, 4]))
            chosen = small(run[rng.randrange(len(run) // 2 + 1) :][: rng.randint(3, 40)] for run in runs)
            is_one = chosen and rng.random() < 0.25
            made = remix.alone(rng.choice(chosen)) if is_one else remix.scattered(rng, chosen)
        else:
            block = blocks[each.path]
            block = block[:, ::-1, :, ::-1] if rng.random() < 0.3 else block
            block = block.transpose(1, 0, 3, 2, 4) if each.kind == "tiles" and rng.random() < 0.3 else block
            made = remix.remixed_block(rng, block, each.kind == "tiles")
        if made and made[0].size:
            sheet, grid = made
            yield each, remix.on_a_ground(rng, sheet) if rng.random() < 0.06 else sheet, grid


def rare_layouts(rng):
    """Few labelled sheets have gaps, or no grid."""
    for _ in range(RARE_LAYOUTS):
        side, rows, columns = rng.choice([8, 16, 16, 24, 32]), rng.randint(2, 6), rng.randint(3, 8)
        tiles = np.array([np.array(tile) for tile in sheets.tiles(rng, (side, side), rows * columns)])
        yield remix.with_gaps(rng, tiles.reshape(rows, columns, side, side, 4))
        kind, count = rng.choice([sheets.figure, sheets.items]), rng.randint(6, 24)
        yield remix.scattered(rng, [np.array(kind(rng, sheets.cell_size(rng), 1)[0]) for _ in range(count)])


def all_cases(program, pictures):
    rng, measurer = random.Random(1), Measurer(program)
    pixels = {each.path: pixels_of(each.path) for each in pictures}
    cases = [measurer.case_of("real", pixels[each.path], each.grid, each) for each in pictures]
    cases += [measurer.case_of("remixed", *made, each) for each, *made in remixes(rng, pictures, pixels)]
    for _ in range(GENERATED):
        picture, (w, h, margin, spacing) = sheets.generated(rng)
        grid = Grid(w, h, margin, margin, spacing, spacing)
        cases.append(measurer.case_of("generated", np.array(picture), grid))
    cases += [measurer.case_of("generated", *made) for made in rare_layouts(rng) if made]
    cases += [measurer.case_of("generated", *remix.alone(lettering.title(rng))) for _ in range(TITLES)]
    cases += [measurer.case_of("generated", *remix.alone(np.array(sheets.specks(rng)))) for _ in range(SKIES)]
    cases += [measurer.case_of("generated", *remix.alone(screens.screen(rng))) for _ in range(SCREENS)]
    measurer.process.communicate()
    return cases
