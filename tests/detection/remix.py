"""Lays real art out afresh, in the ways that artists and their tools do. A block is an array of rows of cells."""

import math

import numpy as np
from detection.labelled import ISLANDS, Grid


def block_of(pixels, grid):
    h, w = pixels.shape[:2]
    xs = range(grid.margin_x, w - grid.w + 1, grid.w + grid.spacing_x)
    ys = range(grid.margin_y, h - grid.h + 1, grid.h + grid.spacing_y)
    return np.array([[pixels[y : y + grid.h, x : x + grid.w] for x in xs] for y in ys])


def drawn_cells(block):
    return block[block[..., 3].any((2, 3))]


def ink_box(alpha):
    """The slices down and across that hold all that is drawn."""
    return tuple(slice(lines[0], lines[-1] + 1) for lines in (np.flatnonzero(alpha.any(axis)) for axis in (1, 0)))


def trimmed(pixels):
    return pixels[ink_box(pixels[..., 3])]


def power_of_two(length):
    return 1 << (length - 1).bit_length()


def part_of(rng, block):
    """Some neighbouring cells, of no great area in all."""
    rows, columns, h, w = block.shape[:4]
    most = max(3, 400 // max(w, h))
    down, across = (min(count, most, rng.choice([count, rng.randint(1, count)])) for count in (rows, columns))
    top, left = rng.randint(0, rows - down), rng.randint(0, columns - across)
    return block[top : top + down, left : left + across]


def rearranged(rng, cells, columns=None):
    count = len(cells)
    columns = columns or rng.choice([count] * 6 + [1] + [math.ceil(count / rng.randint(2, 4))] * (4 * (count > 3)))
    block = np.zeros((math.ceil(count / columns) * columns, *cells.shape[1:]), np.uint8)
    block[:count] = cells
    return block.reshape(-1, columns, *cells.shape[1:])


def snug(block):
    return block[(slice(None), slice(None), *ink_box(block[..., 3].any((0, 1))))]


def roomy(rng, block):
    h, w = block.shape[2:4]
    sides = [side + rng.choice([0, 1, 2, 4, -side % 8, -side % 16, -side % 10, side // 2, side]) for side in (h, w)]
    down, across = [max(sides)] * 2 if rng.random() < 0.5 else sides
    top, left = rng.choice([(down - h) // 2, down - h]), (across - w) // 2
    return np.pad(block, [(0, 0), (0, 0), (top, down - h - top), (left, across - w - left), (0, 0)])


def sheet_of(block, margin=(0, 0), spacing=(0, 0), extrusion=0, gutter=0):
    rows, columns, h, w = block.shape[:4]
    grid = Grid(w, h, *margin, *spacing)
    sheet = np.empty(
        (
            2 * margin[1] + rows * (h + spacing[1]) - spacing[1],
            2 * margin[0] + columns * (w + spacing[0]) - spacing[0],
            4,
        ),
        np.uint8,
    )
    sheet[:] = gutter
    block = np.pad(block, [(0, 0), (0, 0), *[(extrusion, extrusion)] * 2, (0, 0)], "edge") if extrusion else block
    for row, column in np.ndindex(rows, columns):
        y, x = margin[1] + row * (h + spacing[1]) - extrusion, margin[0] + column * (w + spacing[0]) - extrusion
        sheet[y : y + block.shape[2], x : x + block.shape[3]] = block[row, column]
    return sheet, grid


def padded(sheet, h, w):
    return np.pad(sheet, [(0, h - sheet.shape[0]), (0, w - sheet.shape[1]), (0, 0)])


def padded_to_powers_of_two(rng, sheet):
    h, w = map(power_of_two, sheet.shape[:2])
    return padded(sheet, *([max(h, w)] * 2 if rng.random() < 0.1 and max(h, w) <= 512 else (h, w)))


def with_gaps(rng, block):
    """Only art that reaches the edges of its cells can show where a cell ends and the gap starts."""
    block = snug(block)
    is_solid = block[..., 3].all((2, 3)).mean() > 0.2
    style = rng.random()
    if style < (0.3 if is_solid else 0.12):
        extrusion = rng.choice([1, 1, 1, 2])
        sheet, grid = sheet_of(block, (extrusion,) * 2, (2 * extrusion,) * 2, extrusion)
    elif style < 0.82:
        spacing = rng.choice([1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 8, 10])
        # Around a figure, wide gaps of twice the margin are just a larger cell.
        margin = rng.choice([0, 0, spacing, spacing // 2 if is_solid or spacing == 2 else 0])
        gutter = (*rng.choices([0, 128, 255], k=3), 255) if rng.random() < 0.15 else 0
        sheet, grid = sheet_of(block, (margin,) * 2, (spacing,) * 2, gutter=gutter)
        if rng.random() < 0.2 and not margin and not gutter:
            sheet = padded(sheet, *(side + spacing * (rng.random() < 0.7) for side in sheet.shape[:2]))
    elif style < 0.92:
        spacing = rng.sample([0, 1, 2, 3, 4, 6, 8], 2)
        sheet, grid = sheet_of(block, rng.choice([(0, 0), spacing]), spacing)
    else:
        offset = rng.randint(1, 24), rng.randint(0, 24)
        sheet, grid = sheet_of(block, spacing=(rng.choice([0, 0, 1, 2]),) * 2)
        sheet = np.pad(sheet, [(offset[1], 0), (offset[0], 0), (0, 0)])
        grid = grid._replace(margin_x=offset[0], margin_y=offset[1])
    return (padded_to_powers_of_two(rng, sheet) if rng.random() < 0.15 else sheet), grid


def as_texture(rng, cells):
    """Frames with no room to spare, in rows as long as a texture of a power of two allows."""
    cells = snug(cells[None])[0]
    w = cells.shape[2]
    width = max(power_of_two(2 * w), power_of_two(w * len(cells)) // rng.choice([1, 1, 1, 2, 4]))
    sheet, grid = sheet_of(rearranged(rng, cells, min(len(cells), width // w)))
    return padded_to_powers_of_two(rng, sheet), grid


def on_a_ground(rng, sheet):
    ground = rng.choice([(255, 0, 255), (0, 0, 0), (255, 255, 255), rng.choices(range(256), k=3)])
    return np.where(sheet[..., 3:] >= 128, sheet | np.uint8([0, 0, 0, 255]), np.uint8([*ground, 255]))


def alone(pixels):
    return pixels, Grid(*pixels.shape[1::-1])


def as_scene(rng, cells):
    """One picture made of a few tiles: a pattern, or a level with bands of ground and some things on it."""
    h, w = cells.shape[1:3]
    rows, columns = (rng.randint(least, max(3, min(16, 400 // max(w, h)))) for least in (1, 3))
    palette = rng.choices(range(len(cells)), k=rng.choice([1, 2, 3, 4, 6]))
    chosen = np.full((rows, columns), palette[0])
    for tile in palette[1:]:
        top, left = rng.randrange(rows), rng.randrange(columns) * (rng.random() < 0.6)
        chosen[top : top + rng.randint(1, 3), left : left + (rng.randint(1, 3) if left else columns)] = tile
    return alone(sheet_of(cells[chosen])[0])


def remixed_block(rng, block, is_tiles):
    """A new sheet and its grid, or one frame alone. None if the chosen cells are blank."""
    block = part_of(rng, block)
    cells = drawn_cells(block)[:40]
    if not len(cells):
        return None
    style = rng.random()
    if len(cells) == 1 or style < 0.12:
        cell = rng.choice(cells)
        return alone(trimmed(cell) if rng.random() < 0.4 else cell)
    solid = cells[cells[..., 3].all((1, 2))]
    if style < 0.16 and is_tiles and len(solid):
        return as_scene(rng, solid)
    if style < 0.24 and not is_tiles:
        return as_texture(rng, cells)
    if rng.random() < (0.15 if is_tiles else 0.4):
        block = rearranged(rng, cells[: rng.choice([len(cells), rng.randint(2, len(cells))])])
    if style > (0.75 if is_tiles else 0.9):
        return with_gaps(rng, block)
    if not is_tiles and rng.random() < 0.35:
        block = snug(block) if rng.random() < 0.5 else roomy(rng, snug(block))
    sheet, grid = sheet_of(block)
    if rng.random() < 0.02 and grid.w == grid.h and grid.w % 8 == 0:
        # A tool that extrudes tiles leaves the cells as they were, whatever room their art has.
        return sheet_of(block, (1, 1), (2, 2), 1)
    if rng.random() < 0.03:
        return padded(sheet, len(sheet), sheet.shape[1] + rng.randint(1, 2)), grid
    if rng.random() < 0.08:
        h, w = sheet.shape[:2]
        sheet = rng.choice(
            [padded_to_powers_of_two(rng, sheet), padded(sheet, h + grid.h * (len(block) > 1), w + grid.w)]
        )
    return sheet, grid


def remixed_picture(rng, pixels):
    """A plain picture turned over, or a large part of it."""
    pixels = pixels[:, ::-1] if rng.random() < 0.5 else pixels.transpose(1, 0, 2)
    h, w = pixels.shape[:2]
    if rng.random() < 0.5 or h * w > 400_000:
        down, across = (min(600, rng.randint(math.ceil(side / 2), side)) for side in (h, w))
        down, across = (side - side % 8 if side > 16 and rng.random() < 0.5 else side for side in (down, across))
        top, left = rng.randint(0, h - down), rng.randint(0, w - across)
        pixels = pixels[top : top + down, left : left + across]
    return alone(pixels)


def scattered(rng, figures):
    """Figures of many sizes on shelves, as a packer or a person puts them. None if they might pass for a grid."""
    figures = [trimmed(figure) for figure in figures if figure[..., 3].any()]
    if len(figures) < 3 or len({figure.shape[1] for figure in figures}) < 3:
        return None
    is_by_hand, gap = rng.random() < 0.5, rng.choice([0, 1, 1, 2, 2, 3, 5])
    if not is_by_hand and rng.random() < 0.6:
        figures.sort(key=lambda figure: -figure.shape[0])
    area = sum((figure.shape[0] + gap) * (figure.shape[1] + gap) for figure in figures)
    width = math.sqrt(area) * rng.choice([1, 1.3, 1.6, 2, 2.5, 8])
    places, x, y, bottom = [], gap, gap, 0
    for figure in figures:
        h, w = figure.shape[:2]
        if x + w > width and x > gap:
            x, y = gap, bottom + gap + is_by_hand * rng.randint(1, 12)
        top = y + is_by_hand * rng.randint(0, 3)
        places.append((top, x, top + h, x + w))
        x, bottom = x + w + gap + is_by_hand * rng.randint(1, 9), max(bottom, top + h)
    sheet = np.zeros((bottom + gap, max(place[3] for place in places) + gap, 4), np.uint8)
    for figure, (top, left, bottom, right) in zip(figures, places):
        sheet[top:bottom, left:right] = figure
    return (padded_to_powers_of_two(rng, sheet) if rng.random() < 0.35 else sheet), ISLANDS
