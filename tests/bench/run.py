"""Times celmill beside its peers, and checks that their pixels agree: run.py [strips|growth|packing|device]..."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from bench import device, pillow_baseline  # noqa: E402
from support.art import pixels, rebuilt  # noqa: E402
from support.tool import CELMILL, ROOT, celmill, read_json, run  # noqa: E402

WORK = Path(os.environ.get("CELMILL_BENCH", ROOT / "build/bench"))
TIGHT = ["--atlas", "all", "--pack", "tight", "--trim", "--padding", "0"]
# Each workload's flags, and the job of the Pillow script that does the same.
WORKLOADS = {
    "frames": ([], "atlas"),
    "sheets": (["--columns", "32"], "regrid"),
    "painted": ([], "atlas"),
    "oled": (["--to", "header", "--threshold", "128"], "header"),
}

Result = namedtuple("Result", "ms mib out")


def art_of(workload, scale=1):
    art = WORK / f"{workload}-x{scale}"
    if not art.exists():
        run(Path(sys.executable), HERE / "make_art.py", workload, f"{art}.part", "--scale", scale)
        os.rename(f"{art}.part", art)
    return art


def race(*entrants, rounds=7):
    """Each entrant is its commands and the folder to empty before them. They take turns, so that a slow spell of the
    machine hits them alike, and each keeps its best time. Peak memory comes from one more run, under GNU time."""

    def once(commands, out, prefix=()):
        if out:
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir(parents=True)
        start = time.perf_counter()
        for command in commands:
            subprocess.run([*prefix, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return (time.perf_counter() - start) * 1000

    def peak(commands, out):
        (peaks := WORK / "peaks").write_text("")
        once(commands, out, ["/usr/bin/time", "-f%M", "-a", "-o", peaks])
        return max(map(int, peaks.read_text().split())) / 1024

    times = zip(*([once(*entrant) for entrant in entrants] for _ in range(rounds)))
    return [Result(min(each), peak(*entrant), entrant[1]) for each, entrant in zip(times, entrants)]


def ours(art, *flags):
    return [[CELMILL, "build", art, "-o", WORK / "celmill", *flags]], WORK / "celmill"


def strip_commands(art, workload, out):
    """What a user of ImageMagick or libvips would run, once for each sprite."""
    magick, vips = [], []
    for name, paths in pillow_baseline.series(art).items() if workload != "sheets" else []:
        magick.append(["convert", *paths, "-background", "none", "+append", out / f"{name}.png"])
        vips.append(["vips", "arrayjoin", " ".join(map(str, paths)), out / f"{name}.png"])
    for path in sorted(art.iterdir()) if workload == "sheets" else []:
        magick.append(
            [
                "montage",
                path,
                *"-crop 1024x64 +repage -tile 2x -geometry +0+0 -background none".split(),
                out / path.name,
            ]
        )
        vips.append(["vips", "grid", path, out / path.name, "64", "2", "8"])
    return {"ImageMagick": magick, "libvips": vips}


def pictures(out):
    """By the sprite's name without its folder or hint."""
    return {re.sub(r"^set\d+_| \(.*", "", path.stem): pixels(path) for path in out.glob("*.png")}


def header_bits(path, is_ours):
    data = np.frombuffer(bytes.fromhex("".join(re.findall(r"\b0x(\w\w),", path.read_text()))), np.uint8)
    if is_ours:
        return np.unpackbits(data.reshape(-1, 1, 128), axis=1, bitorder="little").tobytes()
    return np.unpackbits(data).tobytes()


def png_bytes(out):
    return sum(path.stat().st_size for path in out.glob("*.png"))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def strips():
    heading("workload", "tool", "ms", "times celmill's", "PNG bytes", "peak MiB")
    for workload, (flags, job) in WORKLOADS.items():
        art, out = art_of(workload), WORK / "peer"
        mine, pillow = race(
            ours(art, *flags), ([[sys.executable, HERE / "pillow_baseline.py", job, art, out]], out), rounds=15
        )
        row(workload, "celmill", f"{mine.ms:.0f}", 1, png_bytes(mine.out) or "", f"{mine.mib:.0f}")
        for name, commands in (
            {"Pillow": None} | ({} if job == "header" else strip_commands(art, workload, out))
        ).items():
            [peer] = race((commands, out), rounds=1) if commands else [pillow]
            if job == "header":
                assert header_bits(mine.out / "sprites/clip.h", True) == header_bits(out / "clip.h", False)
            else:
                assert pictures(mine.out) == pictures(out) != {}, f"{name} disagrees on {workload}"
            row("", name, f"{peer.ms:.0f}", f"{peer.ms / mine.ms:.1f}", png_bytes(out) or "", f"{peer.mib:.0f}")


def growth():
    heading("at ten times the art", "times as long", "peak MiB")
    for name, flags in [*((name, flags) for name, (flags, _) in WORKLOADS.items()), ("frames", TIGHT)]:
        small, large = race(*(ours(art_of(name, scale), *flags) for scale in (1, 10)))
        row(name + (", packed tight" if flags is TIGHT else ""), f"{large.ms / small.ms:.1f}", f"{large.mib:.0f}")
    art = art_of("frames")
    race(ours(art), rounds=1)
    idle, find = race((ours(art)[0], None), ([["find", art, "-printf", "%s %T@\n"]], None), rounds=15)
    print(f"\nWith nothing changed, frames takes {idle.ms:.1f} ms: {idle.ms / find.ms:.1f} times as long as find.")


def fill(rects, pages):
    return f"{100 * sum(w * h for *_, w, h in set(rects)) / sum(w * h for w, h in pages):.1f}%"


def packing():
    heading("art", "tool", "ms", "times celmill's", "pages", "filled")
    arts = {"frames": art_of("frames")}
    for pack in sorted(Path(os.environ["CELMILL_CORPUS"]).glob("packs/*/")) if "CELMILL_CORPUS" in os.environ else []:
        # Both tools get the same single frames.
        celmill("slice --quiet", pack, "-o", arts.setdefault(pack.name, WORK / pack.name))
    for name, art in arts.items():
        flags = TIGHT if name == "frames" else [*TIGHT, "--series", "off", "--count", "1"]
        mine, peer = race(
            ours(art, *flags), ([["node", HERE / "free_tex_packer.js", art, WORK / "peer"]], WORK / "peer")
        )
        atlas = read_json(mine.out / "sprites.json")
        sources = sorted(pixels(path) for path in art.rglob("*.png"))
        assert (
            sorted(pixels(frame) for frames in rebuilt(mine.out / "sprites.json").values() for frame in frames)
            == sources
        )
        pages = [(page["w"], page["h"]) for page in atlas["pages"]]
        rects = [tuple(frame.values())[:5] for sprite in atlas["sprites"].values() for frame in sprite["frames"]]
        row(name, "celmill", f"{mine.ms:.0f}", 1, " ".join(f"{w}x{h}" for w, h in pages), fill(rects, pages))

        celmill("slice --series off", peer.out, "-o", peer.out / "frames")
        assert sorted(pixels(path) for path in (peer.out / "frames").iterdir()) == sources
        pages = [Image.open(path).size for path in peer.out.glob("*.png")]
        rects = [
            (path, *each["frame"].values())
            for path in peer.out.glob("*.json")
            for each in read_json(path)["frames"].values()
        ]
        row(
            "",
            "free-tex-packer-core",
            f"{peer.ms:.0f}",
            f"{peer.ms / mine.ms:.0f}",
            " ".join(f"{w}x{h}" for w, h in pages),
            fill(rects, pages),
        )


def on_device():
    cost = device.measure(WORK / "device")
    print(
        f"\nA masked 16x16 sprite takes {cost['cycles']} cycles, and {cost['cycles_by_pixels']} a pixel at a time:",
        end=" ",
    )
    print(
        f"{cost['cycles_by_pixels'] / cost['cycles']:.1f} times as "
        f"many. Player and drawing take {cost['flash']} bytes of flash."
    )


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    parts = {"strips": strips, "growth": growth, "packing": packing, "device": on_device}
    for part in sys.argv[1:] or parts:
        parts[part]()
