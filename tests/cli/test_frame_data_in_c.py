"""Events, and each frame's own pivot and boxes, through the C runtime."""

import re
from pathlib import Path

import pytest
from support.device import WARNINGS
from support.frame_data import ANIMATIONS, BOXES, ODD, PIVOTS, random_animations, random_calls, write_hero
from support.tool import celmill, run, write

DRAIN = r"""
static celmill_listener listener;
static void drain(const celmill_events* events, uint32_t start, uint32_t now) {
    uint16_t event;
    celmill_listen(&listener, events, start);
    while ((event = celmill_next_event(&listener, now)) != 0) printf("%s|", hero_event_names[event]);
    puts("");
}
"""


def printed(body, before="", compiler="gcc -std=c99 -x c"):
    write("main.c", f'#include <stdio.h>\n#include "sprites.h"\n{before}\nint main(void) {{\n{body}\nreturn 0; }}\n')
    run(f"{compiler} {WARNINGS} -Wconversion -O2 -fsanitize=undefined -Iout main.c", *Path("out").glob("*.c"))
    result = run("./a.out")
    assert result.stderr == ""
    return result.stdout.splitlines()


@pytest.mark.parametrize("seed", range(3))
def test_listener_agrees_with_the_timeline_across_a_wrap(seed):
    animations = random_animations(seed)
    write_hero(animations)
    celmill("build art --to header")
    lines, due = [], []
    for name, calls in random_calls(seed, animations).items():
        start = -calls[-1][0] // 2 % 2**32
        lines += [f"drain(&hero_{name}_events, {start}u, {(start + ms) % 2**32}u);" for ms, _ in calls]
        due += [names for _, names in calls]
    assert [line.split("|")[:-1] for line in printed("\n".join(lines), DRAIN)] == due


def test_listener_that_falls_over_32_bits_of_steps_behind_misses_none():
    held = {"frames": [0, 1], "holds": [65535, 1], "fps": 1000, "mode": "loop", "events": {"1": "hit"}}
    write_hero({"held": held})
    celmill("build art --to header")
    body = r"""celmill_listener listener; unsigned long count = 0; uint32_t now = 0; int i;
        celmill_listen_again(&listener, &hero_held_events, now);
        for (i = 0; i < 3; ++i) count += celmill_next_event(&listener, now += 4000000000u);
        while (celmill_next_event(&listener, now)) ++count;
        printf("%lu\n", count);"""
    assert printed(body) == [str((12_000_000_000 + 1) // 65536)]


@pytest.mark.parametrize("compiler", ["gcc -std=c99 -x c", "g++ -std=c++17 -x c++"])
@pytest.mark.parametrize("name", ["header", "c"])
def test_geometry_of_each_frame_and_names_of_events(compiler, name):
    write_hero()
    celmill(f"build art --to {name} --strict")
    body = r"""uint16_t frame; celmill_point at; celmill_box box;
        for (frame = 0; frame < 5; ++frame) {
            celmill_pivot_of(&hero_frame_pivots, frame, &at);
            printf("(%d, %d) ", at.x, at.y);
            if (celmill_box_of(&hero_frame_boxes_body, frame, &box))
                printf("(%d, %d, %d, %d)", box.x, box.y, box.w, box.h);
            puts(celmill_box_of(&hero_frame_boxes_hit, frame, &box) ? " hit" : "");
        }
        drain(&hero_swing_events, 5, 205);
        drain(NULL, 205, 9000);
        drain(&hero_swing_events, 9000, 9000);
        puts(hero_event_names[HERO_EVENT_WHOOSH]);"""
    frames = [f"{PIVOTS[i]} {BOXES[i].get('body', '')}{' hit' * ('hit' in BOXES[i])}" for i in (0, 1, 2, 3, 3)]
    assert printed(body, DRAIN, compiler) == [*frames, f"step|whoosh|{ODD}|", "", "step|", "whoosh"]


def flash_bytes():
    said = celmill("check art --budget 1", status=1).stderr
    return int(re.search(r"(\d+) bytes", said)[1])


def test_budget_counts_the_tables_and_only_art_that_has_them_pays():
    write_hero({name: each | {"events": {}} for name, each in ANIMATIONS.items()}, geometry=False)
    plain = flash_bytes()
    celmill("build art --to header")
    assert not re.search("event|frame_", Path("out/sprites/hero.h").read_text())
    write_hero()
    names, events = 4 * (len(ODD.encode()) + 1), 16 + 5 * 6
    assert flash_bytes() - plain == names + events + (8 + 4 * 4) + 2 * (8 + 4 * 8)


def test_events_that_would_share_a_constant_are_an_error():
    write_hero({"idle": ANIMATIONS["idle"] | {"events": {"0": "foot step", "1": "Foot-Step"}}})
    assert "HERO_EVENT_FOOT_STEP" in celmill("build art --to header", status=1).stderr


def test_frames_boxes_that_would_share_a_symbol_are_numbered():
    atlas = write_hero()
    box = {"x": 7, "y": 0, "w": 1, "h": 1}
    atlas["sprites"]["hero"]["frames"][3]["boxes"] = {"Hit": box, "hit_2": box | {"x": 8}}
    write("art/hero.json", atlas)
    celmill("build art --to header,micropython --strict")
    assert printed('celmill_box box; celmill_box_of(&hero_frame_boxes_hit_2, 3, &box); printf("%d", box.x);') == ["7"]
