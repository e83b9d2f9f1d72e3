"""Small Godot and Unity projects. Each animation plays the cells of a strip backwards, which no guess would."""

from pathlib import Path

from support.art import blob, blobs, save, sheet
from support.tool import write

CELLS = 4


def godot_project(root):
    write(Path(root, "project.godot"), "config_version=5\n")


def unity_project(root):
    write(Path(root, "ProjectSettings/ProjectVersion.txt"), "m_EditorVersion: 2022.3.10f1\n")
    Path(root, "Assets").mkdir(exist_ok=True)


def save_strip(path):
    return save(path, sheet(blobs(CELLS, (16, 16))))


def godot_scene(picture, animation="walk", fps=8):
    textures = "".join(
        f'[sub_resource type="AtlasTexture" id="a{i}"]\natlas = ExtResource("1")\n'
        f"region = Rect2({16 * i}, 0, 16, 16)\n\n"
        for i in range(CELLS)
    )
    frames = ", ".join(f'{{\n"duration": 1.0,\n"texture": SubResource("a{i}")\n}}' for i in reversed(range(CELLS)))
    return (
        f'[gd_scene format=3]\n\n[ext_resource type="Texture2D" path="res://{picture}" id="1"]\n\n{textures}'
        f'[sub_resource type="SpriteFrames" id="f"]\nanimations = [{{\n"frames": [{frames}],\n"loop": true,\n'
        f'"name": &"{animation}",\n"speed": {fps}.0\n}}]\n\n'
        '[node name="Actor" type="AnimatedSprite2D"]\nsprite_frames = SubResource("f")\n'
    )


def unity_meta(number):
    sprites = "".join(
        f"    - serializedVersion: 2\n      name: cell_{i}\n      rect:\n        serializedVersion: 2\n"
        f"        x: {16 * i}\n        y: 0\n        width: 16\n        height: 16\n      alignment: 0\n"
        f"      pivot: {{x: 0.5, y: 0.5}}\n      border: {{x: 0, y: 0, z: 0, w: 0}}\n      internalID: {100 + i}\n"
        for i in range(CELLS)
    )
    # Unity writes some seventy import settings, which a reader must pass over.
    settings = "".join(f"  setting{i}: {i % 2}\n" for i in range(70))
    return (
        f"fileFormatVersion: 2\nguid: {number + 1:032x}\nTextureImporter:\n{settings}"
        f"  spriteMode: 2\n  textureType: 8\n  spriteSheet:\n    serializedVersion: 2\n    sprites:\n{sprites}"
    )


def art_for_each_library(root):
    """A PNG for libdeflate, whose .meta for libyaml gives it the pivot 8,8; and a gem of 9x7 for libwebp."""
    unity_project(root)
    save_strip(Path(root, "Assets/hero.png"))
    write(Path(root, "Assets/hero.png.meta"), unity_meta(0))
    blob(0, (9, 7)).save(Path(root, "Assets/gem.webp"), lossless=True)
