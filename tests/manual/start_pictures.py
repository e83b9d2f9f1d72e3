"""Draws the pictures of docs/start: `./dev pictures`.

Each function of PAGES runs in a folder where its page has just been followed, and returns that page's pictures by name.
They are what the page's commands wrote. A screen is drawn by `celmill scene`, and the tests compare it with the screen
of the page's program.
"""

import contextlib
import re
import tempfile
from pathlib import Path

from manual.rule_pictures import BLUE, card, enlarged, filmstrip, outlined, sample, save_card, stacked, tile
from PIL import Image, ImageOps
from support.manual import START, follow
from support.tool import celmill, read_json, write


def opened(path):
    return Image.open(path).convert("RGBA")


def screen(script, flags=""):
    """The last tick of the scene, on a 128x64 OLED."""
    write("scene.txt", f"art art\n{script}\n")
    celmill(f"scene scene.txt --oled --screen 128x64 -o scene.gif {flags}")
    with Image.open("scene.gif") as gif:
        gif.seek(gif.n_frames - 1)
        shown = gif.convert("RGBA").resize((128, 64), Image.NEAREST)
    return ImageOps.expand(enlarged(shown, 3), 6, BLUE)


def packed():
    """The page for Phaser, with each frame's rectangle."""
    picture = tile(opened("out/phaser/sprites.png"), zoom=3)
    for each in read_json("out/phaser/sprites.json")["textures"][0]["frames"]:
        x, y, w, h = (each["frame"][key] for key in "xywh")
        picture = outlined(picture, (x - 1, y - 1, x + w + 1, y + h + 1), BLUE, zoom=3)
    return picture


def pico():
    cells = sample("art/hero.png", 16, 16)
    rows = [filmstrip(cells[at : at + 4], labels=range(at, at + 4), zoom=3) for at in range(0, 16, 4)]
    return {
        "sheet": card(stacked(*rows)),
        "pico-walk": opened("walk.png"),
        "pico-screen": screen("spawn 1 coin default 80 26\nspawn 2 hero walk 50 24 1\ntick 2000"),
    }


def python():
    return {"python-oled": opened("oled.png"), "python-colour": opened("colour.png")}


def arduino():
    flags = "--mask --frames 8-10 --fps 10 --mode pingpong"
    return {"arduino-screen": screen("spawn 1 hero default 25 24\ntick 1000", flags)}


def atlas():
    frames = packed()
    Path("celmill.json").unlink()
    celmill(re.search(r"celmill (build .*--cell whole.*)", (START / "atlas.md").read_text())[1])
    return {"atlas-files": packed(), "atlas-frames": frames}


def ci():
    return {"ci-walk": opened("walk.png")}


PAGES = pico, python, arduino, atlas, ci


def main():
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            follow(START / f"{page.__name__}.md")
            pictures = page()
        for name, picture in pictures.items():
            save_card(picture.convert("RGB"), START / f"{name}.png")


if __name__ == "__main__":
    main()
