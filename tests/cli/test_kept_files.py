"""The files that users keep and share: their modes, the disk, and the paths in pages."""

import os
from pathlib import Path

import pytest
from support.art import blob, blobs, save, save_series, sheet
from support.editor import Editor
from support.tool import celmill, write

has_modes = pytest.mark.not_on("windows", reason="it has access lists instead of modes")


@pytest.fixture(autouse=True)
def art(own_folder):
    save("art/hero.png", sheet(blobs(6, (16, 16))))
    write("celmill.json", {"art": "art"})


def save_in_editor():
    with Editor() as editor:
        editor.set("hero", fps=9)
        editor.save()


@has_modes
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
@pytest.mark.parametrize("change", [lambda: celmill("init --update"), save_in_editor], ids=["init", "editor"])
def test_project_file_keeps_its_mode(change, mode):
    os.chmod("celmill.json", mode)
    change()
    assert "hero" in Path("celmill.json").read_text()
    assert os.stat("celmill.json").st_mode & 0o777 == mode


@has_modes
def test_baseline_keeps_its_mode_and_its_link():
    celmill("check --write-baseline kept/baseline.json")
    os.chmod("kept/baseline.json", 0o600)
    os.symlink("kept/baseline.json", "baseline.json")
    for number in (1, 3):
        save(f"art/coin_{number}.png", blob(number))
    celmill("check --write-baseline baseline.json")
    assert "frame-gap" in Path("kept/baseline.json").read_text()
    assert os.stat("kept/baseline.json").st_mode & 0o777 == 0o600


@has_modes
@pytest.mark.parametrize(("command", "name"), [("build", "hero.json"), ("preview -o out/page.html", "page.html")])
def test_copy_of_a_private_file_stays_private(command, name):
    write(f"out/{name}", "mine").chmod(0o600)
    celmill(command)
    copy = Path("out/.celmill-replaced", name)
    assert (copy.read_text(), copy.stat().st_mode & 0o777) == ("mine", 0o600)


@pytest.mark.parametrize("command", ["preview -o page.html", "diff ../old {art} -o page.html"])
@pytest.mark.parametrize("place", ["..", "{home}"])
def test_page_names_files_from_the_project(command, place):
    home = Path.cwd().as_posix()
    for number in (1, 3):
        save(f"secret/game/art/coin_{number}.png", blob(number))
    write("secret/game/celmill.json", {"art": "art", "sprites": {"gone": {"fps": 3}}})
    save_series("old/coin", blobs(3))
    os.mkdir("elsewhere")
    game = f"{place.format(home=home)}/secret/game"
    for source in (f"{game}/art", game if "diff" in command else f"--project {game}/celmill.json"):
        line = command.format(art=source) if "diff" in command else f"{command} {source}"
        celmill(line, status=int("diff" in command), cwd="elsewhere")
        page = Path("elsewhere/page.html").read_text()
        assert '"art/coin_3.png"' in page
        assert "secret" not in page and home not in page
