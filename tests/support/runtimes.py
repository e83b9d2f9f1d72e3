"""Makes the same calls of the C or the MicroPython runtime in out/, and gives what each returns and draws."""

import os

import numpy as np
from support.colour import rgb565
from support.device import WARNINGS
from support.tool import run, write

BACKGROUND = 0x1234

C_PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include "sprites.h"
#define DRAW(call) \\
    celmill_clear(&screen); printf("%%d\\n", (call)); fwrite(screen.buffer, 1, W * ((H + 7) / 8), file);
#define PAINT(call) \\
    for (canvas.y = 0; canvas.y < H; canvas.y += 7) { \\
        celmill_fill(&canvas, 0x1234); result = (call); fwrite(canvas.pixels, 2, W * 7, file); \\
    } \\
    printf("%%d\\n", result);
enum { W = %d, H = %d };
int result;
int main(void) {
    FILE* file = fopen("screens", "wb");
    celmill_screen screen = {malloc(W * ((H + 7) / 8)), W, H};
    celmill_canvas canvas = {malloc(W * 7 * 2), 0, 0, W, 7, true};
    %s
    free(screen.buffer);
    free(canvas.pixels);
    return fclose(file);
}
"""

PYTHON_PROGRAM = """
import celmill, framebuf
W, H = %d, %d
class Oled(framebuf.FrameBuffer):
    width, height = W, H
buffer = bytearray(W * ((H + 7) // 8))
screen, canvas, file = Oled(buffer, W, H, framebuf.MONO_VLSB), celmill.Canvas(W, 7, True), open("screens", "wb")
def sprite(name):
    return getattr(__import__("sprites." + name), name)
def DRAW(call):
    screen.fill(0)
    print(call() or 0)
    file.write(buffer)
def PAINT(call):
    for canvas.y in range(0, H, 7):
        canvas.fill(canvas.color(0x1234))
        result = call()
        file.write(canvas.pixels)
    print(result or 0)
%s
file.close()
"""

DRAWN = {"map", "layer", "text", "number"}


def c_value(value):
    if isinstance(value, str | bytes):
        return '"' + "".join(f"\\{byte:03o}" for byte in (value.encode() if isinstance(value, str) else value)) + '"'
    return "CELMILL_OWN_COLORS" if value is None else f"{value}"


def statement(language, in_colour, function, name, *values):
    verb, target = ("paint", "canvas") if in_colour else ("draw", "screen")
    if language == "c":
        is_font = function in ("text", "number", "text_width")
        arguments = ", ".join([f"&{name}_{'font' if is_font else 'map'}", *map(c_value, values)])
        if function not in DRAWN:
            return f"{verb.upper()}(celmill_{function}({arguments}))"
        return f"{verb.upper()}((celmill_{verb}_{function}(&{target}, {arguments}){'' if is_font else ', 0'}))"
    arguments = ", ".join([f"sprite({name!r})", *map(repr, values)])
    call = f"{verb}_{function}({target}, {arguments})" if function in DRAWN else f"{function}({arguments})"
    return f"{verb.upper()}(lambda: celmill.{call})"


def results_and_screens(language, in_colour, size, calls):
    """`language` is the format that was built. A call is such as ("text", "font", "Hi", x, y, 0)."""
    lines = "\n".join(statement(language, in_colour, *call) for call in calls)
    if language == "c":
        write("main.c", C_PROGRAM % (*size, lines))
        run(
            f"gcc -std=c99 {WARNINGS} -fsanitize=address,undefined -fno-sanitize-recover=all -Iout main.c out/sprites.c"
        )
        printed = run("./a.out", env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}).stdout
    else:
        printed = run("micropython", write("out/main.py", PYTHON_PROGRAM % (*size, lines))).stdout
    if in_colour:
        screens = np.fromfile("screens", ">u2").reshape(len(calls), -1, size[0])
    else:
        screens = np.unpackbits(np.fromfile("screens", np.uint8).reshape(len(calls), -1, size[0]), 1, bitorder="little")
    return list(map(int, printed.split())), screens[:, : size[1]]


def as_shown(picture, in_colour):
    """What a screen has of it: RGB565 on the background, or its bright pixels."""
    is_opaque = np.asarray(picture)[..., 3] >= 128
    if in_colour:
        return np.where(is_opaque, rgb565(picture), BACKGROUND)
    return is_opaque & (np.asarray(picture.convert("L")) >= 128)
