"""A GIF or an APNG stores only what changes, and every reader still shows each frame whole."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support.art import all_pixels, loaded, save_series
from support.browser import from_url, in_browser
from support.tool import celmill

FORMATS = pytest.mark.parametrize(("name", "extension"), [("gif", "gif"), ("apng", "png")])


def edited_frames(rng, size, count, colours):
    """Each frame is the last with up to two boxes filled, speckled or cleared. Some are equal, and some blank."""
    palette = np.hstack([rng.integers(0, 256, (colours + 1, 3)), np.full((colours + 1, 1), 255)]).astype(np.uint8)
    palette[0] = 0
    indexes = rng.integers(rng.integers(2), colours + 1, size)
    for _ in range(count):
        yield Image.fromarray(palette[indexes])
        for _ in range(rng.integers(3)):
            box = indexes[tuple(slice(*sorted(rng.integers(-side // 4, side * 5 // 4, 2).clip(0))) for side in size)]
            low, high = [(0, 1), (1, 2), (0, colours + 1), (1, colours + 1)][rng.integers(4)]
            box[:] = rng.integers(low, high, box.shape)


@FORMATS
def test_every_reader_shows_the_frames_that_were_written(name, extension):
    rng = np.random.default_rng(1)
    shapes = [((1, 1), 9, 1), ((5, 7), 70, 1), ((9, 6), 70, 3), ((20, 30), 40, 16), ((150, 120), 12, 255)]
    clips = {key: save_series(f"art/{key}", list(edited_frames(rng, *shape))) for key, shape in zip("abcde", shapes)}
    celmill(f"build art --to {name} --fps 20")
    paths = [f"out/{name}/{key}.{extension}" for key in clips]
    decoded = in_browser("decoder.js", [(path, f"image/{extension}") for path in paths])
    for path, frames, chromium in zip(paths, clips.values(), decoded, strict=True):
        due = all_pixels(frames)
        pillow = ImageSequence.all_frames(Image.open(path), lambda frame: frame.convert("RGBA"))
        assert all_pixels(pillow) == due, path
        assert all_pixels(from_url(url) for url, _ in chromium) == due, path
        assert [all_pixels(ours) for ours in loaded(path).values()] == [due], path
        assert {frame.info["duration"] for frame in pillow} == {ms for _, ms in chromium} == {50}


@FORMATS
@pytest.mark.parametrize("grain", [1, 8])
def test_a_figure_on_a_still_backdrop_takes_no_more_bytes_than_with_pillow(name, extension, grain):
    rng = np.random.default_rng(2)
    palette = rng.integers(0, 256, (40, 3), np.uint8)
    backdrop = rng.integers(0, 32, (96 // grain, 128 // grain)).repeat(grain, 0).repeat(grain, 1)
    figure = rng.integers(32, 40, (4, 4)).repeat(4, 0).repeat(4, 1)
    frames = []
    for step in range(24):
        indexes = backdrop.copy()
        indexes[40:56, 4 * step : 4 * step + 16] = figure
        frames.append(Image.fromarray(palette[indexes]))
    save_series("art/a", frames)
    celmill(f"build art --to {name}")
    frames[0].save(theirs := io.BytesIO(), extension, save_all=True, append_images=frames[1:])
    assert Path(f"out/{name}/a.{extension}").stat().st_size <= theirs.tell()
