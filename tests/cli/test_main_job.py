"""An art folder becomes atlases, metadata, pixel strings, a header and a timeline."""

import json
import random
from pathlib import Path

import jsonschema
import pytest
from PIL import Image
from support.art import BLACK, CLEAR, WHITE, all_pixels, blob, blobs, drawn, pixels, save, save_series, sheet, speckled
from support.tool import ROOT, SAMPLES, as_json, celmill, read_json, run, shapes, tree, write

TIMES = "0,99,100,250,300,650"
COIN = [
    "0001100000100100010010100100101001001010010010100010010000011000",
    "0000100000010100001010100010101000101010001010100001010000001000",
]


@pytest.fixture
def hero():
    save("art/hero.png", sheet(blobs(16, (16, 16)), 4))
    return "art --cell 16x16 --frames 8,9,10 --fps 10"


def test_timeline_gives_steps_frames_and_rectangles(hero):
    samples = as_json(f"timeline {hero} --at {TIMES}")["animations"][0]["samples"]
    assert [each["step"] for each in samples] == [0, 0, 1, 2, 3, 6]
    assert [each["frame"] for each in samples] == [8, 8, 9, 10, 8, 8]
    assert samples[2]["rect"] == [16, 32, 16, 16]


def test_compiled_header_keeps_the_same_time(hero):
    celmill(f"build {hero} --to header")
    calls = "".join(f'printf("%d ", celmill_frame_at(&hero_default, {ms}));' for ms in TIMES.split(","))
    write(
        "main.c", f'#include <stdio.h>\n#include "sprites.h"\nint main(void) {{ {calls} return HERO_FRAMES - 16; }}\n'
    )
    run("gcc -std=c99 -Wall -Wextra -pedantic -Werror -Iout main.c")
    assert run("./a.out").stdout == "8 8 9 10 8 8 "


def test_atlas_json_is_as_documented():
    frames = save_series("art/coin", blobs(2))
    celmill("build art")
    rects = [{"page": 0, "x": x, "y": 0, "w": 8, "h": 8} for x in (0, 8)]
    animations = {"default": {"frames": [0, 1], "fps": 6, "mode": "loop"}}
    assert read_json("out/coin.json") == {
        "version": 1,
        "pages": [{"image": "coin.png", "w": 16, "h": 8, "columns": 2}],
        "sprites": {"coin": {"w": 8, "h": 8, "frames": rects, "animations": animations}},
    }
    assert pixels("out/coin.png") == pixels(sheet(frames))
    assert Image.open("out/coin.png").mode == "P"


@pytest.mark.parametrize(("size", "line"), [("strip", "64 28 4 8\n"), ("frame", "16 28 4 8\n")])
def test_meta_pair_reads_back(size, line):
    save_series("art/knight", blobs(4, (16, 28)))
    celmill(f"build art --to meta --fps 8 --meta-size {size}")
    assert Path("out/meta/knight.txt").read_text() == line
    celmill("diff art out/meta --fps 8")
    assert as_json("timeline out/meta")["animations"][0]["fps"] == 8


def test_meta_unrolls_pingpong_and_holds_and_warns_of_the_rest():
    frames = save_series("art/a", blobs(3))
    animations = {"sway": {"mode": "pingpong", "holds": [2, 1, 1]}, "end": {"mode": "once"}, "slow": {"fps": 7.5}}
    animations["wait"] = {"holds": [1, 1, 90]}
    write("celmill.json", {"art": "art", "sprites": {"a": {"animations": animations}}})
    result = celmill("build --to meta")
    assert pixels("out/meta/a_sway.png") == pixels(sheet([frames[index] for index in (0, 0, 1, 2, 1)]))
    assert Path("out/meta/a_slow.txt").read_text() == "24 8 3 8\n"
    assert Image.open("out/meta/a_wait.png").width <= 4 * 24
    assert {"format-limit", "rounded"} == set(result.rules)


def test_frames_of_83_ms_are_12_fps_with_a_note():
    save("art/a.png", blob(0), save_all=True, append_images=[blob(1)], duration=83)
    assert "note: meta holds a whole rate" in celmill("build art --to meta --strict").stderr
    assert Path("out/meta/a.txt").read_text() == "16 8 2 12\n"


@pytest.mark.parametrize(("lit", "unlit"), [(WHITE, BLACK), (WHITE, CLEAR), (BLACK, CLEAR)])
def test_pixel_strings_come_back_however_they_were_drawn(lit, unlit):
    rows = [" ".join(bits[at : at + 8] for at in range(0, 64, 8)).replace("1", "#") for bits in COIN]
    save_series("art/coin", [drawn(text, lit, unlit) for text in rows])
    celmill("build art --to pixels")
    frames = {str(number): {"w": 8, "h": 8, "pixel_string": bits} for number, bits in enumerate(COIN, 1)}
    assert read_json("out/pixels.json") == {"coin": frames}


@pytest.mark.parametrize("seed", range(12))
def test_slice_after_build_returns_every_frame(seed):
    rng = random.Random(seed)
    colours = [CLEAR] + [
        tuple(rng.randrange(1, 256) for _ in range(4)) for _ in range(rng.choice([1, 3, 15, 255, 900]))
    ]
    art = {}
    for name in "abc":
        size = (rng.randrange(1, 30), rng.randrange(1, 30))
        art[name] = save_series(f"art/{name}", [speckled(rng, size, colours) for _ in range(rng.randrange(2, 9))])
    choices = [
        "--atlas all",
        "--pack tight",
        "--trim",
        "--padding 2",
        "--extrude 1",
        "--pot",
        "--bleed",
        "--max-size 64",
    ]
    celmill("build art --series on " + " ".join(flag for flag in choices if rng.random() < 0.5))
    celmill("slice out -o frames")
    assert len(tree("frames")) == sum(map(len, art.values()))
    for name, frames in art.items():
        assert all_pixels(f"frames/{name}_{number + 1}.png" for number in range(len(frames))) == all_pixels(frames)


def test_atlases_by_sprite_folder_or_all():
    for stem in ("items/coin", "items/gem", "hero"):
        save_series(f"art/{stem}", blobs(2))
    expected = {"sprite": ["hero", "items_coin", "items_gem"], "folder": ["items", "sprites"], "all": ["sprites"]}
    for grouping, stems in expected.items():
        celmill(f"build art --atlas {grouping}")
        assert sorted(tree("out")) == [f"{stem}.{extension}" for stem in stems for extension in ("json", "png")]
        assert shapes("out") == shapes("art")


def validate(document, name):
    schema = read_json(ROOT / f"schemas/{name}.schema.json")
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({key: [None] for key in document}, schema)


def test_every_json_follows_its_schema():
    project = f"--project {SAMPLES}/celmill.json --pivot 1,2"
    celmill(f"build {project} -o out --to atlas,pixels,aseprite,phaser,pixi,libgdx --trim")
    used = set()
    for path in Path("out").rglob("*.json"):
        used.add(
            name := path.parent.name if path.parent.name != "out" else "pixels" if "pixels" in path.name else "atlas"
        )
        validate(read_json(path), name)
    for name, flags in {"inspect": project, "timeline": f"{project} --hz 60", "check": f"{project} --fps 99"}.items():
        validate(as_json(f"{name} {flags}"), name)
    validate(as_json("scene", SAMPLES / "scene.txt"), "scene")
    validate(read_json(SAMPLES / "celmill.json"), "project")
    validate(as_json("diff out", SAMPLES, status=1), "diff")
    celmill(f"check {project} --fps 99 --budget 1 --write-baseline baseline.json")
    validate(read_json("baseline.json"), "baseline")
    validate(json.loads(celmill(f"print context {project} --atlas all").stdout), "template")
    used |= {"template", "inspect", "timeline", "check", "scene", "diff", "project", "baseline"}
    assert used == {path.name.split(".")[0] for path in (ROOT / "schemas").iterdir()}


def test_committed_project_schema_is_the_tools_own():
    assert celmill("print schema").stdout == (ROOT / "schemas/project.schema.json").read_text()


def test_samples_give_no_warning():
    assert (
        celmill("check", SAMPLES / "art", "--strict", "--allow", "repeated-frame", "--exclude", "hero.png").stderr == ""
    )
    assert (
        celmill(f"check --project {SAMPLES}/celmill.json --strict --screen 128x64 --bus i2c:400k --quiet").stderr == ""
    )
