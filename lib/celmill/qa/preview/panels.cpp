#include "celmill/qa/preview/panels.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/image/transform.h"
#include "celmill/qa/preview/label.h"

namespace celmill {
namespace {

/// Breaks after a space or a slash where it can.
std::vector<std::string> wrapped_lines(std::string_view text, int width) {
    const std::u32string all = code_points(text);
    const auto most = static_cast<std::size_t>(width / glyph_pitch.w);
    std::vector<std::string> lines;
    for (std::u32string_view rest = all; !rest.empty();) {
        const std::size_t gap = rest.size() > most ? rest.find_last_of(U" /", most - 1) : std::u32string_view::npos;
        const std::size_t length = gap != std::u32string_view::npos ? gap + 1 : std::min(most, rest.size());
        lines.emplace_back();
        for (const char32_t c : rest.substr(0, length)) append_utf8(lines.back(), c);
        rest.remove_prefix(length);
    }
    return lines;
}

/// A panel with its text wrapped, and its place on the picture.
struct PlacedPanel {
    explicit PlacedPanel(const Panel& content) : panel(&content) {
        constexpr int usual_text_width = 46 * glyph_pitch.w;
        int width = label_width(content.title);
        for (const std::string& note : content.notes) width = std::max(width, label_width(note));
        width = std::max({content.size.w, std::min(width, usual_text_width), glyph_pitch.w});
        lines = wrapped_lines(content.title, width);
        title_lines = count_of(lines);
        for (const std::string& note : content.notes)
            std::ranges::move(wrapped_lines(note, width), std::back_inserter(lines));
        area = {0, 0, width + 2 * panel_gap, text_height() + content.size.h + 2 * panel_gap};
    }

    int text_height() const { return count_of(lines) * glyph_pitch.h + panel_gap / 2; }

    void paint(Image& sheet) const {
        const Point origin{area.x + panel_gap, area.y + panel_gap};
        sheet.fill(area, theme::panel);
        for (int i = 0; i < count_of(lines); ++i)
            draw_label(sheet, {origin.x, origin.y + i * glyph_pitch.h}, lines[i],
                       i < title_lines ? theme::title : theme::text);
        panel->paint(sheet, {origin.x, origin.y + text_height()});
    }

    const Panel* panel;
    std::vector<std::string> lines;
    int title_lines = 0;
    Rect area;
};

/// Fills rows of `width` from `top` down, and returns the bottom. The panels of a row share what is left of it.
int place_in_rows(std::span<PlacedPanel> panels, int width, int top) {
    while (!panels.empty()) {
        int count = 0;
        Size used;
        for (; count < count_of(panels) && used.w + panels[count].area.w + panel_gap <= width; ++count)
            used = {used.w + panels[count].area.w + panel_gap, std::max(used.h, panels[count].area.h)};
        const bool is_last = count == count_of(panels);
        int x = panel_gap;
        for (int i = 0; i < count; ++i) {
            Rect& area = panels[i].area;
            const int share = is_last ? 0 : (width - used.w + i) / count;
            area = {x, top, area.w + share, used.h};
            x = area.right() + panel_gap;
        }
        top += used.h + panel_gap;
        panels = panels.subspan(count);
    }
    return top;
}

}  // namespace

Zoom::Zoom(Size size, int wanted_side, int longest_side) {
    const int side = std::max(size.w, size.h);
    times_ = std::max(1, wanted_side / side);
    while (side > longest_side * divisor_) divisor_ *= 2;
}

Image Zoom::of(ImageView image) const {
    const Size shown = of(image.size());
    if (divisor_ == 1) return resized(image, shown);
    // Padded, so that each new pixel covers whole old ones.
    Image padded({shown.w * divisor_, shown.h * divisor_});
    padded.paste(image, {});
    return resized(padded, shown);
}

void draw_frame(Image& sheet, Point at, ImageView frame, Zoom zoom) {
    constexpr int square = 8;
    const Image shown = zoom.of(frame);
    Image backdrop(shown.size(), rgb(0x62677C));
    for (int y = 0; y < shown.h(); y += square) {
        for (int x = y / square % 2 * square; x < shown.w(); x += 2 * square)
            backdrop.fill({x, y, square, square}, rgb(0x6E7389));
    }
    sheet.paste(backdrop, at);
    sheet.draw(shown, at);
}

Image paint_panels(std::string_view heading, std::span<const Panel> panels) {
    // Rows are never quite full, which makes the picture about three to two.
    constexpr double aspect = 1.9;
    constexpr std::int64_t most_pixels = 1 << 26;
    std::vector<PlacedPanel> placed(panels.begin(), panels.end());
    int width = label_width(heading) + panel_gap;
    std::int64_t total_width = 0;
    double area = 0;
    for (const PlacedPanel& each : placed) {
        width = std::max(width, each.area.w + panel_gap);
        total_width += each.area.w + panel_gap;
        area += static_cast<double>(each.area.w + panel_gap) * (each.area.h + panel_gap);
    }
    width = std::max(width, static_cast<int>(std::min(std::sqrt(area * aspect), static_cast<double>(total_width))));
    const int top = panel_gap + (heading.empty() ? 0 : glyph_pitch.h + panel_gap / 2);
    const Size size{width + panel_gap, place_in_rows(placed, width, top)};
    if (std::max(size.w, size.h) > limits::image_side || size.area() > most_pixels)
        fail(Rule::limit,
             fmt::format("the picture would be {}, over the limit of {} pixels, or {} on a side", to_text(size),
                         most_pixels, limits::image_side),
             "narrow it with --sprite or --animation, or write an .html page");
    Image sheet(size, theme::background);
    draw_label(sheet, {panel_gap, panel_gap}, heading, theme::text);
    for (const PlacedPanel& each : placed) each.paint(sheet);
    return sheet;
}

}  // namespace celmill
