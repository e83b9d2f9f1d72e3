"""The help and the manual say what the tool does."""

import os
import re
import shutil

import pytest
from support.tool import ROOT, SAMPLES, WITH_TOOL, celmill, read_json, run

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = ["build", "slice", "inspect", "timeline", "check", "preview", "scene", "diff", "init", "print"]


def shell(line):
    return run("bash -c", f"{line} 2>&1", status=None, env=WITH_TOOL)


@pytest.fixture
def samples():
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("page", [page for page in PAGES if "\n$ " in page.read_text()], ids=lambda page: page.name)
def test_commands_in_the_manual_print_what_it_shows(samples, page):
    """They run in a copy of samples/. A line of ... stands for any lines, and the time taken may differ."""
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            result = shell(command)
            pattern = re.sub(r"\\\(\d+\\ ms\\\)", r"\\(\\d+ ms\\)", re.escape(shown)).replace(
                "\\.\\.\\.\\\n", "(.*\n)*"
            )
            assert re.fullmatch(pattern, result.stdout) if shown else result.returncode == 0, (
                f"{command}\n{result.stdout}"
            )


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_in_the_help_work(samples, command):
    celmill("build --quiet")
    assert f"  {command} " in celmill("--help").stdout
    examples = re.findall(r"^  (celmill .*)", celmill(f"{command} --help").stdout, re.MULTILINE)
    assert examples
    if command == "init":
        os.remove("celmill.json")
    for example in examples:
        result = shell(example)
        assert result.returncode == 0, f"{example}\n{result.stdout}"


def test_the_editor_is_in_the_help():
    """Its examples run until they are stopped, so test_edit_server.py has them."""
    assert "  edit " in celmill("--help").stdout
    assert "--no-open" in celmill("edit --help").stdout


def test_every_setting_and_format_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    settings = read_json(ROOT / "schemas/project.schema.json")["$defs"]
    assert [name for name in settings if not re.search(rf"--{name}\b", manual)] == []
    assert [
        name for name in settings["to"]["items"]["enum"] + settings["layout"]["enum"] if f"`{name}`" not in manual
    ] == []


def test_links_in_the_manual_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            assert not anchor or re.search(
                f"^#+ {anchor.replace('-', '.')}$", path.read_text(), re.MULTILINE | re.IGNORECASE
            ), anchor


@pytest.mark.parametrize("what", ["man", "bash", "zsh", "fish"])
def test_man_page_and_completions_name_every_command_and_setting(what):
    text = celmill(f"print {what}").stdout.replace("\\-", "-")
    assert [
        word for word in [*COMMANDS, *read_json(ROOT / "schemas/project.schema.json")["$defs"]] if word not in text
    ] == []
