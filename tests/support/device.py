"""What the tests of devices share."""

from support.art import BLACK, CLEAR, WHITE, from_rows

WARNINGS = "-Wall -Wextra -pedantic -Werror"

AWKWARD_NAMES = [
    "1up",
    "rpm-needle",
    "é",
    "猫",
    "class",
    "int",
    "import",
    "celmill",
    "time",
    "size",
    "a*/b",
    "x/*y",
    'say "hi"',
    "two\nlines",
    "why??/not",
    "end\\",
    "__",
]


def bitmap(rng, size):
    """Lit, dark and clear pixels."""
    return from_rows([[rng.choice([WHITE, BLACK, CLEAR]) for _ in range(size[0])] for _ in range(size[1])])


def screen_after(screen, picture, x, y, mode="set", masked=True):
    """Draws on a set of lit places, a pixel at a time, with no clipping."""
    screen = set(screen)
    for index, pixel in enumerate(picture.getdata()):
        place = (x + index % picture.width, y + index // picture.width)
        if pixel == WHITE and mode == "xor":
            screen ^= {place}
        elif pixel == WHITE and mode != "clear":
            screen.add(place)
        elif pixel == WHITE or mode == "opaque" or (mode == "set" and masked and pixel == BLACK):
            screen.discard(place)
    return screen


def pages(screen, w=128, h=64):
    return bytes(sum(((x, top + bit) in screen) << bit for bit in range(8)) for top in range(0, h, 8) for x in range(w))
