"""The editor's messages, and input that comes faster than its answers, in Chromium."""

import re

import pytest
from PIL import Image
from support.art import blobs, save, sheet
from support.browser import in_browser, not_in_firefox
from support.editor import Editor
from support.tool import ROOT, read_json, write

LITERAL = r'"((?:[^"\\\n]|\\.)*)"'
TOKEN = re.compile(rf"""//.*|R"\(([^\n]*?)\)"|(?:{LITERAL}\s*)+|'(?:[^'\\]|\\.)'""")
LAYERS = "atlas base config detect device editor export image import load plan pipeline qa/rules sprite"
# These are about the command line itself, which the editor has already started from, or are for another program.
NOT_SHOWN = re.compile(r"--project|'celmill (build art|slice|inspect' lists|print context)|^export it with --")


def on_page(*steps, link=""):
    with Editor() as editor:
        return in_browser("editor.js", [("open", editor.address + link), *steps])


def project(*names, **keys):
    for name in names:
        save(f"art/{name}.png", sheet(blobs(4, (16, 16)), 4))
    write("celmill.json", {"art": ["art"], **keys})


@pytest.fixture
def hero():
    section = {"cell": "16x16", "threshold": 40, "animations": {"walk": [0, 1], "jump": [2, 3]}}
    project("hero", sprites={"hero": section})


def saved(name="hero"):
    return read_json("celmill.json")["sprites"][name]


def texts_for_the_terminal():
    """Every string of the library that names a flag or a command."""
    sources = [path for layer in LAYERS.split() for path in (ROOT / "lib/celmill" / layer).rglob("*.cpp")]
    for path in [*sources, ROOT / "lib/celmill/qa/export_slips.cpp"]:
        for token in TOKEN.finditer(path.read_text(encoding="utf-8")):
            text = token[1] or ("".join(re.findall(LITERAL, token[0])) if token[0][0] == '"' else "")
            if re.search(r"(^| )--[a-z]|'celmill | -o\b|run celmill", text) and not NOT_SHOWN.search(text):
                yield text.replace("{}", "8")


def test_no_message_or_hint_names_a_flag_or_a_command(hero):
    said = list(texts_for_the_terminal())
    [worded] = on_page(("worded", said))
    assert len(said) > 120
    assert [text for text in worded if re.search(r"(^| )--?[a-z]|'celmill |run celmill|\[\]|\[:", text)] == []


def test_a_setting_is_named_by_its_label_or_as_a_key_and_names_are_left_alone(hero):
    expected = {
        "try --ink dark or a lower --threshold; 'celmill preview --oled' shows the result": (
            "try [Ink: dark] or a lower [Threshold]; [the Device tab] shows the result"
        ),
        "use --cell 8x8 --margin 1,2, or --cell whole": "use [Cell: 8x8] [Margin: 1,2], or [Whole]",
        "--crop shrinks it; --colors 16 halves it": "[Crop] shrinks it; [Colours: 16] halves it",
        "leave it out with --exclude": 'leave it out with "exclude" in celmill.json',
        "try --edges on, or --max-size 64": 'try "edges": "on" in celmill.json, or "max-size": 64',
        "the sprite's name 'a --fit <b>' is odd; use --to header": (
            "the sprite's name 'a --fit <b>' is odd; use [Formats: header]"
        ),
        "export it with --split-tags": "export it with --split-tags",
        'line 9: "sprites.hero.animations.walk.fps": it is 0': "[Rate]: it is 0",
        '"sprites.a.rects", on line 7 of celmill.json, has 9': '"sprites.a.rects" in celmill.json has 9',
    }
    assert on_page(("worded", list(expected))) == [list(expected.values())]


def test_a_hint_leads_to_the_field_of_its_own_sprite():
    save("art/wide.png", Image.new("RGBA", (21, 16), "orange"))
    project("hero", sprites={"*": {"cell": "16x16"}})
    focused = ("texts", ".line:focus-within > span")
    assert on_page(
        *[("click", ".row[title=wide]"), ("click", "#findings a:text-is('Spacing')"), focused],
        *[("click", ".row[title=hero]"), ("click", "#build-tab"), ("click", "#build")],
        *[("click", "#general a:text-is('Cell')"), ("texts", "#title"), focused],
    ) == [["Spacing"], ["wide"], ["Cell"]]


def test_what_is_refused_is_told_by_the_name_of_its_field(hero):
    [pivot], [rate], [formats], ticked = on_page(
        *[("press", "p"), ("fill", "pivot", "feet"), ("texts", "#toast")],
        *[("button", "Animate"), ("fill", "Rate", ""), ("texts", "#toast")],
        *[("click", "#build-tab"), ("click", "#formats :checked"), ("texts", "#toast")],
        ("texts", "#formats label:has(:checked)"),
    )
    assert pivot.startswith("Pivot: 'feet' is not") and rate.startswith("Rate: ")
    assert (formats, ticked) == ("A build needs a format: tick another, and then untick atlas", ["atlas"])


def test_a_setting_for_all_sprites_stays_and_names_what_the_sprite_keeps(hero):
    slider, note, gone = on_page(
        *[("press", "d"), ("button", "All sprites"), ("fill", "Threshold slider", 200), ("press", "Escape")],
        *[("value", "Threshold slider"), ("texts", "#kept p"), ("click", "#kept button"), ("texts", "#kept p")],
        ("button", "Save"),
    )
    assert (slider, note, gone) == ("200", ["hero keeps its own Threshold: 40."], [])
    assert read_json("celmill.json")["threshold"] == 200 and "threshold" not in saved()


@not_in_firefox("sends a double click as two single ones")
def test_a_double_click_is_one_answer():
    project("ant", "bee", sprites={name: {"cell": "16x16", "unconfirmed": True} for name in ["ant", "bee"]})
    on_page(("twice", ".choice"), ("button", "Save"))
    assert ["unconfirmed" in saved(name) for name in ["ant", "bee"]] == [False, True]


def test_what_is_typed_and_clicked_before_the_answer_comes_counts(hero):
    def typed(label, text):
        return [("click", f'[aria-label="{label}"]'), ("press", "Control+a"), ("type", text)]

    jump = ("click", "#animations :text-is('jump')")
    chosen = ("texts", "#animations [aria-pressed=true]")
    after_rate, after_name, tab = on_page(
        *[("hastily", *typed("Rate", "25"), jump), chosen, ("press", "PageUp")],
        *[("hastily", *typed("Rate", "30"), *typed("Animation name", "run"), jump), chosen],
        ("hastily", ("drag", [8, 8], [40, 8]), ("type", "dab"), ("press", "Enter")),
        *[("drag", [24, 8], [56, 8]), ("type", "cap"), ("press", "Enter")],
        *[("texts", "#toolbar [aria-pressed=true]"), ("button", "Save")],
        link="#sprite=hero&animation=walk&tab=animate",
    )
    assert (after_rate, after_name, tab) == (["jump"], ["jump"], ["Animate"])
    assert saved()["animations"] == {"run": {"frames": [0, 1], "fps": 30}, "jump": [2, 3], "dab": "0-2", "cap": "1-3"}
