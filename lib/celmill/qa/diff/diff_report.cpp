// A diff as text, JSON, Markdown, a picture, and the page whose data lib/web/diff/data.js declares.

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/image/png.h"
#include "celmill/qa/diff/sprite_diff.h"
#include "celmill/qa/page.h"
#include "celmill/qa/preview/panels.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

std::string_view status_of(const SpriteDiff& diff) {
    if (!diff.before) return "added";
    if (!diff.after) return "removed";
    return diff.changes.size() == 1 && diff.changes[0].kind == ChangeKind::renamed ? "renamed" : "changed";
}

/// "frames 8-11 moved by 6,0 (walk)".
std::string change_text(const Change& change) {
    const std::vector<std::string>& names = change.animations;
    const bool is_of_animation =
        change.kind >= ChangeKind::animation_added && change.kind <= ChangeKind::animation_renamed;
    if (names.empty() || (names.size() == 1 && names[0] == default_animation && !is_of_animation)) return change.text;
    return fmt::format("{} ({})", change.text, join(names, ", "));
}

Json sprite_diff_json(const SpriteDiff& diff) {
    Json changes = Json::array();
    for (const Change& change : diff.changes) {
        Json& json =
            changes.emplace_back(Json::object({{"kind", name_of(change.kind)}, {"text", change_text(change)}}));
        json["animations"] = change.animations;
        json["frames"] = change.frames;
        if (change.pixels > 0) json["pixels"] = change.pixels;
        if (change.offset) json["offset"] = point_json(*change.offset);
    }
    return Json::object({{"name", diff.sprite().name},
                         {"old_name", diff.before ? Json(diff.before->name) : Json()},
                         {"status", status_of(diff)},
                         {"file", diff.sprite().origin.file},
                         {"changes", std::move(changes)}});
}

std::string changes_text(const SpriteDiff& diff, std::string_view separator, auto escape) {
    std::vector<std::string> texts;
    for (const Change& change : diff.changes) texts.push_back(escape(change_text(change)));
    return join(texts, separator);
}

/// Text that stays text in a cell of a table.
std::string markdown_text(std::string_view text) {
    constexpr std::string_view markup = "\\`*_[]<>|&~$:@";
    std::string escaped;
    for (const char c : printable(text)) {
        if (markup.find(c) != std::string_view::npos) escaped += '\\';
        escaped += c;
    }
    return escaped;
}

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
        return (change.kind >= ChangeKind::resized && change.kind <= ChangeKind::pixels) ||
               change.kind == ChangeKind::map;
    });
    std::vector<FrameRow> rows;
    if (pictures_changed || !diff.after) rows.push_back({"before", diff.before->frames, &FrameColumn::before});
    if (diff.after) rows.push_back({"after", diff.after->frames, &FrameColumn::after});
    if (pictures_changed) rows.push_back({"changed", changed_frames(diff), &FrameColumn::after});
    return rows;
}

/// Draws a line around each of the areas of a frame at `origin`, since shrinking may hide a few pixels.
void outline_areas(Image& sheet, Point origin, std::span<const Rect> areas, Zoom zoom) {
    for (const Rect area : areas) {
        const Size corner = zoom.of(Size{area.x, area.y});
        const Size size = zoom.of(area.size());
        const Rect box{origin.x + corner.w - 3, origin.y + corner.h - 3, size.w + 6, size.h + 6};
        for (const Rect side : {Rect{box.x, box.y, box.w, 1}, Rect{box.x, box.bottom() - 1, box.w, 1},
                                Rect{box.x, box.y, 1, box.h}, Rect{box.right() - 1, box.y, 1, box.h}})
            sheet.fill(side, rgb(0xFFFFFF));
    }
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
    panel.paint = [=, areas = diff.areas](Image& sheet, Point origin) {
        for (int row = 0; row < count_of(rows); ++row) {
            const int y = origin.y + row * pitch.h;
            draw_label(sheet, {origin.x, y + (shown.h - glyph_pitch.h) / 2}, rows[row].label, theme::faint_text);
            for (int column = 0; column < count_of(columns); ++column) {
                const int frame = columns[column].*rows[row].side;
                if (frame == FrameMatch::none) continue;
                const int x = origin.x + row_label_width + column * pitch.w;
                draw_frame(sheet, {x, y}, rows[row].frames.at(frame).pixels, zoom);
                if (rows[row].label == "changed" && zoom.divisor() > 1 && areas.contains(frame))
                    outline_areas(sheet, {x, y}, areas.at(frame), zoom);
                draw_label(sheet, {x, y + shown.h + 3}, fmt::format("frame {}", frame), theme::faint_text);
            }
        }
    };
    return panel;
}

/// The animations that a change shows in. Changed frames that none plays get one of their own, as do
/// the frames that were removed from an animation.
std::vector<AnimationPair> animations_to_show(const SpriteDiff& diff) {
    std::set<std::string_view> named;
    std::set<int> unplayed;
    std::set<int> removed;
    for (const Change& change : diff.changes) {
        named.insert(change.animations.begin(), change.animations.end());
        (change.kind == ChangeKind::frames_removed ? removed : unplayed)
            .insert(change.frames.begin(), change.frames.end());
    }
    std::vector<AnimationPair> shown;
    for (const AnimationPair& pair : diff.animations) {
        if (named.contains(pair.name())) shown.push_back(pair);
        for (const int frame : (pair.after ? pair.after : pair.before)->frames())
            (pair.after ? unplayed : removed).erase(frame);
    }
    std::set<int> unplayed_before;
    for (const int frame : unplayed) unplayed_before.insert(diff.match.old_of[frame]);
    unplayed_before.erase(FrameMatch::none);
    const auto slide_show = [](const char* name, const std::set<int>& frames) -> std::optional<Animation> {
        if (frames.empty()) return {};
        return Animation{name, entries_of(std::vector(frames.begin(), frames.end())), Rate(2)};
    };
    if (!unplayed.empty())
        shown.push_back({slide_show("unplayed frames", unplayed_before), slide_show("unplayed frames", unplayed)});
    if (!removed.empty()) shown.push_back({.before = slide_show("removed frames", removed)});
    return shown.empty() ? diff.animations : shown;
}

Json reviewed_sprite_json(const SpriteDiff& diff, PageResources& resources, Workers& workers) {
    std::optional<Sprite> before = diff.before;
    std::optional<Sprite> after = diff.after;
    if (before) before->animations.clear();
    if (after) after->animations.clear();
    const auto place_in = [](std::optional<Sprite>& side, const std::optional<Animation>& animation) {
        if (!animation) return Json();
        side->animations.push_back(*animation);
        return Json(side->animations.size() - 1);
    };
    Json json = sprite_diff_json(diff);
    for (const AnimationPair& pair : animations_to_show(diff))
        json["pairs"].push_back(Json::array({place_in(before, pair.before), place_in(after, pair.after)}));
    const std::array<Screen, 1> ideal_timing{};
    json["before"] = before ? page_sprite_json(*before, ideal_timing, resources, workers) : Json();
    json["after"] = after ? page_sprite_json(*after, ideal_timing, resources, workers) : Json();
    json["marks"] = before && after ? page_frames_json(changed_frames(diff), resources, workers) : Json();
    json["old_of"] = diff.match.old_of;
    json["areas"] = Json::array();
    for (const auto& [frame, areas] : diff.areas) {
        for (const Rect area : areas) json["areas"][frame].push_back(to_json_list(area));
    }
    return json;
}

}  // namespace

std::string diff_totals(const Diff& diff) {
    if (diff.sprites.empty()) return "no difference in " + plural(diff.unchanged, "sprite");
    std::vector<std::string> counts;
    for (const std::string_view status : {"changed", "renamed", "added", "removed"}) {
        const auto count = std::ranges::count(diff.sprites, status, status_of);
        if (count > 0)
            counts.push_back(
                fmt::format("{} {}", counts.empty() ? plural(count, "sprite") : std::to_string(count), status));
    }
    if (diff.unchanged > 0) counts.push_back(fmt::format("{} the same", diff.unchanged));
    return join(counts, ", ");
}

std::string diff_text(const Diff& diff) {
    std::string text;
    for (const SpriteDiff& each : diff.sprites) {
        const char mark = !each.before ? '+' : !each.after ? '-' : '~';
        text += fmt::format("{} {}: {}\n", mark, printable(each.sprite().name), changes_text(each, "; ", printable));
    }
    return text;
}

Json diff_json(const Diff& diff) {
    Json sprites = Json::array();
    for (const SpriteDiff& each : diff.sprites) sprites.push_back(sprite_diff_json(each));
    return Json::object({{"sprites", std::move(sprites)}, {"unchanged", diff.unchanged}});
}

std::string diff_markdown(const Diff& diff) {
    // GitHub drops a summary of over 1 MiB, and refuses a comment of over 65,536 characters.
    constexpr std::size_t most_bytes = 60'000;
    std::string text = fmt::format("### Art: {}\n\n", diff_totals(diff));
    if (diff.sprites.empty()) return text;
    text += "| sprite | what changed |\n|---|---|\n";
    for (std::size_t i = 0; i < diff.sprites.size(); ++i) {
        const SpriteDiff& each = diff.sprites[i];
        const std::string row =
            fmt::format("| {} | {} |\n", markdown_text(each.sprite().name), changes_text(each, "<br>", markdown_text));
        if (text.size() + row.size() > most_bytes)
            return text + fmt::format("\nAnd {} more, which `celmill diff` prints.\n\n", diff.sprites.size() - i);
        text += row;
    }
    return text + "\n";
}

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
    for (const SpriteDiff* each : sprites) {
        for (const SpriteDiff& shown : shown_diffs(*each)) panels.push_back(change_panel(shown));
    }
    return encode_png(paint_panels(heading, panels));
}

ByteSource diff_page(const Diff& diff, std::vector<std::string> hidden_folders, Workers& workers) {
    const auto resources = std::make_shared<PageResources>();
    Json::array_t sprites(diff.sprites.size());
    workers.for_each(count_of(sprites), [&](int i) {
        for (const SpriteDiff& shown : shown_diffs(diff.sprites[i]))
            sprites[i].push_back(reviewed_sprite_json(shown, *resources, workers));
    });
    Json data = Json::object({{"totals", diff_totals(diff)}, {"sprites", std::move(sprites)}});
    return standalone_page("diff/page.html", std::move(data), resources, std::move(hidden_folders));
}

}  // namespace celmill
