"""The libraries that the editor offers, and the C that it copies for them."""

import pytest
from support.art import blobs, save, sheet
from support.editor import Editor
from support.pasted import built_data, data_in, drawing_call, output_of, sketch_sections
from support.tool import write


@pytest.fixture(autouse=True)
def art() -> None:
    save("art/hero.png", sheet([each.resize((10, 12)) for each in blobs(3)]))
    write("celmill.json", {"art": ["art"], "cell": "10x12"})


def copied(library: str = "", **values: object) -> str:
    with Editor() as editor:
        editor.set(**values)
        return str(editor.ask("code", sprite="hero", format="header", library=library)["text"])


def test_every_library_builds_and_those_in_c_paste_alone() -> None:
    with Editor() as editor:
        for library in editor.ask("describe")["libraries"]:
            editor.set(to=[library["format"]], layout=library["layout"] or None)
            assert editor.ask("build")["succeeded"], library
            if library["format"] != "header":
                continue
            text = editor.ask("code", sprite="hero", format="header", library=library["name"])["text"]
            data = built_data("hero", "--layout", library["layout"])
            assert data_in(text, "hero") == data and "celmill_" not in text.lower()
            sections = sketch_sections(text)
            assert library["layout"].startswith("lvgl") or sections[".progmem.data"] == len(data)


def test_libraries_of_one_layout_have_their_own_calls_and_another_layout_has_its_own() -> None:
    assert "oled_write_raw_P" in drawing_call(copied("QMK"))
    assert "drawBitmap" in drawing_call(copied("QMK", layout="gfx"))


@pytest.mark.parametrize("library", ["Pico SDK, SSD1306", "QMK"])
def test_a_call_with_no_runtime_draws_what_the_runtime_does(library: str) -> None:
    screen = """#include <string.h>
        static unsigned char buffer[1024], *cursor;
        #define oled_set_cursor(column, line) (cursor = buffer + (line) * 128 + (column) * 6)
        #define oled_write_raw_P(data, size) memcpy(cursor, data, size)
        """
    start = "int frame = 2, x = 18, y = 16, column = 3, line = 2; (void)(x + y + column + line); (void)cursor;"
    show = 'for (int i = 0; i < 1024; ++i) printf("%02x", buffer[i]);'
    text = copied(library)
    whole = copied(library, mask=True)
    by_runtime = output_of(
        screen + whole, f"{start} celmill_screen screen = {{buffer, 128, 64}}; {drawing_call(whole)} {show}"
    )
    assert output_of(screen + text, f"{start} {drawing_call(text)} {show}") == by_runtime
    assert by_runtime.strip("0")


@pytest.mark.parametrize("layout", ["indexed", "gray4"])
def test_what_only_the_runtime_draws_comes_with_it(layout: str) -> None:
    text = copied(layout=layout)
    assert data_in(text, "hero") == built_data("hero", "--layout", layout)
    assert "celmill_sprite hero_sprite" in text


def test_an_animation_comes_as_its_frames_and_their_lengths() -> None:
    walk = {"frames": [2, 0, 1], "mode": "pingpong", "fps": 6}
    write("celmill.json", {"art": ["art"], "cell": "10x12", "sprites": {"hero": {"animations": {"walk": walk}}}})
    show = 'for (int i = 0; i < 4; ++i) printf("%d:%d ", hero_walk_frames[i], hero_walk_ms[i]);'
    shown = [each.split(":") for each in output_of(copied(layout="gfx"), show).split()]
    assert [frame for frame, _ in shown] == ["2", "0", "1", "0"]
    assert sorted(int(ms) for _, ms in shown) == [166, 167, 167, 167]


def test_a_size_may_be_written_with_a_star() -> None:
    assert "of 5x6," in copied(fit="5*6")
