"""Font files in MicroPython, and against LÖVE's own reader of BMFont."""

import os
import shutil
from pathlib import Path

import pytest
from cli.test_font_files import OPAQUE, SCREEN, TEXTS, bmfont, check_bdf, check_bmfont, check_written, drawn_glyphs
from PIL import Image
from support.art import CLEAR, RED, WHITE
from support.tool import celmill, run, write

LOVE_PROGRAM = """
function love.errorhandler(message) print(message) os.exit(1) end
function love.load()
    local font, canvas = love.graphics.newFont("art/f.fnt"), love.graphics.newCanvas(%d, %d)
    local text = love.filesystem.read("text")
    canvas:renderTo(function() love.graphics.print(text, font, 3, 2) end)
    local file = io.open("love.png", "wb")
    file:write(canvas:newImageData():encode("png"):getString())
    file:close()
    print(3 + font:getWidth(text:match("[^\\n]*$")))
    love.event.quit()
end
"""


def by_love(text):
    write("text", text)
    write("main.lua", LOVE_PROGRAM % SCREEN)
    write("conf.lua", "function love.conf(t) t.modules.audio = false t.modules.joystick = false end")
    headless = {"SDL_VIDEODRIVER": "offscreen", "LIBGL_ALWAYS_SOFTWARE": "1", "HOME": os.getcwd()}
    return int(run("love .", timeout=60, env=os.environ | headless).stdout), Image.open("love.png").convert("RGBA")


def test_bmfont_is_written_as_love_writes_it():
    bmfont(drawn_glyphs((WHITE, CLEAR, RED)))
    celmill("build art --to c --layout indexed")
    check_written("c", "indexed", by_love, texts=TEXTS[1:])


def test_a_real_bmfont_is_written_as_love_writes_it(corpus):
    # LÖVE draws a grey page as it is, black and all, so it gets that page as alpha.
    page = Image.new("RGBA", (512, 512), WHITE)
    page.putalpha(Image.open(corpus / "fonts/pixantiqua.png").point(lambda grey: 255 * (grey >= 128)))
    Path("art").mkdir()
    page.save("art/pixantiqua.png")
    shutil.copy(corpus / "fonts/pixantiqua.fnt", "art/f.fnt")
    celmill("build --to c", corpus / "fonts/pixantiqua.fnt")
    check_written("c", "ssd1306", by_love, texts=["jé Ag"], name="pixantiqua")


@pytest.mark.parametrize("case", [("text", "indexed"), ("xml", "ssd1306", "", 1, OPAQUE)])
def test_bmfont_in_micropython(case):
    check_bmfont("micropython", *case)


def test_bdf_in_micropython():
    check_bdf("micropython")
