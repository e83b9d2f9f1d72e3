"""Builds bare-metal programs for the RP2040, and runs them in rp2040js."""

import json

from support.device import WARNINGS
from support.tool import ROOT, SAMPLES, run

PROGRAMS = ROOT / "tests/full/programs"
ARM_GCC = f"arm-none-eabi-gcc -mcpu=cortex-m0plus -mthumb -Os -std=c99 -ffreestanding -nostdlib {WARNINGS}"


def emulate(elf, writes=0):
    """What the program sends over I2C or SPI, and the cycle count at each mark, until it ends or after `writes`."""
    run("arm-none-eabi-objcopy -O binary", elf, f"{elf}.bin")
    return json.loads(run("node", PROGRAMS / "rp2040.js", f"{elf}.bin", writes).stdout)


def link(*sources, include):
    flags = [f"-I{include}", f"-I{SAMPLES}/pico", "-T", PROGRAMS / "bare.ld", "-o", f"{include}/program.elf"]
    run(ARM_GCC, *flags, PROGRAMS / "board_bare.c", *sources, "-lgcc")
    return f"{include}/program.elf"
