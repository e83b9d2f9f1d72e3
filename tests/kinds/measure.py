"""Measures the guess of a sprite's kind: python3 tests/kinds/measure.py CORPUS"""

import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.tool import inspect, read_table  # noqa: E402

# The corpus says which sheets are tile sets, and which ones a game animates. These are model-labelled, from the
# pictures; any other sheet is an animation.
LABELS = {
    "tiles": "g014 g028 g032 g090 g112 g146 g151 g171 g243 g256 g268 g275 g289 g312 g332 g338 g357 g371 g385 g388 "
    "s030 s043 s048 s062 s070",
    "font": "g005 g063 g065 g122 g216 g297",
    "set": "g024 g047 g062 g094 g104 g106 g109 g169 g179 g196 g201 g202 g211 g226 g240 g249 g277 g281 g284 g292 g294 "
    "g306 g310 g311 g325 g329 g343 g353 g370 s004 s009 s042 s061",
    # Two states of a button, say, which could be either.
    "unclear": "g027 g066 g083 g110 g142 g145 g164 g168 g217 g218 g230 g250 g251 g260 g285 g291 g304 g314 g351 g380 "
    "s013 s029 s033 s037",
}


def labelled(corpus):
    """Each sheet's file, its row of the corpus's table, and its kind."""
    labels = {name: kind for kind, names in LABELS.items() for name in names.split()}
    for folder in ("grids", "sheets", "animations"):
        for row in read_table(corpus / folder / "truth.tsv"):
            kind = labels.get(Path(row["file"]).stem, "tiles" if row.get("kind") == "tiles" else "animation")
            if row.get("kind") != "single" and kind != "unclear":
                yield corpus / folder / row["file"], row, kind


def guesses(corpus, named):
    """The repository, kind and guess of each sheet, read with its true cell, under its own name or a neutral one."""
    for path, row, kind in labelled(corpus):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copy(path, Path(folder) / f"{Path(row['path']).stem if named else 'a'}.png")
            grid = f"--cell {row['cell_w']}x{row['cell_h']} --margin {row.get('margin', 0)}"
            for sprite in inspect(f"{grid} --spacing {row.get('spacing', 0)}", copy, status=None).values():
                yield row["repo"], kind, sprite["kind"]


def report(cases):
    counts = Counter((kind, guess) for _, kind, guess in cases)
    kinds = ("animation", "tiles", "font", "set")
    print(f"{'is, guessed':12}", *(f"{kind:>9}" for kind in kinds))
    for kind in kinds:
        print(f"{kind:12}", *(f"{counts[kind, guess]:9}" for guess in kinds))
    by_repository = defaultdict(list)
    for repository, kind, guess in cases:
        by_repository[repository].append(kind == guess)
    mean = sum(sum(each) / len(each) for each in by_repository.values()) / len(by_repository)
    right = sum(counts[kind, kind] for kind in kinds)
    print(f"right: {right} of {len(cases)}; mean of {len(by_repository)} repositories: {mean:.1%}")


if __name__ == "__main__":
    for is_named in (True, False):
        print("under their own names" if is_named else "by their pixels alone")
        report(list(guesses(Path(sys.argv[1]), is_named)))
