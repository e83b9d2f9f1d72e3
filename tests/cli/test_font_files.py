"""BMFont and BDF files, and what the runtimes write with them."""

import random
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from support.art import BLACK, CLEAR, RED, WHITE, save, speckled
from support.runtimes import as_shown, results_and_screens
from support.tool import celmill, inspect, write

SCREEN, LINE, ASCENT = (72, 35), 10, 7
OPAQUE = 3
TEXTS = ["AB Aé", "gjB\nAg?", "猫j\n\nBB"]


def drawn_glyphs(colours=(WHITE, CLEAR)):
    """Each character's picture, x, y and advance. They overlap their neighbours, and the lines above and below."""
    rng, made = random.Random(1), {" ": (Image.new("RGBA", (0, 0)), 0, 0, 3)}
    for character, w, h, *place in [
        ("B", 5, 7, 0, 0, 6),
        ("A", 9, 6, 1, 1, 8),
        ("é", 4, 9, 0, -2, 5),
        ("j", 5, 9, -2, 3, 3),
        ("g", 4, 4, 1, 5, 6),
        ("?", 3, 5, 0, 1, 4),
        ("猫", 11, 8, -1, 0, 11),
    ]:
        made[character] = (speckled(rng, (w, h), list(colours)), *place)
    return made


def bmfont(glyphs, form="text", paper=CLEAR, info='unicode="1"', more=()):
    """Writes art/f.fnt, with its glyphs on two pages."""
    pages = [Image.new("RGBA", (64, 32), paper) for _ in range(2)]
    chars = []
    for i, (character, (picture, x, y, advance)) in enumerate(glyphs.items()):
        pages[i % 2].alpha_composite(picture, (i // 2 * 13 + 1, i + 1))
        chars.append(
            f'char id="{ord(character)}" x="{i // 2 * 13 + 1}" y="{i + 1}" width="{picture.width}" '
            f'height="{picture.height}" xoffset="{x}" yoffset="{y}" xadvance="{advance}" page="{i % 2}" chnl="15"'
        )
    for i, page in enumerate(pages):
        save(f"art/f page {i}.png", page)
    head = [f'info face="Two words" size="9" {info}', f'common lineHeight="{LINE}" base="{ASCENT}" pages="2"']
    files = [f'page id="{i}" file="f page {i}.png"' for i in range(2)]
    if form == "text":
        lines = [*head, *files, f"chars count={len(chars)}", *chars, *more]
        return write("art/f.fnt", re.sub(r'"(-?\d+)"', r"\1", "\n".join([*lines, ""])))
    head, files, chars = ("".join(f"<{line}/>\n" for line in lines) for lines in (head, files, chars))
    return write("art/f.xml", f"<font>{head}<pages>{files}</pages><chars>{chars}</chars></font>")


def bdf(glyphs, registry="ISO10646"):
    lines = ["STARTFONT 2.1", "FONT f", "SIZE 10 72 72", "FONTBOUNDINGBOX 13 14 -2 -5", "STARTPROPERTIES 5"]
    lines += [f"FONT_ASCENT {ASCENT}", f"FONT_DESCENT {LINE - ASCENT}", f"PIXEL_SIZE {LINE}"]
    lines += [f'CHARSET_REGISTRY "{registry}"', 'CHARSET_ENCODING "1"', "ENDPROPERTIES", f"CHARS {len(glyphs)}"]
    for character, (picture, x, y, advance) in sorted(glyphs.items()):
        lines += [f"STARTCHAR c{ord(character)}", f"ENCODING {ord(character)}", "SWIDTH 500 0", f"DWIDTH {advance} 0"]
        lines += [f"BBX {picture.width} {picture.height} {x} {ASCENT - y - picture.height}", "BITMAP"]
        if picture.width:
            lines += [np.packbits(row).tobytes().hex().upper() for row in np.asarray(picture)[..., 3] > 0]
        lines.append("ENDCHAR")
    return write("art/f.bdf", "\n".join([*lines, "ENDFONT", ""]))


def written(glyphs, text, left, y, scale=1):
    picture, x = Image.new("RGBA", SCREEN), left
    for character in text:
        if character == "\n":
            x, y = left, y + LINE * scale
            continue
        glyph, dx, dy, advance = glyphs.get(character, glyphs["?"])
        if glyph.width:
            glyph = glyph.resize((glyph.width * scale, glyph.height * scale), Image.NEAREST)
            picture.paste(glyph, (x + dx * scale, y + dy * scale), glyph)
        x += advance * scale
    return x, picture


def check_written(language, layout, due, last=None, texts=TEXTS, name="f"):
    """`due` gives the pen's last x and the picture of a text at (3, 2)."""
    in_colour = layout != "ssd1306"
    calls = [("text", name, text, 3, 2, last if in_colour else last or 0) for text in texts]
    results, screens = results_and_screens(language, in_colour, SCREEN, calls)
    for text, result, screen in zip(texts, results, screens):
        end, picture = due(text)
        assert picture.getbbox()
        assert (text, result, (screen != as_shown(picture, in_colour)).sum()) == (text, end, 0)


def check_bmfont(language, form, layout, flags="", scale=1, last=None):
    glyphs = drawn_glyphs((WHITE, CLEAR) if layout == "ssd1306" else (WHITE, CLEAR, RED))
    bmfont(glyphs, form)
    assert celmill(f"build art --to {language} --layout {layout} --scale {scale} {flags}").rules == []
    check_written(language, layout, lambda text: written(glyphs, text, 3, 2, scale), last, [*TEXTS, "AxB"])


@pytest.mark.parametrize(
    "case",
    [("text", "indexed"), ("xml", "rgb565"), ("text", "ssd1306", "--crop", 2), ("xml", "ssd1306", "", 1, OPAQUE)],
)
def test_bmfont_is_written_with_its_pages_offsets_and_advances(case):
    check_bmfont("c", *case)


def by_freetype(path, size, ascent, line, text):
    font, picture = ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC), Image.new("RGBA", SCREEN)
    for i, each in enumerate(text.split("\n")):
        ImageDraw.Draw(picture).text((3, 2 + ascent + i * line), each, WHITE, font, "ls")
    return 3 + font.getlength(each), picture


def check_bdf(language):
    path = bdf(drawn_glyphs())
    assert celmill(f"build art --to {language}").rules == []
    check_written(language, "ssd1306", lambda text: by_freetype(path, LINE, ASCENT, LINE, text))


def test_bdf_is_written_as_freetype_writes_it():
    check_bdf("c")


def test_a_real_bdf_font_is_written_as_freetype_writes_it(corpus):
    path = corpus / "fonts/Tamzen5x9r.bdf"
    celmill("build --to c", path)
    texts = ["Quick jig, 42%\n{é}ñ_|Ågy@"]
    check_written("c", "ssd1306", lambda text: by_freetype(path, 9, 7, 9, text), texts=texts, name="tamzen5x9r")


@pytest.mark.parametrize("paper", [BLACK, (255, 0, 255, 255)])
def test_the_paper_of_opaque_pages_is_cleared(paper):
    glyphs = drawn_glyphs()
    bmfont(glyphs, paper=paper)
    celmill("build art --to c --layout indexed")
    check_written("c", "indexed", lambda text: written(glyphs, text, 3, 2))


def test_chars_picks_glyphs_of_a_font_file():
    bdf(drawn_glyphs())
    font = inspect("art --chars gBg")["f"]
    assert (font["chars"], font["w"], font["h"]) == ("Bg", 6, LINE)
    assert "no glyph for 'xy'" in celmill("inspect art --chars Bxy", status=1).stderr


def test_what_is_not_kept_is_said():
    bmfont(drawn_glyphs(), more=["kerning first=65 second=66 amount=-1"])
    assert "does not keep its kerning" in celmill("build art --to c").stderr


@pytest.mark.parametrize(
    ("make", "chars"),
    [
        (lambda glyphs: bdf(glyphs, "KOI8"), " ?ABgj"),
        (lambda glyphs: bmfont(glyphs, info='charset="RUSSIAN" unicode=0'), " ?ABgj"),
        (lambda glyphs: bmfont(glyphs, info='charset="ANSI" unicode=0'), " ?ABgjé"),
    ],
)
def test_codes_of_another_code_page_are_not_taken_for_unicode(make, chars):
    make({character: glyph for character, glyph in drawn_glyphs().items() if character != "猫"})
    assert inspect("art")["f"]["chars"] == chars
    assert celmill("build art --to c").rules == ["partly-read"] * ("é" not in chars)


@pytest.mark.parametrize(
    ("make", "old", "new", "said"),
    [
        (bmfont, "info", "BMF\x03", "binary form"),
        (bmfont, "page=1", "page=2", "page 2, which is not listed"),
        (bmfont, "width=9", "width=wide", "'width' of line 8"),
        (bmfont, "xadvance=8", "xadvance=256", "limit of 255"),
        (bmfont, "xoffset=1", "xoffset=99999", "limit of -1024 to 1024"),
        (bmfont, "x=14", "x=60", "lies outside"),
        (bdf, "ENDFONT", "", "cut short"),
        (bdf, "BBX 9 6", "BBX 9 7", "a row of 9 pixels"),
        (bdf, "BBX 9 6", "BBX 30000 30000", "limit of 0 to 1024"),
        (bdf, "DWIDTH 8 0", "", "lacks its"),
    ],
)
def test_a_faulty_font_is_an_error_that_names_the_cause(make, old, new, said):
    path = make(drawn_glyphs())
    text = path.read_text()
    assert old in text
    write(path, text.replace(old, new, 1))
    assert said in celmill("build art --to c", status=1).stderr


def test_an_empty_bdf_is_called_empty():
    write("art/f.bdf", "")
    assert "the file is empty" in celmill("build art/f.bdf", status=1).stderr


@pytest.mark.parametrize("name", ["f.fnt", "f.bdf"])
def test_an_empty_font_in_a_folder_is_not_passed_over(name):
    save("art/f_0.png", Image.new("RGBA", (4, 4), WHITE))
    write(f"art/{name}", "")
    result = celmill("build art")
    assert result.rules == ["unread-file"] and f"art/{name}: warning: the file is empty" in result.stderr
