"""The sample game on an emulated RP2040, against the same game in Python. The model reads only the art."""

import re
from dataclasses import dataclass, field

from PIL import Image
from support import maps, rp2040
from support.colour import rgb565
from support.device import pages
from support.tool import SAMPLES, celmill, read_json

GAME = SAMPLES / "game"
LEVEL = maps.Model(GAME / "art/level.tmx")
PLACES = [(each.get("type"), int(each.get("x")), int(each.get("y"))) for each in LEVEL.root.iter("object")]


def cells(name, w, h):
    picture = Image.open(GAME / f"art/{name}.png").convert("RGBA")
    return [picture.crop((x, y, x + w, y + h)) for y in range(0, picture.height, h) for x in range(0, picture.width, w)]


HERO, COIN, TITLE = cells("hero", 8, 12), cells("coin", 6, 6), Image.open(GAME / "art/title.png").convert("RGBA")
FONT = dict(zip(read_json(GAME / "celmill.json")["sprites"]["font"]["chars"], cells("font", 6, 8)))


@dataclass
class Run:
    """One attempt, in the art's own pixels."""

    since: int
    x: int = PLACES[0][1]
    y: int = PLACES[0][2]
    lift: int = 0
    score: int = 0
    running_since: int | None = None
    coins: list = field(default_factory=lambda: [(x, y) for kind, x, y in PLACES if kind == "coin"])

    def ground(self, x, y):
        return LEVEL.classes.get(LEVEL.tile_at(1, self.x + x, self.y + y))

    def is_free(self, y):
        return "solid" not in (self.ground(0, y), self.ground(7, y))

    def tick(self, is_pressed, ms):
        """Returns whether it goes on."""
        self.x += "solid" not in [self.ground(8, y) for y in (0, 6, 11)]
        if is_pressed and not self.is_free(12):
            self.lift = 16
        for way in [1, 1] if self.lift == 0 else [-1, -1] if self.lift > 7 else [-1]:
            self.y += way * self.is_free(12 if way == 1 else -1)
        self.lift = max(self.lift - 1, 0)
        self.running_since = None if self.is_free(12) else ms if self.running_since is None else self.running_since
        left = [(x, y) for x, y in self.coins if not (-6 < x - self.x < 8 and -6 < y - self.y < 12)]
        self.score += 10 * (len(self.coins) - len(left)) + 100 * (self.ground(4, 6) == "goal")
        self.coins = left
        return self.ground(4, 6) not in ("goal", "water")


def states(count):
    """Each frame is five ticks, and the button is down in every seventh."""
    run, is_playing, ms = Run(0), False, 0
    for frame in range(count):
        is_pressed = frame % 7 == 3
        if is_pressed and not is_playing:
            run, is_playing = Run(ms, running_since=ms), True
        for _ in range(5):
            is_playing = is_playing and run.tick(is_pressed, ms)
            ms += 20
        yield run, is_playing, ms


def lettering(text, colour=None):
    line, x = Image.new("RGBA", (128, 8)), 0
    for glyph in map(FONT.get, text):
        left, _, right, _ = glyph.getbbox() or (0, 0, 2, 0)
        line.paste(colour or glyph, (x - left, 0), glyph)
        x += right - left + 1
    return line.crop((0, 0, x, 8))


def screens(count, size, scale, places, star_colour):
    """`places` are the y of the title and of the prompt, and the corner of the score."""
    w, h = size[0] // scale, size[1] // scale
    seen = set()
    for run, is_playing, ms in states(count):
        left, top = min(max(run.x - 32, 0), LEVEL.size[0] - w), min(max(run.y - 10, 0), 44, LEVEL.size[1] - h)
        world = LEVEL.picture(ms)
        if is_playing:
            for corner in run.coins:
                world.alpha_composite(COIN[(ms - run.since) // 125 % 4], corner)
            pose = 4 if run.running_since is None else (ms - run.running_since) // 100 % 4
            world.alpha_composite(HERO[pose], (run.x, run.y))
            seen |= {f"pose {pose}", left > 0 and "scrolled", run.score > 0 and "scored"}

        def enlarged(picture):
            return picture.resize((picture.width * scale, picture.height * scale), Image.NEAREST)

        screen = enlarged(world.crop((left, top, left + w, top + h)))
        for picture, y in zip([] if is_playing else [TITLE, lettering("Press to run")], places):
            screen.alpha_composite(enlarged(picture), ((size[0] - picture.width * scale) // 2, y))
            seen.add("title")
        star = enlarged(lettering("★ ", star_colour))
        screen.alpha_composite(star, (places[2], places[2]))
        screen.alpha_composite(enlarged(lettering(f"{run.score:04}")), (places[2] + star.width, places[2]))
        yield screen
    assert seen >= {"title", "scrolled", "scored", "pose 0", "pose 1", "pose 4"}


def frames_of(screen, driver, panel, count):
    """It takes the flags from the sample's own build."""
    flags = re.search(
        rf"celmill_add_sprites\(moon_run_{screen} .* OPTIONS (.*)\)", (GAME / "CMakeLists.txt").read_text()
    )
    celmill(f"build --strict -o out {flags[1]}", GAME / "celmill.json")
    celmill(f"check --strict {flags[1]}", GAME / "celmill.json")
    sources = [GAME / f"{screen}.c", GAME / "moon_run.c", driver, rp2040.PROGRAMS / "wiring_bare.c", "out/sprites.c"]
    return rp2040.frames_on(panel, rp2040.link(f"-I{GAME}", *sources, include="out"), count, looks_a_frame=4)


def test_the_panel_on_the_i2c_bus_equals_the_models_pictures():
    shown, sent = frames_of("mono", GAME / "ssd1306.c", rp2040.Ssd1306(), 150)
    expected = []
    for screen in screens(150, (128, 64), 1, (10, 26, 1), None):
        lit = {(index % 128, index // 128) for index, luma in enumerate(screen.convert("L").getdata()) if luma >= 128}
        expected.append(pages(lit))
    assert [index for index, each in enumerate(expected) if shown[index] != each] == []
    assert sent[1] < sent[0] / 10


def test_the_panel_on_the_spi_bus_equals_the_models_pictures():
    shown, sent = frames_of("colour", GAME / "st7789.c", rp2040.St7789(), 36)
    pictures = screens(36, (240, 240), 2, (70, 110, 6), (248, 200, 56, 255))
    assert [index for index, each in enumerate(pictures) if shown[index] != rgb565(each).astype(">u2").tobytes()] == []
    assert sent[1] < sent[0] / 10
