"""Compiles the C that the editor copies, each time in an empty folder."""

import re
import tempfile
from pathlib import Path

from support.tool import celmill, run, write

STRICT = ("-Wall", "-Wextra", "-Werror")

# No registry that CI uses has the libraries, so their calls are declared here.
DECLARATIONS = """#include <stdint.h>
#include <string.h>
struct Gfx {
    void drawBitmap(int16_t, int16_t, const uint8_t*, int16_t, int16_t, uint16_t);
    void drawRGBBitmap(int16_t, int16_t, const uint16_t*, int16_t, int16_t);
    void pushImage(int32_t, int32_t, int32_t, int32_t, const uint16_t*);
};
extern Gfx display, tft;
extern struct U8g2 u8g2;
void u8g2_SetBitmapMode(U8g2*, uint8_t), u8g2_DrawXBMP(U8g2*, uint16_t, uint16_t, uint16_t, uint16_t, const uint8_t*);
struct Sprites { static void drawSelfMasked(int16_t, int16_t, const uint8_t*, uint8_t); };
void oled_set_cursor(uint8_t, uint8_t), oled_write_raw_P(const char*, uint16_t);
#define LV_IMAGE_HEADER_MAGIC 0x19
enum { LV_COLOR_FORMAT_I1, LV_COLOR_FORMAT_RGB565A8 };
struct lv_image_dsc_t {
    struct { uint8_t magic, cf; uint16_t flags, w, h, stride; } header;
    uint32_t data_size;
    const uint8_t* data;
};
extern struct lv_obj_t* image;
void lv_image_set_src(lv_obj_t*, const void*);
extern uint8_t buffer[1024], x, y, frame, column, line;
"""


def drawing_call(text):
    return re.search(r"To draw a frame: (.*(?:\n \* {18}.*)*)", text)[1].replace("\n *", "\n")


def output_of(text, statements):
    """Compiles the text alone as C, with a `main` that holds the statements, and returns what that prints."""
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/main.c", f"{text}\n#include <stdio.h>\nint main(void) {{ {statements} }}\n")
        run("gcc -std=c99 -pedantic main.c -o main", *STRICT, cwd=folder)
        return run("./main", cwd=folder).stdout


def data_in(text, symbol):
    loop = f'for (unsigned i = 0; i < sizeof {symbol}_data; ++i) printf("%02x", {symbol}_data[i]);'
    return bytes.fromhex(output_of(text, loop))


def built_data(symbol, *arguments):
    """The bytes in the header that the command line writes."""
    with tempfile.TemporaryDirectory() as folder:
        celmill("build --to header -o", Path(folder), *arguments)
        return data_in(f'#include "{folder}/sprites.h"', symbol)


def sketch_sections(text):
    """Compiles the text and its drawing call for an Uno, as the Arduino IDE does. Returns the sizes of the sections."""
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/sketch.cpp", f"{DECLARATIONS}{text}\nvoid loop() {{ {drawing_call(text)} }}\n")
        run("avr-g++ -mmcu=atmega328p -std=gnu++11 -Os -c sketch.cpp", *STRICT, cwd=folder)
        sizes = run("avr-size -A sketch.o", cwd=folder).stdout
    return {name: int(size) for name, size in re.findall(r"^(\.\S+) +(\d+)", sizes, re.MULTILINE)}
