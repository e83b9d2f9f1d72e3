"""A cart's packed tables, unpacked by real Lua."""

import re
from pathlib import Path

from PIL import Image
from support.art import blob, blobs, save, save_series
from support.tool import celmill, run, write

# Each line is the path to a value, with names in hex, and the value.
DUMP = """
local function dump(path, value)
  if type(value) ~= "table" then return print(path, value) end
  for key, each in pairs(value) do
    dump(path .. "/" .. tostring(key):gsub("%W", function(c) return ("%%%02x"):format(c:byte()) end), each)
  end
end
dump("", sprites)
"""


def cart_code():
    return Path("out/pico8/sprites.p8").read_text().split("__lua__\n")[1].split("__gfx__\n")[0]


def unpacked():
    write("cart.lua", cart_code() + DUMP)
    return dict(line.split("\t") for line in run("lua5.4 cart.lua").stdout.splitlines())


def most_tokens(code):
    """At least PICO-8's count, for which commas, closing brackets, `end` and `local` are free."""
    found = re.findall(r'--.*|"(?:\\.|[^"\\])*"|\w+|\S', code)
    return sum(not each.startswith("--") and each not in {*",.:;)]}", "end", "local"} for each in found)


def test_full_sheet_of_stills_takes_few_tokens():
    for number in range(256):
        save(f"art/s{number:03}.png", blob(number))
    celmill("build art --to pico8 --series off")
    assert most_tokens(cart_code()) < 500
    values = unpacked()
    assert [int(values[f"/s{number:03}/anims/default/frames/1"]) for number in range(256)] == list(range(256))


def test_tables_hold_everything_under_any_name():
    save_series("art/hero", blobs(2, (12, 8)))
    save("art/gem.png", blob(5))
    hero = {
        "pivot": [-2, 7],
        "boxes": {'3,"é]]\\': [1, 2, 3, 4]},
        "animations": {"7": {"frames": [1, 0], "holds": [1, 2], "fps": 4, "mode": "once"}},
    }
    write("celmill.json", {"art": "art", "series": "on", "sprites": {"hero": hero, "gem": {"fps": 2}}})
    celmill("build --to pico8")
    box = "/hero/boxes/3%2c%22%c3%a9%5d%5d%5c"
    values = {path: value for path, value in unpacked().items() if "/hero/anims/default" not in path}
    assert values == {
        **{"/hero/w": "1.5", "/hero/h": "1", "/hero/frames/1": "0", "/hero/frames/2": "2"},
        **{"/hero/pivot/x": "-2", "/hero/pivot/y": "7"},
        **{f"{box}/x": "1", f"{box}/y": "2", f"{box}/w": "3", f"{box}/h": "4"},
        **{"/hero/anims/7/frames/1": "2", "/hero/anims/7/frames/2": "0", "/hero/anims/7/loop": "false"},
        **{"/hero/anims/7/ends/1": "0.25", "/hero/anims/7/ends/2": "0.75"},
        **{"/gem/w": "1", "/gem/h": "1", "/gem/frames/1": "4"},
        **{"/gem/anims/default/frames/1": "4", "/gem/anims/default/ends/1": "0.5", "/gem/anims/default/loop": "true"},
    }


def test_long_tables_stay_within_a_strings_reach_and_too_long_is_a_warning():
    def build(count):
        for number in range(count):
            save(f"art/{'n' * 200}{number}.png", Image.new("RGBA", (8, 8), (255, 0, 77, 255)))
        return celmill("build art --to pico8 --series off").rules

    assert build(200) == []
    assert max(map(len, re.findall(r'"[^"]*"', cart_code()))) < 32767 < len(cart_code())
    assert sum(path.endswith("/w") for path in unpacked()) == 200
    assert build(300) == ["format-limit"]
