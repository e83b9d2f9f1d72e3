"""Aseprite files are drawn and played as Aseprite does it."""

import pytest
from support import aseprite
from support.art import BLUE, CLEAR, GREEN, RED, WHITE, blobs, loaded, save, sheet
from support.aseprite import cel, layer
from support.tool import celmill, inspect, write

FORWARD, REVERSE, PINGPONG, PINGPONG_REVERSE = range(4)
HUE, SATURATION = 12, 13
BLENDED_GROUPS = 3


def drawn(*chunks, size=(1, 1), **header):
    write("art/a.aseprite", aseprite.document(size, [(100, chunks)], **header))
    return list(loaded()["a"][0].getdata())


def dot(layer_index, colour, z=0):
    return cel(layer_index, (1, 1), colour, z=z)


@pytest.mark.parametrize("flags", [1, BLENDED_GROUPS])
@pytest.mark.parametrize(("back_z", "front_z"), [(0, -1), (5, 0)])
def test_background_is_drawn_first_whatever_the_z_index(flags, back_z, front_z):
    layers = layer("sky", background=True), layer("arm")
    assert drawn(*layers, dot(0, WHITE, back_z), dot(1, RED, front_z), flags=flags) == [RED]


@pytest.mark.parametrize(("flags", "top"), [(1, RED), (BLENDED_GROUPS, BLUE)])
def test_cel_leaves_its_group_only_if_groups_are_not_blended(flags, top):
    layers = layer("body", group=True), layer("arm", level=1), layer("hat")
    assert drawn(*layers, dot(1, RED, z=9), dot(2, BLUE), flags=flags) == [top]


@pytest.mark.parametrize(("flags", "top"), [(1, GREEN), (BLENDED_GROUPS, RED)])
def test_blended_group_counts_as_one_layer(flags, top):
    layers = layer("cape"), layer("body", group=True), layer("leg", level=1), layer("arm", level=1)
    assert drawn(*layers, dot(0, RED, z=1), dot(2, BLUE), dot(3, GREEN), flags=flags) == [top]


@pytest.mark.parametrize(("z", "top"), [(1, BLUE), (2, RED)])
def test_hidden_layers_count_within_a_group(z, top):
    layers = layer("body", group=True), layer("a", level=1), layer("b", level=1, visible=False), layer("c", level=1)
    assert drawn(*layers, dot(1, RED, z), dot(3, BLUE), flags=BLENDED_GROUPS) == [top]


def test_indexed_background_fills_the_canvas_with_the_clear_index():
    chunks = aseprite.palette([GREEN, RED]), layer("sky", background=True), dot(0, [1])
    assert drawn(*chunks, size=(2, 1), depth=8) == [RED, GREEN]


@pytest.mark.parametrize(
    ("mode", "back", "source", "due"),
    [
        (SATURATION, (200, 100, 100), (128, 128, 128), (130, 130, 130)),
        (SATURATION, (100, 100, 200), (128, 128, 128), (111, 111, 111)),
        (SATURATION, (90, 90, 90), (255, 0, 0), (90, 90, 90)),
        (SATURATION, (200, 100, 100), (50, 0, 0), (165, 115, 115)),
        (HUE, (200, 100, 100), (128, 128, 128), (130, 130, 130)),
        (HUE, (200, 100, 100), (40, 40, 90), (119, 119, 219)),
    ],
)
def test_hue_and_saturation_where_channels_tie(mode, back, source, due):
    [pixel] = drawn(layer("a"), layer("b", blend=mode), dot(0, (*back, 255)), dot(1, (*source, 255)))
    assert pixel[:3] == pytest.approx(due, abs=1)


def test_file_of_an_old_version_is_blended_as_that_version_did():
    chunks = layer("a"), layer("b", blend=SATURATION), dot(0, (200, 100, 100, 255)), dot(1, (128, 128, 128, 255))
    old, new = aseprite.old_palette([RED]), aseprite.palette([RED])
    assert drawn(new, old, *chunks)[0][:3] == pytest.approx((71, 171, 71), abs=1)
    assert drawn(old, *chunks) == drawn(new, *chunks) == drawn(*chunks)


def test_linked_cel_has_its_own_position_and_opacity():
    frames = [(100, [layer("a"), dot(0, RED)]), (100, [aseprite.linked_cel(0, 0, at=(1, 0), opacity=128)])]
    write("art/a.aseprite", aseprite.document((2, 1), frames))
    assert [list(frame.getdata()) for frame in loaded()["a"]] == [[RED, CLEAR], [CLEAR, (255, 0, 0, 128)]]


@pytest.mark.parametrize(
    ("ratio", "rules"), [((2, 1), ["partly-read"]), ((1, 2), ["partly-read"]), ((2, 2), []), ((0, 1), [])]
)
def test_pixels_that_are_not_square_are_reported(ratio, rules):
    write("art/a.aseprite", aseprite.document((1, 1), [(100, [layer("a"), dot(0, RED)])], pixel_ratio=ratio))
    assert celmill("build art").rules == rules


def write_frames(count, *chunks):
    write("art/a.aseprite", aseprite.document((1, 1), [(100, [layer("a"), *chunks])] + [(100, [])] * (count - 1)))


def outer_played():
    outer = inspect()["a"]["animations"]["outer"]
    return "".join(map(str, outer["frames"])), outer["mode"]


@pytest.mark.parametrize(
    ("outer", "inner", "frames", "mode"),
    [
        ((0, 3, FORWARD, 0), [(1, 2, FORWARD, 3)], "01212123", "loop"),
        ((0, 3, FORWARD, 2), [(1, 2, REVERSE, 0)], "02130213", "once"),
        ((0, 4, FORWARD, 0), [(1, 3, PINGPONG, 0)], "0123214", "loop"),
        ((0, 2, FORWARD, 0), [(1, 1, FORWARD, 3)], "01112", "loop"),
        ((0, 4, PINGPONG, 2), [(1, 3, REVERSE, 2)], "032132141231230", "once"),
        ((0, 4, PINGPONG, 0), [(1, 2, FORWARD, 2)], "012123432121", "loop"),
        ((1, 5, PINGPONG_REVERSE, 2), [(3, 5, PINGPONG, 2)], "5434521234543", "once"),
        ((1, 5, REVERSE, 0), [(3, 5, PINGPONG_REVERSE, 2)], "3454321", "loop"),
        ((0, 5, FORWARD, 0), [(1, 4, FORWARD, 2), (2, 3, REVERSE, 2)], "01323241323245", "loop"),
        ((0, 5, FORWARD, 0), [(1, 3, FORWARD, 2), (2, 4, FORWARD, 2)], "01231232342345", "loop"),
        ((0, 2, PINGPONG, 0), [(1, 2, FORWARD, 0)], "012", "pingpong"),
        ((0, 2, FORWARD, 0), [(0, 2, REVERSE, 0)], "012", "loop"),
        ((0, 2, FORWARD, 0), [(1, 3, FORWARD, 2)], "012", "loop"),
        ((0, 2, 7, 0), [], "012", "loop"),
    ],
)
def test_tags_within_a_tag(outer, inner, frames, mode):
    write_frames(6, aseprite.tags(("outer", *outer), *(("inner", *each) for each in inner)))
    assert outer_played() == (frames, mode)


def test_tags_within_a_tag_of_an_exported_sheet():
    save("art/a.png", sheet(blobs(4)))
    frames = [{"filename": str(i), "frame": {"x": 8 * i, "y": 0, "w": 8, "h": 8}, "duration": 100} for i in range(4)]
    tags = [{"name": "outer", "from": 0, "to": 3}, {"name": "inner", "from": 1, "to": 2, "repeat": "2"}]
    write("art/a.json", {"frames": frames, "meta": {"image": "a.png", "frameTags": tags}})
    assert outer_played() == ("012123", "loop")


@pytest.mark.parametrize(("holds", "frames"), [([1, 1, 1, 2], "0123"), ([1, 1, 1, 1, 1, 2], "012123")])
def test_holds_may_count_a_tag_with_or_without_those_inside(holds, frames):
    write_frames(4, aseprite.tags(("outer", 0, 3, FORWARD, 0), ("inner", 1, 2, FORWARD, 2)))
    write("celmill.json", {"sprites": {"a": {"animations": {"outer": {"holds": holds}}}}})
    assert outer_played() == (frames, "loop")


def test_uncounted_tag_at_the_turn_of_a_pingpong_is_noted():
    write_frames(3, aseprite.tags(("outer", 0, 2, PINGPONG, 0), ("inner", 1, 2, REVERSE, 0)))
    assert outer_played() == ("012", "pingpong")
    assert "'outer' is read as a plain ping-pong" in celmill("inspect art").stderr


@pytest.mark.parametrize("inner", [[("inner", 1, 2, FORWARD, 65535)], [("inner", 1, 2, FORWARD, 2)] * 100])
def test_repeats_past_the_limit_are_reported(inner):
    write_frames(4, aseprite.tags(("outer", 0, 3, FORWARD, 0), *inner))
    assert outer_played() == ("0123", "loop")
    assert "warning: 'outer' is read without the tags inside it" in celmill("inspect art").stderr
