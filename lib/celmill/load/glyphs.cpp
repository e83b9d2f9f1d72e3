#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/load/steps.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// The colour of a side that is alike in every cell, and so is the gap between glyphs. The right side comes first.
std::optional<Rgba> colour_of_gap(const Frames& cells) {
    const auto [w, h] = cells.size();
    for (const Rect side : {Rect{w - 1, 0, 1, h}, Rect{0, h - 1, w, 1}, Rect{0, 0, 1, h}, Rect{0, 0, w, 1}}) {
        const Rgba colour = cells.at(0).pixels.at(side.x, side.y);
        int alike = 0;
        while (alike < cells.count() && is_all(cells.at(alike).pixels.part(side), colour)) ++alike;
        if (alike == cells.count()) return colour;
    }
    return std::nullopt;
}

/// The colour of a cell that has no other, such as the space; else that of the gaps, unless they are mere grid lines;
/// else the commonest. None if any pixel is clear.
std::optional<Rgba> paper_of(const Frames& frames) {
    std::map<std::uint32_t, std::int64_t> counts;
    std::optional<Rgba> of_empty_cell;
    for (int index = 0; index < frames.count(); ++index) {
        const Frame frame = frames.at(index);
        for (int y = 0; y < frame.pixels.h(); ++y) {
            for (const Rgba pixel : frame.pixels.row(y)) {
                if (!pixel.opaque()) return std::nullopt;
                ++counts[pixel.bits()];
            }
        }
        if (!of_empty_cell && is_all(frame.pixels, frame.pixels.at(0, 0))) of_empty_cell = frame.pixels.at(0, 0);
    }
    if (of_empty_cell) return of_empty_cell;
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
    const std::optional<Rgba> gap = colour_of_gap(frames);
    const bool is_paper = gap && (counts.size() == 2 || 2 * counts[gap->bits()] >= commonest->second);
    return is_paper ? *gap : std::bit_cast<Rgba>(commonest->first);
}

/// Whether glyphs of these heights are ASCII from the space: the space is blank, and the small marks are in place.
bool is_in_ascii_order(std::span<const int> heights) {
    constexpr std::size_t digits = 10;
    constexpr std::size_t printable = 95;
    if (heights.empty() || heights[0] > 0) return false;
    // So few cannot be the digits or an alphabet.
    if (heights.size() <= digits) return true;
    if (heights.size() <= '9' - ' ') return false;
    const auto height = [&](std::size_t code) { return code - ' ' < heights.size() ? heights[code - ' '] : 0; };
    const int tall = std::max(height('0'), height('A'));
    const auto is_small = [&](int each) { return 10 * each <= 7 * tall; };
    // Glyphs that are all of one height, as on tiles, leave only their number to go by.
    if (std::ranges::none_of(heights.subspan(1), is_small)) return heights.size() >= printable;
    return is_small(height('-')) && is_small(height('.')) && height('=') < tall;
}

/// The characters of a sheet that is ASCII from the space, or from code 0.
std::u32string plain_characters(const Sprite& sprite, int count) {
    std::vector<int> heights(count);
    for (int i = 0; i < count; ++i) heights[i] = content_bounds(sprite.frames.at(i).pixels, 128).h;
    const bool is_from_zero = count > 'Z' && is_in_ascii_order(std::span(heights).subspan(' '));
    if (!is_from_zero && !is_in_ascii_order(heights)) {
        fail(Rule::bad_frame,
             fmt::format("'{}' has {} of {}, not in ASCII order from a blank space, so their characters are not known",
                         sprite.name, plural(count, "glyph"), to_text(sprite.size())),
             "name them in order with --chars, such as --chars 0123456789; if that size is wrong, set --cell");
    }
    const int first = is_from_zero ? 0 : ' ';
    if (first + count > 0x80) {
        fail(Rule::bad_frame, fmt::format("'{}' has glyphs after those of ASCII, in an unknown code page", sprite.name),
             fmt::format("keep only ASCII with --count {}, or name all {} with --chars", 0x7F - first, count));
    }
    std::u32string characters;
    for (int i = 0; i < count; ++i) characters += static_cast<char32_t>(first + i);
    return characters;
}

/// `font` has the widths of the glyphs, if they are not that of the cell.
Font glyphs_of_sheet(Sprite& sprite, Font font, const ReadOptions& options, Diagnostics& diagnostics) {
    const Rect unpadded{0, 0, font.widths.empty() ? sprite.size().w : std::ranges::min(font.widths), sprite.size().h};
    const Frames cells(sprite.frames.count(), unpadded.size(),
                       [&](int i) { return sprite.frames.at(i).part(unpadded); });
    if (const std::optional<Rgba> paper = paper_of(cells)) sprite.frames = sprite.frames.without_colour(*paper);
    const int named = count_of(options.chars);
    int count = sprite.frames.count();
    if (named > count) {
        fail(Rule::bad_frame,
             fmt::format("--chars names {}, but '{}' has {} of {}", plural(named, "character"), sprite.name,
                         plural(count, "cell"), to_text(sprite.size())),
             "give one character for each cell, in order; check --cell");
    }
    while (count > std::max(named, 1) && is_blank(sprite.frames.at(count - 1).pixels)) --count;
    if (named > 0 && count > named) {
        diagnostics.push_back(
            sprite.about(warning(Rule::partly_read,
                                 fmt::format("--chars names {}, but '{}' has glyphs in {}", plural(named, "character"),
                                             sprite.name, plural(count, "cell")),
                                 "name them all, with a space for a blank cell; or leave the rest out with --count")));
    }
    keep_frames(sprite, frame_range(0, count - 1));
    font.characters = named > 0 ? options.chars : plain_characters(sprite, count);
    if (!font.widths.empty()) font.widths.resize(font.characters.size());
    font.space = divide_up(sprite.size().w, 2);
    return font;
}

/// BMFont's pages of 8 bits are opaque, and a grey there is how much of the pixel the glyph covers.
Image grey_as_coverage(ImageView glyph) {
    Image image = Image::copy_of(glyph);
    for (Rgba& pixel : image.pixels()) {
        if (pixel.r == pixel.g && pixel.g == pixel.b) pixel = pixel.r == 0 ? Rgba{} : rgba(255, 255, 255, pixel.r);
    }
    return image;
}

/// Keeps the glyphs of `wanted`, in the font's own order. The space needs none.
void keep_characters(Sprite& sprite, Font& font, const std::u32string& wanted) {
    std::set<char32_t> missing(wanted.begin(), wanted.end());
    std::vector<int> kept;
    for (int i = 0; i < sprite.frames.count(); ++i) {
        if (!wanted.empty() && missing.erase(font.characters[i]) == 0) continue;
        font.characters[kept.size()] = font.characters[i];
        font.widths[kept.size()] = font.widths[i];
        kept.push_back(i);
    }
    if (!kept.empty()) missing.erase(' ');
    if (!missing.empty()) {
        std::string text;
        for (const char32_t character : missing) append_utf8(text, character);
        fail(Rule::bad_frame, fmt::format("'{}' has no glyph for '{}'", sprite.name, text),
             "take those characters out of --chars");
    }
    font.characters.resize(kept.size());
    font.widths.resize(kept.size());
    keep_frames(sprite, kept);
}

Font glyphs_of_font_file(Sprite& sprite, Font font, const SpritePlan& plan) {
    if (const std::optional<Rgba> paper = paper_of(Frames({plan.pictures[0].file->first_frame()}))) {
        sprite.frames = *paper == rgb(0) ? sprite.frames.transformed(sprite.size(), grey_as_coverage)
                                         : sprite.frames.without_colour(*paper);
    }
    keep_characters(sprite, font, plan.settings->read.chars);
    return font;
}

/// Cuts the frames to the ink of all the glyphs. Unless they are cropped, they also cover the line, so that opaque text
/// hides older text. After this, only scaling may move their pixels.
void trim_glyphs(Sprite& sprite, Font& font, const ReadOptions& options) {
    if (options.turn != Turn::none || options.flip != Flip::none || options.canvas) {
        fail(Rule::bad_frame,
             fmt::format("the font '{}' places its own glyphs, so they cannot be turned, flipped or put on a canvas",
                         sprite.name),
             "give those settings only to other sprites, in their sections of the project file");
    }
    Rect box =
        options.crop ? Rect{} : Rect{-font.offset.x, -font.offset.y, std::ranges::max(font.widths), font.line_height};
    for (int i = 0; i < sprite.frames.count(); ++i) box = enclosing(box, content_bounds(sprite.frames.at(i).pixels));
    if (box.empty()) return;
    crop_frames(sprite, box);
    font.offset = {font.offset.x + box.x, font.offset.y + box.y};
}

void make_proportional(Sprite& sprite, Font& font, Scale scale, Workers& workers) {
    const Size size = sprite.size();
    const int gap = std::max(1, (scale.up + scale.down / 2) / scale.down);
    font.space = divide_up(size.w, 2);
    font.offset.x = 0;
    font.widths.clear();
    std::vector<Rect> inked(sprite.frames.count());
    workers.for_each(count_of(inked), [&](int i) { inked[i] = content_bounds(sprite.frames.at(i).pixels, 128); });
    for (const Rect box : std::span(inked).first(font.characters.size()))
        font.widths.push_back(box.empty() ? font.space : box.w + gap);
    change_frames(sprite, [&](const Frames& frames) {
        return Frames(count_of(inked), size, [inked, size, frames](int index) {
            return placed_in(size, frames.at(index), {inked[index].empty() ? 0 : -inked[index].x, 0});
        });
    });
}

}  // namespace

Font choose_glyphs(Sprite& sprite, const SpritePlan& plan, Diagnostics& diagnostics) {
    sprite.kind = SpriteKind::font;
    Font font = plan.metadata.font ? *plan.metadata.font : Font{};
    font = font.characters.empty() ? glyphs_of_sheet(sprite, font, plan.settings->read, diagnostics)
                                   : glyphs_of_font_file(sprite, font, plan);
    if (!font.widths.empty()) trim_glyphs(sprite, font, plan.settings->read);
    return font;
}

void measure_glyphs(Sprite& sprite, Font font, Size drawn, const ReadOptions& options, Workers& workers) {
    const Size size = sprite.size();
    const auto across = [&](int length) { return static_cast<int>(std::lround(1.0 * length * size.w / drawn.w)); };
    const auto down = [&](int length) { return static_cast<int>(std::lround(1.0 * length * size.h / drawn.h)); };
    font.space = font.widths.empty() ? size.w : across(font.space);
    font.offset = {across(font.offset.x), down(font.offset.y)};
    font.line_height = font.line_height == 0 ? 0 : std::max(1, down(font.line_height));
    for (int& width : font.widths) width = across(width);
    if (options.proportional) make_proportional(sprite, font, options.scale, workers);

    const int widest = font.widths.empty() ? 0 : std::ranges::max(font.widths);
    if (widest > UINT8_MAX) {
        fail(Rule::limit, fmt::format("a glyph advances by {} pixels, over the limit of {}", widest, UINT8_MAX),
             "make the font smaller with --scale; for a sheet, check --cell or drop --proportional");
    }
    limits::check_pictures("a line of the font", std::max(1, std::abs(font.offset.x) + font.space),
                           std::max(1, std::abs(font.offset.y) + font.line_height), 1, limits::default_pixels);
    if (font.line_height > 0 && std::ranges::count(font.widths, font.space) == count_of(font.widths))
        font.widths.clear();
    sprite.font = std::make_shared<const Font>(std::move(font));
}

}  // namespace celmill
