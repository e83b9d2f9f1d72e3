"""Events, and each frame's own pivot and boxes: from the art to the reports and the engines' formats."""

import json
import struct
from xml.etree import ElementTree

import jsonschema
import pytest
from support import aseprite
from support.art import blobs, save, sheet
from support.frame_data import ANIMATIONS, BOXES, ODD, PIVOTS, as_object, geometry_json, write_hero
from support.tool import ROOT, as_json, celmill, inspect, read_json, write

SWING = [0, 1, 2, 1]
SWING_STEPS = [0, 0, 1, 2, 2, 2, 1]
BY_STEP = {"0": ["step"], "2": ["whoosh", ODD], "6": ["whoosh", ODD]}
HIDDEN = (0, 0, 0, 0)


def boxes_of(frames):
    return [{name: tuple(box.values()) for name, box in frame.get("boxes", {}).items()} for frame in frames]


def pivots_of(frames):
    return [tuple(frame["pivot"].values()) for frame in frames]


def write_document(slices):
    """Four frames. Each key of a slice is its frame, its bounds and its pivot."""
    chunks = [aseprite.layer("a")]
    for name, keys in slices.items():
        body = b"".join(struct.pack("<I6i", frame, *bounds, *pivot) for frame, bounds, pivot in keys)
        chunks.append(aseprite.chunk(0x2022, struct.pack("<II4x", len(keys), 2) + aseprite.text(name) + body))
    write("art/a.aseprite", aseprite.document((8, 8), [(100, chunks)] + [(100, [])] * 3))


def write_export(slices, numbers=range(4), name="a {}.aseprite"):
    save("art/a.png", sheet(blobs(len(numbers))))
    frames = {name.format(n): {"frame": as_object((8 * i, 0, 8, 8)), "duration": 100} for i, n in enumerate(numbers)}
    stated = [
        {"name": name, "keys": [{"frame": n, "bounds": as_object(box), "pivot": as_object(at)} for n, box, at in keys]}
        for name, keys in slices.items()
    ]
    meta = {"app": "https://www.aseprite.org/", "version": "1.3.7", "image": "a.png", "slices": stated}
    write("art/a.json", {"frames": frames, "meta": meta})


MOVING = {"hit": [(1, (1, 1, 2, 2), (0, 0)), (2, (3, 1, 2, 2), (1, 1)), (3, HIDDEN, (0, 0))]}
MOVED = [{}, {"hit": (1, 1, 2, 2)}, {"hit": (3, 1, 2, 2)}, {}]


@pytest.mark.parametrize("write_art", [write_document, write_export])
def test_slice_starts_moves_and_ends(write_art):
    write_art(MOVING)
    sprite = inspect("art --strict")["a"]
    assert boxes_of(sprite["frames"]) == MOVED
    assert pivots_of(sprite["frames"]) == [(1, 1), (1, 1), (4, 2), (1, 1)]
    assert (boxes_of([sprite]), pivots_of([sprite])) == ([MOVED[1]], [(1, 1)])


@pytest.mark.parametrize("write_art", [write_document, write_export])
def test_frames_that_agree_have_none_of_their_own(write_art):
    write_art({"hit": [(0, (1, 1, 2, 2), (0, 0)), (2, (1, 1, 2, 2), (0, 0)), (9, HIDDEN, (0, 0))]})
    assert [set(frame) for frame in inspect("art --strict")["a"]["frames"]] == [{"page", *"xywh"}] * 4


@pytest.mark.parametrize(("numbers", "frames"), [((0, 2, 3), (0, 2, 3)), ((2, 3), (2, 3)), ((1, 2, 3, 4), range(4))])
def test_keys_count_the_documents_frames(numbers, frames):
    write_export(MOVING, numbers)
    assert boxes_of(inspect()["a"]["frames"]) == [MOVED[frame] for frame in frames]


def test_scaling_leaves_an_absent_box_absent():
    write_document(MOVING)
    frames = inspect("art --scale 2")["a"]["frames"]
    assert boxes_of(frames) == [{}, {"hit": (2, 2, 4, 4)}, {"hit": (6, 2, 4, 4)}, {}]


def test_starling_pivot_holds_until_the_next():
    save("art/a.png", sheet(blobs(4)))
    stated = ['pivotX="1" pivotY="2"', "", 'pivotX="3" pivotY="4"', ""]
    rows = [f'<SubTexture name="run{i:04}" x="{8 * i}" y="0" width="8" height="8" {stated[i]}/>' for i in range(4)]
    write("art/a.xml", f'<TextureAtlas imagePath="a.png">{"".join(rows)}</TextureAtlas>')
    assert pivots_of(inspect("art --strict")["a/run"]["frames"]) == [(1, 2), (1, 2), (3, 4), (3, 4)]


def test_nine_patch_of_one_frame_stays_with_it():
    save("art/page.png", blobs(1)[0])
    write("art/a.atlas", "page.png\nb\nbounds:0,0,8,8\nindex:0\nb\nbounds:0,0,8,8\nindex:1\nsplit:1,1,1,1\n")
    assert celmill("build art --to phaser --atlas all").rules == []
    frames = read_json("out/phaser/sprites.json")["textures"][0]["frames"]
    assert [each.get("scale9Borders") for each in frames] == [None, as_object((1, 1, 6, 6))]


def test_atlas_holds_all_three_and_reads_back():
    write_hero()
    celmill("build art --strict --pack tight --trim")
    for hero in (read_json("out/hero.json")["sprites"]["hero"], inspect("out")["hero"]):
        assert (pivots_of(hero["frames"]), boxes_of(hero["frames"])) == (PIVOTS, BOXES)
        assert hero["animations"]["swing"]["events"] == ANIMATIONS["swing"]["events"]
        assert "events" not in hero["animations"]["idle"]
    celmill("diff art out")


def test_diff_sees_a_change_in_each():
    write_hero()
    atlas = write_hero(json.loads(json.dumps(ANIMATIONS)), "new")
    hero = atlas["sprites"]["hero"]
    hero["frames"][2]["pivot"]["x"] = 0
    del hero["frames"][1]["boxes"]["hit"]
    hero["animations"]["idle"]["events"] = {"1": "blink"}
    write("new/hero.json", atlas)
    assert celmill("diff art new", status=1).stdout.splitlines() == [
        "~ hero: events changed from none to 'blink' at entry 1 (idle); "
        "pivot changed from -1,7 to 0,7 in frame 2 (swing); box 'hit' changed from 5,2 3x2 to none in frame 1 (swing)"
    ]


@pytest.mark.parametrize(
    ("events", "said"),
    [
        ({"2": "a"}, "no entry 2"),
        ({"first": "a"}, '"first"'),
        ({"-1": "a"}, '"-1"'),
        ({"0": ""}, "name has 0 bytes"),
        ({"0": [1]}, "events"),
        (["a"], "events"),
    ],
)
def test_bad_events_are_an_error(events, said):
    write_hero({"idle": ANIMATIONS["idle"] | {"events": events}})
    error = celmill("build art", status=1).stderr
    assert error.startswith("art/hero.json")
    assert said in error


def test_timeline_follows_the_entries():
    write_hero()
    [swing] = as_json("timeline art --animation swing")["animations"]
    assert (pivots_of(swing["samples"]), boxes_of(swing["samples"])) == (
        [PIVOTS[frame] for frame in SWING],
        [BOXES[frame] for frame in SWING],
    )
    passed = [(0, "step"), (200, "whoosh"), (200, ODD), (600, "whoosh"), (600, ODD)]
    assert [(each["ms"], each["name"]) for each in swing["events"]] == passed
    [swing] = as_json("timeline art --animation swing --at 199,200,300,7000")["animations"]
    assert [each["events"] for each in swing["samples"]] == [["step"], ["whoosh", ODD], [], ["step"]]
    for flags in ("", "--hz 60", "--at 0,200"):
        lines = celmill(f"timeline art --animation swing {flags}").stdout.splitlines()
        assert lines[1].split()[-3:] == ["events", "pivot", "boxes"]
        assert lines[3].endswith(f"whoosh, {ODD}  4,8    body 1,1 6x6; hit 5,2 3x2")


def test_event_of_an_entry_that_the_screen_skips_passes_with_the_next():
    write_hero({"fast": {"frames": [0, 1, 2, 3], "fps": 40, "mode": "loop", "events": {"1": "hit"}}})
    [fast] = as_json("timeline art --hz 20")["animations"]
    assert (fast["never_shown"], fast["events"]) == ([1, 3], [{"ms": 50, "name": "hit"}])


def test_scene_lists_what_passed_since_the_tick_before():
    write_hero()
    write("s.txt", "art art\nspawn 7 hero swing 0 0\ntick 100\ntick 50\ntick 600\nplay 7 idle\ntick 900\n")
    ticks = as_json("scene s.txt")["ticks"]
    names = [[each["name"] for each in tick.get("events", [])] for tick in ticks]
    assert names == [["step"], [], ["whoosh", ODD, "whoosh", ODD, "step"], []]
    assert pivots_of(tick["draw"][0] for tick in ticks) == [PIVOTS[0]] * 3 + [PIVOTS[3]]
    assert "  event of 7: step\n150 ms" in celmill("scene s.txt").stdout


def test_scene_with_too_many_events_is_refused():
    write_hero({"fast": {"frames": [0], "fps": 1000, "mode": "loop", "events": {"0": "hit"}}})
    write("s.txt", "art art\nspawn 1 hero fast 0 0\ntick 2000000\n")
    assert celmill("scene s.txt", status=1).rules == ["limit"]


def built(name, path="hero.json"):
    write_hero()
    assert celmill(f"build art --to {name}").rules == []
    return read_json(f"out/{name}/{path}") if path.endswith(".json") else ElementTree.parse(f"out/{name}/{path}")


def fractions(key, frames):
    return [(8 * frame[key]["x"], 8 * frame[key]["y"]) for frame in frames]


def test_phaser():
    frames = built("phaser")["textures"][0]["frames"]
    assert (fractions("pivot", frames), boxes_of(frames)) == (PIVOTS, BOXES)
    swing = read_json("out/phaser/hero.anims.json")["anims"][1]["frames"]
    assert [each.get("events") for each in swing] == [["step"], ["whoosh", ODD], None, ["whoosh", ODD]]


def test_pixi():
    pixi = built("pixi")
    assert fractions("anchor", pixi["frames"].values()) == PIVOTS
    assert boxes_of(pixi["meta"]["geometry"]["hero"]["frames"]) == BOXES
    assert pixi["timing"]["hero/swing"]["updateAnchor"]
    assert pixi["events"] == {"hero/swing": BY_STEP}


def test_libgdx():
    side = built("libgdx")
    swing, frames = side["animations"]["hero/swing"], side["geometry"]["hero"]["frames"]
    assert (swing["frames"], swing["events"]) == (SWING_STEPS, BY_STEP)
    assert (pivots_of(frames), boxes_of(frames)) == (PIVOTS, BOXES)


def test_aseprite_has_keys_that_read_back():
    layers = built("aseprite")["meta"]["layers"]
    cels = {each["name"]: [cel["frame"] for cel in each["cels"]] for each in layers}
    assert cels == {"step": [2], "whoosh": [3, 5], ODD: [3, 5]}
    frames = inspect("out/aseprite --strict")["hero"]["frames"]
    assert pivots_of(frames) == [PIVOTS[frame] for frame in (0, 3, *SWING)]
    assert boxes_of(frames) == [{"pivot": (0, 0, 8, 8)} | BOXES[frame] for frame in (0, 3, *SWING)]


def test_tiled_has_objects_that_read_back():
    tiles = built("tiled", "hero.tsx").findall("tile")
    properties = [{each.get("name"): each.get("value") for each in tile.iter("property")} for tile in tiles]
    assert [(int(each["pivot_x"]), int(each["pivot_y"])) for each in properties] == [*PIVOTS, PIVOTS[0]]
    assert json.loads(properties[4]["events"]) == {"0": ["step"], "1": ["whoosh", ODD], "3": ["whoosh", ODD]}
    assert boxes_of(inspect("out/tiled --strict")["hero"]["frames"]) == [*BOXES, BOXES[0]]


@pytest.mark.parametrize(("name", "indexes", "last"), [("godot", SWING, 3), ("godot3", SWING_STEPS, 6)])
def test_godot(name, indexes, last):
    write_hero()
    celmill(f"build art --to {name} --strict")
    with open(f"out/{name}/hero.tres") as file:
        text = file.read()
    assert f'"swing": [{", ".join(f"Vector2{PIVOTS[frame]}" for frame in indexes)}]' in text
    assert '"idle": [{"body": Rect2(1, 1, 6, 6)}, {}]' in text
    assert f'{last}: ["whoosh", {json.dumps(ODD, ensure_ascii=False)}]}}}}' in text


def test_pixels_hold_geometry_but_no_events():
    write_hero()
    assert "the events" in celmill("build art --to pixels").stderr
    frames = read_json("out/pixels.json")["hero"].values()
    assert [{key: each[key] for key in ("pivot", "boxes")} for each in frames] == [geometry_json(i) for i in range(4)]


@pytest.mark.parametrize("name", ["gif", "apng", "meta", "bin"])
def test_format_that_cannot_hold_them_says_so(name):
    write_hero()
    said = celmill(f"build art --to {name}").stderr
    assert f"warning: {name} cannot hold the events" in said
    assert f"warning: {name} cannot hold the per-frame" in said


def test_lost_frame_geometry_fails_strict_unless_allowed():
    write_document(MOVING)
    assert "format-limit" in celmill("build art --to bin --strict", status=1).rules
    celmill("build art --to bin --strict --allow format-limit")


def test_every_json_follows_its_schema():
    write_hero()
    celmill("build art --to atlas,pixels,aseprite,phaser,pixi,libgdx")
    write("s.txt", "art art\nspawn 7 hero swing 0 0\ntick 300\n")
    documents = [(name, read_json(f"out/{name}/hero.json")) for name in ("aseprite", "phaser", "pixi", "libgdx")]
    documents += [("atlas", read_json("out/hero.json")), ("pixels", read_json("out/pixels.json"))]
    documents += [("phaser", read_json("out/phaser/hero.anims.json")), ("scene", as_json("scene s.txt"))]
    documents += [(name, as_json(f"{name} art")) for name in ("inspect", "timeline")]
    for name, document in documents:
        jsonschema.validate(document, read_json(ROOT / f"schemas/{name}.schema.json"))


def test_events_of_the_project_file_and_flipped_slices_reach_the_timeline():
    write_document(MOVING)
    left = {"frames": "1-3", "flip": "x", "events": {"1": ["hit", "shake"]}}
    write("celmill.json", {"art": "art", "sprites": {"a": {"animations": {"left": left}}}})
    samples = as_json("timeline --animation left")["animations"][0]["samples"]
    assert boxes_of(samples) == [{"hit": (5, 1, 2, 2)}, {"hit": (3, 1, 2, 2)}, {}]
    assert [each["events"] for each in samples] == [[], ["hit", "shake"], []]
