#include "celmill/qa/preview/panels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/image/transform.h"

namespace celmill {
namespace {

constexpr int glyph_width = 5;

/// ASCII from the space. Each digit, in base 32, is a row: seven down to the baseline, and up to two below it.
constexpr auto glyphs = std::to_array<std::string_view>({
    "0",         "4444404", "aaa",       "aavavaa",   "4fke5u4",  "pp248jj", "8kk8lid", "444",     "2488842",
    "8422248",   "0level",  "044v44",    "000006648", "000v",     "0000066", "122488g", "ehjlphe", "4ck444v",
    "eh1248v",   "eh161he", "26aiv22",   "vgu11he",   "egguhhe",  "v122444", "ehhehhe", "ehhf11e", "0066066",
    "006606648", "1248421", "00v0v",     "g84248g",   "eh12404",  "ehnlngf", "4ahhvhh", "uhhuhhu", "ehggghe",
    "uhhhhhu",   "vgguggv", "vgguggg",   "ehgjhhf",   "hhhvhhh",  "e44444e", "31111he", "hikokih", "ggggggv",
    "hrllhhh",   "hppljjh", "ehhhhhe",   "uhhuggg",   "ehhhhle3", "uhhuihh", "ehge1he", "v444444", "hhhhhhe",
    "hhhaa44",   "hhhllrh", "hha4ahh",   "hha4444",   "v1248gv",  "e88888e", "g884221", "e22222e", "4ah",
    "0000000v",  "84",      "00e1fhf",   "gguhhhu",   "00fgggf",  "11fhhhf", "00ehvgf", "78u8888", "00fhhhf1e",
    "gguhhhh",   "40c444e", "20622222s", "ggiksih",   "c444443",  "00ullll", "00uhhhh", "00ehhhe", "00uhhhugg",
    "00fhhhf11", "00mpggg", "00fge1u",   "88u8887",   "00hhhhf",  "00hhaa4", "00hllla", "00ha4ah", "00hhhhf1e",
    "00v248v",   "344o443", "44444444",  "o44344o",   "009li",
});
static_assert(glyphs.size() == '~' - ' ' + 1);

/// The rows above a capital, where its accent goes.
constexpr int accent_room = 4;

struct Accent {
    char32_t mark;
    std::string_view rows;
    bool is_below = false;
};

// clang-format off
constexpr auto accents = std::to_array<Accent>({
    {0x300, "84"}, {0x301, "24"}, {0x302, "4a"}, {0x303, "dm"}, {0x304, "v"}, {0x306, "he"}, {0x307, "4"}, {0x308, "a"},
    {0x30A, "4a4"}, {0x30B, "5a"}, {0x30C, "a4"}, {0x326, "048", true}, {0x327, "4c", true}, {0x328, "23", true},
});

/// The Latin letters that Unicode does not compose of a letter and an accent.
constexpr auto other_letters = std::to_array<std::pair<char32_t, std::string_view>>({
    {U'ß', "ciikihm"}, {U'æ', "00q5fkb"}, {U'Æ', "fkkukkn"}, {U'œ', "00alnkb"}, {U'Œ', "fkkmkkf"}, {U'ø', "01ejlpeg"},
    {U'Ø', "djllipm"}, {U'ł', "c46c443"}, {U'Ł', "88aco8f"}, {U'đ', "272eiie"}, {U'Đ', "e99t99e"}, {U'ı', "00c444e"},
});
// clang-format on

/// `rows` start with `accent_room`.
std::string with_accent(std::string rows, const Accent& accent) {
    if (accent.is_below) return rows.append(accent.rows);
    return rows.replace(rows.find_first_not_of('0') - 1 - accent.rows.size(), accent.rows.size(), accent.rows);
}

/// The rows of each character, from the top of `accent_room` down.
const std::map<char32_t, std::string>& label_font() {
    static const std::map<char32_t, std::string> font = [] {
        std::map<char32_t, std::string> all;
        const std::string room(accent_room, '0');
        for (const auto& [letter, rows] : other_letters) all[letter] = room + std::string(rows);
        for (char c = ' '; c <= '~'; ++c) {
            all[c] = room + std::string(glyphs[c - ' ']);
            for (const Accent& accent : std::span(accents).first(is_letter(c) ? accents.size() : 0)) {
                std::string decomposed(1, c);
                append_utf8(decomposed, accent.mark);
                const std::u32string composed = code_points(normal_name(decomposed));
                const bool loses_its_dot = c == 'i' && !accent.is_below;
                if (composed.size() == 1)
                    all[composed[0]] = with_accent(all[loses_its_dot ? U'ı' : static_cast<char32_t>(c)], accent);
            }
        }
        return all;
    }();
    return font;
}

int character_width(char32_t c) {
    return (label_font().contains(c) ? 1 : 2) * glyph_pitch.w;
}

void draw_glyph(Image& image, Point at, std::string_view rows, int width, Rgba colour) {
    for (int y = 0; y < count_of(rows); ++y) {
        const int row = is_digit(rows[y]) ? rows[y] - '0' : rows[y] - 'a' + 10;
        for (int x = 0; x < width; ++x) {
            if ((row >> (width - 1 - x) & 1) != 0) image.fill({at.x + x, at.y + y, 1, 1}, colour);
        }
    }
}

/// Six hexadecimal digits in two rows, on a filled square.
void draw_code_point(Image& image, Point at, char32_t c, Rgba colour) {
    constexpr auto digits =
        std::to_array<std::string_view>({"75557", "26227", "71747", "71317", "55711", "74717", "74757", "71222",
                                         "75757", "75717", "25755", "65656", "34443", "65556", "74647", "74644"});
    image.fill({at.x, at.y, 13, 13}, colour);
    for (int i = 0; i < 6; ++i)
        draw_glyph(image, {at.x + 1 + i % 3 * 4, at.y + 1 + i / 3 * 6}, digits[c >> (20 - 4 * i) & 15], 3,
                   theme::background);
}

/// Breaks after a space or a slash where it can.
std::vector<std::string> wrapped_lines(std::string_view text, int width) {
    const std::u32string all = code_points(text);
    std::vector<std::string> lines;
    for (std::u32string_view rest = all; !rest.empty();) {
        std::size_t most = 1;
        for (int used = character_width(rest[0]); most < rest.size(); ++most) {
            used += character_width(rest[most]);
            if (used > width) break;
        }
        const std::size_t gap = rest.size() > most ? rest.find_last_of(U" /", most - 1) : std::u32string_view::npos;
        const std::size_t length = gap != std::u32string_view::npos ? gap + 1 : most;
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

int label_width(std::string_view text) {
    int width = 0;
    for (const char32_t c : code_points(text)) width += character_width(c);
    return width;
}

void draw_label(Image& image, Point at, std::string_view text, Rgba colour) {
    for (const char32_t c : code_points(text)) {
        if (const auto glyph = label_font().find(c); glyph != label_font().end()) {
            draw_glyph(image, {at.x, at.y + 1 - accent_room}, glyph->second, glyph_width, colour);
        } else {
            draw_code_point(image, {at.x, at.y - 1}, c, colour);
        }
        at.x += character_width(c);
    }
}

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
