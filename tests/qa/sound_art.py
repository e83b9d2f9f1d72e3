"""The animations of the corpus, as the games that shipped them play them. Each is taken to be sound."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image
from support.tool import inspect, read_json, read_table, write

# Whole games and repositories that no rule was tuned on. Do not look at their findings while you change one.
HELD_OUT = {
    "jungle-jump",
    "platformer",
    "shattered",
    "KOBUGE-Games/jetpaca",
    "alemart/opensurge",
    "loudsmilestudios/TetraForce",
    "makobasuri/godot-rpg",
    "zejoant/Quarion---Godot---Metroidvania",
}

# Numbered files and sheets that are no animations, by a word in their names or in the corpus's note (model-labelled).
NOT_ANIMATED = ("variant", "not an animation", "tile", "font", "text", "terrain", "hud", "number", "badge", "buttons")


@dataclass
class Sprite:
    name: str
    facts: dict[str, Any]  # what `inspect` says of it

    @cached_property
    def frames(self) -> list[Image.Image]:
        pictures = [Image.open(file).convert("RGBA") for file in self.facts["files"] if file.endswith(".png")]
        if self.facts["cell_from"] != "series":
            return [pictures[0].crop((x, y, x + w, y + h)) for x, y, w, h in self.facts["rects"]]
        return pictures

    @property
    def animations(self) -> dict[str, dict[str, Any]]:
        """Those that show more than one frame."""
        return {name: each for name, each in self.facts["animations"].items() if len(set(each["frames"])) > 1}


@dataclass
class Source:
    """A game, a repository or a pack."""

    name: str
    arguments: list[str | Path]  # that make celmill read it
    sprites: list[Sprite]


def seems_animated(label: str) -> bool:
    return not any(word in label.lower().replace("frame number", "") for word in NOT_ANIMATED)


def games(corpus: Path) -> Iterator[Source]:
    for truth in sorted(corpus.glob("games/*/truth.json")):
        arguments = ["--project", truth, *(f"--sprite={name}" for name in read_json(truth)["sprites"])]
        found = inspect(f"--project {truth}", *arguments[2:])
        yield Source(truth.parent.name, arguments, [Sprite(*each) for each in found.items() if seems_animated(each[0])])


def repositories(corpus: Path, folder: Path) -> Iterator[Source]:
    """The table gives no modes, so every animation loops."""
    rows = read_table(corpus / "animations/truth.tsv")
    for repository in sorted({row["repo"] for row in rows}):
        own = [row for row in rows if row["repo"] == repository]
        sections = {
            Path(row["file"]).stem: {
                "cell": f"{row['cell_w']}x{row['cell_h']}",
                "animations": {
                    name: {"frames": json.loads(f"[{frames}]")}
                    for name, frames in (each.rsplit("=", 1) for each in row["animations"].split(";"))
                },
            }
            for row in own
        }
        art = [str(corpus.resolve() / "animations" / row["file"]) for row in own]
        project = write(folder / repository / "celmill.json", {"art": art, "series": "off", "sprites": sections})
        found = inspect("--project", project)
        yield Source(repository, ["--project", project], [Sprite(*each) for each in found.items()])


def packs(corpus: Path) -> Iterator[Source]:
    """They have no project file, and are read with no flags."""
    rows = read_table(corpus / "packs/expected.tsv")
    for name in sorted({row["pack"] for row in rows}):
        pack = corpus / "packs" / name
        first_files = {
            str(pack / row["first_file"])
            for row in rows
            if row["pack"] == name and row["from"] != "atlas" and seems_animated(f"{row['sprite']} {row['note']}")
        }
        found = inspect(pack).items()
        yield Source(name, [pack], [Sprite(*each) for each in found if each[1]["files"][0] in first_files])


def sources(corpus: Path, folder: Path) -> list[Source]:
    """`folder` takes the project files that the corpus lacks."""
    return [*games(corpus), *repositories(corpus, folder), *packs(corpus)]
