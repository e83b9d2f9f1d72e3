"""The pictures whose grids are known.

Some are in the corpus. The rest are listed in labels.tsv, and lie in the checkouts of support/repositories.py. A row
that names no repository is from the one above it. Its digest is the start of the file's ID in Git.

A repository gives at most 90 pictures, and `aside` has none that `tune` also has. A Godot or Unity project labels a
picture through celmill's readers, if every use of it agrees:

- single, if it is shown whole, unless its file is named as a sheet;
- a grid, if columns and rows, a tile size or even rectangles are stated, unless it is one picture laid as tiles, or
  has art outside the grid;
- islands, if it has five or more unequal rectangles that no grid separates.

In 100 random labels of `tune`, a model found none plainly wrong, and three that it could not confirm. The 497 pictures
from the firmware of small screens are model-labelled.
"""

import hashlib
import json
from collections import namedtuple
from pathlib import Path

import numpy as np
from PIL import Image
from support.repositories import repositories
from support.tool import read_table

ISLANDS = "islands"

Grid = namedtuple("Grid", "w h margin_x margin_y spacing_x spacing_y", defaults=(0, 0, 0, 0))
# `grid` is ISLANDS for a sheet that has none, and `rects` then has its figures.
Labelled = namedtuple("Labelled", "part path repo kind grid rects", defaults=[None])


def pixels_of(path):
    pixels = np.array(Image.open(path).convert("RGBA"))
    pixels[pixels[..., 3] == 0] = 0
    return pixels


def grid_of(row):
    margin, spacing = int(row.get("margin", 0)), int(row.get("spacing", 0))
    return Grid(int(row["cell_w"]), int(row["cell_h"]), margin, margin, spacing, spacing)


def is_same_grid(found, grid, size):
    """`found` may be an array of grids. The spacing is nothing to a direction with room for one cell."""
    found, grid = np.asarray(found), np.array(grid)
    is_lone = grid[2:4] + 2 * grid[:2] + grid[4:] > size
    return ((found == grid) | [False, False, False, False, *is_lone]).all(-1)


def of_corpus(corpus):
    for part in ("grids", "sheets", "animations"):
        for row in read_table(corpus / part / "truth.tsv"):
            yield Labelled(part, corpus / part / row["file"], row["repo"], row.get("kind", "grid"), grid_of(row))
    for row in read_table(corpus / "loose/truth.tsv"):
        rects = [tuple(map(int, rect.split(","))) for rect in row["rects"].split(";")]
        yield Labelled("loose", corpus / "loose" / row["file"], row["repo"], ISLANDS, ISLANDS, rects)

    sources = read_table(corpus / "SOURCES.tsv")

    def repo_of(path):
        name = str(path.relative_to(corpus))
        near = [row for row in sources if row["folder"].split("/")[:2] == name.split("/")[:2]]
        return next((row for row in near if name.startswith(row["folder"])), near[0])["repo"]

    for row in read_table(corpus / "packs/expected.tsv"):
        path = corpus / "packs" / row["pack"] / row["first_file"]
        if row["from"] in ("single", "series"):
            yield Labelled("packs", path, repo_of(path), "single", Grid(*Image.open(path).size))
        elif row["from"] != "atlas":
            yield Labelled("packs", path, repo_of(path), "grid", grid_of(row))
    for truth in sorted(corpus.glob("games/*/truth.json")):
        for name, section in json.loads(truth.read_text())["sprites"].items():
            if "cell" in section and (path := truth.parent / "art" / f"{name}.png").exists():
                grid = Grid(*map(int, section["cell"].split("x")))
                yield Labelled(
                    "games", path, repo_of(path), "single" if grid[:2] == Image.open(path).size else "grid", grid
                )


def listed(part):
    """No picture is listed twice, or is in the corpus too."""
    sources, repo = {each.name: each for each in repositories(part)}, None
    for row in read_table(Path(__file__).with_name("labels.tsv")):
        repo = row["repo"] or repo
        if repo not in sources:
            continue
        path = sources[repo].checkout / row["path"]
        content = path.read_bytes()
        if not hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest().startswith(row["digest"]):
            raise ValueError(f"{path} is not the file that was labelled: check out {sources[repo].commit}")
        kind, *words = row["label"].split()
        numbers = [tuple(map(int, word.split(","))) for word in words]
        grid, rects = (ISLANDS, numbers) if kind == ISLANDS else (Grid(*numbers[0]), None)
        yield Labelled(part, path, repo, kind, grid, rects)


def labelled(corpus):
    """All that may be fitted to."""
    return [*of_corpus(corpus), *listed("tune")]


def digest_of(pictures):
    """Of the files and their labels."""
    digest = hashlib.sha256()
    for each in pictures:
        digest.update(each.path.read_bytes() + repr((each.repo, each.grid, each.rects)).encode())
    return digest.hexdigest()[:16]
