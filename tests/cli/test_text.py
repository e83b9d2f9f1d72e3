"""Fonts, and the runtime's text against a model."""

import random
import string

import pytest
from PIL import Image
from support.art import BLACK, CLEAR, RED, WHITE, save, sheet, speckled
from support.runtimes import as_shown, results_and_screens
from support.tool import SAMPLES, as_json, celmill, inspect, write

SCREEN, CELL = (53, 21), (7, 9)
ASCII = "".join(map(chr, range(32, 127)))
# Characters of 1 to 4 bytes, out of order, with one twice, and a blank cell last.
CHARS = 'ba?-0123456789é猫😀a\\" '


def glyphs(count):
    rng, made = random.Random(count), []
    for _ in range(count):
        w = rng.randrange(2, 8)
        ink = speckled(rng, (w, CELL[1]), [WHITE, CLEAR, (255, 200, 0, 255)])
        ink.paste(WHITE, (0, 4, w, 5))
        made.append(Image.new("RGBA", CELL))
        made[-1].paste(ink, (rng.randrange(8 - w), 0))
    return made


def written(font, text, left, y, proportional, solid=None):
    """The picture, the pen's last x, and the width."""
    picture, x, width = Image.new("RGBA", SCREEN), left, 0
    for character in text:
        if character == "\n":
            x, y = left, y + CELL[1]
            continue
        glyph = font.get(character, Image.new("RGBA", CELL) if character == " " or "?" not in font else font["?"])
        box = glyph.getbbox() if proportional else None
        picture.paste(solid or glyph, (x - (box[0] if box else 0), y), glyph)
        x += box[2] - box[0] + 1 if box else 4 if proportional else CELL[0]
        width = max(width, x - left)
    return picture, x, width


def check_text(language, layout, proportional, chars=CHARS):
    cells = [Image.new("RGBA", CELL) if c == " " else glyph for c, glyph in zip(chars, glyphs(len(chars)))]
    save("art/f.png", sheet(cells, 8))
    flags = f"--to {language} --layout {layout} {'--proportional' * proportional} --threshold 128"
    celmill(f"build art --cell 7x9 --kind font {flags} --chars", chars)
    font, in_colour, rng = dict(reversed(list(zip(chars, cells)))), layout == "indexed", random.Random(1)
    texts = ["", "a b", 'é猫😀\\"', "xü\n\n1", "12\nbab\n", chars]
    numbers = [(0, 0, "0"), (7, 3, "007"), (-45, 4, "-0045"), (1005, 2, "1005"), (-(2**31), 0, "-2147483648")]
    calls, expected = [], []
    for arguments, text in [(("text", "f", text), text) for text in texts] + [
        (("number", "f", value, digits), text) for value, digits, text in numbers
    ]:
        for solid in (None, RED) if in_colour else (None,):
            x, y = rng.randrange(-9, 20), rng.randrange(-4, 12)
            picture, end, width = written(font, text, x, y, proportional, solid)
            calls += [(*arguments, x, y, 0xF800 if solid else None if in_colour else 0), ("text_width", "f", text)]
            expected += [(end, picture), (width, Image.new("RGBA", SCREEN))]
    results, screens = results_and_screens(language, in_colour, SCREEN, calls)
    assert results == [result for result, _ in expected]
    wrong = [(seen != as_shown(picture, in_colour)).any() for seen, (_, picture) in zip(screens, expected)]
    assert [call for call, is_wrong in zip(calls, wrong) if is_wrong] == []


@pytest.mark.parametrize(("layout", "proportional"), [("ssd1306", False), ("ssd1306", True), ("indexed", True)])
def test_text_and_numbers_in_c(layout, proportional):
    check_text("c", layout, proportional)


def test_a_font_of_digits_alone_leaves_room_for_what_it_lacks():
    check_text("c", "ssd1306 --compress", True, "0123456789")


def test_broken_utf8_is_one_question_mark_and_is_not_read_past_its_end():
    save("art/f.png", sheet(glyphs(2)))
    celmill("build art --cell 7x9 --to c --chars ?a")
    texts = [b"\xe7\x8c", b"\x80a", b"\xf0a", b"\xff", b"\xc3"]
    results, _ = results_and_screens("c", False, SCREEN, [("text_width", "f", text) for text in texts])
    assert results == [7, 14, 14, 7, 7]


def test_the_default_is_ascii_from_the_space_and_blank_cells_stay():
    blank = Image.new("RGBA", CELL)
    a, b = glyphs(2)
    save("art/f.png", sheet([blank, a, blank, a, b, blank, blank, blank], 4))
    font = inspect("art --cell 7x9 --kind font --merge-equal --drop-unused")["f"]
    assert (font["chars"], len(font["frames"])) == (' !"#$', 5)
    assert len(inspect("art --cell 7x9 --chars", "abc\ndef ")["f"]["frames"]) == 7
    assert "chars" not in inspect("art --cell 7x9")["f"]


@pytest.mark.parametrize(("paper", "ink"), [(WHITE, BLACK), (BLACK, WHITE)])
def test_the_paper_of_an_opaque_sheet_is_cleared(paper, ink):
    picture = Image.new("RGBA", (15, 5), paper)
    picture.paste(ink, (6, 0, 15, 5))
    save("art/f.png", picture)
    font = inspect("art --cell 5x5 --kind font --proportional")["f"]
    assert (font["widths"], font["ink"]) == ([3, 5, 6], "alpha")


def test_characters_and_cells_must_agree():
    save("art/f.png", sheet(glyphs(3)))
    result = celmill("build art --cell 7x9 --to c --chars abcd", status=1)
    assert (result.rules, "4 characters" in result.stderr) == (["bad-frame"], True)
    assert celmill("build art --cell 7x9 --to c --chars ab").rules == ["partly-read"]
    assert celmill("build art --cell 7x9 --to c --proportional").rules == ["ignored-setting"]
    celmill("build art --chars", "", status=2)


def test_a_change_of_characters_rebuilds_and_is_a_difference():
    for side, chars in (("a", "xyz"), ("b", "xzy")):
        save(f"{side}/art/f.png", sheet(glyphs(3)))
        write(f"{side}/celmill.json", {"art": "art", "sprites": {"f": {"cell": "7x9", "chars": chars}}})
    [font] = as_json("diff a/celmill.json b/celmill.json", status=1)["sprites"]
    assert [each["kind"] for each in font["changes"]] == ["font"]


def sample_glyphs():
    """Those of the sample font, by their characters."""
    picture = Image.open(SAMPLES / "game/art/font.png").convert("RGBA")
    cells = [
        picture.crop((x, y, x + 6, y + 8)) for y in range(0, picture.height, 8) for x in range(0, picture.width, 6)
    ]
    return dict(zip(ASCII, cells))


@pytest.mark.parametrize(
    "order",
    [
        string.digits,
        " " + string.digits,
        " " + string.ascii_uppercase,
        ASCII[1:],
        " " + string.ascii_letters + string.digits + string.punctuation,
        ASCII[:26] + string.ascii_letters,
        "".join((" " * 32 + ASCII + " ")[row::8] for row in range(8)),
    ],
)
def test_a_sheet_in_another_order_asks_for_its_characters(order):
    font = sample_glyphs()
    save("art/f.png", sheet([font[character] for character in order], 16))
    assert "--chars" in celmill("build art --cell 6x8 --kind font --to c", status=1).stderr
    celmill("build art --cell 6x8 --to c --chars", order)


@pytest.mark.parametrize("paper", [CLEAR, BLACK])
def test_glyphs_that_magenta_parts_have_their_own_widths(paper):
    picture, widths = Image.new("RGBA", (20, 19), (255, 0, 255, 255)), [3, 6, 5, 4]
    for character, width, corner in zip(" 012", widths, [(1, 1), (5, 1), (12, 1), (1, 10)]):
        glyph = Image.new("RGBA", (width, 8), paper)
        glyph.alpha_composite(sample_glyphs()[character].crop((0, 0, width, 8)))
        picture.paste(glyph, corner)
    save("art/f.png", picture)
    font = inspect("art --chars", " 012")["f"]
    assert (font["widths"], font["w"], font["h"], font["ink"]) == (widths, 6, 8, "alpha")


def test_a_code_page_starts_at_code_0_and_asks_about_what_follows_ascii():
    font = sample_glyphs()
    save("art/f.png", sheet([font.get(chr(code), font["#"]) for code in range(256)], 16))
    assert "--count 127" in celmill("inspect art --cell 6x8 --kind font", status=1).stderr
    assert inspect("art --cell 6x8 --kind font --count 127")["f"]["chars"].index("A") == 65


@pytest.mark.parametrize(("scale", "width"), [("1.5", 8), ("0.5", 3), ("3", 15)])
def test_the_gap_between_proportional_glyphs_is_scaled(scale, width):
    bar = Image.new("RGBA", (6, 8))
    bar.paste(WHITE, (0, 0, 4, 8))
    save("art/f.png", bar)
    assert inspect(f"art --cell 6x8 --chars I --proportional --scale {scale}")["f"]["widths"] == [width]


def test_the_paper_is_between_the_glyphs_even_if_there_is_more_ink():
    block = Image.new("RGBA", (4, 5), BLACK)
    block.paste(WHITE, (0, 0, 3, 5))
    save("art/f.png", sheet([block, block]))
    assert inspect("art --cell 4x5 --chars 08 --proportional")["f"]["widths"] == [4, 4]
