"""The real Godot 3 plays scenes, and shows the frames that celmill's timeline names."""

import json
import os
import random
import re
import shutil

import pytest
from PIL import Image, ImageOps
from support.art import loaded, pixels, save, speckled
from support.rp2040 import PROGRAMS
from support.tool import frames_at, run, write

TICK_MS = 5
HEAD = """[gd_scene format=2]
[ext_resource path="res://a.png" type="Texture" id=1]
[ext_resource path="res://b.png" type="Texture" id=2]
"""
ROOT = '[node name="Root" type="Node2D"]\n'
GRID = "hframes = 4\nvframes = 2"
CONTINUOUS, DISCRETE = 0, 1
NEAREST, LINEAR = 0, 1


def listed(regions, fps, loop="true", node=""):
    """Each region is a rectangle, and perhaps a margin."""
    text, frames = HEAD, []
    for number, region in enumerate(regions, 1):
        text += f'[sub_resource type="AtlasTexture" id={number}]\natlas = ExtResource( 1 )\n'
        text += f"region = Rect2{region[:4]}\nmargin = Rect2{region[4:] or (0, 0, 0, 0)}\n"
        frames.append(f"SubResource( {number} )")
    return f"""{text}[sub_resource type="SpriteFrames" id=99]
animations = [ {{"frames": [ {", ".join(frames)} ], "loop": {loop}, "name": "go", "speed": {fps}}} ]
{ROOT}[node name="Art" type="AnimatedSprite" parent="."]
frames = SubResource( 99 )
animation = "go"
{node}
"""


def track(name, keys, update=DISCRETE, interp=LINEAR, wrap="true", ease=1, enabled="true"):
    times, values, eases = (", ".join(map(str, each)) for each in (keys, keys.values(), [ease] * len(keys)))
    return {
        "type": '"value"',
        "path": f'NodePath("Art:{name}")',
        "interp": interp,
        "loop_wrap": wrap,
        "enabled": enabled,
        "keys": f'{{"times": PoolRealArray( {times} ), "transitions": PoolRealArray( {eases} ), '
        f'"update": {update}, "values": [ {values} ]}}',
    }


def keyed(*tracks, length=1, loop="true", art=GRID, player=""):
    lines = "".join(f"tracks/{i}/{name} = {value}\n" for i, each in enumerate(tracks) for name, value in each.items())
    return f"""{HEAD}[sub_resource type="Animation" id=1]
length = {length}
loop = {loop}
{lines}{ROOT}[node name="Art" type="Sprite" parent="."]
texture = ExtResource( 1 )
{art}
[node name="Player" type="AnimationPlayer" parent="."]
anims/go = SubResource( 1 )
{player}
"""


def inherited(node, lines):
    return f"""{HEAD}[ext_resource path="res://base.tscn" type="PackedScene" id=3]
[node name="Root" instance=ExtResource( 3 )]
[node name="{node}" parent="."]
{lines}
"""


CELLS = [(32, 0, 16, 16), (0, 16, 16, 16), (48, 16, 16, 16)]
STEPS = track("frame", {0: 5, 0.2: 1, 0.3: 6, 0.75: 2})
LATE = track("frame", {0.3: 1, 0.6: 4})
SCENES = {
    "frames": listed(CELLS, 7),
    "frames once": listed(CELLS, 5, loop="false"),
    "frames at a node's speed": listed(CELLS, 4, node="speed_scale = 1.5"),
    "margins": listed([(0, 0, 10, 12, 1, 3, 6, 4), (20, 4, 16, 16), (40, 16, 7, 9, 9, 0, 9, 7)], 5),
    "discrete": keyed(STEPS),
    "discrete once": keyed(STEPS, loop="false"),
    "a player's speed": keyed(STEPS, player="playback_speed = 0.8"),
    "keys past the end": keyed(STEPS, length=0.6),
    "a key at the end": keyed(STEPS, length=0.75),
    "a late first key": keyed(LATE, art=GRID + "\nframe = 4"),
    "a late first key once": keyed(LATE, art=GRID + "\nframe = 7", loop="false"),
    "continuous": keyed(track("frame", {0: 0, 1: 7}, CONTINUOUS)),
    "continuous once": keyed(track("frame", {0: 6, 0.8: 1}, CONTINUOUS), loop="false"),
    "continuous back to the start": keyed(track("frame", {0: 0, 0.6: 5}, CONTINUOUS)),
    "continuous and clamped": keyed(track("frame", {0: 0, 0.6: 5}, CONTINUOUS, wrap="false")),
    "continuous by ones": keyed(track("frame", {0: 0, 0.2: 1, 0.4: 2, 0.6: 3}, CONTINUOUS), length=0.8),
    "continuous and eased": keyed(track("frame", {0: 0, 1: 7}, CONTINUOUS, ease=2)),
    "nearest": keyed(track("frame", {0: 0, 0.4: 5, 0.7: 2}, CONTINUOUS, NEAREST)),
    "coordinates": keyed(track("frame_coords", {0: "Vector2( 3, 0 )", 0.4: "Vector2( 1, 1 )"})),
    "regions": keyed(
        track("region_rect", {i / 4: f"Rect2{cell}" for i, cell in enumerate(CELLS)}), art="region_enabled = true"
    ),
    "cells of a region": keyed(STEPS, art=GRID + "\nregion_enabled = true\nregion_rect = Rect2( 8, 4, 48, 24 )"),
    "textures": keyed(STEPS, track("texture", {0: "ExtResource( 2 )", 0.5: "ExtResource( 1 )"})),
    "a keyed grid": keyed(track("hframes", {0: 8}), track("vframes", {0: 1}), STEPS),
    "a disabled track": keyed(STEPS, track("texture", {0: "ExtResource( 2 )"}, enabled="false")),
    "mirrored": keyed(STEPS, track("flip_h", {0: "false", 0.5: "true"})),
    "inherited with another texture": inherited("Art", "texture = ExtResource( 2 )"),
    "inherited with another speed": inherited("Player", "playback_speed = 2.0"),
}


def drawn(shot):
    picture = Image.new("RGBA", shot["size"])
    picture.paste(Image.open(f"game/{shot['file']}").crop(shot["box"]), shot["at"])
    return pixels(ImageOps.mirror(picture) if shot["flip"] else picture)


def shown_by_godot():
    """The picture at each time that is not within two ticks of a change. The server build keeps no pixels."""
    shutil.copy(PROGRAMS / "scene.gd", "game")
    command = f"godot3-server --path game --fixed-fps {1000 // TICK_MS} -s scene.gd"
    said = run(command, timeout=60, env={**os.environ, "HOME": os.getcwd()})
    shots = json.loads(re.search("SHOTS (.*)", said.stdout)[1])
    steady = [tick for tick in range(3, len(shots) - 2) if shots[tick - 2 : tick + 3] == [shots[tick]] * 5]
    return {(tick + 1) * TICK_MS: drawn(shots[tick]) for tick in steady}


@pytest.mark.parametrize("name", SCENES)
def test_timeline_is_what_godot_shows(name):
    rng = random.Random(1)
    for sheet in "ab":
        save(f"game/{sheet}.png", speckled(rng, (64, 32), [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)]))
    write("game/project.godot", "config_version=4\n")
    write("game/scene.tscn", SCENES[name])
    if "inherited" in name:
        write("game/base.tscn", keyed(STEPS))
    theirs = shown_by_godot()
    assert len(theirs) > 300 and len(set(theirs.values())) > 1

    art, timeline = loaded("game"), frames_at(theirs, "game")
    played = [[pixels(art[sprite][i]) for i in frames] for (sprite, key), frames in timeline.items() if "go" in key]
    assert len(played) == 1 + ("inherited" in name)
    wrong_times = [[ms for ms, ours in zip(theirs, each, strict=True) if ours != theirs[ms]] for each in played]
    assert min(wrong_times, key=len) == []
