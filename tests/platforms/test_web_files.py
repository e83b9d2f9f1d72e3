"""The site's files and kept corrections: its workspace in Node.js, and its banners and list of files in Chromium."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from support.art import blobs, save, sheet
from support.browser import in_browser
from support.rp2040 import PROGRAMS
from support.tool import tree, write

NAMES = ["bat", "door", "key"]
FAST_BAT = {"bat": {"fps": 5}}


@pytest.fixture(autouse=True)
def games(own_folder):
    """Each has a folder 'art' with the same names in it, and one picture is the same in both."""
    os.symlink(os.environ["CELMILL_PACKAGE"], "site")
    pictures = blobs(6)
    for game, own in ("one", pictures[:3]), ("two", pictures[2:5][::-1]):
        for name, picture in zip(NAMES, own, strict=True):
            save(f"{game}/art/{name}.png", picture)
    save("new/bat.png", pictures[5])


def in_node(body):
    done = subprocess.run(
        ["node", PROGRAMS / "web_workspace.js"], input=body, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def random_steps(rng, count):
    """Yields statements, each with the sections that the draft must have after it."""
    sections = {"one": {}, "two": {}}
    downloads = {"one": 0, "two": 0}
    game, held = None, []
    for _ in range(count):
        step = rng.choice(["correct"] * 4 + ["download", "drop"] * 2 + ["reload", "remove", "add", "apply", "junk"])
        if game is None or step == "drop":
            game, held = rng.choice(["one", "two"]), list(NAMES)
            code = f'await drop("{game}/art")'
            if downloads[game] and rng.random() < 0.6:
                name = rng.choice(["celmill.json", "art/celmill.json", "celmill (2).json"])
                code = f'await drop("{game}/art", ["{name}", saved.{game}[{rng.randrange(downloads[game])}]])'
        elif step == "correct":
            name, fps = rng.choice(held), rng.choice([None, 3, 5, 7, 11])
            sections[game].pop(name, None)
            sections[game] |= {name: {"fps": fps}} if fps else {}
            code = f'await correct("{name}", {json.dumps({"fps": fps})})'
        elif step == "download":
            downloads[game] += 1
            code = f"saved.{game}.push(download())"
        elif step == "reload":
            game, code = None, "await reload()"
        elif step == "remove" and len(held) > 1:
            code = f'await now().remove(["art/{held.pop(rng.randrange(len(held)))}.png"])'
        elif step == "add":
            name = rng.choice(NAMES)
            held, code = sorted({*held, name}), f'await drop("{game}/art/{name}.png")'
        elif step == "apply" and downloads[game]:
            code = f'await drop(["celmill (1).json", saved.{game}[{rng.randrange(downloads[game])}]])'
        else:
            code = f'await drop(["{rng.choice(["notes.txt", "docs/notes.txt"])}", "no art"])'
        yield code, dict(sections.get(game, {}))


@pytest.mark.parametrize("seed", range(2))
def test_no_sequence_of_steps_loses_a_correction_or_gives_it_to_another_game(seed):
    steps = list(random_steps(random.Random(seed), 50))
    body = "".join(f"seen.push([({code})?.restored?.conflicts ?? [], sections()]);\n" for code, _ in steps)
    seen = in_node(f"const [seen, saved] = [[], {{ one: [], two: [] }}];\n{body}return seen;")
    for index, (_, sections) in enumerate(steps):
        assert seen[index] == [[], sections], [code for code, _ in steps[: index + 1]]


def test_discarding_one_games_corrections_leaves_the_others() -> None:
    assert in_node("""for (const game of ["one", "two"]) {
          await drop(`${game}/art`);
          await correct("bat", { fps: 5 });
        }
        await now().discard();
        const seen = [];
        for (const game of ["one", "two"]) seen.push(await reload(), await drop(`${game}/art`) && sections());
        return seen.filter(Boolean);""") == [FAST_BAT, {}]


def test_a_game_with_only_the_shared_picture_left_is_not_taken_for_the_other() -> None:
    assert in_node("""await drop("one/art");
        await correct("bat", { fps: 5 });
        await drop("two/art");
        await now().remove(["art/bat.png", "art/door.png"]);
        await drop(["notes.txt", "no art"]);
        await drop(["celmill.json", download()]);
        return [await sprites(), sections()];""") == [["key"], {}]


def test_corrections_join_a_project_file_that_was_edited_since() -> None:
    assert in_node("""await drop("one/art");
        await correct("bat", { fps: 5 });
        const edited = { ...JSON.parse(download()), scale: 2 };
        await correct("key", { fps: 7 });
        await reload();
        const { restored } = await drop("one/art", ["celmill.json", JSON.stringify(edited)]);
        return [restored.conflicts, JSON.parse(now().draft.text).scale, sections()];""") == [
        [],
        2,
        FAST_BAT | {"key": {"fps": 7}},
    ]


def test_art_that_is_partly_redrawn_keeps_its_corrections_and_similar_art_is_offered_them() -> None:
    assert in_node("""await drop("one/art");
        await correct("bat", { fps: 5 });
        await reload();
        await drop("one/art", ["art/bat.png", await (await import("node:fs/promises")).readFile("new/bat.png")]);
        const seen = [sections()];
        const { restored } = await drop("two/art");
        seen.push(sections());
        await now().apply(restored.similar);
        return [...seen, sections()];""") == [FAST_BAT, {}, FAST_BAT]


def test_corrections_wait_for_the_palette_that_they_name() -> None:
    why, sections = in_node("""const palette = ["pal.hex", "000000\\nffffff\\n"];
        await drop("one/art");
        await drop(palette);
        await correct("bat", { palette: "pal.hex" });
        await reload();
        const { restored } = await drop("one/art");
        await correct("key", { fps: 7 });
        download();
        await drop(palette);
        return [restored.refused.why, sections()];""")
    assert "pal.hex" in why
    assert sections == {"bat": {"palette": "pal.hex"}, "key": {"fps": 7}}


def test_corrections_outlast_a_second_drop_in_a_browser_that_stores_nothing() -> None:
    assert in_node("""localStorage.setItem = () => { throw new Error("full"); };
        await drop("one/art");
        await correct("bat", { fps: 5 });
        await drop("two/art");
        await drop("one/art");
        return [now().isStored, sections()];""") == [False, FAST_BAT]


@pytest.mark.parametrize(
    ("name", "art"), [("art/celmill.json", "art"), ("art/celmill (1).json", "."), ("celmill (1).json", "art")]
)
def test_a_project_file_is_applied_wherever_it_was_put(name, art) -> None:
    text = json.dumps(json.dumps({"art": [art], "sprites": FAST_BAT}))
    body = f'await drop("one/art", ["{name}", {text}]); return [await sprites(), sections(), await unused()];'
    assert in_node(body) == [NAMES, FAST_BAT, {}]


def test_a_drop_that_cannot_be_used_is_named_and_the_project_stays() -> None:
    other_art, folder, sprites = in_node("""await drop("one/art");
        const other = await drop(["celmill.json", '{"art": ["pictures"]}']);
        return [other, await drop(["docs/a.txt", "a"], ["docs/b.zip", "PK"]), await sprites()];""")
    assert "“pictures”, which is not among these files" in other_art
    assert "docs/a.txt is not used" in folder and "docs/b.zip is not used: it is an archive" in folder
    assert sprites == NAMES


def test_every_file_is_used_or_has_a_reason() -> None:
    save("one/art/walk.png", sheet(blobs(4)))
    write("one/art/walk.txt", "16 16 4 10\n")
    for index, picture in enumerate(blobs(2)):
        save(f"one/art/run_{index}.png", picture)
    save("one/art/old/bat.png", blobs(1)[0])
    save("one/cover.png", blobs(1)[0])
    for name in "notes.txt", "big.psd", "cut.png", "pal.gpl", "celmill.json":
        write(f"one/art/{name}", "no art")
    write("one/celmill.json", {"art": ["art"], "exclude": ["old"]})
    reasons = in_node('await drop("one"); return unused();')
    expected = {
        "art/notes.txt": "not a picture",
        "art/big.psd": "does not read .psd",
        "art/cut.png": "not a PNG",
        "art/pal.gpl": "palette",
        "art/celmill.json": "only one project file",
        "art/old/bat.png": "left out",
        "cover.png": "outside the art",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[path] for path, words in expected.items()), reasons


def test_a_damaged_file_is_removed_and_a_replaced_one_is_kept_on_the_page() -> None:
    write("cut.png", Path("new/bat.png").read_bytes()[:60])
    write("pal.hex", "000000\nffffff\n")
    save("clé 鍵.png", blobs(1)[0])
    banners = in_browser(
        "web_site.js",
        """page.on("dialog", (dialog) => dialog.accept());
        await drop("cut.png");
        await drop("one/art/bat.png", "one/art/key.png", "clé 鍵.png");
        await page.click("#download").then(settled);
        await press("Remove it");
        await drop("new/bat.png");
        await press("Keep both");
        await press("Show or remove files");
        await press("Remove key.png");
        await page.keyboard.press("Escape");
        await drop("pal.hex");
        await press("Use pal.hex for all sprites");
        await download("#download");
        await open();
        await drop("one/art/bat.png", "pal.hex");
        await download("#save");
        return text("#banners");""",
    )
    subprocess.run(["unzip", "-q", "downloads/celmill.zip"], check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    assert {name for name in tree("out") if name.endswith(".png")} == {"bat.png", "bat-new.png", "clé 鍵.png"}
    assert "are back" in banners
    assert json.loads(Path("downloads/celmill.json").read_text())["palette"] == "pal.hex"
