"""The npm package, installed outside the checkout: its functions, and what it does in place of an operating system."""

import json
import os
import shutil
import signal
import subprocess
from itertools import takewhile
from pathlib import Path
from typing import Any

import pytest
from PIL import Image
from support.art import blob, save
from support.tool import CELMILL, ROOT, SAMPLES, celmill, read_json, run, tree, write

PACKAGE = Path(os.environ["CELMILL_PACKAGE"])
NATIVE = os.environ.get("CELMILL_NATIVE", str(ROOT / "build/bin/celmill"))


@pytest.fixture(autouse=True)
def project(own_folder: None) -> None:
    os.symlink(PACKAGE.parent, "node_modules")
    shutil.copytree(SAMPLES / "art", "game/art")
    shutil.copy(SAMPLES / "celmill.json", "game")


def in_node(body: str) -> Any:
    """What the function's body returns. Nothing else may be printed, and Node.js must end by itself."""
    script = 'import { buildArt, loadArt, run } from "celmill";'
    script += f"console.log(JSON.stringify(await (async () => {{ {body} }})()))"
    result = run("node --input-type=module -e", script, timeout=120)
    assert result.stderr == ""
    return json.loads(result.stdout)


def test_it_needs_nothing_else_and_holds_the_manual() -> None:
    about = read_json(PACKAGE / "package.json")
    assert [key for key in about if "ependencies" in key or key == "scripts"] == []
    assert celmill("--version").stdout == f"celmill {about['version']}\n"
    assert {"docs/rules/jitter.png", "docs/start/pico.md", "samples/godot/hero.tscn"} < set(tree(PACKAGE))
    assert {"docs/platforms.md", "schemas/project.schema.json", "licences/libdeflate.txt", "LICENSE"} < set(
        tree(PACKAGE)
    )


def test_a_copied_sample_builds_with_cmake() -> None:
    shutil.copytree(PACKAGE / "samples/sdl", "copy")
    run("cmake -S copy -B build", f"-DCMAKE_PREFIX_PATH={PACKAGE}")
    run("cmake --build build --target player_sprites")
    assert set(tree("build/art")) == {"meta/coin.png", "meta/coin.txt"}


def test_build_art_does_what_the_command_does() -> None:
    outcome = in_node(
        """return buildArt({ cwd: "game", settings: { to: ["atlas", "header"], scale: 2, trim: true } })"""
    )
    run(Path(NATIVE), *"build --to atlas,header --scale 2 --trim -o native".split(), cwd="game")
    assert outcome["succeeded"]
    assert tree("game/out") == tree("game/native") != {}


def test_load_art_gives_pixels_and_animations() -> None:
    hero = in_node("""const { sprites } = await loadArt({ project: "game/celmill.json" });
        const hero = sprites.find(({ name }) => name === "hero");
        return { ...hero, frames: hero.frames.map((frame) => [...frame]) };""")
    sheet = Image.open("game/art/hero.png").convert("RGBA")
    assert (hero["w"], hero["h"], bytes(hero["frames"][1])) == (16, 16, sheet.crop((16, 0, 32, 16)).tobytes())
    walk = {"name": "walk", "frames": [8, 9, 10], "holds": [1, 1, 1], "rate": {"num": 10, "den": 1}, "mode": "pingpong"}
    assert walk in hero["animations"]
    assert not Path("game/out").exists()


def test_load_art_gives_kinds_pivots_boxes_and_events() -> None:
    walk = {"frames": "8-10", "events": {"1": "step"}}
    section = {"cell": "16x16", "pivot": [8, 16], "boxes": {"hit": [2, 4, 12, 11]}, "animations": {"walk": walk}}
    write("game/celmill.json", {"art": ["art/hero.png"], "sprites": {"hero": section}})
    (hero,) = in_node("""const { sprites } = await loadArt({ cwd: "game" });
        return sprites.map(({ kind, geometry, events }) => ({ kind, geometry: geometry[9], events }));""")
    geometry = {"pivot": {"x": 8, "y": 16}, "boxes": [{"name": "hit", "x": 2, "y": 4, "w": 12, "h": 11}]}
    assert hero == {"kind": "animation", "geometry": geometry, "events": [[{"entry": 1, "name": "step"}]]}


def test_faults_are_messages() -> None:
    write("bad/é.png", Path("game/art/hero.png").read_bytes()[:40])
    art, setting = in_node(
        """return Promise.all([buildArt({ art: "bad" }), loadArt({ art: "bad", settings: { fsp: 8 } })])"""
    )
    assert [(each["severity"], each["file"]) for each in art["messages"]] == [("error", "bad/é.png")]
    assert (art["succeeded"], setting["succeeded"], setting["messages"][0]["rule"]) == (False, False, "bad-setting")


def test_run_keeps_the_streams_and_the_status_to_itself() -> None:
    report, fault = in_node("""return Promise.all([run(["inspect", "--json"], { cwd: "game" }), run(["bild"])])""")
    assert (report["status"], report["stdout"]) == (0, run(Path(NATIVE), "inspect", "--json", cwd="game").stdout)
    assert (fault["status"], fault["stdout"], "'build'" in fault["stderr"]) == (2, "", True)


def test_builds_of_one_process_take_turns_at_a_folder() -> None:
    outcomes = in_node(
        """return Promise.all([1, 2, 3].map((scale) => buildArt({ cwd: "game", settings: { scale } })))"""
    )
    assert [each["succeeded"] for each in outcomes] == [True] * 3
    verdicts = [celmill(f"build --verify --scale {scale}", status=None, cwd="game").returncode for scale in (1, 2, 3)]
    assert sorted(verdicts) == [0, 1, 1]


def test_a_signal_ends_a_watch_while_the_program_runs_on() -> None:
    name = in_node("""const { existsSync } = await import("node:fs");
        const stopper = new AbortController();
        const watch = run(["build", "--watch"], { cwd: "game", signal: stopper.signal });
        while (!existsSync("game/out/coin.png")) await new Promise((done) => setTimeout(done, 5));
        stopper.abort();
        return watch.catch((error) => error.name);""")
    assert name == "AbortError"
    celmill("build --verify", cwd="game")


def test_ctrl_c_ends_a_watch_that_the_project_file_asks_for() -> None:
    write("game/celmill.json", {"art": "art", "watch": True})
    with subprocess.Popen(
        [CELMILL, "build"], cwd="game", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout is not None
        lines = list(takewhile(lambda line: "watching" not in line, process.stdout))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert sum(" written" in line for line in lines) == 1


def test_types_take_right_use_and_refuse_wrong_use() -> None:
    write(
        "use.mts",
        """import { buildArt, loadArt, run } from "celmill";
        const fine: boolean = (await buildArt({ art: ["a"], settings: { fps: 8, to: ["atlas"] } })).succeeded;
        const { sprites } = await loadArt();
        new ImageData(sprites[0].frames[0], sprites[0].w);
        const status: number = (await run(["check"])).status;
        // @ts-expect-error
        await buildArt({ arts: "a" });
        // @ts-expect-error
        sprites[0].animations[0].mode = "twice";
        """,
    )
    run(ROOT / "tests/node_modules/.bin/tsc", *"--strict --noEmit --module nodenext --target es2022 use.mts".split())


def test_it_shares_an_output_folder_with_the_native_tool() -> None:
    for first, second, out in ((NATIVE, CELMILL, "a"), (CELMILL, NATIVE, "b")):
        flags = ["build", "--to", "atlas,header", "-o", out]
        run(Path(first), *flags, cwd="game")
        assert "up to date" in run(Path(second), *flags, cwd="game").stdout


def test_more_than_its_memory_is_a_message() -> None:
    save("art/a.png", blob(0).resize((32, 32)))
    result = celmill("build art --scale 1024 --max-size 32768 --max-pixels 2000000000", status=1)
    assert result.rules == ["out-of-memory"]
    assert not Path("out").exists()


def test_a_closed_pipe_ends_it_quietly() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        result = subprocess.run([CELMILL, "print", "schema"], stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, result.stderr) == (141, b"")
