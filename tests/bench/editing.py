"""Times the editor in Chromium, on 1,000 sheets whose cells are all guessed, and on ten times as many.

The first screen is timed from the start of loading until the list and a sheet are drawn, with the plans already made. A
drag is timed from the pointer's event to the repaint with the library's cells, while other sprites are being checked.
"""

import statistics
import time
from pathlib import Path

import numpy as np
from bench.measure import WORK, generated, heading, row
from support.art import blob, save, sheet
from support.browser import in_browser
from support.editor import Editor

SHEETS = 1000
CELL, COLUMNS, ROWS = 32, 8, 4


def guessed_sheets(rng: np.random.Generator, folder: Path, count: int) -> None:
    figures = [blob(seed, (CELL, CELL)) for seed in range(200)]
    for index in range(count):
        name = "".join(chr(ord("a") + int(digit)) for digit in f"{index:03}")
        frames = [figures[each] for each in rng.integers(len(figures), size=COLUMNS * ROWS)]
        save(folder / name[0] / f"{name}.png", sheet(frames, COLUMNS))


def report(shrink: int) -> None:
    for scale in (1, 10):
        report_on(SHEETS // shrink * scale)


def report_on(count: int) -> None:
    with Editor(generated(guessed_sheets, count), "--project", WORK / "unsaved.json") as editor:
        start = time.perf_counter()
        assert len(editor.ask("list")["items"]) == count
        plans = (time.perf_counter() - start) * 1000
        drag = [[CELL + step, CELL + step] for step in range(3, 43, 2)]
        *opened, moves = in_browser(
            "editor.js", [*[("timeToOpen", editor.address)] * 5, ("timesToAnswer", [CELL, CELL], *drag)]
        )
    assert len(moves) >= len(drag) // 2
    heading(f"the editor, on {count:,} sheets", "median, ms", "worst, ms")
    row("planning them", f"{plans:.0f}", "")
    for what, times in [
        ("from the plans to the first screen", opened),
        ("from a move of the grid to its cells", moves),
    ]:
        row(what, f"{statistics.median(times):.0f}", f"{max(times):.0f}")
