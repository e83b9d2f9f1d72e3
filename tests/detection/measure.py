"""Measures cell detection, for docs/detection.md. `./dev fit` runs it.

    measure.py CORPUS FOLDER

CELMILL must name celmill_held_out, which reads each picture with the weights in FOLDER that were fitted without it.
"""

import json
import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict, namedtuple
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.measure import heading, row  # noqa: E402
from detection import sheets  # noqa: E402
from detection.labelled import Grid, grid_of, is_same_grid, labelled  # noqa: E402
from support.tool import celmill, inspect, read_table, write  # noqa: E402

Outcome = namedtuple("Outcome", "is_exact is_warned offers_islands confidence")


def real(corpus):
    tables = [corpus / part / "truth.tsv" for part in ("grids", "sheets")]
    return [(table.parent / each["file"], grid_of(each)) for table in tables for each in read_table(table)]


def own_words(corpus):
    """The name that each picture has in its repository, less the digits, which may state its cell."""
    tables = [corpus / part / "truth.tsv" for part in ("grids", "sheets")]
    return {
        table.parent / each["file"]: re.sub(r"\d", "", Path(each["path"]).stem) or "picture"
        for table in tables
        for each in read_table(table)
    }


def generated(count):
    """Other pictures than those that the weights were fitted to."""
    rng = random.Random(2)
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(count):
            picture, (w, h, margin, spacing) = sheets.generated(rng)
            picture.save(path := Path(folder) / "picture.png")
            yield path, Grid(w, h, margin, margin, spacing, spacing)


def save_doubtful(path):
    """Saves some picture of which detection is unsure, whatever its weights are."""
    for candidate, _ in generated(500):
        told = celmill("inspect", candidate).stderr
        if "it may be" in told and not any(word in told for word in ("islands", "margin", "spacing", "one frame")):
            return write(path, candidate.read_bytes())


def grid_in(sprite):
    margin, spacing = sprite["margin"], sprite["spacing"]
    return Grid(
        sprite["w"], sprite["h"], margin, sprite.get("margin_y", margin), spacing, sprite.get("spacing_y", spacing)
    )


def outcomes_of(art, grids, *flags):
    """Reads `art` in one run. `grids` has the true grid of each file that is to be judged, or None if it has none."""
    result = celmill("inspect --json", art, *flags)
    doubts = {line.split(": warning")[0]: line for line in result.stderr.splitlines() if "[cell-guess]" in line}
    sprites = {file: sprite for sprite in json.loads(result.stdout)["sprites"].values() for file in sprite["files"]}
    for path, grid in grids.items():
        sprite = sprites[str(path)]
        doubt = "".join(doubts.get(file, "") for file in sprite["files"])
        is_exact = bool(grid and is_same_grid(grid_in(sprite), grid, Image.open(path).size))
        yield Outcome(is_exact, bool(doubt), "lie apart" in doubt, (sprite.get("guess") or {}).get("confidence"))


def outcome_of(path, grid, stem="picture"):
    """Of the picture alone, by default under a name that tells nothing."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(path, Path(folder) / f"{stem}{path.suffix}")
        return next(outcomes_of(copy, {copy: grid}))


def tally_of(outcomes):
    counts = Counter()
    for is_exact, is_warned, *_ in outcomes:
        counts.update(all=1, exact=int(is_exact), exact_warned=int(is_exact and is_warned))
        counts.update(wrong_unwarned=int(not is_exact and not is_warned))
    return SimpleNamespace(**counts)


def tally(cases):
    return tally_of(outcome_of(path, grid) for path, grid in cases)


def game_outcomes(game):
    """Of the sprites that the game's truth.json lists, when its whole art folder is read with no project file."""
    truth = json.loads((game / "truth.json").read_text())
    flags = [word for glob in truth.get("exclude", []) for word in ("--exclude", glob)]
    listed = inspect(*(f"--sprite={name}" for name in truth["sprites"]), "--project", game / "truth.json").values()
    return list(outcomes_of(game / "art", {Path(each["files"][0]): grid_in(each) for each in listed}, *flags))


def packs(corpus):
    """The expected sprites that come out with another size or count, and how many are expected."""
    rows = [each for each in read_table(corpus / "packs/expected.tsv") if each["from"] != "atlas"]
    found = {}
    for pack in {each["pack"] for each in rows}:
        for sprite in inspect(corpus / "packs" / pack).values():
            found.update(dict.fromkeys(sprite["files"], (sprite["w"], sprite["h"], len(sprite["frames"]))))
    outcomes = [(each, found.get(str(corpus / "packs" / each["pack"] / each["first_file"]))) for each in rows]
    wrong = [(each["sprite"], got) for each, got in outcomes if got != (*grid_of(each)[:2], int(each["frames"]))]
    return wrong, len(rows)


def share(part, whole):
    return f"{part} ({100 * part / max(1, whole):.1f}%)"


def tally_row(name, outcomes):
    counts = tally_of(outcomes)
    row(
        name,
        counts.all,
        share(counts.exact, counts.all),
        share(counts.wrong_unwarned, counts.all),
        share(counts.exact_warned, counts.exact),
    )


def report(corpus, folds):
    def hold_out(picture):
        os.environ["CELMILL_WEIGHTS"] = str(folds / f"{picture.fold}.weights")

    pictures, stems, found = labelled(corpus), own_words(corpus), defaultdict(list)
    for each in pictures:
        hold_out(each)
        if each.part in ("grids", "sheets"):
            outcome = outcome_of(each.path, each.grid)
            for group in ("all", each.kind.replace("vstrip", "strip"), "gaps" if any(each.grid[2:]) else "no gaps"):
                found[group].append(outcome)
            found["named"].append(outcome_of(each.path, each.grid, stems[each.path]))
        elif each.part in ("animations", "loose"):
            found[each.part].append(outcome_of(each.path, None if each.rects else each.grid))

    heading("pictures", "number", "exact", "wrong with no warning", "`cell-guess` on a right answer")
    for group in ("all", "named", "single", "strip", "grid", "tiles", "gaps", "animations"):
        tally_row(group, found[group])
    for game in sorted(corpus.glob("games/*")):
        # A game with no label of its own is in no fit.
        hold_out(next((each for each in pictures if game in each.path.parents), pictures[0]))
        tally_row(f"{game.name}, as a folder", game_outcomes(game))

    heading("pictures", "number", "islands offered")
    for group in ("loose", "single", "all"):
        row(group, len(found[group]), share(sum(each.offers_islands for each in found[group]), len(found[group])))

    heading("said to be", "pictures", "mean", "right")
    for least, most in ((0, 49), (50, 69), (70, 89), (90, 94), (95, 98), (99, 99), (90, 99)):
        band = [each for each in found["all"] if least <= each.confidence <= most and not each.offers_islands]
        mean = sum(each.confidence for each in band) / max(1, len(band))
        row(
            f"{least} to {most}% sure", len(band), f"{mean:.0f}%", share(sum(each.is_exact for each in band), len(band))
        )


if __name__ == "__main__":
    report(*(Path(argument).resolve() for argument in sys.argv[1:]))
