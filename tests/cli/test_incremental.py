"""The output folder always equals a clean build, and only what changed is redone."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image
from support.art import blob, blobs, save, save_series, sheet
from support.tool import CELMILL, SAMPLES, celmill, tree, write

EVERY_FORMAT = (
    "atlas,meta,pixels,c,micropython,bin,aseprite,phaser,pixi,tiled,godot,godot3,libgdx,gif,apng,"
    "love,css,sparrow,c-rects"
)


@pytest.fixture
def art():
    for name in ("coin", "items/gem"):
        save_series(f"art/{name}", blobs(3))


def stamps():
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in Path("out").rglob("*") if path.is_file()}


def test_only_what_depends_on_a_change_is_touched(art):
    celmill("build art --to atlas,header")
    before = stamps()
    assert "up to date" in celmill("build art --to atlas,header").stdout
    assert stamps() == before
    save("art/coin_2.png", blob(9).rotate(180))
    celmill("build art --to atlas,header")
    assert {path.name for path, stamp in stamps().items() if stamp != before[path]} == {
        "coin.png",
        "coin.h",
        "sprites.h",
        ".celmill-manifest",
    }


def random_edit(rng, flags):
    files = sorted(Path("art").rglob("*.png"))
    stem = rng.choice(["coin_1", "coin_2", "coin_4", "gem_2", "gem_5", "key", "run_8x8"])
    name = f"art/{rng.choice(['', 'items/'])}{stem}.png"
    outputs = sorted(tree("out"))
    match rng.randrange(9):
        case 0 | 1:
            save(
                name, sheet(blobs(rng.randrange(1, 4))) if "run" in name else blob(rng.randrange(99)), compress_level=0
            )
        case 2 if len(files) > 2:
            rng.choice(files).unlink()
        case 3:
            rng.choice(files).rename(name)
        case 4:
            # The same size and time, as copying from an archive can leave.
            path = rng.choice(files)
            old = path.stat()
            save(path, blob(rng.randrange(99), Image.open(path).size), compress_level=0)
            os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
        case 5:
            flags[:] = rng.sample(
                ["--to atlas,header,pixels", "--atlas folder", "--fps 9", "--trim", "--mask", "--series off"], 2
            )
        case 6:
            write(
                "celmill.json",
                {"art": "art", "sprites": {rng.choice(["coin", "items/*"]): {"fps": rng.randrange(1, 9)}}},
            )
        case 7:
            write("art/key.txt", f"8 8 1 {rng.randrange(1, 9)}")
        case 8 if outputs:
            Path("out", rng.choice(outputs)).unlink()


@pytest.mark.parametrize("seed", range(4))
def test_after_random_edits_the_output_equals_a_clean_build(art, seed):
    rng, flags = random.Random(seed), []
    for _ in range(30):
        random_edit(rng, flags)
        shutil.rmtree("clean", ignore_errors=True)
        kept, clean = (celmill(f"build art -o {out} --quiet {' '.join(flags)}") for out in ("out", "clean"))
        assert (tree("out"), kept.stderr) == (tree("clean"), clean.stderr)


def test_outputs_no_longer_made_go_and_other_files_stay(art):
    celmill("build art --to atlas,meta")
    write("out/notes.txt", "mine")
    write("out/coin.json", "edited by hand")
    celmill("build art --to bin")
    assert sorted(os.listdir("out")) == [".celmill-manifest", "coin.bin", "coin.json", "items_gem.bin", "notes.txt"]


def test_changed_output_and_damaged_manifest_are_healed(art):
    celmill("build art")
    before, manifest = tree("out"), Path("out/.celmill-manifest").read_bytes()
    for damaged in (manifest, manifest[:-9], manifest.replace(b"coin", b"cone"), b""):
        write("out/.celmill-manifest", damaged)
        write("out/coin.png", "spoilt")
        celmill("build art")
        assert tree("out") == before


@pytest.mark.threads
def test_same_bytes_whatever_the_folder_order_locale_or_threads():
    for folder, order in (("one/art", 1), ("two/other", -1)):
        for path in sorted((SAMPLES / "art").iterdir())[::order]:
            write(f"{folder}/{path.name}", path.read_bytes())
        for name in "xyz"[::order]:
            save(f"{folder}/{name}.png", blob(ord(name)))
    for flags in ("--atlas all --pack tight --compress", "--atlas sprite --dither floyd --mask"):
        celmill(f"build one/art -o one/out --to {EVERY_FORMAT} --jobs 1 {flags}")
        celmill(
            f"build other --to {EVERY_FORMAT} --jobs 8 {flags}",
            cwd="two",
            env={**os.environ, "LC_ALL": "tr_TR.UTF-8", "TZ": "Asia/Tokyo"},
        )
        assert tree("one/out") == tree("two/out")


@pytest.mark.threads
@pytest.mark.parametrize("command", ["check --screen 16x16 --budget 1M", "inspect", "timeline", "preview -o page.html"])
def test_qa_is_the_same_on_any_number_of_threads(command):
    one, many = (celmill(f"{command} --jobs {jobs}", SAMPLES / "art") for jobs in (1, 8))
    assert (one.stdout, one.stderr) == (many.stdout, many.stderr)


def test_verify_writes_nothing_and_compares_pixels(art):
    assert set(celmill("build art --verify", status=1).rules) == {"stale"}
    assert not Path("out").exists()
    celmill("build art")
    save("out/coin.png", Image.open("out/coin.png").convert("RGBA"), compress_level=1)
    os.remove("out/.celmill-manifest")
    celmill("build art --verify")
    save("art/coin_1.png", blob(9))
    before = stamps()
    assert celmill("build art --verify", status=1).stderr.startswith("out/coin.png: error: it differs")
    assert stamps() == before


def start(*arguments, **options):
    return subprocess.Popen([CELMILL, "build", "art", *arguments], stdout=subprocess.DEVNULL, **options)


@pytest.fixture
def two_builds():
    """What many sprites make at one rate and at another."""
    for index in range(60):
        save(f"art/{index}x.png", blob(index))
    for fps in (1, 2):
        celmill(f"build art -o fps{fps} --to atlas,meta --fps {fps}")
    return tree("fps1"), tree("fps2")


@pytest.mark.threads
def test_builds_at_once_leave_one_of_them_whole(two_builds):
    processes = [start("--to", "atlas,meta", "--fps", str(1 + index % 2)) for index in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert tree("out") in two_builds


@pytest.mark.not_on("windows", reason="Windows has no limit on file size, and Wine ends at this one")
def test_full_disk_changes_nothing(art):
    celmill("build art")
    before = tree("out")
    result = celmill(
        "build art --to header", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    )
    assert "unwritable" in result.rules
    assert tree("out") == before


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_watch_follows_a_page_and_not_its_own_depfile_and_shows_every_fault(art):
    celmill("build art -o atlas")
    write("celmill.json", {"art": "atlas/coin.json"})
    with Path("log").open("w") as log:
        process = subprocess.Popen([CELMILL, "build", "--watch", "--depfile", "atlas/s.d"], stdout=log, stderr=log)
    try:
        wait_for(lambda: "watching" in Path("log").read_text())
        save("atlas/coin.png", sheet(blobs(3)[::-1]))
        wait_for(lambda: Path("log").read_text().count("1 sprite") == 2)
        write("celmill.json", {"art": "atlas/coin.json", "fps": 0, "cell": "8by8"})
        wait_for(lambda: Path("log").read_text().count("error") == 2)
    finally:
        process.send_signal(signal.SIGINT)
    assert (process.wait(30), Path("log").read_text().count("1 sprite")) == (0, 2)


def test_watch_rebuilds_and_outlives_a_half_saved_file(art):
    with Path("log").open("w") as log:
        process = start("--watch", stderr=log)
    try:
        wait_for(lambda: "watching" in Path("log").read_text())
        write("art/key.png", Path("art/coin_1.png").read_bytes()[:40])
        wait_for(lambda: "truncated" in Path("log").read_text())
        save("art/key.png", blob(0))
        wait_for(Path("out/key.json").exists)
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_watch_of_many_files_sees_each_kind_of_change(art):
    for number in range(100):
        write(f"art/notes/{number}.txt", "")
    with Path("log").open("w") as log:
        process = start("--watch", stderr=log)
    try:
        wait_for(lambda: "watching" in Path("log").read_text())
        before = Path("out/items_gem.png").read_bytes()
        save("art/items/gem_2.png", blob(9))
        wait_for(lambda: Path("out/items_gem.png").read_bytes() != before)
        save("art/new/key.png", blob(0))
        wait_for(Path("out/new_key.json").exists)
        shutil.rmtree("art/new")
        wait_for(lambda: not Path("out/new_key.json").exists())
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
