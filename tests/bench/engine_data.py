"""What reading the data of a large Godot or Unity project costs. One picture is built, with all the project's data."""

import re

from bench.measure import WORK, generated, heading, row, time_of
from support.engine_projects import godot_project, godot_scene, save_strip, unity_meta, unity_project
from support.tool import CELMILL, inspect, run, write

ROUNDS = 5
FIRST = "Assets/0/0.png"


def godot_scenes(_rng, root, count):
    godot_project(root)
    save_strip(root / FIRST)
    picture = (root / FIRST).read_bytes()
    for number in range(count):
        write(root / f"Assets/{number // 100}/{number}.png", picture)
        write(root / f"scenes/{number // 100}/{number}.tscn", godot_scene(f"Assets/{number // 100}/{number}.png"))


def unity_metas(_rng, root, count):
    unity_project(root)
    save_strip(root / FIRST)
    picture = (root / FIRST).read_bytes()
    for number in range(count):
        write(root / f"Assets/{number // 100}/{number}.png", picture)
        write(root / f"Assets/{number // 100}/{number}.png.meta", unity_meta(number))


def data_files_opened(command):
    run("strace -f -s 4096 -e trace=open,openat -o", log := WORK / "opened", *command)
    return len(set(re.findall(r'"([^"]*\.(?:tscn|meta))"', log.read_text())))


def report(shrink=1):
    count, out = 5000 // shrink, WORK / "engine-out"
    heading("a project of", "build", "ms", "data files opened")
    for name, draw in {"scenes": godot_scenes, "`.meta` files": unity_metas}.items():
        picture = generated(draw, count) / FIRST
        assert [each["cell_from"] for each in inspect(picture).values()] == ["engine"], "the data was not used"
        build = [CELMILL, "build", picture, "-o", out]
        for state, emptied in {"cold": out, "unchanged": None}.items():
            ms = min(time_of([build], emptied) for _ in range(ROUNDS))
            time_of([], emptied)
            row(f"{count:,} {name}", state, f"{ms:.0f}", data_files_opened(build))
