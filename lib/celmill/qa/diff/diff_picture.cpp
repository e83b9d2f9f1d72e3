#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/image/png.h"
#include "celmill/qa/diff/diff_report.h"
#include "celmill/qa/preview/label.h"
#include "celmill/qa/preview/panels.h"

namespace celmill {
namespace {

constexpr int widest_row = 1'100;
constexpr int row_label_width = 8 * glyph_pitch.w;

/// One frame on both sides; `FrameMatch::none` for the side that lacks it.
struct FrameColumn {
    int before;
    int after;
};

/// The frames whose pictures changed. If there are none, those that show what the sprite is.
std::vector<FrameColumn> columns_to_show(const SpriteDiff& diff) {
    std::set<int> changed;
    std::vector<FrameColumn> removed;
    for (const Change& change : diff.changes) {
        if (change.kind != ChangeKind::frames_removed) changed.insert(change.frames.begin(), change.frames.end());
    }
    for (int frame = 0; frame < count_of(diff.match.new_of); ++frame) {
        if (diff.match.new_of[frame] == FrameMatch::none) removed.push_back({frame, FrameMatch::none});
    }
    for (int frame = 0; frame < count_of(diff.match.old_of) && !diff.before; ++frame) changed.insert(frame);
    if (changed.empty() && removed.empty()) changed.insert(0);
    std::vector<FrameColumn> columns;
    for (const int frame : changed) columns.push_back({diff.match.old_of[frame], frame});
    columns.insert(columns.end(), removed.begin(), removed.end());
    return columns;
}

struct FrameRow {
    std::string_view label;
    Frames frames;
    int FrameColumn::* side;
};

std::vector<FrameRow> rows_to_show(const SpriteDiff& diff) {
    const bool pictures_changed = std::ranges::any_of(diff.changes, [](const Change& change) {
        return change.kind >= ChangeKind::resized && change.kind <= ChangeKind::pixels;
    });
    std::vector<FrameRow> rows;
    if (pictures_changed || !diff.after) rows.push_back({"before", diff.before->frames, &FrameColumn::before});
    if (diff.after) rows.push_back({"after", diff.after->frames, &FrameColumn::after});
    if (pictures_changed) rows.push_back({"changed", changed_frames(diff), &FrameColumn::after});
    return rows;
}

Panel change_panel(const SpriteDiff& diff) {
    const std::vector<FrameRow> rows = rows_to_show(diff);
    std::vector<FrameColumn> columns = columns_to_show(diff);
    const Size largest = enclosing(rows.front().frames.size(), rows.back().frames.size());
    const Zoom zoom(largest, 96);
    const Size shown = zoom.of(largest);
    const Size pitch{std::max(shown.w, label_width("frame 000")) + panel_gap, shown.h + glyph_pitch.h + panel_gap};
    Panel panel{.title = diff.sprite().name};
    for (const Change& change : diff.changes) panel.notes.push_back(change_text(change));
    if (const int most = widest_row / pitch.w; count_of(columns) > most) {
        panel.notes.push_back(fmt::format("the first {} of {} frames are shown", most, columns.size()));
        columns.resize(most);
    }
    panel.size = {row_label_width + count_of(columns) * pitch.w - panel_gap, count_of(rows) * pitch.h - panel_gap};
    panel.paint = [=](Image& sheet, Point origin) {
        for (int row = 0; row < count_of(rows); ++row) {
            const int y = origin.y + row * pitch.h;
            draw_label(sheet, {origin.x, y + (shown.h - glyph_pitch.h) / 2}, rows[row].label, theme::faint_text);
            for (int column = 0; column < count_of(columns); ++column) {
                const int frame = columns[column].*rows[row].side;
                if (frame == FrameMatch::none) continue;
                const int x = origin.x + row_label_width + column * pitch.w;
                draw_frame(sheet, {x, y}, rows[row].frames.at(frame).pixels, zoom);
                draw_label(sheet, {x, y + shown.h + 3}, fmt::format("frame {}", frame), theme::faint_text);
            }
        }
    };
    return panel;
}

}  // namespace

Bytes diff_picture(const Diff& diff) {
    // A large diff is cut short, so that the picture stays within its limit.
    constexpr int most_panels = 40;
    std::vector<const SpriteDiff*> sprites;
    for (const SpriteDiff& each : diff.sprites) sprites.push_back(&each);
    std::ranges::stable_partition(sprites, [](const SpriteDiff* each) { return status_of(*each) == "changed"; });
    std::string heading = diff_totals(diff);
    if (count_of(sprites) > most_panels) {
        heading += fmt::format(" ({} are shown)", most_panels);
        sprites.resize(most_panels);
    }
    std::vector<Panel> panels;
    for (const SpriteDiff* each : sprites) panels.push_back(change_panel(*each));
    return encode_png(paint_panels(heading, panels));
}

}  // namespace celmill
