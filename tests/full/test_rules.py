"""The rules of check on the corpus's Godot and Unity projects: they seldom warn of them, and find what is planted."""

import pytest
from qa.defects import DEFECTS
from qa.measure import planted, shipped


@pytest.fixture(scope="module")
def projects(corpus):
    return sorted(path.resolve() for path in (corpus / "projects").iterdir() if path.is_dir())


def test_shipped_animations_get_few_warnings(projects):
    played = [each for project in projects for each in shipped(project)[0] if each.is_played]
    warned = [each for each in played if each.rules]
    assert len(played) > 250
    assert len(warned) <= 0.1 * len(played), warned


@pytest.mark.parametrize("rule", sorted({defect.rule for defect in DEFECTS}))
def test_planted_defects_are_found(projects, rule, tmp_path):
    cases = list(planted(projects, tmp_path, [defect for defect in DEFECTS if defect.rule == rule]))
    missed = [(each.name, each.form) for each in cases if each.severity is None]
    assert cases
    assert len(missed) <= 0.2 * len(cases), missed
