"""Five commands on a whole game: a generated one, or the folder that CELMILL_GAME names."""

import os
import subprocess
import time
from pathlib import Path

from bench.make_game import varied_game
from bench.measure import WORK, generated, heading, race, row
from PIL import Image
from support.tool import CELMILL

ROUNDS = 3


def is_png(path: Path) -> bool:
    """Real games hold other files under that ending, such as those that macOS puts in an archive."""
    with path.open("rb") as file:
        return file.read(4) == b"\x89PNG"


def decoding_ms(pictures: list[Path]) -> float:
    start = time.process_time()
    for path in pictures:
        Image.open(path).load()
    return (time.process_time() - start) * 1000


def report(shrink: int) -> None:
    art = Path(os.environ.get("CELMILL_GAME") or generated(varied_game, 100 // shrink))
    pictures = sorted(filter(is_png, art.rglob("*.png")))
    megapixels = sum(picture.width * picture.height for picture in map(Image.open, pictures)) / 1e6
    unit = min(decoding_ms(pictures) for _ in range(ROUNDS))
    print(f"\nThe unit is {unit:.0f} ms, in which Pillow decodes the PNG files on one core.")

    out = WORK / "commands"
    build = ["build", art, "-o", out]
    commands = {
        "`build`, guessing": build,
        "`check`": ["check", art],
        "`diff` against itself": ["diff", art, art],
        "`preview -o x.html`": ["preview", art, "-o", out / "x.html"],
        "`build --atlas all --pack tight --trim`": [*build, "--atlas", "all", "--pack", "tight", "--trim"],
    }
    heading(f"{len(pictures):,} pictures, {megapixels:.0f} megapixels", "ms", "units", "peak MiB")
    for title, words in commands.items():
        try:
            [result] = race(([[CELMILL, *words, "--allow", "cell-guess"]], out), rounds=ROUNDS)
            row(title, f"{result.ms:.0f}", f"{result.ms / unit:.2f}", f"{result.mib:.0f}")
        except subprocess.CalledProcessError as error:
            row(title, f"exits with {error.returncode}", "", "")
