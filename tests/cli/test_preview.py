"""Previews in a terminal and as pictures, and what else needs a terminal."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support.art import BLACK, WHITE, all_pixels, blob, blobs, drawn, pixels, save, save_series, sheet
from support.terminal import in_terminal
from support.tool import SAMPLES, celmill


def test_piped_preview_is_a_filmstrip():
    save_series("art/a", [drawn("#. .#"), drawn(".# #.")])
    assert celmill("preview art").stdout == (
        "a: 2 frames at 6 fps, loop, 333.3 ms\nframe 0  frame 1\n0 ms     167 ms\n#.       .#\n.#       #.\n\n"
    )


@pytest.mark.parametrize(("environment", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_terminal_preview_plays_in_place_and_gives_the_cursor_back(environment, has_colour):
    shown = in_terminal("preview", str(SAMPLES / "celmill.json"), until=b"frame 1", **environment)
    assert ("\x1b[38;2;" in shown) == has_colour
    assert "▀" in shown
    assert "more do not fit" in shown
    assert shown.endswith("\x1b[?25h")


def test_diagnostics_are_coloured_only_on_a_terminal_that_wants_it():
    for number in (1, 3):
        save(f"art/a_{number}.png", blob(number))
    assert "\x1b[1;33mwarning" in in_terminal("build", "art")
    assert "\x1b[1" not in in_terminal("build", "art", NO_COLOR="1") + celmill("build art").stderr


def test_gif_of_one_animation_is_that_animation():
    frames = save_series("art/a", blobs(3))
    celmill("preview art -o a.gif --fps 10")
    assert all_pixels(ImageSequence.all_frames(Image.open("a.gif"))) == all_pixels(frames)
    celmill("preview art -o a.gif --oled --ink alpha")
    assert pixels("a.gif") == pixels(
        Image.composite(Image.new("RGBA", (8, 8), WHITE), Image.new("RGBA", (8, 8), BLACK), frames[0])
    )


def test_gif_of_several_plays_until_all_start_again():
    save_series("art/a", blobs(2))
    save_series("art/b", blobs(3))
    celmill("preview art -o all.gif --fps 10")
    assert [frame.info["duration"] for frame in ImageSequence.Iterator(Image.open("all.gif"))] == [100] * 6


@pytest.mark.parametrize(("side", "most_error"), [(8, 0), (64, 24)])
def test_gif_of_several_stores_a_still_picture_once(side, most_error):
    ramp = Image.linear_gradient("L").resize((side, side))
    still = Image.merge("RGB", (ramp, ramp.rotate(90), ramp))
    save("art/b.png", still)
    sizes = []
    for count in (2, 12):
        frames = save_series("art/a", blobs(count))
        celmill("preview art -o all.gif --cell whole")
        sizes.append(Path("all.gif").stat().st_size)
    assert sizes[1] - sizes[0] < 10 * 150
    shown = [np.asarray(each.convert("RGB"), int) for each in ImageSequence.Iterator(Image.open("all.gif"))]
    for picture, frame in zip(shown, frames, strict=True):
        due = Image.alpha_composite(Image.new("RGBA", frame.size, "#1b1d26"), frame).convert("RGB")
        assert np.abs(picture[22:30, 8:16] - due).max() <= most_error
        assert (picture[:, 16:] == shown[0][:, 16:]).all()


def test_contact_sheet_shows_every_frame_and_marks_a_faulty_one():
    frames = save_series("art/a", blobs(4))
    alarm = (255, 107, 94, 255)
    celmill("preview art -o a.png")
    colours = set(Image.open("a.png").convert("RGBA").getdata())
    assert {frame.getpixel((3, 3)) for frame in frames} <= colours
    assert alarm not in colours
    save("art/a_2.png", Image.new("RGBA", (8, 8)))
    celmill("preview art -o a.png")
    assert alarm in set(Image.open("a.png").convert("RGBA").getdata())


def test_contact_sheet_of_many_animations_has_a_screens_shape():
    for index in range(300):
        save(f"art/sprite{index}x_8x8.png", sheet([blob(index + n) for n in range(1 + index % 6)]))
    celmill("preview art -o a.png --quiet")
    width, height = Image.open("a.png").size
    assert 1.2 < width / height < 2
    assert height < 4000


def test_contact_sheet_keeps_the_case_of_names():
    pictures = set()
    for name in ("hero", "Hero", "HERO"):
        save(f"{len(pictures)}/{name}.png", blob(0))
        celmill(f"preview {len(pictures)} -o a.png")
        pictures.add(Image.open("a.png").convert("RGB").tobytes())
    assert len(pictures) == 3


def test_page_needs_no_other_file():
    celmill("preview -o page.html", SAMPLES / "celmill.json")
    page = Path("page.html").read_text()
    assert "data:image/png;base64," in page
    assert not any(text in page for text in ("http", 'src="', 'rel="stylesheet"'))
