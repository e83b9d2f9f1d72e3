"""Rules about motion apply to animations only."""

import pytest
from cli.test_check import BLANK, changed, walker
from cli.test_engine_sprites import unity_clip, unity_picture
from detection.labelled import of_corpus
from islands import measure as islands
from kinds import measure as kinds
from support import aseprite
from support.art import save, save_series, sheet
from support.tool import as_json, write


def rules(arguments=""):
    return [each["rule"] for each in as_json(f"check {arguments}")["findings"]]


@pytest.mark.parametrize("kind", ["tiles", "font --chars abcdef", "set"])
def test_stated_kind_outranks_timing(kind):
    save_series("art/a", changed(walker(), 2, BLANK))
    assert rules("art --frames 0-5") == ["blank-frame"]
    assert rules(f"art --frames 0-5 --kind {kind}") == []


def test_stated_kind_outranks_the_name():
    save_series("art/DirtTileset", changed(walker(), 2, BLANK))
    assert rules("art") == []
    assert rules("art --kind animation") == ["blank-frame"]


def test_an_animation_allows_a_rule_for_itself_alone():
    frames = walker(8)
    for index in (1, 5):
        frames[index].putpixel((22, 1), (255, 255, 255, 255))
    save_series("art/a", frames)
    animations = {"quiet": {"frames": "0-3", "allow": ["stray-pixel"]}, "loud": {"frames": "4-7"}}
    write("celmill.json", {"art": "art", "sprites": {"a": {"animations": animations}}})
    assert [(each["rule"], each["frame"]) for each in as_json("check")["findings"]] == [("stray-pixel", 5)]


def test_a_band_of_islands_is_a_row():
    a, b, c, d, e = walker(5)
    save("art/walk.png", sheet([a, b, b, c, d, e], 3))
    assert rules("art --cell islands") == []
    save("art/walk.png", sheet([a, b, b, c, d, e]))
    assert rules("art --cell islands") == ["repeated-frame"]


@pytest.mark.parametrize(
    ("columns", "flags", "is_judged"),
    [(6, "", True), (1, "", True), (3, "", False), (3, "--fps 10", False), (3, "--frames 0-5", True)],
)
def test_a_sheet_is_judged_if_it_is_a_strip_or_its_frames_are_stated(columns, flags, is_judged):
    save("art/walk.png", sheet(changed(walker(), 1, BLANK), columns))
    assert rules(f"art --cell 24x24 {flags}") == ["blank-frame"] * is_judged


@pytest.mark.parametrize(("inner", "is_judged"), [([(0, 1), (3, 5)], False), ([(0, 1), (3, 4)], True)])
def test_a_tag_that_only_groups_others_is_not_judged(inner, is_judged):
    save("art/a.png", sheet(changed(walker(), 2, BLANK)))
    frames = [{"filename": str(i), "frame": {"x": 24 * i, "y": 0, "w": 24, "h": 24}, "duration": 100} for i in range(6)]
    tags = [{"name": f"t{i}", "from": first, "to": last} for i, (first, last) in enumerate([(0, 5), *inner])]
    write("art/a.json", {"frames": frames, "meta": {"image": "a.png", "frameTags": tags}})
    assert rules("art") == ["blank-frame"] * is_judged


def test_loose_rectangles_of_an_engine_are_judged_only_as_a_clip_plays_them():
    slices = [(24 * i, 0, 24 - i, 24, 0, 0) for i in range(3)]
    unity_picture("walk", sheet(changed(walker(3), 1, BLANK)), slices)
    assert rules("art") == []
    unity_clip("walk", "walk", [100, 101, 102])
    assert rules("art") == ["blank-frame"]


@pytest.mark.release_only
def test_kinds_of_real_sheets(corpus):
    cases = list(kinds.guesses(corpus, named=True))
    assert sum(kind == guess for _, kind, guess in cases) >= 0.85 * len(cases) > 0


@pytest.mark.release_only
def test_islands_of_real_sheets(corpus):
    scores = [score for _, score in islands.scores(of_corpus(corpus))]
    assert sum(scores) >= 0.9 * len(scores) > 0


def test_a_gif_says_that_it_loops_but_a_document_does_not():
    frames = [*walker(), walker()[0]]
    save("gif/walk.gif", frames[0], save_all=True, append_images=frames[1:], duration=100, loop=0, disposal=2)
    cels = [(100, [aseprite.cel(0, frame.size, frame.tobytes())]) for frame in frames]
    cels[0][1].insert(0, aseprite.layer("a"))
    write("document/walk.aseprite", aseprite.document(frames[0].size, cels))
    for art, severity in {"gif": "warning", "document": "note"}.items():
        found = as_json("check", art)["findings"]
        assert [(each["rule"], each["severity"]) for each in found] == [("loop-seam", severity)]
