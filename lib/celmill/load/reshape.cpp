#include "celmill/load/reshape.h"

#include <algorithm>

#include "celmill/image/transform.h"
#include "celmill/load/geometry_settings.h"
#include "celmill/sprite/companions.h"

namespace celmill {
namespace {

bool flips_x(Flip flip) {
    return flip == Flip::x || flip == Flip::xy;
}

bool flips_y(Flip flip) {
    return flip == Flip::y || flip == Flip::xy;
}

Point mirrored(Point point, Size size, Flip flip) {
    return {flips_x(flip) ? size.w - point.x : point.x, flips_y(flip) ? size.h - point.y : point.y};
}

/// One channel of a normal, pointing the other way. A flat surface, at 128, stays as it is.
int opposite(int channel) {
    return std::min(256 - channel, 255);
}

Rgba mirrored_normal(Rgba normal, Flip flip) {
    return rgba(flips_x(flip) ? opposite(normal.r) : normal.r, flips_y(flip) ? opposite(normal.g) : normal.g, normal.b,
                normal.a);
}

/// Red points right and green points up, as in OpenGL.
Rgba normal_turned_left(Rgba normal, int /*frame*/) {
    return rgba(opposite(normal.g), normal.r, normal.b, normal.a);
}

/// The box around the art of every frame that is kept, mirror images included; the whole frame if there is no art.
Rect box_of_all_art(const Sprite& sprite, std::span<const FlippedFrame> flips, bool played_only, Workers& workers) {
    const int count = sprite.frames.count();
    const Size size = sprite.size();
    std::vector<Rect> boxes(count);
    workers.for_each(count, [&](int i) { boxes[i] = content_bounds(sprite.frames.at(i).pixels); });
    for (const auto [original, flip] : flips) {
        const Rect box = boxes[original];
        boxes.push_back({flips_x(flip) ? size.w - box.right() : box.x, flips_y(flip) ? size.h - box.bottom() : box.y,
                         box.w, box.h});
    }
    Point first{size.w, size.h};
    Point end;
    const auto include = [&](Rect box) {
        if (box.empty()) return;
        first = {std::min(first.x, box.x), std::min(first.y, box.y)};
        end = {std::max(end.x, box.right()), std::max(end.y, box.bottom())};
    };
    if (!played_only) std::ranges::for_each(boxes, include);
    for (const Animation& animation : sprite.animations) {
        for (const Entry entry : animation.entries) include(boxes[entry.frame]);
    }
    if (end.x == 0) return Rect::at({}, size);
    // A mirror image is made from the cropped frame, so the box must be its own mirror image.
    if (std::ranges::any_of(flips, flips_x, &FlippedFrame::flip)) {
        first.x = std::min(first.x, size.w - end.x);
        end.x = size.w - first.x;
    }
    if (std::ranges::any_of(flips, flips_y, &FlippedFrame::flip)) {
        first.y = std::min(first.y, size.h - end.y);
        end.y = size.h - first.y;
    }
    return {first.x, first.y, end.x - first.x, end.y - first.y};
}

Size scaled_and_fitted(Size size, const ReadOptions& options) {
    const Size scaled = scaled_size(size, options.scale);
    return options.fit ? fitted(scaled, *options.fit) : scaled;
}

void scale_frames(Sprite& sprite, const ReadOptions& options) {
    const Size before = sprite.size();
    const Size after = scaled_and_fitted(before, options);
    if (after == before) return;
    limits::check_pictures("the scaled sprite", after.w, after.h, sprite.frames.count(), options.open.max_pixels);

    const bool is_fitted = after != scaled_size(before, options.scale);
    if (options.resampling != Resampling::automatic || !(is_fitted || options.scale.is_whole))
        return resample(sprite, after);
    // Unless --resample says otherwise, a whole factor never mixes pixels, and --fit always does.
    const int block = is_fitted ? 1 : options.scale.down;
    sprite.origin.is_averaged |= block == 1 && after.area() < before.area();
    transform_frames(sprite, after, [block, after](ImageView frame) {
        return block > 1 ? sampled(frame, after) : resized(frame, after);
    });
    scale_geometry(sprite, before);
}

void crop_and_scale(Sprite& sprite, Rect box, const ReadOptions& options) {
    const Size whole = sprite.size();
    change_frames(sprite, [&](const Frames& frames) {
        return Frames(frames.count(), box.size(), [box, frames](int index) { return frames.at(index).part(box); });
    });
    sprite.origin.is_reframed = true;
    shift_geometry(sprite, {-box.x, -box.y});
    scale_frames(sprite, options);
    // The settings count in pixels of the scaled frame, so they name the same spot of the art with or without a crop.
    const Size scaled = scaled_and_fitted(whole, options);
    apply_geometry_settings(sprite, options, [&](Point point) {
        return rounded_point((1.0 * point.x * whole.w / scaled.w - box.x) * sprite.size().w / box.w,
                             (1.0 * point.y * whole.h / scaled.h - box.y) * sprite.size().h / box.h);
    });
}

void add_flipped_frames(Sprite& sprite, const std::vector<FlippedFrame>& flips, const ReadOptions& options) {
    if (flips.empty()) return;
    const Size size = sprite.size();
    const int own_count = sprite.frames.count();
    limits::check_pictures("the sprite, with its flipped frames,", size.w, size.h, own_count + count_of(flips),
                           options.open.max_pixels);

    std::vector<FrameGeometry> geometry;
    for (int frame = 0; frame < own_count; ++frame) geometry.push_back(sprite.geometry_of(frame));
    for (const FlippedFrame& each : flips) {
        sprite.origin.frames.push_back(sprite.origin.frames[each.original]);
        const auto mirror = [&](Point point) { return mirrored(point, size, each.flip); };
        geometry.push_back(moved(sprite.geometry_of(each.original), mirror));
    }
    change_frames(sprite, [&](const Frames& own) {
        return Frames(own_count + count_of(flips), size, [=](int index) {
            if (index < own_count) return own.at(index);
            const FlippedFrame each = flips[index - own_count];
            return Frame::of(flipped(own.at(each.original).pixels, flips_x(each.flip), flips_y(each.flip)));
        });
    });
    change_normals(sprite, own_count,
                   [=](Rgba normal, int frame) { return mirrored_normal(normal, flips[frame - own_count].flip); });
    sprite.frame_geometry = differences_from({sprite.pivot, sprite.boxes}, geometry);
}

void flip_frames(Sprite& sprite, Flip flip) {
    if (flip == Flip::none) return;
    const Size size = sprite.size();
    transform_frames(sprite, size, [flip](ImageView frame) { return flipped(frame, flips_x(flip), flips_y(flip)); });
    change_normals(sprite, 0, [flip](Rgba normal, int /*frame*/) { return mirrored_normal(normal, flip); });
    move_geometry(sprite, [&](Point point) { return mirrored(point, size, flip); });
}

void turn_frames(Sprite& sprite, Turn turn) {
    if (turn == Turn::none) return;
    sprite.origin.is_reframed = true;
    if (turn != Turn::left) flip_frames(sprite, Flip::xy);
    if (turn == Turn::half) return;
    const Size size = sprite.size();
    transform_frames(sprite, {size.h, size.w}, turned_left);
    change_normals(sprite, 0, normal_turned_left);
    move_geometry(sprite, [&](Point point) { return Point{point.y, size.w - point.x}; });
}

void place_on_canvas(Sprite& sprite, const ReadOptions& options) {
    const Size size = options.canvas.value_or(sprite.size());
    if (size == sprite.size() && !options.background) return;
    limits::check_pictures("the sprite on its canvas", size.w, size.h, sprite.frames.count(), options.open.max_pixels);
    const Point corner = anchored(sprite.size(), size, options.anchor);
    sprite.origin.is_reframed = true;
    const auto placed = [&](const Frames& frames, std::optional<Rgba> background) {
        return frames.transformed(size, [size, corner, background](ImageView frame) {
            Image canvas(size, background.value_or(Rgba{}));
            background ? canvas.draw(frame, corner) : canvas.paste(frame, corner);
            return canvas;
        });
    };
    sprite.frames = placed(sprite.frames, options.background);
    for (Companion& companion : sprite.companions) companion.frames = placed(companion.frames, std::nullopt);
    shift_geometry(sprite, corner);
}

}  // namespace

void reshape(Sprite& sprite, const std::vector<FlippedFrame>& flips, const ReadOptions& options, Workers& workers) {
    const Rect whole = Rect::at({}, sprite.size());
    if (const Rect box = options.crop ? box_of_all_art(sprite, flips, options.drop_unused, workers) : whole;
        box != whole) {
        crop_and_scale(sprite, box, options);
    } else {
        scale_frames(sprite, options);
        apply_geometry_settings(sprite, options, std::identity());
    }
    add_flipped_frames(sprite, flips, options);
    turn_frames(sprite, options.turn);
    flip_frames(sprite, options.flip);
    place_on_canvas(sprite, options);
}

}  // namespace celmill
