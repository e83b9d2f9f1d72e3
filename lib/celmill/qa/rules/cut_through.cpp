// A wrong grid parts figures that carry on in the next cell, and has the gaps between them inside its cells.
#include <algorithm>

#include <fmt/format.h>

#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// The lines of pixels of one cell: its columns when looking across the sheet, or else its rows.
class CellLines {
public:
    CellLines(const CheckedSprite& checked, int frame, bool across)
        : checked_(checked), frame_(checked.sprite.frames.at(frame)), across_(across) {}

    /// Whether the art at the far edge carries on, for much of its breadth, into `next`.
    bool runs_into(const CellLines& next) const {
        constexpr int near_colour = 3 * 32 * 32;
        int joined = 0;
        int same = 0;
        for (int i = 0; i < breadth(); ++i) {
            const Rgba before = at(length() - 1, i);
            const Rgba after = next.at(0, i);
            if (!checked_.is_drawn(before) || !checked_.is_drawn(after)) continue;
            ++joined;
            same += colour_distance(before, after) <= near_colour;
        }
        return joined >= 2 && 4 * same >= joined && 3 * joined >= std::max(broadest_line(), next.broadest_line());
    }

    int empty_lines() const {
        int empty = 0;
        for (int line = 0; line < length(); ++line) empty += drawn_in_line(line) == 0;
        return empty;
    }

private:
    int length() const { return across_ ? frame_.pixels.w() : frame_.pixels.h(); }
    int breadth() const { return across_ ? frame_.pixels.h() : frame_.pixels.w(); }
    Rgba at(int line, int i) const { return across_ ? frame_.pixels.at(line, i) : frame_.pixels.at(i, line); }

    int drawn_in_line(int line) const {
        int drawn = 0;
        for (int i = 0; i < breadth(); ++i) drawn += checked_.is_drawn(at(line, i));
        return drawn;
    }

    int broadest_line() const {
        int most = 0;
        for (int line = 0; line < length(); ++line) most = std::max(most, drawn_in_line(line));
        return most;
    }

    const CheckedSprite& checked_;
    Frame frame_;
    bool across_;
};

/// The empty lines inside two neighbouring cells, if their border cuts a figure; otherwise 0.
int gaps_beside_cut(const CheckedSprite& checked, int frame, int next, bool across) {
    const Size size = checked.sprite.size();
    const Rect first = checked.figure(frame).bounds;
    const Rect second = checked.figure(next).bounds;
    const bool both_touch =
        across ? first.right() == size.w && second.x == 0 : first.bottom() == size.h && second.y == 0;
    if (!both_touch) return 0;
    const CellLines before(checked, frame, across);
    const CellLines after(checked, next, across);
    return before.runs_into(after) ? before.empty_lines() + after.empty_lines() : 0;
}

}  // namespace

void find_cut_through(CheckedSprite& checked) {
    const Sprite& sprite = checked.sprite;
    const int columns = sprite.origin.columns;
    if (columns == 0 || sprite.origin.cell_from == CellFrom::atlas || sprite.origin.grid.spacing != 0 ||
        checked.is_said_not_to_move())
        return;
    for (const bool across : {true, false}) {
        const int stride = across ? 1 : columns;
        int lines = 0;
        std::vector<int> cut;
        int gaps = 0;
        for (int frame = 0; frame + stride < sprite.frames.count(); ++frame) {
            const int next = frame + stride;
            if ((across && next % columns == 0) || checked.figure(frame).area == 0 || checked.figure(next).area == 0)
                continue;
            ++lines;
            const int empty = gaps_beside_cut(checked, frame, next, across);
            if (empty > 0) cut.push_back(frame);
            gaps += empty;
        }
        // Figures that fill their cells touch here and there. In a block, some things may span cells on purpose.
        constexpr int least_gaps = 4;
        const bool is_strip = columns == 1 || columns >= sprite.frames.count();
        if (gaps < least_gaps || (is_strip ? 8 : 4) * count_of(cut) < lines) continue;
        checked.report(cut[0],
                       fmt::format("cells of {} cut through the art of '{}' at {} of {} lines, first {} frame {}",
                                   to_text(sprite.origin.grid), sprite.name, cut.size(), lines,
                                   across ? "to the right of" : "below", cut[0]),
                       "the cell is likely wrong: correct it, or see what 'celmill inspect' finds without it");
        return;
    }
}

}  // namespace celmill
