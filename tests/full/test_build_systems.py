"""Make, Ninja, shells and the operating system, for real."""

import os
import re
import shutil
import time
from pathlib import Path

import pytest
from support.art import blob, blobs, save, save_series
from support.tool import CELMILL, ROOT, WITH_TOOL, celmill, run, tree, write


@pytest.mark.parametrize(("program", "file"), [("make", "Makefile"), ("ninja", "build.ninja")])
def test_recipe_in_the_manual_follows_every_change(program, file):
    write(file, re.search(f"```{program}\n(.*?)```", (ROOT / "docs/build-systems.md").read_text(), re.DOTALL)[1])
    save_series("art/my items/coin #1 $ (é)", blobs(2))

    def builds():
        ran = "sprite" in run(program, env=WITH_TOOL).stdout
        celmill("build art --to header --verify")
        time.sleep(0.03)
        return ran

    # Ninja's first run adds its log to this folder, where a celmill.json might have come.
    write(".ninja_log", "# ninja log v5\n")
    assert [builds(), builds()] == [True, False]
    changes = [
        lambda: save("art/my items/coin #1 $ (é)_2.png", blob(7)),
        lambda: save("art/my items/key.png", blob(0)),
        lambda: os.remove("art/my items/coin #1 $ (é)_1.png"),
        lambda: save("art/new/gem.png", blob(0)),
        lambda: shutil.rmtree("art/my items"),
        lambda: os.utime("art/new/gem.png"),
        lambda: save("art/Hero (old)/a: b.png", blob(0)),
        lambda: save("art/Hero (old)/ball.png", blob(0)),
        lambda: write("celmill.json", {"art": "art", "fps": 9}),
        lambda: os.remove("out/sprites.h"),
    ]
    for change in changes:
        change()
        assert [builds(), builds()] == [True, False]
    for name in ("a;b=c%", "a[1]"):
        for seed in range(2):
            save(f"art/{name}.png", blob(seed))
            assert builds()
        os.remove(f"art/{name}.png")


def test_make_sees_a_sidecar_appear_and_is_not_fooled_by_other_files_or_builds():
    write("Makefile", "out/.celmill-manifest:\n\tcelmill build art/hero.png --depfile s.d\n-include s.d\n")
    save("art/hero.png", blob(0))

    def builds():
        time.sleep(0.03)
        return "sprite" in run("make", env=WITH_TOOL).stdout

    assert builds()
    write("main.o", "")
    assert not builds()
    write("art/hero.txt", "8 8 1 3")
    assert [builds(), builds()] == [True, False]
    save("art/hero.png", blob(1))
    save("other/bat.png", blob(1))
    celmill("build other --name other")
    assert [builds(), builds()] == [True, False]


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_cmake_follows_art_of_any_name_and_two_names_share_a_folder(generator):
    names = ["Hero (old)/ball", "a: b/c:d", "e[1]/f [x]", "g #1/#h", "i $j/$(k)"]
    save("more/bat.png", blob(0))
    write("main.c", '#include "sprites.h"\n#include "more.h"\nint main(void) { return BAT_FRAMES - 1; }\n')
    write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.25)
project(game C)
set(CELMILL_EXECUTABLE {CELMILL})
include({ROOT}/cmake/CelmillSprites.cmake)
add_executable(game main.c)
celmill_add_sprites(game ART art TO header OUT shared)
celmill_add_sprites(game ART more TO header OUT shared NAME more)
""",
    )
    run("cmake -B build -G", generator)
    for name in names:
        shutil.rmtree("art", ignore_errors=True)
        for seed in range(3):
            time.sleep(0.03)
            save(f"art/{name}.png", blob(seed))
            run("cmake --build build")
            celmill("build art -o build/shared --to header --verify")
    run("build/game")


def test_with_nothing_changed_no_picture_is_opened():
    save_series("art/coin", blobs(3))
    save("art/key.png", blob(0))
    celmill("build art")
    for opened in (set(), {"art/key.png", "out/key.png"}):
        run("strace -f -o trace -e trace=openat", CELMILL, "build", "art")
        assert set(re.findall(r'"([^"]*\.png)"', Path("trace").read_text())) == opened
        save("art/key.png", blob(1))


@pytest.mark.parametrize(
    ("calls", "fault"),
    [("write", "signal=KILL"), ("rename", "signal=KILL"), ("unlink", "signal=KILL"), ("write", "error=ENOSPC")],
)
def test_stopped_at_any_step_each_file_is_whole_and_the_next_run_heals(calls, fault):
    for name in ("coin", "gem"):
        save_series(f"art/{name}", blobs(2))
    old, new, later = "--to atlas,meta", "--to atlas,header --fps 9", "--to bin"
    for index, flags in enumerate((old, new, later)):
        celmill(f"build art -o clean{index} {flags}")
    whole = {*tree("clean0").items(), *tree("clean1").items()}
    for step in range(1, 99):
        shutil.rmtree("out", ignore_errors=True)
        celmill(f"build art {old}")
        stopped = run(
            f"strace -o trace -e inject=/^{calls}:{fault}:when={step} {CELMILL} build art --jobs 1 --quiet {new}",
            status=None,
        )
        assert {item for item in tree("out").items() if not item[0].startswith(".")} <= whole
        celmill(f"build art {new if step % 2 else later}")
        assert tree("out") == tree("clean1" if step % 2 else "clean2")
        if stopped.returncode == 0:
            break
    assert 3 < step < 98


def test_man_page_and_completions_work():
    for what in ("man", "bash", "zsh", "fish"):
        write(f"celmill.{what}", celmill(f"print {what}").stdout)
    page = run("man --warnings -l celmill.man")
    assert ("--dither" in page.stdout, page.stderr) == (True, "")
    script = (
        "source celmill.bash; COMP_WORDS=(celmill build --to atlas,he); COMP_CWORD=3; _celmill; echo ${COMPREPLY[@]}"
    )
    assert run("bash -c", script).stdout == "atlas,header\n"
    assert run("fish -c", "source celmill.fish; complete -C 'celmill build --pack t'").stdout.startswith("tight")
    run("zsh -n celmill.zsh")


def kill_at_rename(number, line):
    calls = "rename,renameat,renameat2"
    trace = f"strace -f -o trace -e trace={calls} -e inject={calls}:signal=KILL:when={number}"
    assert run(trace, CELMILL, *line.split(), "--jobs", "1", status=None).returncode != 0


@pytest.mark.parametrize("line", ["init art", "check art --write-baseline baseline.json"])
def test_a_kept_file_is_synced_before_and_after_its_rename(line):
    save("art/key.png", blob(0))
    run("strace -f -o trace -e trace=fsync,/^rename", CELMILL, *line.split())
    assert re.findall(r"(fsync|rename)\w*\(", Path("trace").read_text()) == ["fsync", "rename", "fsync"]


@pytest.mark.parametrize("line", ["init art", "preview art -o page.html"])
def test_the_next_run_removes_the_draft_of_a_killed_one(line):
    save("art/key.png", blob(0))
    kill_at_rename(1, line)
    assert list(Path().glob(".celmill-*"))
    celmill(line)
    assert not list(Path().glob(".celmill-*"))


def test_the_next_slice_removes_only_what_a_killed_one_left_unfinished():
    for name in ("coin", "gem", "key"):
        save_series(f"{name}/{name}", blobs(3))
    celmill("slice coin -o frames")
    kill_at_rename(3, "slice gem -o frames")
    assert list(Path("frames").glob("gem*"))
    celmill("slice key -o frames")
    assert sorted(name.split("_")[0] for name in tree("frames")) == ["coin"] * 3 + ["key"] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_cmake_reads_the_project_file_as_celmill_does(encoding):
    save("art/key.png", blob(0))
    text = '{\n  # é • [a; "note"\n  "art": ["art"], // more\n  "name": "gfx",\n  "to": ["Header", "c-rects",],\n}\n'
    write("celmill.json", text.encode(encoding))
    write("main.c", '#include "gfx.h"\nint main(void) { return KEY_FRAMES - 1; }\n')
    write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.21)
project(game C)
set(CELMILL_EXECUTABLE {CELMILL})
include({ROOT}/cmake/CelmillSprites.cmake)
add_executable(game main.c)
celmill_add_sprites(game PROJECT celmill.json)
""",
    )
    run("cmake -B build")
    run("cmake --build build")
    run("build/game")
