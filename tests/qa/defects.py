"""Defects to plant in sound animations. They know nothing of how the rules look for them."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from support.art import save, sheet


@dataclass(frozen=True)
class Art:
    """One animation, with every frame of its sprite."""

    name: str
    frames: list[Image.Image]
    order: list[int]
    mode: str
    at: int  # the entry that gets the defect: an inner one, if there are any
    misnumbered: dict[int, list[str]] = field(default_factory=dict)  # what stands for an entry's number in a series
    cell_width: int | None = None  # if the sheet is to be cut wrongly

    @property
    def frame(self) -> Image.Image:
        return self.frames[self.order[self.at]]

    def redrawn(self, picture: Image.Image) -> "Art":
        return replace(self, frames=[picture if i == self.order[self.at] else f for i, f in enumerate(self.frames)])

    def with_copy(self, entry: int, place: int) -> "Art":
        order = [*self.order[:place], len(self.frames), *self.order[place:]]
        return replace(self, frames=[*self.frames, self.frames[self.order[entry]]], order=order, at=place)

    def save_series(self, stem: Path) -> dict[str, Any]:
        """A file for each entry, as an export gives them. Returns its section of the project file."""
        for entry, frame in enumerate(self.order):
            for number in self.misnumbered.get(entry, [str(entry + 1)]):
                save(f"{stem}_{number}.png", self.frames[frame], compress_level=1)
        return {"mode": self.mode}

    def save_sheet(self, stem: Path) -> dict[str, Any]:
        """A strip of the frames that it plays, in the order that the game wrote."""
        used = sorted(set(self.order))
        save(f"{stem}.png", sheet([self.frames[frame] for frame in used]), compress_level=1)
        cell = f"{self.cell_width or self.frame.width}x{self.frame.height}"
        played = {"frames": [used.index(frame) for frame in self.order], "mode": self.mode}
        return {"cell": cell} if self.cell_width else {"cell": cell, "animations": {self.name: played}}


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
    return art.redrawn(Image.new("RGBA", art.frame.size)) if len(art.order) > 2 and art.frame.getbbox() else None


def repeated_frame(rng: random.Random, art: Art) -> Art | None:
    return art.with_copy(art.at - 1, art.at)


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


def cut_through(rng: random.Random, art: Art) -> Art | None:
    """A cell for one frame more or fewer, or half the true one, that parts a figure."""
    frames = [art.frames[frame] for frame in sorted(set(art.order))]
    w, count = art.frame.width, len(frames)
    wrong = [w * count // other for other in (count - 1, count + 1, count + 2, 2 * count) if w * count % other == 0]
    ink = np.array(sheet(frames).getchannel("A")) > 0
    wrong = [width for width in wrong if width >= 3 and (ink[:, width - 1 : -1 : width] & ink[:, width::width]).any()]
    return replace(art, cell_width=rng.choice(wrong)) if wrong and is_cut_out(art.frame) else None


@dataclass(frozen=True)
class Defect:
    plant: Callable[[random.Random, Art], Art | None]
    forms: tuple[str, ...] = ("sheet", "series")

    @property
    def rule(self) -> str:
        return self.plant.__name__.replace("_", "-")


DEFECTS = [
    Defect(frame_gap, ("series",)),
    Defect(duplicate_number, ("series",)),
    Defect(size_mismatch, ("series",)),
    Defect(cut_through, ("sheet",)),
    Defect(blank_frame),
    Defect(repeated_frame),
    Defect(loop_seam),
    Defect(jitter),
    Defect(stray_pixel),
]
