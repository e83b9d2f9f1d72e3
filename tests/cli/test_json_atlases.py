"""What the JSON of an atlas states is kept: animations, pivots, 9-slices and linked pages."""

from pathlib import Path

import pytest
from PIL import Image
from support.art import RED, all_pixels, blobs, drawn, loaded, rebuilt, save, save_series, sheet
from support.tool import celmill, inspect, read_json, shapes, write

FRAMES = blobs(6)


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def write_atlas(stem, frames, each=None, meta=None, **root):
    """`frames` gives each region's name and its picture's index in FRAMES."""
    save(f"art/{stem}.png", sheet([FRAMES[index] for index in frames.values()]))
    regions = {name: {"frame": rect(8 * place, 0, 8, 8)} | (each or {}) for place, name in enumerate(frames)}
    write(f"art/{stem}.json", {"frames": regions, "meta": {"image": f"{stem}.png"} | (meta or {})} | root)


def write_multipack(lists=False):
    for page, numbers in enumerate([(0, 2, 3), (1, 4, 5)]):
        frames = {f"trot_{number}.png": number for number in numbers}
        animations = {"trot": list(frames)} if lists else {}
        write_atlas(
            f"pony-{page}", frames, meta={"related_multi_packs": [f"pony-{1 - page}.json"]}, animations=animations
        )


def orders(sprite):
    return {name: animation["frames"] for name, animation in sprite["animations"].items()}


def test_list_of_unrelated_names_is_one_sprite_unless_a_section_names_one():
    write_atlas(
        "eye", {"open": 0, "half": 1, "shut": 2, "brow": 3}, animations={"blink": ["shut", "half", "open", "half"]}
    )
    assert set(shapes()) == {"eye/blink", "eye/brow"}
    assert all_pixels(loaded()["eye/blink"]) == all_pixels(FRAMES[2::-1])
    assert orders(inspect()["eye/blink"]) == {"default": [0, 1, 2, 1]}
    write("celmill.json", {"art": "art", "sprites": {"eye/open": {}}})
    assert set(shapes()) == {"eye/blink", "eye/brow", "eye/open"}


def test_lists_within_a_series_are_its_animations():
    lists = {"walk": ["elf_1", "elf_0"], "hit": ["elf_2", "lost"]}
    write_atlas("cast", {f"elf_{number}": number for number in range(3)}, animations=lists)
    assert orders(inspect()["cast/elf"]) == {"default": [0, 1, 2], "walk": [1, 0], "hit": [2]}
    assert celmill("inspect art").rules == ["partly-read"]


@pytest.mark.parametrize(
    "stated",
    [
        {"pivot": {"x": 0.5, "y": 1}, "scale9Borders": rect(1, 2, 4, 3)},
        {"anchor": {"x": 0.5, "y": 1}, "borders": {"left": 1, "top": 2, "right": 3, "bottom": 3}},
    ],
)
def test_pivot_and_nine_slice_reach_another_engine(stated):
    write_atlas("ui", {"panel.png": 0}, stated)
    celmill("build art --to phaser --atlas all")
    (frame,) = read_json("out/phaser/sprites.json")["textures"][0]["frames"]
    assert (frame["pivot"], frame["scale9Borders"]) == ({"x": 0.5, "y": 1}, rect(1, 2, 4, 3))


def test_pivots_that_differ_are_kept():
    write_atlas("cast", {"elf_0": 0, "elf_1": 1}, {"pivot": {"x": 0, "y": 0}})
    atlas = read_json("art/cast.json")
    atlas["frames"]["elf_1"]["pivot"]["x"] = 1
    write("art/cast.json", atlas)
    elf = inspect("art --strict")["cast/elf"]
    assert [each["pivot"]["x"] for each in (elf, *elf["frames"])] == [0, 0, 8]


@pytest.mark.parametrize("art", ["art", "art/pony-0.json", "art/pony-1.json", "art/pony-1.json art/pony-0.json"])
@pytest.mark.parametrize("lists", [False, True])
def test_series_over_linked_pages_is_one_sprite(art, lists):
    write_multipack(lists)
    assert {name: all_pixels(frames) for name, frames in loaded(art).items()} == {"pony/trot": all_pixels(FRAMES)}
    assert orders(inspect(art)["pony/trot"]) == {"default": list(range(6))}
    assert celmill("inspect " + art).rules == []


def test_linked_files_are_inputs():
    write_multipack()
    build = "build art/pony-0.json --atlas all --depfile deps"
    celmill(build)
    assert all(name in Path("deps").read_text() for name in ("pony-1.json", "pony-1.png"))
    assert celmill("preview art/pony-0.json -o art/pony-1.png", status=1).rules == ["overwrites-art"]
    linked = read_json("art/pony-1.json")
    linked["frames"]["trot_1.png"] |= {"rotated": True}
    write("art/pony-1.json", linked)
    celmill(build)
    assert all_pixels(rebuilt("out/sprites.json")["pony/trot"][1:2]) == all_pixels([FRAMES[1].rotate(90)])


def test_either_linked_file_selects_its_sprites_in_a_project():
    for page, name in enumerate(["cat", "dog"]):
        write_atlas(f"pets-{page}", {name: page}, meta={"related_multi_packs": [f"pets-{1 - page}.json"]})
    write("celmill.json", {"art": "art"})
    assert "pets/cat" in shapes("art/pets-0.json")
    assert "pets/dog" in shapes("art/pets-1.json")


def test_missing_linked_file_is_partly_read():
    write_multipack()
    Path("art/pony-1.json").unlink()
    assert "partly-read" in celmill("inspect art/pony-0.json").rules


def test_sections_keep_the_sprites_of_each_linked_file():
    write_multipack()
    write("celmill.json", {"art": "art", "sprites": {"pony-0/trot": {}, "pony-1/trot": {}}})
    assert shapes() == {"pony-0/trot": (8, 8, 3), "pony-1/trot": (8, 8, 3)}


def test_own_pixi_export_reads_back():
    save_series("art/elf", FRAMES[:3])
    write(
        "celmill.json",
        {"art": "art", "sprites": {"elf": {"animations": {"hit": {"frames": [2, 0], "fps": 10, "mode": "once"}}}}},
    )
    celmill("build --to pixi --atlas all")
    Path("celmill.json").unlink()
    assert inspect("out/pixi")["sprites/elf"]["animations"]["hit"] == {"frames": [2, 0], "fps": 10, "mode": "once"}


def test_easel_grid_and_each_form_of_animation():
    save("art/elf.png", sheet(FRAMES, margin=1, spacing=2))
    animations = {"stand": 5, "run": [0, 2], "hit": [3, 4, False, 0.5], "nod": {"frames": [1, 0, 1], "next": "run"}}
    grid = {"width": 8, "height": 8, "margin": 1, "spacing": 2}
    write("art/elf.json", {"images": ["elf.png"], "framerate": 12, "frames": grid, "animations": animations})
    assert all_pixels(loaded()["elf"]) == all_pixels(FRAMES)
    assert inspect()["elf"]["animations"] == {
        "stand": {"frames": [5], "fps": 12, "mode": "loop"},
        "run": {"frames": [0, 1, 2], "fps": 12, "mode": "loop"},
        "hit": {"frames": [3, 4], "fps": 6, "mode": "once"},
        "nod": {"frames": [1, 0, 1], "fps": 12, "mode": "once"},
    }


def test_easel_frames_meet_at_their_registration_points():
    save("art/dot.png", drawn("###", RED))
    write("art/dot.json", {"images": ["dot.png"], "frames": [[0, 0, 1, 1, 0, 2, 0], [1, 0, 2, 1, 0, 0, 0]]})
    assert all_pixels(loaded()["dot"]) == all_pixels([drawn("#...", RED), drawn("..##", RED)])


def test_easel_animations_of_one_frame_are_names():
    save("art/pack.png", sheet(FRAMES[:3]))
    names = {"run_1": {"frames": [0]}, "run_2": {"frames": [1]}, "coin": [2]}
    write(
        "art/pack.json", {"images": ["pack.png"], "frames": [[8 * n, 0, 8, 8] for n in range(3)], "animations": names}
    )
    assert shapes() == {"pack/run": (8, 8, 2), "pack/coin": (8, 8, 1)}


def test_animate_spritemap_gives_its_parts():
    part = drawn("### #..", RED)
    save("art/map.png", part.transpose(Image.ROTATE_270))
    parts = [{"SPRITE": {"name": "0000", "rotated": True} | rect(0, 0, 2, 3)}]
    write("art/map.json", {"ATLAS": {"SPRITES": parts}, "meta": {"image": "map.png"}})
    assert all_pixels(loaded()["map/0000"]) == all_pixels([part])
    assert celmill("inspect art").rules == ["partly-read"]
