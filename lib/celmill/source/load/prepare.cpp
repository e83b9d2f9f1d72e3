#include "celmill/source/load/prepare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "celmill/image/transform.h"

namespace celmill {
namespace {

Diagnostic size_mismatch(const Sprite& sprite, std::span<const Size> sizes, Size padded) {
    std::map<Size, int> counts;
    for (const Size size : sizes) ++counts[size];
    Size usual = sizes[0];
    for (const auto& [size, count] : counts) {
        if (count > counts[usual]) usual = size;
    }
    const auto odd =
        static_cast<int>(std::ranges::find_if(sizes, [&](Size size) { return size != usual; }) - sizes.begin());
    return sprite.about(warning(Rule::size_mismatch,
                                fmt::format("frame {} of '{}' is {}, not {}; all frames are padded to {}", odd,
                                            sprite.name, to_text(sizes[odd]), to_text(usual), to_text(padded)),
                                "export them at one size, or choose where they sit with --anchor"),
                        odd);
}

Point rescaled(Point point, Size from, Size to) {
    const auto along = [](int value, int old_length, int new_length) {
        const double exact = static_cast<double>(value) * new_length / old_length;
        return static_cast<int>(std::clamp<double>(std::round(exact), -limits::image_side, limits::image_side));
    };
    return {along(point.x, from.w, to.w), along(point.y, from.h, to.h)};
}

}  // namespace

void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics) {
    const int count = count_of(frames.sizes);
    Size largest;
    for (const Size size : frames.sizes) largest = enclosing(largest, size);
    if (std::ranges::count(frames.sizes, largest) == count) {
        sprite.frames = Frames(count, largest, std::move(frames.read));
        return;
    }
    limits::check_pictures("the padded sprite", largest.w, largest.h, count, options.open.max_pixels);
    diagnostics.push_back(size_mismatch(sprite, frames.sizes, largest));
    sprite.frames =
        Frames(count, largest, [read = std::move(frames.read), largest, anchor = options.anchor](int index) {
            Frame frame = read(index);
            if (frame.pixels.size() == largest) return frame;
            Image padded(largest);
            padded.paste(frame.pixels, anchored(frame.pixels.size(), largest, anchor));
            return Frame::of(std::move(padded));
        });
}

void scale_frames(Sprite& sprite, const ReadOptions& options) {
    const Size before = sprite.size();
    const auto [up, down] = options.scale;
    const Size scaled{divide_up(before.w * up, down), divide_up(before.h * up, down)};
    const Size after = options.fit ? fitted(scaled, *options.fit) : scaled;
    if (after == before) return;
    limits::check_pictures("the scaled sprite", after.w, after.h, sprite.frames.count(), options.open.max_pixels);

    const int block = after == scaled ? down : 1;
    sprite.frames = sprite.frames.transformed(
        after, [block, after](ImageView frame) { return block > 1 ? decimated(frame, block) : resized(frame, after); });
    if (sprite.pivot) sprite.pivot = rescaled(*sprite.pivot, before, after);
    for (Box& box : sprite.boxes) {
        const Point start = rescaled(box.rect.origin(), before, after);
        const Point end = rescaled({box.rect.right(), box.rect.bottom()}, before, after);
        box.rect = Rect::at(start, {std::clamp(end.x - start.x, 1, limits::image_side),
                                    std::clamp(end.y - start.y, 1, limits::image_side)});
    }
}

}  // namespace celmill
