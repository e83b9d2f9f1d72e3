"""The examples of docs/libraries.md compile against what their commands write.

No registry that CI uses has these libraries, so each is declared here, as far as its example needs.
"""

import re
import shutil

import pytest
from support.tool import ROOT, SAMPLES, celmill, run, write

SECTIONS = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", (ROOT / "docs/libraries.md").read_text(), re.MULTILINE))
ARDUINO = "#include <stdlib.h>\nunsigned long millis();\n"
LIBRARIES = {
    "u8g2": (
        "U8g2lib.h",
        ARDUINO
        + """extern const void* U8G2_R0;
struct U8G2_SSD1306_128X64_NONAME_1_HW_I2C {
    U8G2_SSD1306_128X64_NONAME_1_HW_I2C(const void*);
    void begin(), firstPage();
    uint8_t *getBufferPtr(), getBufferTileWidth(), getBufferTileHeight(), getBufferCurrTileRow(), nextPage();
};""",
    ),
    "TFT_eSPI": (
        "TFT_eSPI.h",
        ARDUINO
        + """#define TFT_NAVY 0x000F
struct TFT_eSPI {
    void init(), fillScreen(uint32_t), pushImage(int32_t, int32_t, int32_t, int32_t, uint16_t*);
    bool getSwapBytes();
};""",
    ),
    "LVGL 9": (
        "lvgl.h",
        """#define LV_IMAGE_HEADER_MAGIC 0x19
enum { LV_COLOR_FORMAT_RGB565A8, LV_EVENT_DELETE };
typedef struct {
    struct { uint8_t magic, cf; uint16_t flags, w, h, stride; } header;
    uint32_t data_size;
    const uint8_t* data;
} lv_image_dsc_t;
typedef struct obj lv_obj_t;
typedef struct timer lv_timer_t;
typedef struct event lv_event_t;
uint32_t lv_tick_get(void);
lv_obj_t* lv_image_create(lv_obj_t*);
lv_timer_t* lv_timer_create(void (*)(lv_timer_t*), uint32_t, void*);
const void* lv_image_get_src(lv_obj_t*);
void *lv_timer_get_user_data(lv_timer_t*), *lv_event_get_user_data(lv_event_t*);
void lv_image_set_src(lv_obj_t*, const void*), lv_timer_delete(lv_timer_t*), lv_obj_set_pos(lv_obj_t*, int, int);
void lv_obj_add_event_cb(lv_obj_t*, void (*)(lv_event_t*), int, void*);""",
    ),
    "QMK": (
        "keyboard.h",
        """#define OLED_TIMEOUT 60000
typedef enum { OLED_ROTATION_270 = 3 } oled_rotation_t;
uint32_t timer_read32(void), last_input_activity_elapsed(void);
void oled_off(void), oled_set_cursor(uint8_t, uint8_t), oled_write_raw(const char*, uint16_t);""",
    ),
}


def test_every_program_on_the_page_is_tested():
    assert [name for name, text in SECTIONS.items() if re.search(r"```c(pp)?\n", text)] == list(LIBRARIES)


@pytest.mark.parametrize("name", LIBRARIES)
def test_example_compiles_after_its_command(name):
    command, folder = re.search(r"^\$ celmill (.* -o (\w+)/.*)", SECTIONS[name], re.MULTILINE).groups()
    suffix, program = re.search(r"```(c|cpp)\n(.*?)```", SECTIONS[name], re.DOTALL).groups()
    header, declarations = LIBRARIES[name]
    shutil.copytree(SAMPLES / "art", "art")
    shutil.copy(SAMPLES / "celmill.json", ".")
    celmill(f"{command} --strict")
    write(f"library/{header}", f"#include <stdbool.h>\n#include <stdint.h>\n{declarations}\n")
    run(
        "gcc -fsyntax-only -Wall -Wextra -Wno-unused-parameter -Werror -Ilibrary",
        f"-DQMK_KEYBOARD_H=<{header}>",
        write(f"{folder}/example.{suffix}", program),
    )
