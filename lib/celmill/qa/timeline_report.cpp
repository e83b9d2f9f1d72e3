#include "celmill/qa/timeline_report.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "celmill/atlas/atlas.h"
#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/qa/timeline.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

std::vector<Sample> samples_at(const Timeline& timeline, Times times) {
    if (times.empty()) return timeline.samples();
    std::vector<Sample> samples;
    for (const std::uint32_t ms : times) samples.push_back(timeline.at(ms));
    return samples;
}

std::string bar(const FrameSpan& span, std::int64_t length_ms) {
    constexpr int width = 32;
    const auto column = [&](std::int64_t ms) { return static_cast<int>(divide_nearest(ms * width, length_ms)); };
    const int start = std::min(width - 1, column(span.from_ms));
    const int end = std::max(start + 1, column(span.to_ms));
    return repeated("·", start) + repeated("█", end - start) + repeated("·", width - end);
}

/// "3", "7 or 8", "1 to 3".
std::string range_text(const std::set<std::int64_t>& counts) {
    if (counts.size() == 1) return std::to_string(*counts.begin());
    return fmt::format("{} {} {}", *counts.begin(), counts.size() == 2 ? "or" : "to", *counts.rbegin());
}

std::string players_table(const Animation& animation, Refresh refresh) {
    std::vector<TableRow> rows;
    for (const Player player : {Player::exact, Player::countdown, Player::stagger}) {
        refresh.player = player;
        rows.push_back({std::string(name_of(player)), playback_summary(animation, ScreenTiming(animation, refresh))});
    }
    return fmt::format("  at {} Hz:\n", refresh.hz) + to_table(std::move(rows), "<<", "    ");
}

/// The last columns of a table: the pivot and the boxes if frames have their own, and the events if there are any.
class EntryColumns {
public:
    EntryColumns(const Sprite& sprite, const Animation& animation)
        : sprite_(sprite),
          events_(animation.cycle_events()),
          has_pivots_(has_frame_pivots(sprite)),
          has_boxes_(has_frame_boxes(sprite)) {}

    void add_headings(TableRow& row) const { add(row, "events", "pivot", "boxes"); }

    void add_cells(TableRow& row, int frame, int place) const {
        const FrameGeometry geometry = has_pivots_ || has_boxes_ ? sprite_.geometry_of(frame) : FrameGeometry{};
        std::vector<std::string> boxes;
        for (const Box& box : geometry.boxes) boxes.push_back(box.name + " " + to_text(box.rect));
        add(row, join(event_names_at(events_, place), ", "),
            geometry.pivot ? fmt::format("{},{}", geometry.pivot->x, geometry.pivot->y) : "", join(boxes, "; "));
    }

private:
    void add(TableRow& row, std::string events, std::string pivot, std::string boxes) const {
        if (!events_.empty()) row.push_back(std::move(events));
        if (has_pivots_) row.push_back(std::move(pivot));
        if (has_boxes_) row.push_back(std::move(boxes));
    }

    const Sprite& sprite_;
    std::vector<Event> events_;
    bool has_pivots_;
    bool has_boxes_;
};

std::string cycle_table(const Sprite& sprite, const Animation& animation, const Timeline& timeline,
                        std::span<const Rect> rects) {
    const std::vector<FrameSpan> spans = ideal_spans(animation);
    std::vector<TableRow> rows{{"frame", "from", "to ms", "", "rect", "file"}};
    const EntryColumns columns(sprite, animation);
    columns.add_headings(rows[0]);
    for (const FrameSpan& span : spans) {
        rows.push_back({std::to_string(span.frame), std::to_string(span.from_ms), std::to_string(span.to_ms),
                        bar(span, spans.back().to_ms), to_text(rects[span.frame]),
                        sprite.origin.frames[span.frame].file});
        columns.add_cells(rows.back(), span.frame, static_cast<int>(&span - spans.data()));
    }
    const std::optional<ScreenTiming>& screen_timing = timeline.screen_timing();
    if (!screen_timing) return to_table(std::move(rows), ">>><<<<<<");
    std::vector<std::set<std::int64_t>> counts(spans.size());
    for (const ScreenEntry& shown : screen_timing->entries()) counts[shown.entry].insert(shown.refreshes);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].insert(rows[i].begin() + 3, i == 0                         ? "refreshes"
                                            : *counts[i - 1].rbegin() == 0 ? "never"
                                                                           : range_text(counts[i - 1]));
    }
    return to_table(std::move(rows), ">>>><<<<<<");
}

std::string samples_table(const Sprite& sprite, const Animation& animation, const Timeline& timeline, Times times,
                          std::span<const Rect> rects) {
    std::vector<TableRow> rows{{"ms", "step", "frame", "rect", "file"}};
    const EntryColumns columns(sprite, animation);
    columns.add_headings(rows[0]);
    for (const Sample& sample : samples_at(timeline, times)) {
        const auto [ms, step, frame] = sample;
        rows.push_back({std::to_string(ms), std::to_string(step), std::to_string(frame), to_text(rects[frame]),
                        sprite.origin.frames[frame].file});
        columns.add_cells(rows.back(), frame, timeline.place_of(sample));
    }
    return to_table(std::move(rows), ">>><<<<<");
}

double cycle_ms(const Animation& animation) {
    return static_cast<double>(total_steps(animation.cycle())) * 1000 / animation.rate.fps();
}

std::string csv_field(std::string_view text) {
    const std::string field = (starts_like_formula(text) ? "'" : "") + printable(text);
    return field.find_first_of(",\"") == std::string::npos ? field : "\"" + replace_all(field, "\"", "\"\"") + "\"";
}

void write_timeline(const Sprite& sprite, const Animation& animation, std::span<const Rect> rects,
                    const QaOptions& options, Times times, const ByteSink& sink) {
    const Timeline timeline(animation, options);
    Json json = Json::object({{"sprite", sprite.name},
                              {"name", animation.name},
                              {"fps", json_number(asked_fps(animation))},
                              {"mode", name_of(animation.mode)},
                              {"cycle_ms", json_number(cycle_ms(animation))}});
    if (const std::optional<ScreenTiming>& screen_timing = timeline.screen_timing()) {
        json["hz"] = json_number(options.refresh.hz);
        json["player"] = name_of(options.refresh.player);
        json["effective_fps"] = json_number(screen_timing->effective_fps());
        json["never_shown"] = screen_timing->never_shown();
    }
    const std::vector<Event> events = animation.cycle_events();
    for (const Event& event : events)
        json["events"].push_back(Json::object({{"ms", timeline.start_of(event.entry)}, {"name", event.name}}));
    json["samples"] = Json::array();
    const std::vector<Sample> samples = samples_at(timeline, times);
    const auto sample_json = [&](int index) {
        const auto [ms, step, frame] = samples[index];
        Json item = Json::object();
        add_member(item, "ms", ms);
        add_member(item, "step", step);
        add_member(item, "frame", frame);
        add_member(item, "rect", to_json_list(rects[frame]));
        add_geometry(item, sprite.geometry_of(frame));
        if (!events.empty()) item["events"] = event_names_at(events, timeline.place_of(samples[index]));
        return item;
    };
    write_with_items(json, 2, count_of(samples), sample_json, sink);
}

}  // namespace

std::string title_of(const Sprite& sprite, const Animation& animation) {
    return full_name(sprite, animation, ' ');
}

std::string summary_of(const Animation& animation) {
    return fmt::format("{} at {} fps{}, {}, {} ms", plural(count_of(animation.entries), "frame"),
                       decimal(asked_fps(animation)), animation.has_holds() ? " on average" : "",
                       name_of(animation.mode), decimal(cycle_ms(animation), 1));
}

std::string playback_summary(const Animation& animation, const ScreenTiming& screen_timing) {
    const double asked = asked_fps(animation);
    const double played = screen_timing.effective_fps();
    std::string text = decimal(asked) + " fps";
    // A `once` animation ends on a whole refresh, which says nothing of its rate.
    const double slack = animation.mode == Mode::once ? 1.0 / static_cast<double>(screen_timing.refreshes()) : 0.005;
    text += std::abs(played - asked) > slack * asked ? " plays at " + decimal(played) : ", as asked";
    std::set<std::int64_t> counts;
    for (const ScreenEntry& shown : screen_timing.entries()) counts.insert(shown.refreshes);
    const bool skips = counts.erase(0) > 0;
    text += fmt::format("; frames last {} {}", range_text(counts), *counts.rbegin() == 1 ? "refresh" : "refreshes");
    if (const std::vector<int> never = screen_timing.never_shown(); !never.empty())
        return text + "; never shown: " + join(never, ", ");
    return skips ? text + "; some are skipped" : text;
}

std::string timeline_text(const Sprite& sprite, const QaOptions& options, Times times) {
    const std::vector<Rect> rects = frame_rects(sprite);
    std::vector<std::string> blocks;
    for (const Animation& animation : sprite.animations) {
        const Timeline timeline(animation, options);
        std::string& text =
            blocks.emplace_back(fmt::format("{}: {}\n", printable(title_of(sprite, animation)), summary_of(animation)));
        text += times.empty() ? cycle_table(sprite, animation, timeline, rects)
                              : samples_table(sprite, animation, timeline, times, rects);
        if (options.on_screen) text += players_table(animation, options.refresh);
    }
    return join(blocks, "\n");
}

Json to_json_list(Rect rect) {
    return Json::array({rect.x, rect.y, rect.w, rect.h});
}

std::string nested_text(const Json& json, int depth) {
    std::string text = to_text(json);
    text.pop_back();
    return replace_all(text, "\n", "\n" + repeated("  ", depth));
}

void write_with_items(const Json& object, int depth, int count, const std::function<Json(int)>& item,
                      const ByteSink& sink) {
    const std::string text = nested_text(object, depth);
    if (count == 0) return sink(text);
    const std::size_t list_end = text.rfind(']');
    const std::string new_line = "\n" + repeated("  ", depth + 1);
    sink(text.substr(0, list_end));
    for (int i = 0; i < count; ++i) sink((i > 0 ? "," : "") + new_line + "  " + nested_text(item(i), depth + 2));
    sink(new_line + text.substr(list_end));
}

void timeline_json(const Sprite& sprite, const QaOptions& options, Times times, const ByteSink& sink) {
    const std::vector<Rect> rects = frame_rects(sprite);
    for (const Animation& animation : sprite.animations) {
        if (&animation != sprite.animations.data()) sink(",\n    ");
        write_timeline(sprite, animation, rects, options, times, sink);
    }
}

void timeline_csv(const Sprite& sprite, const QaOptions& options, Times times, const ByteSink& sink) {
    const std::vector<Rect> rects = frame_rects(sprite);
    for (const Animation& animation : sprite.animations) {
        for (const auto& [ms, step, frame] : samples_at(Timeline(animation, options), times)) {
            const Rect rect = rects[frame];
            sink(fmt::format("{},{},{},{},{},{},{},{},{},{}\n", csv_field(sprite.name), csv_field(animation.name), ms,
                             step, frame, rect.x, rect.y, rect.w, rect.h, csv_field(sprite.origin.frames[frame].file)));
        }
    }
}

}  // namespace celmill
