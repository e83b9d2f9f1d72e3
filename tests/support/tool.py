"""Runs celmill and other programs, and reads what they leave."""

import csv
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CELMILL = os.environ.get("CELMILL", str(ROOT / "build/bin/celmill"))
# The word after './dev test --on'.
PLATFORM = os.environ.get("CELMILL_PLATFORM", "native")
SAMPLES = ROOT / "samples"
WITH_TOOL = {**os.environ, "PATH": f"{Path(CELMILL).parent}{os.pathsep}{os.environ['PATH']}"}


def words(parts):
    """The first is split as a shell would; each of the rest is one argument."""
    return (shlex.split(parts[0]) if isinstance(parts[0], str) else [str(parts[0])]) + list(map(str, parts[1:]))


def run(*parts, status=0, **options):
    result = subprocess.run(words(parts), capture_output=True, text=True, errors="replace", check=False, **options)
    assert status is None or result.returncode == status, f"exit {result.returncode}\n{result.stdout}{result.stderr}"
    return result


def celmill(*parts, status=0, **options):
    result = run(Path(CELMILL), *words(parts), status=status, **options)
    assert result.returncode in (0, 1, 2), f"exit {result.returncode}\n{result.stderr}"
    result.rules = re.findall(r" \[([a-z0-9-]+)\]$", result.stderr, re.MULTILINE)
    return result


def cap_memory(mebibytes):
    """For `preexec_fn`. Node.js and Wine reserve gigabytes of addresses at their start, so they get no cap."""
    import resource  # Not on Windows.

    if PLATFORM in ("npm", "windows"):
        return None
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20,) * 2)


def as_json(*parts, **options):
    return json.loads(celmill(*parts, "--json", **options).stdout)


def inspect(*parts, **options):
    return as_json("inspect", *words(parts or ["art"]), **options)["sprites"]


def shapes(*parts):
    """Each sprite's width, height and number of frames."""
    return {name: (each["w"], each["h"], len(each["frames"])) for name, each in inspect(*parts).items()}


def frames_at(times, *parts):
    """For each sprite and animation, the frames that the timeline names at those times."""
    found = as_json("timeline", *words(parts), "--at", ",".join(map(str, times)))["animations"]
    return {(each["sprite"], each["name"]): [sample["frame"] for sample in each["samples"]] for each in found}


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_json(path):
    return json.loads(Path(path).read_text())


def read_table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def tree(folder):
    """The bytes of each file below the folder, except for the manifest and the copies of replaced files."""
    hidden = {".celmill-manifest", ".celmill-replaced"}
    files = (path for path in Path(folder).rglob("*") if path.is_file() and hidden.isdisjoint(path.parts))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
