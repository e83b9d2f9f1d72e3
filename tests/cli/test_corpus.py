"""Real art by other people, against other decoders and reference pictures."""

import json
import shutil

import numpy as np
import png
import pytest
from detection import measure
from detection.labelled import grid_of, is_same_grid, of_corpus
from PIL import Image
from support.art import all_pixels, loaded, pixels
from support.tool import celmill, inspect, read_json, read_table, tree


def decoded_by_pypng(path):
    w, h, rows, info = png.Reader(bytes=path.read_bytes()).read()
    samples = np.array([list(row) for row in rows]).reshape(h, w, -1)
    if info["planes"] == 1 and not info["greyscale"]:
        return Image.fromarray(np.array([(*colour, 255)[:4] for colour in info["palette"]], np.uint8)[samples[..., 0]])
    depth = info["bitdepth"]
    values = samples >> 8 if depth == 16 else samples * 255 // (2**depth - 1)
    alpha = values[..., -1] if info["alpha"] else 255 * (samples != info.get("transparent", -1)).any(axis=2)
    colour = values[..., [0, 0, 0] if info["greyscale"] else [0, 1, 2]]
    return Image.fromarray(np.dstack([colour, alpha]).astype(np.uint8))


def test_png_suite_decodes_as_pypng_reads_it(corpus):
    paths = sorted((corpus / "pngsuite").glob("*.png"))
    art = loaded(corpus / "pngsuite", "--series", "off", "--count", "1")
    assert len(art) == len(paths) > 150
    assert [path.name for path in paths if pixels(art[path.stem][0]) != pixels(decoded_by_pypng(path))] == []


def test_aseprite_files_match_their_reference_pictures(corpus):
    compared = 0
    for row in read_table(corpus / "aseprite/expected.tsv"):
        path = corpus / "aseprite" / row["file"]
        [frames], [sprite] = loaded(path, "--count", "1").values(), inspect(path, "--count", "1").values()
        assert (*frames[0].size, len(frames)) == (int(row["w"]), int(row["h"]), int(row["frames"])), path
        assert list(sprite["animations"]) == [tag.split(":")[0] for tag in (row["tags"] or "default").split(";")]
        for frame, name in zip(frames, filter(None, row["reference_pngs_from_frame_0"].split(","))):
            assert pixels(frame) == pixels(path.parent / name), name
            compared += 1
    assert compared > 20


def test_aseprite_files_equal_their_exported_sheets(corpus):
    paths = sorted(corpus.glob("aseprite/exports/*/*.aseprite"))
    assert paths
    for path in paths:
        folder = shutil.copytree(path.parent, path.parent.name, ignore=shutil.ignore_patterns("*.aseprite"))
        assert [all_pixels(each) for each in loaded(folder).values()] == [
            all_pixels(each) for each in loaded(path).values()
        ]


def test_animated_files_keep_their_frames_and_delays(corpus):
    for row in read_table(corpus / "animated/expected.tsv"):
        [sprite] = inspect(corpus / "animated" / row["file"]).values()
        animation = sprite["animations"]["default"]
        played = [100 if int(ms) <= 10 else int(ms) for ms in row["stored_delays_ms"].split(",")]
        assert (sprite["w"], sprite["h"], len(sprite["frames"])) == (int(row["w"]), int(row["h"]), int(row["frames"]))
        assert animation.get("durations", [1000 / animation["fps"]] * len(played)) == pytest.approx(played)


@pytest.mark.parametrize(
    "pack", ["vita-knight", "dungeon-tileset-ii/frames", "pixel-adventure/Main Characters", "kenney-platformer"]
)
def test_pack_builds_with_no_flags_and_init_changes_nothing(corpus, pack):
    celmill("build -o before", corpus / "packs" / pack)
    celmill("diff before", corpus / "packs" / pack)
    celmill("init -o after", corpus / "packs" / pack)
    assert "the cell is a guess" not in celmill("build").stderr
    assert tree("after") == tree("before")


@pytest.mark.release_only
def test_packs_come_out_as_their_artists_meant(corpus):
    rows = [each for each in read_table(corpus / "packs/expected.tsv") if each["from"] != "atlas"]
    found = {}
    for pack in {each["pack"] for each in rows}:
        for sprite in inspect(corpus / "packs" / pack).values():
            found.update(dict.fromkeys(sprite["files"], (sprite["w"], sprite["h"], len(sprite["frames"]))))
    outcomes = [(each, found.get(str(corpus / "packs" / each["pack"] / each["first_file"]))) for each in rows]
    wrong = [(each["sprite"], got) for each, got in outcomes if got != (*grid_of(each)[:2], int(each["frames"]))]
    assert len(wrong) <= 0.01 * len(rows), wrong


@pytest.mark.release_only
def test_detection_on_real_sheets(corpus):
    """The weights have seen these, so this catches a fault in the code and says nothing of other art."""
    tally = measure.tally((each.path, each.grid) for each in of_corpus(corpus) if each.part in ("grids", "sheets"))
    assert tally[measure.RIGHT] >= 0.75 * tally.total()
    assert tally[measure.WRONG] <= 0.005 * tally.total()


@pytest.mark.release_only
def test_detection_on_padded_sheets(corpus):
    game = corpus / "games/shattered"
    truth = read_json(game / "truth.json")
    stated = inspect(*(f"--sprite={name}" for name in truth["sprites"]), "--project", game / "truth.json")
    result = celmill("inspect --json", game / "art", *(f"--exclude={glob}" for glob in truth.get("exclude", [])))
    found = {file: sprite for sprite in json.loads(result.stdout)["sprites"].values() for file in sprite["files"]}
    grids = {each["files"][0]: measure.grid_in(each) for each in stated.values()}
    wrong = [
        file
        for file, grid in grids.items()
        if not is_same_grid(measure.grid_in(found[file]), grid, Image.open(file).size)
    ]
    assert len(stated) == 60
    assert len(wrong) <= 10

    def has_its_pitch(file):
        size = Image.open(file).size
        return measure.pitch_of(measure.grid_in(found[file]), size) == measure.pitch_of(grids[file], size)

    assert sum(file not in result.stderr and not has_its_pitch(file) for file in wrong) <= 1


@pytest.mark.release_only
def test_islands_are_offered_where_there_is_no_grid(corpus):
    def offered(part, kind):
        paths = [each.path for each in of_corpus(corpus) if (each.part, each.kind) == (part, kind)]
        return sum("lie apart" in celmill("inspect", path).stderr for path in paths) / len(paths)

    assert offered("loose", "islands") >= 0.9
    assert offered("grids", "single") <= 0.02


def test_flipper_clips_compress_to_8000_bytes(corpus):
    celmill("check --compress --budget 8000 --allow lost-in-1bit", corpus / "packs/flipper-anims")
    assert "flash-budget" in celmill("check --budget 61440", corpus / "packs/flipper-anims", status=1).rules


@pytest.mark.release_only
def test_whole_games_build_with_their_likeliest_cells_and_after_init(corpus):
    games = sorted(corpus.glob("games/*/art"))
    assert games
    for art in games:
        name = art.parent.name
        celmill(f"build -o {name}/plain --to atlas,header --allow cell-guess", art)
        celmill(f"init --row-animations=false --project {name}/celmill.json", art)
        celmill(f"build --project {name}/celmill.json --to atlas,header")
        assert tree(f"{name}/out") == tree(f"{name}/plain")
