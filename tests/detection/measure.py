"""Measures cell detection, and how whole packs come out: python3 tests/detection/measure.py CORPUS"""

import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from detection import sheets  # noqa: E402
from support.tool import celmill, inspect, read_table, write  # noqa: E402


def grid_of(row):
    return tuple(int(row[key]) for key in ("cell_w", "cell_h", "margin", "spacing"))


def real(corpus):
    return [(corpus / "sheets" / row["file"], grid_of(row)) for row in read_table(corpus / "sheets/truth.tsv")]


def generated(count):
    """Other pictures than those that the weights were fitted to."""
    rng = random.Random(2)
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(count):
            picture, grid = sheets.generated(rng)
            picture.save(path := Path(folder) / "picture.png")
            yield path, grid


def save_doubtful(path):
    """Saves some picture of which detection is unsure, whatever its weights are."""
    for candidate, _ in generated(500):
        if "cell-guess" in celmill("inspect", candidate).rules:
            return write(path, candidate.read_bytes())


def tally(cases):
    """Each picture is read alone."""
    counts = Counter()
    for path, grid in cases:
        result = celmill("inspect --json", path)
        [sprite] = json.loads(result.stdout)["sprites"].values()
        is_exact, is_warned = (
            (sprite["w"], sprite["h"], sprite["margin"], sprite["spacing"]) == grid,
            "cell-guess" in result.rules,
        )
        w, h = Image.open(path).size
        usual = (min(w, h),) * 2 if max(w, h) % min(w, h) == 0 else (w, h)
        counts.update(all=1, exact=int(is_exact), exact_warned=int(is_exact and is_warned))
        counts.update(wrong_unwarned=int(not is_exact and not is_warned), square_rule=int(grid == (*usual, 0, 0)))
    return SimpleNamespace(**counts)


def packs(corpus):
    """The expected sprites that come out with another size or count, and how many are expected."""
    rows = [row for row in read_table(corpus / "packs/expected.tsv") if row["from"] != "atlas"]
    found = {}
    for pack in {row["pack"] for row in rows}:
        for sprite in inspect(corpus / "packs" / pack).values():
            found.update(dict.fromkeys(sprite["files"], (sprite["w"], sprite["h"], len(sprite["frames"]))))
    outcomes = [(row, found.get(str(corpus / "packs" / row["pack"] / row["first_file"]))) for row in rows]
    wrong = [(row["sprite"], got) for row, got in outcomes if got != (*grid_of(row)[:2], int(row["frames"]))]
    return wrong, len(rows)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    print("all sheets:", vars(tally(real(corpus))))
    print("held out:  ", vars(tally(real(corpus)[3::4])))
    print("generated: ", vars(tally(generated(500))))
    print("packs: wrong, of how many:", *packs(corpus))
