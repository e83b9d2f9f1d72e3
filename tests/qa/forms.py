"""An animation, and the forms in which an artist or an engine keeps it."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path

from PIL import Image
from support.art import save, sheet
from support.tool import write

FPS = 10


@dataclass(frozen=True)
class Art:
    name: str
    frames: list[Image.Image]
    order: list[int]
    mode: str
    at: int = 0  # the entry that gets the defect: an inner one, if there are any
    siblings: list["Art"] = field(default_factory=list)  # other animations of its character
    # What has gone wrong between the pictures and the data that describe them:
    misnumbered: dict[int, list[str]] = field(default_factory=dict)  # what stands for an entry's number in a series
    stated_cell: tuple[int, int] | None = None  # if it is not the frames' size
    exported: list[Image.Image] | None = None  # the frames in the sheet, if the data know others
    lost: int | None = None  # a frame that is gone, but is still played

    @property
    def frame(self):
        return self.frames[self.order[self.at]]

    @property
    def cell(self):
        return self.stated_cell or self.frames[0].size

    def redrawn(self, picture):
        return replace(self, frames=[picture if i == self.order[self.at] else f for i, f in enumerate(self.frames)])

    def with_copy(self, entry, place):
        """The copy is a frame of its own, as it is when an artist exports one twice."""
        order = [*self.order[:place], len(self.frames), *self.order[place:]]
        return replace(self, frames=[*self.frames, self.frames[self.order[entry]]], order=order, at=place)

    def save_strip(self, path):
        save(path, sheet(self.exported or self.frames), compress_level=1)


# Each form writes `art` into `folder`, and returns its section of the project file, if it has one.
def series(art, folder):
    for entry, frame in enumerate(art.order):
        for number in art.misnumbered.get(entry, [entry + 1]):
            save(folder / f"{art.name}_{number}.png", art.frames[frame], compress_level=1)
    return {"mode": art.mode}


def strip(art, folder):
    art.save_strip(folder / f"{art.name}.png")
    played = {} if art.stated_cell else {"animations": {art.name: {"frames": art.order, "mode": art.mode}}}
    return {"cell": "{}x{}".format(*art.cell), **played}


def named_strip(art, folder):
    art.save_strip(folder / "{} ({}x{}).png".format(art.name, *art.cell))


def godot_picture(number, folder, name):
    return f'[ext_resource type="Texture2D" path="res://{folder.name}/{name}.png" id="{number}"]\n'


def godot_scene(art, folder, *parts):
    write(folder / f"{art.name}.tscn", "\n".join(["[gd_scene format=3]\n", *parts]))


def sprite_frames(art, reference):
    frames = ", ".join(f'{{"duration": 1.0, "texture": {reference}("{frame}")}}' for frame in art.order)
    loop = str(art.mode == "loop").lower()
    return (
        '[sub_resource type="SpriteFrames" id="frames"]\n'
        f'animations = [{{"frames": [{frames}], "loop": {loop}, "name": &"{art.name}", "speed": {FPS}.0}}]\n\n'
        '[node name="Actor" type="AnimatedSprite2D"]\nsprite_frames = SubResource("frames")\n'
    )


def godot_files(art, folder):
    names = [f"{art.name}_{i + 1}" for i in range(len(art.frames))]
    for i, frame in enumerate(art.frames):
        if i != art.lost:
            save(folder / f"{names[i]}.png", frame, compress_level=1)
    pictures = [godot_picture(i, folder, name) for i, name in enumerate(names)]
    godot_scene(art, folder, *pictures, sprite_frames(art, "ExtResource"))


def godot_regions(art, folder):
    """The frames have one file, so to lose one is to lose the sheet."""
    if art.lost is None:
        art.save_strip(folder / f"{art.name}.png")
    w, h = art.cell
    regions = [
        f'[sub_resource type="AtlasTexture" id="{i}"]\natlas = ExtResource("0")\nregion = Rect2({i * w}, 0, {w}, {h})\n'
        for i in range(len(art.frames))
    ]
    godot_scene(art, folder, godot_picture(0, folder, art.name), *regions, sprite_frames(art, "SubResource"))


def godot_hframes(art, folder):
    kept = [frame for i, frame in enumerate(art.frames) if i != art.lost]
    replace(art, frames=kept).save_strip(folder / f"{art.name}.png")
    times = ", ".join(str(entry / FPS) for entry in range(len(art.order)))
    godot_scene(
        art,
        folder,
        godot_picture(0, folder, art.name),
        f'[sub_resource type="Animation" id="played"]\nlength = {len(art.order) / FPS}\n'
        f'loop_mode = {int(art.mode == "loop")}\ntracks/0/type = "value"\ntracks/0/path = NodePath("Actor:frame")\n'
        f'tracks/0/keys = {{"times": PackedFloat32Array({times}), "update": 1, "values": {art.order}}}\n',
        f'[sub_resource type="AnimationLibrary" id="all"]\n_data = {{&"{art.name}": SubResource("played")}}\n',
        '[node name="Root" type="Node2D"]\n',
        f'[node name="Actor" type="Sprite2D" parent="."]\ntexture = ExtResource("0")\nhframes = {len(kept)}\n',
        '[node name="Player" type="AnimationPlayer" parent="."]\nlibraries = {&"": SubResource("all")}\n',
    )


def guid_of(picture):
    return hashlib.md5(f"{picture.parent.name}/{picture.name}".encode()).hexdigest()


def unity_meta(picture, slices=""):
    write(
        f"{picture}.meta",
        f"fileFormatVersion: 2\nguid: {guid_of(picture)}\nTextureImporter:\n  spriteMode: {2 if slices else 1}\n"
        f"  textureType: 8\n  spriteSheet:\n    sprites:\n{slices}",
    )


def unity_clip(art, folder, sprites):
    """`sprites` has each frame's file ID and picture."""
    keys = "".join(
        f"    - time: {entry / FPS}\n      value: {{fileID: {number}, guid: {guid_of(picture)}, type: 3}}\n"
        for entry, (number, picture) in enumerate(sprites[frame] for frame in art.order)
    )
    write(
        folder / f"{art.name}.anim",
        f"%YAML 1.1\n--- !u!74 &7400000\nAnimationClip:\n  m_Name: {art.name}\n  m_PPtrCurves:\n  - curve:\n{keys}"
        f"    attribute: m_Sprite\n    path: \n    classID: 212\n  m_SampleRate: {FPS}\n  m_AnimationClipSettings:\n"
        f"    m_StopTime: {len(art.order) / FPS}\n    m_LoopTime: {int(art.mode == 'loop')}\n",
    )


def unity_files(art, folder):
    pictures = [folder / f"{art.name}_{i + 1}.png" for i in range(len(art.frames))]
    for i, picture in enumerate(pictures):
        if i != art.lost:
            save(picture, art.frames[i], compress_level=1)
            unity_meta(picture)
    unity_clip(art, folder, [(21300000, picture) for picture in pictures])


def unity_slices(art, folder):
    picture, (w, h) = folder / f"{art.name}.png", art.cell
    art.save_strip(picture)
    slices = [
        f"    - name: {art.name}_{i}\n      rect: {{x: {i * w}, y: 0, width: {w}, height: {h}}}\n"
        f"      alignment: 0\n      internalID: {100 + i}\n"
        for i in range(len(art.frames))
        if i != art.lost
    ]
    unity_meta(picture, "".join(slices))
    unity_clip(art, folder, [(100 + i, picture) for i in range(len(art.frames))])


def folder_for(form, root):
    """Where a form's cases go. Each engine has a project of its own."""
    engine = form.__name__.partition("_")[0]
    return Path(root, {"godot": "godot", "unity": "unity/Assets"}.get(engine, "loose/art"))
