"""The check rules on games that they were not tuned on: they seldom cry wolf, and find what is planted."""

import pytest
from qa.defects import DEFECTS
from qa.measure import measure


@pytest.fixture(scope="module")
def held_out(corpus):
    return measure(corpus.resolve(), held_out=True)


def test_sound_animations_get_few_findings(held_out):
    sound, _ = held_out
    warned = [each for each in sound if each.is_warned]
    assert len(sound) > 400
    assert len(warned) <= 0.01 * len(sound), warned
    assert sum(each.is_noted for each in sound) <= 0.1 * len(sound)


@pytest.mark.parametrize("form", ["sheet", "series"])
def test_planted_defects_are_warned_of(held_out, form):
    planted = [each for each in held_out[1] if each.form == form]
    assert sum(each.is_warned for each in planted) >= 0.9 * len(planted) > 0


@pytest.mark.parametrize("rule", [defect.rule for defect in DEFECTS])
def test_no_rule_hides_behind_the_others(held_out, rule):
    planted = [each for each in held_out[1] if each.rule == rule]
    assert sum(each.severity is not None for each in planted) >= 0.8 * len(planted) > 0
