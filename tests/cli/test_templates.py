"""Templates write any text from an atlas, and a mistake in one is an error with its line."""

import csv
import json
import runpy
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from PIL import Image
from support.art import all_pixels, blobs, loaded, save_series
from support.tool import CELMILL, ROOT, celmill, frames_at, read_json, run, tree, write

ODD = "é <&\"']]>\\n */ ??/ ${x} `{{ a---b-"
SCHEMA = read_json(ROOT / "schemas/template.schema.json")
BUILT_IN = {"love": "lua", "css": "css", "sparrow": "xml", "c-rects": "h"}


@pytest.fixture(autouse=True)
def art(own_folder):
    animations = {
        "sway": {"frames": "0-2", "holds": [1, 2, 1], "fps": 7.5, "mode": "pingpong", "events": {"1": "step"}},
        ODD: {"frames": [3, 0], "mode": "once"},
    }
    hero = {"animations": animations, "pivot": "2,9", "boxes": {"hit": [1, 2, 3, 4]}}
    write("celmill.json", {"art": "art", "allow": "format-limit", "sprites": {"hero": hero}})
    return save_series("art/hero", blobs(5, (8, 12)))


def rendered(text, extension="txt", flags=""):
    write(f"t.{extension}.mustache", text)
    celmill(f"build --template t.{extension}.mustache {flags}")
    return Path(f"out/t/hero.{extension}").read_text()


def context(flags=""):
    return json.loads(celmill(f"print context {flags}").stdout)


def test_a_template_writes_its_folder_with_the_pages_and_nothing_else(art):
    text = (
        "{{! a comment }}\n[\n{{#sprites}}\n  {{#frames}}\n"
        "  [{{x}}, {{y}}, {{right}}, {{bottom}}]{{^last}},{{/last}}\n  {{/frames}}\n"
        "  {{#premultiplied}}\n  never\n  {{/premultiplied}}\n{{/sprites}}\n]\n"
    )
    made = rendered(text, "json", "--padding 1")
    assert len(made.splitlines()) == 7
    assert set(tree("out")) == {"t/hero.json", "t/hero.png"}
    assert all_pixels(Image.open("out/t/hero.png").crop(box) for box in json.loads(made)) == all_pixels(art)
    write("t.anims.txt.mustache", "{{=<% %>=}}{{<%name%>}}")
    celmill("build --template t.json.mustache --template t.anims.txt.mustache --to atlas")
    assert set(tree("out")) == {"hero.json", "hero.png", "t/hero.json", "t/hero.anims.txt", "t/hero.png"}
    assert Path("out/t/hero.anims.txt").read_text() == "{{hero}}"


def tags_and_text(value):
    """A template that names everything in `value`, and what it must give. A list stands for its first item."""
    if isinstance(value, dict):
        parts = [(name, *tags_and_text(each)) for name, each in value.items() if each != []]
        return "".join(
            f"{{{{#{name}}}}}{tags}{{{{/{name}}}}}" if tags else f"{{{{&{name}}}}};" for name, tags, _ in parts
        ), [each for _, _, shown in parts for each in shown]
    if isinstance(value, list):
        tags, shown = tags_and_text(value[0])
        return f"{{{{#first}}}}{tags}{{{{/first}}}}", shown
    return "", [value]


def test_the_printed_context_follows_its_schema_and_a_template_can_use_all_of_it():
    save_series("art/hero_normal", blobs(5, (8, 12)))
    seen = context("--trim --companions normal")
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    jsonschema.validate(seen, SCHEMA)
    assert json.loads(celmill("print context-schema").stdout) == SCHEMA
    tags, values = tags_and_text(seen)
    made = rendered(tags, flags="--trim --companions normal").split(";")[:-1]
    assert len(values) > 150
    for text, value in zip(made, values, strict=True):
        assert text == value if isinstance(value, str) else json.loads(text) == pytest.approx(value)


def test_the_context_agrees_with_the_atlas_json_and_the_timeline():
    flags = "--pack tight --trim --pot"
    celmill(f"build {flags}")
    atlas, [hero] = read_json("out/hero.json"), context(flags)["sprites"]
    w, h = atlas["pages"][0]["w"], atlas["pages"][0]["h"]
    for frame, rect in zip(hero["frames"], atlas["sprites"]["hero"]["frames"], strict=True):
        assert {key: frame[key] for key in rect} == rect
        assert (frame["u0"] * w, frame["v1"] * h) == (rect["x"], rect["y"] + rect["h"])
        assert frame["y_from_bottom"] == frame["v1_from_bottom"] * h == h - rect["y"] - rect["h"]
    assert (hero["pivot"]["u"], hero["pivot"]["v"], hero["pivot"]["y_from_bottom"]) == (0.25, 0.75, 3)
    sway = hero["animations"][0]
    assert [step["frame"] for step in sway["steps"]] == [0, 1, 1, 2, 1, 1]
    assert [[event["name"] for event in entry["events"]] for entry in sway["entries"]] == [[], ["step"], [], ["step"]]
    for ms_of in (lambda entry: entry["start_ms"], lambda entry: entry["start_ms"] + entry["duration_ms"] - 1):
        assert frames_at(map(ms_of, sway["entries"]), "celmill.json")["hero", "sway"] == [0, 1, 2, 1]


def printed_by_c(path):
    run("gcc -std=c99 -Wall -Werror -o program", path)
    return run("./program").stdout


@pytest.mark.parametrize(
    ("extension", "text", "read"),
    [
        ("json", '"@"', lambda path: read_json(path)),
        ("jsx", '"@"', lambda path: read_json(path)),
        ("py", "name = '@'", lambda path: runpy.run_path(path)["name"]),
        ("xml", '<a b="@"><!--@--></a>', lambda path: ElementTree.parse(path).getroot().get("b")),
        ("csv", '"@"', lambda path: next(csv.reader([Path(path).read_text()]))[0]),
        ("c", '#include <stdio.h>\n/* @ */ // @\nint main(void) { fputs("@", stdout); }', printed_by_c),
    ],
    ids=["json", "jsx", "py", "xml", "csv", "c"],
)
def test_a_name_stays_text(extension, text, read):
    rendered(
        text.replace("@", "{{#sprites}}{{#animations}}{{#last}}{{name}}{{/last}}{{/animations}}{{/sprites}}"), extension
    )
    assert read(f"out/t/hero.{extension}") == ODD


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a"])
def test_a_name_is_no_formula_in_a_table(name):
    write("celmill.json", {"art": "art", "sprites": {"hero": {"animations": {name: {"frames": [0]}}}}})
    assert rendered('{{#sprites}}{{#animations}}"{{name}}"{{/animations}}{{/sprites}}', "csv") == f'"\'{name}"'


def test_a_name_that_needs_escaping_in_an_unknown_language_is_an_error():
    text = "{{#sprites}}{{#animations}}{{#last}}@{{/last}}{{/animations}}{{/sprites}}"
    assert rendered(text.replace("@", "{{{name}}}"), "sh") == rendered(text.replace("@", "{{name}}")) == ODD
    assert rendered("{{name}}", "sh") == "hero"
    write("t.sh.mustache", text.replace("@", "{{name}}"))
    result = celmill("build --template t.sh.mustache", status=1)
    assert result.rules == ["bad-template"] and "{{{name}}}" in result.stderr


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("a\n{{#sprites}}\n{{nme}}\n{{/sprites}}", 3, "did you mean name?"),
        ("{{#premultiplied}}\n{{frames}}{{/premultiplied}}", 2, "no 'frames' here"),
        ("{{#sprites}}\r\n\r\n{{pivot.z}}{{/sprites}}", 3, "no 'z' here"),
        ("\n{{sprites}}", 2, "{{#sprites}}"),
        ("{{}}", 1, "no '' here"),
        ("\n\n{{#sprites}}\n", 3, "unclosed section"),
        ("{{#sprites}}\n{{/pages}}", 1, "unclosed section"),
        ("\n{{/sprites}}", 2, "unopened section"),
        ("\n{{name", 2, "unclosed tag"),
        ("{{! a\nb }}\n{{=<%=}}", 3, "delimiter"),
        ("\n{{> celmill.json}}", 2, "reads no other file"),
        ("{{#sprites}}" * 40 + "{{/sprites}}" * 40, 1, "deep"),
    ],
    ids=range(12),
)
def test_a_mistake_is_an_error_with_its_line(text, line, said):
    write("t.txt.mustache", text)
    result = celmill("build --template t.txt.mustache", status=1)
    assert result.rules == ["bad-template"]
    assert result.stderr.startswith(f"t.txt.mustache:{line}: error") and said in result.stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a\n \t{{#sprites}} \n {{ name }}\n{{! two\nlines }}\n  {{/sprites}}", "a\n hero\n"),
        (" {{#sprites}}{{/sprites}}\n {{&name}}\n", " \n hero\n"),
        ("{{#sprites}}a\n{{/sprites}} b\n", "a\n b\n"),
        ("{{=<% %>=}}\n{{<%name%>}}<%={{ }}=%>{{{name}}}}", "{{hero}}hero}"),
        ("# " * 2_000, "# " * 2_000),
    ],
    ids=["lone-tags", "two-tags", "tags-beside-text", "delimiters", "many-hashes"],
)
def test_text_around_tags(text, written):
    write("t.txt.mustache", text)
    celmill("build --template t.txt.mustache")
    assert Path("out/t/hero.txt").read_text() == written


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("t.mustache", "", "bad-template"),
        ("...txt.mustache", "", "bad-template"),
        ("t.png.mustache", "", "name-clash"),
        ("t.txt.mustache", "x" * 70_000, "limit"),
        ("t.txt.mustache", "{{#sprites}}" * 5_000, "bad-template"),
        (
            "t.txt.mustache",
            "{{#sprites}}" + "{{#frames}}" * 9 + "x" * 60_000 + "{{/frames}}" * 9 + "{{/sprites}}",
            "limit",
        ),
        ("t.txt.mustache", "{{#sprites}}" + "{{#frames}}" * 30 + "{{/frames}}" * 30 + "{{/sprites}}", "limit"),
    ],
    ids=["no-extension", "dots", "page", "long", "sections", "output", "steps"],
)
def test_it_is_refused(name, text, rule):
    write(name, text)
    assert celmill(f"build --template {name}", status=1).rules == [rule]
    assert not Path("out").exists()


def test_it_is_an_input_beside_the_project_file_and_may_lie_among_the_art():
    write("game/celmill.json", {"art": "../art", "template": "../art/t.json.mustache", "depfile": "s.d"})
    for word in ("one", "two"):
        write("art/t.json.mustache", '{"frames": {"' + word + '": {{sprite_count}} }')
        celmill("build --project game/celmill.json -o out --strict")
        assert Path("out/t/hero.json").read_text() == '{"frames": {"' + word + '": 1 }'
    assert "art/t.json.mustache" in Path("game/s.d").read_text()


def test_watch_outlives_a_missing_and_a_broken_template():
    def wait_for(path, text):
        for _ in range(1200):
            if Path(path).exists() and text in Path(path).read_text():
                return
            time.sleep(0.05)
        pytest.fail(f"{path} never had {text}")

    with Path("log").open("w") as log:
        process = subprocess.Popen([CELMILL, "build", "--watch", "--template", "t.txt.mustache"], stderr=log)
    try:
        wait_for("log", "watching")
        write("t.txt.mustache", "{{nme}}")
        wait_for("log", "bad-template")
        write("t.txt.mustache", "{{name}}")
        wait_for("out/t/hero.txt", "hero")
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_a_copy_of_a_built_in_template_writes_the_same():
    flags = "--max-size 16 --variants 1,0.5 --extrude 0"
    celmill(f"build -o ours --to {','.join(BUILT_IN)} {flags}")
    for name, extension in BUILT_IN.items():
        write(f"{name}.{extension}.mustache", celmill(f"print template {name}").stdout)
        flags += f" --template {name}.{extension}.mustache"
    celmill(f"build {flags}")
    assert tree("out") == tree("ours")
    assert {"sparrow/hero.1.xml", "love/hero@0.5x.lua", "c-rects/celmill.h"} <= set(tree("out"))


def test_names_that_make_one_identifier_clash():
    save_series("art/a-b", blobs(2))
    save_series("art/a+b", blobs(2))
    assert celmill("build --to c-rects", status=1).rules == ["name-clash"]


def test_sparrow_is_read_back(art):
    Path("celmill.json").unlink()
    celmill("build art --to sparrow --pack tight --trim")
    [frames] = loaded("out/sparrow/hero.xml --strict").values()
    assert all_pixels(frames) == all_pixels(art)
