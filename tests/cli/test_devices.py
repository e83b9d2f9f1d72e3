"""Device bytes, and the code around them."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import (
    BLACK,
    CLEAR,
    FLAG,
    RED,
    WHITE,
    blob,
    blobs,
    drawn,
    from_rows,
    save,
    save_series,
    speckled,
)
from support.device import AWKWARD_NAMES, WARNINGS
from support.tool import SAMPLES, celmill, inspect, read_json, run, tree, write

PAGES = "FF09090909010121418003010200000000000202"
ROWS = "FF8080008000F8008000810080808040C000A0C0"


def device_bytes(picture, flags="", file="a.bin"):
    save("art/a.png", picture)
    celmill(f"build art --count 1 --to bin {flags}")
    return Path("out", file).read_bytes().hex().upper()


def bits(flags="", name="a"):
    celmill(f"build art --series on --to pixels {flags}")
    return [frame["pixel_string"] for frame in read_json("out/pixels.json")[name].values()]


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("ssd1306", PAGES),
        ("gfx", ROWS),
        ("xbm", "FF01010001001F00010081000101010203000503"),
        ("arduboy", "0A10" + PAGES),
        ("lvgl", "190700000A000A0002000000" + "000000FFFFFFFFFF" + ROWS),
    ],
)
def test_one_bit_layouts(layout, expected):
    assert device_bytes(drawn(FLAG), f"--layout {layout}") == expected


def test_grey_and_colour_layouts():
    greys = from_rows([[(17 * level,) * 3 + (255,) for level in (1, 2, 3, 4, 15)]])
    assert [device_bytes(greys, f"--layout {layout}") for layout in ("gray4", "gray4-lsb")] == ["1234F0", "21430F"]
    assert [device_bytes(from_rows([[RED]]), f"--layout {layout}") for layout in ("rgb565", "rgb565-be")] == [
        "00F8",
        "F800",
    ]


def test_rows_are_padded_and_not_mirrored():
    assert device_bytes(Image.new("RGBA", (9, 2), WHITE), "--layout gfx") == "FF80FF80"
    assert len(device_bytes(Image.new("RGBA", (21, 8), WHITE), "--layout xbm")) == 2 * 24
    found = [device_bytes(drawn("#......."), f"--layout {layout}") for layout in ("xbm", "gfx", "ssd1306")]
    assert found == ["01", "80", "01" + "00" * 7]


@pytest.mark.parametrize("seed", range(4))
def test_rows_equal_pillows_at_any_size(seed):
    rng = np.random.default_rng(seed)
    picture = Image.fromarray(rng.random(rng.integers(1, 40, 2)) < 0.5)
    assert device_bytes(picture, "--layout gfx --threshold 128") == picture.tobytes().hex().upper()
    assert device_bytes(picture, "--layout xbm --threshold 128") == picture.tobytes("raw", "1;R").hex().upper()


def test_arduboy_mask_has_no_header_and_sizes_have_a_limit():
    assert device_bytes(drawn(FLAG, unlit=BLACK), "--layout arduboy --mask", "a.mask.bin") == "FF" * 10 + "03" * 10
    assert "255" in celmill("build art --count 1 --to header --layout arduboy --scale 30", status=1).stderr


def test_ink():
    save("art/a.png", from_rows([[CLEAR, BLACK, WHITE]]))
    assert [bits(f"--ink {ink}")[0] for ink in ("light", "dark", "alpha", "auto")] == ["001", "010", "011", "001"]


@pytest.mark.parametrize(("ink", "threshold"), [("light", 0), ("light", 128), ("dark", 77), ("dark", 255)])
def test_threshold_is_on_pillows_luma(ink, threshold):
    picture = save("art/a.png", Image.fromarray(np.random.default_rng(1).integers(0, 256, (99, 37, 4), np.uint8)))
    lit = (np.array(picture)[..., 3] >= 128) & ((np.array(picture.convert("L")) >= threshold) == (ink == "light"))
    assert bits(f"--count 1 --ink {ink} --threshold {threshold}") == ["".join(map(str, lit.ravel().astype(int)))]


@pytest.mark.parametrize("odd_frame", [blob(99, (256, 256)), blob(0)], ids=["even", "padded"])
@pytest.mark.parametrize("flags", ["", "--dither bayer --outline", "--layout rgb565", "--dither floyd", "--fit 99x99"])
def test_long_clip_is_the_same_decoded_frame_by_frame(flags, odd_frame):
    """With a second format, all its frames are held at once."""
    frames = blobs(33, (256, 256))
    save_series("art/a", [*frames[:9], odd_frame, *frames[9:]])
    alone, both = (celmill(f"build art -o {formats} --to {formats} {flags}") for formats in ("bin", "bin,atlas"))
    assert (tree("bin")["a.bin"], alone.stderr) == (tree("bin,atlas")["a.bin"], both.stderr)


def test_long_clip_reports_every_damaged_frame():
    save_series("art/a", blobs(33, (256, 256)))
    for number in (5, 9):
        write(f"art/a_{number}.png", b"")
    assert celmill("build art --to header", status=1).rules == ["bad-image"] * 2


def test_alpha_128_is_the_first_opaque():
    picture = from_rows([[(255, 255, 255, 127), (255, 255, 255, 128)]])
    assert (
        device_bytes(picture, "--mask --layout gfx")
        == device_bytes(picture, "--mask --layout gfx", "a.mask.bin")
        == "40"
    )


def test_lit_background_gets_a_hint():
    picture = Image.new("RGBA", (8, 8), WHITE)
    picture.putpixel((3, 3), BLACK)
    save("art/a.png", picture)
    assert inspect()["a"]["ink"] == "light"
    assert "--ink dark" in celmill("build art --to header").stderr
    assert "lit-background" not in celmill("build art --to header --ink light").rules


def greys(rows):
    return from_rows([[(level, level, level, 255) for level in row] for row in rows])


def test_threshold_is_chosen_once_for_all_frames():
    save_series("art/a", [greys([[10, 90]]), greys([[10, 20]])])
    assert bits() == ["01", "00"]
    assert bits("--threshold 20") == ["01", "01"]


def test_threshold_keeps_a_figures_body_and_its_eye():
    body, shine, eye = [(level, level, level, 255) for level in (170, 255, 120)]
    save(
        "art/a.png",
        from_rows(
            [[CLEAR, shine, shine, shine, CLEAR], [CLEAR, body, eye, body, CLEAR], [CLEAR, body, body, body, CLEAR]]
        ),
    )
    assert bits("--count 1") == ["01110" + "01010" + "01110"]


@pytest.mark.parametrize("dither", ["bayer", "floyd", "atkinson"])
def test_dither_keeps_tones_and_does_not_flicker(dither):
    rng = random.Random(1)
    levels = np.tile(np.linspace(0, 255, 32).astype(int), (6, 32, 1))
    for frame in levels[1:]:
        x, y = rng.randrange(24), rng.randrange(24)
        frame[y : y + 8, x : x + 8] = rng.randrange(256)
    save_series("art/a", [greys(frame) for frame in levels])
    lit = np.array([list(map(int, frame)) for frame in bits(f"--dither {dither}")]).reshape(levels.shape)
    assert [lit[0][:, x : x + 8].mean() for x in (0, 8, 16, 24)] == pytest.approx([0.12, 0.37, 0.63, 0.88], abs=0.12)
    assert 0.3 < lit[0][:, 8:16].mean() < 0.45
    assert (lit[1:] == lit[:-1])[levels[1:] == levels[:-1]].all()


def test_outline_lights_the_edge_of_a_dark_figure():
    save("art/a.png", drawn("###. ###. ###.", BLACK))
    assert bits("--ink light --outline") == ["111010101110"]


@pytest.mark.parametrize("compiler", ["gcc -std=c99 -x c", "g++ -std=c++17 -x c++"])
@pytest.mark.parametrize(
    "flags", ["--to header --mask --compress", "--to c --layout rgb565 --pivot=-1,2", "--to header --layout lvgl"]
)
@pytest.mark.not_on("windows", reason="no name there has quotes, stars, backslashes or control characters")
def test_any_name_compiles_with_no_warning(compiler, flags):
    for name in AWKWARD_NAMES:
        save_series(f"art/{name}x" if name == "__" else f"art/{name}", blobs(2))
    write(
        "celmill.json",
        {"art": "art", "sprites": {"size": {"animations": {"t": [0], "*/": [1]}, "boxes": {"é!": [0, 0, 1, 1]}}}},
    )
    celmill(f"build {flags}")
    uses = (
        "SPRITE_1UP_W + RPM_NEEDLE_W + U00E9_W + U732B_W + "
        "SPRITE_CLASS_W + sprite_celmill_sprite.w + time_default.count"
    )
    write("main.c", f'#include <time.h>\n#include "sprites.h"\nint main(void) {{ return {uses} - 50; }}\n')
    run(f"{compiler} {WARNINGS} -Iout main.c", *Path("out").glob("*.c"))
    run("./a.out")


def test_c_format_defines_the_data_once():
    celmill(f"build --project {SAMPLES}/celmill.json -o out --to c --prefix game --name art")
    write("one.c", '#include "art.h"\nconst void *one(void) { return game_coin_data; }\n')
    write(
        "two.cpp",
        '#include "art/game_coin.h"\nextern "C" const void *one();\nint main() { return one() != game_coin_data; }\n',
    )
    run(f"gcc {WARNINGS} -Iout one.c two.cpp out/art.c")
    run("./a.out")


def test_header_can_be_read_by_a_person():
    save("art/flag.png", drawn(FLAG))
    write(
        "celmill.json",
        {"art": "art", "sprites": {"flag": {"count": 1, "pivot": [5, 9], "boxes": {"hit": [1, 2, 3, 4]}}}},
    )
    celmill("build --to header --layout gfx")
    header = Path("out/sprites/flag.h").read_text()
    said = [
        *FLAG.split(),
        "Made by celmill with --layout gfx --ink alpha",
        "drawBitmap",
        "FLAG_PIVOT_Y 9",
        "{1, 2, 3, 4}",
    ]
    assert [text for text in said if text not in header] == []
    assert "".join(re.findall(r"\b0x(\w\w),", header)).upper() == ROWS


def test_compression_is_used_only_where_smaller():
    save_series("art/clip", blobs(6, (64, 32)))
    save("art/dot.png", blob(0))
    celmill("build art --to header --compress")
    assert "COMPRESSED" in Path("out/sprites/clip.h").read_text()
    assert "COMPRESSED" not in Path("out/sprites/dot.h").read_text()
    assert "'dot' takes 54 bytes of flash, the same as" in celmill("build art/dot.png --to header --compress").stderr
    assert "ignored-setting" in celmill("build art --to header --compress --layout gfx").rules


@pytest.mark.parametrize("layout", ["ssd1306 --mask", "indexed"])
def test_headers_the_budget_and_the_one_note_of_compression_give_the_same_sizes(layout):
    save_series("art/clip", blobs(6, (64, 32)) * 2)
    save("art/dot.png", blob(0))

    def stated(suffix):
        texts = [path.read_text() for path in Path("out/sprites").glob(f"*.{suffix}")]
        return sum(int(re.search(r"(\d+) bytes of flash", text)[1]) for text in texts)

    build = f"build art --to header,micropython --layout {layout}"
    celmill(build)
    before = stated("h")
    cold, warm = (re.findall(r"with --compress.*", celmill(f"{build} --compress").stderr) for _ in range(2))
    after = stated("h")
    assert stated("py") == after < before
    assert cold == warm == [f"with --compress, 2 sprites take {after} bytes of flash, down from {before} [compressed]"]
    assert (
        f"take {after} bytes of flash, 1 over" in celmill(f"{build} --compress --budget {after - 1}", status=1).stderr
    )
    write("celmill.json", '{"version": 1, "sprites": {"dot": {"allow": ["compressed"]}}}')
    assert "'clip' takes" in celmill(f"{build} --compress").stderr


@pytest.mark.not_on("windows", reason="no name there has quotes, stars, backslashes or control characters")
def test_micropython_modules_hide_no_standard_module():
    for name in AWKWARD_NAMES:
        save(f"art/{name}.png", blob(0))
    celmill("build art --to micropython --mask")
    for path, source in tree("out").items():
        assert path.startswith(("celmill", "sprites/"))
        compile(source + f"\nfrom sprites import {Path(path).stem}".encode(), path, "exec")
    assert "no format" in celmill("build art --to micropython --layout lvgl", status=1).stderr


def test_a_row_of_a_tall_figure_is_lit_by_its_surroundings_alone():
    rng = random.Random(1)
    shades = [(0, 0, 0, 0), (90, 20, 20, 255), *[(red, 40, 40, 255) for red in (200, 205, 210, 215)] * 2]
    tall = speckled(rng, (64, 900), shades)
    save("art/tall.png", tall)
    save("art/lower.png", tall.crop((0, 100, 64, 900)))
    celmill("build art --cell whole --to pixels")
    lit = {name: next(iter(frames.values()))["pixel_string"] for name, frames in read_json("out/pixels.json").items()}
    assert len(set(lit["lower"])) > 1
    assert lit["tall"][-780 * 64 :] == lit["lower"][-780 * 64 :]
