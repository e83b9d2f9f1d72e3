#include <fmt/format.h>

#include "celmill/device/layouts/packers.h"

namespace celmill {
namespace {

std::size_t pair_at(Size size, int x, int y) {
    return 2 * (static_cast<std::size_t>(y / 8) * size.w + x);
}

void pack_plus_mask(const Bitmap& indexes, std::span<const Rgba> colours, std::uint8_t* out) {
    for (int y = 0; y < indexes.size.h; ++y) {
        const auto bit = static_cast<std::uint8_t>(1 << y % 8);
        for (int x = 0; x < indexes.size.w; ++x) {
            const Rgba colour = colours[indexes.row(y)[x]];
            std::uint8_t* pair = out + pair_at(indexes.size, x, y);
            if (colour.r != 0) pair[0] |= bit;
            if (colour.a != 0) pair[1] |= bit;
        }
    }
}

Bitmap unpack_plus_mask(ByteView frame, Size size, std::span<const Rgba> /*colours*/) {
    Bitmap indexes(size);
    for (int y = 0; y < size.h; ++y) {
        for (int x = 0; x < size.w; ++x) {
            const std::uint8_t* pair = unsigned_data(frame) + pair_at(size, x, y);
            indexes.row(y)[x] = masked_index((pair[0] >> y % 8 & 1) != 0, (pair[1] >> y % 8 & 1) != 0);
        }
    }
    return indexes;
}

}  // namespace

const IndexPacker bands_plus_mask{
    .frame_bytes = [](Size size, std::span<const Rgba> /*colours*/) { return 2 * bands.frame_bytes(size); },
    .pack = pack_plus_mask,
    .unpack = unpack_plus_mask};

Bytes arduboy_header(const Sprite& sprite) {
    const Size size{sprite.size().w, divide_up(sprite.size().h, 8) * 8};
    if (size.w > 255 || size.h > 255 || sprite.frames.count() > 256) {
        throw Error(sprite.about(
            {.rule = Rule::too_big,
             .message = fmt::format("'{}' has {} of {}; the limit of Arduboy2's Sprites is 256 of 255x248", sprite.name,
                                    plural(sprite.frames.count(), "frame"), to_text(sprite.size())),
             .hint = "shrink it with --fit, split it, or use --layout ssd1306"}));
    }
    return {static_cast<char>(size.w), static_cast<char>(size.h)};
}

}  // namespace celmill
