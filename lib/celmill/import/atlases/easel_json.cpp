// Reads the data of an EaselJS SpriteSheet, as Zoë, TexturePacker and Adobe Animate write it.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"

namespace celmill::readers {
namespace {

/// With no "framerate", a frame lasts one tick of EaselJS's Ticker.
constexpr double easel_ticks_per_second = 20;

int rounded_coordinate(const Json* json, std::string_view what) {
    return json == nullptr ? 0 : to_pixels(as_number(*json, what));
}

const Json* item_of(const Json& list, std::size_t index) {
    return index < list.size() ? &list[index] : nullptr;
}

/// From [x, y, w, h, image, regX, regY], whose last three may be left out.
Region read_easel_frame(const Json& json, int pages) {
    const Json::array_t& terms = as_array(json, "frames");
    if (terms.size() < 4) fail(Rule::bad_json, "a frame must be at least x, y, w and h", "export the file again");
    const auto term = [&](int i) { return as_integer(terms[i], "frames", 0, max_side); };
    Region region = Region::untrimmed({}, {term(0), term(1), term(2), term(3)});
    if (terms.size() > 4) region.page = as_integer(terms[4], "frames", 0, pages - 1);
    region.pivot = {rounded_coordinate(item_of(json, 5), "regX"), rounded_coordinate(item_of(json, 6), "regY")};
    return region;
}

void read_easel_grid(const Json& json, AtlasSprite& sprite) {
    const auto number = [&](const char* key) { return rounded_coordinate(find_member(json, key), key); };
    sprite.grid = Grid{.cell = {integer_at(json, "width", 1, max_side), integer_at(json, "height", 1, max_side)},
                       .margin = std::max(0, number("margin")),
                       .spacing = std::max(0, number("spacing"))};
    if (number("count") > 0) sprite.count = number("count");
    if (const Point pivot{number("regX"), number("regY")}; pivot != Point{}) sprite.metadata.pivot = pivot;
}

/// From a frame, from [first, last, next, speed], or from {frames, next, speed}.
Animation read_easel_animation(const std::string& name, const Json& json, double fps, Diagnostics& diagnostics) {
    const auto frame = [&](const Json& each) { return as_integer(each, name, 0, limits::frames); };
    const bool is_range = json.is_array() && !json.empty();
    std::vector<int> frames;
    if (is_range) {
        frames = frame_range(frame(json[0]), frame(json[json.size() > 1 ? 1 : 0]));
    } else if (const Json& listed = json.is_object() ? member_at(json, "frames") : json; listed.is_array()) {
        std::ranges::transform(as_array(listed, name), std::back_inserter(frames), frame);
    } else {
        frames = {frame(listed)};
    }
    const Json* next = is_range ? item_of(json, 2) : find_member(json, "next");
    const Json* speed = is_range ? item_of(json, 3) : find_member(json, "speed");
    if (speed != nullptr && speed->is_number() && as_number(*speed, "speed") > 0) fps *= as_number(*speed, "speed");
    const bool loops = next == nullptr || *next == Json(true) || *next == Json(name);
    if (!loops && next->is_string()) {
        diagnostics.push_back(
            note(Rule::partly_read,
                 fmt::format("'{}' leads on to '{}', which is read as playing once", name, as_string(*next, "next"))));
    }
    return {.name = normal_name(name),
            .entries = entries_of(frames),
            .rate = Rate::parse(decimal(fps, 3)),
            .mode = loops ? Mode::loop : Mode::once};
}

void read_easel_animations(const Json& root, ArtMetadata& metadata, Diagnostics& diagnostics) {
    const Json* stated = find_member(root, "framerate");
    const double fps = stated != nullptr ? as_number(*stated, "framerate") : 0;
    if (fps > 0) metadata.rate = Rate::parse(decimal(fps, 3));
    const Json* animations = find_member(root, "animations");
    if (animations == nullptr || animations->empty()) return;
    std::map<std::string, int> uses;
    std::int64_t entries = 0;
    for (const auto& [name, json] : as_object(*animations, "animations")) {
        Animation animation = read_easel_animation(name, json, fps > 0 ? fps : easel_ticks_per_second, diagnostics);
        animation.name = unused_name(animation.name.empty() ? "animation" : animation.name, uses);
        entries += count_of(animation.entries);
        if (constexpr int most = 16 * limits::frames; entries > most)
            fail(Rule::limit, fmt::format("the animations are over the limit of {} frames in all", most), "split it");
        metadata.animations.push_back(std::move(animation));
    }
}

/// A packer names each picture by giving it an animation of one frame.
bool only_names_frames(const AtlasSprite& sprite) {
    std::set<int> named;
    for (const Animation& animation : sprite.metadata.animations) {
        if (animation.entries.size() != 1 || animation.entries[0].frame >= count_of(sprite.frames)) return false;
        named.insert(animation.entries[0].frame);
    }
    return named.size() == sprite.frames.size();
}

bool is_easel_json(const Json& root) {
    const Json* images = find_member(root, "images");
    const Json* frames = find_member(root, "frames");
    if (images == nullptr || frames == nullptr || !images->is_array() || images->empty()) return false;
    const auto is_file = [](const Json& image) {
        return image.is_string() && !as_string(image, "images").starts_with("data:");
    };
    return std::all_of(images->begin(), images->end(), is_file) &&
           (frames->is_array() ? !frames->empty() && frames->front().is_array()
                               : find_member(*frames, "width") != nullptr);
}

}  // namespace

bool may_be_easel_json(const TextFile& file) {
    return file.starts_as_json() && file.mentions("\"frames\"");
}

std::optional<AtlasFile> read_easel_json(const TextFile& file, Diagnostics& diagnostics) {
    const Json& root = file.json();
    if (!is_easel_json(root)) return std::nullopt;
    AtlasFile atlas;
    for (const Json& image : array_at(root, "images")) atlas.images.push_back(as_string(image, "images"));
    AtlasSprite sprite;
    read_easel_animations(root, sprite.metadata, diagnostics);
    if (const Json& frames = member_at(root, "frames"); frames.is_array()) {
        for (const Json& frame : frames) sprite.frames.push_back(read_easel_frame(frame, count_of(atlas.images)));
        if (only_names_frames(sprite)) {
            for (const Animation& animation : sprite.metadata.animations) {
                Region& region = atlas.regions.emplace_back(sprite.frames[animation.entries[0].frame]);
                region.name = animation.name;
                if (region.pivot == Point{}) region.pivot.reset();
            }
            return atlas;
        }
        // EaselJS draws each frame with its registration point in one place.
        const Point pivot = align_by_pivots(sprite.frames, sprite.frames[0]);
        for (Region& frame : sprite.frames) frame.pivot = pivot == Point{} ? std::nullopt : std::optional(pivot);
    } else {
        read_easel_grid(frames, sprite);
        if (atlas.images.size() > 1) {
            diagnostics.push_back(warning(Rule::partly_read, "its grid goes on over several images, which are not read",
                                          "export it with a rectangle for each frame"));
            return std::nullopt;
        }
    }
    atlas.sprites.push_back(std::move(sprite));
    return atlas;
}

}  // namespace celmill::readers
