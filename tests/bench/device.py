"""What the runtime costs on a Cortex-M0+: emulated cycles, and bytes of flash."""

from bench.measure import WORK
from support import rp2040
from support.tool import ROOT, SAMPLES, celmill, run


def measure(folder):
    celmill(f"build --project {SAMPLES}/celmill.json --to header -o", folder)
    seen = rp2040.emulate(rp2040.link(ROOT / "tests/bench/cycles.c", include=folder))
    ours, by_pixels = (write["bytes"] for write in seen["writes"])
    assert ours == by_pixels != "00" * 1024
    start, middle, end = seen["marks"]
    run(rp2040.ARM_GCC, f"-I{folder}", "-Wl,-e,show", ROOT / "tests/bench/flash.c", "-o", f"{folder}/flash.elf")
    flash = int(run("arm-none-eabi-size", f"{folder}/flash.elf").stdout.splitlines()[1].split()[0])
    return {"cycles": middle - start, "cycles_by_pixels": end - middle, "flash": flash}


def report():
    cost = measure(WORK / "device")
    print(
        f"\nA masked 16x16 sprite takes {cost['cycles']} cycles, and {cost['cycles_by_pixels']} a pixel at a time:",
        end=" ",
    )
    print(
        f"{cost['cycles_by_pixels'] / cost['cycles']:.1f} times as "
        f"many. Player and drawing take {cost['flash']} bytes of flash."
    )
