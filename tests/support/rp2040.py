"""Builds bare-metal programs for the RP2040, and runs them in rp2040js."""

import collections
import json
import random
import struct

from support.device import WARNINGS
from support.tool import ROOT, SAMPLES, run

PROGRAMS = ROOT / "tests/full/programs"
ARM_GCC = f"arm-none-eabi-gcc -mcpu=cortex-m0plus -mthumb -Os -std=c99 -ffreestanding -nostdlib {WARNINGS}"


def emulate(elf, looks=0):
    """What the program sends over I2C or SPI, and the cycle count at each mark, until it ends or has taken that many
    looks at the clock."""
    run("arm-none-eabi-objcopy -O binary", elf, f"{elf}.bin")
    return json.loads(run("node", PROGRAMS / "rp2040.js", f"{elf}.bin", looks).stdout)


def link(*sources, include):
    flags = [f"-I{include}", f"-I{SAMPLES}/pico", "-T", PROGRAMS / "bare.ld", "-o", f"{include}/program.elf"]
    run(ARM_GCC, *flags, PROGRAMS / "board_bare.c", *sources, "-lgcc")
    return f"{include}/program.elf"


class Ssd1306:
    """A 128x64 panel in page addressing, which starts with noise in its memory."""

    def __init__(self):
        self.memory = bytearray(random.Random(1).randbytes(1024))
        self.mode, self.is_on, self.page, self.x = None, False, 0, 0

    def take(self, write):
        """Returns the bytes on the bus, with the address."""
        control, *rest = bytes.fromhex(write["bytes"])
        assert (write["address"], control & ~0x40) == (0x3C, 0)
        if control:
            assert (self.mode, self.is_on) == (2, True)
            assert self.x + len(rest) <= 128
            at = 128 * self.page + self.x
            self.memory[at : at + len(rest)] = rest
            self.x += len(rest)
        commands = iter([] if control else rest)
        for command in commands:
            value = next(commands) if command in (0x20, 0x8D, 0xA8, 0xDA) else None
            if command < 0x10:
                self.x = self.x & 0xF0 | command
            elif command < 0x20:
                self.x = self.x & 0x0F | (command & 0x0F) << 4
            elif command == 0x20:
                self.mode = value
            elif command in (0xAE, 0xAF):
                self.is_on = command == 0xAF
            elif 0xB0 <= command <= 0xB7:
                self.page = command & 7
        return 2 + len(rest)


class St7789:
    """A 240x240 panel in RGB565, which starts with noise in its memory."""

    def __init__(self):
        self.memory = bytearray(random.Random(1).randbytes(2 * 240 * 240))
        self.said = {}

    def take(self, write):
        """Returns the bytes on the bus."""
        data = self.said[write["command"]] = bytes.fromhex(write["bytes"])
        if write["command"] == 0x2C:
            assert self.said.items() >= {0x01: b"", 0x11: b"", 0x3A: b"\x55", 0x21: b"", 0x29: b""}.items()
            left, right, top, bottom = struct.unpack(">4H", self.said[0x2A] + self.said[0x2B])
            size = 2 * (right + 1 - left)
            assert left <= right < 240
            assert top <= bottom < 240
            assert len(data) == size * (bottom + 1 - top)
            for row in range(bottom + 1 - top):
                at = 2 * (240 * (top + row) + left)
                self.memory[at : at + size] = data[size * row : size * (row + 1)]
        return 1 + len(data)


def frames_on(panel, elf, count, looks_a_frame=1):
    """The panel's memory after each frame, and the bytes sent. Frames start at the second look at the clock."""
    writes = collections.deque(emulate(elf, looks=2 + count * looks_a_frame)["writes"])
    while writes[0]["looks"] <= 1:
        panel.take(writes.popleft())
    frames = []
    for frame in range(1, count + 1):
        sent = 0
        while writes and writes[0]["looks"] <= 1 + frame * looks_a_frame:
            sent += panel.take(writes.popleft())
        frames.append((bytes(panel.memory), sent))
    return zip(*frames)
