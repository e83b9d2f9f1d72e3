"""diff and preview hold a few sprites at a time."""

import shutil

import pytest
from PIL import Image
from support.art import blobs, save, sheet
from support.tool import cap_memory, celmill, write


def much_art(folder, prefix="", colour="red"):
    """240 MiB of pixels."""
    for number in range(60):
        picture = Image.new("RGBA", (1024, 1024))
        picture.paste(colour, (900, 900, 910 + number, 1000))
        save(f"{folder}/{prefix}{chr(97 + number // 26)}{chr(97 + number % 26)}_512x512.png", picture)


def in_little_memory(line, **options):
    return celmill(f"{line} --jobs 1", preexec_fn=cap_memory(200), **options)


@pytest.mark.release_only
@pytest.mark.parametrize(("change", "said"), [({"prefix": "z"}, "renamed from"), ({"colour": "blue"}, "recoloured")])
def test_a_diff_where_every_sprite_differs(change, said):
    much_art("old")
    much_art("new", **change)
    assert in_little_memory("diff old new", status=1).stdout.count(said) == 60


def test_a_diff_does_not_load_equal_sprites():
    save("old/a_8x8.png", sheet(blobs(4)))
    shutil.copytree("old", "new")
    celmill("check old --count 9", status=1)
    assert celmill("diff old new --count 9").stdout == "no difference in 1 sprite\n"


def test_equal_pictures_differ_by_their_settings():
    for side, fps in (("old", 5), ("new", 10)):
        save(f"{side}/a_8x8.png", sheet(blobs(4)))
        write(f"{side}/celmill.json", {"fps": fps})
    assert "fps" in celmill("diff old new", status=1).stdout


@pytest.mark.release_only
@pytest.mark.parametrize("out", ["all.html", "all.png"])
def test_a_preview_of_much_art(out):
    much_art("art")
    assert in_little_memory(f"preview art -o {out}").stdout == f"wrote {out}\n"
