"""Plays the sprites that celmill generates, in MicroPython and CircuitPython, and draws them in MicroPython.

    from sprites import coin
    player = celmill.Player(coin.default)
    celmill.draw(oled, coin, player.frame(), 10, 20)  # in CircuitPython: coin.grid[0] = player.frame()

This file may be shipped with no licence notice.
"""

try:
    from time import ticks_diff, ticks_ms
except ImportError:
    try:
        from supervisor import ticks_ms
    except ImportError:  # Blinka has displayio, but no supervisor.
        from time import monotonic_ns

        def ticks_ms() -> int:
            return monotonic_ns() // 1000000

    def ticks_diff(later: int, earlier: int) -> int:
        """CircuitPython's ticks wrap at 2**29."""
        return ((later - earlier + 0x10000000) & 0x1FFFFFFF) - 0x10000000


# Annotations are for type checkers; MicroPython never evaluates them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # As a generated module holds it: frames, holds or None, steps per so many ms, steps in a cycle, mode.
    Anim = tuple[tuple[int, ...], tuple[int, ...] | None, int, int, int, int]
    # An animation, and then the step in its cycle and the id of each of its events.
    Events = tuple[Anim, tuple[int, ...], tuple[int, ...]]

LOOP, ONCE, PINGPONG = 0, 1, 2


def _advance(anim: "Anim", step: int) -> int:
    return min(step, anim[4]) if anim[5] == ONCE else step % anim[4]


def _frame_in_cycle(anim: "Anim", step: int) -> int:
    frames, holds = anim[0], anim[1]
    last = len(frames) - 1
    if step >= anim[4]:
        return frames[last]
    turn = 0 if holds else step  # counts on past the last entry as a ping-pong comes back
    while True:
        entry = turn if turn <= last else 2 * last - turn
        if not holds or step < holds[entry]:
            return frames[entry]
        step -= holds[entry]
        turn += 1


def frame_at(anim: "Anim", elapsed_ms: int) -> int:
    """The frame that shows elapsed_ms after the animation began."""
    return _frame_in_cycle(anim, _advance(anim, elapsed_ms * anim[2] // anim[3]))


class Player:
    """Plays one animation at a time, by the board's ticks_ms() unless given a time.

    It neither drifts nor jumps when the ticks wrap, if it is asked at least every six days; in CircuitPython, three.
    """

    def __init__(self, anim: "Anim | None" = None, now_ms: "int | None" = None) -> None:
        self.restart(anim, now_ms)

    def restart(self, anim: "Anim | None", now_ms: "int | None" = None) -> None:
        """Starts anim from its beginning."""
        self.anim = anim
        self._last_ms: int = ticks_ms() if now_ms is None else now_ms
        self._step = self._rest = 0

    def play(self, anim: "Anim", now_ms: "int | None" = None) -> None:
        """Starts anim, unless it is the one already playing."""
        if anim is not self.anim:
            self.restart(anim, now_ms)

    def frame(self, now_ms: "int | None" = None) -> int:
        """The frame to show now; 0 if nothing plays."""
        anim = self.anim
        if anim is None:
            return 0
        now: int = ticks_ms() if now_ms is None else now_ms
        total = ticks_diff(now, self._last_ms) * anim[2] + self._rest
        self._last_ms = now
        self._rest = total % anim[3]
        self._step = _advance(anim, self._step + total // anim[3])
        return _frame_in_cycle(anim, self._step)

    def done(self, now_ms: "int | None" = None) -> bool:
        """Whether a once animation has shown its last entry for that entry's whole time, or nothing plays."""
        self.frame(now_ms)
        return self.anim is None or self._step == self.anim[4]


class Listener:
    """Follows the events of one animation at a time. It agrees with a Player that starts at the same now_ms.

    listener = celmill.Listener(hero.walk_events)
    while event := listener.next_event():
        print(hero.EVENTS[event])
    """

    def __init__(self, events: "Events | None" = None, now_ms: "int | None" = None) -> None:
        self.listen_again(events, now_ms)

    def listen_again(self, events: "Events | None", now_ms: "int | None" = None) -> None:
        """Follows events from the beginning of their animation; None is for one that has none."""
        self.events = events
        self._last_ms: int = ticks_ms() if now_ms is None else now_ms
        self._step = self._rest = self._next = 0

    def listen(self, events: "Events | None", now_ms: "int | None" = None) -> None:
        """The same, unless it already follows them."""
        if events is not self.events:
            self.listen_again(events, now_ms)

    def next_event(self, now_ms: "int | None" = None) -> int:
        """The id of the earliest event that has passed and was not yet returned; 0 if there is none.

        Call it until it returns 0: however late that is, each event of each cycle comes once.
        """
        if self.events is None:
            return 0
        anim, steps, ids = self.events
        now: int = ticks_ms() if now_ms is None else now_ms
        total = ticks_diff(now, self._last_ms) * anim[2] + self._rest
        self._last_ms = now
        self._rest = total % anim[3]
        self._step += total // anim[3]
        if self._next == len(ids):
            if anim[5] == ONCE or self._step < anim[4]:
                return 0
            self._step -= anim[4]
            self._next = 0
        if self._step < steps[self._next]:
            return 0
        self._next += 1
        return ids[self._next - 1]


def _of_frame(values: "Any", frame: int) -> "Any":
    return values[min(frame, len(values) - 1)]


def pivot_of(sprite: "Any", frame: int) -> "Any":
    """The frame's pivot as (x, y), or None if the sprite has none."""
    pivots = getattr(sprite, "FRAME_PIVOTS", None)
    return _of_frame(pivots, frame) if pivots else getattr(sprite, "PIVOT", None)


def box_of(sprite: "Any", name: str, frame: int) -> "Any":
    """The frame's box as (x, y, w, h), or None if that frame does not have it. The name "hit" is for BOX_HIT."""
    boxes = getattr(sprite, "FRAME_BOXES_" + name.upper(), None)
    return _of_frame(boxes, frame) if boxes else getattr(sprite, "BOX_" + name.upper())


# CircuitPython has no framebuf, so its copy of this file ends above this line.
import celmill_read  # noqa: E402
import framebuf  # noqa: E402

SET, CLEAR, XOR, OPAQUE = 0, 1, celmill_read.XOR, 3
FLIP_X, FLIP_Y = celmill_read.FLIP_X, celmill_read.FLIP_Y
_SKIP_BLACK = 16  # a flag that draw passes to paint


def _as_framebuffer(screen: "Any") -> "Any":
    """A Thumby's display has its pixels in a plain buffer, and some drivers have a FrameBuffer as a member."""
    if hasattr(screen, "blitWithMask"):
        if not hasattr(screen, "framebuf"):
            pixels = screen.display.buffer
            screen.framebuf = framebuf.FrameBuffer(pixels, screen.width, screen.height, framebuf.MONO_VLSB)
    return screen if isinstance(screen, framebuf.FrameBuffer) else getattr(screen, "framebuf", screen)


def draw(screen: "Any", sprite: "Any", frame: int, x: int, y: int, flags: int = SET) -> None:
    """Draws a frame of a generated module on a FrameBuffer, such as an SSD1306 driver, or on thumby.display, clipped.

    flags is one mode, and any flips. SET draws the pixels that are not black, after darkening the mask's shape if
    there is one. OPAQUE replaces the whole rectangle. CLEAR darkens, and XOR inverts, what a 1-bit sprite lights;
    any other sprite takes them as SET.
    """
    plane, mode, screen = celmill_read.plane_of(sprite, frame), flags & 3, _as_framebuffer(screen)
    if plane.is_indexed or plane.layout == framebuf.RGB565:
        (globals().get("paint") or __getattr__("paint"))(screen, sprite, frame, x, y, flags | _SKIP_BLACK)
        return
    if mode != OPAQUE and plane.layout == framebuf.GS4_HMSB:
        mode = SET
    flips, bottom = flags & (FLIP_X | FLIP_Y), y + sprite.H
    if mode == SET and plane.mask:
        plane.mask.blit(screen, frame, x, y, bottom, flips, 1, celmill_read.ERASE)
    if mode == CLEAR:
        plane.blit(screen, frame, x, y, bottom, flips, 1, celmill_read.ERASE)
    else:
        plane.blit(screen, frame, x, y, bottom, flips | mode, -1 if mode == OPAQUE else 0, None)


def __getattr__(name: str) -> "Any":
    """The other parts of the runtime take memory only in a program that uses them."""
    for part, names in (
        ("celmill_paint", "Canvas paint rgb"),
        ("celmill_changes", "Copy"),
        ("celmill_text", "glyph_of text_width draw_text paint_text format_number draw_number paint_number"),
        ("celmill_map", "tile_at class_at draw_layer draw_map paint_layer paint_map"),
        ("celmill_map", "map_properties tile_properties object_properties"),
    ):
        if name in names.split():
            globals()[name] = getattr(__import__(part), name)
            return globals()[name]
    raise AttributeError(name)
