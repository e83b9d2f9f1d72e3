"""The rules of check on the corpus's Godot and Unity projects: they seldom warn of them, and find what is planted."""

import pytest
from qa.defects import DEFECTS
from qa.measure import planted, shipped


@pytest.fixture(scope="module")
def projects(corpus):
    return sorted(path.resolve() for path in (corpus / "projects").iterdir() if path.is_dir())


@pytest.fixture(scope="module")
def cases(projects, tmp_path_factory):
    return planted(projects, tmp_path_factory.mktemp("planted"))


def test_shipped_animations_get_few_warnings(projects):
    played = [each for project in projects for each in shipped(project)[0] if each.is_played]
    warned = [each for each in played if each.rules]
    assert len(played) > 250
    assert len(warned) <= 0.02 * len(played), warned


def test_planted_defects_are_warned_of(cases):
    own = [each for each in cases if each.defect.rule not in ("repeated-frame", "stray-pixel")]  # which are only notes
    assert sum(each.severity == "warning" for each in own) >= 0.87 * len(own) > 0


@pytest.mark.parametrize("rule", sorted({defect.rule for defect in DEFECTS}))
def test_no_rule_hides_behind_the_others(cases, rule):
    own = [each for each in cases if each.defect.rule == rule]
    assert sum(each.severity is not None for each in own) >= 0.7 * len(own) > 0
