"""The modules of --to circuitpython, in MicroPython with stand-ins for displayio and CircuitPython's clock."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest
from PIL import Image
from support.art import CLEAR, WHITE, all_pixels, save, sheet, speckled
from support.frame_data import ANIMATIONS, BOXES, PIVOTS, write_hero
from support.tool import ROOT, celmill, frames_at, read_json, run, write

HERE = Path(__file__).parent
BOARD = """
import json, sys
class Supervisor:
    now = 0
    ticks_ms = staticmethod(lambda: Supervisor.now % 2**29)
class Nothing:
    pass
sys.modules.update(supervisor=Supervisor, time=Nothing, framebuf=Nothing)
import celmill
"""


def on_a_board(script, flags="art"):
    """What the script prints. The modules are not in the current folder."""
    celmill(f"build --to circuitpython -o lib.1 {flags}")
    shutil.copy(HERE / "programs/displayio.py", ".")
    environment = {**os.environ, "MICROPYPATH": str(Path("lib.1/circuitpython").resolve())}
    printed = run("micropython", write("code.py", BOARD + script), env=environment).stdout
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize(
    ("count", "size", "sheets"),
    [(1, (3, 3), 1), (256, (3, 3), 1), (257, (3, 3), 2), (601, (5, 2), 3), (201, (3, 170), 1)],
)
def test_every_frame_shows(count, size, sheets):
    rng = random.Random(count)
    frames = [speckled(rng, size, [CLEAR, WHITE, (9, 9, 9, 255), (200, 0, 0, 255)]) for _ in range(count)]
    save("art/clip.png", sheet(frames))
    script = """
import clip
for frame in range(clip.FRAMES):
    clip.show(frame)
    print(json.dumps(clip.grid.source()))
"""
    sources = on_a_board(script, f"art --cell {size[0]}x{size[1]}")
    pictures = {path: Image.open(path) for path, _ in sources}
    for picture in pictures.values():
        picture.info["transparency"] = 0
    assert len(pictures) == sheets
    assert all_pixels(pictures[path].crop(box) for path, box in sources) == all_pixels(frames)


def test_a_player_follows_the_timeline_across_the_wrap():
    write_hero()
    times = range(0, 3000, 37)
    script = f"""
import hero
start = Supervisor.now = 2**29 - 1000
player, listener = celmill.Player(hero.swing), celmill.Listener(hero.swing_events)
frames, steps = [], 0
for ms in {list(times)}:
    Supervisor.now = start + ms
    frames.append(player.frame())
    while event := listener.next_event():
        steps += event == hero.EVENT_STEP
print(json.dumps([frames, steps]))
"""
    # A cycle takes 700 ms.
    assert on_a_board(script) == [[frames_at(times, "art")["hero", "swing"], 5]]


def test_geometry_second_grids_and_animations_with_the_names_of_functions():
    write_hero(dict.fromkeys(["grid", "show", "new grid", "tuple"], ANIMATIONS["idle"]))
    script = """
import hero
print(json.dumps([[celmill.pivot_of(hero, i), celmill.box_of(hero, "hit", i)] for i in range(4)]))
twin = hero.new_grid(5, 6)
hero.show(celmill.frame_at(hero.anim_show, 250), twin)
print(json.dumps([hero.grid[0], twin[0], twin.x, twin.y, twin.bitmap is hero.grid.bitmap]))
"""
    geometry = [[pivot, boxes.get("hit")] for pivot, boxes in zip(PIVOTS, BOXES)]
    assert on_a_board(script) == json.loads(json.dumps([geometry, [0, 3, 5, 6, True]]))


def test_the_sample_plays():
    shutil.copytree(HERE.parents[1] / "samples/circuitpython", ".", dirs_exist_ok=True)
    setup = """
import displayio
class Display:
    width = height = 240
    def refresh(self):
        print(json.dumps([grid[0] for grid in self.root_group]))
def sleep(seconds):
    Supervisor.now += 125
    if Supervisor.now == 500:
        sys.exit()
displayio.Group = lambda scale: []
Nothing.DISPLAY, Nothing.sleep = Display(), sleep
sys.modules["board"] = Nothing
"""
    assert on_a_board(setup + Path("code.py").read_text(), "") == [[frame] * 4 for frame in range(4)]


@pytest.mark.parametrize("program", sorted(ROOT.glob("tests/compat/*/code.py")), ids=lambda path: path.parent.name)
def test_program_of_a_release_prints_the_same(program):
    shutil.copytree(program.parent, ".", dirs_exist_ok=True)
    assert on_a_board(program.read_text(), "") == read_json("expected/code.py.json")
