#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "celmill/image/png.h"
#include "celmill/qa/preview/panels.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

std::string times_of(const FrameSpan& span) {
    return fmt::format("{}-{} ms", span.from_ms, span.to_ms);
}

/// The rule that each faulty frame breaks.
std::map<int, std::string> faults_in(const PreviewItem& item, const Animation& animation) {
    const std::vector<int> played = animation.frames();
    std::map<int, std::string> faults;
    for (const Diagnostic& finding : item.findings) {
        if (finding.frame && finding.severity != Severity::note && std::ranges::count(played, *finding.frame) > 0)
            faults.try_emplace(*finding.frame, id_of(finding.rule));
    }
    return faults;
}

/// One animation's frames, in rows. A still picture needs no number and no time. A map may take `map_pixels`.
Panel animation_panel(const PreviewItem& item, const Animation& animation, int wanted_side, int map_pixels) {
    constexpr int usual_width = 1'400;
    constexpr int longest_map = 8'192;
    const Sprite& sprite = item.sprite;
    // The detail of a map is in its tiles, so it keeps its size if there is room, and shows fewer frames instead.
    const Size size = sprite.size();
    const bool is_map = sprite.kind == SpriteKind::tiles && std::max(size.w, size.h) > 3 * wanted_side;
    const double room = std::sqrt(map_pixels / static_cast<double>(size.area())) * std::max(size.w, size.h);
    const Zoom zoom(size, wanted_side,
                    is_map ? std::clamp(static_cast<int>(room), 3 * wanted_side, longest_map) : 3 * wanted_side);
    const Size shown = zoom.of(sprite.size());
    const bool is_still = sprite.frames.count() == 1;
    Panel panel{.title = title_of(sprite, animation), .notes = {to_text(sprite.size())}};
    if (is_map && zoom.divisor() > 1) panel.notes[0] += fmt::format(", shown at 1/{}", zoom.divisor());
    if (!is_still) panel.notes[0] += ", " + summary_of(animation);

    std::vector<FrameSpan> spans = Timeline(animation, item.qa).spans();
    // On a screen the timing may take thousands of cycles to repeat. One row, or one cycle, shows enough of it.
    int most_spans = is_still ? 1 : std::max(count_of(animation.cycle()), usual_width / (shown.w + 4 * panel_gap));
    if (is_map) most_spans = std::clamp(static_cast<int>(map_pixels / shown.area()), 1, most_spans);
    if (count_of(spans) > most_spans) {
        if (!is_still) panel.notes[0] += fmt::format(", first {} of {} on screen", most_spans, spans.size());
        spans.resize(most_spans);
    }

    const std::map<int, std::string> faults = faults_in(item, animation);
    const int captions = is_still ? 0 : 2;
    Size pitch{std::max(shown.w, is_still ? 0 : label_width(times_of(spans.back()))),
               shown.h + panel_gap / 2 + (captions + (faults.empty() ? 0 : 1)) * glyph_pitch.h + panel_gap};
    for (const auto& [frame, rule] : faults) pitch.w = std::max(pitch.w, label_width(rule));
    pitch.w += panel_gap;
    // A long clip grows both ways.
    const auto square = static_cast<int>(std::sqrt(1.5 * count_of(spans) * pitch.h / pitch.w));
    const int columns = std::clamp(std::max(usual_width / pitch.w, square), 1, count_of(spans));
    panel.size = {columns * pitch.w - panel_gap, divide_up(count_of(spans), columns) * pitch.h - panel_gap};
    panel.paint = [=, frames = sprite.frames](Image& sheet, Point origin) {
        for (int i = 0; i < count_of(spans); ++i) {
            const int frame = spans[i].frame;
            const Point at{origin.x + i % columns * pitch.w, origin.y + i / columns * pitch.h};
            const int below = at.y + shown.h + panel_gap / 2;
            if (const auto fault = faults.find(frame); fault != faults.end()) {
                sheet.fill({at.x - 3, at.y - 3, shown.w + 6, shown.h + 6}, theme::warning);
                draw_label(sheet, {at.x, below + captions * glyph_pitch.h}, fault->second, theme::warning);
            }
            draw_frame(sheet, at, frames.at(frame).pixels, zoom);
            if (is_still) continue;
            draw_label(sheet, {at.x, below}, fmt::format("frame {}", frame), theme::text);
            draw_label(sheet, {at.x, below + glyph_pitch.h}, times_of(spans[i]), theme::faint_text);
        }
    };
    return panel;
}

}  // namespace

Bytes contact_sheet(PreviewItems items) {
    constexpr int many_animations = 24;
    constexpr int pixels_for_maps = 1 << 24;
    int count = 0;
    for (const PreviewItem& item : items) count += count_of(item.sprite.animations);
    std::vector<Panel> panels;
    // Still pictures come last, so that they fill rows of their own.
    for (const bool is_still : {false, true}) {
        for (const PreviewItem& item : items) {
            if ((item.sprite.frames.count() == 1) != is_still) continue;
            for (const Animation& animation : item.sprite.animations)
                panels.push_back(
                    animation_panel(item, animation, count > many_animations ? 72 : 96, pixels_for_maps / count));
        }
    }
    return encode_png(paint_panels("", panels));
}

}  // namespace celmill
