"""The public repositories that detection, the engines' readers and the rules of `check` were tuned and measured on.

repositories.tsv lists them. They lie in the folder that CELMILL_CHECKOUTS names, each as OWNER+NAME at the listed
commit. An owner's repositories are all in one part: "tune", or "aside", which is only for published figures. Those of
the part "corpus" are in the corpus instead.
"""

import os
from collections import namedtuple
from pathlib import Path

from support.tool import read_table

# `project` is the folder of the Godot or Unity project, if there is one.
Repository = namedtuple("Repository", "name commit checkout project")


def repositories(part, note=None):
    for row in read_table(Path(__file__).with_suffix(".tsv")):
        if row["part"] == part and note in (None, row["note"]):
            checkout = Path(os.environ["CELMILL_CHECKOUTS"], row["repo"].replace("/", "+"))
            project = (checkout / (row["folder"] or "")).resolve() if row["engine"] else None
            yield Repository(row["repo"], row["commit"], checkout, project)
