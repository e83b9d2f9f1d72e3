"""Measures the rules of `check` on the Godot and Unity projects of support/repositories.py, for docs/qa.md.

"shipped" checks each project with no flags, and counts the animations of two or more frames that get a warning. A
warning about a whole sheet counts against all its animations, one that clips share counts against each, and real faults
count too.

"planted" takes a few small animations of each project, and saves each again with one defect at a time: as a strip, as a
series, or under a Godot scene or a Unity clip. defects.py says where a defect has room to be seen. A warning must name
the art, and the frame if only one is at fault. A sheet that no longer fits its cuts may be reported by any rule about
cuts.

support/repositories.tsv lists the projects, and those that the rules were tuned on. CELMILL may name another build.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict, namedtuple
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from engines import plain  # noqa: E402
from qa import forms  # noqa: E402
from qa.defects import DEFECTS  # noqa: E402
from support.engine_projects import godot_project, unity_project  # noqa: E402
from support.repositories import repositories  # noqa: E402
from support.tool import as_json, celmill, write  # noqa: E402

Image.MAX_IMAGE_PIXELS = None

# These keep a run short.
JOBS = 6
ANIMATIONS_PER_PROJECT = 3
MOST_ENTRIES = 16
MOST_PIXELS = 200 * 200

# A fault in one picture is reported once, however many animations play it.
OF_ONE_PICTURE = ("blank-frame", "jitter", "stray-pixel")
OF_ONE_ANIMATION = ("repeated-frame", "loop-seam", "uneven-cadence", "fps-above-refresh", "missing-frame")

Shipped = namedtuple("Shipped", "name is_played rules")  # `is_played`: a scene or a clip states it
Planted = namedtuple("Planted", "name defect form sprite severity")  # None for a defect that got no finding


def findings_of(*arguments):
    return as_json("check", *arguments, status=None)["findings"]


def sprites_of(project):
    """`inspect` prints nothing for a project that has no art."""
    return json.loads(celmill("inspect --json", project, status=None).stdout or "{}").get("sprites", {})


def is_about(finding, sprite, facts, name):
    """A finding about a whole sprite or file counts against all its animations."""
    if finding["rule"] in OF_ONE_ANIMATION and finding["animation"]:
        return (finding["sprite"], finding["animation"]) == (sprite, name)
    if finding["rule"] in OF_ONE_PICTURE:
        return finding["sprite"] == sprite and finding["frame"] in facts["animations"][name]["frames"]
    return finding["sprite"] == sprite or finding["file"] in facts["files"]


def shipped(project):
    """The project's animations of two or more frames, and its warnings and errors."""
    warnings = [each for each in findings_of(project) if each["severity"] != "note"]
    animations, placed = [], []
    for sprite, facts in sprites_of(project).items():
        for name, each in facts["animations"].items():
            is_played = "stated_at" in each
            if len(set(each["frames"])) > 1 and (is_played or facts.get("kind") == "animation"):
                about = [one for one in warnings if is_about(one, sprite, facts, name)]
                animations.append(Shipped(f"{sprite}: {name}", is_played, {one["rule"] for one in about}))
                placed += about
    # An animation that lost its frames is in no sprite, but was shipped all the same.
    broken = defaultdict(set)
    for each in warnings:
        if each["rule"] in ("missing-frame", "stale-slice") and each["animation"] and each not in placed:
            broken[f"{each['sprite'] or each['file']}: {each['animation']}"].add(each["rule"])
        # One finding stands for all the clips that lack the same thing, and each of them counts.
        others = re.search(r" and (\d+) other clips? cannot find", each["message"])
        for other in range(int(others[1]) if others else 0):
            broken[f"{each['message']}: {other}"].add(each["rule"])
    return animations + [Shipped(name, True, rules) for name, rules in broken.items()], warnings


def name_of(animation):
    name = Path(animation["frames"][0][0]).stem if animation["name"] == "default" else str(animation["name"])
    return "_".join(re.findall("[A-Za-z]+", name)) or "a"


def art_of(project, animation):
    places = list(dict.fromkeys(map(tuple, animation["frames"])))
    pictures = {file: Image.open(project / file) for file, *_ in places}
    frames = [pictures[file].crop((x, y, x + w, y + h)).convert("RGBA") for file, x, y, w, h in places]
    order = [places.index(tuple(each)) for each in animation["frames"]]
    return forms.Art(name_of(animation), frames, order, "loop" if animation["loop"] else "once")


def is_plantable(animation):
    (w, h), *other_sizes = {tuple(frame[3:]) for frame in animation["frames"]}
    return not other_sizes and w * h <= MOST_PIXELS and len(animation["frames"]) <= MOST_ENTRIES


def character_of(animation):
    """A Godot scene has a character's animations, and a folder has its Unity clips."""
    file = Path(animation["file"])
    return file.parent if file.suffix == ".anim" else file


def plantable(project):
    """None of a project that plain.py cannot read."""
    return list(filter(is_plantable, sum(plain.if_plain(plain.animations, project), [])))


def sample(project, animations, rng, seen):
    """Many projects use the same free art, which `seen` lets through once."""
    every = rng.sample(animations, len(animations))
    for each in every[:ANIMATIONS_PER_PROJECT]:
        art = art_of(project, each)
        pictures = frozenset(hash(frame.tobytes()) for frame in art.frames)
        if len(pictures) > 1 and pictures not in seen:
            seen.add(pictures)
            others = {name_of(one): one for one in every if character_of(one) == character_of(each)}
            siblings = [art_of(project, one) for one in [others[key] for key in others if key != art.name][:3]]
            at = rng.randrange(1, max(2, len(art.order) - 1))
            yield f"{project.name}: {each['file']}: {each['name']}", replace(art, at=at, siblings=siblings)


def is_found_by(finding, defect, form, art):
    """It must be of the defect's rule, name its art, and for a fault in one picture name that picture."""
    named = (Path(finding[key]).name for key in ("sprite", "file"))
    if not any(re.match(rf"{art.name}($|[ .]|_\d|_tscn|_anim)", each) for each in named):
        return False
    # Of only two pictures, nothing tells which one has moved.
    if defect.rule in OF_ONE_PICTURE and not (defect.rule == "jitter" and len(art.frames) == 2):
        played = dict(enumerate(art.order)).get(finding["frame"]) if form is forms.series else finding["frame"]
        return finding["rule"] == defect.rule and played == art.order[art.at]
    return finding["rule"] in (defect.rule, *defect.also)


def planted_in(name, sound, root, defects, seed):
    """Each case has a folder of its own below `root`."""
    cases, sections = {}, {}
    for defect in defects:
        art = defect.plant(random.Random(f"{seed} {name} {defect.plant.__name__}"), sound)
        for form in defect.forms if art else ():
            folder = forms.folder_for(form, root) / f"case{len(cases)}x"
            cases[folder.name] = defect, form, art, folder / art.name
            for each in [art, *art.siblings] if defect.has_siblings else [art]:
                if section := form(each, folder):
                    sections[f"{folder.name}/{each.name}"] = section
    godot_project(root / "godot")
    unity_project(root / "unity")
    loose = write(root / "loose/celmill.json", {"art": "art", "sprites": sections})
    findings = defaultdict(list)
    for each in findings_of("--project", loose) + findings_of(root / "godot") + findings_of(root / "unity"):
        if case := re.search(r"case\d+x", each["sprite"] + each["file"]):
            findings[case[0]].append(each)
    results = []
    for case, (defect, form, art, sprite) in cases.items():
        found = {each["severity"] for each in findings[case] if is_found_by(each, defect, form, art)}
        severity = "warning" if found - {"note"} else "note" if found else None
        results.append(Planted(name, defect, form.__name__, sprite, severity))
    return results


def planted(projects, root, defects=DEFECTS, seed=1):
    seen, jobs = set(), []
    with ProcessPoolExecutor(JOBS) as pool:
        for project, animations in zip(projects, pool.map(plantable, projects)):
            for name, sound in sample(project, animations, random.Random(f"{seed} {project.name}"), seen):
                jobs.append(pool.submit(planted_in, name, sound, root / str(len(jobs)), defects, seed))
    return [each for job in jobs for each in job.result()]


def share(cases, is_counted):
    count = sum(map(bool, map(is_counted, cases)))
    return f"{count} of {len(cases)} ({count / max(1, len(cases)):.1%})"


def grouped(cases, key):
    groups = defaultdict(list)
    for each in cases:
        groups[key(each)].append(each)
    return sorted(groups.items())


def report_shipped(projects, options):
    animations, warnings = [], []
    with ProcessPoolExecutor(JOBS) as pool:
        results = list(pool.map(shipped, projects))
    for project, (own, found) in zip(projects, results):
        animations += own
        warnings += [each | {"project": project.name} for each in found]
    for is_played, group in grouped(animations, lambda each: each.is_played):
        print("played by a scene or a clip:" if is_played else "other strips, series and files:", end=" ")
        print(share(group, lambda each: each.rules), "warned")
        print("  by any rule but missing-frame:", share(group, lambda each: each.rules - {"missing-frame"}))
        for rule, count in Counter(rule for each in group for rule in each.rules).most_common():
            print(f"  {rule}: {count}")
    print("all warnings and errors:", dict(Counter(each["rule"] for each in warnings).most_common()))
    print(f"projects that have any: {len({each['project'] for each in warnings})} of {len(projects)}")
    if options.keep:
        write(options.keep / "warnings.json", warnings)


def report_planted(projects, options):
    def is_warned(case):
        return case.severity == "warning"

    defects = [each for each in DEFECTS if not options.rule or each.rule in options.rule]
    with tempfile.TemporaryDirectory() as folder:
        cases = planted(projects, options.keep or Path(folder), defects, options.seed)
    if options.keep:
        misses = (each for each in cases if not is_warned(each))
        lines = (f"{e.defect.plant.__name__}\t{e.form}\t{e.severity}\t{e.sprite}\t{e.name}\n" for e in misses)
        write(options.keep / "misses.tsv", "".join(sorted(lines)))
    for rule, own in grouped(cases, lambda each: each.defect.rule):
        print(f"{rule}: {share(own, is_warned)}, and {sum(each.severity == 'note' for each in own)} as notes")
        for kind, group in grouped(own, lambda each: f"{each.defect.plant.__name__}, {each.form}"):
            print(f"  {kind}: {share(group, is_warned)}")
    print(f"all: {share(cases, is_warned)}; with notes, {share(cases, lambda each: each.severity)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["shipped", "planted"])
    parser.add_argument("part", choices=["tune", "aside"])
    parser.add_argument("--note", help="take only the repositories that have this note")
    parser.add_argument("--projects", type=int, help="take a sample of this many")
    parser.add_argument("--rule", action="append", help="plant only this rule's defects")
    parser.add_argument("--keep", type=Path, help="a new folder for the warnings, or the planted art and the misses")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    projects = [each.project for each in repositories(options.part, options.note) if each.project]
    random.Random(options.seed).shuffle(projects)
    (report_shipped if options.what == "shipped" else report_planted)(projects[: options.projects], options)


if __name__ == "__main__":
    main()
