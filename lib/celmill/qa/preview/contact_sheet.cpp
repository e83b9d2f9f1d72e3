#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/image/png.h"
#include "celmill/image/transform.h"
#include "celmill/qa/preview/label.h"
#include "celmill/qa/preview/preview.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

constexpr int panel_gap = 12;
constexpr int panel_width = 1'400;

/// Both light and dark art show on it.
Image checkerboard(Size size) {
    constexpr int square = 8;
    Image backdrop(size, rgb(0x62677C));
    for (int y = 0; y < size.h; y += square) {
        for (int x = y / square % 2 * square; x < size.w; x += 2 * square)
            backdrop.fill({x, y, square, square}, rgb(0x6E7389));
    }
    return backdrop;
}

/// One animation: its title, and its frames in rows.
class Panel {
public:
    Panel(const PreviewItem& item, const Animation& animation)
        : sprite_(item.sprite),
          title_(title_of(sprite_, animation) + ": " + summary_of(animation)),
          spans_(Timeline(animation, item.qa).spans()) {
        constexpr int wanted_side = 96;
        constexpr int largest_side = 256;
        const Size size = sprite_.size();
        const int side = std::max(size.w, size.h);
        const int zoom = std::max(1, wanted_side / side);
        shown_ = fitted({size.w * zoom, size.h * zoom}, {largest_side, largest_side});
        // On a screen the timing may take thousands of cycles to repeat. One row, or one cycle, shows enough of it.
        const int most_spans = std::max(count_of(animation.cycle()), panel_width / (shown_.w + 4 * panel_gap));
        if (count_of(spans_) > most_spans) {
            title_ += fmt::format(", first {} of {} on screen", most_spans, spans_.size());
            spans_.resize(most_spans);
        }
        pitch_ = {std::max(shown_.w, label_width(times_of(spans_.back()))),
                  shown_.h + 2 * glyph_pitch.h + panel_gap + panel_gap / 2};
        for (const Diagnostic& finding : item.findings) {
            if (!finding.frame || finding.severity == Severity::note) continue;
            faults_.try_emplace(*finding.frame, id_of(finding.rule));
            pitch_.w = std::max(pitch_.w, label_width(id_of(finding.rule)));
        }
        if (!faults_.empty()) pitch_.h += glyph_pitch.h;
        pitch_.w += panel_gap;
        columns_ = std::clamp(panel_width / pitch_.w, 1, count_of(spans_));
    }

    Size size() const {
        return {std::max(columns_ * pitch_.w, label_width(title_) + panel_gap),
                title_height + divide_up(count_of(spans_), columns_) * pitch_.h};
    }

    void paint(Image& sheet, Point origin) const {
        draw_label(sheet, origin, title_, theme::text);
        const Image backdrop = checkerboard(shown_);
        for (int i = 0; i < count_of(spans_); ++i) {
            const int frame = spans_[i].frame;
            const Point at{origin.x + i % columns_ * pitch_.w, origin.y + title_height + i / columns_ * pitch_.h};
            const int below = at.y + shown_.h + panel_gap / 2;
            if (const auto fault = faults_.find(frame); fault != faults_.end()) {
                sheet.fill({at.x - 3, at.y - 3, shown_.w + 6, shown_.h + 6}, theme::warning);
                draw_label(sheet, {at.x, below + 2 * glyph_pitch.h}, fault->second, theme::warning);
            }
            sheet.paste(backdrop, at);
            sheet.draw(resized(sprite_.frames.at(frame).pixels, shown_), at);
            draw_label(sheet, {at.x, below}, fmt::format("frame {}", frame), theme::text);
            draw_label(sheet, {at.x, below + glyph_pitch.h}, times_of(spans_[i]), theme::faint_text);
        }
    }

private:
    static constexpr int title_height = glyph_pitch.h + panel_gap / 2;

    static std::string times_of(const FrameSpan& span) { return fmt::format("{}-{} ms", span.from_ms, span.to_ms); }

    const Sprite& sprite_;
    std::string title_;
    std::vector<FrameSpan> spans_;
    std::map<int, std::string> faults_;
    Size shown_;
    Size pitch_;
    int columns_ = 1;
};

}  // namespace

Bytes contact_sheet(PreviewItems items) {
    std::vector<Panel> panels;
    Size size{0, panel_gap};
    for (const PreviewItem& item : items) {
        for (const Animation& animation : item.sprite.animations) {
            const Size own = panels.emplace_back(item, animation).size();
            size = {std::max(size.w, panel_gap + own.w), size.h + own.h};
            if (std::max(size.w, size.h) <= limits::image_side && size.area() <= limits::default_pixels) continue;
            fail(Rule::limit,
                 fmt::format("the contact sheet is over the limit of {} pixels for an image side", limits::image_side),
                 "narrow it with --sprite or --animation, or write an .html preview");
        }
    }
    Image sheet(size, theme::background);
    int y = panel_gap;
    for (const Panel& panel : panels) {
        panel.paint(sheet, {panel_gap, y});
        y += panel.size().h;
    }
    return encode_png(sheet);
}

}  // namespace celmill
