// A wrong grid splits figures that carry on in the next cell, and has the gaps between them inside its cells.
// Where they leave no gaps, the art repeats at another length than the cell's.

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// The share of the art that is found again `pitch` pixels further on.
double repetition_at(const CheckedSprite& checked, ImageView strip, Point pitch) {
    constexpr int near_colour = 3 * 24 * 24;
    constexpr int most_lines = 32;
    const Point step{pitch.x == 0 ? strip.w() / most_lines + 1 : 1, pitch.y == 0 ? strip.h() / most_lines + 1 : 1};
    int drawn = 0;
    int same = 0;
    for (int y = 0; y + pitch.y < strip.h(); y += step.y) {
        for (int x = 0; x + pitch.x < strip.w(); x += step.x) {
            const Rgba here = strip.at(x, y);
            const Rgba there = strip.at(x + pitch.x, y + pitch.y);
            drawn += checked.is_drawn(here) || checked.is_drawn(there);
            same += checked.is_drawn(here) && checked.is_drawn(there) && colour_distance(here, there) <= near_colour;
        }
    }
    return static_cast<double>(same) / std::max(1, drawn);
}

/// The length at which the art of a sheet's first row, or first column, repeats far better than at its cell's, if there
/// is one that divides it. This reveals a wrong cell where the figures leave no gaps.
std::optional<int> better_pitch(const CheckedSprite& checked, bool across) {
    constexpr std::int64_t most_pixels = 1 << 22;
    const Sprite& sprite = checked.sprite;
    const Size size = sprite.size();
    const int columns = std::min(sprite.origin.columns, sprite.frames.count());
    const int cells = across ? columns : divide_up(sprite.frames.count(), columns);
    if (size.area() * cells > most_pixels) return {};
    const auto along = [&](int length) { return across ? Point{length, 0} : Point{0, length}; };
    const int cell = across ? size.w : size.h;
    Image strip(across ? Size{cells * size.w, size.h} : Size{size.w, cells * size.h});
    for (int i = 0; i < cells; ++i) strip.paste(sprite.frames.at(across ? i : i * columns).pixels, along(i * cell));

    const double at_cell = repetition_at(checked, strip, along(cell));
    std::optional<int> best;
    double to_beat = std::max(0.5, at_cell + 0.3);
    for (int pitch = divide_up(cell, 2); pitch <= std::min(2 * cell, cells * cell / 2); ++pitch) {
        // Two poses that take turns repeat at twice their own cell, but are not wholly unlike.
        if (cells * cell % pitch != 0 || (pitch == 2 * cell && at_cell > 0.33)) continue;
        const double repetition = repetition_at(checked, strip, along(pitch));
        if (repetition <= to_beat) continue;
        best = pitch;
        to_beat = repetition;
    }
    return best;
}

/// Of a cell's lines of pixels: its columns when looking across the sheet, or else its rows.
struct CellLines {
    int empty = 0;
    int broadest = 0;  ///< the most that is drawn in one
};

CellLines cell_lines(const CheckedSprite& checked, ImageView cell, bool across) {
    std::vector<int> drawn(across ? cell.w() : cell.h());
    for (int y = 0; y < cell.h(); ++y) {
        for (int x = 0; x < cell.w(); ++x) drawn[across ? x : y] += checked.is_drawn(cell.at(x, y));
    }
    return {static_cast<int>(std::ranges::count(drawn, 0)), std::ranges::max(drawn)};
}

/// The empty lines inside two neighbouring cells, if the art at the far edge of one carries on into the next.
std::optional<int> gaps_beside_cut(const CheckedSprite& checked, int frame, int next, bool across) {
    constexpr int near_colour = 3 * 32 * 32;
    const Size size = checked.sprite.size();
    const Rect first = checked.figure(frame).bounds;
    const Rect second = checked.figure(next).bounds;
    const bool both_touch =
        across ? first.right() == size.w && second.x == 0 : first.bottom() == size.h && second.y == 0;
    if (!both_touch) return {};
    const Frame before = checked.sprite.frames.at(frame);
    const Frame after = checked.sprite.frames.at(next);
    int joined = 0;
    int same = 0;
    for (int i = 0; i < (across ? size.h : size.w); ++i) {
        const Rgba here = across ? before.pixels.at(size.w - 1, i) : before.pixels.at(i, size.h - 1);
        const Rgba there = across ? after.pixels.at(0, i) : after.pixels.at(i, 0);
        if (!checked.is_drawn(here) || !checked.is_drawn(there)) continue;
        ++joined;
        same += colour_distance(here, there) <= near_colour;
    }
    if (joined < 2 || 4 * same < joined) return {};
    const CellLines own = cell_lines(checked, before.pixels, across);
    const CellLines other = cell_lines(checked, after.pixels, across);
    // Two figures with room to spare do not meet by chance, even with a tip.
    const bool is_cut = 3 * std::min(own.empty, other.empty) >= (across ? size.w : size.h) ||
                        3 * joined >= std::max(own.broadest, other.broadest);
    return is_cut ? std::optional(own.empty + other.empty) : std::nullopt;
}

/// The lines between a sheet's drawn cells, in one direction. Each is named by the frame before it.
struct GridLines {
    int count = 0;
    std::vector<int> crossed;
    std::vector<int> crossed_beside_gaps;
    int gaps = 0;
};

/// Whether each frame is drawn and is meant to hold a figure. Of an engine's cells only those that its clips play are:
/// the others are mostly tiles, or lie between the regions that it uses.
std::vector<bool> figure_cells(const CheckedSprite& checked) {
    const Sprite& sprite = checked.sprite;
    std::vector<bool> cells(sprite.frames.count(), sprite.origin.cell_from != CellFrom::engine);
    for (const Animation& animation : sprite.animations) {
        if (!sprite.origin.animations_at.contains(animation.name)) continue;
        for (const Entry& entry : animation.entries) cells[entry.frame] = true;
    }
    for (int frame = 0; frame < count_of(cells); ++frame) cells[frame] = cells[frame] && checked.figure(frame).area > 0;
    return cells;
}

GridLines grid_lines(const CheckedSprite& checked, bool across) {
    const std::vector<bool> has_figure = figure_cells(checked);
    const int columns = checked.sprite.origin.columns;
    const int stride = across ? 1 : columns;
    GridLines lines;
    for (int frame = 0; frame + stride < checked.sprite.frames.count(); ++frame) {
        const int next = frame + stride;
        if ((across && next % columns == 0) || !has_figure[frame] || !has_figure[next]) continue;
        ++lines.count;
        const std::optional<int> gaps = gaps_beside_cut(checked, frame, next, across);
        if (!gaps) continue;
        lines.crossed.push_back(frame);
        if (*gaps > 0) lines.crossed_beside_gaps.push_back(frame);
        lines.gaps += *gaps;
    }
    return lines;
}

/// Whether every second line of a strip is crossed and no other, as it is when the cell is half of a figure's.
bool are_halves(const GridLines& lines) {
    return lines.crossed.size() >= 2 && 2 * count_of(lines.crossed) == lines.count + 1 &&
           std::ranges::all_of(lines.crossed, [](int frame) { return frame % 2 == 0; });
}

bool may_cross_on_purpose(const CheckedSprite& checked, const GridLines& lines, bool across) {
    const Sprite& sprite = checked.sprite;
    const bool is_engines = sprite.origin.cell_from == CellFrom::engine;
    // A wrong cell is wrong all along the sheet. One cut may be an effect that fills two cells.
    // The cells that an engine's clip plays are whole frames, so a figure with room to spare never crosses them.
    const bool has_room = 2 * lines.gaps >= (across ? sprite.size().w : sprite.size().h);
    const bool is_one_cut = lines.crossed_beside_gaps.size() == 1 && (is_engines ? !has_room : lines.count > 3);
    // Art that spans an engine's first cell from edge to edge is drawn to fill its cells.
    const Rect first = checked.figure(0).bounds;
    const bool fills_cells = is_engines && (across ? first.w == sprite.size().w : first.h == sprite.size().h);
    return is_one_cut || fills_cells;
}

/// Whether it is a block of cells that nobody stated or animated. Most are tiles and props, which span cells on
/// purpose.
bool may_be_tile_set(const CheckedSprite& checked) {
    const Sprite& sprite = checked.sprite;
    const CellFrom from = sprite.origin.cell_from;
    return (from == CellFrom::name || from == CellFrom::pixels) &&
           std::ranges::none_of(sprite.animations, [](const Animation& each) { return each.authorship.is_made; });
}

}  // namespace

void find_cut_through(CheckedSprite& checked) {
    const Sprite& sprite = checked.sprite;
    const int columns = sprite.origin.columns;
    if (columns == 0 || sprite.origin.is_reframed || sprite.origin.cell_from == CellFrom::atlas ||
        sprite.origin.grid.spacing != 0 || checked.is_stated_not_animated())
        return;
    const bool is_engines = sprite.origin.cell_from == CellFrom::engine;
    if (is_engines) checked.start(Rule::stale_slice);
    const char* const hint = is_engines ? "cut the picture again in the engine's editor, or restore its size"
                                        : "if the cell is wrong, correct it with 'celmill edit' or --cell; if the art "
                                          "is meant to cross its cells, allow this rule for it";
    for (const bool across : {true, false}) {
        const GridLines lines = grid_lines(checked, across);
        // Figures that fill their cells touch here and there. In a block, some things may span cells on purpose.
        constexpr int least_gaps = 4;
        const bool is_strip = columns == 1 || columns >= sprite.frames.count();
        const auto are_many = [&](const std::vector<int>& cut) {
            return !cut.empty() && (is_strip ? 8 : 4) * count_of(cut) >= lines.count;
        };
        // The rows of a block are other animations, which need not be alike.
        const bool repeats_elsewhere =
            (is_strip && are_halves(lines)) ||
            ((across || is_strip) && are_many(lines.crossed) && better_pitch(checked, across).has_value());
        if (!repeats_elsewhere && (lines.gaps < least_gaps || !are_many(lines.crossed_beside_gaps))) continue;
        const std::vector<int>& cut = repeats_elsewhere ? lines.crossed : lines.crossed_beside_gaps;
        const bool may_be_meant =
            may_be_tile_set(checked) || (!repeats_elsewhere && may_cross_on_purpose(checked, lines, across));
        checked.report(cut[0],
                       fmt::format("cells of {} cut through the art of '{}' at {} of {} lines, first {} frame {}",
                                   to_text(sprite.origin.grid), sprite.name, cut.size(), lines.count,
                                   across ? "to the right of" : "below", cut[0]),
                       hint, may_be_meant ? Severity::note : Severity::warning);
        return;
    }
}

}  // namespace celmill
