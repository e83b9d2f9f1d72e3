"""The editor's unsaved changes, beside other tabs and other programs."""

import pytest
from support.art import blobs, save, sheet
from support.browser import in_browser
from support.editor import Editor
from support.tool import read_json, write


@pytest.fixture(autouse=True)
def project():
    save("art/hero.png", sheet(blobs(4)))
    write("celmill.json", {"art": ["art"], "cell": "8x8"})


def test_each_tab_keeps_its_unsaved_changes():
    steps = [
        *[("a", "open"), ("b", "open"), ("a", "kind", "tiles"), ("b", "kind", "font"), ("a", "reload")],
        *[("b", "button", "Save"), ("a", "reload"), ("a", "close"), ("c", "open")],
    ]
    with Editor() as editor:
        kinds = in_browser("tabs.js", {"address": editor.address, "steps": steps})
    assert kinds[2:] == ["tiles", "font", "tiles", "font", "tiles", "tiles"]
    assert read_json("celmill.json")["sprites"] == {"hero": {"kind": "font"}}


def test_undoing_everything_takes_up_the_file_that_was_changed_elsewhere():
    theirs = '{"art": ["art"], "cell": "8x8", "fps": 3}'
    steps = [
        *[("choose", "kind", "tiles"), ("write", "celmill.json", theirs), ("until", ".banner", "changed elsewhere")],
        *[("click", "#undo"), ("until", "#summary", "3 fps"), ("texts", ".banner"), ("texts", "#save")],
    ]
    with Editor() as editor:
        assert in_browser("editor.js", [("open", editor.address), *steps]) == [[], ["Saved"]]
