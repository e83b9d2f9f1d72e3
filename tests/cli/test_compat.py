"""What users of an earlier release stored or wrote still works. The folders in tests/compat are never edited."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from support.tool import CELMILL, ROOT, as_json, celmill, read_json, run

RELEASES = sorted((ROOT / "tests/compat").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return shutil.copytree(request.param, ".", dirs_exist_ok=True)


def releases_with(name):
    having = [path for path in RELEASES if (path / name).exists()]
    assert having, name
    return pytest.mark.parametrize("release", having, ids=lambda path: path.name, indirect=True)


def holds(new, old):
    """A later release may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_commands_give_the_same_results(release):
    for command, file in read_json("commands.json").items():
        assert holds(json.loads(celmill(command).stdout), read_json(file)), command


def test_stored_atlas_equals_its_art(release):
    names = read_json("atlas/sprites.json")["sprites"]
    diff = as_json("diff atlas/sprites.json art", *(f"--sprite={name}" for name in names))
    assert (diff["sprites"], diff["unchanged"]) == ([], len(names))


def test_c_program_prints_the_same(release):
    celmill("build --to header")
    run("gcc -std=c99 -Wall -Wextra -Werror -Iout program.c")
    assert run("./a.out").stdout == Path("expected/program.c.txt").read_text()


@releases_with("new-keys.json")
def test_project_file_uses_every_new_key(release):
    """The list is what the release's schema had, and the one before lacked. A section may hold a key of the top."""
    project, new = read_json("celmill.json"), read_json("new-keys.json")
    sections = [project, *project["sprites"].values()]
    sets = [*project.get("animation_sets", {}).values(), *(section.get("animations", {}) for section in sections)]
    assert set(new["settings"]) <= {key for section in sections for key in section}
    assert set(new["animation"]) <= {key for each in sets for animation in each.values() for key in animation}

    schema = json.loads(celmill("print schema").stdout)["properties"]
    assert set(new["settings"]) <= {*schema, *schema["sprites"]["additionalProperties"]["properties"]}
    animation = schema["animation_sets"]["additionalProperties"]["additionalProperties"]
    assert set(new["animation"]) <= set(animation["properties"])


@releases_with("outputs.json")
def test_builds_write_the_same_files(release):
    """Each is there; and if a file in expected/ is named, it has that text."""
    for command, outputs in read_json("outputs.json").items():
        celmill(command)
        for output, expected in outputs.items():
            assert Path(output).is_file(), command
            assert expected is None or Path(output).read_text() == Path(expected).read_text(), command


@releases_with("atlas/sprites_normal.png")
def test_companion_page_is_laid_out_as_its_atlas(release):
    def normals(folder):
        atlas = read_json(f"{folder}/sprites.json")
        for frame in atlas["sprites"]["hero"]["frames"]:
            page = Image.open(f"{folder}/{atlas['pages'][frame['page']]['companions']['normal']}").convert("RGBA")
            yield page.crop((frame["x"], frame["y"], frame["x"] + frame["w"], frame["y"] + frame["h"])).tobytes()

    celmill("build")
    assert list(normals("out")) == list(normals("atlas"))


@releases_with("baseline.json")
def test_baseline_accepts_the_same_findings(release):
    """A later release may find more."""

    def found(flags):
        return {(each["sprite"], each["rule"]) for each in as_json(f"check {flags}")["findings"]}

    accepted = {(entry["sprite"], entry["rule"]) for entry in read_json("baseline.json")["accepted"]}
    assert found("") - found("--baseline baseline.json") == accepted


@pytest.mark.skipif(Path(CELMILL) != ROOT / "build/bin/celmill", reason="it links the library of build/")
@pytest.mark.parametrize("headers", ["include", ROOT / "lib"], ids=["its-own-header", "todays-header"])
@releases_with("program.cpp")
def test_cpp_program_prints_the_same(release, headers):
    """With its own release's header, it is a program that was built then and runs with today's library."""
    library = ROOT / "build/lib"
    run("g++ -std=c++20 program.cpp -l:libcelmill.so.1", f"-I{headers}", f"-L{library}", f"-Wl,-rpath,{library}")
    assert run("./a.out").stdout == Path("expected/program.cpp.txt").read_text()
