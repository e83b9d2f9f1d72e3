"""How a sheet is cut: by settings, by a sidecar, or by its pixels."""

import random

import pytest
from detection import measure
from PIL import Image
from support.art import CLEAR, RED, all_pixels, blob, blobs, loaded, pixels, save, sheet, speckled
from support.guesses import generated, save_doubtful
from support.tool import SAMPLES, celmill, inspect, shapes, write


def test_cell_margin_spacing_and_count():
    frames = blobs(6, (7, 5))
    save("art/a.png", sheet(frames, 3, margin=2, spacing=1))
    assert all_pixels(loaded("art --cell 7x5 --margin 2 --spacing 1 --count 5")["a"]) == all_pixels(frames[:5])


@pytest.mark.parametrize("columns", [1, 2, 4])
def test_count_alone_finds_a_column_a_block_or_a_row(columns):
    save("art/a.png", sheet(blobs(4, (16, 16)), columns))
    assert shapes("art --count 4") == {"a": (16, 16, 4)}


@pytest.mark.parametrize("count", [1, 2])
def test_count_alone_drops_no_art(count):
    save("art/a.png", sheet(blobs(4, (16, 16))))
    assert shapes(f"art --count {count}") == {"a": (64 // count, 16, count)}


def test_blank_cells_stay_inside_and_go_at_the_end_unless_played():
    blank = Image.new("RGBA", (8, 8))
    save("art/a_8x8.png", sheet([blob(0), blank, blob(1), blank, blank]))
    assert [shapes(f"art {flags}")["a"][2] for flags in ("", "--frames 0-3", "--count 5")] == [3, 4, 5]


def test_left_over_pixels_are_an_error_unless_blank():
    picture = Image.new("RGBA", (100, 32))
    picture.paste(sheet(blobs(12, (16, 16)), 6))
    save("art/hero.png", picture)
    assert shapes("art --cell 16") == {"hero": (16, 16, 12)}
    picture.putpixel((98, 3), RED)
    save("art/hero.png", picture)
    result = celmill("build art --cell 16", status=1)
    assert "art/hero.png: error: 100x32 does not divide into cells of 16x16: 4 pixels left over" in result.stderr
    assert "20x16" in result.stderr


SIDECARS = [
    b"64 28 4 8",
    b"16 28 4 8\n",
    b"\xef\xbb\xbf64 28 4 8\r\n",
    "64 28 4 8\r\n".encode("utf-16"),
    "64 28 4 8".encode("utf-16-be"),
    b"\n# w h count fps\n  64,\t28 , 4,8  // the knight\n\n",
    b"w;h;count;fps\r64;28;4;8.0\r",
    "64\u00a028 4 8".encode(),
]


@pytest.mark.parametrize("extension", ["txt", "data"])
@pytest.mark.parametrize("text", SIDECARS)
def test_sidecar_however_it_was_saved(text, extension):
    save("art/knight.png", sheet(blobs(4, (16, 28))))
    write(f"art/knight.{extension}", text)
    knight = inspect("art/knight.png")["knight"]
    assert (knight["w"], len(knight["frames"]), knight["cell_from"]) == (16, 4, "sidecar")
    assert knight["animations"]["default"]["fps"] == 8


@pytest.mark.parametrize("text", ["64 28 4", "64 28 4 0", "64 28 5 8", "64 28 four 8", "18 28 4 8", "64 28 4 8 1"])
def test_faulty_sidecar_names_itself(text):
    save("art/knight.png", sheet(blobs(4, (16, 28))))
    write("art/knight.txt", text)
    assert celmill("build art", status=1).stderr.startswith("art/knight.txt: error: ")


@pytest.mark.parametrize(
    ("name", "text"), [("knight.txt", ""), ("meta.txt", "\n"), ("knight.json", ""), ("knight.json", "```\n{}\n```")]
)
def test_spoilt_file_beside_a_picture_is_not_passed_in_silence(name, text):
    save("art/knight.png", blob(0))
    write(f"art/{name}", text)
    assert celmill("build art --strict", status=1).stderr.startswith(f"art/{name}: ")


def test_licence_beside_a_picture_is_left_alone():
    save("art/knight.png", blob(0))
    write("art/knight.txt", "Licence: CC0 1.0\nDrawn in 2024, version 2\n")
    assert celmill("build art --strict").stderr == ""


LAYOUTS = {
    "row": {"size": (16, 16), "count": 6},
    "column": {"size": (16, 16), "count": 5, "columns": 1},
    "tall cells": {"size": (14, 23), "count": 7},
    "block with a short last row": {"size": (24, 24), "count": 10, "columns": 4},
    "on magenta": {"size": (16, 16), "count": 6, "ground": (255, 0, 255, 255)},
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_detection_is_sure_of_plain_sheets(name):
    options = dict(LAYOUTS[name])
    size, count = options.pop("size"), options.pop("count")
    # Each stands on the floor of its cell. Clear on all sides, it might be a smaller cell with gutters.
    frames = [frame.crop((0, -1, size[0], size[1] - 1)) for frame in blobs(count, size)]
    save("art/a.png", sheet(frames, **options))
    assert shapes("art --strict") == {"a": (*size, count)}
    assert "% sure: " in celmill("inspect art").stdout


def test_detection_finds_gutters():
    rng = random.Random(1)
    tiles = [speckled(rng, (16, 16), [RED, (0, 9 * index, 99, 255)]) for index in range(12)]
    save("art/a.png", sheet(tiles, 4, margin=1, spacing=2))
    assert all_pixels(loaded("art --strict")["a"]) == all_pixels(tiles)


def test_detection_bears_noise_in_the_background():
    picture = speckled(random.Random(1), (96, 16), [(40 + noise, 40, 60 - noise, 255) for noise in (-1, 0, 1)])
    picture.alpha_composite(sheet(blobs(6, (16, 16))))
    save("art/a.png", picture)
    assert shapes() == {"a": (16, 16, 6)}


def test_splash_screen_is_one_frame():
    assert shapes(SAMPLES / "art/title.png", "--strict") == {"title": (128, 64, 1)}


def test_doubtful_guess_names_its_rivals_and_the_flag():
    result = celmill("build --strict", save_doubtful("art/a.png"), status=1)
    first, second, *_ = (f"{each['w']}x{each['h']}" for each in inspect()["a"]["guess"]["candidates"])
    assert result.rules == ["cell-guess"]
    assert second in result.stderr.split("it may be")[1]
    assert f"--cell {first}" in result.stderr


def test_doubt_is_settled_by_the_sheets_beside_it():
    save_doubtful("art/a.png")
    alone = inspect()["a"]
    save(f"art/b_{alone['w']}x{alone['h']}.png", sheet(blobs(2, (alone["w"], alone["h"]))))
    assert inspect()["a"]["guess"]["confidence"] > alone["guess"]["confidence"]


def test_plain_bar_is_one_frame():
    save("art/a.png", Image.new("RGBA", (48, 16), RED))
    assert shapes() == {"a": (48, 16, 1)}


def test_generated_sheets_are_rarely_wrong_in_silence():
    tally = measure.tally(generated(200))
    assert tally[measure.RIGHT] + tally[measure.WARNED] >= 170
    assert tally[measure.WRONG] <= 4


def test_key_colour_scale_and_fit():
    save("art/a.png", sheet([blob(0)], ground=(255, 0, 255, 255)))
    assert pixels(loaded("art --key-color ff00ff")["a"][0]) == pixels(blob(0))
    large = loaded("art --key-color '#FF00FF' --scale 3")["a"][0]
    assert pixels(large) == pixels(blob(0).resize((24, 24), Image.NEAREST))
    save("art/a.png", large)
    assert pixels(loaded("art --scale 1/3")["a"][0]) == pixels(blob(0))
    save("art/a.png", speckled(random.Random(1), (40, 20), [RED, (0, 200, 90, 255)]))
    small, expected = loaded("art --cell 40x20 --fit 10x10")["a"][0], Image.open("art/a.png").reduce(4)
    assert small.size == (10, 5)
    assert max(abs(a - b) for a, b in zip(small.tobytes(), expected.tobytes())) <= 1
    assert small.getpixel((0, 0)) != CLEAR
