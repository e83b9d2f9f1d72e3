"""Writes Tiled's maps, and draws the simpler ones with Pillow."""

import base64
import gzip
import json
import struct
import subprocess
import zlib
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

FLIP_X, FLIP_Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
FLIPS = [bits << 29 for bits in range(8)]
ENCODINGS = ["csv", "xml", "base64", "zlib", "gzip", "zstd"]


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def layer(name, rows, encoding="csv", attributes=""):
    cells = [cell for row in rows for cell in row]
    if encoding == "csv":
        data = '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in rows) + "\n"
    elif encoding == "xml":
        data = "<data>" + "".join(f'<tile gid="{cell}"/>' if cell else "<tile/>" for cell in cells)
    else:
        packed = {"base64": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd}[encoding]
        method = "" if encoding == "base64" else f' compression="{encoding}"'
        text = base64.b64encode(packed(struct.pack(f"<{len(cells)}I", *cells))).decode()
        data = f'<data encoding="base64"{method}>\n   {text}\n  '
    return f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}" {attributes}>{data}</data></layer>\n'


def chunked(name, chunks, encoding="csv", attributes=""):
    """A layer of an infinite map. `chunks` has the rows at each corner."""
    whole = ElementTree.fromstring(layer(name, [[0]], encoding, attributes))
    data = whole.find("data")
    data.text, data[:] = None, []
    for (x, y), rows in chunks.items():
        chunk = ElementTree.fromstring(layer(name, rows, encoding)).find("data")
        chunk.tag, chunk.attrib = (
            "chunk",
            {"x": f"{x}", "y": f"{y}", "width": f"{len(rows[0])}", "height": f"{len(rows)}"},
        )
        data.append(chunk)
    return ElementTree.tostring(whole, "unicode")


def image_layer(picture, attributes="", key=""):
    return f'<imagelayer name="{picture}" {attributes}><image source="{picture}" trans="{key}"/></imagelayer>'


def animated(tile, frames, attributes=""):
    listed = "".join(f'<frame tileid="{frame}" duration="{ms}"/>' for frame, ms in frames)
    return f'<tile id="{tile}" {attributes}><animation>{listed}</animation></tile>'


def tileset(picture, size, content="", first=1, attributes=""):
    image = f'<image source="{picture}"/>' if picture else ""
    head = f'firstgid="{first}" name="set{first}" tilewidth="{size[0]}" tileheight="{size[1]}" {attributes}'
    return f"<tileset {head}>{image}{content}</tileset>\n"


def tmx(size, *parts, attributes='orientation="orthogonal"'):
    """It takes its shape from the first layer."""
    first = ElementTree.fromstring(f"<all>{''.join(parts)}</all>").find(".//layer")
    shape = f'width="{first.get("width")}" height="{first.get("height")}"'
    head = f'version="1.8" {shape} tilewidth="{size[0]}" tileheight="{size[1]}" {attributes}'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>\n{"".join(parts)}</map>\n'


def showcase(encoding):
    """Much of the format, on a tiles.png of 8x8 tiles. The tileset after the map lets the text be a tiles.tsx too."""
    tiles = animated(0, [(0, 100), (1, 50)], 'type="solid"') + animated(2, [(2, 70), (3, 0)])
    own = tileset("tiles.png", (8, 8), tiles)
    pictures = tileset(None, (8, 8), '<tile id="3" x="8" width="8" height="8"><image source="tiles.png"/></tile>', 40)
    lower = layer("a", [[1, 3 | DIAGONAL, 0], [21, 43, 5 | FLIP_X]], encoding)
    upper = layer("b", [[1, 4, 2], [0, 0, 6 | FLIP_Y]], encoding, 'opacity="0.5" offsety="3" mode="screen"')
    things = """<objectgroup><object name="a" x="1" y="2"><polygon points="0,0 4,5"/></object>
        <object gid="4" x="3.5" y="9" width="11" height="5" rotation="30"/></objectgroup>"""
    outer = '<tileset firstgid="20" source="tiles.tsx"/>'
    large = tileset("tiles.png", (12, 16), '<tileoffset x="-3" y="2"/>', 50, 'fillmode="preserve-aspect-fit"')
    sky = image_layer("tiles.png", 'repeatx="1" offsetx="-5" tintcolor="#80ff8040"', "ff00ff")
    chunks = chunked("c", {(-2, -1): [[50, 51 | DIAGONAL]], (1, 1): [[0], [50]]}, encoding)
    parts = [own, outer, pictures, large, sky, f'<group offsetx="2">{lower}{upper}</group>', chunks, things]
    head = f'renderorder="left-up" backgroundcolor="#203040" infinite="{int(encoding == "zlib")}"'
    return tmx((8, 8), *parts, attributes=head) + own


def json_showcase():
    """As `showcase`, in JSON."""
    frames = [{"tileid": 0, "duration": 100}, {"tileid": 1, "duration": 50}]
    own = {"firstgid": 1, "image": "tiles.png", "imagewidth": 32, "tilewidth": 8, "tileheight": 8}
    own |= {"tileoffset": {"x": 1, "y": 0}, "tiles": [{"id": 0, "type": "solid", "animation": frames}]}
    properties = [{"name": "hits", "type": "int", "value": 3}]
    things = [{"gid": 2, "x": 3, "y": 9, "properties": properties}, {"polygon": [{"x": 0, "y": 0}, {"x": 4, "y": 5}]}]
    chunk = {"x": -1, "y": 0, "width": 1, "height": 1, "data": "AgAAAA=="}
    layers = [
        {"type": "imagelayer", "image": "tiles.png", "repeaty": True, "transparentcolor": "#ff00ff"},
        {"type": "group", "layers": [{"type": "tilelayer", "name": "a", "data": [1, 2 | FLIP_X]}]},
        {"type": "tilelayer", "name": "b", "encoding": "base64", "chunks": [chunk]},
        {"type": "objectgroup", "objects": things},
    ]
    return json.dumps({"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": layers, "tilesets": [own]})


class Model:
    """For maps in CSV whose tilesets are plain sheets."""

    def __init__(self, path):
        self.root, folder = ElementTree.parse(path).getroot(), Path(path).parent
        self.tile = w, h = int(self.root.get("tilewidth")), int(self.root.get("tileheight"))
        self.size = int(self.root.get("width")) * w, int(self.root.get("height")) * h
        self.pictures, self.animations, self.classes = {}, {}, {}
        for stated in self.root.iter("tileset"):
            first = int(stated.get("firstgid"))
            own = ElementTree.parse(folder / stated.get("source")).getroot() if stated.get("source") else stated
            sheet = Image.open(folder / own.find("image").get("source")).convert("RGBA")
            corners = [(x, y) for y in range(0, sheet.height, h) for x in range(0, sheet.width, w)]
            self.pictures |= {first + i: sheet.crop((x, y, x + w, y + h)) for i, (x, y) in enumerate(corners)}
            for tile in own.iter("tile"):
                frames = [(first + int(each.get("tileid")), int(each.get("duration"))) for each in tile.iter("frame")]
                self.animations[first + int(tile.get("id"))] = frames
                self.classes[first + int(tile.get("id"))] = tile.get("type")
        self.layers = [
            (each, [list(map(int, row.strip(",").split(","))) for row in each.find("data").text.split()])
            for each in self.root.iter("layer")
        ]

    def tile_at(self, layer, x, y):
        node, rows = self.layers[layer]
        x, y = x - int(node.get("offsetx", 0)), y - int(node.get("offsety", 0))
        is_inside = 0 <= x < self.size[0] and 0 <= y < self.size[1]
        return rows[y // self.tile[1]][x // self.tile[0]] % DIAGONAL if is_inside else 0

    def picture_of(self, cell, ms):
        tile = cell % DIAGONAL
        if frames := self.animations.get(tile):
            each_ms = [frame for frame, duration in frames for _ in range(duration)]
            tile = each_ms[ms % len(each_ms)]
        picture = self.pictures[tile]
        for bit, how in ((DIAGONAL, Image.TRANSPOSE), (FLIP_X, Image.FLIP_LEFT_RIGHT), (FLIP_Y, Image.FLIP_TOP_BOTTOM)):
            picture = picture.transpose(how) if cell & bit else picture
        return picture

    def picture(self, ms, margin=0):
        whole = Image.new("RGBA", (self.size[0] + 2 * margin, self.size[1] + 2 * margin))
        for node, rows in self.layers:
            left, top = margin + int(node.get("offsetx", 0)), margin + int(node.get("offsety", 0))
            tiles = {cell: self.picture_of(cell, ms) for cell in {cell for row in rows for cell in row} - {0}}
            for y, row in enumerate(rows if node.get("visible") != "0" else []):
                for x, cell in enumerate(row):
                    if cell:
                        whole.paste(tiles[cell], (left + x * self.tile[0], top + y * self.tile[1]), tiles[cell])
        return whole
