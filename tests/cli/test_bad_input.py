"""Bad input gives a clear error, and loses nothing."""

import os
import random
import struct
import zlib
from pathlib import Path

import pytest
from support import aseprite
from support.art import blob, blobs, save, save_series, sheet
from support.tool import cap_memory, celmill, tree, write


def whole_file(extension):
    if extension == "ase":
        return aseprite.showcase(32)
    picture = blob(0, (24, 24))
    save(f"whole.{extension}", picture if extension in ("png", "gif", "tga") else picture.convert("RGB"))
    return Path(f"whole.{extension}").read_bytes()


@pytest.mark.parametrize("extension", ["png", "gif", "bmp", "tga", "jpg", "ppm", "ase"])
def test_empty_and_truncated_files_are_all_named_and_nothing_changes(extension):
    save("art/fine.png", blob(0))
    celmill("build art")
    before, whole = tree("out"), whole_file(extension)
    names = [
        write(f"art/{name}.{extension}", whole[:length])
        for name, length in (("empty", 0), ("stub", 20), ("half", len(whole) // 2))
    ]
    save("art/fine.png", blob(1))
    result = celmill("build art", status=1)
    assert all(f"{name}: error: " in result.stderr for name in names)
    assert result.stderr.count("hint: ") == 3
    assert tree("out") == before


def test_any_changed_byte_of_a_png_is_noticed():
    whole = whole_file("png")
    for at in range(0, len(whole) - 12, 5):
        write(f"art/{at}x.png", whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :])
    assert len(celmill("build art", status=1).rules) == len(os.listdir("art"))


@pytest.mark.parametrize("extension", ["gif", "ase", "bmp", "jpg"])
def test_scrambled_files_never_crash(extension):
    rng, whole = random.Random(1), whole_file(extension)
    for index in range(60):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        write(f"art/{index}x.{extension}", bytes(data))
    assert celmill("inspect art --max-pixels 100000 --quiet", status=1).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("build nowhere", 1, "nowhere: error: there is no such file"),
        ("build empty", 1, "there is no art"),
        ("build art --frames 0,4", 1, "plays frame 4, but the sprite has 4 frames"),
        ("build art --count 5", 1, "5 frames are stated"),
        ("build art --cell 64", 1, "the cell is larger than the picture"),
        ("build art --max-size 4", 1, "raise --max-size"),
        ("build art --columns 4 --max-size 16", 1, "2 do"),
        ("build art -o art", 1, "overwrites-art"),
        ("build art -o art/a_8x8.png/out", 1, "unwritable"),
        ("build art --depfile art/a_8x8.png", 1, "overwrites-art"),
        ("preview art -o art/a_8x8.png", 1, "overwrites-art"),
        ("timeline art --sprite b", 1, "nothing matches --sprite b"),
        ("timeline art --animation b", 1, "nothing matches --animation b"),
        ("build art --fps 0", 2, "--fps: the rate must be above 0"),
        ("build art --fps 1001", 2, "limit of 1000 fps"),
        ("build art --cell 8by8", 2, "WxH"),
        ("build art --to atlass", 2, "did you mean 'atlas'?"),
        ("build art --to header,c", 2, "same files"),
        ("build art --allow frame-gab", 2, "did you mean 'frame-gap'?"),
        ("build art --name ../x", 2, "cannot name"),
        ("build art --colums 4", 2, "did you mean --columns?"),
        ("build art --at 4", 2, "it is for timeline"),
        ("build art --scale 1,5", 2, "0.75"),
        ("check art --bus i2c", 2, "i2c:400k"),
        ("check art --budget lots", 2, "64K"),
        ("timeline art --at -1", 2, "not a time"),
        ("preview art -o a.txt", 2, ".html"),
        ("slice art", 2, "-o"),
        ("build art --fsp 4", 2, "did you mean --fps?"),
        ("biuld art", 2, "did you mean 'build'?"),
        ("build", 2, "no art is named"),
    ],
)
def test_message_gives_the_cause_and_nothing_is_written(arguments, status, said):
    save("art/a_8x8.png", sheet(blobs(4)))
    os.mkdir("empty")
    before = tree(".")
    assert said in celmill(arguments, status=status).stderr
    assert tree(".") == before
    assert sorted(os.listdir(".")) == ["art", "empty"]


def test_output_that_is_an_input_is_refused():
    save("art/coin.png", blob(0))
    os.mkdir("out")
    os.link("art/coin.png", "out/coin.png")
    before = tree(".")
    assert celmill("build art", status=1).rules == ["overwrites-art"]
    assert celmill("build art/coin.png -o art", status=1).rules == ["overwrites-art"]
    assert tree(".") == before


@pytest.mark.not_on("windows", reason="Wine does not list a broken link")
def test_git_lfs_pointer_broken_link_and_pipe_are_explained():
    write("art/a.png", "version https://git-lfs.github.com/spec/v1\n")
    os.symlink("gone.png", "art/b.png")
    os.mkfifo("art/c.png")
    result = celmill("build art", status=1, timeout=20)
    assert "git lfs pull" in result.stderr
    assert result.rules.count("missing-art") == 2


def png_file(w, h, *chunks):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", w, h, 8, 6, 0, 0, 0)),
        *chunks,
        (b"IDAT", zlib.compress(b"\0")),
        (b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)


def gif_file(w, h, frames):
    return (
        b"GIF89a"
        + struct.pack("<HHBBB", w, h, 0x80, 0, 0)
        + bytes(6)
        + b",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0" * frames
        + b";"
    )


def region(w, h):
    return {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": w, "h": h}}


HUGE = {
    "wide.png": png_file(40_000, 1),
    "vast.png": png_file(30_000, 30_000),
    "long.png": png_file(1, 1, (b"acTL", struct.pack(">II", 70_000, 0))),
    "wide.gif": gif_file(65_535, 1, 1),
    "vast.gif": gif_file(8_000, 8_000, 9),
    "long.gif": gif_file(1, 1, 70_000),
    "vast.ase": aseprite.document((30_000, 30_000), [(100, [])]),
    "long.ase": aseprite.document((1_000, 1_000), [(100, [])], stated_frames=60_000),
    "cel.ase": aseprite.document((1, 1), [(100, [aseprite.layer("a"), aseprite.cel(0, (60_000, 60_000), b"")])]),
    "vast.bmp": b"BM" + struct.pack("<I4xIIiiHH24x", 54, 54, 40, 30_000, 30_000, 1, 24),
    "vast.tga": struct.pack("<BBB9xHHBB", 0, 0, 2, 30_000, 30_000, 32, 0),
    "vast.jpg": b"\xff\xd8\xff\xc0" + struct.pack(">HBHHB", 11, 8, 30_000, 30_000, 1) + b"\1\x11\0",
    "vast.pgm": b"P5 30000 30000 255 ",
    "page.txt": b"8 8 70000 6",
    "page.data": b"8 8 1 2000",
    "page.json": {"frames": {"a": region(30_000, 30_000)}},
    "page.xml": (
        '<TextureAtlas><SubTexture x="0" y="0" width="1" height="1" '
        'frameWidth="30000" frameHeight="30000"/></TextureAtlas>'
    ),
    "page.tsx": '<tileset tilewidth="8" tileheight="8" tilecount="70000"><image source="page.png"/></tileset>',
    "page.list": "a 0 0 1 1 30000\nb 0 0 1 1 30000\nc 0 0 1 1 30000\n",
    "deep.json": '{"frames":' + "[" * 100_000,
    "wide.json": {"w": 40_000, "h": 1, "pixel_string": "0"},
}


def capped(mebibytes):
    return {"timeout": 10, "preexec_fn": cap_memory(mebibytes)}


@pytest.mark.release_only
@pytest.mark.parametrize("name", HUGE)
def test_small_file_with_a_huge_claim_is_refused_by_a_limit(name):
    save("art/page.png", blob(0))
    write(f"art/{name}", HUGE[name])
    result = celmill("build art", status=1, **capped(1024))
    assert result.stderr.startswith(f"art/{name}: error: ")
    assert "limit of" in result.stderr


@pytest.mark.release_only
def test_text_over_its_limit_is_refused():
    save("art/a.png", blob(0))
    os.truncate(write("art/a.json", '{"frames":'), 65 << 20)
    assert "limit of 64 MiB" in celmill("build art", status=1, **capped(1024)).stderr


@pytest.mark.release_only
@pytest.mark.parametrize(
    "flags",
    [
        "--scale 1024",
        "--padding 30000 --max-size 32768 --columns 1 --extrude 9000",
        "--to meta --frames 0-7," + ",".join(["0-7"] * 600),
        "--to gif --scale 100 --frames " + ",".join(["0-7"] * 600),
    ],
    ids=["scale", "padding", "meta", "gif"],
)
def test_setting_that_would_make_a_huge_output_is_refused(flags):
    save_series("art/a", blobs(8))
    assert "limit of" in celmill(f"build art {flags}", status=1, **capped(1024)).stderr


@pytest.mark.release_only
@pytest.mark.parametrize(
    "command", ["build --to meta", "build --to gif", "build --to apng", "preview -o a.gif", "preview -o a.png"]
)
def test_many_tags_on_a_large_frame_are_refused(command):
    tags = aseprite.tags(*((str(index), 0, 0, 0, 0) for index in range(5000)))
    write("art/a.ase", aseprite.document((2000, 2000), [(100, [tags])]))
    assert "limit of" in celmill(f"{command} art", status=1, **capped(1024)).stderr


@pytest.mark.not_on("windows", reason="Wine cannot start in so little")
@pytest.mark.release_only
@pytest.mark.not_on("npm", reason="Node.js cannot start in so little; test_npm.py fills the module's own memory")
def test_running_out_of_memory_is_a_message():
    save("art/a.png", blob(0))
    assert celmill("build art --scale 1024 --max-size 8192 --jobs 1", status=1, **capped(200)).rules == [
        "out-of-memory"
    ]
    assert not Path("out").exists()


@pytest.mark.parametrize("name", ["../../escaped", "/escaped", "..\\..\\escaped", "a/../../../escaped", ".."])
def test_names_inside_files_cannot_lead_out_of_the_output(name):
    save("work/art/page.png", blob(0))
    write("work/art/page.json", {"frames": {name: region(1, 1)}})
    write("work/art/more.json", {name: {"1": {"w": 1, "h": 1, "pixel_string": "1"}}})
    write("work/art/tag.ase", aseprite.document((1, 1), [(100, [aseprite.tags((name, 0, 0, 0, 0))])]))
    before = set(tree("."))
    celmill("build work/art -o work/out --to atlas,meta,pixels,header,micropython,bin,tiled,gif --atlas folder")
    celmill("slice work/art -o work/out")
    assert all(path.startswith("work/out/") and "/." not in path for path in set(tree(".")) - before)


@pytest.mark.parametrize(
    "command",
    [
        "build",
        "inspect",
        "inspect --json",
        "timeline",
        "timeline --csv",
        "check",
        "check --format github",
        "preview",
        "diff other",
    ],
)
@pytest.mark.not_on("windows", reason="no name there has quotes, stars, backslashes or control characters")
def test_control_characters_never_reach_the_terminal(command):
    save("other/a.png", blob(0))
    for number in (1, 3):
        save(f"art/\x1b[2J\x07\u009b\u202e_{number}.png", blob(number))
    result = celmill(f"{command} art", status=int(command.startswith("diff")))
    assert "[2J" in result.stdout + result.stderr
    assert not set("\x1b\x07\u009b\u202e") & set(result.stdout + result.stderr)


def test_a_sprite_named_without_its_folder_is_suggested():
    save("art/enemies/bat.png", blob(0))
    save("art/cat.png", blob(1))
    assert "did you mean 'enemies/bat'?" in celmill("timeline art --sprite bat", status=1).stderr
