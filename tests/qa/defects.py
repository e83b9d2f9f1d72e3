"""Plants defects in real packs and counts those that `check` finds: python3 tests/qa/defects.py CORPUS"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from detection.measure import grid_of  # noqa: E402
from detection.sheets import cells_of  # noqa: E402
from support.art import save, sheet  # noqa: E402
from support.tool import as_json, inspect, read_table  # noqa: E402

# Numbered files and sheets that are no animations, by a word in their names or in the corpus's note (model-labelled).
NOT_ANIMATED = ("variant", "not an animation", "tile", "font", "text", "terrain", "hud", "number", "badge")


def shifted(frame, dx, dy):
    moved = Image.new("RGBA", frame.size)
    moved.paste(frame, (dx, dy))
    return moved


def animations(corpus):
    """The frames of every animation of four or more."""
    read = {}
    for row in read_table(corpus / "packs/expected.tsv"):
        is_set = any(
            word in f"{row['sprite']} {row['note'].replace('frame number', '')}".lower() for word in NOT_ANIMATED
        )
        if row["from"] == "atlas" or int(row["frames"]) < 4 or is_set:
            continue
        pack = corpus / "packs" / row["pack"]
        if row["from"] == "series":
            read[pack] = read.get(pack) or {each["files"][0]: each["files"] for each in inspect(pack).values()}
            files = [file for file in read[pack][str(pack / row["first_file"])] if file.endswith(".png")]
            frames = [Image.open(file).convert("RGBA") for file in files]
        else:
            frames = cells_of(Image.open(pack / row["first_file"]).convert("RGBA"), grid_of(row))
        if len(frames) >= 4 and len({frame.size for frame in frames}) == 1:
            yield f"{row['pack']}/{row['sprite']}", frames[:16]


def is_cut_out(frame):
    return frame.getchannel("A").getextrema()[0] == 0


# Each takes the frames and an inner index, and gives the files to write; or nothing if the art has no room for it.
def numbered(frames):
    return {f"a_{index + 1}": frame for index, frame in enumerate(frames)}


def frame_gap(rng, frames, at):
    return {name: frame for name, frame in numbered(frames).items() if name != f"a_{at + 1}"}


def duplicate_number(rng, frames, at):
    return numbered(frames) | {f"a_00{at + 1}": frames[at]}


def size_mismatch(rng, frames, at):
    return numbered(frames) | {
        f"a_{at + 1}": frames[at].crop((0, 0, frames[at].width + rng.choice([-1, 1, 2]), frames[at].height))
    }


def blank_frame(rng, frames, at):
    return numbered(frames) | {f"a_{at + 1}": Image.new("RGBA", frames[at].size)}


def repeated_frame(rng, frames, at):
    return numbered([*frames[:at], frames[at - 1], *frames[at:]])


def loop_seam(rng, frames, at):
    """Where the loop already rests on its first picture, one more copy is no defect."""
    return frames[0].tobytes() != frames[-1].tobytes() and numbered([*frames, frames[0]])


def jitter(rng, frames, at):
    """By 3 pixels or a tenth of the figure, whichever is more, in a direction that loses none of it."""
    left, top, right, bottom = frames[at].getchannel("A").getbbox()
    far = max(3, round(max(right - left, bottom - top) / 10))
    room = {(-far, 0): left, (0, -far): top, (far, 0): frames[at].width - right, (0, far): frames[at].height - bottom}
    ways = [way for way, space in room.items() if space >= far]
    return ways and numbered(frames) | {f"a_{at + 1}": shifted(frames[at], *rng.choice(ways))}


def stray_pixel(rng, frames, at):
    """At least 5 pixels from the figure, in that frame and the two beside it."""
    ink = sum(np.array(frame.getchannel("A")) > 0 for frame in frames[at - 1 : at + 2])
    places = [(rng.randrange(ink.shape[1]), rng.randrange(ink.shape[0])) for _ in range(200)]
    free = [(x, y) for x, y in places if not ink[max(0, y - 4) : y + 5, max(0, x - 4) : x + 5].any()]
    if free:
        frame = frames[at].copy()
        frame.putpixel(free[0], (255, 255, 255, 255))
        return numbered(frames) | {f"a_{at + 1}": frame}


def cut_through(rng, frames, at):
    """A strip whose name gives a cell for one frame more or fewer, or half the true one, and so parts a figure."""
    (w, h), count = frames[0].size, len(frames)
    wrong = [w * count // other for other in (count - 1, count + 1, count + 2, 2 * count) if w * count % other == 0]
    ink = np.array(sheet(frames).getchannel("A")) > 0
    wrong = [width for width in wrong if width >= 3 and (ink[:, width - 1 : -1 : width] & ink[:, width::width]).any()]
    return wrong and is_cut_out(frames[0]) and {f"a_{rng.choice(wrong)}x{h}": sheet(frames)}


DEFECTS = [
    frame_gap,
    duplicate_number,
    size_mismatch,
    blank_frame,
    repeated_frame,
    loop_seam,
    jitter,
    stray_pixel,
    cut_through,
]


def plant(corpus, seed=1):
    """How many of each defect were planted, and the animations in which one was missed."""
    rng, planted, missed = random.Random(seed), Counter(), []
    for name, frames in animations(corpus):
        with tempfile.TemporaryDirectory() as folder:
            places = {}
            for defect in DEFECTS:
                rule, at = defect.__name__.replace("_", "-"), rng.randrange(1, len(frames) - 1)
                for stem, picture in (defect(rng, frames, at) or {}).items():
                    save(f"{folder}/{rule}/{Path(name).name}{stem[1:]}.png", picture, compress_level=1)
                    places[rule] = at
            findings = as_json("check", folder, status=None)["findings"]
            for rule, at in places.items():
                frames_named = [
                    each["frame"] for each in findings if each["rule"] == rule and each["sprite"].startswith(rule)
                ]
                planted[rule] += 1
                if not (at in frames_named if rule in ("blank-frame", "jitter", "stray-pixel") else frames_named):
                    missed.append((rule, name))
    return planted, missed


def untouched(corpus):
    """The warnings of `check` on the packs as they are, and the number of animations in them."""
    warnings, count = [], 0
    for pack in sorted(path for path in (corpus / "packs").iterdir() if path.is_dir()):
        findings = as_json("check --allow cell-guess", pack)["findings"]
        warnings += [each for each in findings if each["severity"] != "note"]
        count += sum(len(each["animations"]) for each in inspect(pack).values() if len(each["frames"]) > 1)
    return warnings, count


if __name__ == "__main__":
    all_planted, all_missed = plant(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    for each_rule, total in all_planted.items():
        names = [name for rule, name in all_missed if rule == each_rule]
        print(f"{each_rule}: {total - len(names)} of {total}", *names, sep="\n    missed in ")
    print(f"found {all_planted.total() - len(all_missed)} of {all_planted.total()}")
    all_warnings, animation_count = untouched(Path(sys.argv[1]))
    print(*(f"{each['rule']}: {each['message']}" for each in all_warnings), sep="\n")
    print(f"{len(all_warnings)} warnings on {animation_count} untouched animations")
