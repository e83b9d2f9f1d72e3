#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/export/pico8_code.h"
#include "celmill/export/writers.h"
#include "celmill/image/palette.h"

namespace celmill {
namespace {

constexpr int tiles_across = 16;
constexpr int sheet_side = pico8_tile * tiles_across;

constexpr std::array palette{rgb(0x000000), rgb(0x1D2B53), rgb(0x7E2553), rgb(0x008751), rgb(0xAB5236), rgb(0x5F574F),
                             rgb(0xC2C3C7), rgb(0xFFF1E8), rgb(0xFF004D), rgb(0xFFA300), rgb(0xFFEC27), rgb(0x00E436),
                             rgb(0x29ADFF), rgb(0x83769C), rgb(0xFF77A8), rgb(0xFFCCAA)};

Size tiles_of(const Sprite& sprite) {
    return {divide_up(sprite.size().w, pico8_tile), divide_up(sprite.size().h, pico8_tile)};
}

class Sheet {
public:
    /// The sprite number of each frame. Equal frames share one; -1 is for one that found no room.
    std::vector<int> add(const Sprite& sprite) {
        std::vector<int> numbers;
        for (int index = 0; index < sprite.frames.count(); ++index) {
            const Frame frame = sprite.frames.at(index);
            const auto [known, is_new] = numbers_.try_emplace(digest(frame.pixels), -1);
            if (is_new) known->second = place(frame.pixels, tiles_of(sprite));
            numbers.push_back(known->second);
        }
        return numbers;
    }

    Image pixels{{sheet_side, sheet_side}};
    std::int64_t tiles_needed = 0;
    bool overflows = false;
    bool reaches_map = false;

private:
    /// spr() does not wrap at the right edge, so a frame needs a whole block of free tiles.
    int place(ImageView frame, Size tiles) {
        tiles_needed += tiles.area();
        for (int y = 0; !overflows && y + tiles.h <= tiles_across; ++y) {
            for (int x = 0; x + tiles.w <= tiles_across; ++x) {
                const Rect block = Rect::at({x, y}, tiles);
                if (std::ranges::any_of(taken_, [&](Rect other) { return !intersection(block, other).empty(); }))
                    continue;
                taken_.push_back(block);
                pixels.paste(frame, {x * pico8_tile, y * pico8_tile});
                reaches_map = reaches_map || block.bottom() > tiles_across / 2;
                return y * tiles_across + x;
            }
        }
        overflows = true;
        return -1;
    }

    std::vector<Rect> taken_;
    std::map<std::uint64_t, int> numbers_;
};

/// Colour 0 is clear by default, which would make black vanish. So black art takes a colour that nothing uses.
int choose_clear_colour(Image& sheet, Diagnostics& diagnostics) {
    std::array<bool, palette.size()> used{};
    bool exact = true;
    for (const Rgba pixel : sheet.pixels()) {
        if (!pixel.opaque()) continue;
        const int colour = nearest_colour(palette, pixel);
        used[colour] = true;
        exact = exact && pixel == palette[colour];
    }
    if (!exact)
        diagnostics.push_back(
            note(Rule::rounded, "the art has colours that PICO-8 lacks; each becomes the nearest of its 16"));
    if (const auto spare = std::ranges::find(used, false) - used.begin(); spare < count_of(used))
        return static_cast<int>(spare);
    diagnostics.push_back(warning(Rule::format_limit,
                                  "the art uses all 16 colours, and one must be clear, so black becomes dark blue",
                                  "leave one colour unused"));
    return 0;
}

}  // namespace

void write_pico8(Job& job, Exported& exported) {
    std::vector<const Sprite*> tallest_first = job.sprites;
    std::ranges::stable_sort(tallest_first, std::greater(),
                             [](const Sprite* sprite) { return std::pair{tiles_of(*sprite).h, tiles_of(*sprite).w}; });
    Sheet sheet;
    std::map<const Sprite*, std::vector<int>> numbers;
    const Sprite* left_out = nullptr;
    for (const Sprite* sprite : tallest_first) {
        numbers[sprite] = sheet.add(*sprite);
        if (sheet.overflows && left_out == nullptr) left_out = sprite;
    }
    if (left_out != nullptr) {
        throw Error(left_out->about(
            {.rule = Rule::too_big,
             .message = fmt::format("the art needs {} tiles of 8x8, and PICO-8's 128x128 sheet has 256; there is no "
                                    "room for '{}', {} of {}",
                                    sheet.tiles_needed, left_out->name, plural(left_out->frames.count(), "frame"),
                                    to_text(left_out->size())),
             .hint = "leave art out with --exclude, or shrink it with --scale or --fit"}));
    }
    if (sheet.reaches_map)
        exported.diagnostics.push_back(
            note(Rule::format_limit,
                 "the art reaches sprites 128 to 255, which share their memory with the lower half of the map"));

    const int clear = choose_clear_colour(sheet.pixels, exported.diagnostics);
    std::vector<Pico8Sprite> placed;
    for (const Sprite* sprite : job.sprites) placed.push_back({sprite, std::move(numbers[sprite])});
    const std::string code = pico8_code(placed, clear);
    if (constexpr std::size_t most_characters = 65'535; code.size() > most_characters) {
        exported.diagnostics.push_back(warning(
            Rule::format_limit,
            fmt::format("the cart's code has {} characters, and PICO-8 allows {}", code.size(), most_characters),
            "shorten the names or the animations, or leave art out with --exclude"));
    }
    std::string cart = "pico-8 cartridge // http://www.pico-8.com\nversion 41\n__lua__\n" + code + "__gfx__\n";
    for (int y = 0; y < sheet_side; ++y, cart += '\n') {
        for (const Rgba pixel : sheet.pixels.row(y)) {
            const int colour = pixel.opaque() ? nearest_colour(palette, pixel) : clear;
            cart += "0123456789abcdef"[pixel.opaque() && colour == clear ? 1 : colour];
        }
    }
    exported.add("pico8/" + file_stem(job.name) + ".p8", std::move(cart));
}

}  // namespace celmill
