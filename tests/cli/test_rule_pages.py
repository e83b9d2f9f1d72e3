"""docs/rules.md describes every rule, and its pictures show faults that `check` finds."""

import re

import pytest
from manual.rule_pictures import FAULTS, FOLDER
from support.tool import ROOT, read_json

PAGE = (ROOT / "docs/rules.md").read_text()
ENTRIES = dict(re.findall(r"^### (.*)\n\n((?:(?!#).*\n)*)", PAGE, re.MULTILINE))


def test_every_rule_has_an_entry_or_a_row():
    rules = read_json(ROOT / "schemas/project.schema.json")["$defs"]["allow"]["items"]["enum"]
    rows = re.findall(r"`([a-z0-9-]+)`", "".join(re.findall(r"^\|[^|]*", PAGE, re.MULTILINE)))
    assert sorted([*ENTRIES, *rows]) == sorted(rules)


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
