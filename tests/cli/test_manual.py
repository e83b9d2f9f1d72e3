"""The help and the manual say what the tool does."""

import itertools
import os
import re
import shutil

import pytest
from support.manual import follow, shell
from support.tool import ROOT, SAMPLES, celmill, read_json

MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *MANUAL]
# A bar starts a new group.
MAIN_FLAGS = {
    "build": "out to cell fps fit watch | atlas pack trim padding | layout mask invert dither compress",
    "slice": "out cell scale",
    "inspect": "sprite cell json",
    "timeline": "sprite animation at fps hz json",
    "check": "strict allow format baseline write-baseline screen bus | budget",
    "preview": "out sprite oled hz fit | layout ink threshold dither",
    "scene": "out json oled screen",
    "diff": "out json sprite",
    "init": "to out update",
    "edit": "port no-open",
    "print": "",
}
COMMANDS = list(MAIN_FLAGS)
SETTINGS = read_json(ROOT / "schemas/project.schema.json")["$defs"]
FLAG = r"(?<![\w-])--([a-z][a-z0-9-]*)"


def flags_listed(help_text):
    return re.findall(r"^  (?:-o, )?--([a-z0-9-]+)", help_text, re.MULTILINE)


def all_flags():
    return {flag for command in COMMANDS for flag in flags_listed(celmill(f"{command} --help").stdout)}


def anchors_of(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def samples():
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("page", [page for page in PAGES if "\n$ " in page.read_text()], ids=lambda page: page.name)
def test_commands_in_the_manual_print_what_it_shows(page, request):
    """A start page begins in an empty folder, and the other pages in a copy of samples/."""
    if page.parent.name != "start":
        request.getfixturevalue("samples")
    follow(page)


def test_the_help_lists_these_commands():
    assert re.findall(r"^  ([a-z]+)  ", celmill("--help").stdout, re.MULTILINE) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_leads_with_the_main_flags_and_repeats_nothing(command):
    text = celmill(f"{command} --help").stdout
    groups = re.findall(r"^(\S.*):\n((?:  .*\n)+)", text, re.MULTILINE)[1:]
    leading = itertools.takewhile(lambda group: group[0].startswith("Main flags"), groups)
    assert " | ".join(" ".join(flags_listed(lines)) for _, lines in leading) == MAIN_FLAGS[command]
    assert len(dict(groups)) == len(groups)
    assert len(set(flags_listed(text))) == len(flags_listed(text))


# Those of edit run until they are stopped, so test_edit_server.py has them.
@pytest.mark.parametrize("command", ["", *(command for command in COMMANDS if command != "edit")])
def test_examples_in_the_help_work(samples, command):
    celmill("build --quiet")
    examples = re.findall(r"^  (celmill .*)", celmill(f"{command} --help").stdout, re.MULTILINE)
    assert examples
    if command == "init":
        os.remove("celmill.json")
    for example in examples:
        shell(example)


def test_every_flag_format_and_layout_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    flags = all_flags()
    assert set(SETTINGS) - flags == set()
    assert flags - set(re.findall(FLAG, manual)) == set()
    for names, page in (SETTINGS["to"]["items"]["enum"], "formats.md"), (SETTINGS["layout"]["enum"], "devices.md"):
        first_cells = "".join(re.findall(r"^\|[^|]*", (ROOT / "docs" / page).read_text(), re.MULTILINE))
        assert [name for name in names if f"`{name}`" not in first_cells] == []


def test_every_celmill_command_in_the_manual_has_real_flags():
    """This covers those that are not run, in recipes and in the text."""
    manual = "".join(page.read_text() for page in PAGES)
    lines = re.findall(rf"\bcelmill (?:{'|'.join(COMMANDS)}) [^`;|\n]*", manual)
    assert lines
    assert set(re.findall(FLAG, " ".join(lines))) - all_flags() == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors_of(path), f"{target}#{anchor}"


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in MANUAL if f"]({page.relative_to(ROOT).as_posix()})" not in readme] == []


@pytest.mark.parametrize(
    ("what", "command", "flag"),
    [
        ("man", r"^\.SS ([a-z]+) ", r"^\\fB\\&(?:-o, )?--([a-z0-9-]+)"),
        ("bash", r"^ +([a-z]+):\*\) ", FLAG),
        ("zsh", r"^ +([a-z]+)\) ", FLAG),
        ("fish", r"__fish_use_subcommand -f -a ([a-z]+) ", r" -l ([a-z0-9-]+)"),
    ],
    ids=["man", "bash", "zsh", "fish"],
)
def test_man_page_and_completions_name_every_command_and_flag(what, command, flag):
    text = celmill(f"print {what}").stdout.replace("\\-", "-")
    assert re.findall(command, text, re.MULTILINE) == COMMANDS
    assert all_flags() - set(re.findall(flag, text, re.MULTILINE)) == set()
