"""What a small edit to a large game costs, beside a clean build. strace counts the pictures that are opened."""

import json
import re

from bench import make_large_art
from bench.measure import WORK, generated, heading, row, time_of
from support.tool import CELMILL, run, tree, write

ROUNDS = 7


class Game:
    """Its actors have an entry each. The cells of its effects are guessed, and its items are series."""

    def __init__(self, count):
        self.art = generated(make_large_art.game, count)
        self.actors = [path.relative_to(self.art).with_suffix("").as_posix() for path in self.art.glob("actors/*/*")]
        self.actors.sort()
        self.project, self.out = WORK / f"game-{count}.json", WORK / f"game-{count}-out"
        self.build = [CELMILL, "build", "--project", self.project, "--allow", "cell-guess"]
        self.fps, self.comments = 10, 0
        self.save()

    def save(self):
        animations = {name: {"row": index} for index, name in enumerate(["idle", "walk", "attack", "die"])}
        entries = {name: {"cell": "32x32", "fps": 10, "animations": animations} for name in self.actors}
        entries[self.actors[0]]["fps"] = self.fps
        settings = {"art": [self.art.name], "out": self.out.name, "to": ["atlas", "header"], "sprites": entries}
        write(self.project, f"// draft {self.comments}\n{json.dumps(settings, indent=2)}")

    def edit_entry(self):
        self.fps += 1
        self.save()

    def edit_comment(self):
        self.comments += 1
        self.save()

    def pictures_opened(self, command):
        run("strace -f -s 4096 -e trace=open,openat -o", log := WORK / "opened", *command)
        return len(set(re.findall(rf'{re.escape(self.art.name)}/[^"]*\.png"', log.read_text())))


def report(shrink=1):
    game = Game(1000 // shrink)
    timeline = [CELMILL, "timeline", "--project", game.project, "--sprite", game.actors[0]]
    # What is edited first, the command, and the folder to empty.
    jobs = {
        "a clean build": (game.save, game.build, game.out),
        "a build after editing one entry": (game.edit_entry, game.build, None),
        "a build after editing a comment": (game.edit_comment, game.build, None),
        "`timeline --sprite`": (game.save, timeline, None),
    }
    times = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, (edit, command, out) in jobs.items():
            edit()
            times[name].append(time_of([command], out))

    rebuilt = tree(game.out)
    time_of([game.build], game.out)
    assert rebuilt == tree(game.out) != {}, "a rebuild and a clean build disagree"

    heading(f"a game of {1000 // shrink:,} pictures", "ms", "of a clean build", "pictures opened")
    for name, (edit, command, out) in jobs.items():
        edit()
        time_of([], out)
        ms = min(times[name])
        row(name, f"{ms:.0f}", f"{ms / min(times['a clean build']):.1%}", game.pictures_opened(command))
