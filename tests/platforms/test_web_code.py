"""The static editor for someone with no manual: a library by its name, the code to paste, and the download."""

import os
import zipfile
from typing import Any

import pytest
from support.art import blobs, save
from support.browser import in_browser, not_in_firefox
from support.pasted import built_data, data_in, drawing_call, sketch_sections
from support.tool import celmill, tree

ACTIONS = """
const pick = (label, value) => page.getByLabel(label, { exact: true }).selectOption(value).then(settled);
const library = (name) => pick("Library or engine", name);
const copy = () => press("Copy C array").then(() => page.evaluate(() => navigator.clipboard.readText()));
const downloads = [];
page.on("download", (each) => downloads.push(each));
"""

# What each library's own source or manual says that it reads.
C_LIBRARIES = {
    "Adafruit GFX / SSD1306": ("gfx", "drawBitmap"),
    "Adafruit GFX, colour TFT": ("rgb565", "drawRGBBitmap"),
    "u8g2": ("xbm", "DrawXBMP"),
    "TFT_eSPI": ("rgb565-be", "pushImage"),
    "LVGL 9, colour": ("lvgl-rgb565a8", "lv_image_set_src"),
    "LVGL 9, 1-bit": ("lvgl", "lv_image_set_src"),
    "Arduboy2": ("arduboy", "Sprites::draw"),
    "Pico SDK, SSD1306": ("ssd1306", "memcpy"),
    "QMK": ("ssd1306", "oled_write_raw_P"),
}


@pytest.fixture(autouse=True)
def site(own_folder: None) -> None:
    os.symlink(os.environ["CELMILL_PACKAGE"], "site")
    first, *others = (each.resize((20, 12)) for each in blobs(3))
    first.save("hero.gif", save_all=True, append_images=others, duration=[100, 200, 50], disposal=2)
    save("key.png", first)


def on_page(body: str) -> Any:
    return in_browser("web_site.js", ACTIONS + body)


def test_the_clipboard_compiles_alone_for_each_c_library_with_the_command_lines_bytes() -> None:
    welcome, copies = on_page("""const welcome = await text("#banners");
        await drop("hero.gif");
        const copies = {};
        for (const name of await page.locator('#library optgroup[label*="C++"] option').allTextContents()) {
          await library(name);
          copies[name] = [await page.locator("#code").textContent(), await copy()];
        }
        return [welcome, copies];""")
    assert "C arrays" in welcome and list(copies) == list(C_LIBRARIES)
    for name, (layout, call) in C_LIBRARIES.items():
        shown, copied = copies[name]
        assert shown == copied and call in drawing_call(copied)
        assert data_in(copied, "hero") == built_data("hero", "hero.gif", "--layout", layout)
        assert sketch_sections(copied)[".text"] > 0


def test_a_library_or_a_layout_holds_for_the_pictures_that_follow() -> None:
    first, second, shown, third = on_page("""await library("u8g2");
        await drop("key.png");
        const first = await copy();
        await pick("layout", "gfx");
        await drop("hero.gif");
        const second = await copy();
        const shown = await Promise.all(["layout", "Library or engine"].map(
          (label) => page.getByLabel(label, { exact: true }).inputValue()));
        await library("Arduboy2");
        await page.locator("#list .row", { hasText: "key" }).click().then(settled);
        return [first, second, shown, await copy()];""")
    assert "--layout xbm" in first and "--layout gfx" in second and "--layout arduboy" in third
    assert shown == ["gfx", "Adafruit GFX / SSD1306"]


@not_in_firefox("sends a double click as two single ones")
def test_build_downloads_the_engines_files_and_a_double_click_is_one_download() -> None:
    count = on_page("""await drop("key.png");
        await library("Godot 4");
        await page.click("#download", { clickCount: 2, delay: 150 }).then(settled);
        await page.click("#build-tab");
        await library("Phaser");
        await download("#build");
        return downloads.length;""")
    celmill("build key.png --to phaser")
    with zipfile.ZipFile("downloads/celmill.zip") as archive:
        archive.extractall("unpacked")
    assert count == 2 and tree("unpacked/out") == tree("out")


def test_nothing_leaves_without_what_was_just_typed() -> None:
    count, copied = on_page("""await drop("key.png");
        await library("u8g2");
        const fit = page.getByLabel("fit", { exact: true });
        await fit.fill("10 by 6");
        await press("Download");
        await fit.fill("10*6");
        const copied = await copy();
        await download("#download");
        return [downloads.length, copied];""")
    assert count == 1 and "of 10x6," in copied


def test_on_plain_http_the_code_is_selected_to_copy_by_hand() -> None:
    has_clipboard, selected = on_page("""await page.goto("http://plain.test/site/index.html").then(settled);
        await drop("key.png");
        await press("Copy C array");
        return page.evaluate(() => ["clipboard" in navigator, String(getSelection())]);""")
    assert not has_clipboard and data_in(selected, "key") == built_data("key", "key.png")


def test_a_phone_needs_no_scrolling_sideways() -> None:
    too_wide = on_page("""await page.setViewportSize({ width: 390, height: 760 });
        await library("u8g2");
        const found = [];
        for (const tab of ["cut", "animate", "pivot", "device", "build"]) {
          await page.click(`#${tab}-tab`).then(settled);
          found.push(...await page.$$eval("header *, #toolbar *, #side, #side button, #side input", (all) =>
            all.filter((each) => each.getBoundingClientRect().right > 390).map((each) => each.outerHTML)));
        }
        return found;""")
    assert too_wide == []
