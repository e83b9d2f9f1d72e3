#include "celmill/export/nine_slice.h"

#include <algorithm>
#include <deque>
#include <vector>

namespace celmill {
namespace {

/// A stand-in to lay out, with two opposite corners just visible enough for trimming to keep them.
Sprite untrimmable(Sprite sprite, int trim_alpha) {
    const Size size = sprite.size();
    sprite.frames = Frames(sprite.frames.count(), size, [frames = sprite.frames, size, trim_alpha](int index) {
        Image image(size);
        image.paste(frames.at(index).pixels, {0, 0});
        for (Rgba* corner : {&image.at(0, 0), &image.at(size.w - 1, size.h - 1)})
            corner->a = std::max(corner->a, static_cast<std::uint8_t>(trim_alpha));
        return Frame::of(std::move(image));
    });
    return sprite;
}

/// The box NAME + `part` of a box NAME that covers the frame.
std::optional<Rect> nine_slice_part(const Sprite& sprite, int frame, const char* part) {
    const std::vector<Box> boxes = sprite.geometry_of(frame).boxes;
    for (const Box& box : boxes) {
        if (box.rect != Rect::at({}, sprite.size())) continue;
        const auto found = std::ranges::find(boxes, box.name + part, &Box::name);
        if (found != boxes.end()) return found->rect;
    }
    return std::nullopt;
}

}  // namespace

std::optional<Rect> nine_slice_center(const Sprite& sprite, int frame) {
    return nine_slice_part(sprite, frame, ".center");
}

std::optional<Rect> nine_slice_content(const Sprite& sprite, int frame) {
    return nine_slice_part(sprite, frame, ".content");
}

bool has_nine_slice(const Sprite& sprite) {
    for (int frame = 0; frame < std::max(1, count_of(sprite.frame_geometry)); ++frame) {
        if (nine_slice_center(sprite, frame)) return true;
    }
    return false;
}

Atlas lay_out_with_whole_nine_slices(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics,
                                     Workers& workers) {
    std::deque<Sprite> stand_ins;
    std::vector<const Sprite*> to_place;
    for (const Sprite* sprite : sprites) {
        to_place.push_back(has_nine_slice(*sprite) ? &stand_ins.emplace_back(untrimmable(*sprite, options.trim_alpha))
                                                   : sprite);
    }
    return lay_out(to_place, options, diagnostics, workers);
}

}  // namespace celmill
