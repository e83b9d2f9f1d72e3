"""Measures the rules of `check`: python3 tests/qa/measure.py CORPUS [--held-out] [--list] [--seed N]"""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from qa.defects import DEFECTS, Art  # noqa: E402
from qa.sound_art import HELD_OUT, Source, sources  # noqa: E402
from support.tool import as_json, write  # noqa: E402

PICTURE_RULES = {defect.rule for defect in DEFECTS}
MOST_PLANTED_ANIMATIONS = 60  # from each source, so that one large game does not make the figure
MOST_ENTRIES = 16


@dataclass(frozen=True)
class Untouched:
    name: str
    findings: list[dict[str, Any]]

    @property
    def is_warned(self) -> bool:
        return any(each["severity"] != "note" for each in self.findings)

    @property
    def is_noted(self) -> bool:
        return any(each["severity"] == "note" for each in self.findings)


@dataclass(frozen=True)
class Planted:
    name: str
    rule: str
    form: str
    severity: str | None  # of the finding; None if it was missed

    @property
    def is_warned(self) -> bool:
        return self.severity in ("warning", "error")


def untouched(source: Source) -> Iterator[Untouched]:
    """A finding counts against every animation that plays its frame, and a wrong cell against the whole sprite."""
    findings = as_json("check", *source.arguments, status=None)["findings"]
    for sprite in source.sprites:
        own = [each for each in findings if each["sprite"] == sprite.name and each["rule"] in PICTURE_RULES]
        for name, animation in sprite.animations.items():
            about = [each for each in own if each["frame"] in animation["frames"] or each["rule"] == "cut-through"]
            yield Untouched(f"{source.name}: {sprite.name}: {name}", about)


def sample(rng: random.Random, source: Source) -> Iterator[tuple[str, Art]]:
    every = [(sprite, *each) for sprite in source.sprites for each in sprite.animations.items()]
    for sprite, name, animation in rng.sample(every, min(len(every), MOST_PLANTED_ANIMATIONS)):
        frames, order = sprite.frames, animation["frames"][:MOST_ENTRIES]
        if len(frames) == len(sprite.facts["rects"]) and len({f.size for f in frames}) == 1 and len(set(order)) > 1:
            words = re.findall("[A-Za-z]+", Path(sprite.name).name if name == "default" else name)
            at = rng.randrange(1, max(2, len(order) - 1))
            yield f"{sprite.name}: {name}", Art("_".join(words) or "a", frames, order, animation["mode"], at)


def planted(source: Source, seed: int = 1) -> Iterator[Planted]:
    """Only the defect's own rule counts, and for a fault in one picture it must name that picture."""
    rng = random.Random(f"{seed} {source.name}")
    cases, sections = [], {}
    with tempfile.TemporaryDirectory() as folder:
        for index, (name, sound) in enumerate(sample(rng, source)):
            for defect in DEFECTS:
                art = defect.plant(rng, sound)
                for form in defect.forms if art else ():
                    sprite = f"{index}-{defect.rule}-{form}/{art.name}"
                    stem = Path(folder, "art", sprite)
                    sections[sprite] = art.save_sheet(stem) if form == "sheet" else art.save_series(stem)
                    cases.append((name, defect.rule, form, sprite, frames_to_name(art, defect.rule, form)))
        project = write(Path(folder, "celmill.json"), {"art": "art", "sprites": sections})
        findings = as_json("check --project", project, status=None)["findings"] if cases else []
    for name, rule, form, sprite, frames in cases:
        found = {
            each["severity"]
            for each in findings
            if (each["sprite"], each["rule"]) == (sprite, rule) and (frames is None or each["frame"] in frames)
        }
        severity = next((each for each in ("error", "warning", "note") if each in found), None)
        yield Planted(f"{source.name}: {name}", rule, form, severity)


def frames_to_name(art: Art, rule: str, form: str) -> list[int] | None:
    """None if any will do. Of only two pictures, nothing tells which one has moved."""
    pictures = {art.frames[frame].tobytes() for frame in art.order}
    if rule not in ("blank-frame", "jitter", "stray-pixel") or (rule == "jitter" and len(pictures) == 2):
        return None
    frame = art.order[art.at]
    if form == "sheet":
        return [sorted(set(art.order)).index(frame)]
    return [entry for entry, each in enumerate(art.order) if each == frame]


def measure(corpus: Path, held_out: bool, seed: int = 1) -> tuple[list[Untouched], list[Planted]]:
    with tempfile.TemporaryDirectory() as folder:
        chosen = [source for source in sources(corpus, Path(folder)) if (source.name in HELD_OUT) == held_out]
        return (
            [each for source in chosen for each in untouched(source)],
            [each for source in chosen for each in planted(source, seed)],
        )


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(1, whole):.1f}%)"


def print_figures(sound: list[Untouched], defects: list[Planted]) -> None:
    print("sound animations warned:", share(sum(each.is_warned for each in sound), len(sound)))
    print("with a note:", share(sum(each.is_noted for each in sound), len(sound)))
    for (rule, form), count in sorted(Counter((each.rule, each.form) for each in defects).items()):
        own = [each for each in defects if (each.rule, each.form) == (rule, form)]
        notes = sum(each.severity == "note" for each in own)
        print(f"{rule}, {form}: {share(sum(each.is_warned for each in own), count)} as warnings, {notes} as notes")
    for form in ("sheet", "series"):
        own = [each for each in defects if each.form == form]
        print(f"all, {form}:", share(sum(each.is_warned for each in own), len(own)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--held-out", action="store_true", help="the games that no rule was tuned on")
    parser.add_argument("--list", action="store_true", help="every false finding and every miss")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sound, defects = measure(options.corpus.resolve(), options.held_out, options.seed)
    if options.list:
        for each in sound:
            for finding in each.findings:
                print(f"{finding['severity']} {finding['rule']} in {each.name}: {finding['message']}")
        for miss in (each for each in defects if not each.is_warned):
            print(f"missed {miss.rule} ({miss.form}, {miss.severity}) in {miss.name}")
    print_figures(sound, defects)


if __name__ == "__main__":
    main()
