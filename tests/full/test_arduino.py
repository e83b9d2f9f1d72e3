"""Sketches in simavr, and the ESP8266's core in QEMU: chips whose flash is not read as their RAM is."""

import random
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from support.art import save_series
from support.colour import streaky_frames
from support.device import WARNINGS, bitmap, pages, screen_after
from support.frame_data import write_hero
from support.one_bit import as_lit
from support.rp2040 import PROGRAMS, Ssd1306
from support.tool import SAMPLES, celmill, read_json, run, write

SECTIONS = {
    "mono": {"mask": True},
    "packed": {"mask": True, "compress": True},
    "indexed": {"layout": "indexed"},
    "runs": {"layout": "indexed", "compress": True},
    "gray": {"layout": "gray4", "mask": True},
    "full": {"layout": "rgb565", "mask": True},
}

INCLUDES = '#include "src/sprites.h"\n#include "from_flash.h"\n'
ON_HOST = """#include <stdio.h>
static void put(char character) { putchar(character); }
int main(void) { show_all(); }
"""
# simavr ends when the chip sleeps for good.
SKETCH = """#include <avr/sleep.h>
static void put(char character) { Serial.write(character); }
void setup() { Serial.begin(1000000); show_all(); Serial.flush(); cli(); sleep_mode(); }
void loop() {}
"""
# For the sample sketch on the host: prints each write on a line, and runs a loop every 20 ms.
WIRE = """#include <stdint.h>
#include <stdio.h>
static uint32_t clock_ms;
static uint32_t millis() { return clock_ms; }
static void delay(int) {}
static struct {
    void begin() {}
    void setClock(long) {}
    void beginTransmission(int address) { printf("%d ", address); }
    void write(uint8_t byte) { printf("%02x", byte); }
    void write(const uint8_t* bytes, size_t count) { while (count--) write(*bytes++); }
    void endTransmission() { puts(""); }
} Wire;
void setup(), loop();
int main() { for (setup(); clock_ms < 6000; clock_ms += 20) loop(), puts("shown"); }
"""
# QEMU takes Linux's system calls: 13 writes, and 118 exits.
ON_ESP8266 = """
static void call(int number, int first, const void* second, int third) {
    register int a2 __asm__("a2") = number, a6 __asm__("a6") = first, a4 __asm__("a4") = third;
    register const void* a3 __asm__("a3") = second;
    __asm__ volatile(".byte 0, 0x50, 0" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4) : "memory");
}
static void put(char character) { call(13, 1, &character, 1); }
void start(void) { show_all(); call(118, 0, 0, 0); }
"""
QEMU = "qemu-xtensa -cpu lx106"
# The chip's own addresses are out of QEMU's reach.
FLASH = 0x600000
ESP8266_MEMORY = f"""ENTRY(start) SECTIONS {{
    .data 0x400000 : {{ *(.rodata* .data* .bss*) }}
    .text 0x500000 : {{ *(.literal* .text*) }}
    .irom0.text {FLASH:#x} : {{ *(.irom.text .irom.text.*) }}
}}"""


def lines_of(output):
    return re.findall(r"=([0-9a-f]+)", output)


@pytest.fixture
def expected(own_folder):
    """Makes a sketch, and gives what its code shows on the host, where other tests hold the runtime to the art."""
    rng = random.Random(1)
    for name, section in SECTIONS.items():
        frames = streaky_frames(name, (21, 9), 7, 1) if "layout" in section else [bitmap(rng, (21, 9)) for _ in "ab"]
        save_series(f"art/{name}", [frames[0], frames[0], frames[1], frames[0]])
    write_hero()
    art = ["art", *(str(SAMPLES / "game/art" / name) for name in ("font.png", "level.tmx"))]
    font = read_json(SAMPLES / "game/celmill.json")["sprites"]["font"]
    sections = {**SECTIONS, "font": font, "level": {"layout": "indexed"}}
    write("celmill.json", {"art": art, "series": "on", "to": "c", "out": "game/src", "sprites": sections})
    assert "format-limit" not in celmill("build").rules
    assert all("COMPRESSED 1" in Path(f"game/src/sprites/{name}.h").read_text() for name in ("packed", "runs"))
    shutil.copy(PROGRAMS / "from_flash.h", "game")
    run("gcc -Igame game/src/sprites.c", write("host.c", INCLUDES + ON_HOST))
    lines = lines_of(run("./a.out").stdout)
    assert len(set(lines)) > 15
    return lines


def build_sketch(sketch="game/game.ino"):
    Path("build").mkdir()
    # Debian's core needs a constant that its avr-gcc gives only to C.
    return run(
        "arduino-builder -hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder -tools /usr/bin "
        "-fqbn arduino:avr:uno -warnings all -prefs compiler.cpp.extra_flags=-DDECIMAL_DIG=9 -build-path",
        Path("build").resolve(),
        sketch,
    )


def run_on_avr(program, chip="atmega328p"):
    result = run(f"simavr -m {chip} -f 16000000", program, timeout=60)
    return lines_of(result.stdout + result.stderr)


def ram_symbols(nm, program, ram):
    found = (line.split() for line in run(nm, "--defined-only", program).stdout.splitlines())
    return [each[2] for each in found if int(each[0], 16) in ram and each[2].endswith(("_data", "_sprite", "_swing"))]


def test_sketch_builds_and_draws_from_flash(expected):
    write("game/game.ino", INCLUDES + SKETCH)
    assert not re.search("(celmill|sprites).*warning", build_sketch().stderr)
    assert run_on_avr("build/game.ino.elf") == expected
    assert ram_symbols("avr-nm", "build/game.ino.elf", range(0x800000, 0x810000)) == []


@pytest.fixture
def sample(own_folder):
    """A copy of the sample sketch, after the command in its first comment."""
    sketch = Path(shutil.copytree(SAMPLES / "arduino", "arduino"), "arduino.ino")
    celmill(re.search(r"celmill (build .*)", sketch.read_text())[1], cwd="arduino")
    return sketch


def test_sample_sketch_builds_for_an_uno_with_ram_to_spare(sample):
    built = build_sketch(sample)
    assert not re.search(r"(celmill|sprites|\.ino).*warning", built.stderr)
    assert int(re.search(r"Global variables use (\d+)", built.stdout)[1]) < 1536  # above this, the IDE warns


def test_sample_sketch_shows_the_art_on_time_and_sends_little(sample):
    sheet = Image.open("arduino/art/hero.png").convert("RGBA")
    frames = [sheet.crop((x, y, x + 16, y + 16)) for y in range(0, 64, 16) for x in range(0, 64, 16)]
    frames = as_lit(frames, "arduino/celmill.json", "hero")
    idle, walk = [0] * 4 + [1] * 4 + [2] + [3] * 3, [8, 9, 10, 9]
    write("Wire.h", WIRE)
    run("g++ -I. -x c++", sample, "-xc", "arduino/src/sprites.c")
    panel, sent = Ssd1306(), []
    for now, lines in zip(range(0, 6000, 20), run("./a.out").stdout.split("shown\n")[:-1], strict=True):
        sizes = [panel.take({"address": int(to), "bytes": data}) for to, data in map(str.split, lines.splitlines())]
        assert max(sizes, default=0) <= 1 + 32  # the address, and what Wire holds on AVR
        sent.append(sum(sizes))
        screen = screen_after(set(), frames[idle[now // 125 % 12]], 56, 20)
        screen = screen_after(screen, frames[walk[now // 100 % 4]], now // 40 % 144 - 16, 28)
        assert panel.memory == pages(screen), now
    assert max(sent[1:]) < sent[0] / 5


def test_empty_celmill_flash_on_avr_draws_from_ram(expected):
    main = """#include <avr/sleep.h>
static void put(char character) { while (!(UCSR0A & 1 << UDRE0)) {} UDR0 = character; }
int main(void) { UCSR0B = 1 << TXEN0; show_all(); put(0); sleep_mode(); }
"""
    run(
        f"avr-gcc -mmcu=atmega1284p -std=c99 -Os {WARNINGS} -DCELMILL_FLASH= -Igame game/src/sprites.c",
        write("main.c", INCLUDES + main),
    )
    assert "mono_data" in ram_symbols("avr-nm", "a.out", range(0x800000, 0x810000))
    assert run_on_avr("a.out", "atmega1284p") == expected


def build_for_esp8266(flags):
    run(
        f"xtensa-lx106-elf-gcc -std=c99 -ffreestanding -nostdlib {WARNINGS} -Igame {flags} game/src/sprites.c -T",
        write("memory.ld", ESP8266_MEMORY),
        write("main.c", INCLUDES + ON_ESP8266),
        "-lgcc",
    )
    return ram_symbols("xtensa-lx106-elf-nm", "a.out", range(FLASH))


def run_on_esp8266():
    """Its lines, and the address of each load of 8 or 16 bits. QEMU allows one in flash, where the chip faults."""
    code = run("xtensa-lx106-elf-objdump -d -j .text a.out").stdout
    loads = re.findall(r"^ *(\w+):\s+\w+\s+l(?:8ui|16ui|16si)\s+a\d+, a(\d+), (\w+)", code, re.MULTILINE)
    operands = {int(place, 16): (int(base), int(offset, 0)) for place, base, offset in loads}
    places = ",".join(f"{place:#x}+1" for place in operands)
    lines = lines_of(run(f"{QEMU} -singlestep -d cpu,nochain -dfilter {places} -D trace a.out", timeout=60).stdout)
    addresses = []
    for state in Path("trace").read_text().split("\nPC="):
        base, offset = operands[int(state.removeprefix("PC=")[:8], 16)]
        addresses.append(int(re.search(rf"\bA{base:02}=(\w+)", state)[1], 16) + offset)
    return lines, addresses


@pytest.mark.parametrize("flags", ["-Os -DESP8266 -DARDUINO", "-O2 -D__ets__"])
def test_esp8266_keeps_sprites_in_flash_and_reads_only_words(expected, flags):
    assert build_for_esp8266(flags) == []
    lines, narrow_loads = run_on_esp8266()
    assert lines == expected
    assert narrow_loads
    assert [hex(address) for address in narrow_loads if FLASH <= address < FLASH + 0x100000] == []


def test_esp8266_leaves_in_ram_what_is_asked_for_and_what_lvgl_reads(expected):
    assert "mono_data" in build_for_esp8266("-Os -DESP8266 -DCELMILL_FLASH=")
    assert lines_of(run(f"{QEMU} a.out").stdout) == expected
    celmill("build --layout lvgl-rgb565 -o lvgl")
    run("xtensa-lx106-elf-gcc -ffreestanding -DESP8266 -c lvgl/sprites.c")
    symbols = run("xtensa-lx106-elf-objdump -t sprites.o").stdout
    assert re.search(r"\.rodata\s+\w+ full_data", symbols)
    assert re.search(r"\.irom\.text\s+\w+ full_sprite", symbols)
