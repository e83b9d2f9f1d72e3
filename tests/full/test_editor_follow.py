"""Changing a cut under animations, in Chromium."""

from PIL import Image
from support.art import save
from support.browser import in_browser
from support.editor import Editor
from support.tool import read_json, write


def test_an_animation_down_a_column_of_islands_follows_its_pictures() -> None:
    picture = Image.new("RGBA", (40, 48))
    for left, top in [(2, 2), (22, 2), (4, 18), (22, 18), (4, 34), (24, 34)]:
        picture.paste("orange", (left, top, left + 10, top + 10))
    save("art/hero.png", picture)
    write("celmill.json", {"art": ["art"], "sprites": {"hero": {"cell": "islands", "island-gap": 0}}})
    apart, banners = ("click", "label:has-text('Each is a sprite')"), ("texts", ".banner span")
    with Editor() as editor:
        steps = [
            *[("open", editor.address), ("button", "Animate"), ("drag", [7, 7], [9, 39]), ("type", "walk")],
            *[("press", "Enter"), ("button", "Cut"), ("point", [27, 7]), ("button", "Remove"), banners],
            *[
                apart,
                banners,
                apart,
                banners,
                ("point", [9, 23]),
                ("button", "Remove"),
                banners,
            ],
            *[("click", ".banner button:has-text('Undo')"), banners, ("press", "Control+s")],
        ]
        assert in_browser("editor.js", steps) == [
            [],
            ["'walk' is removed: an animation cannot play several sprites."],
            [],
            ["'walk' lost 1 frame that the cut leaves out."],
            [],
        ]
    assert read_json("celmill.json")["sprites"]["hero"]["animations"] == {"walk": [0, 1, 3]}
