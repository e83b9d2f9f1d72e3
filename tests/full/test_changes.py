"""What a walking sprite costs on an emulated bus, through the samples' drivers, in C and in MicroPython."""

import json
import random
import re
from pathlib import Path

import pytest
from PIL import Image
from support import rp2040
from support.art import BLACK, WHITE, save_series
from support.colour import rgb565
from support.device import WARNINGS, pages
from support.tool import SAMPLES, celmill, run, write


def one_bit(picture):
    return pages({(index % 128, index // 128) for index, pixel in enumerate(picture.getdata()) if pixel == WHITE})


def colour(picture):
    return rgb565(picture).astype(">u2").tobytes()


def walk(size):
    """Saves the art, and returns 70 screens. Both pictures are noise, so that every byte under the sprite changes."""
    chance = random.Random(27)
    ground, *walker = (Image.new("RGBA", each) for each in (size, (16, 16), (16, 16)))
    for picture in (ground, *walker):
        picture.putdata(chance.choices([BLACK, WHITE], k=picture.width * picture.height))
    save_series("art/hero", walker)
    ground.save("art/title.png")
    screens = [ground.copy() for _ in range(70)]
    for step, screen in enumerate(screens):
        screen.paste(walker[step % 2], (2 * step - 16, step))
    return screens


ST7789 = ["-DCOLOUR", f"-I{SAMPLES}/game", SAMPLES / "game/st7789.c", rp2040.PROGRAMS / "wiring_bare.c"]


@pytest.mark.parametrize(
    ("panel", "size", "flags", "driver", "packed"),
    [
        (rp2040.Ssd1306, (128, 64), "--mask --threshold 128", [SAMPLES / "pico/ssd1306.c"], one_bit),
        (rp2040.St7789, (240, 240), "--layout indexed", ST7789, colour),
    ],
    ids=["ssd1306", "st7789"],
)
def test_a_sprite_that_walks_over_a_still_screen_costs_a_tenth_of_the_bytes(panel, size, flags, driver, packed):
    screens = walk(size)
    celmill(f"build art -o out --to header --cell whole {flags}")
    shown, sent = rp2040.frames_on(panel(), rp2040.link(rp2040.PROGRAMS / "walker.c", *driver, include="out"), 70)
    for step, memory in enumerate(shown):
        assert memory == packed(screens[step]), step
    assert max(sent[1:]) <= len(shown[0]) / 10


@pytest.mark.parametrize(
    ("compiler", "sizes"),
    [("arm-none-eabi-gcc -mcpu=cortex-m0plus", (112, 16)), ("avr-gcc -mmcu=atmega32u4", (99, 14))],
)
@pytest.mark.parametrize("language", ["-x c -std=c99", "-x c++ -std=c++17"])
def test_it_takes_the_stated_ram_and_calls_no_c_library(compiler, sizes, language):
    celmill("build --to header -o out", SAMPLES / "celmill.json")
    write(
        "main.c",
        f"""#include "celmill.h"
typedef char sizes[sizeof(celmill_changes) == {sizes[0]} && sizeof(celmill_shown) == {sizes[1]} ? 1 : -1];
celmill_canvas* use(celmill_changes* c, celmill_screen* s, celmill_copy* copy, celmill_sender send, celmill_pool* pool,
    const celmill_font* font, const celmill_map* map, celmill_canvas* strip, celmill_shown* shown, int n) {{
    celmill_send_changes(s, copy, send);
    if (n) celmill_changes_init(c, strip, 240, shown, 32);
    celmill_find_changes(c, pool, map, n, n, pool->now_ms);
    celmill_mark_text(c, font, "a", n, n);
    return celmill_next_strip(c);
}}
""",
    )
    run(f"{compiler} {language} {WARNINGS} -O2 -Iout -c main.c")
    assert not re.search("mem|div|mod|sf", run("nm --undefined-only main.o").stdout)


def micropython(script):
    return run("micropython", write("out/main.py", script)).stdout


SSD1306_DRIVER = """
import framebuf
class SSD1306_I2C(framebuf.FrameBuffer):
    def __init__(self, w, h, bus):
        self.width, self.buffer, self.commands = w, bytearray(w * h // 8), [0x20, 0, 0xAF]
        super().__init__(self.buffer, w, h, framebuf.MONO_VLSB)
    def write_cmd(self, command):
        self.commands.append(command)
    def write_data(self, data):
        print([self.commands, list(data)])
        self.commands = []
"""

END_OF_FRAME = """
import celmill, time
class Copy(celmill.Copy):
    frames = 0
    def send_changes(self, send):
        super().send_changes(send)
        print("frame", bytes(oled.buffer).hex())
        self.frames += 1
        if self.frames == 70: raise SystemExit
celmill.Copy = Copy
"""


def frames_of(program):
    """The panel after each of 70 frames, and their bytes as the standard driver sends them: three for a command."""
    write("out/machine.py", "I2C = Pin = lambda *numbers, **pins: None\n")
    write("out/ssd1306.py", SSD1306_DRIVER)
    panel, shown, sent = rp2040.Ssd1306(), [], [0]
    for line in micropython(END_OF_FRAME + program.replace("time.sleep_ms(1000)", "")).splitlines():
        if line.startswith("frame"):
            assert panel.memory.hex() == line.split()[1]
            shown.append(bytes(panel.memory))
            sent.append(0)
            continue
        commands, data = json.loads(line)
        panel.take({"address": 0x3C, "bytes": bytes([0, *commands]).hex()})
        sent[-1] += 3 * len(commands) + panel.take({"address": 0x3C, "bytes": bytes([0x40, *data]).hex()})
    return shown, sent[:-1]


def test_the_micropython_sample_keeps_the_panel_equal_to_its_buffer():
    celmill("build --to micropython -o out", SAMPLES / "celmill.json")
    shown, sent = frames_of((SAMPLES / "micropython/main.py").read_text())
    assert len(set(shown)) > 60
    assert sum(sent[2:]) < 68 * 1024 / 5


def test_a_walking_sprite_costs_a_tenth_of_the_bytes_in_micropython():
    screens = walk((128, 64))
    celmill("build art -o out --to micropython --cell whole --mask --threshold 128")
    setup = (SAMPLES / "micropython/main.py").read_text().split("celmill.draw")[0].replace("ball, coin, ", "")
    shown, sent = frames_of(f"""{setup}
for step in range(70):
    celmill.draw(oled, title, 0, 0, 0)
    celmill.draw(oled, hero, step % 2, 2 * step - 16, step)
    copy.send_changes(send)
""")
    assert shown == list(map(one_bit, screens))
    assert max(sent[1:]) <= 1024 / 10


C_RUNS = r"""
#include <stdio.h>
#include <stdlib.h>
#include "celmill.h"
static void send(unsigned page, unsigned x, const uint8_t* columns, unsigned count) {
    printf("%u %u ", page, x);
    while (count--) printf("%02x", *columns++);
    puts("");
}
int main(int count, char** sizes) {
    static uint8_t buffer[2048], bytes[2048];
    celmill_screen screen = {buffer, atoi(sizes[count - 2]), 8 * atoi(sizes[count - 1])};
    celmill_copy copy = {bytes, sizeof bytes, false};
    FILE* file = fopen("screens", "rb");
    while (fread(buffer, screen.w, screen.h / 8, file)) {
        celmill_send_changes(&screen, &copy, send);
        puts("frame");
    }
    return 0;
}
"""

PYTHON_RUNS = """
import celmill
buffer, file = bytearray({w} * {pages}), open("screens", "rb")
copy = celmill.Copy(buffer, {w})
while file.readinto(buffer):
    copy.send_changes(lambda page, x, columns: print(page, x, bytes(columns).hex()))
    print("frame")
"""


def test_micropython_sends_the_runs_that_c_does():
    celmill("build --to header,micropython -o out", SAMPLES / "celmill.json")
    run("gcc -Iout", write("main.c", C_RUNS))
    chance = random.Random(27)
    for w, page_count in [(128, 8), (72, 5), (84, 6), (33, 3), (9, 7), (1, 1), (250, 2)]:
        screen, screens = bytearray(w * page_count), bytearray()
        for _ in range(60):
            for at in chance.choices(range(len(screen)), k=int(len(screen) * chance.choice([0, 0.01, 0.1, 0.3, 3]))):
                screen[at] ^= 1 << chance.randrange(8)
            screens += screen
        Path("screens").write_bytes(screens)
        in_c = run("./a.out", w, page_count).stdout
        assert in_c.count("frame") == 60
        assert micropython(PYTHON_RUNS.format(w=w, pages=page_count)) == in_c, w


def test_a_micropython_copy_loads_late_allocates_nothing_when_still_and_recovers_from_a_failed_write():
    celmill("build --to micropython -o out", SAMPLES / "celmill.json")
    script = """
import celmill, micropython, sys
print("celmill_changes" in sys.modules)
buffer = bytearray(1024)
copy = celmill.Copy(buffer, 128)
def fail(page, x, columns):
    raise OSError(5)
copy.send_changes(lambda *run: None)
micropython.heap_lock()
copy.send_changes(fail)
micropython.heap_unlock()
buffer[300] = 1
try:
    copy.send_changes(fail)
except OSError:
    copy.send_changes(lambda page, x, columns: print(len(columns)))
"""
    assert micropython(script).split() == ["False"] + ["128"] * 8
