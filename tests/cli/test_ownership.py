"""No run loses a file that is not celmill's own, and none leaves a stale one unreported."""

import os
import random
import shutil
import tempfile
from pathlib import Path

import pytest
from PIL import Image
from support.art import blob, blobs, save, save_series, sheet
from support.tool import celmill, inspect, read_json, tree, write


@pytest.fixture
def art():
    save_series("art/coin", blobs(3))
    save("art/hero.png", blob(5))


def copies(folder="out"):
    return sorted(path.read_bytes() for path in Path(folder, ".celmill-replaced").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "command",
    [
        "preview out/coin.json -o out/coin.png",
        "preview art -o art/hero.png",
        "preview art -o link.png",
        "build --depfile celmill.json",
        "build --depfile art/hero.txt",
        "build art/hero.png --depfile art/hero.txt",
    ],
)
def test_an_input_is_refused_whatever_names_it(art, command):
    write("celmill.json", {"art": "art"})
    write("art/hero.txt", "{} {} 1 6".format(*blob(5).size))
    os.symlink("art/hero.png", "link.png")
    celmill("build")
    before = tree(".")
    assert celmill(command, status=1).rules == ["overwrites-art"]
    assert tree(".") == before


@pytest.mark.parametrize(
    ("path", "flags"),
    [
        ("out/sprites.c", "--to c"),
        ("out/celmill.h", "--to header"),
        ("out/sprites/coin.py", "--to micropython"),
        ("main.c", "--depfile main.c"),
    ],
)
def test_source_code_without_the_mark_is_refused(art, path, flags):
    write(path, "mine\n")
    before = tree(".")
    assert celmill(f"build art {flags}", status=1).rules == ["exists"]
    assert tree(".") == before


def test_unknown_files_are_moved_away_and_never_over_an_earlier_copy(art):
    for text in ("first", "second", "third"):
        write("out/coin.png", text)
        result = celmill("build art --strict")
        assert (result.rules, result.stderr[:18]) == (["replaced"], "out/coin.png: note")
    assert copies() == [b"first", b"second", b"third"]
    save("art/coin_1.png", blob(9))
    assert celmill("build art").rules == []


def test_edited_header_is_moved_away(art):
    celmill("build art --to header")
    edited = write("out/sprites.h", Path("out/sprites.h").read_text() + "int mine;\n").read_bytes()
    assert celmill("build art --to header").rules == ["replaced"]
    assert copies() == [edited]


@pytest.mark.parametrize("out", ["out", "art/out", "."])
def test_fresh_clone_rebuilds_under_strict(art, out):
    build = f"build art -o {out} --to atlas,header,micropython,gif --strict"
    celmill(build)
    os.remove(f"{out}/.celmill-manifest")
    celmill(build, "--verify")
    save("art/coin_4.png", blob(3))
    assert set(celmill(build).rules) == {"replaced"}
    assert len(read_json(f"{out}/coin.json")["sprites"]["coin"]["frames"]) == 4


@pytest.mark.parametrize("kind", ["png", "gif", "html"])
def test_preview_replaces_only_its_own_unedited_file(art, kind):
    for fps in (1, 2):
        assert celmill(f"preview art --fps {fps} -o p.{kind}").rules == []
    if kind != "html":
        Image.open(f"p.{kind}").load()
    edited = write(f"p.{kind}", Path(f"p.{kind}").read_bytes() + b" ").read_bytes()
    assert celmill(f"preview art -o p.{kind}").rules == ["replaced"]
    assert copies(".") == [edited]


def test_builds_of_two_names_share_a_folder():
    save("a/hero.png", blob(0))
    save("b/bat.png", blob(1))
    celmill("build a --to atlas,header")
    celmill("build b --name b --to atlas,header")
    celmill("build a --to atlas")
    assert sorted(tree("out")) == ["b.h", "b/bat.h", "bat.json", "bat.png", "celmill.h", "hero.json", "hero.png"]
    os.remove("out/.celmill-manifest")
    for flags in ("a", "b --name b --to atlas,header"):
        assert celmill(f"build {flags} --verify --strict").rules == celmill(f"build {flags}").rules == []
    save("b/hero.png", blob(2))
    assert set(celmill("build b --name b", status=1).rules) == {"name-clash"}


@pytest.mark.parametrize("manifest", ["celmill manifest 1\n" + "\0" * 40, "celmill manifest 2\ndamaged"])
def test_a_folder_with_an_unreadable_manifest_builds_and_loses_nothing(art, manifest):
    celmill("build art")
    clean = tree("out")
    write("out/.celmill-manifest", manifest)
    write("out/coin.png", "repainted")
    write("out/notes.txt", "mine")
    assert celmill("build art --strict").rules == ["replaced"]
    assert copies() == [b"repainted"]
    assert {**clean, "notes.txt": b"mine"}.items() <= tree("out").items()


def test_verify_compares_json_by_its_values(art):
    celmill("build art --name game")
    atlas = read_json("out/coin.json")
    write("out/coin.json", atlas)
    celmill("build art --name game --verify")
    write("out/coin.json", {key: value for key, value in atlas.items() if key != "build"})
    assert celmill("build art --name game --verify", status=1).rules == ["stale"]
    atlas["sprites"]["coin"]["animations"]["default"]["fps"] = 7
    write("out/coin.json", atlas)
    assert celmill("build art --name game --verify", status=1).rules == ["stale"]


def test_a_renamed_build_takes_its_files_over(art):
    celmill("build art --name old")
    save("art/hero.png", blob(1))
    assert celmill("build art --name new").rules == []


def test_a_folder_of_art_is_never_taken_for_a_build(art):
    save("art/enemies/bat.png", blob(7))
    assert "bat.png in it is not read" in celmill("build art -o art/enemies --to atlas,gif").stderr
    assert list(inspect("art")) == ["coin", "enemies/bat", "hero"]
    save("art/enemies/key.png", blob(2))
    save("art/key.png", blob(1))
    assert celmill("build art -o art/enemies", status=1).rules == ["overwrites-art"]


def test_art_below_the_output_folder_may_share_a_folder_with_outputs():
    for seed in range(3):
        save("gif/hero.png", blob(seed))
        assert celmill("build gif -o . --to atlas,gif,header --name gif").rules == []
    assert Image.open("hero.png").convert("RGBA").tobytes() == blob(2).tobytes()


@pytest.mark.parametrize("to", ["atlas", "header", "micropython", "gif", "phaser", "bin"])
def test_an_orphan_is_reported_with_no_manifest(art, to):
    celmill(f"build art --to {to}")
    os.remove("out/.celmill-manifest")
    os.remove("art/hero.png")
    write("out/notes.json", {"mine": 1})
    for flag, status in (("--verify", 1), ("", 0), ("--verify", int(to in ("atlas", "header", "micropython")))):
        said = celmill(f"build art --to {to} {flag}", status=status).stderr
        assert ("hero." in said, "notes" in said) == (True, False)


def test_slicing_again_drops_surplus_frames_and_keeps_other_sprites():
    save("art/a_8x8.png", sheet(blobs(5, (8, 8))))
    save("art/b_8x8.png", sheet(blobs(1, (8, 8))))
    celmill("slice art -o frames")
    write("frames/a_1.png", "repainted")
    celmill("slice art/a_8x8.png -o frames --count 2")
    assert sorted(tree("frames")) == ["a_1.png", "a_2.png", "b_1.png"]
    assert copies("frames") == [b"repainted"]


def test_sliced_frames_are_art():
    save("sheets/a_8x8.png", sheet(blobs(3, (8, 8))))
    celmill("slice sheets -o art/cut")
    assert list(inspect("art")) == ["cut/a"]


def test_a_format_folder_on_another_disk_is_written_and_cleaned(art):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        assert os.stat(other).st_dev != os.stat(".").st_dev
        os.mkdir("out")
        os.symlink(other, "out/gif")
        celmill("build art --to atlas,gif")
        assert sorted(os.listdir(other)) == ["coin.gif", "hero.gif"]
        celmill("build art --to atlas")
        assert (os.listdir(other), os.readlink("out/gif")) == ([], other)


def test_each_side_of_a_diff_is_read_with_its_own_project_file(art):
    for side, project in (("old", {"art": "art", "fps": 10}), ("new", {"fps": 10}), ("slow", {"art": "art", "fps": 5})):
        shutil.copytree("art", side if side == "new" else f"{side}/art")
        write(f"{side}/celmill.json", project)
    celmill("diff old new")
    assert "coin: timing changed from 10 fps to 5 fps" in celmill("diff old slow", status=1).stdout


PLACES = [".", "out", "out/gif", "art", "art/out", "art/items", "src", "link"]
NAMES = [
    "coin.png",
    "coin.json",
    "coin.gif",
    "coin_1.png",
    "sprites.c",
    "sprites.h",
    "celmill.h",
    "sprites/coin.h",
    "sprites/coin.py",
    "gif/coin.gif",
    "s.d",
    "p.png",
    "p.html",
    "celmill.json",
    ".celmill-replaced/coin.png",
]


def all_contents():
    return {path.read_bytes() for path in Path().rglob("*") if path.is_file() and not path.is_symlink()}


def random_command(rng):
    art, place = rng.choice(["art", "art", "art/items", "art/coin_1.png", "."]), rng.choice(PLACES)
    file = f"{rng.choice(PLACES)}/{rng.choice(NAMES)}"
    build = f"build {art} -o {place} --fps {rng.randrange(1, 4)} --name {rng.choice(['sprites', 'b'])}"
    build += f" --to {','.join(rng.sample(['atlas', 'c', 'micropython', 'gif'], 2))}"
    others = [f"slice {art} -o {place}", f"preview {art} -o {file}", f"init {art} --project {file}"]
    return rng.choice([build, build, build, f"{build} --depfile {file}", *others])


def put_something_in_the_way(rng, own):
    """Adds what it writes to `own`. It never replaces a file of the user's, so all of those must stay."""
    made = [path for path in sorted(Path().rglob("*")) if path.is_file() and ".celmill" not in str(path)]
    path = rng.choice(made) if rng.random() < 0.4 else Path(rng.choice(PLACES), rng.choice(NAMES))
    if (
        path.is_symlink()
        or path.is_dir()
        or path.name == "celmill.json"
        or (path.exists() and path.read_bytes() in own)
    ):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() and rng.random() < 0.3:
        rng.choice([os.symlink, os.link])(Path("art/coin_1.png").resolve(), path)
        return
    if path.suffix in (".png", ".gif"):
        save(path, Image.frombytes("L", (8, 8), rng.randbytes(64)))
    else:
        write(path, (path.read_bytes() if path.exists() else b"") + b" " * rng.randrange(1, 999) + b"\n")
    own.add(path.read_bytes())


@pytest.mark.parametrize("seed", range(8))
def test_every_byte_of_the_users_outlives_any_run(seed):
    rng = random.Random(seed)
    save_series("art/coin", blobs(2))
    save("art/items/coin.png", blob(4))
    os.mkdir("src")
    os.symlink(rng.choice(["src", "art", "art/items"]), "link")
    own, succeeded = all_contents(), 0
    for _ in range(30):
        put_something_in_the_way(rng, own)
        if rng.random() < 0.15:
            for manifest in list(Path().rglob(".celmill-manifest")):
                manifest.unlink()
        command = random_command(rng)
        succeeded += celmill(command, "--allow", "cell-guess", status=None).returncode == 0
        assert own <= all_contents(), command
    assert succeeded >= 3
