"""Times a build that finds its cells beside one that is given them, on BrowserQuest's art."""

import json
import os
from pathlib import Path

from bench.measure import WORK, heading, race, row
from support.tool import CELMILL, inspect


def report():
    if not (corpus := os.environ.get("CELMILL_CORPUS")):
        print("\nTo time cell detection, name the folder of other people's art in CELMILL_CORPUS.")
        return
    art = Path(corpus).resolve() / "games/browserquest/art"
    # The cells that detection finds, so that both builds write the same files.
    cells = {
        name: {"cell": f"{each['w']}x{each['h']}", "margin": each["margin"], "spacing": each["spacing"]}
        for name, each in inspect(art, "--series", "off").items()
    }

    def entrant(name, sprites):
        project = WORK / f"{name}.json"
        project.write_text(json.dumps({"version": 1, "art": [str(art)], "series": "off", "sprites": sprites}))
        return [[CELMILL, "build", "--project", project, "-o", WORK / name, "--allow", "cell-guess"]], WORK / name

    given, found = race(entrant("given", cells), entrant("found", {}))
    heading("workload", "cells given, ms", "cells detected, ms", "times")
    row("BrowserQuest", f"{given.ms:.0f}", f"{found.ms:.0f}", f"{found.ms / given.ms:.2f}")
