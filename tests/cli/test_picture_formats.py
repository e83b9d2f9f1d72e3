"""The less usual ways to store a picture give what Pillow reads."""

import io
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence
from support.art import BLUE, GREEN, RED, WHITE, all_pixels, blob, blobs, loaded, pixels, save, speckled
from support.tool import celmill, inspect, shapes, write

COLOURS = [BLUE, RED, GREEN, WHITE]
PALETTE = b"".join(bytes([b, g, r, 0]) for r, g, b, _ in COLOURS)


def noise(size=(11, 7), seed=1):
    return speckled(random.Random(seed), size, COLOURS)


def bits(size=(11, 7), seed=1):
    return Image.frombytes("1", size, random.Random(seed).randbytes(-(-size[0] // 8) * size[1]))


def encoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def read(name, content, size=(11, 7)):
    write(f"art/{name}", content)
    return all_pixels(loaded(f"art --cell {size[0]}x{size[1]}")["a"])


def by_pillow(content):
    return [pixels(frame) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(content)))]


def test_xbm_gives_its_pixels_and_its_hot_spot():
    content = encoded(bits(), "XBM", hotspot=(3, 5))
    assert read("a.xbm", content) == by_pillow(content)
    assert inspect("art --cell 11x7")["a"]["pivot"] == {"x": 3, "y": 5}


@pytest.mark.parametrize("data", [random.Random(1).randbytes(16), bytes(16), b"\xff" * 16, b"\xff" * 15 + b"\xf7"])
def test_xbm_gives_its_bits_back(data):
    save("art/a.xbm", Image.frombytes("1", (16, 8), data, "raw", "1;R"))
    celmill("build art --to bin --layout xbm --cell 16x8")
    assert [path.read_bytes() for path in Path("out").rglob("*.bin")] == [data]


SIZE = "#define a_width 19\n#define a_height 2\n"
BYTES = "{\n 0x01, 0x80, 0x04,\n 0xFE, 0x00, 0x03 };\n"
XBM = f"{SIZE}static char a_bits[] = {BYTES}"


@pytest.mark.parametrize(
    "content",
    [
        f"/* Created with GIMP {{ 1 }} */\n{SIZE}static unsigned char a_bits[] = {BYTES}",
        SIZE + "static unsigned short a_bits[] = {\n 0x8001, 0x0004, 0x00fe, 0x0003 };",
        f"#pragma once\n#include <U8g2lib.h>\n{SIZE}static const uint8_t a_bits[6] U8X8_PROGMEM = {BYTES}",
        f"const uint16_t A_WIDTH = 19; // short\n#define A_HEIGHT (2)\nconst byte A[] PROGMEM = {BYTES}",
        SIZE + "#define a_x_hot -1\n#define a_y_hot -1\nchar a[][3] = {{1, 0b10000000, 04}, {-2, 0, B11u}, };",
        ("\ufeff" + XBM.replace("\n", " \r\n")).encode(),
        XBM.encode("utf-16"),
    ],
    ids=["gimp", "x10", "u8g2", "constants", "literals", "windows", "utf-16"],
)
def test_xbm_however_it_is_written(content):
    assert read("a.xbm", content, (19, 2)) == by_pillow(XBM.encode())
    assert celmill("build art --cell 19x2").rules == []


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (XBM[:-10], "truncated"),
        (XBM.replace("height 2", "height 3"), "holds 6 bytes, but 19x3 needs 9"),
        (XBM.replace("0xFE", "0x1FE"), "'0x1FE'"),
        (XBM.replace("width 19", "width 40000"), "limit of 32768"),
    ],
)
def test_faulty_xbm_is_explained(content, said):
    write("art/a.xbm", content)
    assert said in celmill("build art", status=1).stderr


@pytest.mark.parametrize("content", [XBM + XBM.replace("a_", "b_"), XBM.replace("height 2", "height 1")])
def test_xbm_with_more_than_its_bitmap_is_partly_read(content):
    write("art/a.xbm", content)
    assert "partly-read" in celmill("build art").rules


def test_numbered_xbm_files_are_a_series_and_c_headers_are_not_art():
    for number in (1, 2, 3):
        save(f"art/spin_{number}.xbm", bits((8, 8), number))
    write("art/screen.h", XBM)
    assert shapes() == {"spin": (8, 8, 3)}


def bmp(size, depth, data, compression=0, table=b"", length=40, masks=b""):
    if length == 12:
        header = struct.pack("<IHHHH", 12, *size, 1, depth)
    else:
        colours = len(table) // 4
        header = struct.pack("<IiiHHII8xI4x", length, *size, 1, depth, compression, len(data), colours) + masks
    start = header.ljust(length, b"\0") + table
    return b"BM" + struct.pack("<I4xI", 14 + len(start) + len(data), 14 + len(start)) + start + data


RANDOM = random.Random(2).randbytes(32)
MASKS = struct.pack("<4I", 0xFF000000, 0xFF0000, 0xFF00, 0xFF)
INDEXES = b"\0\1\2\3\3\3\1\0"
BMPS = {
    "24 bits with a palette": bmp((4, 2), 24, RANDOM[:24], table=PALETTE),
    "32 bits with a palette": bmp((4, 2), 32, b"\1\2\3\0" * 4 + b"\4\5\6\0" * 4, table=PALETTE),
    "top down": bmp((4, -2), 24, RANDOM[:24]),
    "masks after the header": bmp((4, 2), 32, RANDOM, 3, masks=struct.pack("<3I", 0xFF0000, 0xFF00, 0xFF)),
    "masks with alpha": bmp((4, 2), 32, RANDOM, 3, length=124, masks=MASKS),
    "565": bmp((4, 2), 16, b"\0\xf8\xe0\7\x1f\0\xff\xff" * 2, 3, masks=struct.pack("<3I", 0xF800, 0x7E0, 0x1F)),
    "555": bmp((4, 2), 16, b"\0\x7c\xe0\3\x1f\0\xff\x7f" * 2),
    "4 bits": bmp((4, 2), 4, b"\x01\x23\0\0\x32\x11\0\0", table=PALETTE),
    "OS/2 1": bmp((4, 2), 8, b"\0\1\2\3\xfc\xfd\xfe\xff", table=random.Random(3).randbytes(768), length=12),
    "OS/2 2": bmp((4, 2), 8, INDEXES, table=PALETTE, length=64),
    "RLE8": bmp((4, 2), 8, b"\1\1\0\3\2\3\0\0\0\0\4\2\0\1", 1, PALETTE),
    "RLE8 past the row": bmp((4, 2), 8, b"\6\1\0\0\2\2\0\0\0\1", 1, PALETTE),
    "RLE8 with no end": bmp((4, 2), 8, b"\4\1\0\0\4\2", 1, PALETTE),
    "RLE4": bmp((4, 2), 4, b"\3\x12\1\x30\0\0\0\4\x32\x10\0\1", 2, PALETTE),
}


@pytest.mark.parametrize("name", BMPS)
def test_bmp(name):
    assert read("a.bmp", BMPS[name], (4, 2)) == by_pillow(BMPS[name])


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_bmp_that_pillow_wrote(mode):
    content = encoded(noise().convert("RGB").convert(mode), "BMP")
    assert read("a.bmp", content) == by_pillow(content)


@pytest.mark.parametrize(
    ("content", "plain"),
    [
        (bmp((4, 2), 8, b"\1\1\0\2\1\1\1\2\0\1", 1, PALETTE), bmp((4, 2), 8, b"\1\0\0\0\0\0\2\0", table=PALETTE)),
        (bmp((4, 2), 4, b"\0\3\x12\x30\0\2\0\1\1\x20", 2, PALETTE), bmp((4, 2), 8, b"\1\2\3\0\0\0\0\2", table=PALETTE)),
        (bmp((4, 2), 32, RANDOM, 3, length=56, masks=MASKS), BMPS["masks with alpha"]),
    ],
    ids=["RLE8 delta", "RLE4 delta and odd run", "header of 56 bytes"],
)
def test_bmp_that_pillow_9_misreads_equals_its_plain_twin(content, plain):
    assert read("a.bmp", content, (4, 2)) == by_pillow(plain)


def test_bmp_whose_runs_are_cut_short_is_refused():
    write("art/a.bmp", BMPS["RLE8"][:-5])
    assert "truncated" in celmill("build art", status=1).stderr


@pytest.mark.parametrize("origin", [0x00, 0x10, 0x20, 0x30])
@pytest.mark.parametrize(("mode", "compression"), [("RGB", None), ("RGBA", "tga_rle"), ("P", None)])
def test_tga_from_each_corner(origin, mode, compression):
    content = bytearray(encoded(noise().convert("RGB").convert(mode), "TGA", compression=compression))
    content[17] = content[17] & 0x0F | origin
    assert read("a.tga", bytes(content)) == by_pillow(content)


def test_tga_with_a_colour_map_that_starts_late_or_is_unused():
    late = struct.pack("<BBBHHB4xHHBB", 0, 1, 1, 5, 2, 24, 2, 1, 8, 0) + RANDOM[:6] + b"\5\6"
    unused = struct.pack("<BBBHHB4xHHBB", 0, 1, 2, 0, 2, 24, 2, 1, 24, 0) + bytes(6) + RANDOM[:6]
    assert read("a.tga", late, (2, 1)) == read("a.tga", unused, (2, 1)) == by_pillow(late)


def chunks_of(png):
    at, chunks = 8, []
    while at < len(png):
        end = at + 12 + int.from_bytes(png[at : at + 4], "big")
        chunks.append(png[at:end])
        at = end
    return chunks


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def test_apng_with_its_first_frame_control_before_the_animation_control():
    first, *others = frames = blobs(3)
    png = encoded(first, "PNG", save_all=True, append_images=others)
    header, animation, frame, *rest = chunks_of(png)
    content = png[:8] + b"".join([header, frame, animation, *rest])
    assert read("a.png", content, (8, 8)) == by_pillow(content) == all_pixels(frames)


@pytest.mark.filterwarnings("ignore:Invalid APNG")
@pytest.mark.parametrize(
    ("extra", "has_end"),
    [(b"", False), (chunk(b"PLTE", b"\1\2"), True), (chunk(b"acTL", bytes(8)), True)],
    ids=["no IEND", "unused odd palette", "no frames"],
)
def test_png_with_a_harmless_fault(extra, has_end):
    png = encoded(noise(), "PNG")
    header, data, end = chunks_of(png)
    content = png[:8] + header + extra + data + (end if has_end else b"")
    assert read("a.png", content) == by_pillow(content)


@pytest.mark.parametrize(
    ("between", "end"), [(b"", b"\0;"), (b"", b"\0\0\0"), (b"", b";junk"), (b"\0", b";"), (b"\0\xff\n", b"")]
)
def test_gif_with_stray_bytes(between, end):
    first, *others = (noise(seed=seed).convert("RGB") for seed in range(3))
    gif = encoded(first, "GIF", save_all=True, append_images=others, duration=50)
    content = gif[:-1].replace(b"!\xf9\4", between + b"!\xf9\4") + end
    assert read("a.gif", content) == by_pillow(content) == by_pillow(gif)


def jpeg_with(orientation, before, endian):
    exif = Image.Exif()
    exif.endian = endian
    exif.update({0x0100 + tag: 1 for tag in range(2)} | {0x010E: "long " * 200, 0x0112: orientation})
    jpeg = encoded(noise((8, 5)).convert("RGB"), "JPEG", exif=exif.tobytes(), quality=100, subsampling=0)
    content = jpeg[:2] + before + jpeg[2:]
    assert Image.open(io.BytesIO(content)).getexif()[0x0112] == orientation
    return content


def segment(marker, data):
    return bytes([0xFF, marker]) + struct.pack(">H", len(data) + 2) + data


@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize(
    "before",
    [segment(0xE2, b"ICC_PROFILE\0\1\1" + bytes(60_000)), segment(0xE1, b"XMP") + b"\xff" + segment(0xFE, b"Exif\0\0")],
    ids=["profile", "other segments"],
)
def test_jpeg_is_turned_as_its_exif_says(before, endian):
    for orientation in range(10):
        write(f"art/{orientation}x.jpg", jpeg_with(orientation, before, endian))
    art = loaded("art --cell whole --series off")
    for orientation in range(10):
        shown = ImageOps.exif_transpose(Image.open(f"art/{orientation}x.jpg"))
        assert largest_difference(art[f"{orientation}x"], [shown]) <= 3, orientation


def largest_difference(ours, theirs):
    assert [frame.size for frame in ours] == [frame.size for frame in theirs]
    ours, theirs = (
        np.frombuffer(b"".join(pixels(f)[1] for f in each), np.uint8).astype(int) for each in (ours, theirs)
    )
    return np.abs(ours - theirs).max()


@pytest.mark.parametrize("lossless", [True, False])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("metadata", [{}, {"icc_profile": bytes(9001), "xmp": b"<x/>"}], ids=["plain", "metadata"])
def test_still_webp(lossless, mode, metadata):
    picture = Image.frombytes("RGBA", (13, 7), random.Random(1).randbytes(13 * 7 * 4)).convert(mode)
    content = encoded(picture, "WEBP", lossless=lossless, **metadata)
    write("art/a.webp", content)
    assert all_pixels(loaded("art --cell whole")["a"]) == by_pillow(content)


def moving_webp(**options):
    frames = [Image.new("RGBA", (40, 24)) for _ in range(12)]
    for i, frame in enumerate(frames):
        frame.paste(blob(i // 3, (9, 7)), (2 * i + 1, i))
        if i > 5:
            frame.paste(noise(), (28, 1))
            frame.paste((9, 99, 199, 120), (0, 20, 5, 24))
    return encoded(frames[0], "WEBP", save_all=True, append_images=frames[1:], **options)


@pytest.mark.parametrize(
    "options", [{"lossless": True}, {"lossless": True, "minimize_size": True}, {}, {"allow_mixed": True, "kmax": 0}]
)
def test_animated_webp(options):
    content = moving_webp(duration=50, **options)
    write("art/a.webp", content)
    assert all_pixels(loaded("art --cell whole")["a"]) == by_pillow(content)


@pytest.mark.parametrize(("loop", "mode"), [(0, "loop"), (1, "once")])
def test_webp_plays_as_in_a_browser(loop, mode):
    write("art/a.webp", moving_webp(duration=[0, 10, 70_000] + [40] * 9, loop=loop))
    assert f"{mode}, 70560 ms" in celmill("inspect art").stdout


def patched(content, after, offset, data):
    at = content.index(after) + offset
    return content[:at] + data + content[at + len(data) :]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda webp: webp[:14], "truncated"),
        (lambda webp: webp[:-9], "truncated"),
        (lambda webp: encoded(noise(), "WEBP")[:-9], "truncated"),
        (lambda webp: patched(webp, b"ANMF", 8, b"\xff\xff\xff"), "outside the picture"),
        (lambda webp: patched(webp, b"ANMF", 14, b"\0"), "not of the size that it states"),
        (lambda webp: patched(webp, b"VP8X", 12, b"\xff\xff\xff"), "limit"),
        (lambda webp: patched(webp, b"VP8X", 12, b"\0\x30\0\0\x30\0"), "limit"),
    ],
)
def test_damaged_webp_is_refused(damage, said):
    write("art/a.webp", damage(moving_webp(lossless=True)))
    assert said in celmill("build art", status=1).stderr


@pytest.mark.parametrize("extension", ["ico", "xpm", "psb", "exr", "cur", "icns", "jp2", "ora", "ktx2", "HDR"])
def test_picture_of_a_type_that_is_not_read_is_named(extension):
    save("art/a.png", blob(0))
    write(f"art/b.{extension}", b"\0\0\1\0" + bytes(40))
    result = celmill("build art")
    assert result.rules == ["unread-file"]
    assert f"art/b.{extension}" in result.stderr
