"""Aseprite's JSON plays the right frames under each of its options for export, or warns."""

import itertools
import json
from dataclasses import dataclass, field

import pytest
from PIL import Image
from support.art import all_pixels, blob, blobs, loaded, pixels, save, sheet
from support.tool import celmill, inspect, read_json, shapes, write


@dataclass
class Document:
    title: str
    frames: int
    tags: list
    layers: list = field(default_factory=lambda: ["Layer 1"])
    empty: tuple = ()


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def row(place):
    return {
        "frame": rect(8 * place, 0, 8, 8),
        "spriteSourceSize": rect(0, 0, 8, 8),
        "sourceSize": {"w": 8, "h": 8},
        "duration": 100,
    }


def write_export(names, tags, rows=None, version="1.3.7-x64", **meta):
    """In the hash form, which may repeat a key."""
    save("art/cast.png", sheet(blobs(len(names))))
    rows = rows or [row(place) for place in range(len(names))]
    body = ",".join(f"{json.dumps(name)}:{json.dumps(each)}" for name, each in zip(names, rows, strict=True))
    meta |= {"app": "https://www.aseprite.org/", "version": version, "image": "cast.png"}
    meta["frameTags"] = [{"name": name, "from": first, "to": last} | dict(more) for name, first, last, *more in tags]
    write("art/cast.json", f'{{"frames":{{{body}}},"meta":{json.dumps(meta)}}}')


def export(documents, form=None, tag_form="{tag}", split_layers=False, split_tags=False, only=None, base=0):
    """Exports as Aseprite does. Returns the places in the list that each tag of each layer must play."""
    names, due = [], {}
    for document in documents:
        items = [tag for tag in document.tags if split_tags or tag[0] == only] or [None]
        for item, layer in itertools.product(items, document.layers if split_layers else [""]):
            frames = range(item[1], item[2] + 1) if item else range(document.frames)
            usual = "{title}" + " ({layer})" * split_layers + " #{tag}" * bool(item) + " {frame}" * (len(frames) > 1)
            for number, frame in enumerate(frames):
                if frame in document.empty:
                    continue
                holders = [item] if item else [tag for tag in document.tags if tag[1] <= frame <= tag[2]]
                inner = min(holders, key=lambda tag: tag[2] - tag[1], default=("", 0))
                for tag in holders:
                    due.setdefault((document.title, layer, tag[0]), []).append(len(names))
                fields = {"title": document.title, "layer": layer, "tag": inner[0], "frame": number + base}
                names.append((form or usual + ".aseprite").format(**fields, tagframe=frame - inner[1] + base))
    tags = [(tag_form.format(title=each.title, tag=tag[0]), *tag[1:]) for each in documents for tag in each.tags]
    write_export(names, tags, layers=[{"name": layer} for each in documents for layer in each.layers])
    return sorted(due.values())


def played():
    """The places in the list that each animation shows."""
    art = loaded()
    place = {pixels(blob(seed)): seed for seed in range(64)}
    return {
        (name, key): [place[pixels(art[name][frame])] for frame in animation["frames"]]
        for name, sprite in read_json("loaded/sprites.json")["sprites"].items()
        for key, animation in sprite["animations"].items()
    }


def warns():
    return ": warning: " in celmill("inspect art").stderr


ELF = Document("elf", 7, [("idle", 0, 1), ("run 2", 2, 5), ("hit", 6, 6)], ["body", "Layer 2"])
DOG = Document("dog16", 5, [("idle", 0, 2), ("bark", 3, 4)], ["fur", "collar"])
NESTED = Document("bat", 6, [("fly", 0, 4), ("flap", 1, 2)], ["body", "wing"])
GAPS = Document("imp", 7, [("walk", 0, 2), ("hop", 3, 6)], ["body", "tail"], empty=(1, 4))
FORMS = [None, "{title}_{layer}_{tag}_{tagframe}", "{frame:03}-{title}-{layer}-{tag}.png", "{title}/{layer}/{tag}"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("split_layers", [False, True])
@pytest.mark.parametrize("split_tags", [False, True])
@pytest.mark.parametrize("documents", [[ELF], [ELF, DOG], [NESTED], [GAPS]], ids=["one", "two", "nested", "gaps"])
def test_every_tag_plays_its_own_frames(documents, split_tags, split_layers, form):
    due = export(documents, form, split_layers=split_layers, split_tags=split_tags)
    assert sorted(played().values()) == due
    assert not warns()


@pytest.mark.parametrize("form", ["{title}", "{frame}", "{tagframe}", "{tag}", "{tag}.{tagframe}", "{title} {frame}"])
@pytest.mark.parametrize("base", [0, 1])
def test_sparse_names_of_one_document(form, base):
    due = export([ELF], form, base=base)
    assert sorted(played().values()) == due
    assert (list(shapes()), warns()) == (["cast"], False)


@pytest.mark.parametrize("tag_form", ["{tag}", "{title}_{tag}", "anim:{tag}"])
@pytest.mark.parametrize("options", [{}, {"split_tags": True}, {"form": "{frame}"}, {"form": "{tag}_{tagframe}"}])
def test_two_documents_under_any_tag_name_format(tag_form, options):
    due = export([ELF, DOG], tag_form=tag_form, **options)
    assert sorted(played().values()) == due


@pytest.mark.parametrize("only", ["idle", "run 2", "hit"])
def test_one_tag(only):
    (due,) = export([ELF], only=only)
    assert (played(), warns()) == ({("cast", only): due}, False)


def test_one_tag_keeps_the_tags_inside_it():
    export([NESTED], only="fly")
    assert played() == {("cast", "fly"): [0, 1, 2, 3, 4], ("cast", "flap"): [1, 2]}


def test_sprites_are_named_for_their_documents_and_layers():
    export([ELF, DOG], split_layers=True)
    assert set(shapes()) == {"cast/elf/body", "cast/elf/Layer 2", "cast/dog16/fur", "cast/dog16/collar"}
    export([ELF], "{title} {frame}", split_layers=True)
    assert set(shapes()) == {"cast/body", "cast/Layer 2"}


def test_section_for_the_whole_export_keeps_it_one_sprite():
    due = export([ELF, DOG])
    write("celmill.json", {"art": "art", "sprites": {"cast": {}}})
    assert shapes() == {"cast": (8, 8, 12)}
    assert sorted(played().values()) == due


def test_frame_range_cannot_be_placed_and_warns():
    write_export(["elf 0.aseprite", "elf 1.aseprite"], [("idle", 0, 3), ("jump", 4, 5)])
    assert (played(), warns()) == ({("cast", "jump"): [0, 1]}, True)


def test_tags_that_fit_either_document_warn():
    export([Document("a", 4, [("idle", 0, 1)]), Document("b", 4, [("run", 2, 3)])])
    assert (played(), warns()) == ({("cast/a", "idle"): [0, 1], ("cast/b", "run"): [6, 7]}, True)


@pytest.mark.parametrize(("version", "hop"), [("1.2.25-x64", [3]), ("1.3-beta6", [3]), ("1.2.40", [2]), ("1.3.7", [2])])
def test_old_versions_moved_tags_over_empty_frames(version, hop):
    write_export([f"elf {number}.aseprite" for number in (0, 2, 3, 4)], [("hop", 3, 3)], version=version)
    assert played() == {("cast", "hop"): hop}


def test_direction_and_repeat_survive_a_split():
    more = [("direction", "pingpong_reverse"), ("repeat", "2")]
    write_export([f"elf #go {number}.aseprite" for number in range(3)], [("wait", 0, 3), ("go", 4, 6, *more)])
    go = inspect()["cast"]["animations"]["go"]
    assert (go["frames"], go["mode"]) == ([2, 1, 0, 1, 2], "once")


def test_repeated_key_with_no_tags_is_one_sprite():
    write_export(["elf"] * 3, [])
    assert played() == {("cast", "default"): [0, 1, 2]}


@pytest.mark.parametrize("tags", [[], [("spin", 0, 1)]])
def test_split_grid_gives_cells(tags):
    rows = [row(place) | {"spriteSourceSize": rect(8 * (place % 2), 0, 8, 8)} for place in range(4)]
    write_export([f"map {place // 2}.aseprite" for place in range(4)], tags, rows)
    assert sorted(played().values()) == ([[0, 2], [1, 3]] if tags else [[0, 1, 2, 3]])


@pytest.mark.parametrize("offset", [0, 3])
def test_inner_padding_is_no_part_of_the_frame(offset):
    art, size = Image.new("RGBA", (2, 2), "red"), 2 + offset
    stated = {"frame": rect(0, 0, 4, 4), "spriteSourceSize": rect(offset, offset, 2, 2), "duration": 100}
    write_export(["dot.aseprite"], [], [stated | {"sourceSize": {"w": size, "h": size}}])
    save("art/cast.png", sheet([art], margin=1))
    due = Image.new("RGBA", (size, size))
    due.paste(art, (offset, offset))
    assert [all_pixels(frames) for frames in loaded().values()] == [all_pixels([due])]
