"""What holds for any mix of settings, on odd art."""

import json
import random
import re
import shutil

import pytest
from support.art import CLEAR, blob, blobs, save, save_series, sheet, speckled
from support.tool import ROOT, celmill, read_json, tree, write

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
    chosen["allow"] = "--allow=cell-guess"  # some of these sheets are in doubt
    if chosen.get("kind") == "--kind=font":
        chosen["chars"] = "--chars=A"
    shaping = [flag for name, flag in chosen.items() if name not in FOR_A_SCREEN]

    formats = [name for name in SETTINGS["to"]["items"]["enum"] if name != ["c", "header"][seed % 2]]
    written = [name for name in formats if builds(name, shaping)]
    assert len(written) > len(formats) / 2, "most formats hold any art"
    assert builds(",".join(written), shaping)
    for command in ("slice -o frames", "inspect", "diff art"):
        celmill(f"{command} art", *shaping)
    for command in ("timeline", "check", "preview", "preview -o a.gif", "preview -o a.png --oled", "preview -o a.html"):
        celmill(f"{command} art", *chosen.values())


FORMATS = [name for name in SETTINGS["to"]["items"]["enum"] if name != "c"]
SHAPING = sorted(VALUES.keys() - FOR_A_SCREEN)
# The art below gets each of these.
WARNINGS = ["frame-gap", "size-mismatch", "format-limit", "blank-on-device", "ignored-setting"]


@pytest.fixture
def untidy_art(own_folder):
    save("art/knight/idle_1.png", blob(0))
    save("art/knight/idle_3.png", blob(1, (10, 8)))
    save("art/knight/run.png", blob(2, (12, 8)))
    save("art/bat_8x8.png", sheet([*blobs(3), speckled(random.Random(0), (8, 8), [CLEAR])]))
    save("art/fog.png", speckled(random.Random(0), (9, 9), [CLEAR, (200, 90, 9, 100), (9, 9, 9, 255)]))


def test_a_warning_that_was_allowed_in_a_part_fails_a_strict_rebuild(untidy_art):
    build = "build art --join folder --series on --sprite knight --allow frame-gap"
    assert celmill(f"{build} --allow size-mismatch").rules == []
    warm, clean = (celmill(f"{build} --strict -o {out}", status=1) for out in ("out", "clean"))
    assert warm.rules == clean.rules
    assert "art/knight/idle_3.png: warning" in warm.stderr


@pytest.mark.parametrize("allowed_in", ["knight/idle", "knight"])
def test_the_allow_of_a_part_or_of_the_joined_sprite_silences_the_part(untidy_art, allowed_in):
    build = "build --join folder --series on --sprite knight"
    write("celmill.json", json.dumps({"art": "art"}))
    assert {"frame-gap", "size-mismatch"} <= set(celmill(build).rules)
    sections = {allowed_in: {"allow": ["frame-gap", "size-mismatch"]}}
    write("celmill.json", json.dumps({"art": "art", "sprites": sections}))
    cold, warm = celmill(build), celmill(build)
    assert "art/knight/idle_3.png" not in cold.stderr
    assert "frame-gap" not in cold.rules and warm.rules == cold.rules


def random_change(rng, project, flags):
    """Sets or removes one setting: as a flag, at the top of the project file, or in a section."""
    name = rng.choice([rng.choice(SHAPING), rng.choice(["allow", "allow", "join"]), rng.choice(["to", "strict"])])
    values = {"allow": WARNINGS, "to": FORMATS, "strict": ["true"]}.get(name) or VALUES[name]
    place = rng.choice([flags, project])
    if name not in ("to", "strict", "atlas") and rng.random() < 0.5:
        place = project["sprites"].setdefault(rng.choice(["*", "knight*", "knight/idle", "bat"]), {})
    if place.pop(name, None) is None or rng.random() < 0.3:
        value = rng.choice(values)
        place[name] = True if value == "true" and place is not flags else value


@pytest.mark.parametrize("seed", range(12))
def test_a_rebuild_equals_a_clean_build_in_files_messages_and_status(untidy_art, seed):
    rng, project = random.Random(seed), {"art": "art", "sprites": {}}
    flags = {"join": "folder"} if seed % 2 else {}
    shutil.copytree("art", "clean/art")
    succeeded = 0
    for _ in range(16):
        random_change(rng, project, flags)
        write("celmill.json", project)
        line = [f"--{name}={value}" for name, value in flags.items()]
        write("clean/celmill.json", project)
        shutil.rmtree("clean/out", ignore_errors=True)
        warm, clean = (celmill("build", *line, status=None, cwd=folder) for folder in (".", "clean"))
        assert (warm.returncode, warm.stderr) == (clean.returncode, clean.stderr), (project, flags)
        if clean.returncode == 0:
            succeeded += 1
            assert tree("out") == tree("clean/out"), (project, flags)
        else:
            flags.pop("strict", None)
            project.pop("strict", None)
    assert succeeded > 0


@pytest.mark.parametrize("seed", range(12))
def test_a_setting_reported_as_ignored_changes_no_byte(untidy_art, seed):
    rng, tried = random.Random(seed), 0
    for case in range(6):
        chosen = {name: f"--{name}={rng.choice(VALUES[name])}" for name in ["layout", *rng.sample(SHAPING, 7)]}
        build = f"build art --to {','.join(rng.sample(FORMATS, rng.randrange(1, 3)))} -o"
        result = celmill(build, f"with{case}", *chosen.values(), status=None)
        notes = re.findall(r"^.*\[ignored-setting\]$", result.stderr if result.returncode == 0 else "", re.MULTILINE)
        subjects = " ".join(note.split(" nothing")[0] for note in notes if " nothing" in note)
        for name in sorted(set(re.findall(r"--([a-z-]+)", subjects)) & chosen.keys()):
            tried += 1
            celmill(build, f"without{tried}", *(flag for other, flag in chosen.items() if other != name))
            assert tree(f"with{case}") == tree(f"without{tried}"), (name, build, chosen)
    assert tried > 0
