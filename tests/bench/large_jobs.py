"""A whole game and a long clip, each also at ten times its size."""

from pathlib import Path

from bench import make_large_art
from bench.measure import generated, heading, ours, row, under_gnu_time
from bench.rebuild import Game
from support.tool import CELMILL

Entrant = tuple[list, Path | None]


def compare(title: str, *entrants: Entrant) -> None:
    small, large = (min(under_gnu_time(*entrant) for _ in range(2)) for entrant in entrants)
    row(title, *(f"{each.ms:.0f} ({each.mib:.0f})" for each in (small, large)), f"{large.ms / small.ms:.1f}")


def game(shrink: int) -> None:
    counts = [1000 // shrink * scale for scale in (1, 10)]
    games = [Game(count) for count in counts]
    heading("a whole game: ms (and peak MiB)", *(f"{count:,} pictures" for count in counts), "times as long")
    compare("a clean build", *(([each.build], each.out) for each in games))
    compare("a build with nothing changed", *(([each.build], None) for each in games))
    compare("`check`", *(([[CELMILL, "check", "--project", each.project]], None) for each in games))


def clip(shrink: int) -> None:
    counts = [600 // shrink * scale for scale in (1, 10)]
    arts = [generated(make_large_art.png_clip, count) for count in counts]
    flags = "--fit 128x64 --to header --dither floyd --compress"
    heading("a clip of 480x360: ms (and peak MiB)", *(f"{count:,} files" for count in counts), "times as long")
    compare(f"`build {flags}`", *(ours(art, *flags.split()) for art in arts))
