"""Reads the plain animations of a Godot or Unity project, in the form of the corpus's truth.json.

It shares nothing with celmill's readers. It leaves out what is not plain: frames of inherited scenes, blended tracks,
a first key after the start, keys out of order, ping-pong, mirroring, and any frame that is not a rectangle of a PNG.
"""

import ast
import re
from functools import cache

import yaml
from PIL import Image

# A lookup that fails, or a value of another shape, means that the case is not plain.
NOT_PLAIN = (LookupError, ValueError, TypeError, SyntaxError, OSError, yaml.YAMLError)
SHOWN = ("texture", "hframes", "vframes", "frame", "frame_coords", "region_enabled", "region_rect")


def need(condition):
    if not condition:
        raise ValueError("not plain")


def if_plain(read, *arguments):
    try:
        return [read(*arguments)]
    except NOT_PLAIN:
        return []


@cache
def size_of(root, picture):
    need(picture.lower().endswith(".png"))
    return Image.open(root / picture).size


def animation(root, path, name, frames, ms, loop):
    for picture, x, y, w, h in frames:
        width, height = size_of(root, picture)
        need(all(each % 1 == 0 for each in (x, y, w, h)) and 0 <= x < x + w <= width and 0 <= y < y + h <= height)
    frames = [[picture, *map(int, rect)] for picture, *rect in frames]
    need(len(set(map(tuple, frames))) > 1 and ms > 0)
    return {"file": path.relative_to(root).as_posix(), "name": name, "frames": frames, "ms": ms, "loop": bool(loop)}


def value_of(text):
    """`Rect2(1, 2, 3, 4)` becomes `("Rect2", 1, 2, 3, 4)`."""

    def in_python(found):
        return found[1] or (f'("{found[2]}",' if found[2] else {"true": "1", "false": "0", "null": "None"}[found[0]])

    return ast.literal_eval(re.sub(r'&?("(?:[^"\\]|\\.)*")|(\w+)\(|true|false|null', in_python, text.strip()))


@cache
def sections(path):
    """Each section's attributes and properties, under the value that refers to it or its node's path."""
    found = {}
    parts = re.split(
        r"^\[(ext_resource|sub_resource|resource|node|connection|editable)\b(.*)\]$", text_of(path), flags=re.M
    )
    for kind, head, body in zip(parts[1::3], parts[2::3], parts[3::3]):
        pairs = re.split(r"^([\w/]+) = ", body, flags=re.M)
        pairs = [*re.findall(r'(\w+)=("[^"]*"|\d+|\w+\(.*?\))', head), *zip(pairs[1::2], pairs[2::2])]
        each = {name: (if_plain(value_of, text) or [None])[0] for name, text in pairs}
        if kind == "node":
            found[joined(each["parent"], each["name"]) if "parent" in each else ""] = each
        else:
            found[kind.title().replace("_", ""), each.get("id")] = each
    return found


def text_of(path):
    return path.read_text(errors="replace")


def joined(*paths):
    parts = []
    for part in "/".join(paths).split("/"):
        if part == "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def resource(root, path, reference):
    """The file that holds a resource, and its properties."""
    each = sections(path)[reference]
    if reference[0] != "ExtResource":
        return path, each
    path = root / each["path"].removeprefix("res://")
    return path, sections(path)["Resource", None] if path.suffix == ".tres" else None


def texture(root, path, reference):
    path, each = resource(root, path, reference)
    if each is None:
        picture = path.relative_to(root).as_posix()
        return picture, 0, 0, *size_of(root, picture)
    picture, x, y, _, _ = texture(root, path, each["atlas"])
    _, left, top, w, h = each["region"]
    return picture, x + left, y + top, w, h


def listed_frames(root, path, each, speed):
    frames = [one if isinstance(one, dict) else {"texture": one, "duration": 1} for one in each["frames"]]
    need(each["speed"] * speed > 0)
    ms = 1000 * sum(frame["duration"] for frame in frames) / each["speed"] / speed
    return animation(
        root, path, each["name"], [texture(root, path, one["texture"]) for one in frames], ms, each["loop"]
    )


def sprite_frames(root, path, node):
    need(not node.get("flip_h") and not node.get("flip_v"))
    path, each = resource(root, path, node.get("sprite_frames") or node["frames"])
    speed = node.get("speed_scale", 1)
    return [found for one in each["animations"] for found in if_plain(listed_frames, root, path, one, speed)]


def cell(root, state):
    picture, x, y, w, h = texture(root, *state["texture"])
    if state.get("region_enabled"):
        _, left, top, w, h = state["region_rect"]
        x, y = x + left, y + top
    across, down = state.get("hframes", 1), state.get("vframes", 1)
    row, column = divmod(state.get("frame", 0), across)
    if "frame_coords" in state:
        _, column, row = state["frame_coords"]
    need(0 <= column < across and 0 <= row < down)
    return picture, x + column * w / across, y + row * h / down, w / across, h / down


def tracks_of(each):
    """For each node's path, the track of each property."""
    found = {}
    for prefix in (name.removesuffix("path") for name in each if re.fullmatch(r"tracks/\d+/path", name)):
        if each[prefix + "type"] == "value" and each.get(prefix + "enabled", 1):
            node, _, name = each[prefix + "path"][1].partition(":")
            found.setdefault(node, {})[name] = each[prefix + "keys"] | {"interp": each.get(prefix + "interp", 1)}
    return found


def keyed_frames(root, scene, player, path, name, each, target, tracks):
    node = sections(scene)[joined(player, sections(scene)[player].get("root_node", ("", ".."))[1], target)]
    need(node["type"] in ("Sprite", "Sprite2D") and each.get("loop_mode") != 2)
    for flip in ("flip_h", "flip_v"):
        need(not node.get(flip) and not any(tracks.get(flip, {}).get("values", [])))
    length, keys = each.get("length", 1), {}
    for shown in filter(tracks.get, SHOWN):
        track = tracks[shown]
        is_stepped = track["update"] == 1 or track["interp"] == 0 or len(track["values"]) == 1 or shown == "texture"
        need(is_stepped and track["times"][1] == 0 and all(abs(time - length) > 1e-4 for time in track["times"][1:]))
        for time, value in zip(track["times"][1:], track["values"]):
            keys.setdefault(round(time, 4), {})[shown] = (path, value) if shown == "texture" else value
    state, frames = node | {"texture": (scene, node.get("texture"))}, []
    for time in sorted(time for time in keys if time < length):
        state |= keys[time]
        frames.append(cell(root, state))
    settings = sections(scene)[player]
    speed = settings.get("speed_scale", settings.get("playback_speed", 1))
    need(speed > 0)
    return animation(root, scene, name, frames, 1000 * length / speed, each.get("loop") or each.get("loop_mode"))


def player_animations(root, scene, player):
    node, found = sections(scene)[player], []
    named = [(scene, name.removeprefix("anims/"), each) for name, each in node.items() if name.startswith("anims/")]
    libraries = [each for name, each in node.items() if name.startswith("libraries/")]
    for reference in [*libraries, *node.get("libraries", {}).values()]:
        path, library = resource(root, scene, reference)
        named += [(path, name, each) for name, each in library["_data"].items()]
    for holder, name, reference in named:
        path, each = resource(root, holder, reference)
        for target, tracks in tracks_of(each or {}).items():
            found += if_plain(keyed_frames, root, scene, player, path, name, each, target, tracks)
    return found


def godot_animations(root):
    ignored = {path.parent for path in root.rglob(".gdignore")}
    for scene in sorted(root.rglob("*.tscn")):
        for name, node in sections(scene).items() if ignored.isdisjoint(scene.parents) else ():
            if node.get("type") in ("AnimatedSprite", "AnimatedSprite2D", "AnimatedSprite3D"):
                yield from sum(if_plain(sprite_frames, root, scene, node), [])
            elif node.get("type") == "AnimationPlayer":
                yield from sum(if_plain(player_animations, root, scene, name), [])


def unity_yaml(path):
    return yaml.load(re.sub(r"^(%|---).*", "", text_of(path), flags=re.M), yaml.CBaseLoader)


def unity_sprites(root, meta):
    """Each sprite of a picture, by its guid and file ID."""
    picture = meta.relative_to(root).as_posix().removesuffix(".meta")
    (width, height), data = size_of(root, picture), unity_yaml(meta)
    importer, found = data["TextureImporter"], {}
    if importer["spriteMode"] == "1":
        return {(data["guid"], "21300000"): (picture, 0, 0, width, height)}
    names = dict(importer.get("fileIDToRecycleName") or {})
    names |= {each["first"].get("213"): each["second"] for each in importer.get("internalIDToNameTable") or []}
    for each in importer["spriteSheet"]["sprites"]:
        x, y, w, h = (float(each["rect"][name]) for name in ("x", "y", "width", "height"))
        for number in [each.get("internalID"), *(number for number, name in names.items() if name == each["name"])]:
            found[data["guid"], number] = picture, x, height - y - h, w, h
    return found


def unity_clip(root, path, clip, curve, sprites):
    times = [float(key["time"]) for key in curve["curve"]]
    need(curve["attribute"] == "m_Sprite" and times[0] == 0 and times == sorted(times))
    need(not any(each["attribute"].startswith("m_Flip") for each in clip.get("m_FloatCurves") or []))
    settings = clip["m_AnimationClipSettings"]
    length = float(settings["m_StopTime"]) - float(settings["m_StartTime"])
    last_at_each_time = {key["time"]: key["value"] for key in curve["curve"]}
    frames = [sprites[value["guid"], value["fileID"]] for value in last_at_each_time.values()]
    need(times[-1] < length)
    return animation(root, path, clip["m_Name"], frames, 1000 * length, settings["m_LoopTime"] == "1")


def unity_animations(root):
    sprites = {}
    for meta in root.glob("Assets/**/*.[pP][nN][gG].meta"):
        for each in if_plain(unity_sprites, root, meta):
            sprites |= each
    for path in sorted(root.glob("Assets/**/*.anim")):
        for clip in if_plain(lambda path: unity_yaml(path)["AnimationClip"], path):
            for curve in clip.get("m_PPtrCurves") or []:
                yield from if_plain(unity_clip, root, path, clip, curve, sprites)


def animations(root):
    """Equal animations, as in the copies of a scene, count once."""
    found = godot_animations(root) if (root / "project.godot").exists() else unity_animations(root)
    return list({str((each["frames"], round(each["ms"]), each["loop"])): each for each in found}.values())
