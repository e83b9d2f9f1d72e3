"""Real engines load each export, and show the frame that the timeline names."""

import json
import os
import random
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support.art import all_pixels, blobs, loaded, pixels, save, save_series, speckled
from support.browser import from_url, in_browser
from support.rp2040 import PROGRAMS
from support.tool import as_json, celmill, frames_at, run, write

SIZE = (16, 16)
# From PICO-8's palette, so that every format holds them.
COLOURS = {8: (255, 0, 77, 255), 11: (0, 228, 54, 255), 12: (41, 173, 255, 255), 0: (0, 0, 0, 255)}
ODD = "é <&\"']]>\\"
ANIMATIONS = {
    "walk": {"frames": "0-2"},
    "held": {"frames": [3, 0], "holds": [2, 1], "fps": 10},
    "sway": {"frames": "0-3", "fps": 7.5, "mode": "pingpong"},
    ODD: {"frames": [4, 1], "fps": 4, "mode": "once"},
}
PACKINGS = ["--pack grid", "--pack tight --trim --padding 1 --extrude 1"]


@pytest.fixture
def plays():
    """For each animation: its times in the middle of each frame of two cycles, and the pictures due then."""
    rng, art = random.Random(1), {}
    for name, count in (("hero", 5), ("gem", 3)):
        art[name] = [Image.new("RGBA", SIZE) for _ in range(count)]
        for frame in art[name]:
            frame.paste(
                speckled(rng, (rng.randrange(5, 9), rng.randrange(5, 9)), list(COLOURS.values())),
                (rng.randrange(8), rng.randrange(8)),
            )
        save_series(f"art/{name}", art[name])
    hero = {"animations": ANIMATIONS, "boxes": {ODD: [1, 1, 4, 4]}}
    write("celmill.json", {"art": "art", "atlas": "all", "series": "on", "sprites": {"hero": hero}})
    found = []
    for each in as_json("timeline")["animations"]:
        sprite, name, starts = each["sprite"], each["name"], [sample["ms"] for sample in each["samples"]]
        middles = [(start + end) / 2 for start, end in zip(starts, [*starts[1:], each["cycle_ms"]])]
        times = [round(lap * each["cycle_ms"] + ms) for lap in (0, 1) for ms in middles]
        due = all_pixels(art[sprite][frame] for frame in frames_at(times, "celmill.json")[sprite, name])
        key = sprite if name == "default" else f"{sprite}/{name}"
        found.append(
            {"sprite": sprite, "name": name, "key": key, "times": times, "loops": each["mode"] != "once", "due": due}
        )
    return found


def rendered(script, plays, **options):
    shots = in_browser(script, {"size": SIZE, "plays": [play | {"due": None} for play in plays], **options})
    return all_pixels(map(from_url, shots))


def all_due(plays):
    return [picture for play in plays for picture in play["due"]]


@pytest.mark.parametrize("engine", ["phaser", "phaser3"])
@pytest.mark.parametrize(
    ("name", "flags"), [("phaser", PACKINGS[0]), ("phaser", PACKINGS[1] + " --max-size 28"), ("aseprite", PACKINGS[1])]
)
def test_phaser(plays, engine, name, flags):
    celmill(f"build --to {name} {flags}")
    assert rendered("phaser.js", plays, engine=engine, format=name) == all_due(plays)


@pytest.mark.parametrize("name", ["phaser", "sparrow"])
def test_phaser_plays_under_stated_keys(plays, name):
    celmill(f"build --to {name} --frame-key {{file}} --animation-key {{sprite}}-{{animation}}")
    renamed = [play | {"key": f"{play['sprite']}-{play['name']}"} for play in plays]
    stills = {f"gem_{number}.png": Image.open(f"art/gem_{number}.png") for number in (1, 2, 3)}
    shown = rendered("phaser.js", renamed, engine="phaser3", format=name, stills=list(stills))
    assert shown == all_due(plays) + all_pixels(stills.values())


@pytest.mark.parametrize("flags", [*PACKINGS, "--max-size 48 --padding 0 --columns 2"])
def test_pixi(plays, flags):
    celmill(f"build --to pixi --strict {flags}")
    assert Path("out/pixi/sprites.1.json").exists() == ("--max-size" in flags)
    assert rendered("pixi.js", plays) == all_due(plays)


def test_pixi_draws_a_variant_at_the_arts_size(plays):
    celmill(f"build --to pixi --variants 2 {PACKINGS[1]}")
    assert rendered("pixi.js", plays, stem="sprites@2x") == all_due(plays)


@pytest.mark.parametrize(("name", "options"), [("pixi", {}), ("phaser", {"engine": "phaser3", "format": "phaser"})])
def test_pages_load_whatever_their_name(name, options):
    art = save_series("art/50% #a", blobs(2, SIZE))
    animations = {"one": {"frames": [0]}, "two": {"frames": [1]}}
    write("celmill.json", {"art": "art", "sprites": {"*": {"animations": animations}}})
    celmill(f"build --to {name} --max-size 16")
    for path in Path("out", name).glob("*#a.*json"):
        text = path.read_text().replace('"key": "50% #a"', '"key": "sprites"')
        write(path.with_name(path.name.replace("50% #a", "sprites")), text)
    plays = [{"key": f"50% #a/{each}", "times": [1]} for each in animations]
    assert rendered(f"{name}.js", plays, **options) == all_pixels(art)


@pytest.mark.parametrize("flags", ["", "--columns 2 --padding 1 --extrude 1 --pot"])
def test_tiled(plays, flags):
    celmill(f"build --to tiled {flags}")
    for play in plays:
        tileset = f"out/tiled/{play['sprite']}.tsx"
        [tile] = [
            int(each.get("id")) for each in ElementTree.parse(tileset).iter("tile") if each.get("type") == play["name"]
        ]
        layer = f'<layer width="1" height="1"><data encoding="csv">{tile + 1}</data></layer>'
        write(
            "map.tmx",
            (
                '<map orientation="orthogonal" width="1" height="1" tilewidth="16" '
                f'tileheight="16"><tileset firstgid="1" source="{tileset}"/>{layer}</map>'
            ),
        )
        for ms, due in zip(play["times"], play["due"]):
            run(
                f"tmxrasterizer --no-smoothing --advance-animations {ms} map.tmx shot.png",
                env={**os.environ, "QT_QPA_PLATFORM": "offscreen"},
            )
            assert pixels("shot.png") == due, (play["key"], ms)


@pytest.mark.parametrize("flags", [PACKINGS[0], PACKINGS[1] + " --max-size 28"])
def test_godot_3(plays, flags):
    """Its server build keeps no pixels, so they are cut from the page by what it loaded."""
    celmill(f"build --to godot3 --pivot 8,16 {flags}")
    write("out/godot3/project.godot", "")
    shutil.copy(PROGRAMS / "frames.gd", "out/godot3")
    said = run(
        "godot3-server --path out/godot3 -s frames.gd",
        timeout=60,
        env={**os.environ, "HOME": os.getcwd(), "LC_ALL": "C.UTF-8"},
    )
    animations = json.loads(re.search("LOADED (.*)", said.stdout)[1])
    assert len(animations) == len(plays)
    for play in plays:
        animation = animations[play["key"].replace("/", "_")]
        for ms, due in zip(play["times"], play["due"]):
            step, count = int(ms * animation["fps"] / 1000), len(animation["frames"])
            frame = animation["frames"][step % count if animation["loop"] else min(step, count - 1)]
            picture = Image.new("RGBA", frame["size"])
            picture.paste(Image.open(f"out/godot3/{frame['page']}").convert("RGBA").crop(frame["box"]), frame["at"])
            assert pixels(picture) == due, (play["key"], ms)


def test_sparrow_in_phaser(plays):
    celmill(f"build --to sparrow {PACKINGS[1]}")
    assert rendered("phaser.js", plays, engine="phaser", format="sparrow") == all_due(plays)


# The flags, and the stem of the atlas. A variant of twice the size must come out as the art.
SEVERAL_PAGES = (PACKINGS[1] + " --max-size 28", "sprites")
DOUBLED = (PACKINGS[1] + " --variants 2", "sprites@2x")


def printed_shots(result):
    return [
        pixels(Image.frombytes("RGBA", SIZE, bytes.fromhex(each))) for each in re.findall("SHOT (.*)", result.stdout)
    ]


def ids_of(plays):
    """For each play: its sprite's and its animation's identifier, and each of its times."""
    sprites = json.loads(celmill("print context").stdout)["sprites"]
    ids = {each["key"]: (sprite["id"], each["id"]) for sprite in sprites for each in sprite["animations"]}
    return [(*ids[play["key"]], ms) for play in plays for ms in play["times"]]


def drawn_by_love(module, calls, pivot="x=0, y=0"):
    write("plays.lua", f"return {{module='out/love/{module}.lua', {pivot}, {', '.join(calls)}}}")
    write("conf.lua", "function love.conf(t) t.modules.audio = false t.modules.joystick = false end")
    shutil.copy(PROGRAMS / "love.lua", "main.lua")
    headless = {"SDL_VIDEODRIVER": "offscreen", "LIBGL_ALWAYS_SOFTWARE": "1", "HOME": os.getcwd()}
    return printed_shots(run("love .", timeout=120, env=os.environ | headless))


def test_love_draws_premultiplied_pages_as_it_does_straight_ones():
    save("art/fog.png", Image.new("RGBA", SIZE, (255, 255, 255, 128)))
    for flags in ("", "--premultiply"):
        celmill(f"build art --to love --cell whole {flags}")
        assert drawn_by_love("fog", ["{sprite='fog', ms=0}"]) == [pixels(Image.new("RGBA", SIZE, (128,) * 4))]


@pytest.mark.parametrize(("flags", "stem"), [SEVERAL_PAGES, DOUBLED])
def test_love(plays, flags, stem):
    celmill(f"build --to love --pivot 8,16 {flags}")
    calls = [
        f"{{sprite='{play['sprite']}', name=[=[{play['name']}]=], ms={ms}}}" for play in plays for ms in play["times"]
    ]
    assert drawn_by_love(stem, calls, "x=8, y=16") == all_due(plays)


@pytest.mark.parametrize(("flags", "stem"), [SEVERAL_PAGES, DOUBLED])
def test_css_in_browser(plays, flags, stem):
    celmill(f"build --to css {flags}")
    cells = [(f"sprite-{sprite} play-{name}", ms) for sprite, name, ms in ids_of(plays)]
    cells += [("sprite-gem", 0), ("sprite-gem frame-gem-2", 0)]
    pictures = list(map(str, Path("out/css").glob("*.png")))
    row = from_url(in_browser("css.js", {"sheet": f"out/css/{stem}.css", "pictures": pictures, "cells": cells}))
    shots = all_pixels(row.crop((x, 0, x + 16, 16)) for x in range(0, row.width, 16))
    assert shots == all_due(plays) + all_pixels(["art/gem_1.png", "art/gem_3.png"])


def test_c_rects_in_sdl(plays):
    celmill(f"build --to c-rects --pivot 8,16 {SEVERAL_PAGES[0]}")
    write("plays.h", "".join(f"{{{sprite}_rects, &{name}_anim, {ms}}},\n" for sprite, name, ms in ids_of(plays)))
    sdl = run("sdl2-config --cflags --libs").stdout.split()
    run("gcc -std=c99 -Wall -Wextra -Wpedantic -Werror -I. -o shots", PROGRAMS / "sdl/rects.c", *sdl, "-lSDL2_image")
    run("g++ -Wall -Wextra -Wpedantic -Werror -fsyntax-only -xc++ out/c-rects/sprites.h")
    assert printed_shots(run("./shots")) == all_due(plays)


def test_pico8_cart_in_real_lua(plays):
    celmill("build --to pico8")
    code, digits = Path("out/pico8/sprites.p8").read_text().split("__lua__\n")[1].split("__gfx__\n")
    sheet = Image.new("RGBA", (128, 128))
    sheet.putdata([COLOURS.get(int(digit, 16), (0, 0, 0, 0)) for digit in digits.replace("\n", "")])
    assert int(re.search(r"sprite_clear=(\d+)", code)[1]) not in COLOURS
    calls = [
        f"sprite_draw(sprites.{play['sprite']}, [=[{play['name']}]=], {ms / 1000}, 0, 0)"
        for play in plays
        for ms in play["times"]
    ]
    write("cart.lua", "function palt() end function spr(n, x, y, w, h) print(n, w, h) end\n" + code + "\n".join(calls))
    shots = []
    for number, w, h in (map(int, line.split()) for line in run("lua5.4 cart.lua").stdout.splitlines()):
        x, y = number % 16 * 8, number // 16 * 8
        shots.append(pixels(sheet.crop((x, y, x + 8 * w, y + 8 * h))))
    assert shots == all_due(plays)


@pytest.mark.parametrize(("name", "extension"), [("gif", "gif"), ("apng", "png")])
def test_chromium_decodes_our_animated_files(plays, name, extension):
    celmill(f"build --to {name}")
    plays = [play for play in plays if play["loops"]]
    files = [(f"out/{name}/{play['key'].replace('/', '_')}.{extension}", f"image/{extension}") for play in plays]
    for play, frames in zip(plays, in_browser("decoder.js", files), strict=True):
        ends = np.cumsum([ms for _, ms in frames])
        assert [pixels(from_url(frames[np.searchsorted(ends, ms % ends[-1])][0])) for ms in play["times"]] == play[
            "due"
        ]


def test_real_gifs_and_apngs_are_composed_as_chromium_does(corpus):
    paths = sorted(
        path for path in Path(shutil.copytree(corpus / "animated", "animated")).rglob("*.*") if path.suffix != ".tsv"
    )
    clips = in_browser(
        "decoder.js", [(str(path), "image/gif" if path.suffix == ".gif" else "image/png") for path in paths]
    )
    assert paths
    for path, theirs in zip(paths, clips, strict=True):
        [ours] = loaded(path).values()
        for frame, (url, _) in zip(ours, theirs, strict=True):
            # A canvas keeps premultiplied colour, which rounds.
            a, b = (np.array(each.convert("RGBa"), int) for each in (frame, from_url(url)))
            assert np.abs(a - b).max() <= 2, path
