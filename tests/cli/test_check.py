"""Each rule finds its defect, and leaves sound art alone."""

import json
import random
from xml.etree import ElementTree

import pytest
from PIL import Image
from qa import defects
from support.art import BLACK, BLUE, RED, WHITE, blob, blobs, drawn, save, save_series, sheet, speckled
from support.tool import SAMPLES, as_json, celmill, write

BLANK = Image.new("RGBA", (24, 24))


def walker(count=6, step=0):
    frames = [BLANK.copy() for _ in range(count)]
    for index, frame in enumerate(frames):
        frame.paste(blob(0, (10, 10)), (3 + step * index, 8))
        frame.putpixel((5 + step * index + index % 6, 12), BLUE)
    return frames


def findings(frames, flags="", name="a"):
    save_series(f"art/{name}", frames)
    result = celmill(f"check art --series on --json {flags}", status=None)
    found = json.loads(result.stdout)["findings"]
    assert result.returncode == any(each["severity"] == "error" for each in found)
    return [(each["rule"], each["frame"]) for each in found]


def changed(frames, index, frame):
    return [*frames[:index], frame, *frames[index + 1 :]]


@pytest.mark.parametrize("step", [0, 2])
def test_sound_animation_has_no_finding(step):
    assert findings(walker(step=step), "--screen 128x64 --bus i2c:400k --budget 1K") == []


def test_blank_frame_points_at_the_frame_and_its_file():
    assert findings(changed(walker(), 2, BLANK)) == [("blank-frame", 2)]
    assert celmill("check art").stderr.startswith("art/a_3.png: warning: frame 2 is empty")
    celmill("check art --strict", status=1)
    celmill("check art --strict --allow blank-frame")


def test_repeated_frame_is_a_note():
    assert findings(changed(walker(), 3, walker()[2])) == [("repeated-frame", 3)]
    assert ": note: " in celmill("check art --strict").stderr


def test_animation_allows_a_finding_of_reading_in_its_own_frames():
    save_series("art/a", changed(walker(), 4, walker()[4].crop((0, 0, 23, 24))))
    for allowing, rules in {"first": ["size-mismatch"], "second": []}.items():
        animations = {"first": {"frames": "0-2"}, "second": {"frames": "3-5"}}
        animations[allowing]["allow"] = ["size-mismatch"]
        write("celmill.json", {"art": "art", "sprites": {"a": {"animations": animations}}})
        assert celmill("check").rules == rules


def test_numbered_pictures_of_other_sizes_are_told_how_to_be_parted():
    save_series("art/a", changed(walker(), 4, walker()[4].crop((0, 0, 23, 24))))
    assert "--series off" in celmill("check art").stderr
    assert "size-mismatch" not in celmill("check art --series off").rules


@pytest.mark.parametrize(("name", "severity"), [("tree", "note"), ("walk", "warning")])
def test_numbered_props_may_have_gaps_and_other_sizes(name, severity):
    for number, size in [(1, (8, 8)), (2, (20, 12)), (4, (12, 30))]:
        save(f"art/{name}_{number}.png", blob(number, size))
    found = as_json("check art --series on")["findings"]
    assert {each["rule"]: each["severity"] for each in found} == {"frame-gap": severity, "size-mismatch": severity}


def test_a_gap_between_two_unlike_poses_is_a_warning():
    for number in (1, 3):
        save(f"art/coin_{number}.png", Image.open(SAMPLES / f"art/coin_{number}.png"))
    assert celmill("check art --strict", status=1).rules == ["frame-gap"]


def test_a_palette_does_not_blink():
    colours = [Image.new("RGBA", (8, 8), colour) for colour in (RED, WHITE, BLUE, WHITE, WHITE)]
    assert "blank-frame" not in dict(findings(colours, "--kind animation"))


def test_a_figure_that_bounces_is_at_most_a_note():
    frames = [defects.shifted(frame, 0, dy) for frame, dy in zip(walker(), (-5, -7, -3, 3))]
    frames[3].paste(RED, (3, 11, 13, 15))
    save_series("art/run", frames)
    celmill("check art --strict")


def test_loop_seam_is_for_loops():
    assert findings([*walker(), walker()[0]]) == [("loop-seam", 6)]
    assert findings([], "--mode once") == []
    celmill("check art --strict")
    celmill("check art --strict --mode loop", status=1)


@pytest.mark.parametrize("step", [0, 2])
def test_jitter(step):
    frames = walker(step=step)
    assert findings(changed(frames, 3, defects.shifted(frames[3], 0, -3))) == [("jitter", 3)]
    assert "jumps 3 pixels up and back" in celmill("check art").stderr


def test_stray_pixel_is_a_note_and_a_spark_that_lasts_passes():
    frames = walker()
    frames[4].putpixel((21, 2), WHITE)
    assert findings(frames) == [("stray-pixel", 4)]
    assert ": note: " in celmill("check art --strict").stderr
    frames[5].putpixel((22, 1), WHITE)
    assert findings(frames) == []


def test_cut_through():
    save("art/a.png", sheet([defects.shifted(frame, 4, 0) for frame in walker()]))
    assert [each["rule"] for each in as_json("check art --cell 12x24")["findings"]][:1] == ["cut-through"]
    assert as_json("check art --cell 24x24")["findings"] == []


def test_unused_frame():
    assert findings(walker(), "--frames 0-3") == [("unused-frame", 4)]


@pytest.mark.parametrize(
    ("flags", "rules"),
    [("--fps 90", ["fps-above-refresh"]), ("--fps 24", ["uneven-cadence"]), ("--fps 24 --hz 120", []), ("--fps 8", [])],
)
def test_rules_about_the_refresh_rate(flags, rules):
    assert [rule for rule, _ in findings(walker(), flags)] == rules


@pytest.mark.parametrize(
    ("flags", "flashes"),
    [
        ("--fps 10 --screen 32x16", True),
        ("--fps 6 --screen 32x16", False),
        ("--fps 10 --screen 128x64", False),
        ("--fps 10", False),
    ],
)
def test_flash(flags, flashes):
    assert (
        "flash" in dict(findings([Image.new("RGBA", (32, 16), colour) for colour in (BLACK, WHITE)], flags))
    ) == flashes


def test_lost_in_one_bit():
    assert findings(walker()) == []
    assert findings([], "--threshold 255") == [("lost-in-1bit", 0)]
    assert "turns identical" in celmill("check art --ink alpha").stderr
    assert findings([drawn("#. .#", RED, WHITE)] * 2, "--threshold 0 --sprite b", name="b")[-1] == ("lost-in-1bit", 0)


def test_no_threshold_is_offered_for_a_frame_that_is_too_faint():
    save("art/shadow.png", drawn(".#. ### .#.", (0, 0, 0, 100)))
    said = celmill("check art --screen 128x64")
    assert said.rules == ["lost-in-1bit"]
    assert "alpha of 128" in said.stderr
    assert "--threshold" not in said.stderr


def test_screen_bus_and_budget():
    assert findings(walker(), "--screen 16x64") == [("too-big-for-screen", None)]
    assert "23.3 ms" in celmill("check art --bus i2c:400k --fps 60").stderr
    assert findings([], "--bus spi:8M --fps 60") == []
    assert "488 bytes of flash, 88 over" in celmill("check art --budget 400", status=1).stderr


def test_budget_stops_a_build_even_from_its_manifest():
    save_series("art/a", walker())
    celmill("build art --to header --budget 500")
    save_series("art/b", walker())
    assert celmill("build art --to header --budget 500", status=1).rules == ["flash-budget"]


def test_leap_that_stays_is_no_jitter():
    assert (
        findings([defects.shifted(frame, 9 * (index > 0), 0) for index, frame in enumerate(walker(4))], "--mode once")
        == []
    )


def test_tiles_fonts_and_variants_are_not_animations():
    rng = random.Random(1)
    tiles = [speckled(rng, (16, 16), [RED, BLUE]) for _ in range(4)]
    assert findings([*tiles[:2], Image.new("RGBA", (16, 16)), *tiles[2:], tiles[0]], name="floor") == []
    assert findings(changed(walker(), 2, BLANK), name="font") == []


@pytest.mark.not_on("windows", reason="no name there has quotes, stars, backslashes or control characters")
def test_reports_for_machines():
    save_series("art/a<&>,b", changed(walker(), 2, BLANK))
    save_series("art/fine", blobs(2))
    suite = ElementTree.fromstring(celmill("check art --format junit --strict", status=1).stdout)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert (suite[0].get("name"), suite[0][0].get("type")) == ("a<&>,b", "blank-frame")
    assert celmill("check art --format github").stdout.startswith(
        "::warning file=art/a<&>%2Cb_3.png,title=blank-frame::frame 2"
    )


@pytest.mark.not_on("windows", reason="no name there has quotes, stars, backslashes or control characters")
def test_junit_holds_a_name_that_xml_cannot():
    write("art/a\x01]]>.png", b"")
    [case] = ElementTree.fromstring(celmill("check art --format junit", status=1).stdout)[0]
    assert case.get("name") == "a\\x01]]>"
    assert case[0].text.startswith("art/a\\x01]]>.png: error: ")


def test_bad_files_are_findings_too():
    write("art/a.png", b"")
    assert [(each["rule"], each["file"]) for each in as_json("check art", status=1)["findings"]] == [
        ("bad-image", "art/a.png")
    ]
