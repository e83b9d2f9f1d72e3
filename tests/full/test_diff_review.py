"""What a reviewer gets from diff: the page in Chromium, the Markdown in GitHub's renderer, and the recipe in git."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from support.art import BLUE, RED, WHITE, blob, blobs, pixels, save, save_series, sheet
from support.browser import from_url, in_browser
from support.maps import layer, tileset, tmx
from support.tool import ROOT, SAMPLES, WITH_TOOL, celmill, run, write

ODD = "a|b *c* _d_ `e` [f](g) <img src=x onerror=fail()> &amp; ~h~ $i$"


def on_page(*steps, status=1):
    celmill("diff old new -o page.html", status=status)
    return in_browser("preview.js", steps)


def rendered_rows(path):
    html = run("cmark-gfm --unsafe -e table -e strikethrough -e autolink", path).stdout
    rows = ET.fromstring(f"<body>{html.replace('<br>', '; ')}</body>").findall(".//tbody/tr")
    return [[cell.text for cell in row] for row in rows]


def test_paused_page_shows_the_same_frame_of_both_sides_and_marks_the_changed_pixels():
    old = save_series("old/a", blobs(4))
    new = [frame.copy() for frame in old]
    new[2].putpixel((0, 7), (1, 2, 3, 255))
    save_series("new/a", new)
    write("old/celmill.json", {"fps": 5})
    write("new/celmill.json", {"fps": 10})
    views = [("picture", f"#{name}-view") for name in ("before", "after", "marks")]
    changes, before, after, marks, frames, *sizes = on_page(
        *[("texts", "#changes button"), ("click", "#changes button"), ("reload",), *views],
        *[("fill", "#time", 399), ("frames", "#stage canvas"), ("boxes", ".stage canvas")],
        *[("size", 390, 750), ("boxes", ".stage canvas, #pause, #frame")],
    )
    assert changes == ["1 pixel changed in frame 2" + "new/a_3.png", "timing changed from 5 fps to 10 fps"]
    assert [pixels(from_url(url)) for url in (before, after)] == [pixels(old[2]), pixels(new[2])]
    assert np.argwhere(np.array(from_url(marks))[..., :3].max(axis=2) > 160).tolist() == [[7, 0]]
    assert frames == [3, 3, 3]
    assert len({box["top"] for box in sizes[0]}) == 1
    assert all(box["right"] <= 390 and box["bottom"] <= 750 for box in sizes[1])


def test_playing_page_gives_each_side_its_own_timing():
    for side, fps in (("old", 1), ("new", 20)):
        save_series(f"{side}/a", blobs(60))
        write(f"{side}/celmill.json", {"fps": fps, "mode": "once"})
    steps = [("open", "#frame=57"), ("click", "#pause"), ("until", "#frame", "frame 59"), ("frames", "#stage canvas")]
    [(before, after, _)] = on_page(*steps)
    assert before < 30 and after == 59


def test_page_matches_frames_across_an_insertion_and_names_their_files():
    old = save_series("old/a", blobs(3))
    redrawn = old[2].copy()
    redrawn.putpixel((0, 7), (1, 2, 3, 255))
    save_series("new/a", [blob(9), *old[:2], redrawn])
    save("new/b.png", blob(20))
    captions = ("texts", "figcaption")
    added, changed, sides, found = on_page(
        *[("click", "#changes button"), captions, ("click", "#changes li:last-child button"), ("reload",), captions],
        *[("texts", "#sides dd"), ("fill", "#search", "a_4.png"), ("texts", ".card span")],
    )
    assert added == ["Before, none", "After, 0 added", "Changed"]
    assert changed == ["Before, 2", "After, 3", "Changed"]
    assert [text.split("; ")[1] for text in sides] == ["old/a_3.png", "new/a_4.png"]
    assert found == ["a"]


def test_page_shows_and_marks_a_removed_frame():
    old = save_series("old/a", blobs(4))
    save_series("new/a", [old[0], old[2]])
    press, caption = ("click", "#changes button"), ("texts", "figure.removed figcaption")
    first, second, picture = on_page(press, caption, press, ("reload",), caption, ("picture", "#before-view"))
    assert first + second == ["Before, 1 removed", "Before, 3 removed"]
    assert pixels(from_url(picture)) == pixels(old[3])


def areas_on(picture, areas, width):
    """In the pixels of a picture of that width."""
    zoom = picture["width"] / width
    return [
        [round(value / zoom) for value in (a["x"] - picture["x"], a["y"] - picture["y"], a["width"], a["height"])]
        for a in areas
    ]


def test_page_boxes_and_enlarges_each_small_change_in_a_large_frame():
    old = Image.new("RGBA", (600, 400), (9, 9, 9, 255))
    new = old.copy()
    new.paste(RED, (106, 52, 110, 56))
    new.paste(RED, (597, 398, 600, 400))
    save("old/a_600x400.png", old)
    save("new/a_600x400.png", new)
    close_up = ("picture", "#close-after-view")
    (picture, *areas), [shown], *close_ups = on_page(
        *[("boxes", "#marks-view, #marks .area"), ("boxes", "#close-after-view"), close_up],
        *[("click", "#marks .area:last-child"), close_up],
    )
    assert areas_on(picture, areas, 600) == [[106, 52, 4, 4], [597, 398, 3, 2]]
    assert [(np.array(from_url(url)) == RED).all(axis=2).sum() for url in close_ups] == [16, 6]
    assert shown["width"] == 8 * from_url(close_ups[0]).width


def test_page_and_picture_show_the_map_and_its_changed_cells():
    tiles = [Image.new("RGBA", (8, 8), colour) for colour in (RED, BLUE)]
    for side, changed in (("old", []), ("new", [(3, 2), (4, 2), (60, 30)])):
        save(f"{side}/tiles.png", sheet(tiles))
        rows = [[2 if (x, y) in [(1, 0), *changed] else 1 for x in range(80)] for y in range(40)]
        write(f"{side}/level.tmx", tmx((8, 8), tileset("tiles.png", (8, 8)), layer("Ground", rows)))
        write(f"{side}/celmill.json", {"art": ["level.tmx"]})
    changes, (picture, *areas) = on_page(("texts", "#changes button:enabled"), ("boxes", "#after-view, #after .area"))
    assert changes == ["3 cells changed in layer 'Ground'"]
    assert areas_on(picture, areas, 640) == [[24, 16, 16, 8], [480, 240, 8, 8]]
    celmill("diff old new -o a.png", status=1)
    picture = np.array(Image.open("a.png").convert("RGBA"))
    assert (picture == RED).all(axis=2).sum() > 2 * 150 * 80 and (picture == WHITE).all(axis=2).sum() > 40

    shutil.copy("old/level.tmx", "new")
    tiles[1].putpixel((0, 7), (1, 2, 3, 255))
    save("new/tiles.png", sheet(tiles))
    cards, (picture, *areas) = on_page(("texts", ".card span"), ("boxes", "#after-view, #after .area"))
    assert cards == ["level", "level (tiles)"] and areas_on(picture, areas, 640) == [[8, 7, 1, 1]]

    Path("new/level.tmx").rename("new/cave.tmx")
    save("new/tiles.png", sheet(blobs(2)))
    write("new/celmill.json", {"art": ["cave.tmx"]})
    reads = ("texts", "#changes button")
    assert on_page(reads, ("press", "ArrowDown"), reads) == [
        ["added, 1 frame of 640x320"],
        ["removed, 1 frame of 640x320"],
    ]
    celmill("diff old new -o b.png", status=1)


def test_page_lists_what_was_added_removed_and_never_played():
    save("old/gone.png", blob(10))
    save(f"new/{ODD}.png", blob(11))
    for side, last in (("old", 2), ("new", 12)):
        save_series(f"{side}/hero", [blob(0), blob(1), blob(last)])
        write(f"{side}/celmill.json", {"sprites": {"hero": {"animations": {"idle": {"frames": "0-1"}}}}})
    reads = ("texts", "#title, figcaption")
    assert on_page(
        *[("texts", "#totals, .badge"), reads, ("press", "ArrowDown"), reads, ("press", "ArrowDown"), reads],
        *[("back",), ("texts", "#title"), ("fill", "#search", "removed"), ("texts", ".card span")],
    ) == [
        ["1 sprite changed, 1 added, 1 removed", "added", "removed"],
        [ODD, "After, 0"],
        ["gone", "Before, 0"],
        ["hero unplayed frames", "Before, 2", "After, 2", "Changed"],
        ["gone"],
        ["gone"],
    ]
    shutil.rmtree("new")
    shutil.copytree("old", "new")
    assert on_page(("texts", "#totals, #title"), status=0) == [["no difference in 2 sprites"]]


@pytest.mark.parametrize(("command", "status"), [("diff old new", 1), ("preview new", 0)])
def test_link_to_what_is_gone_says_so(command, status):
    for name in "ab":
        save_series(f"old/{name}", blobs(3))
        save_series(f"new/{name}", blobs(4))
    celmill(f"{command} -o page.html", status=status)
    links = ["sprite=b&frame=9", "sprite=b&frame=3", "sprite=b&animation=run", "sprite=<i>c&frame=1"]
    steps = [step for link in links for step in (("open", f"#{link}"), ("texts", "#gone, #frame"))]
    assert in_browser("preview.js", [*steps, ("press", "ArrowDown"), ("texts", "#gone")]) == [
        ["The link is to frame 9, which this animation does not show.", "frame 0"],
        ["frame 3"],
        ["The link is to the animation “run”, which is not on this page.", "frame 0"],
        ["The link is to “<i>c”, which is not on this page.", "frame 0"],
        [],
    ]


def test_markdown_is_a_table_in_which_names_stay_text():
    save("old/plain.png", blob(0))
    save(f"new/{ODD}.png", blob(0))
    save(f"old/{ODD} too.png", blob(1))
    save("new/z.png", blob(1))
    celmill("diff old new -o a.md", status=1)
    assert rendered_rows("a.md") == [[ODD, "renamed from plain"], ["z", f"renamed from {ODD} too"]]


def test_manuals_recipe_reviews_a_branch_in_a_real_repository():
    section = (ROOT / "docs/qa.md").read_text().split("### Against a git revision")[1]
    recipe = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    summary = Path("summary.md").resolve()
    env = WITH_TOOL | {"GITHUB_STEP_SUMMARY": str(summary), "TMPDIR": str(Path.cwd()), "GIT_CONFIG_GLOBAL": "/dev/null"}
    env |= {f"GIT_{who}_{what}": "a@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}

    def shell(script, folder, status=0):
        return run("bash -ec", script, cwd=folder, env=env, status=status)

    shutil.copytree(SAMPLES / "art", "origin/art")
    shutil.copy(SAMPLES / "celmill.json", "origin")
    shell("git init -b main; git add .; git commit -m art; git clone . ../clone", "origin")
    shell("git rm art/flame.*; git commit -m 'later, and no part of the branch'", "origin")
    shell("git fetch; git switch -c edit", "clone")
    shell(recipe, "clone")
    assert "no difference in 5 sprites" in summary.read_text()

    edit = """git mv art/ball.png art/orb.png; sed -i '/"walk"/s/10, "mode"/12, "mode"/' celmill.json"""
    shell(f"{edit}; git commit -am edit", "clone")
    shell(recipe, "clone")
    rows = [["hero", "timing changed from 10 fps to 12 fps (walk)"], ["orb", "renamed from ball"]]
    assert rendered_rows(summary) == rows
    assert "renamed from ball" in Path("clone/review/art.html").read_text()
    assert len(shell("git worktree list", "clone").stdout.splitlines()) == 1

    write("clone/art/orb.png", "not a picture")
    assert "orb.png" in shell(recipe, "clone", status=1).stderr
