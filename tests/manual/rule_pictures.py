"""Draws the pictures of docs/rules.md: `./dev pictures`.

Each function of FAULTS plants one rule's fault in the sample art, in the current folder, and runs `check` on it.
It returns the finding, and a picture of the fault. Times, sizes and 1-bit frames in a picture are celmill's own output.
"""

import contextlib
import itertools
import re
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from support.art import save, save_series
from support.engine_projects import godot_project, godot_scene
from support.tool import ROOT, SAMPLES, as_json, celmill, write

FOLDER = ROOT / "docs/rules"
# Every picture has its own ground, so that it reads the same on a light page and a dark one.
PAPER, TEXT, RED, BLUE = "#eef1f5", "#1f2328", "#d1101f", "#3d6fb4"
CHECKER = "#b4bdca", "#a6b0bf"
ZOOM, GAP, LINE = 5, 8, 22


def sample(name, width=None, height=None):
    """A picture of samples/, or its cells."""
    picture = Image.open(SAMPLES / name).convert("RGBA")
    if width is None:
        return picture
    corners = itertools.product(range(0, picture.height, height), range(0, picture.width, width))
    return [picture.crop((x, y, x + width, y + height)) for y, x in corners]


COIN = [sample(f"art/coin_{number}.png") for number in range(1, 7)]
EMPTY = Image.new("RGBA", COIN[0].size)
HERO = sample("art/hero.png", 16, 16)
IDLE = HERO[:4]
TITLE = sample("art/title.png")
GLYPHS = sample("game/art/font.png", 6, 8)


# Drawing


def beside(pictures, gap=GAP):
    """Their bottom edges line up."""
    row = Image.new("RGBA", (sum(each.width + gap for each in pictures) - gap, max(each.height for each in pictures)))
    x = 0
    for each in pictures:
        row.paste(each, (x, row.height - each.height))
        x += each.width + gap
    return row


def stacked(*pictures, gap=GAP):
    """Their left edges line up."""
    turned = [each.transpose(Image.ROTATE_90) for each in pictures]
    return beside(turned, gap).transpose(Image.ROTATE_270)


def placed(picture, size, at=(0, 0), ground=0):
    canvas = Image.new("RGBA", size, ground)
    canvas.alpha_composite(picture, at)
    return canvas


def enlarged(picture, zoom):
    return picture.resize((picture.width * zoom, picture.height * zoom), Image.NEAREST)


def text(words, colour=TEXT):
    glyphs = [GLYPHS[ord(letter) - ord(" ")].getchannel("A") for letter in words]
    glyphs = [each.crop((0, 0, (each.getbbox() or (0, 0, 2))[2], each.height)) for each in glyphs]
    line = Image.new("RGBA", (sum(each.width + 1 for each in glyphs), 8))
    for glyph, x in zip(glyphs, itertools.accumulate((each.width + 1 for each in glyphs), initial=0)):
        line.paste(colour, (x, 0), glyph)
    return enlarged(line, 2)


def tile(frame, zoom=ZOOM):
    """Enlarged, with a checkerboard where it is clear."""
    ground = Image.new("RGBA", frame.size, CHECKER[0])
    for x, y in itertools.product(range(frame.width), range(frame.height)):
        if (x // 2 + y // 2) % 2:
            ImageDraw.Draw(ground).point((x, y), CHECKER[1])
    return enlarged(Image.alpha_composite(ground, frame), zoom)


def outlined(picture, box=None, colour=RED, zoom=ZOOM):
    """The box is in pixels of the art. The picture grows to hold it."""
    left, top, right, bottom = [zoom * each for each in box] if box else (0, 0, *picture.size)
    picture = placed(picture, (max(picture.width, right), max(picture.height, bottom)))
    ImageDraw.Draw(picture).rectangle((left, top, right - 1, bottom - 1), outline=colour, width=3)
    return picture


def filmstrip(frames, marked=(), labels=None, zoom=ZOOM):
    columns = []
    for place, (frame, label) in enumerate(zip(frames, labels or range(len(frames)))):
        picture = outlined(tile(frame, zoom)) if place in marked else tile(frame, zoom)
        columns.append(stacked(picture, text(str(label), RED if place in marked else TEXT), gap=4))
    return beside(columns)


def bar(parts, limit, label):
    """Lengths in pixels, each with its name, against a limit."""
    picture = Image.new("RGBA", (sum(length for length, _ in parts), 2 * LINE + 16))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, LINE, picture.width, picture.height), BLUE)
    draw.rectangle((limit, LINE, picture.width, picture.height), RED)
    for (length, name), x in zip(parts, itertools.accumulate((length for length, _ in parts), initial=0)):
        picture.alpha_composite(text(name, "white"), (x + 6, LINE + 11))
        draw.line((x + length, LINE, x + length, picture.height), PAPER, 2)
    draw.line((limit, 0, limit, LINE), TEXT, 2)
    picture.alpha_composite(text(label), (limit + 6, 0))
    return picture


def captioned(picture, caption):
    return stacked(picture, text(caption, RED))


def card(picture):
    return placed(picture, (picture.width + 24, picture.height + 24), (12, 12), PAPER).convert("RGB")


def save_card(picture, path):
    picture.quantize(len(picture.getcolors())).save(path, optimize=True)


# Planting


def save_strip(name, frames):
    return save(f"art/{name}.png", beside(frames, gap=0))


def check(rule, flags=""):
    findings = as_json(f"check art {flags}", status=None)["findings"]
    assert [each["rule"] for each in findings] == [rule], findings
    return findings[0]


def refreshes(flags):
    """The coin's frame at each refresh."""
    return [each["frame"] for each in as_json(f"timeline art {flags}")["animations"][0]["samples"]]


def frame_gap():
    save_series("art/coin", COIN[:5])
    Path("art/coin_3.png").unlink()
    labels = ["coin_1", "coin_2", "no file", "coin_4", "coin_5"]
    return check("frame-gap"), filmstrip([*COIN[:2], EMPTY, *COIN[3:5]], [2], labels, zoom=6)


def duplicate_number():
    names = ["coin_1", "coin_2", "coin_02", "coin_3", "coin_4"]
    for name, frame in zip(names, COIN):
        save(f"art/{name}.png", frame)
    return check("duplicate-number"), filmstrip(COIN[:5], [1, 2], names, zoom=6)


def size_mismatch():
    frames = save_series("art/coin", [*COIN[:2], placed(COIN[2], (16, 16), (2, 3)), *COIN[3:5]])
    return check("size-mismatch"), filmstrip(frames, [2], [f"{each.width}x{each.height}" for each in frames])


def in_strip(rule, name, frames, caption):
    """The fault is in an animation that a project file states."""
    save_strip(name, frames)
    section = {"cell": "{}x{}".format(*frames[0].size), "animations": {name: {"row": 0, "mode": "loop"}}}
    write("celmill.json", {"version": 1, "art": ["art"], "sprites": {name: section}})
    finding = check(rule)
    return finding, captioned(filmstrip(frames, [finding["frame"]]), caption)


def blank_frame():
    return in_strip("blank-frame", "spin", [*COIN[:2], EMPTY, *COIN[3:]], "the coin blinks")


def repeated_frame():
    return in_strip("repeated-frame", "spin", [*COIN[:2], COIN[1], *COIN[3:]], "frame 2 is a copy of frame 1")


def loop_seam():
    return in_strip("loop-seam", "spin", [*COIN, COIN[0]], "frame 6 is a copy of frame 0, which plays next")


def jitter():
    frames = [placed(frame, (26, 18), (10 if place == 2 else 4, 1)) for place, frame in enumerate(IDLE)]
    return in_strip("jitter", "idle", frames, "the figure jumps to the right in frame 2")


def stray_pixel():
    frames = [placed(frame, (24, 18), (1, 1)) for frame in IDLE]
    frames[2].putpixel((20, 4), (32, 28, 48, 255))
    finding, picture = in_strip("stray-pixel", "idle", frames, "a speck in frame 2")
    x, y = 2 * (24 * ZOOM + GAP) + 20 * ZOOM + 2, 4 * ZOOM + 2
    ImageDraw.Draw(picture).ellipse((x - 11, y - 11, x + 11, y + 11), outline=RED, width=3)
    return finding, picture


def unused_frame():
    save_strip("hero", IDLE)
    section = {"cell": "16x16", "animations": {"idle": {"frames": "0-2"}}}
    write("celmill.json", {"version": 1, "art": ["art"], "sprites": {"hero": section}})
    finding = check("unused-frame")
    return finding, captioned(filmstrip(IDLE, [finding["frame"]]), "idle plays only 0-2")


def cut_through():
    frames = [*IDLE, *HERO[8:10]]
    save_strip("hero", frames)
    picture = tile(beside(frames, gap=0))
    for x in range(24 * ZOOM, picture.width, 24 * ZOOM):
        ImageDraw.Draw(picture).line((x, 0, x, picture.height), RED, 3)
    return check("cut-through", "--cell 24x16"), captioned(picture, "cells of 16x16, cut as 24x16")


def lost_transparency():
    white = [placed(frame, frame.size, ground="white") for frame in HERO[8:11]]
    sheets = {"idle": IDLE[:3], "jump": HERO[4:7], "die": HERO[12:15], "walk": white}
    for name, frames in sheets.items():
        save_strip(f"hero/{name} (16x16)", frames)
    shown = [beside(sheets[name], gap=0) for name in ("idle", "walk")]
    return check("lost-transparency"), filmstrip(shown, [1], ["idle.png", "walk.png, saved on white"])


def wrong_scale():
    sheets = {"idle (16x16)": IDLE[:3], "walk (16x16)": [enlarged(frame, 2) for frame in HERO[8:11]]}
    for name, frames in sheets.items():
        save_strip(f"hero/{name}", frames)
    shown = [beside(frames, gap=0) for frames in sheets.values()]
    return check("wrong-scale"), filmstrip(shown, [1], [f"{name}.png" for name in sheets], zoom=4)


def missing_frame():
    godot_project("art")
    save_strip("hero", IDLE)
    write(
        "art/hero.tscn",
        '[gd_scene format=3]\n\n[ext_resource type="Texture2D" path="res://hero.png" id="1"]\n\n'
        '[sub_resource type="Animation" id="a"]\nlength = 0.5\ntracks/0/type = "value"\n'
        'tracks/0/path = NodePath("Body:frame")\ntracks/0/keys = {\n'
        '"times": PackedFloat32Array(0, 0.1, 0.2, 0.3, 0.4),\n"update": 1,\n"values": [0, 1, 2, 3, 4]\n}\n\n'
        '[sub_resource type="AnimationLibrary" id="l"]\n_data = {\n&"idle": SubResource("a")\n}\n\n'
        '[node name="Hero" type="Node2D"]\n\n'
        '[node name="Body" type="Sprite2D" parent="."]\ntexture = ExtResource("1")\nhframes = 4\n\n'
        '[node name="Player" type="AnimationPlayer" parent="."]\nlibraries = {\n&"": SubResource("l")\n}\n',
    )
    picture = filmstrip([*IDLE, Image.new("RGBA", IDLE[0].size)], [4])
    return check("missing-frame"), captioned(picture, "the scene plays 0-4, but the sheet ends at 3")


def stale_slice():
    godot_project("art")
    save_strip("hero", IDLE[:3])
    write("art/hero.tscn", godot_scene("hero.png", "idle"))
    picture = tile(beside(IDLE[:3], gap=0))
    for x in range(0, 64, 16):
        picture = outlined(picture, (x, 0, x + 16, 16), BLUE if x < 48 else RED)
    return check("stale-slice"), captioned(picture, "the last region is outside the sheet")


def fps_above_refresh():
    save_series("art/coin", COIN)
    flags = "--fps 120 --hz 60"
    shown = refreshes(flags)
    skipped = set(range(6)) - set(shown)
    labels = ["skipped" if frame in skipped else "shown" for frame in range(6)]
    picture = captioned(filmstrip(COIN, skipped, labels, zoom=6), "120 fps on a 60 Hz screen")
    return check("fps-above-refresh", flags), picture


def uneven_cadence():
    save_series("art/coin", COIN)
    flags = "--fps 40 --hz 60"
    runs = [(frame, len(list(run))) for frame, run in itertools.groupby(refreshes(flags))][:6]
    frames = [beside([COIN[frame]] * length, gap=0) for frame, length in runs]
    lengths = [length for _, length in runs]
    picture = filmstrip(frames, [place for place, length in enumerate(lengths) if length > 1], lengths, zoom=4)
    return check("uneven-cadence", flags), captioned(picture, "refreshes for each frame, at 40 fps and 60 Hz")


def bus_too_slow():
    save_series("art/coin", COIN)
    finding = check("bus-too-slow", "--fps 60 --screen 128x64 --bus i2c:400k")
    ms = float(re.search(r"takes ([\d.]+) ms", finding["message"])[1])
    parts = [(round(22 * ms), f"sending 128x64 over i2c:400k: {ms} ms")]
    return finding, captioned(bar(parts, round(22 * 1000 / 60), "16.7 ms"), "at 60 fps, the next frame is due first")


def flash():
    frames = [TITLE, ImageOps.invert(TITLE.convert("RGB")).convert("RGBA")]
    save_series("art/title", frames)
    flags = "--kind animation --fps 10"
    samples = as_json(f"timeline art {flags} --at 0,100,200,300")["animations"][0]["samples"]
    picture = filmstrip([frames[each["frame"]] for each in samples], [], [f"{each['ms']} ms" for each in samples], 1)
    return check("flash", f"{flags} --screen 128x64"), captioned(picture, "five flashes a second")


def lost_in_1bit():
    frames = [*IDLE[:2], IDLE[2].copy(), IDLE[3]]
    frames[2].putdata([(r // 6, g // 6, b // 4, a) for r, g, b, a in IDLE[2].getdata()])
    save_strip("hero", frames)
    finding = check("lost-in-1bit", "--cell 16x16 --threshold 100")
    celmill("preview art --cell 16x16 --threshold 100 --oled -o oled.gif")
    with Image.open("oled.gif") as gif:
        shown = [gif.seek(frame) or gif.convert("RGBA") for frame in range(4)]
    top = beside([tile(frame) for frame in frames])
    return finding, stacked(top, filmstrip(shown, [finding["frame"]]), text("in 1 bit, frame 2 turns blank", RED))


def too_big_for_screen():
    save("art/title.png", TITLE)
    picture = enlarged(Image.blend(TITLE, Image.new("RGBA", TITLE.size, PAPER), 0.7), 2)
    picture.paste(enlarged(TITLE.crop((0, 0, 84, 48)), 2))
    picture = captioned(outlined(picture, (0, 0, 84, 48), zoom=2), "128x64 on a screen of 84x48")
    return check("too-big-for-screen", "--cell whole --screen 84x48"), picture


def flash_budget():
    save_series("art/coin", COIN)
    save("art/title.png", TITLE)
    finding = check("flash-budget", "--budget 1K")
    parts = [(int(size) * 2 // 5, name) for name, size in re.findall(r"'(\w+)' \((\d+)\)", finding["message"])]
    excess = re.search(r"(\d+) over", finding["message"])[1]
    return finding, captioned(bar(parts, 1024 * 2 // 5, "1K"), f"{excess} bytes over the budget")


FAULTS = {
    plant.__name__.replace("_", "-"): plant
    for plant in (
        *(frame_gap, duplicate_number, size_mismatch, cut_through, lost_transparency, wrong_scale),
        *(blank_frame, repeated_frame, loop_seam, jitter, stray_pixel, unused_frame, missing_frame, stale_slice),
        *(fps_above_refresh, uneven_cadence, bus_too_slow, flash, lost_in_1bit, too_big_for_screen, flash_budget),
    )
}


def main():
    FOLDER.mkdir(exist_ok=True)
    for rule, plant in FAULTS.items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            _, picture = plant()
        save_card(card(picture), FOLDER / f"{rule}.png")


if __name__ == "__main__":
    main()
