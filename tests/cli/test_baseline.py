"""A baseline accepts old findings, so that only new ones fail a check."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from support.art import BLUE, WHITE, blob, save, save_series
from support.guesses import save_doubtful
from support.tool import as_json, celmill, read_json, tree, write

BLANK = Image.new("RGBA", (24, 24))
WRITE = "check art --series on --write-baseline baseline.json"
CHECK = "check art --series on --strict --baseline baseline.json"


def pose(number, speck=None):
    frame = BLANK.copy()
    frame.paste(blob(0, (10, 10)), (3, 8))
    frame.putpixel((5 + number % 6, 12 + number // 6), BLUE)
    if speck:
        frame.putpixel(speck, WHITE)
    return frame


def specked():
    return [pose(0), pose(1, speck=(21, 2)), pose(2), pose(3), pose(4), pose(5)]


def news(flags="", status=1):
    return [(each["rule"], each["frame"]) for each in as_json(f"{CHECK} {flags}", status=status)["findings"]]


def accepted():
    return [(each["sprite"], each["rule"]) for each in read_json("baseline.json")["accepted"]]


def test_only_a_new_finding_fails():
    save_series("art/a", [pose(0), BLANK, pose(2), pose(3), pose(4), pose(5)])
    celmill("check art --strict", status=1)
    celmill(f"{WRITE} --strict")
    result = celmill(CHECK)
    assert (result.stdout, result.stderr) == (
        "1 sprite checked: 0 errors, 0 warnings, 0 notes; 1 in the baseline\n",
        "",
    )
    save("art/a_5.png", BLANK)
    assert news() == [("blank-frame", 4)]
    assert as_json(CHECK, status=1)["accepted"] == 1


def test_moved_frame_stays_accepted_and_a_redrawn_one_does_not():
    save_series("art/a", specked())
    celmill(WRITE)
    save_series("art/a", [pose(6), pose(7), *specked()])
    assert news(status=0) == []
    save("art/a_4.png", pose(8, speck=(21, 2)))
    assert news(status=0) == [("stray-pixel", 3), ("unmatched-entry", None)]


def test_accepted_warning_still_matches_as_a_note():
    save_series("art/a", specked())
    celmill(WRITE)
    stored = read_json("baseline.json")
    assert [each["severity"] for each in stored["accepted"]] == ["note"]
    stored["accepted"][0]["severity"] = "warning"
    write("baseline.json", stored)
    assert news(status=0) == []


def test_entry_is_for_one_finding_of_one_sprite():
    save_series("art/a", [pose(0), BLANK, pose(2), pose(3), pose(4), pose(5)])
    celmill(WRITE)
    shutil.copy("art/a_2.png", "art/a_4.png")
    assert news() == [("blank-frame", 3)]
    save("art/a_4.png", pose(3))
    save_series("art/b", [pose(0), BLANK, pose(2)])
    assert [each["sprite"] for each in as_json(CHECK, status=1)["findings"]] == ["b"]


def test_warnings_of_reading_are_accepted_too():
    save_series("art/a", [pose(number) for number in range(6)])
    Path("art/a_3.png").unlink()
    write("art/drawing.psd", b"8BPS")
    celmill(WRITE)
    assert accepted() == [("", "unread-file"), ("a", "frame-gap")]
    assert news(status=0) == []
    Path("art/a_4.png").unlink()
    assert ("frame-gap", 2) in news()


def test_guessed_cell_is_accepted():
    save_doubtful("art/a.png")
    assert "cell-guess" in celmill("check art --strict", status=1).rules
    celmill(WRITE)
    assert news(status=0) == []


def test_unreadable_art_is_never_accepted():
    write("art/a.png", b"")
    assert celmill(WRITE, status=1).rules == ["bad-image"]
    assert news() == [("bad-image", None)]


def test_file_is_sorted_and_the_same_from_any_folder_and_number_of_jobs():
    for name in "bca":
        save_series(f"art/{name}", specked())
    celmill(WRITE)
    assert accepted() == [(name, "stray-pixel") for name in "abc"]
    shutil.copytree("art", "other/place")
    celmill("check other/place --jobs 1 --write-baseline again.json")
    assert Path("again.json").read_bytes() == Path("baseline.json").read_bytes()


def test_digest_of_a_picture_never_changes():
    """Committed baselines hold it."""
    frames = [Image.new("RGBA", (2, 2), colour) for colour in (BLUE, (0, 0, 0, 0), WHITE)]
    for frame in (frames[0], frames[2]):
        frame.putpixel((0, 0), (0, 0, 0, 0))
    save_series("art/a", [frames[0], frames[2], frames[0]])
    celmill(f"{WRITE} --kind animation")
    assert [each["pixels"] for each in read_json("baseline.json")["accepted"]] == ["99e4ef5fbb64c266"]


def test_mended_art_gives_a_note_and_a_narrowed_run_keeps_the_rest():
    for name in "ab":
        save_series(f"art/{name}", specked())
    celmill(WRITE)
    assert news("--sprite a", status=0) == []
    save("art/a_2.png", pose(1))
    assert "1 entry is no longer needed: stray-pixel in 'a'" in celmill(CHECK).stderr
    celmill(f"{WRITE} --sprite a")
    assert accepted() == [("b", "stray-pixel")]


def test_baseline_may_lie_among_the_art():
    save_series("art/a", specked())
    for _ in range(2):
        assert celmill("check art --write-baseline art/baseline.json").stderr == ""
    assert celmill("check art --strict --baseline art/baseline.json").stderr == ""


@pytest.mark.parametrize("target", ["art/a_1.png", "link.json", "celmill.json", "settings.json", "main.c"])
def test_writing_never_replaces_an_input(target):
    save_series("art/a", specked())
    Path("link.json").symlink_to("art/a_1.png")
    write("settings.json", {"art": "art"})
    write("main.c", "int main(void) { return 0; }\n")
    before = tree(".")
    refused = celmill(f"check --project settings.json --write-baseline {target}", status=None)
    assert refused.returncode != 0
    assert f"{target}: error" in refused.stderr
    assert tree(".") == before


def test_another_file_in_the_way_is_kept():
    save_series("art/a", specked())
    write("baseline.json", "my notes")
    assert celmill(WRITE).rules == ["replaced"]
    assert [path.read_text() for path in Path(".celmill-replaced").iterdir()] == ["my notes"]


def test_both_flags_at_once_are_bad_usage():
    save_series("art/a", specked())
    celmill(WRITE)
    assert celmill(f"{CHECK} --write-baseline other.json", status=2).rules == ["bad-usage"]
    assert celmill("check art --baseline ''", status=2).rules == ["bad-usage"]


ENTRY = {"sprite": "a", "rule": "jitter", "severity": "warning", "message": ""}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such baseline"),
        ("<<<<<<< HEAD", "JSON"),
        ({"art": "art"}, "not a baseline"),
        ({"version": 2, "accepted": []}, "version 2"),
        ({"version": 1, "accepted": [ENTRY, 7]}, "entry 2"),
        ({"version": 1, "accepted": [{**ENTRY, "pixels": "xyz"}]}, "hexadecimal"),
        ({"version": 1, "accepted": [{**ENTRY, "rule": "bad-image"}]}, "entry 1"),
    ],
)
def test_bad_baseline_is_an_error_that_names_it(content, cause):
    save_series("art/a", specked())
    if content:
        write("baseline.json", content)
    error = celmill(CHECK, status=1).stderr
    assert error.startswith("baseline.json")
    assert cause in error
