"""The package under test gives the very bytes that this machine's build gives."""

import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.engine_projects import art_for_each_library
from support.tool import CELMILL, ROOT, SAMPLES, inspect, read_json, run, tree, write

NATIVE = os.environ.get("CELMILL_NATIVE", str(ROOT / "build/bin/celmill"))
SETTINGS = read_json(ROOT / "schemas/project.schema.json")["$defs"]


def outcome(program: str, commands: tuple[str, ...], statuses: tuple[int, ...]) -> dict[str, object]:
    """All that the commands print, and leave in `out`."""
    found: dict[str, object] = {}
    for command in commands:
        result = run(Path(program), *shlex.split(command), status=None)
        assert result.returncode in statuses, result.stderr
        found[command] = (result.returncode, re.sub(r"\(\d+ ms\)", "", result.stdout + result.stderr).splitlines())
    found |= tree("out")
    shutil.rmtree("out", ignore_errors=True)
    return found


def assert_same(*commands: str, writes: bool = True, statuses: tuple[int, ...] = (0, 1)) -> None:
    assert not os.path.samefile(NATIVE, CELMILL), "CELMILL must name the package's tool"
    expected, found = outcome(NATIVE, commands, statuses), outcome(CELMILL, commands, statuses)
    assert not writes or len(expected) > len(commands), expected
    for name in commands:
        assert found[name] == expected[name]
    assert [name for name in {*expected, *found} if expected.get(name) != found.get(name)] == []


@pytest.fixture
def samples() -> None:
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))


def test_every_format(samples: None) -> None:
    assert_same(*(f"build --to {name} -o out/{name}" for name in SETTINGS["to"]["items"]["enum"]))


def test_every_layout(samples: None) -> None:
    assert_same(*(f"build --to header --layout {name} -o out/{name}" for name in SETTINGS["layout"]["enum"]))


def test_reports_and_previews(samples: None) -> None:
    previews = [f"preview -o out/preview.{ending}" for ending in ("html", "gif", "png")]
    assert_same("inspect --json", "timeline --hz 60", "check --json", "diff art art/hero.png", *previews)


def test_pictures_that_take_the_vector_paths() -> None:
    """Noise over a slope makes an encoder use every PNG filter. Odd sizes leave a tail after the last whole vector."""
    rng = np.random.default_rng(1)
    slope = np.add.outer(np.arange(83), 2 * np.arange(101))[..., None] * [1, 2, 3, 1]
    picture = Image.fromarray(((slope + rng.integers(0, 9, slope.shape)) % 256).astype(np.uint8))
    os.mkdir("art")
    for mode in ("RGBA", "RGB", "LA", "L"):
        picture.convert(mode).save(f"art/{mode.lower()}.png")
    for name, subsampling in (("full", 0), ("half", 1), ("quarter", 2)):
        picture.convert("RGB").save(f"art/{name}.jpg", subsampling=subsampling)
    picture.save("art/lossy.webp")
    picture.save("art/lossless.webp", lossless=True)
    ways = ["--to atlas", "--to atlas --fit 37x29", "--to gif", "--to bin"]
    ways += [f"--to bin --fit 64x64 --dither {name}" for name in SETTINGS["dither"]["enum"]]
    commands = [f"build art --cell 101x83 {way} -o out/{index}" for index, way in enumerate(ways)]
    assert_same(*commands, statuses=(0,))


def test_main_job_on_art_for_each_library() -> None:
    art_for_each_library("art")
    sprites = inspect("art/Assets")
    assert (sprites["hero"]["pivot"], sprites["gem"]["w"]) == ({"x": 8, "y": 8}, 9)
    assert_same("build art --to atlas,meta,pixels,header", statuses=(0,))


def test_names_in_any_script() -> None:
    for name in ("héros/é", "日本語", "🙂 Ünï"):
        write(f"art/{name}.png", (SAMPLES / "art/coin_1.png").read_bytes())
    assert_same("build art --to atlas,pixels", "inspect art")


PARTS = 6


@pytest.mark.parametrize("part", range(PARTS))
def test_real_art_is_cut_and_judged_alike(corpus: Path, part: int) -> None:
    """Detection and the rules are where floating point is used."""
    folders = sorted({path.parent for path in corpus.rglob("*.png")})
    # A sheet at a time would miss the clues that a folder gives, and a folder at a time is slow to start in Wine.
    for folder in folders[part::PARTS]:
        for file in folder.iterdir():
            if file.is_file():
                write("art" / file.relative_to(corpus), file.read_bytes())
    assert_same("inspect art --json", "check art --json", writes=False)
