"""Writes docs/reference.md and its pictures: `./dev pictures`.

Commands and flags are read from the man page, and rules from the schema, as the tool prints them. The pictures are
decoded from the bytes that `build --to bin` writes.
"""

import contextlib
import itertools
import json
import math
import re
import tempfile
import textwrap
from pathlib import Path

from manual.rule_pictures import FAULTS, beside, card, enlarged, save_card, stacked, text, tile
from PIL import Image
from support.art import from_rows, save
from support.tool import ROOT, celmill

PAGE = ROOT / "docs/reference.md"
FOLDER = ROOT / "docs/reference"

# The rules that may be allowed, other than those of FAULTS, which have their entries in docs/rules.md.
MEANINGS = {
    "atlas-image": "an atlas names one picture, but another was read in its place",
    "blank-on-device": "no frame of a sprite shows anything on the device",
    "cell-guess": "detection is unsure of a sheet's cell",
    "compressed": "how much flash `--compress` saves",
    "format-limit": "an output format cannot hold something",
    "ignored-setting": "a setting has no effect in this build",
    "lit-background": "automatic ink lights a whole background",
    "partly-read": "part of a file cannot be read faithfully",
    "replaced": "a file in an output's place was moved to `.celmill-replaced/`",
    "rounded": "an output format can only approximate something",
    "short-cell": "a sheet's last column or row is a little short, and is padded",
    "split-animation": "an animation is spread over several pages",
    "unmatched-entry": "a section of the project file, or a line of a baseline, matches nothing",
    "unread-file": "a file that may be art cannot be read",
}

TEXT = """\
<!-- Written by `./dev pictures`. Edit tests/manual/reference.py, or the tool's tables. -->

# Reference

Every command, flag and rule. `celmill COMMAND --help` lists the flags that one command takes, with examples.

## Commands

{commands}

The exit status is {statuses}.

## Settings

Each is a flag, and a key of the same name in the [project file](project-file.md). `--project FILE` reads another file
than `celmill.json`.

{settings}

## Inks, dithers and outlines

Each picture starts with the art. The rest is what a 1-bit screen shows with that flag.

`--ink` chooses the lit pixels. With no flags, a colour figure is lit by contrast: the darker side of each line stays
unlit. No choice suits all art, so compare them with `celmill preview art --oled`.

![A figure with no flags and with each ink](reference/inks.png)

`--dither` shows shades as patterns, and suits large, shaded art.

![A shaded ball with each dither](reference/dithers.png)

A threshold loses the dark parts of a figure. `--outline` brings back their shape. `--edges on` also draws a line
between colours of one brightness.

![A figure by threshold alone, with an outline, with edges, and inverted](reference/outlines.png)

## Rules

A message ends with its rule in brackets. `--allow RULE` silences any in these two lists.

Faults in the art, each with a picture and its fix in [Rules](rules.md):

{faults}

Warnings and notes about reading and writing:

{meanings}

These cannot be allowed. Each is an error, though a build prints `stale` as a note:

{errors}
"""


def wrapped(line, indent=""):
    return textwrap.fill(line, 120, subsequent_indent=indent, break_on_hyphens=False)


def codes(names):
    return ", ".join(f"`{name}`" for name in names)


def item(term, description, indent=""):
    return wrapped(f"{indent}- `{term}`: {description}", indent + "  ")


def man_sections():
    """The text under each heading of the man page, without roff's escapes."""
    page = celmill("print man").stdout.replace("\\-", "-").replace("\\(aq", "'")
    return dict(re.findall(r"^\.SH (.*)\n((?:(?!\.SH ).*\n)*)", re.sub(r"\\(&|f[BR])", "", page), re.MULTILINE))


def subsections(section):
    return re.findall(r"^\.SS (.*)\n((?:(?!\.SS ).*\n)*)", section, re.MULTILINE)


def flag_items(section, indent=""):
    items = []
    for flag, description in re.findall(r"^\.TP\n(.*)\n(.*)", section, re.MULTILINE):
        words, choices = re.fullmatch(r"(.*?)(?:: ([\w-]+(?:, [\w-]+)+))?", description).groups()
        words = re.sub(
            r"'([^' ]+)'(?!\w)|(--[a-z-]+(?: [a-z]+)?|\S*\{\S*)", lambda found: f"`{found[1] or found[2]}`", words
        )
        if flag.startswith("--allow "):
            words = words.replace("a rule", "a [rule](#rules)")
        elif choices:
            words += ": " + codes(choices.split(", "))
        items.append(item(flag, words, indent))
    return items


def page():
    man = man_sections()
    commands = [
        line
        for usage, body in subsections(man["COMMANDS"])
        for line in (item(usage, body.splitlines()[0]), *flag_items(body, "  "))
    ]
    settings = ["\n".join([f"### {topic}\n", *flag_items(body)]) for topic, body in subsections(man["SETTINGS"])]
    allowed = json.loads(celmill("print schema").stdout)["$defs"]["allow"]["items"]["enum"]
    # The tool prints no list of the rules that cannot be allowed.
    every_rule = re.findall(r'RuleRow\{Rule::\w+, "(.+?)"', (ROOT / "lib/celmill/base/diagnostic.cpp").read_text())
    assert set(allowed) < set(every_rule)
    return TEXT.format(
        commands="\n".join(commands),
        statuses=re.sub(r"(\d) ", r"\1 for ", man["EXIT STATUS"].strip()).replace("for fine", "if all is well"),
        settings="\n\n".join(settings),
        faults=wrapped(", ".join(f"[`{rule}`](rules.md#{rule})" for rule in allowed if rule in FAULTS)),
        meanings="\n".join(item(rule, MEANINGS[rule]) for rule in allowed if rule not in FAULTS),
        errors=wrapped(codes(rule for rule in every_rule if rule not in allowed)),
    )


def walker():
    """Has dark hair and legs, which a threshold loses, and a coat and a scarf of one brightness."""
    colours = {"h": (58, 36, 30), "f": (250, 205, 165), "e": (20, 20, 40), "l": (36, 44, 92), "b": (235, 235, 240)}
    colours |= {"c": (250, 110, 90), "s": (40, 200, 170)}
    rows = """
        .................. ......hhhhhh...... .....hhhhhhhh..... ....hhhhhhhhhh.... ....hhfffffffh....
        ....hhffeffefh.... ....hhffeffefh.... .....hfffffff..... ......ffffff...... .....ssssssss.....
        ...ccssssssssc.... ..ccccccccssscc... ..ccccccccssscc... ..ccccccccssscc... ..ff.cccccccc.ff..
        .....cccccccc..... .....llllllll..... .....lll..lll..... .....lll..lll..... .....lll..lll.....
        .....bbbb.bbbb.... ..................
    """
    return from_rows([[(*colours[c], 255) if c in colours else (0, 0, 0, 0) for c in row] for row in rows.split()])


def shaded_ball(radius=24):
    """Lit from the top left. The sums are in whole numbers, so that every machine draws the same pixels."""
    ball = Image.new("RGBA", (2 * radius + 4, 2 * radius + 4))
    for x, y in itertools.product(range(-radius, radius + 1), repeat=2):
        if (height := radius * radius + radius - x * x - y * y) >= 0:
            light = min(255, max(12, (2 * math.isqrt(256 * height) - 16 * (x + y)) * 13 // (2 * radius)))
            ball.putpixel((x + radius + 2, y + radius + 2), (light, light * 15 // 16, light * 13 // 16, 255))
    return ball


def side_by_side(art, flags, zoom):
    columns = [stacked(tile(art, zoom), text("the art"), gap=4)]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        save("art/figure.png", art)
        for each in flags:
            celmill(f"build art --to bin --layout gfx --cell whole {each}")
            screen = Image.frombytes("1", art.size, Path("out/figure.bin").read_bytes()).convert("RGBA")
            label = [text(words) for words in re.split(r" (?=--)", each or "no flags")]
            columns.append(stacked(enlarged(screen, zoom), *label, gap=4))
    height = max(column.height for column in columns)
    return card(beside([column.crop((0, 0, column.width, height)) for column in columns], gap=12))


def pictures():
    inks = ["", "--ink light", "--ink dark", "--ink alpha"]
    dithers = ["--threshold 128", "--dither bayer", "--dither floyd", "--dither atkinson"]
    outlines = [f"--threshold 128 {more}".strip() for more in ("", "--outline", "--edges on", "--invert")]
    return {
        "inks": side_by_side(walker(), inks, 8),
        "dithers": side_by_side(shaded_ball(), dithers, 3),
        "outlines": side_by_side(walker(), outlines, 8),
    }


def main():
    PAGE.write_text(page())
    FOLDER.mkdir(exist_ok=True)
    for name, picture in pictures().items():
        save_card(picture, FOLDER / f"{name}.png")


if __name__ == "__main__":
    main()
