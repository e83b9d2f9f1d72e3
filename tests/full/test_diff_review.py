"""What a reviewer gets from diff: the page in Chromium, the Markdown in GitHub's renderer, and the recipe in git."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from support.art import blob, blobs, pixels, save, save_series
from support.browser import from_url, in_chromium
from support.tool import ROOT, SAMPLES, WITH_TOOL, celmill, run, write

ODD = "a|b *c* _d_ `e` [f](g) <img src=x onerror=fail()> &amp; ~h~ $i$"


def on_page(*steps, status=1):
    celmill("diff old new -o page.html", status=status)
    return in_chromium("preview.js", steps)


def rendered_rows(path):
    html = run("cmark-gfm --unsafe -e table -e strikethrough -e autolink", path).stdout
    rows = ET.fromstring(f"<body>{html.replace('<br>', '; ')}</body>").findall(".//tbody/tr")
    return [[cell.text for cell in row] for row in rows]


def test_page_plays_each_side_with_its_own_timing_and_marks_the_changed_pixels():
    old = save_series("old/a", blobs(4))
    new = [frame.copy() for frame in old]
    new[2].putpixel((0, 7), (1, 2, 3, 255))
    save_series("new/a", new)
    write("old/celmill.json", {"fps": 5})
    write("new/celmill.json", {"fps": 10})
    views = [("picture", f"#{name}-view") for name in ("before", "after", "marks")]
    changes, before, after, marks, frames, *sizes = on_page(
        *[("texts", "#changes button"), ("click", "#changes button"), ("reload",), *views],
        *[("fill", "#time", 399), ("frames", ".stage canvas"), ("boxes", ".stage canvas")],
        *[("size", 390, 750), ("boxes", ".stage canvas, #pause, #frame")],
    )
    assert changes == ["1 pixel changed in frame 2", "timing changed from 5 fps to 10 fps"]
    assert [pixels(from_url(url)) for url in (before, after)] == [pixels(old[1]), pixels(new[2])]
    assert np.argwhere(np.array(from_url(marks))[..., :3].max(axis=2) > 160).tolist() == [[7, 0]]
    assert frames == [1, 3, 3]
    assert len({box["top"] for box in sizes[0]}) == 1
    assert all(box["right"] <= 390 and box["bottom"] <= 750 for box in sizes[1])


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
    assert in_chromium("preview.js", [*steps, ("press", "ArrowDown"), ("texts", "#gone")]) == [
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
