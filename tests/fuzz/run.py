"""Runs the fuzz targets, starting from the samples and from what celmill makes of them: run.py [SECONDS [TARGET...]]

JOBS says how many run at once, by default one for each core. A finding is saved in build/fuzz/findings.
"""

import io
import os
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import GifImagePlugin, Image

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build/fuzz/work"
sys.path.insert(0, str(ROOT / "tests"))

from support import aseprite, maps  # noqa: E402


def read_all(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def gif_seeds(ball):
    """Small animations in each way of drawing."""
    frames = [ball.rotate(90 * turn).crop((0, 0, 12, 10)) for turn in range(4)]
    for disposal in range(4):
        file = io.BytesIO()
        frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], disposal=disposal, loop=disposal)
        yield file.getvalue()


def lzw_seeds():
    """Pillow's codes for noise, which fills the table, and for runs; and a full table that is never cleared."""
    for side, colours in ((9, 4), (70, 256), (200, 1)):
        indexes = bytes(random.Random(side).choices(range(colours), k=side * side))
        pieces = GifImagePlugin.getdata(Image.frombytes("L", (side, side), indexes))
        blocks, codes = b"".join(pieces)[11:], b""  # after the frame's header and its code size
        while blocks[0]:
            blocks, codes = blocks[1 + blocks[0] :], codes + blocks[1 : 1 + blocks[0]]
        yield bytes([side - 1, side - 1, 8, side % 2]) + codes
    yield from (bytes([63, 64, code_size, 0]) + bytes(6000) for code_size in (2, 8))


def make_seeds():
    made = WORK / "made"
    formats = "atlas,meta,pixels,aseprite,phaser,pixi,tiled,libgdx,gif,apng"
    build = ["build", "--project", "samples/celmill.json", "--exclude", "title.png", "--to", formats, "--pivot", "2,3"]
    subprocess.run(
        ["build/bin/celmill", *build, "--allow", "format-limit,unmatched-entry", "--quiet", "-o", made],
        cwd=ROOT,
        check=True,
    )
    check = ["check", "samples/art", "--fps", "90", "--budget", "1", "--quiet", "--write-baseline", made / "baseline"]
    subprocess.run(["build/bin/celmill", *check], cwd=ROOT, check=True)
    ball = Image.open(ROOT / "samples/art/ball.png")
    for mode in ("1", "L", "RGB"):
        for extension in ("bmp", "tga", "ppm", "jpg"):
            ball.convert(mode).save(made / f"still{mode}.{extension}")
    for lossless in (True, False):
        ball.save(made / f"{lossless}.webp", lossless=lossless)
        ball.save(made / f"{lossless}-moving.webp", lossless=lossless, save_all=True, append_images=[ball.rotate(180)])
    ball.convert("1").save(made / "still1.xbm")
    out = made.relative_to(ROOT)
    sparrow = (
        b'<TextureAtlas imagePath="a.png"><SubTexture name="a_1" x="0" y="0" width="4" '
        b'height="8" rotated="true" frameX="-1" frameWidth="9" flipX="true" pivotY="2.5"/>'
        b'<sprite n="b" x="4" y="0" w="4" h="8" r="y" oX="1" oW="9" pX="0.5"/></TextureAtlas>'
    )
    plist = (
        b"<plist><dict><key>frames</key><dict><key>a_1</key><dict><key>frame</key><string>{{0,0},{4,8}}</string>"
        b"<key>offset</key><string>{1,-1}</string><key>rotated</key><true/><key>sourceSize</key>"
        b"<string>{8,10}</string></dict></dict></dict></plist>"
    )
    spine = (
        b"page.png\nsize:64,64\npma:true\nrun\nindex:1\nbounds:0,0,4,8\noffsets:1,2,9,12\nrotate:90\norigin:4,0\n"
        b"\npage.png\npanel\nbounds:8,0,8,8\nsplit:1,2,3,1\npad:-1,-1,2,2\n"
    )
    easel = (
        b'{"images": ["page.png"], "framerate": 12, "frames": {"width": 8, "height": 8, "margin": 1, "regX": 2},'
        b'"animations": {"a": 5, "b": [3, 4, false, 0.5], "c": {"frames": [1, 0], "next": "a"}}}'
    )
    animate = (
        b'{"ATLAS": {"SPRITES": [{"SPRITE": {"name": "0", "rotated": true, "x": 0, "y": 0, "w": 2, "h": 3}}]},'
        b'"meta": {"image": "page.png"}}'
    )
    bmfont = (
        b'info charset="ANSI" unicode=0\ncommon lineHeight=8 packed=0\npage id=0 file="page.png"\nchars count=2\n'
        b"char id=32 x=0 y=0 width=0 height=0 xadvance=3\nkerning first=65 second=65 amount=-1\n"
        b"char id=65 x=1 y=2 width=4 height=6 xoffset=-1 yoffset=3 xadvance=5 page=0 chnl=15\n"
    )
    bdf = (
        b'STARTFONT 2.1\nSIZE 8 72 72\nFONTBOUNDINGBOX 9 8 0 -2\nFONT_ASCENT 6\nCHARSET_REGISTRY "ISO10646"\n'
        b"STARTCHAR A\nENCODING 65\nDWIDTH 5 0\nBBX 9 2 -1 -1\nBITMAP\nA080\n7f00\nENDCHAR\nENDFONT\n"
    )
    flipper = (
        b"Filetype: Flipper Animation\nPassive frames: 2\nActive frames: "
        b"1\nFrames order: 0 1 2\nActive cycles: 2\nFrame rate: 2\n"
    )
    [project] = read_all("samples/celmill.json")
    rows = [bytes([7, 3, colour]) + bytes(range(5)) * 40 for colour in (0, 2, 3, 4, 6)]
    paeth_rows = [bytes([20, 3, colour]) + bytes([4, 9, 204, 4]) * 400 for colour in (0, 6)]
    godot, unity = read_all("tests/fuzz/godot_project.txt", "tests/fuzz/unity_project.txt")
    # The names of its pages must be that of the target's one picture.
    gdx = [
        re.sub(rb"(?m)^\S+\.png$", b"page.png", path.read_bytes()) + b"\f" + path.with_suffix(".json").read_bytes()
        for path in sorted(made.glob("libgdx/*.atlas"))
    ]
    thing = '<template><tileset firstgid="1" source="tiles.tsx"/><object gid="2" width="8" height="8"/></template>'
    tiled = [maps.showcase(encoding) for encoding in maps.ENCODINGS]
    tiled.append(tiled[0].replace("</objectgroup>", '<object template="thing.tx" y="9"/></objectgroup>') + thing)
    return {
        "png": read_all("samples/art/*.png", f"{out}/apng/*"),
        "png-rows": rows + paeth_rows,
        "gif": [*read_all(f"{out}/gif/*"), *gif_seeds(ball)],
        "gif-codes": list(lzw_seeds()),
        "webp": read_all(f"{out}/*.webp"),
        "stills": read_all(f"{out}/still*"),
        "aseprite": [aseprite.showcase(depth) for depth in (8, 16, 32)],
        "json": [*read_all(f"{out}/**/ball*.json", f"{out}/**/hero.json"), easel, animate],
        "xml": [*read_all(f"{out}/tiled/*.tsx"), sparrow, plist, b"run 0 0 8 8 4\nidle_1 = 0 8 8 8\n"],
        "libgdx": [*gdx, spine],
        "bmfont": [
            bmfont,
            b"<font>" + re.sub(rb"(.+)", rb"<\1/>", re.sub(rb"=(-?\d+)", rb'="\1"', bmfont)) + b"</font>",
        ],
        "bdf": [bdf],
        "map": [text.encode() for text in (*tiled, maps.json_showcase())],
        "sidecar": [*read_all(f"{out}/meta/*.txt"), b"16 8 32 7.5", flipper, b"run (32x32)_strip8_1@2x"],
        "project": [*read_all("samples/celmill.json", "tests/compat/*/celmill.json")],
        "json-edit": [
            project + b'\0{"art": ["b"], "sprites": {"coin": {"fps": 3, "mode": "once"}, "new": {}}}',
            b'{ // a\r\n\t"a": {"b": 1, /* c */ "d": [2]}, # e\r\n\t"f": {},\r\n}\0{"a": {"d": 3}, "g": {}}',
        ],
        "editor": read_all("tests/fuzz/editor_requests.txt"),
        "godot": [godot],
        "godot-project": [godot],
        "unity": [unity],
        "unity-project": [unity],
        "scene": read_all("samples/scene.txt"),
        "manifest": read_all(f"{out}/.celmill-manifest"),
        "baseline": read_all(f"{out}/baseline"),
        "decompressor": rows,
        "colour-decompressor": rows,
        "template": [*read_all("templates/*"), b"{{=<% %>=}}<%#sprites%><%&name%><%^last%>,<%/last%><%/sprites%>"],
        "palette": [
            b"ff0000\n#00ff00\n; blue\n",
            b"GIMP Palette\nName: a\nChannels: RGBA\n#\n1 2 3 255 Dark\n",
            b"JASC-PAL\r\n0100\r\n2\r\n1 2 3\r\n4 5 6 255\r\n",
            *read_all("samples/art/ball.png"),
        ],
    }


def fuzz(target, seeds, seconds):
    corpus, findings = WORK / target, ROOT / "build/fuzz/findings"
    corpus.mkdir(exist_ok=True)
    findings.mkdir(exist_ok=True)
    for index, seed in enumerate(seeds):
        (corpus / f"seed{index}").write_bytes(seed)
    longest = max(8192, *map(len, seeds))  # a longer seed would be cut short, and refused
    limits = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=1024", f"-max_len={longest}"]
    command = [ROOT / "build/fuzz/bin/celmill_fuzz", corpus, *limits, f"-artifact_prefix={findings}/{target}."]
    log = WORK / f"{target}.log"
    with log.open("wb") as file:
        fuzzer = subprocess.Popen(command, env={**os.environ, "CELMILL_FUZZ_TARGET": target}, stderr=file)
        _, status, usage = os.wait4(fuzzer.pid, 0)
    done = re.search(r"Done (\d+ runs)", log.read_text(errors="replace"))
    outcome = done[1] if done and status == 0 else f"FOUND; see {log}"
    print(f"{target}: {outcome} ({usage.ru_utime + usage.ru_stime:.0f} CPU seconds)", flush=True)
    return status == 0


if __name__ == "__main__":
    all_seeds = make_seeds()
    seconds = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count()))) as pool:
        passed = list(pool.map(lambda target: fuzz(target, all_seeds[target], seconds), sys.argv[2:] or all_seeds))
    sys.exit(0 if all(passed) else 1)
