#include <fmt/format.h>

#include "celmill/device/layouts/packers.h"

namespace celmill {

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
