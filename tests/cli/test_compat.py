"""What users of an earlier release stored or wrote still works. The folders in tests/compat are never edited."""

import json
import shutil
from pathlib import Path

import pytest
from support.tool import ROOT, celmill, read_json, run

RELEASES = sorted((ROOT / "tests/compat").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return shutil.copytree(request.param, ".", dirs_exist_ok=True)


def holds(new, old):
    """A later release may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_commands_give_the_same_results(release):
    for command, file in read_json("commands.json").items():
        assert holds(json.loads(celmill(command).stdout), read_json(file)), command


def test_stored_atlas_equals_its_art(release):
    celmill("diff atlas/sprites.json art")


def test_c_program_prints_the_same(release):
    celmill("build --to header")
    run("gcc -std=c99 -Wall -Wextra -Werror -Iout program.c")
    assert run("./a.out").stdout == Path("expected/program.c.txt").read_text()
