"""A tileset is cut into the tiles that Tiled draws."""

import os
import random

import pytest
from PIL import Image
from support.art import BLUE, GREEN, RED, loaded, pixels, save, sheet, speckled
from support.tool import run, write


@pytest.mark.parametrize(
    ("size", "margin", "spacing", "stated"),
    [((23, 17), 0, 0, 4), ((32, 8), 0, 0, 2), ((16, 16), 0, 0, 9), ((26, 18), 9, 1, 1), ((30, 21), 2, 1, 2)],
)
def test_tiles_are_those_that_tiled_draws(size, margin, spacing, stated):
    save("art/cave.png", speckled(random.Random(1), size, [RED, GREEN, BLUE]))
    grid = f'tilewidth="8" tileheight="8" margin="{margin}" spacing="{spacing}" tilecount="{stated}"'
    write("art/cave.tsx", f'<tileset name="cave" {grid}><image source="cave.png"/></tileset>')
    tiles = loaded("art --strict")["cave"]

    # One more than celmill found, to show that Tiled has no more.
    count = len(tiles) + 1
    ids = ",".join(str(tile + 1) for tile in range(count))
    write(
        "map.tmx",
        f'<map orientation="orthogonal" width="{count}" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" source="art/cave.tsx"/>'
        f'<layer width="{count}" height="1"><data encoding="csv">{ids}</data></layer></map>',
    )
    run("tmxrasterizer --no-smoothing map.tmx shot.png", env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})
    shot = Image.open("shot.png").convert("RGBA")
    assert pixels(shot.crop((0, 0, 8 * len(tiles), 8))) == pixels(sheet(tiles))
    assert not {GREEN, BLUE} & set(shot.crop((8 * len(tiles), 0, 8 * count, 8)).getdata())
