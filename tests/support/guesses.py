"""Generated pictures for cell detection to guess at."""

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


def save_doubtful(path):
    """Saves some sheet of several frames whose cell is unknown to detection, whatever its weights are."""
    for candidate, grid in generated(500):
        if math.prod(Image.open(candidate).size) < 4 * grid.w * grid.h:
            continue
        told = celmill("inspect", candidate).stderr
        if "it may be" in told and not any(word in told for word in ("islands", "margin", "spacing", "one frame")):
            return write(path, candidate.read_bytes())


def save_perhaps_a_sheet(path):
    """Saves some picture that detection leaves whole, though it may have a grid."""
    for candidate, _ in generated(500):
        if "but it may be a sheet of" in celmill("inspect", candidate).stderr:
            return write(path, candidate.read_bytes())
