"""Wildcards that no shell has expanded, as on Windows."""

import pytest
from support.art import blob, save
from support.tool import celmill, inspect


@pytest.fixture(autouse=True)
def art(own_folder):
    for seed, name in enumerate(["a/bat", "a/cat", "a/.rat", "a/deep/hat", "b/bee", "[v2] {c,d}/[x] fox"]):
        save(f"art/{name}.png", blob(seed))


@pytest.mark.parametrize(
    ("pattern", "sprites"),
    [
        ("art/a/*.png", ["bat", "cat"]),
        ("art/a/?AT.PNG", ["bat", "cat"]),
        ("art/*/b*.png", ["bat", "bee"]),
        ("*/*/deep", ["hat"]),
        ("art/[v2] {c,*/[x]*", ["[x] fox"]),
    ],
)
def test_star_and_question_mark_match_within_one_name(pattern, sprites):
    assert list(inspect("--series off", pattern)) == sprites


def test_pattern_that_matches_nothing_is_named():
    assert celmill("build art/*.gif", status=1).stderr.startswith("art/*.gif: error: there is no such file")


@pytest.mark.not_on("windows", reason="no name there has a star")
def test_file_with_a_star_in_its_name_is_itself():
    save("art/a/*.png", blob(9))
    assert len(inspect("art/a/*.png")) == 1
