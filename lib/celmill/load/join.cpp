// Makes one sprite of frames, or of other sprites, that may differ in size.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/load/steps.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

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
    std::string hint = "export them at one size, or choose where they sit with --anchor";
    if (sprite.origin.cell_from == CellFrom::series) hint += "; if these are not frames, use --series off";
    return sprite.about(warning(Rule::size_mismatch,
                                fmt::format("frame {} of '{}' is {}, not {}; all frames are padded to {}", odd,
                                            sprite.name, to_text(sizes[odd]), to_text(usual), to_text(padded)),
                                std::move(hint)),
                        odd);
}

/// Enlarges each part to the highest scale that an atlas states for any, and returns that scale.
double bring_to_one_scale(std::span<Sprite> parts, std::int64_t max_pixels) {
    double highest = 0;
    for (const Sprite& part : parts) highest = std::max(highest, part.origin.scale);
    for (Sprite& part : parts) {
        if (part.origin.scale == highest) continue;
        const auto side = [&](int length) {
            return static_cast<int>(std::min<double>(std::round(length * highest / part.origin.scale), INT32_MAX));
        };
        const Size size{side(part.size().w), side(part.size().h)};
        limits::check_pictures(fmt::format("'{}', at the scale of the other parts,", part.name), size.w, size.h,
                               part.frames.count(), max_pixels);
        resample(part, size);
    }
    return highest;
}

UnevenFrames frames_in_order(std::span<const Sprite> parts) {
    UnevenFrames frames{.sizes_may_differ = true};
    std::vector<const Sprite*> all;
    std::vector<int> starts;
    for (const Sprite& part : parts) {
        limits::check_frames("the sprite", count_of(frames.sizes) + part.frames.count());
        starts.push_back(count_of(frames.sizes));
        all.push_back(&part);
        frames.sizes.insert(frames.sizes.end(), part.frames.count(), part.size());
    }
    const auto reader_of = [&](const auto& frames_of) -> Frames::Reader {
        std::vector<Frames> sources;
        for (const Sprite& part : parts) sources.push_back(frames_of(part));
        return [sources = std::move(sources), starts](int index) {
            const auto part = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
            return sources[part].at(index - starts[part]);
        };
    };
    frames.read = reader_of([](const Sprite& part) { return part.frames; });
    for (const std::string& name : companion_names(all))
        frames.companions.emplace_back(name,
                                       reader_of([&](const Sprite& part) { return companion_frames(part, name); }));
    return frames;
}

/// The sprite takes the first pivot, and the first box of each name. A frame whose part has another keeps that.
void join_geometry(Sprite& sprite, std::span<Sprite> parts, Anchor anchor) {
    for (Sprite& part : parts) {
        shift_geometry(part, anchored(part.size(), sprite.size(), anchor));
        if (!sprite.pivot) sprite.pivot = part.pivot;
        for (const Box& box : part.boxes) {
            if (std::ranges::count(sprite.boxes, box.name, &Box::name) == 0) sprite.boxes.push_back(box);
        }
    }
    std::vector<FrameGeometry> of_frames;
    for (const Sprite& part : parts) {
        for (int frame = 0; frame < part.frames.count(); ++frame) of_frames.push_back(part.geometry_of(frame));
    }
    sprite.frame_geometry = differences_from({sprite.pivot, sprite.boxes}, of_frames);
}

std::vector<Animation> joined_animations(std::span<Sprite> parts, std::span<const std::string> names, Origin& joined) {
    std::vector<Animation> animations;
    std::map<std::string, int> uses;
    int first = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (Animation& animation : parts[i].animations) {
            const bool is_its_only = parts[i].animations.size() == 1 || animation.name == default_animation;
            auto place = parts[i].origin.animations_at.extract(animation.name);
            animation.name = unused_name(is_its_only ? names[i] : names[i] + "_" + animation.name, uses);
            if (place) joined.animations_at.emplace(animation.name, std::move(place.mapped()));
            for (Entry& entry : animation.entries) entry.frame += first;
            animations.push_back(std::move(animation));
        }
        first += parts[i].frames.count();
    }
    return animations;
}

}  // namespace

void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics) {
    const int count = count_of(frames.sizes);
    for (int i = 0; i < count; ++i) {
        if (Size& drawn = sprite.origin.frames[i].size; drawn == Size{}) drawn = frames.sizes[i];
    }
    Size largest;
    for (const Size size : frames.sizes) largest = enclosing(largest, size);
    const bool are_even = std::ranges::count(frames.sizes, largest) == count;
    if (!are_even) limits::check_pictures("the padded sprite", largest.w, largest.h, count, options.open.max_pixels);
    if (!are_even && !frames.sizes_may_differ) diagnostics.push_back(size_mismatch(sprite, frames.sizes, largest));
    const auto evened = [&](Frames::Reader read) {
        if (are_even) return Frames(count, largest, std::move(read));
        return Frames(count, largest, [read = std::move(read), largest, anchor = options.anchor](int index) {
            const Frame frame = read(index);
            return placed_in(largest, frame, anchored(frame.pixels.size(), largest, anchor));
        });
    };
    sprite.frames = evened(std::move(frames.read));
    for (auto& [name, read] : frames.companions) sprite.companions.push_back({name, evened(std::move(read))});
}

ArtMetadata join_parts(Sprite& sprite, std::vector<Sprite> parts, std::span<const std::string> animations,
                       const ReadOptions& options, Diagnostics& diagnostics) {
    Origin& origin = sprite.origin;
    origin.scale = bring_to_one_scale(parts, options.open.max_pixels);
    for (Sprite& part : parts) {
        append(origin.frames, std::move(part.origin.frames));
        append(origin.others, std::move(part.origin.others));
        append(origin.passed_over, std::move(part.origin.passed_over));
        if (origin.palette.empty()) origin.palette = part.origin.palette;
        if (origin.stated_at.empty()) origin.stated_at = part.origin.stated_at;
        origin.row_lengths.push_back(part.frames.count());
    }
    if (animations.empty()) origin.row_lengths.clear();
    origin.is_joined = !animations.empty();
    origin.dark_ink = std::ranges::all_of(parts, [](const Sprite& part) { return part.origin.dark_ink; });
    pad_frames(sprite, frames_in_order(parts), options, diagnostics);
    const auto smaller = std::ranges::find_if(parts, [&](const Sprite& part) { return part.size() != sprite.size(); });
    if (smaller != parts.end()) {
        diagnostics.push_back(
            sprite.about(note(Rule::size_mismatch,
                              fmt::format("the frames of '{}' are {}, and are padded to {}", smaller->name,
                                          to_text(smaller->size()), to_text(sprite.size())),
                              "choose where they sit with --anchor")));
    }
    join_geometry(sprite, parts, options.anchor);
    return {.animations = joined_animations(parts, animations, origin)};
}

}  // namespace celmill
