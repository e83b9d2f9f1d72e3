"""The programs of docs/start do what their pages say. The Pico's needs a package, so test_package.py has it."""

import json
import os
import re
import shutil
from pathlib import Path

from PIL import Image
from support.browser import in_browser
from support.device import pages, screen_after
from support.manual import START, follow, pictured_screen
from support.one_bit import as_lit
from support.rp2040 import PROGRAMS
from support.tool import ROOT, frames_at, run, write

# Prints the screen of the loop at one second.
ADAFRUIT_SSD1306 = """#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { SSD1306_SWITCHCAPVCC };
static struct TwoWire {} Wire;
static uint32_t millis() { return 1000; }
struct Adafruit_SSD1306 {
    uint8_t buffer[1024];
    Adafruit_SSD1306(int, int, TwoWire*) { memset(buffer, 0xFF, sizeof buffer); }
    bool begin(int, int) { return true; }
    uint8_t* getBuffer() { return buffer; }
    void clearDisplay() { memset(buffer, 0, sizeof buffer); }
    void display() { for (uint8_t byte : buffer) printf("%02x", byte); }
};
void setup(), loop();
int main() { setup(), loop(); }
"""
# Each look at the clock takes 100 ms, and the eighth ends the program.
CLOCK = """
import sys
class Time:
    looks = iter(range(0, 700, 100))
    def ticks_ms(self):
        for now in self.looks:
            return now
        sys.exit()
    def ticks_diff(self, later, earlier):
        return later - earlier
sys.modules["time"] = Time()
"""
SSD1306 = """
import framebuf
class SSD1306_I2C(framebuf.FrameBuffer):
    def __init__(self, w, h, bus):
        self.buffer = bytearray(w * h // 8)
        super().__init__(self.buffer, w, h, framebuf.MONO_VLSB)
    def show(self):
        print(self.buffer.hex())
"""
BOARD = """
import displayio
class DISPLAY:
    pass
displayio.Group = lambda scale: []
"""
# The frames that the coin shows, from the second look at the clock.
SPIN = [1, 2, 3, 4, 5, 0]


def on_a_board(program, library):
    environment = {**os.environ, "MICROPYPATH": library}
    return run("micropython", write("with_clock.py", CLOCK + program), env=environment).stdout


def test_the_sketch_shows_its_picture():
    follow(START / "arduino.md")
    write("Adafruit_SSD1306.h", ADAFRUIT_SSD1306)
    run("g++ -I. -x c++ walker/walker.ino -x c walker/src/sprites.c")
    assert run("./a.out").stdout == pictured_screen("arduino").hex()


def test_micropython_spins_the_coin():
    follow(START / "python.md")
    write("machine.py", "I2C = Pin = lambda *numbers, **pins: None\n")
    write("ssd1306.py", SSD1306)
    coin = as_lit([Image.open(path).convert("RGBA") for path in sorted(Path("art").iterdir())], "art", "coin")
    screens = [pages(screen_after([], coin[frame], 58, 26)).hex() for frame in SPIN]
    assert on_a_board(Path("main.py").read_text(), "out").split() == screens


def test_circuitpython_spins_the_coin():
    follow(START / "python.md")
    shutil.copy(PROGRAMS / "displayio.py", ".")
    write("board.py", BOARD)
    program = Path("code.py").read_text() + "    print(board.DISPLAY.root_group[0][0])\n"
    assert list(map(int, on_a_board(program, "out/circuitpython").split())) == SPIN


def test_phaser_plays_the_walk_and_the_coin():
    follow(START / "atlas.md")
    Path("node_modules").symlink_to(ROOT / "tests/node_modules")
    assert in_browser("start_page.js", None) == [["hero/10", "hero/8", "hero/9"], [f"coin/{i}" for i in range(6)]]


def test_godot_plays_the_sample_as_celmill_reads_it():
    follow(START / "ci.md")
    script = """extends SceneTree
func _initialize():
    var hero = load("res://hero.tscn").instance()
    var frames = []
    root.add_child(hero)
    hero.get_node("AnimationPlayer").play("walk")
    for step in 6:
        hero.get_node("AnimationPlayer").advance(0.1 if step else 0.05)
        frames.append(hero.get_node("Sprite").frame)
    print("FRAMES ", to_json(frames))
    quit()
"""
    write("game/play.gd", script)
    said = run("godot3-server --path game -s play.gd", timeout=60, env={**os.environ, "HOME": os.getcwd()}).stdout
    played = json.loads(re.search("FRAMES (.*)", said)[1])
    assert played == frames_at(range(50, 600, 100), "game")["hero", "walk"] == [0, 1, 2, 3, 0, 1]
