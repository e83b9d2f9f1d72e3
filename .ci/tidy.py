"""Runs clang-tidy on all C and C++, and skips what has passed with the same inputs.

It follows the build, which compiles each folder as one unit: most of the time goes on the standard headers.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = ROOT / "build/tidy"
SAMPLE_SPRITES = PASSED / "generated"

Unit = tuple[str, list[str]]


def built_units() -> list[Unit]:
    units = []
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = [word for word in words if word.startswith(("-I", "-D", "-std"))]
        flags += [f"-isystem{folder}" for flag, folder in zip(words, words[1:]) if flag == "-isystem"]
        units.append((entry["file"], flags))
    return units


def other_units() -> list[Unit]:
    """The samples, and the programs that tests compile."""
    game_sprites = SAMPLE_SPRITES / "game"
    for project, out in (("samples", SAMPLE_SPRITES), ("samples/game", game_sprites)):
        build = ["build", "--project", f"{project}/celmill.json", "--to", "header", "--quiet", "-o", str(out)]
        subprocess.run(["build/bin/celmill", *build], cwd=ROOT, check=True)
    folders = [
        "-isystem/usr/include/stb",
        "-isystem/usr/include/SDL2",
        f"-I{ROOT}/samples/pico",
        f"-I{ROOT}/samples/game",
    ]

    def sprites_for(file: Path) -> Path:
        return game_sprites if file.parent.name == "game" or file.name == "paint_cycles.c" else SAMPLE_SPRITES

    # Only the board's files need the Pico SDK, which is no package.
    files = [*ROOT.glob("samples/*/*.c"), *ROOT.glob("tests/full/programs/*.c"), *ROOT.glob("tests/bench/*.c")]
    units = [
        (str(file), ["-std=c99", f"-isystem{sprites_for(file)}", *folders])
        for file in files
        if not file.name.endswith("_pico.c")
    ]
    files = [*ROOT.glob("tests/full/programs/*.cpp"), ROOT / "tests/fuzz/main.cpp"]
    return units + [(str(file), ["-std=c++20", f"-I{ROOT}/lib", f"-I{ROOT}"]) for file in files]


def check(unit: Unit) -> str:
    file, flags = unit
    listed = subprocess.run(["gcc", "-MM", *flags, file], capture_output=True, text=True, check=True).stdout
    inputs = list(shlex.split(listed.replace("\\\n", " "))[1:]) + [str(path) for path in ROOT.glob("*/.clang-tidy")]
    digest = hashlib.sha1(
        repr(unit).encode() + b"".join(Path(each).read_bytes() for each in [*inputs, f"{ROOT}/.clang-tidy"])
    )
    mark = PASSED / digest.hexdigest()
    if mark.exists():
        return ""
    config = ROOT / (".clang-tidy" if "-std=c99" not in flags else "samples/.clang-tidy")
    result = subprocess.run(
        ["clang-tidy-19", "--quiet", f"--config-file={config}", file, "--", *flags],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        return result.stdout or result.stderr
    mark.touch()
    return ""


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    units = built_units() + other_units()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = [fault for fault in pool.map(check, units) if fault]
    print("".join(faults) or f"clang-tidy passes {len(units)} units")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
