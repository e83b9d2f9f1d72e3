#include "celmill/source/load/prepare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "celmill/image/transform.h"
#include "celmill/source/load/geometry.h"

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
    for (int i = 0; i < count; ++i) {
        if (Size& drawn = sprite.origin.frames[i].size; drawn == Size{}) drawn = frames.sizes[i];
    }
    Size largest;
    for (const Size size : frames.sizes) largest = enclosing(largest, size);
    if (std::ranges::count(frames.sizes, largest) == count) {
        sprite.frames = Frames(count, largest, std::move(frames.read));
        return;
    }
    limits::check_pictures("the padded sprite", largest.w, largest.h, count, options.open.max_pixels);
    if (!frames.sizes_may_differ) diagnostics.push_back(size_mismatch(sprite, frames.sizes, largest));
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
    move_geometry(sprite, [&](Point point) { return rescaled(point, before, after); });
}

void add_flipped_frames(Sprite& sprite, std::vector<FlippedFrame> flips, const ReadOptions& options) {
    if (flips.empty()) return;
    const Size size = sprite.size();
    const int own_count = sprite.frames.count();
    limits::check_pictures("the sprite, with its flipped frames,", size.w, size.h, own_count + count_of(flips),
                           options.open.max_pixels);
    const auto in_x = [](Flip flip) { return flip != Flip::y; };
    const auto in_y = [](Flip flip) { return flip != Flip::x; };

    std::vector<FrameGeometry> geometry;
    for (int frame = 0; frame < own_count; ++frame) geometry.push_back(sprite.geometry_of(frame));
    for (const FlippedFrame& each : flips) {
        sprite.origin.frames.push_back(FrameOrigin(sprite.origin.frames[each.original]));
        const auto mirror = [&](Point point) {
            return Point{in_x(each.flip) ? size.w - point.x : point.x, in_y(each.flip) ? size.h - point.y : point.y};
        };
        geometry.push_back(moved(sprite.geometry_of(each.original), mirror));
    }
    sprite.frames = Frames(own_count + count_of(flips), size, [=, own = sprite.frames](int index) {
        if (index < own_count) return own.at(index);
        const FlippedFrame each = flips[index - own_count];
        return Frame::of(flipped(own.at(each.original).pixels, in_x(each.flip), in_y(each.flip)));
    });
    set_frame_geometry(sprite, std::move(geometry));
}

}  // namespace celmill
