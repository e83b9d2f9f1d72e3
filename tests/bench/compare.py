"""Runs this build of celmill and an earlier one over a corpus, and lists each difference in pixels or data.
It exits with 1 if there is any."""

import argparse
import io
import itertools
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageSequence

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.art import pixels  # noqa: E402
from support.tool import CELMILL, run, tree  # noqa: E402

# The cases of the corpus: a pattern, and whether only a part of its matches is taken.
ART = [
    ("packs/*/", False),
    ("games/*/art", False),
    ("games/*/truth.json", False),
    ("sheets/*.png", False),
    ("animated/*/*", False),
    ("aseprite/files/**/*.ase*", False),
    ("aseprite/exports/*/", False),
    ("aseprite/exports/**/*.json", False),
    ("pngsuite/*.png", False),
    ("maps/", False),
    ("grids/*.png", True),
    ("loose/*.png", True),
    ("animations/*.png", True),
]
JOBS = [
    "build -o out --to atlas,meta,pixels,header,micropython",
    "build -o out --to aseprite,tiled,godot,godot3,gif,apng",
    "build -o out --to atlas,phaser,pixi,libgdx --atlas all --pack tight --trim",
    "build -o out --to c,bin --fit 128x64 --mask --dither floyd --compress",
    "inspect --json",
    "check --json",
    "check --json --screen 128x64 --dither bayer --mask --budget 16K",
    "check --format junit --strict",
    "preview --mask",
    "preview -o out.png",
    "preview -o out.gif --oled --mask --hz 60",
]
MISSING = object()


def xml_data(element):
    texts = [(text or "").strip() for text in (element.text, element.tail)]
    return {"tag": element.tag, "attributes": element.attrib, "text": texts, "children": list(map(xml_data, element))}


def picture_data(content):
    picture = Image.open(io.BytesIO(content))
    frames = [
        {"pixels": pixels(frame)[1], "ms": frame.info.get("duration")} for frame in ImageSequence.Iterator(picture)
    ]
    return {"size": picture.size, "loop": picture.info.get("loop"), "frames": frames}


def data_of(name, content):
    """What a reader of the file gets from it, whatever its spacing, key order or compression."""
    try:
        match Path(name).suffix:
            case ".json":
                return json.loads(content)
            case ".xml" | ".tsx":
                return xml_data(ElementTree.fromstring(content))
            case ".png" | ".gif" | ".apng":
                return picture_data(content)
        return {"lines": content.decode().split("\n")}
    except (ValueError, OSError, ElementTree.ParseError):
        return content


def shown(value):
    if value is MISSING:
        return "nothing"
    text = f"{len(value)} bytes" if isinstance(value, bytes) else repr(value)
    return text if len(text) <= 120 else f"{text[:117]}..."


def differences(old, new, where):
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key, MISSING), new.get(key, MISSING), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for index, pair in enumerate(itertools.zip_longest(old, new, fillvalue=MISSING)):
            yield from differences(*pair, f"{where}[{index}]")
    elif isinstance(old, bytes) and isinstance(new, bytes) and len(old) == len(new):
        yield f"{where}: {sum(a != b for a, b in zip(old, new))} of {len(old)} bytes differ"
    else:
        yield f"{where}: {shown(old)} -> {shown(new)}"


def outcome(tool, job, art):
    """The exit status, and the files that the job wrote, with what it printed as one of them."""
    with tempfile.TemporaryDirectory() as folder:
        source = ["--project", art] if art.name == "truth.json" else [art]
        result = run(Path(tool), *job.split(), *source, cwd=folder, status=None)
        name = "stdout.json" if "--json" in job else "stdout.xml" if "junit" in job else "stdout.txt"
        # A build prints how long it took.
        return result.returncode, tree(folder) | ({} if job.startswith("build") else {name: result.stdout.encode()})


def compare(baseline, job, art):
    """The differences, and how many files both builds wrote."""
    (old_status, old), (new_status, new) = outcome(baseline, job, art), outcome(CELMILL, job, art)
    found = list(differences(old_status, new_status, "exit status"))
    for name in sorted(old | new):
        if name not in old or name not in new:
            found.append(f"{name}: only from {'the baseline' if name in old else 'this build'}")
        elif old[name] != new[name]:
            found += differences(data_of(name, old[name]), data_of(name, new[name]), name)
    return found, len(old.keys() & new.keys())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the earlier celmill; this one is CELMILL, or build/bin/celmill")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", metavar="TEXT", help="only the art with this in its path")
    parser.add_argument("--every", type=int, default=5, metavar="N", help="take each Nth of the large picture sets")
    parser.add_argument("--lines", type=int, metavar="N", help="show at most N differences of each run")
    args = parser.parse_args()
    corpus, baseline = args.corpus.resolve(), args.baseline.resolve()
    arts = [art for pattern, part in ART for art in sorted(corpus.glob(pattern))[:: args.every if part else 1]]
    runs = [(job, art) for art in arts if args.only in art.relative_to(corpus).as_posix() for job in JOBS]
    if not runs:
        parser.error(f"no art to compare in {corpus}")

    differing = files = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (job, art), (found, both) in zip(runs, pool.map(lambda each: compare(baseline, *each), runs)):
            files += both
            if found:
                differing += 1
                print(f"{art.relative_to(corpus)}: {job}: {len(found)} differences")
                print("".join(f"  {line}\n" for line in found[: args.lines]), end="", flush=True)
    print(f"{differing} of {len(runs)} runs differ; {files} files were compared")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
