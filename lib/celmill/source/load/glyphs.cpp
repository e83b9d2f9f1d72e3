#include "celmill/source/load/glyphs.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/sprite/companions.h"
#include "celmill/sprite/font.h"

namespace celmill {
namespace {

/// The colour of a cell that has no other, such as the space; else the commonest. None if any pixel is clear.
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
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
    return of_empty_cell.value_or(std::bit_cast<Rgba>(commonest->first));
}

}  // namespace

void choose_glyphs(Sprite& sprite, const ReadOptions& options, Diagnostics& diagnostics) {
    if (const std::optional<Rgba> paper = paper_of(sprite.frames)) sprite.frames = sprite.frames.without_colour(*paper);
    sprite.kind = SpriteKind::font;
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
    if (options.drop_unused || options.merge_equal) {
        diagnostics.push_back(note(Rule::ignored_setting,
                                   "--drop-unused and --merge-equal change nothing in a font: it keeps every glyph"));
    }
    change_frames(sprite, [&](const Frames& frames) { return frames.selected(frame_range(0, count - 1)); });
    sprite.origin.frames.resize(count);
    if (!sprite.frame_geometry.empty()) sprite.frame_geometry.resize(count);
}

void measure_glyphs(Sprite& sprite, const ReadOptions& options, Workers& workers) {
    const Size size = sprite.size();
    Font font{.characters = options.chars, .space = size.w};
    for (int i = 0; options.chars.empty() && i < sprite.frames.count(); ++i)
        font.characters += static_cast<char32_t>(' ' + i);
    if (options.proportional) {
        const int gap = options.scale.up;
        if (size.w + gap > UINT8_MAX) {
            fail(
                Rule::limit,
                fmt::format("the glyphs are {} wide, over the limit of {} for --proportional", size.w, UINT8_MAX - gap),
                "check --cell, or drop --proportional");
        }
        font.space = divide_up(size.w, 2);
        std::vector<Rect> inked(sprite.frames.count());
        workers.for_each(count_of(inked), [&](int i) { inked[i] = content_bounds(sprite.frames.at(i).pixels, 128); });
        for (const Rect box : std::span(inked).first(font.characters.size()))
            font.widths.push_back(box.empty() ? font.space : box.w + gap);
        change_frames(sprite, [&](const Frames& frames) {
            return Frames(count_of(inked), size, [inked, size, frames](int index) {
                Image glyph(size);
                glyph.paste(frames.at(index).pixels, {inked[index].empty() ? 0 : -inked[index].x, 0});
                return Frame::of(std::move(glyph));
            });
        });
    }
    sprite.font = std::make_shared<const Font>(std::move(font));
}

}  // namespace celmill
