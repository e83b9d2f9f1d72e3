"""Real Godot and Unity projects, against the animations that their authors defined."""

import pytest
from engines import measure, plain
from support.tool import read_json


@pytest.mark.release_only
def test_real_projects_build_with_their_own_animations(corpus):
    truth = read_json(corpus / "projects/truth.json")
    results = {name: measure.misses(corpus / "projects" / name, each) for name, each in truth.items()}
    assert [name for name, (is_built, _) in results.items() if not is_built] == []
    misses = [f"{name}: {line}" for name, (_, lines) in results.items() for line in lines]
    assert len(results) == 9 and len(misses) <= 0.01 * sum(map(len, truth.values())), "\n".join(misses)


def test_the_measuring_reader_agrees_with_the_corpus(corpus):
    """It reads fewer kinds of scene, so it may leave some out."""

    def play(each):
        return str(list(dict.fromkeys(map(tuple, each["frames"])))), round(each["ms"]), each["loop"]

    agreed = []
    for name, truth in read_json(corpus / "projects/truth.json").items():
        read = set(map(play, plain.animations(corpus / "projects" / name)))
        agreed += [play(each) in read for each in truth]
    assert sum(agreed) >= 0.95 * len(agreed) > 0
