"""The .atlas of libGDX and Spine, as art."""

import random

import pytest
from PIL import Image
from support.art import (
    BLUE,
    GREEN,
    RED,
    all_pixels,
    blobs,
    from_rows,
    loaded,
    pixels,
    save,
    save_series,
    sheet,
    speckled,
)
from support.geometry import geometry
from support.tool import celmill, shapes, write

OLD_PAGE = "\npage.png\nsize: 32,8\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n"


def old_region(name, x, index=-1):
    return f"{name}\n  rotate: false\n  xy: {x}, 0\n  size: 8, 8\n  orig: 8, 8\n  offset: 0, 0\n  index: {index}\n"


def new_region(name, x, index=None):
    return f"{name}\nbounds:{x},0,8,8\n" + ("" if index is None else f"index:{index}\n")


@pytest.mark.parametrize(
    ("page", "region"),
    [(OLD_PAGE, old_region), ("page.png\nsize:32,8\n", new_region), ("packer: x\npage.png\n", new_region)],
)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", " \r\n"), ("utf-16", "\r\n")])
def test_regions_of_one_name_play_in_index_order(page, region, encoding, line_end):
    frames = blobs(4)
    save("art/page.png", sheet(frames))
    text = page + region("run", 0, 10) + region("idle", 8) + region("run", 16, 8) + region("run", 24, 9)
    write("art/hero.atlas", text.replace("\n", line_end).encode(encoding))
    assert {name: all_pixels(each) for name, each in loaded("art --strict").items()} == {
        "hero/idle": all_pixels([frames[1]]),
        "hero/run": all_pixels([frames[2], frames[3], frames[0]]),
    }


def test_animation_runs_over_pages_and_a_missing_index_is_noted():
    frames = [save(f"art/page{number}.png", frame) for number, frame in enumerate(blobs(2))]
    write("art/a.atlas", f"page0.png\n{new_region('run', 0, 2)}\n\npage1.png\n{new_region('run', 0, 0)}")
    assert all_pixels(loaded()["a/run"]) == all_pixels(frames[::-1])
    assert "'run' has no index 1 [frame-gap]" in celmill("build art").stderr


def test_regions_with_no_index_are_read_as_files_unless_their_name_is_taken():
    save("art/page.png", sheet(blobs(4)))
    rows = [("walk1", 0), ("walk2", 8), ("run", 0, 0), ("run", 8, 1), ("run1", 16), ("run2", 24)]
    write("art/a.atlas", "page.png\n" + "".join(new_region(*row) for row in rows))
    assert shapes() == {"a/walk": (8, 8, 2), "a/run": (8, 8, 2), "a/run1": (8, 8, 1), "a/run2": (8, 8, 1)}


@pytest.mark.parametrize(("stated", "degrees"), [("false", 0), ("true", 90), ("90", 90), ("180", 180), ("270", 270)])
@pytest.mark.parametrize("place", ["bounds: 0,0,5,3\noffsets: 1,2,8,9", "xy: 0,0\nsize: 5,3\norig: 8,9\noffset: 1,2"])
def test_rotation_is_anticlockwise_and_the_offset_is_from_the_bottom(stated, degrees, place):
    art = speckled(random.Random(1), (5, 3), [RED, GREEN, BLUE])
    save("art/page.png", art.rotate(degrees, expand=True))
    write("art/a.atlas", f"page.png\nhead\nrotate: {stated}\n{place}\n")
    whole = Image.new("RGBA", (8, 9))
    whole.paste(art, (1, 4))
    assert all_pixels(loaded()["a/head"]) == [pixels(whole)]


def test_split_pad_and_origin_become_boxes_and_the_pivot():
    save("art/page.png", blobs(1)[0])
    write("art/a.atlas", "page.png\npanel\nbounds:0,0,8,8\nsplit:1,2,3,1\npad:-1,-1,2,2\norigin:3,1\n")
    panel = geometry()["a/panel"]
    assert panel["pivot"] == [3, 7]
    assert panel["boxes"] == {"slice": [0, 0, 8, 8], "slice.center": [1, 3, 5, 4], "slice.content": [1, 2, 5, 4]}


def test_premultiplied_alpha_is_undone():
    save("art/page.png", from_rows([[(51, 20, 0, 51)]]))
    write("art/a.atlas.txt", "page.png\n\tpma: true\ndot\n\tbounds: 0, 0, 1, 1\n")
    [[dot]] = loaded().values()
    assert dot.getpixel((0, 0)) == (255, 100, 0, 51)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("page.png\ntint:1\na\nbounds:0,0,8,8\nhand:1,2\n", "'hand', 'tint'"),
        ("page.png\na\nbounds:0,0,8,8\n\npage.png\npma:true\nb\nbounds:0,0,8,8\n", "'pma' of the first page"),
    ],
)
def test_what_is_not_kept_is_reported(text, said):
    save("art/page.png", blobs(1)[0])
    write("art/a.atlas", text)
    result = celmill("build art")
    assert result.rules == ["partly-read"]
    assert said in result.stderr


@pytest.mark.parametrize(
    ("regions", "said"),
    [
        ("", "no regions"),
        ("a\nxy: 0, 0\n", "line 7: the region 'a' has no 'bounds' or 'size'"),
        ("a\nbounds: 0, 0, 8\n", "line 8: 'bounds' must be 4 whole numbers"),
        ("a\nbounds: 0, 0, 8, 99999\n", "limit of 0 to 32768"),
        ("a\nbounds: 0, 0, 8, 8\nrotate: 45\n", "rotated by 45 degrees"),
        ("\na\nbounds: 0, 0, 8, 8\n", "a blank line starts a page"),
        ("a\nbounds: 4, 0, 8, 8\n", "lies outside page.png"),
    ],
)
def test_faulty_atlas_is_refused(regions, said):
    save("art/page.png", blobs(1)[0])
    write("art/a.atlas", OLD_PAGE + regions)
    result = celmill("build art", status=1)
    assert result.stderr.startswith("art/a.atlas: error: ")
    assert said in result.stderr


def test_notes_beside_a_picture_are_no_atlas():
    save("art/page.png", blobs(1)[0])
    write("art/page.txt", "page.png\nsize: 8, 8\nauthor: me\n")
    assert shapes() == {"page": (8, 8, 1)}


@pytest.mark.parametrize("flags", ["", "--pack tight --trim --padding 1 --extrude 1 --max-size 16"])
def test_own_export_reads_back(flags):
    frames = save_series("source/hero", blobs(5))
    celmill(f"build source -o made --to libgdx --frames 2,0,1 {flags}")
    assert {name: all_pixels(each) for name, each in loaded("made/libgdx").items()} == {
        "hero/hero": all_pixels([frames[2], frames[0], frames[1]]),
        "hero/hero/3": all_pixels([frames[3]]),
        "hero/hero/4": all_pixels([frames[4]]),
    }
