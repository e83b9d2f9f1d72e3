"""Which files make which sprite."""

import os
import unicodedata
from pathlib import Path

import pytest
from PIL import Image
from support import aseprite
from support.art import BLUE, RED, all_pixels, blob, blobs, loaded, pixels, save, save_series, sheet
from support.tool import celmill, inspect, shapes, write


@pytest.mark.parametrize(
    "pattern", ["coin_{}", "coin-{:02}", "coin{}", "coin ({})", "coin.{:04}", "coin_f{}", "coin/{}", "coin/frame_{}"]
)
def test_series_is_in_numeric_order_and_a_gap_is_a_warning(pattern):
    frames = [save(f"art/{pattern.format(number)}.png", blob(number)) for number in (8, 9, 11)]
    assert all_pixels(loaded()["coin"]) == all_pixels(frames)
    assert celmill("build art --strict", status=1).rules == ["frame-gap"]


def test_one_number_twice_is_an_error_that_names_both_files():
    for name in ("a_1", "a_01", "a_2"):
        save(f"art/{name}.png", blob(0))
    result = celmill("build art", status=1)
    assert result.rules == ["duplicate-number"]
    assert "a_01.png and a_1.png" in result.stderr


def test_tiles_of_one_number_are_all_kept():
    tiles = {name: [save(f"art/{name}.png", blob(i))] for i, name in enumerate(("tile_1", "tile_01", "tile_2"))}
    assert {name: all_pixels(frames) for name, frames in loaded().items()} == {
        name: all_pixels(frames) for name, frames in tiles.items()
    }


@pytest.mark.parametrize(("flag", "place"), [("", (2, 4)), ("--anchor top-left", (0, 0)), ("--anchor right", (4, 2))])
def test_small_frames_are_padded_with_a_warning(flag, place):
    save_series("art/a", [blob(0), blob(1), Image.new("RGBA", (4, 4), RED)])
    assert loaded(f"art {flag}")["a"][2].getbbox() == (*place, place[0] + 4, place[1] + 4)
    assert "a_3.png: warning: frame 2 of 'a' is 4x4" in celmill("build art").stderr


def test_numbers_that_are_not_frames():
    for name, size in {"p1_stand": 8, "p2_stand": 8, "level_48": 8, "icon_16": 16, "icon_32": 32}.items():
        save(f"art/{name}.png", blob(size, (size, size)))
    save("art/Attack1.png", sheet(blobs(4, (16, 16))))
    save("art/Attack2.png", sheet(blobs(4, (16, 16))))
    assert {name: shape[2] for name, shape in shapes().items()} == {
        **dict.fromkeys(["p1_stand", "p2_stand", "level_48", "icon_16", "icon_32"], 1),
        **dict.fromkeys(["Attack1", "Attack2"], 4),
    }
    assert {"icon", "Attack"} < set(shapes("art --series on"))


def test_series_off_keeps_files_apart():
    save_series("art/floor", blobs(2))
    assert list(shapes("art --series off")) == ["floor_1", "floor_2"]


@pytest.mark.parametrize("stem", ["run (8x6)", "run_8x6", "run_strip4", "run_4frames", "run-8X6"])
def test_name_gives_the_cell_and_loses_the_hint(stem):
    save(f"art/{stem}.png", sheet(blobs(4, (8, 6))))
    assert shapes() == {"run": (8, 6, 4)}
    assert inspect()["run"]["cell_from"] == "name"


def test_arduboy_name_gives_margin_and_spacing():
    frames = blobs(3, (7, 6))
    save("art/heart_7x6_1.png", sheet(frames, margin=1, spacing=1))
    assert all_pixels(loaded()["heart"]) == all_pixels(frames)


def test_hints_that_cannot_be_cells_are_ignored():
    save("art/grass_4x1.png", blob(0, (16, 16)))
    save("art/rock_9x9.png", blob(0, (16, 16)))
    assert shapes() == {"grass_4x1": (16, 16, 1), "rock_9x9": (16, 16, 1)}


def test_files_that_differ_only_in_their_hints_keep_them():
    save("art/bat_8x8.png", sheet(blobs(2)))
    save("art/bat_16x16.png", sheet(blobs(2, (16, 16))))
    assert set(shapes()) == {"bat_8x8", "bat_16x16"}


def test_mixed_case_accents_and_other_scripts():
    for name in ("Coin_1.PNG", "coin_2.png", unicodedata.normalize("NFD", "épée 1.png"), "épée 2.png", "猫/歩く.png"):
        save(f"art/{name}", blob(0))
    assert shapes() == {"Coin": (8, 8, 2), "épée": (8, 8, 2), "猫/歩く": (8, 8, 1)}


def test_strays_hidden_files_loops_and_the_output_are_not_art():
    save("art/a.png", blob(0))
    for name in (".hidden.png", "__MACOSX/._a.png", "Thumbs.db", "a.png.bak", "old/b.png", "readme.md"):
        write(f"art/{name}", b"\0\1\2 not a picture")
    os.symlink("..", "art/old/loop")
    os.symlink(".", "art/self")
    for _ in range(2):
        assert celmill("build art -o art/out --exclude old --strict").stdout.startswith("1 sprite,")


@pytest.mark.not_on("windows", reason="Wine does not list a broken link")
@pytest.mark.parametrize(("link", "status"), [("enemies", 1), ("pack v1.2", 1), ("a.txt", 0)])
def test_broken_link_is_named(link, status):
    save("art/a.png", blob(0))
    os.symlink("../gone", f"art/{link}")
    assert f"art/{link}" in celmill("build art", status=status).stderr


@pytest.mark.not_on("windows", reason="Wine does not tell a link from a folder")
def test_second_way_to_a_folder_is_named():
    save("art/real/a.png", blob(0))
    os.symlink("real", "art/alias")
    assert "art/alias: note: it is the same folder as art/real" in celmill("build art --strict").stderr


def test_installed_packages_are_skipped_unless_named():
    for name in ("a", "node_modules/pack/b", "venv/lib/site-packages/c"):
        save(f"art/{name}.png", blob(0))
    assert list(shapes()) == ["a"]
    assert list(shapes("art/node_modules/pack")) == ["b"]


def test_clone_without_lfs_content_is_one_error():
    for name in ("a", "b_1", "b_2", "c/d"):
        write(f"art/{name}.png", "version https://git-lfs.github.com/spec/v1\n")
    result = celmill("build art", status=1)
    assert result.rules == ["bad-image"]
    assert "4 files" in result.stderr


@pytest.mark.parametrize("other", ["potion {}", "potion_{}", "potion ({})", "potion-{}"])
def test_series_in_two_spellings_are_two_sprites(other):
    first = [save(f"art/potion{n}.png", blob(n)) for n in range(3)]
    second = [save(f"art/{other.format(n)}.png", blob(n + 3)) for n in range(1, 4)]
    art = {name: all_pixels(frames) for name, frames in loaded().items()}
    assert art == {"potion": all_pixels(first), "potion_frames": all_pixels(second)}


@pytest.mark.parametrize(
    ("pattern", "numbers"), [("a_{}", [-2, -1, 0, 1]), ("a/{}", [-2, -1, 0]), ("a_-{}", [1, 2, 3]), ("a-{}", [1, 2, 3])]
)
def test_minus_is_a_sign_only_beside_numbers_without_it(pattern, numbers):
    frames = [save(f"art/{pattern.format(n)}.png", blob(n + 5)) for n in numbers]
    assert all_pixels(loaded("art --strict")["a"]) == all_pixels(frames)


def square(colour):
    picture = Image.new("RGBA", (8, 8))
    picture.paste(colour, (2, 2, 6, 6))
    return picture


@pytest.mark.parametrize(
    ("files", "name"),
    [(["hero.png"], "hero_png"), (["hero.webp"], "hero_webp"), (["hero_1.png", "hero_2.png"], "hero_frames")],
)
def test_other_drawing_of_the_same_name_is_a_sprite_and_an_export_is_not(files, name):
    write(
        "art/hero.ase",
        aseprite.document((8, 8), [(100, [aseprite.layer("a"), aseprite.cel(0, (8, 8), square(RED).tobytes())])]),
    )
    for file in files:
        save(f"art/{file}", square(BLUE), lossless=True)
    art = loaded("art --cell 8")
    assert all_pixels(art["hero"] + art[name]) == all_pixels([square(RED)] + [square(BLUE)] * len(files))
    assert inspect("art --cell 8")["hero"]["passed_over"] == []
    assert list(shapes(f"art --sprite {name}")) == [name]
    for file in files:
        save(f"art/{file}", sheet([square(RED)] + [square(BLUE)] * 5).resize((96, 16), Image.NEAREST), lossless=True)
    assert list(shapes()) == ["hero"]


def test_unread_formats_are_named():
    save("art/a.png", blob(0))
    write("art/b.avif", b"....ftypavif")
    assert celmill("build art").rules == ["unread-file"]


def test_one_drawing_shipped_several_ways_is_read_from_the_richest():
    write("art/hero.aseprite", aseprite.document((1, 1), [(100, [aseprite.layer("a"), aseprite.cel(0, (1, 1), RED)])]))
    save("art/hero.png", Image.new("RGBA", (1, 1), BLUE))
    write(
        "art/hero.json", {"frames": {"0": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "hero.png"}}
    )
    assert sorted(inspect()["hero"]["passed_over"]) == ["art/hero.json", "art/hero.png"]
    assert pixels(loaded()["hero"][0]) == pixels(Image.new("RGBA", (1, 1), RED))
    assert "passed over" in celmill("inspect art").stdout


@pytest.mark.parametrize(
    ("names", "formats"), [(["a/b", "a_b"], "atlas"), (["A/x", "a/x"], "atlas"), (["a-b", "a b"], "header")]
)
def test_outputs_that_would_collide_are_an_error_that_names_both(names, formats):
    for name in names:
        save(f"art/{name}.png", blob(0))
    result = celmill(f"build art --to {formats}", status=1)
    assert "name-clash" in result.rules
    assert all(f"art/{name}.png" in result.stderr for name in names)
    assert not Path("out").exists()


@pytest.mark.parametrize("folder", ["[Free] Hero [v2]", "[a,b]", "[[x]]", "-dash"])
def test_any_folder_name_is_an_operand(folder):
    save(f"{folder}/[a].png", blob(0))
    save(f"{folder}/b.png", blob(0))
    assert celmill("inspect --exclude [b].png --", folder).stdout.startswith("[a]: 1 frame")


@pytest.mark.parametrize(("numbers", "status"), [((1, 2, 4, 5), 1), ((0, 2, 4, 6), 0), ((1, 2, 3, 40), 0)])
def test_gaps_in_a_selection_of_numbers_are_only_notes(numbers, status):
    for number in numbers:
        save(f"art/a_{number}.png", blob(number))
    assert "[frame-gap]" in celmill("build art --strict", status=status).stderr


def test_art_across_the_cells_that_a_name_gives_to_a_block_may_be_a_tile_set():
    block = Image.new("RGBA", (32, 16))
    for left in (5, 21):
        block.paste(RED, (left, 2, left + 6, 14))
    save("art/barn_8x8.png", block)
    assert "[cut-through]" in celmill("check art --strict").stderr
    assert "cut-through" in celmill("check art --cell 8x8 --strict", status=1).rules
