"""Runs in MicroPython: the shared timing vectors, on a clock that wraps at 2**30 as a board's does."""

import sys

PERIOD = 1 << 30


class Clock:
    now = PERIOD - 150

    @staticmethod
    def ticks_ms():
        return Clock.now % PERIOD

    @staticmethod
    def ticks_diff(a, b):
        return (a - b + PERIOD // 2) % PERIOD - PERIOD // 2


sys.modules["time"] = Clock
import celmill  # noqa: E402

checked = 0
for line in open(sys.argv[1]):
    if line[0] == "#":
        continue
    mode, steps, ms, frames, holds, *samples = line.split()
    frames, holds = [tuple(map(int, text.split(","))) for text in (frames, holds)]
    cycle = sum(holds) + (sum(holds[1:-1]) if mode == "pingpong" else 0)
    anim = (
        frames,
        holds if max(holds) > 1 else None,
        int(steps),
        int(ms),
        cycle,
        ["loop", "once", "pingpong"].index(mode),
    )
    Clock.now = start = PERIOD - 150
    player = celmill.Player(anim)
    for at, frame in sorted(tuple(map(int, sample.split("="))) for sample in samples):
        while Clock.now < start + at:
            Clock.now = min(start + at, Clock.now + PERIOD // 4)
            player.frame()
        player.play(anim)
        assert celmill.frame_at(anim, at) == player.frame() == frame, (line, at)
        assert player.done() == (mode == "once" and at * int(steps) // int(ms) >= cycle), (line, at)
        checked += 1
print(checked)
