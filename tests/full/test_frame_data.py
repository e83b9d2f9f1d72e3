"""Events, and each frame's own pivot and boxes, in MicroPython, Lua, Tiled, Godot, Chromium and the ARM compiler."""

import json
import os
from pathlib import Path

import pytest
from support.browser import in_browser
from support.device import WARNINGS
from support.frame_data import BOXES, ODD, PIVOTS, random_animations, random_calls, write_hero
from support.rp2040 import ARM_GCC
from support.tool import celmill, read_json, run, write

# A board's ticks wrap at 2**30.
WRAPPING_TICKS = """
import json, sys
class Ticks:
    ticks_ms = None
    ticks_diff = staticmethod(lambda a, b: (a - b + 2**29) % 2**30 - 2**29)
sys.modules["time"] = Ticks
import celmill
from sprites import hero
"""


def in_micropython(script):
    celmill("build art --to micropython")
    printed = run("micropython", write("out/main.py", WRAPPING_TICKS + script)).stdout
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("seed", range(3))
def test_micropython_listener_agrees_with_the_timeline_across_a_wrap(seed):
    animations = random_animations(seed)
    write_hero(animations)
    calls = random_calls(seed, animations)
    script = f"""
listener = celmill.Listener(None, 0)
for name, times in {[(name, [ms for ms, _ in each]) for name, each in calls.items()]}:
    start = 2**30 - times[-1] // 2 - 1
    for ms in times:
        listener.listen(getattr(hero, name + "_events"), start)
        names = []
        while event := listener.next_event((start + ms) % 2**30):
            names.append(hero.EVENTS[event])
        print(json.dumps(names))
"""
    assert in_micropython(script) == [names for each in calls.values() for _, names in each]


def test_micropython_geometry_and_names():
    write_hero()
    script = """
print(json.dumps([[celmill.pivot_of(hero, i), celmill.box_of(hero, "hit", i)] for i in range(4)]))
print(json.dumps([hero.EVENTS, hero.EVENT_WHOOSH]))
"""
    expected = [[[pivot, boxes.get("hit")] for pivot, boxes in zip(PIVOTS, BOXES)], [["", "step", "whoosh", ODD], 2]]
    assert in_micropython(script) == json.loads(json.dumps(expected))


@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2"])
def test_runtime_calls_no_library_on_a_cortex_m0(level):
    write_hero()
    celmill("build art --to header")
    body = """celmill_listen(listener, &hero_swing_events, now);
        celmill_pivot_of(&hero_frame_pivots, frame, at);
        return celmill_next_event(listener, now + frame) + celmill_box_of(&hero_frame_boxes_hit, frame, box);"""
    head = "int f(celmill_listener* listener, uint32_t now, uint16_t frame, celmill_point* at, celmill_box* box)"
    write("use.c", f'#include "sprites.h"\n{head} {{ {body} }}\n')
    run(f"{ARM_GCC} {level} -Iout -c use.c")
    assert run("arm-none-eabi-nm -u use.o").stdout == ""


def test_pico8_in_real_lua():
    write_hero()
    celmill("build art --to pico8 --strict")
    code = Path("out/pico8/sprites.p8").read_text().split("__lua__\n")[1].split("__gfx__\n")[0]
    calls = """
    for _, t in ipairs({0.05, 0.25, 0.35, 0.65}) do
      local at = sprite_geometry(sprites.hero, "swing", t)
      print(at.pivot.x, at.boxes.hit and at.boxes.hit.w)
    end
    local from
    for _, to in ipairs({0, 0.1, 0.2, 1.45}) do
      print(table.concat(sprite_events(sprites.hero, "swing", from, to), "|"))
      from = to
    end
    print(#sprite_events(sprites.hero, "idle", nil, 5))"""
    both = f"whoosh|{ODD}"
    assert run("lua5.4", write("cart.lua", code + calls)).stdout.splitlines() == [
        *["4\tnil", "4\t3", "-1\t2", "4\t3"],
        *["step", "", both, f"{both}|step|{both}|{both}|step", "0"],
    ]


def test_tiled_reads_each_tiles_objects_and_properties():
    write_hero()
    celmill("build art --to tiled")
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "HOME": os.getcwd()}
    run("tiled --export-tileset json out/tiled/hero.tsx read.json", env=environment)
    tiles = read_json("read.json")["tiles"]
    for tile, pivot, boxes in zip(tiles[:4], PIVOTS, BOXES, strict=True):
        assert tuple(each["value"] for each in tile["properties"]) == pivot
        objects = tile.get("objectgroup", {}).get("objects", [])
        assert {each["name"]: (each["x"], each["y"], each["width"], each["height"]) for each in objects} == boxes
    assert json.loads(tiles[4]["properties"][0]["value"])["1"] == ["whoosh", ODD]


def test_godot_3_loads_the_metadata():
    write_hero()
    celmill("build art --to godot3")
    write("out/godot3/project.godot", "")
    script = """extends SceneTree
func _init():
    var frames = load("res://hero.tres")
    var hit = frames.get_meta("frame_boxes")["swing"][3]["hit"]
    var pivot = frames.get_meta("frame_pivots")["swing"][3]
    print("LOADED ", to_json([hit.position.x, pivot.x, frames.get_meta("events")["swing"][2]]))
    quit()
"""
    write("out/godot3/read.gd", script)
    environment = {**os.environ, "HOME": os.getcwd(), "LC_ALL": "C.UTF-8"}
    said = run("godot3-server --path out/godot3 -s read.gd", timeout=60, env=environment).stdout
    assert json.loads(said.split("LOADED ")[1].splitlines()[0]) == [6, -1, ["whoosh", ODD]]


def test_on_avr_the_tables_are_in_flash():
    write_hero()
    celmill("build art --to c")
    write(
        "main.c",
        '#include "sprites.h"\nint main(void) {\n'
        + """celmill_listener listener; celmill_box box;
        celmill_listen_again(&listener, &hero_swing_events, 0);
        return celmill_next_event(&listener, 9) + celmill_box_of(&hero_frame_boxes_hit, 1, &box); }""",
    )
    run(f"avr-gcc -mmcu=atmega32u4 -std=c99 -Os {WARNINGS} -Iout main.c out/sprites.c")
    assert run("avr-size a.out").stdout.splitlines()[1].split()[1:3] == ["0", "0"]


def test_page_follows_the_frame_and_keeps_names_as_text():
    write_hero()
    celmill("preview art --animation swing -o page.html")
    reads = [("texts", "#geometry .box"), ("texts", "#events span")]
    shown = in_browser("preview.js", [step for ms in (0, 250, 300) for step in (("fill", "#time", ms), *reads)])
    assert shown == [
        *(["body"], ["step at 0 ms"]),
        *(["body", "hit"], [f"{ODD} at 200 ms", "whoosh at 200 ms"]),
        *(["body", "hit"], []),
    ]
