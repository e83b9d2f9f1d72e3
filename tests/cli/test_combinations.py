"""Any mix of settings, on odd art, ends in a result or a message with every command and format."""

import random
import re

import pytest
from support.art import CLEAR, blob, save, save_series, sheet, speckled
from support.tool import ROOT, celmill, read_json, tree

SETTINGS = read_json(ROOT / "schemas/project.schema.json")["$defs"]
VALUES = {
    **{name: each["enum"] for name, each in SETTINGS.items() if "enum" in each},
    **dict.fromkeys(["pot", "trim", "bleed", "premultiply", "outline", "mask", "compress"], ["true"]),
    **dict.fromkeys(["crop", "invert", "drop-unused", "merge-equal", "row-animations"], ["true"]),
    **dict.fromkeys(["padding", "extrude", "columns", "stagger", "trim-alpha"], [1, 2, 9]),
    "scale": [2, "1/3", 0.7],
    "variants": ["1,0.5", "1.5"],
    "colors": [2, 5],
    "rotate": [90, 180],
    "canvas": ["1x1", "20x5"],
    "background": ["336699"],
    "atlas-name": ["ui"],
    "fit": ["1x1", "7x30"],
    "key-color": ["000000"],
    "pivot": ["0,0", "-5,300"],
    "fps": [0.01, 7.5, "30000/1001", 1000],
    "frames": ["0", "0,0,0"],
    "max-size": [200, 1000],
    "threshold": [0, 255],
    "prefix": ["é 1"],
    "hz": [1, 60, 1000],
    "screen": ["1x1", "128x64"],
    "bus": ["spi:1k"],
}
FOR_A_SCREEN = {"hz", "player", "stagger", "screen", "bus"}
# What a format may refuse, with its reason.
REFUSALS = {"too-big", "bad-setting"}


def builds(formats, flags):
    """Either it writes the files, or it fails with a reason and writes nothing."""
    out = f"out-{formats[:40]}"
    result = celmill("build art -o", out, "--to", formats, *flags, status=None)
    errors = set(re.findall(r": error: .* \[([a-z-]+)\]$", result.stderr, re.MULTILINE))
    assert errors <= REFUSALS, result.stderr
    assert (result.returncode == 0) == (not errors) == bool(tree(out)), result.stderr
    return not errors


@pytest.mark.parametrize("seed", range(16))
def test_random_settings(seed):
    rng = random.Random(seed)
    for name in ("a", "b/c"):
        size = rng.choice([(1, 1), (1, 9), (17, 2), (12, 12)])
        colours = rng.choice([[CLEAR], [(0, 0, 0, 255)], [CLEAR, (9, 200, 9, 255), (255, 255, 255, 100)]])
        save_series(f"art/{name}", [speckled(rng, size, colours) for _ in range(rng.randrange(1, 6))])
    save("art/b/d.png", sheet([blob(index) for index in range(rng.randrange(1, 7))], rng.randrange(1, 4)))
    chosen = {name: f"--{name}={rng.choice(VALUES[name])}" for name in rng.sample(sorted(VALUES), 12)}
    shaping = [flag for name, flag in chosen.items() if name not in FOR_A_SCREEN]

    formats = [name for name in SETTINGS["to"]["items"]["enum"] if name != ["c", "header"][seed % 2]]
    written = [name for name in formats if builds(name, shaping)]
    assert len(written) > len(formats) / 2, "most formats hold any art"
    assert builds(",".join(written), shaping)
    for command in ("slice -o frames", "inspect", "diff art"):
        celmill(f"{command} art", *shaping)
    for command in ("timeline", "check", "preview", "preview -o a.gif", "preview -o a.png --oled", "preview -o a.html"):
        celmill(f"{command} art", *chosen.values())
