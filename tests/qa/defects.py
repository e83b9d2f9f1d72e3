"""Defects to plant in shipped animations. They know nothing of how the rules look for them."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PIL import Image
from qa.forms import (
    Art,
    godot_files,
    godot_hframes,
    godot_regions,
    named_strip,
    series,
    strip,
    unity_files,
    unity_slices,
)
from support.art import sheet


def shifted(frame: Image.Image, dx: int, dy: int) -> Image.Image:
    moved = Image.new("RGBA", frame.size)
    moved.paste(frame, (dx, dy))
    return moved


def is_cut_out(frame: Image.Image) -> bool:
    return frame.getchannel("A").getextrema()[0] == 0 and frame.getbbox() is not None


# Each gives the art with its defect, or nothing if the art has no room for it.
def frame_gap(rng: random.Random, art: Art) -> Art | None:
    return replace(art, misnumbered={art.at: []}) if len(art.order) > 2 else None


def duplicate_number(rng: random.Random, art: Art) -> Art | None:
    return replace(art, misnumbered={art.at: [f"{art.at + 1}", f"00{art.at + 1}"]})


def size_mismatch(rng: random.Random, art: Art) -> Art | None:
    return art.redrawn(art.frame.crop((0, 0, art.frame.width + rng.choice([-1, 1, 2]), art.frame.height)))


def blank_frame(rng: random.Random, art: Art) -> Art | None:
    """Where frames are blank already, one more is no defect."""
    is_drawn = len(art.order) > 2 and all(frame.getbbox() for frame in art.frames)
    return art.redrawn(Image.new("RGBA", art.frame.size)) if is_drawn else None


def repeated_frame(rng: random.Random, art: Art) -> Art | None:
    """Where pictures are held already, one more copy is timing."""
    pictures = [art.frames[frame].tobytes() for frame in art.order]
    return None if any(a == b for a, b in pairwise(pictures)) else art.with_copy(art.at - 1, art.at)


def loop_seam(rng: random.Random, art: Art) -> Art | None:
    """Where the loop already rests on its first picture, one more copy is no defect."""
    first, second, last = (art.frames[art.order[entry]].tobytes() for entry in (0, 1, -1))
    return art.with_copy(0, len(art.order)) if art.mode == "loop" and first not in (second, last) else None


def jitter(rng: random.Random, art: Art) -> Art | None:
    """In idles, walks and runs, by a quarter of the figure's longer side and 4 pixels at least. It goes a way that
    loses none of the figure if there is one, and otherwise over the cell's edge."""
    if art.mode == "once" or not re.search("idle|stand|walk|run", art.name.lower()) or not is_cut_out(art.frame):
        return None
    left, top, right, bottom = art.frame.getbbox()
    far = max(4, round(max(right - left, bottom - top) / 4))
    room = {(-far, 0): left, (0, -far): top, (far, 0): art.frame.width - right, (0, far): art.frame.height - bottom}
    ways = [way for way, space in room.items() if space >= far] or list(room)
    return art.redrawn(shifted(art.frame, *rng.choice(ways)))


def stray_pixel(rng: random.Random, art: Art) -> Art | None:
    """At least 5 pixels from the figure, in that frame and the two beside it."""
    ink = sum(np.array(art.frames[frame].getchannel("A")) > 0 for frame in art.order[art.at - 1 : art.at + 2])
    places = [(rng.randrange(ink.shape[1]), rng.randrange(ink.shape[0])) for _ in range(200)]
    free = [(x, y) for x, y in places if not ink[max(0, y - 4) : y + 5, max(0, x - 4) : x + 5].any()]
    if not free:
        return None
    frame = art.frame.copy()
    frame.putpixel(free[0], (255, 255, 255, 255))
    return art.redrawn(frame)


def wrong_cell(rng: random.Random, art: Art) -> Art | None:
    """A cell for one frame more or fewer, or half the true one, that parts a figure."""
    (w, h), count = art.cell, len(art.frames)
    wrong = [w * count // other for other in (count - 1, count + 1, count + 2, 2 * count) if w * count % other == 0]
    ink = np.array(sheet(art.frames).getchannel("A")) > 0
    wrong = [width for width in wrong if width >= 3 and (ink[:, width - 1 : -1 : width] & ink[:, width::width]).any()]
    return replace(art, stated_cell=(rng.choice(wrong), h)) if wrong and is_cut_out(art.frame) else None


def frame_deleted(rng: random.Random, art: Art) -> Art | None:
    return replace(art, lost=art.order[art.at])


def sheet_lost_a_frame(rng: random.Random, art: Art) -> Art | None:
    return replace(art, exported=[frame for frame in art.frames if frame is not art.frame])


def sheet_gained_a_frame(rng: random.Random, art: Art) -> Art | None:
    """Only under `hframes`. Rectangles would still each hold a frame, and nothing would look wrong."""
    return replace(art, exported=[*art.frames, art.frame.transpose(Image.FLIP_LEFT_RIGHT)])


def canvas_grown(rng: random.Random, art: Art) -> Art | None:
    """Each cell gains an eighth or a quarter on every side."""
    (w, h), part = art.cell, rng.choice([4, 8])
    x, y = max(1, w // part), max(1, h // part)
    return replace(art, exported=[frame.crop((-x, -y, w + x, h + y)) for frame in art.frames])


def sheet_halved(rng: random.Random, art: Art) -> Art | None:
    return replace(art, exported=[frame.reduce(2) for frame in art.frames])


def flattened(art: Art, colour: str) -> Art | None:
    """A tenth of the sheet must have been clear, or the colour could hardly be seen."""
    if (np.array(sheet(art.frames).getchannel("A")) == 0).mean() < 0.1:
        return None
    return replace(art, frames=[sheet([frame], ground=colour) for frame in art.frames])


def on_white(rng: random.Random, art: Art) -> Art | None:
    """Only beside clear siblings, since a picture alone may be meant to be white."""
    return flattened(art, "white") if any(is_cut_out(each.frame) for each in art.siblings) else None


def one_frame_on_white(rng: random.Random, art: Art) -> Art | None:
    white = flattened(art, "white")
    return white and art.redrawn(white.frame)


def on_key_colour(rng: random.Random, art: Art) -> Art | None:
    return flattened(art, rng.choice(["magenta", "magenta", "lime", "cyan"]))


def enlarged(rng: random.Random, art: Art) -> Art:
    factor = rng.choice([2, 3, 4])
    size = factor * art.frame.width, factor * art.frame.height
    return replace(art, frames=[frame.resize(size, Image.NEAREST) for frame in art.frames])


def larger_than_its_cell(rng: random.Random, art: Art) -> Art | None:
    return replace(enlarged(rng, art), stated_cell=art.cell)


def larger_than_its_siblings(rng: random.Random, art: Art) -> Art | None:
    return enlarged(rng, art) if art.siblings and all(each.cell == art.cell for each in art.siblings) else None


def one_frame_larger(rng: random.Random, art: Art) -> Art | None:
    return art.redrawn(enlarged(rng, art).frame)


@dataclass(frozen=True)
class Defect:
    rule: str
    plant: Callable[[random.Random, Art], Art | None]
    forms: tuple[Callable, ...] = (strip, series)
    also: tuple[str, ...] = ()  # other rules whose warning describes this fault
    has_siblings: bool = False  # whether they are saved beside it


MISCUT = ("stale-slice", "cut-through", "missing-frame")
RECTANGLES = (godot_regions, unity_slices)
DEFECTS = [
    Defect("frame-gap", frame_gap, (series,)),
    Defect("duplicate-number", duplicate_number, (series,)),
    Defect("size-mismatch", size_mismatch, (series,)),
    Defect("cut-through", wrong_cell, (strip,)),
    Defect("blank-frame", blank_frame, (strip, series, godot_regions)),
    Defect("repeated-frame", repeated_frame, (strip, series, godot_regions)),
    Defect("loop-seam", loop_seam, (strip, series, godot_regions)),
    Defect("jitter", jitter, (strip, series, godot_regions)),
    Defect("stray-pixel", stray_pixel, (strip, series, godot_regions)),
    Defect("missing-frame", frame_deleted, (godot_files, godot_hframes, unity_files, *RECTANGLES)),
    Defect("stale-slice", sheet_lost_a_frame, (godot_hframes, *RECTANGLES), MISCUT),
    Defect("stale-slice", sheet_gained_a_frame, (godot_hframes,), MISCUT),
    Defect("stale-slice", canvas_grown, RECTANGLES, MISCUT),
    Defect("stale-slice", sheet_halved, RECTANGLES, MISCUT),
    Defect("lost-transparency", on_white, has_siblings=True),
    Defect("lost-transparency", one_frame_on_white, (series,)),
    Defect("lost-transparency", on_key_colour),
    Defect("wrong-scale", larger_than_its_cell, (strip, named_strip, *RECTANGLES), MISCUT),
    Defect("wrong-scale", larger_than_its_siblings, has_siblings=True),
    Defect("wrong-scale", one_frame_larger, (series,), ("size-mismatch",)),
]
