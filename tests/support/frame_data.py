"""Art with events, and with a pivot and boxes for each frame, as celmill's own atlas."""

import random

from support.art import blobs, save, sheet
from support.tool import as_json, write

ODD = "é <b>&\"']]>\\??/"
PIVOTS = [(4, 8), (4, 8), (-1, 7), (5, 8)]
BOXES = [
    {"body": (1, 1, 6, 6)},
    {"body": (1, 1, 6, 6), "hit": (5, 2, 3, 2)},
    {"body": (-2, 1, 6, 7), "hit": (6, 2, 2, 2)},
    {},
]
ANIMATIONS = {
    "idle": {"frames": [0, 3], "fps": 4, "mode": "loop"},
    "swing": {
        "frames": [0, 1, 2],
        "holds": [2, 1, 3],
        "fps": 10,
        "mode": "pingpong",
        "events": {"0": "step", "1": ["whoosh", ODD]},
    },
}


def as_object(values):
    return dict(zip("xywh", values))


def geometry_json(frame):
    return {"pivot": as_object(PIVOTS[frame]), "boxes": {name: as_object(box) for name, box in BOXES[frame].items()}}


def write_hero(animations=ANIMATIONS, folder="art", geometry=True):
    save(f"{folder}/hero.png", sheet(blobs(4)))
    frames = [{"page": 0, **as_object((8 * i, 0, 8, 8)), **(geometry_json(i) if geometry else {})} for i in range(4)]
    hero = {"w": 8, "h": 8, "frames": frames, "animations": animations, **(geometry_json(0) if geometry else {})}
    atlas = {"version": 1, "pages": [{"image": "hero.png", "w": 32, "h": 8}], "sprites": {"hero": hero}}
    write(f"{folder}/hero.json", atlas)
    return atlas


def random_animations(seed, count=30):
    rng, animations = random.Random(seed), {}
    for number in range(count):
        length = rng.randint(1, 6)
        entries = rng.sample(range(length), rng.randint(1, length))
        animations[f"a{number}"] = {
            "frames": rng.choices(range(4), k=length),
            "holds": rng.choices(rng.choice([[1], [1, 2, 7]]), k=length),
            "fps": 1,
            "rate": rng.choice([[1, 3], [8, 1], [15, 2], [30000, 1001], [1000, 1]]),
            "mode": ["loop", "once", "pingpong"][number % 3],
            "events": {str(entry): rng.sample(["step", "hit", "dust"], rng.randint(1, 2)) for entry in entries},
        }
    return animations


def random_calls(seed, animations):
    """For each animation, the times of calls from its start, and the names that the timeline has pass by each."""
    rng, calls = random.Random(seed), {}
    for timeline in as_json("timeline art")["animations"]:
        animation = animations[timeline["name"]]
        (num, den), holds = animation["rate"], animation["holds"]
        steps = sum(holds) + (sum(holds[1:-1]) if animation["mode"] == "pingpong" else 0)
        due = [
            (-(-(lap * steps + sample["step"]) * den * 1000 // num), name)
            for lap in range(1 if animation["mode"] == "once" else 12)
            for sample in timeline["samples"]
            for name in sample["events"]
        ]
        end = int(11 * timeline["cycle_ms"])
        edges = [max(0, ms + by) for ms, _ in rng.choices(due, k=3) for by in (-1, 0, 0) if ms < end]
        times = sorted([*edges, *rng.choices(range(end), k=rng.choice([1, 20])), end])
        calls[timeline["name"]] = [
            (now, [name for ms, name in due if before < ms <= now]) for before, now in zip([-1, *times], times)
        ]
    return calls
