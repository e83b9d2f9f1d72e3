"""Times celmill beside its peers, and checks that their pixels agree."""

import os
import re
import sys
from pathlib import Path

import numpy as np
from bench import pillow_baseline
from bench.measure import TIGHT, WORK, WORKLOADS, art_of, heading, ours, race, row
from PIL import Image
from support.art import pixels, rebuilt
from support.tool import celmill, read_json

HERE = Path(__file__).resolve().parent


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


def floor():
    """What `frames` would take if it only read its files and wrote its results, as two plain tools do."""
    heading("frames beside a plain read and copy", "ms", "celmill takes, times as long")
    art, out = art_of("frames"), WORK / "peer"
    [built] = race(ours(art, out="built"), rounds=1)
    # tar opens no file if it is to write to /dev/null.
    readers = {"tar": ["tar", "-cf", "/dev/zero", art], "cat": ["find", art, *"-type f -exec cat {} +".split()]}
    plain = [([read, ["cp", "-r", f"{built.out}/.", out]], out) for read in readers.values()]
    mine, *peers = race(ours(art), *plain, rounds=15)
    row("celmill", f"{mine.ms:.0f}", 1)
    for name, peer in zip(readers, peers):
        row(f"`{name}`, then `cp -r`", f"{peer.ms:.0f}", f"{mine.ms / peer.ms:.2f}")


def fill(rects, pages):
    return f"{100 * sum(w * h for *_, w, h in set(rects)) / sum(w * h for w, h in pages):.1f}%"


def packing():
    heading("art", "tool", "ms", "times celmill's", "pages", "filled")
    arts = {"frames": art_of("frames")}
    for pack in sorted(Path(os.environ["CELMILL_CORPUS"]).glob("packs/*/")) if "CELMILL_CORPUS" in os.environ else []:
        # Both tools get the same single frames.
        celmill("slice --quiet --allow cell-guess", pack, "-o", arts.setdefault(pack.name, WORK / pack.name))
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
        assert sorted(pixels(path) for path in (peer.out / "frames").glob("*.png")) == sources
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
