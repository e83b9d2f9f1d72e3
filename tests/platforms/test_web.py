"""The static editor, in Chromium, served from a subfolder by a server that knows nothing of it."""

import gzip
import os
import shutil
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from support.art import blobs, save, sheet
from support.browser import in_browser, not_in_firefox
from support.engine_projects import art_for_each_library, godot_project, godot_scene, save_strip
from support.tool import SAMPLES, celmill, read_json, tree, write

SITE = Path(os.environ["CELMILL_PACKAGE"])


@pytest.fixture(autouse=True)
def site(own_folder: None) -> None:
    os.symlink(SITE, "site")


def on_page(body: str) -> Any:
    return in_browser("web_site.js", body)


def unpacked() -> Path:
    with zipfile.ZipFile("downloads/celmill.zip") as archive:
        archive.extractall("unpacked")
    return Path("unpacked")


def test_it_loads_at_most_one_and_a_half_megabytes_and_only_from_its_own_folder() -> None:
    save("key.png", blobs(1)[0])
    at_start, later = on_page("""const atStart = requests.splice(0);
        await drop("key.png");
        await download("#download");
        return [atStart, requests];""")
    own = "GET http://localhost/site/"
    assert [each for each in at_start + later if not each.startswith(own)] == []
    loaded = {each.removeprefix(own) for each in at_start + later}
    assert any(path.endswith(".wasm") for path in loaded)
    assert sum(len(gzip.compress((SITE / path).read_bytes(), 6)) for path in loaded) <= 1_500_000


def test_it_opens_on_the_samples_and_builds_every_format_as_the_tool_does() -> None:
    listed = on_page("""await page.click("#build-tab");
        for (const box of await page.locator("#formats input").all())
          if (!(await box.isChecked())) await box.click().then(settled);
        await download("#download");
        return text("#list");""")
    assert {"coin", "hero", "title"} < set(listed.split())
    shutil.copytree(SAMPLES / "art", "samples/art")
    shutil.copy(unpacked() / "celmill.json", "samples")
    assert len(read_json("samples/celmill.json")["to"]) > 10
    celmill("build", cwd="samples")
    assert tree("unpacked/out") == tree("samples/out")


def test_two_clicks_take_a_dropped_picture_to_the_clipboard() -> None:
    save("héros.png", blobs(1)[0])
    copied = on_page("""await drop("héros.png");
        await press("Device");
        await press("Copy C array");
        return page.evaluate(() => navigator.clipboard.readText());""")
    celmill("build héros.png --to header")
    [header] = Path("out/sprites").glob("*.h")
    rows = [line for line in header.read_text().splitlines() if line.lstrip().startswith("0x")]
    assert rows
    assert "\n".join(rows) in copied


def test_a_dropped_folder_is_corrected_and_its_download_builds_beside_it() -> None:
    save("my art/walk.png", sheet(blobs(4)))
    save("my art/items/clé.png", blobs(1)[0])
    for index in range(120):
        save(f"my art/many/{index}x.png", blobs(1)[0])
    on_page("""await drop("my art");
        await page.fill("#search", "walk");
        await page.locator("#list .row").first().click().then(settled);
        for (let i = 0; i < 4; i++) await page.locator("#canvas").press("ArrowLeft").then(settled);
        await download("#save");
        await download("#download");""")
    assert read_json("downloads/celmill.json")["sprites"] == {"walk": {"cell": "4x8"}}
    assert (unpacked() / "celmill.json").read_text() == Path("downloads/celmill.json").read_text()
    shutil.copy("downloads/celmill.json", ".")
    celmill("build")
    assert tree("unpacked/out") == tree("out")
    assert "items_clé.png" in tree("out")


@not_in_firefox("cannot choose a folder")
def test_a_chosen_project_keeps_its_settings_and_its_comments() -> None:
    save("game/pictures/walk.png", sheet(blobs(4)))
    text = '{\n  // Ours.\n  "art": ["pictures"],\n  "out": "made/sprites",\n  "scale": 3\n}\n'
    write("game/celmill.json", text)
    on_page("""const chooser = page.waitForEvent("filechooser");
        await press("Folder…");
        await (await chooser).setFiles("game");
        await page.locator("#title", { hasText: "walk" }).waitFor().then(settled);
        await download("#download");""")
    celmill("build", cwd="game")
    assert tree(unpacked() / "made") == tree("game/made")
    assert Path("unpacked/celmill.json").read_text() == text


def test_loose_files_join_the_art_or_replace_their_namesakes() -> None:
    first, second, third = blobs(3)
    save("old/key.png", first)
    save("new/key.png", second)
    save("new/door.png", third)
    titles = on_page("""const titles = [];
        for (const path of ["old/key.png", "new/door.png", "new/key.png"]) {
          await drop(path);
          titles.push(await text("#title"));
        }
        await download("#download");
        return titles;""")
    assert titles == ["key", "door", "key"]
    celmill("build . -o ../out", cwd="new")
    assert tree(unpacked() / "out") == tree("out")


def test_unsaved_changes_come_back_with_their_own_art() -> None:
    save("art/walk.png", sheet(blobs(4)))
    of_samples, of_art = on_page("""page.on("dialog", (dialog) => dialog.accept());
        await drop("art");
        await page.locator("#canvas").press("ArrowLeft").then(settled);
        await open();
        const ofSamples = await text("#banners");
        await drop("art");
        return [ofSamples, await text("#banners")];""")
    assert ("are back" in of_samples, "are back" in of_art) == (False, True)


def test_a_faulty_drop_is_told_and_leaves_the_open_art() -> None:
    save("game/art/key.png", blobs(1)[0])
    write("game/celmill.json", '{"art": ["art"], "fps": 0}')
    write("<b>cut.png", Path("game/art/key.png").read_bytes()[:40])
    banners, listed, findings = on_page("""await drop("game");
        const seen = [await text("#banners"), await text("#list")];
        await drop("<b>cut.png");
        await press("Download");
        return [...seen, await text("body")];""")
    assert "celmill.json" in banners
    assert "fps" in banners
    assert "hero" in listed
    assert "truncated" in findings
    assert "nothing to download" in findings


@not_in_firefox("cannot run code in a worker")
def test_the_page_paints_and_counts_while_the_worker_builds() -> None:
    """The worker is held at its first report, so that this does not depend on the machine's speed."""
    for index, picture in enumerate(blobs(3)):
        save(f"art/{index}x.png", picture)
    shown = on_page("""await drop("art");
        await page.workers().at(-1).evaluate(() => {
          const post = self.postMessage;
          self.postMessage = (message) => {
            post(message);
            while (message.progress?.what === "Building");
          };
        });
        await page.click("#download");
        await page.locator("#progress progress[value]").waitFor();
        await page.evaluate(() => new Promise(requestAnimationFrame));
        return text("#progress");""")
    assert shown.startswith("Building: ")


def test_running_out_of_memory_is_a_message_and_the_page_goes_on() -> None:
    save("art/key.png", blobs(1)[0].resize((32, 32)))
    write("celmill.json", {"art": ["art"], "scale": 1024, "max-size": 32768, "max-pixels": 2_000_000_000})
    save("small/door.png", blobs(1)[0])
    said, title = on_page("""await drop("art", "celmill.json");
        await press("Download");
        const said = await text("body");
        await drop("small");
        await download("#download");
        return [said, await text("#title")];""")
    assert "out of memory" in said
    assert title == "door"


@not_in_firefox("cannot run code in a worker")
def test_a_browser_that_gives_no_more_memory_is_told_of() -> None:
    save("key.png", blobs(1)[0])
    noise = np.random.default_rng(1).integers(0, 256, (3000, 3000, 4), np.uint8)
    Image.fromarray(noise).save("noise.png", compress_level=0)
    said = on_page("""await drop("key.png");
        await page.workers().at(-1).evaluate(() => {
          WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); };
        });
        await drop("noise.png");
        await download("#download");
        return text("#banners");""")
    assert "ran out of memory" in said
    assert "key.png" in tree(unpacked() / "out")


@not_in_firefox("cannot run code in a worker")
def test_a_worker_that_fails_is_replaced_with_the_same_files() -> None:
    save("key.png", blobs(1)[0])
    said = on_page("""await drop("key.png");
        await page.workers().at(-1).evaluate(() => {
          self.CompressionStream = function () { throw new RangeError(); };
        });
        await press("Download");
        const said = await text("#toast");
        await download("#download");
        return said;""")
    assert "ran out of memory" in said
    assert "key.png" in tree(unpacked() / "out")


@pytest.mark.parametrize("engine", ["godot", "unity"])
def test_a_dropped_project_keeps_its_data(engine: str) -> None:
    if engine == "godot":
        save_strip("game/Assets/hero.png")
        godot_project("game")
        data = write("game/scenes/hero.tscn", godot_scene("Assets/hero.png"))
    else:
        art_for_each_library("game")
        data = Path("game/Assets/hero.png.meta")
    shown = on_page("""await drop("game");
        await page.locator("#list .row", { hasText: "hero" }).click().then(settled);
        await download("#download");
        return page.locator("body").innerText();""")
    celmill("build game")
    assert tree(unpacked() / "out") == tree("out") and f"{data.name}:" in shown
