#include <algorithm>
#include <ranges>
#include <string_view>
#include <unordered_map>

#include "celmill/image/transform.h"
#include "celmill/import/importers.h"
#include "celmill/load/steps.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

Point pivot_in(Size frame, const Pivot& pivot, const PointMap& map) {
    const auto* point = std::get_if<Point>(&pivot);
    return point != nullptr ? map(*point) : anchored({}, frame, std::get<Anchor>(pivot));
}

/// A pivot or a box of the settings holds for every frame. `map` takes their pixels to the frame's.
void apply_geometry_settings(Sprite& sprite, const ReadOptions& options, const PointMap& map) {
    const std::optional<Pivot> pivot =
        first_of(options.overrides.pivot, sprite.pivot ? std::nullopt : options.defaults.pivot);
    if (pivot) sprite.pivot = pivot_in(sprite.size(), *pivot, map);
    const FrameGeometry stated = moved({.boxes = options.boxes}, map);
    // The last box of each name, or null if the name is only taken back.
    std::unordered_map<std::string_view, const Box*> last;
    for (const std::string& name : options.removed_boxes) last[name] = nullptr;
    for (const Box& box : stated.boxes) last[box.name] = &box;
    const auto is_replaced = [&](const Box& own) { return last.contains(own.name); };
    std::erase_if(sprite.boxes, is_replaced);
    for (const Box& box : stated.boxes) {
        if (last[box.name] == &box) sprite.boxes.push_back(box);
    }
    for (FrameGeometry& own : sprite.frame_geometry) {
        std::erase_if(own.boxes, is_replaced);
        if (options.overrides.pivot) own.pivot.reset();
    }
    if (std::ranges::count(sprite.frame_geometry, FrameGeometry{}) == std::ssize(sprite.frame_geometry))
        sprite.frame_geometry.clear();
}

bool flips_x(Flip flip) {
    return flip == Flip::x || flip == Flip::xy;
}

bool flips_y(Flip flip) {
    return flip == Flip::y || flip == Flip::xy;
}

Point mirrored(Point point, Size size, Flip flip) {
    return {flips_x(flip) ? size.w - point.x : point.x, flips_y(flip) ? size.h - point.y : point.y};
}

Rect mirrored(Rect box, Size size, Flip flip) {
    return {flips_x(flip) ? size.w - box.right() : box.x, flips_y(flip) ? size.h - box.bottom() : box.y, box.w, box.h};
}

/// A game finds a glyph or a tile by its number, so none may be left out.
bool keeps_frame_numbers(const Sprite& sprite) {
    return sprite.kind == SpriteKind::font || sprite.kind == SpriteKind::tiles;
}

/// The box around the art of every frame that is kept, mirror images included; the whole frame if there is no art.
Rect box_of_all_art(const Sprite& sprite, std::span<const FlippedFrame> flips, bool played_only, Workers& workers) {
    const int count = sprite.frames.count();
    const Size size = sprite.size();
    std::vector<Rect> boxes(count);
    workers.for_each(count, [&](int i) { boxes[i] = content_bounds(sprite.frames.at(i).pixels); });
    for (const auto [original, flip] : flips) boxes.push_back(mirrored(boxes[original], size, flip));
    Rect all;
    for (int frame = 0; !played_only && frame < count_of(boxes); ++frame) all = enclosing(all, boxes[frame]);
    for (const Animation& animation : sprite.animations) {
        for (const Entry entry : animation.entries) all = enclosing(all, boxes[entry.frame]);
    }
    if (all.empty()) return Rect::at({}, size);
    // A mirror image is made from the cropped frame, so the box must be its own mirror image.
    if (std::ranges::any_of(flips, flips_x, &FlippedFrame::flip)) all = enclosing(all, mirrored(all, size, Flip::x));
    if (std::ranges::any_of(flips, flips_y, &FlippedFrame::flip)) all = enclosing(all, mirrored(all, size, Flip::y));
    return all;
}

void crop_and_scale(Sprite& sprite, Rect box, const ReadOptions& options) {
    const Size whole = sprite.size();
    crop_frames(sprite, box);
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
    change_normals(sprite, [=](const Frame& frame, int index) {
        const Flip flip = index < own_count ? Flip::none : flips[index - own_count].flip;
        return with_mirrored_normals(frame, flips_x(flip), flips_y(flip));
    });
    sprite.frame_geometry = differences_from({sprite.pivot, sprite.boxes}, geometry);
}

void flip_frames(Sprite& sprite, Flip flip) {
    if (flip == Flip::none) return;
    const Size size = sprite.size();
    transform_frames(sprite, size, [flip](ImageView frame) { return flipped(frame, flips_x(flip), flips_y(flip)); });
    change_normals(sprite, [flip](const Frame& frame, int /*index*/) {
        return with_mirrored_normals(frame, flips_x(flip), flips_y(flip));
    });
    move_geometry(sprite, [&](Point point) { return mirrored(point, size, flip); });
}

void turn_frames(Sprite& sprite, Turn turn) {
    if (turn == Turn::none) return;
    sprite.origin.is_reframed = true;
    if (turn != Turn::left) flip_frames(sprite, Flip::xy);
    if (turn == Turn::half) return;
    const Size size = sprite.size();
    transform_frames(sprite, {size.h, size.w}, turned_left);
    change_normals(sprite, [](const Frame& frame, int /*index*/) { return with_normals_turned_left(frame); });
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

bool are_equal_frames(const Sprite& sprite, int a, int b) {
    const auto is_same_in = [&](const Frames& frames) { return same_pixels(frames.at(a).pixels, frames.at(b).pixels); };
    return sprite.geometry_of(a) == sprite.geometry_of(b) && is_same_in(sprite.frames) &&
           std::ranges::all_of(sprite.companions, is_same_in, &Companion::frames);
}

}  // namespace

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
    if (!is_fitted || sprite.resampling != Resampling::automatic) return resample(sprite, after);
    // Unless --resample says otherwise, --fit averages any art.
    resize_frames(sprite, after, resized);
}

void reshape(Sprite& sprite, const std::vector<FlippedFrame>& flips, const ReadOptions& options, Workers& workers) {
    const Rect whole = Rect::at({}, sprite.size());
    const bool played_only = options.drop_unused && !keeps_frame_numbers(sprite);
    const Rect box = options.crop ? box_of_all_art(sprite, flips, played_only, workers) : whole;
    if (box != whole) {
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

void add_keys(Sprite& sprite, const ReadOptions& options) {
    if (options.frame_key.empty() && options.animation_key.empty()) return;
    const auto key = [&](std::string_view pattern, int frame, std::string_view animation) {
        const FrameOrigin& origin = sprite.origin.frames[frame];
        const std::string_view file = origin.name.empty() ? without_folder(origin.file) : origin.name;
        // In an atlas, "hero.idle" has no extension.
        const std::string extension = extension_of(file);
        const bool has_extension = type_by_extension(extension) < FileType::backup || origin.file.ends_with(file);
        const std::size_t ending = has_extension && !extension.empty() ? extension.size() + 1 : 0;
        return filled_key(pattern,
                          {sprite.name, std::to_string(frame), animation, file, file.substr(0, file.size() - ending)});
    };
    std::vector<std::string_view> played_by(sprite.frames.count(), default_animation);
    for (const Animation& animation : std::views::reverse(sprite.animations)) {
        for (const Entry entry : animation.entries) played_by[entry.frame] = animation.name;
        if (!options.animation_key.empty())
            sprite.animation_keys[animation.name] =
                key(options.animation_key, animation.entries[0].frame, animation.name);
    }
    for (int frame = 0; frame < sprite.frames.count() && !options.frame_key.empty(); ++frame)
        sprite.frame_keys.push_back(key(options.frame_key, frame, played_by[frame]));
}

void leave_out_frames(Sprite& sprite, const ReadOptions& options, Workers& workers, Diagnostics& diagnostics) {
    if (!options.drop_unused && !options.merge_equal) return;
    if (keeps_frame_numbers(sprite)) {
        diagnostics.push_back(sprite.about(
            note(Rule::ignored_setting,
                 "--drop-unused and --merge-equal change nothing in tiles or a font, which keep their numbers")));
        return;
    }
    const int count = sprite.frames.count();
    const std::vector<int> unused = options.drop_unused ? unplayed_frames(sprite) : std::vector<int>();
    std::vector<std::uint64_t> digests(count);
    if (options.merge_equal) workers.for_each(count, [&](int i) { digests[i] = digest(sprite.frames.at(i).pixels); });

    std::vector<int> kept;
    std::vector<int> new_numbers(count);
    std::unordered_map<std::uint64_t, std::vector<int>> kept_by_digest;
    for (int frame = 0; frame < count; ++frame) {
        if (std::ranges::binary_search(unused, frame)) continue;
        if (options.merge_equal) {
            std::vector<int>& alike = kept_by_digest[digests[frame]];
            const auto equal =
                std::ranges::find_if(alike, [&](int other) { return are_equal_frames(sprite, other, frame); });
            if (equal != alike.end()) {
                new_numbers[frame] = new_numbers[*equal];
                continue;
            }
            alike.push_back(frame);
        }
        new_numbers[frame] = count_of(kept);
        kept.push_back(frame);
    }
    if (kept.empty() || count_of(kept) == count) return;

    for (Animation& animation : sprite.animations) {
        for (Entry& entry : animation.entries) entry.frame = new_numbers[entry.frame];
    }
    keep_frames(sprite, kept);
    // The frames no longer fill the rows of their sheet.
    sprite.origin.columns = 0;
    sprite.origin.row_lengths.clear();
}

}  // namespace celmill
