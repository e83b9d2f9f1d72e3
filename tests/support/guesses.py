"""Generated pictures for cell detection to guess at."""

import functools
import math
import random
import tempfile
from pathlib import Path

from detection import sheets
from detection.labelled import Grid
from PIL import Image
from support.tool import celmill, write


def generated(count):
    """Other pictures than those that the weights were fitted to."""
    rng = random.Random(2)
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(count):
            picture, (w, h, margin, spacing) = sheets.generated(rng)
            picture.save(path := Path(folder) / "picture.png")
            yield path, Grid(w, h, margin, margin, spacing, spacing)


@functools.cache
def doubtful_sheet():
    """The PNG of some sheet of several frames whose cell is unknown to detection, whatever its weights are."""
    for candidate, grid in generated(500):
        if math.prod(Image.open(candidate).size) < 4 * grid.w * grid.h:
            continue
        result = celmill("inspect", candidate)
        if "or {}x{}".format(*Image.open(candidate).size) in result.stdout:
            continue
        told = result.stderr
        if "it may be" in told and not any(word in told for word in ("islands", "margin", "spacing", "one frame")):
            return candidate.read_bytes()


@functools.cache
def perhaps_a_sheet():
    """The PNG of some picture that detection leaves whole, though it may have a grid."""
    for candidate, _ in generated(500):
        if "but it may be a sheet of" in celmill("inspect", candidate).stderr:
            return candidate.read_bytes()


def save_doubtful(path):
    return write(path, doubtful_sheet())


def save_perhaps_a_sheet(path):
    return write(path, perhaps_a_sheet())
