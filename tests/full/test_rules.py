"""The check rules on real packs: they find what is planted, and seldom cry wolf."""

from qa import defects


def test_planted_defects_are_found(corpus):
    planted, missed = defects.plant(corpus)
    assert len(planted) == len(defects.DEFECTS)
    assert len(missed) <= 0.05 * planted.total(), missed


def test_untouched_packs_get_few_wrong_warnings(corpus):
    warnings, animations = defects.untouched(corpus)
    # Files of unequal size are a fact. Every other warning is counted as wrong.
    doubtful = {each["sprite"] for each in warnings if each["rule"] != "size-mismatch"}
    assert len(doubtful) <= 0.02 * animations, doubtful
