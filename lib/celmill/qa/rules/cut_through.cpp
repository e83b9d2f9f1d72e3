// A wrong grid parts figures that carry on in the next cell, and has the gaps between them inside its cells.
#include <algorithm>

#include <fmt/core.h>

#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// The cells' lines across one direction: columns, or rows.
class Crossing {
public:
    Crossing(const Subject& subject, bool across) : subject_(subject), across_(across) {}

    /// Whether the art at the far edge of `frame` carries on, for much of its breadth, into `next`.
    bool cuts(int frame, int next) const {
        constexpr int near_colour = 3 * 32 * 32;
        int joined = 0;
        int same = 0;
        for (int i = 0; i < breadth(); ++i) {
            const Rgba before = at(frame, length() - 1, i);
            const Rgba after = at(next, 0, i);
            if (!subject_.is_ink(before) || !subject_.is_ink(after)) continue;
            ++joined;
            same += colour_distance(before, after) <= near_colour;
        }
        return joined >= 2 && 4 * same >= joined && 3 * joined >= std::max(broadest_line(frame), broadest_line(next));
    }

    int empty_lines(int frame) const {
        int empty = 0;
        for (int line = 0; line < length(); ++line) empty += ink_in_line(frame, line) == 0;
        return empty;
    }

private:
    int length() const { return across_ ? subject_.sprite.size().w : subject_.sprite.size().h; }
    int breadth() const { return across_ ? subject_.sprite.size().h : subject_.sprite.size().w; }
    Rgba at(int frame, int line, int i) const {
        return across_ ? subject_.pixels(frame).at(line, i) : subject_.pixels(frame).at(i, line);
    }

    int ink_in_line(int frame, int line) const {
        int ink = 0;
        for (int i = 0; i < breadth(); ++i) ink += subject_.is_ink(at(frame, line, i));
        return ink;
    }

    int broadest_line(int frame) const {
        int most = 0;
        for (int line = 0; line < length(); ++line) most = std::max(most, ink_in_line(frame, line));
        return most;
    }

    const Subject& subject_;
    bool across_;
};

}  // namespace

void find_cut_through(Subject& subject) {
    const Sprite& sprite = subject.sprite;
    const int columns = sprite.origin.columns;
    if (columns == 0 || sprite.origin.cell_from == CellFrom::atlas || sprite.origin.grid.spacing > 0 ||
        subject.is_named_as_set())
        return;
    for (const bool across : {true, false}) {
        const Crossing crossing(subject, across);
        const int stride = across ? 1 : columns;
        int lines = 0;
        std::vector<int> cut;
        int gaps = 0;
        for (int frame = 0; frame + stride < sprite.frames.count(); ++frame) {
            const int next = frame + stride;
            if ((across && next % columns == 0) || subject.figure(frame).ink == 0 || subject.figure(next).ink == 0)
                continue;
            ++lines;
            const int empty = crossing.cuts(frame, next) ? crossing.empty_lines(frame) + crossing.empty_lines(next) : 0;
            if (empty > 0) cut.push_back(frame);
            gaps += empty;
        }
        // Figures that fill their cells touch here and there. In a block, some things may span cells on purpose.
        constexpr int least_gaps = 4;
        const bool is_strip = columns == 1 || columns >= sprite.frames.count();
        if (gaps < least_gaps || (is_strip ? 8 : 4) * count_of(cut) < lines) continue;
        subject.report(cut[0],
                       fmt::format("cells of {} cut through the art of '{}' at {} of {} lines, first {} frame {}",
                                   to_text(sprite.origin.grid), sprite.name, cut.size(), lines,
                                   across ? "to the right of" : "below", cut[0]),
                       "the cell is likely wrong: correct it, or see what 'celmill inspect' finds without it");
        return;
    }
}

}  // namespace celmill
