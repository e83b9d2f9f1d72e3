"""The script that users write today, with Pillow: one baseline for each benchmark job."""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

from PIL import Image


def series(art: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in art.rglob("*.png"):
        name, number = path.stem.rsplit("_", 1)
        found[name].append((int(number), path))
    return {name: [path for _, path in sorted(files)] for name, files in sorted(found.items())}


def atlas(art: Path, out: Path) -> None:
    """Each series becomes a strip and its JSON."""
    for name, paths in series(art).items():
        frames = [Image.open(path) for path in paths]
        w, h = frames[0].size
        strip = Image.new("RGBA", (w * len(frames), h))
        for index, frame in enumerate(frames):
            strip.paste(frame, (index * w, 0))
        strip.save(out / f"{name}.png")
        rects = [{"x": index * w, "y": 0, "w": w, "h": h} for index in range(len(frames))]
        (out / f"{name}.json").write_text(json.dumps(rects))


def regrid(art: Path, out: Path) -> None:
    """Each sheet is cut into cells and laid out again in 32 columns."""
    for path in sorted(art.glob("*.png")):
        w, h = map(int, re.findall(r"(\d+)x(\d+)", path.stem)[0])
        sheet = Image.open(path)
        cells = [(x, y) for y in range(0, sheet.height, h) for x in range(0, sheet.width, w)]
        grid = Image.new("RGBA", (32 * w, -(-len(cells) // 32) * h))
        for index, (x, y) in enumerate(cells):
            grid.paste(sheet.crop((x, y, x + w, y + h)), (index % 32 * w, index // 32 * h))
        grid.save(out / path.name)


def header(art: Path, out: Path) -> None:
    """Each series becomes a C array of thresholded 1-bit frames."""
    hex_of = [f"0x{value:02x}," for value in range(256)]
    cut = [0] * 128 + [255] * 128
    for name, paths in series(art).items():
        rows = ["".join(map(hex_of.__getitem__, Image.open(p).convert("L").point(cut, "1").tobytes())) for p in paths]
        (out / f"{name}.h").write_text(f"const unsigned char {name}[] = {{\n" + "\n".join(rows) + "\n};\n")


def animate(art: Path, out: Path, extension: str) -> None:
    for name, paths in series(art).items():
        first, *rest = map(Image.open, paths)
        disposal = 2 if extension == "gif" and first.mode == "RGBA" else 0
        first.save(
            out / f"{name}.{extension}", save_all=True, append_images=rest, duration=50, loop=0, disposal=disposal
        )


def gif(art: Path, out: Path) -> None:
    animate(art, out, "gif")


def apng(art: Path, out: Path) -> None:
    animate(art, out, "png")


def dither(art: Path, out: Path, palette: Path) -> None:
    """Each series becomes packed indexes of fixed colours, dithered. Clear pixels get an index of their own."""
    colours = bytes.fromhex(palette.read_text())
    fixed = Image.new("P", (1, 1))
    fixed.putpalette(colours)
    is_clear = [255] * 128 + [0] * 128
    for name, paths in series(art).items():
        with (out / f"{name}.bin").open("wb") as file:
            for frame in map(Image.open, paths):
                indexes = frame.convert("RGB").quantize(palette=fixed)
                count = len(colours) // 3
                if frame.mode == "RGBA":
                    indexes.paste(count, mask=frame.getchannel("A").point(is_clear, "1"))
                    count += 1
                file.write(indexes.tobytes("raw", "P;4" if count <= 16 else "P"))


JOBS = {job.__name__: job for job in (atlas, regrid, header, gif, apng, dither)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("art", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--palette", type=Path, help="a .hex list, for dither")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    JOBS[args.job](args.art, args.out, *([args.palette] if args.palette else []))
