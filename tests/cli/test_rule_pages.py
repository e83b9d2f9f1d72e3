"""docs/reference.md is up to date, and the pictures of docs/rules.md show faults that `check` finds."""

import re

import pytest
from manual import reference
from manual.rule_pictures import FAULTS, FOLDER
from PIL import Image
from support.tool import ROOT, read_json

PAGE = (ROOT / "docs/rules.md").read_text()
ENTRIES = dict(re.findall(r"^### (.*)\n\n((?:(?!#).*\n)*)", PAGE, re.MULTILINE))


def test_the_reference_is_what_the_tool_prints_today():
    assert reference.PAGE.read_text() == reference.page(), "run ./dev pictures"


def test_the_reference_explains_no_rule_that_is_gone():
    rules = read_json(ROOT / "schemas/project.schema.json")["$defs"]["allow"]["items"]["enum"]
    assert sorted([*FAULTS, *reference.MEANINGS]) == sorted(rules)


def test_the_pictures_of_the_reference_show_the_bytes_that_the_tool_writes_today():
    saved = {path.stem: Image.open(path).convert("RGB").tobytes() for path in reference.FOLDER.iterdir()}
    drawn = {name: picture.tobytes() for name, picture in reference.pictures().items()}
    assert [name for name in saved | drawn if saved.get(name) != drawn.get(name)] == [], "run ./dev pictures"


def test_every_rule_of_check_has_an_entry_and_a_picture():
    rules = re.findall(r"\.rule = Rule::(\w+)", (ROOT / "lib/celmill/qa/check.cpp").read_text())
    assert set() < {rule.replace("_", "-") for rule in rules} <= set(ENTRIES)
    assert set(ENTRIES) == set(FAULTS) == {path.stem for path in FOLDER.iterdir()}


@pytest.mark.parametrize("rule", FAULTS)
def test_the_fault_in_the_picture_gets_its_rule_with_the_severity_of_its_entry(rule):
    finding, _ = FAULTS[rule]()
    assert finding["rule"] == rule
    assert ENTRIES[rule].startswith(f"**{finding['severity'].capitalize()}.** ")
    assert f"](rules/{rule}.png)\n\n**Fix:** " in ENTRIES[rule]
