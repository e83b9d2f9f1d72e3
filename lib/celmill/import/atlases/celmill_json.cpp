// Reads the JSON that celmill writes: its own atlas, the timing file beside a libGDX one, and pixel strings, which are
// one bare picture or sprites whose frames have numbers for keys.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "celmill/base/file_system.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill::readers {
namespace {

Region read_frame(const Json& frame, Size full, int pages) {
    Region region{.page = integer_at(frame, "page", 0, pages - 1), .rect = read_rect(frame), .full = full};
    if (find_member(frame, "dx") != nullptr)
        region.offset = {integer_at(frame, "dx", 0, max_side), integer_at(frame, "dy", 0, max_side)};
    return region;
}

std::vector<Event> read_events(const Json& json) {
    std::vector<Event> events;
    for (const auto& [key, names] : as_object(json, "events")) {
        const std::optional<std::int64_t> entry = parse_integer(key);
        if (!entry || *entry < 0 || *entry >= limits::frames) {
            fail(Rule::bad_json, fmt::format(R"("events" has the key "{}", which is no entry's number)", key),
                 R"(write {"1": "step"}; entries count from 0)");
        }
        for (const Json& name : names.is_array() ? std::span(as_array(names, "events")) : std::span(&names, 1))
            events.push_back({static_cast<int>(*entry), normal_name(as_string(name, "events"))});
    }
    std::ranges::stable_sort(events, {}, &Event::entry);
    return events;
}

/// `geometry`, with its pivot and with all its boxes replaced by those that `json` states.
FrameGeometry with_stated_geometry(FrameGeometry geometry, const Json& json) {
    if (const Json* pivot = find_member(json, "pivot")) geometry.pivot = read_point(*pivot);
    if (const Json* boxes = find_member(json, "boxes")) {
        geometry.boxes.clear();
        for (const auto& [key, box] : as_object(*boxes, "boxes"))
            geometry.boxes.push_back({normal_name(key), read_rect(box, -max_side)});
    }
    return geometry;
}

std::vector<FrameGeometry> read_frame_geometry(const Json::array_t& frames, const FrameGeometry& shared) {
    const auto states_any = [](const Json& frame) {
        return find_member(frame, "pivot") != nullptr || find_member(frame, "boxes") != nullptr;
    };
    if (std::ranges::none_of(frames, states_any)) return {};
    std::set<std::string> names;
    for (const Box& box : shared.boxes) names.insert(box.name);
    std::vector<FrameGeometry> each;
    for (const Json& frame : frames) {
        for (const Box& box : each.emplace_back(with_stated_geometry(shared, frame)).boxes) names.insert(box.name);
        if (std::max(std::ssize(names), std::ssize(shared.boxes)) * std::ssize(frames) > most_frame_boxes) {
            fail(Rule::limit, fmt::format("a sprite is over the limit of {} boxes in all frames", most_frame_boxes),
                 "use fewer names of boxes, or split the sprite");
        }
    }
    return differences_from(shared, each);
}

Animation read_animation(const std::string& name, const Json& json) {
    Animation animation{.name = normal_name(name), .mode = parse_choice<Mode>(string_at(json, "mode"))};
    for (const Json& frame : array_at(json, "frames"))
        animation.entries.push_back({as_integer(frame, "frames", 0, limits::frames)});
    if (const Json* rate = find_member(json, "rate")) {
        const Json::array_t& terms = as_array(*rate, "rate");
        if (terms.size() != 2) fail(Rule::bad_json, "\"rate\" must be two numbers", "build the atlas again");
        animation.rate = Rate(as_integer(terms[0], "rate", 0, INT32_MAX), as_integer(terms[1], "rate", 1, INT32_MAX));
    } else {
        animation.rate = Rate::parse(decimal(as_number(member_at(json, "fps"), "fps"), 6));
    }
    if (const Json* holds = find_member(json, "holds")) {
        const Json::array_t& steps = as_array(*holds, "holds");
        if (steps.size() != animation.entries.size())
            fail(Rule::bad_json, R"("holds" and "frames" differ in length)", "build the atlas again");
        for (std::size_t i = 0; i < steps.size(); ++i)
            animation.entries[i].hold = as_integer(steps[i], "holds", 1, longest_hold);
    }
    if (const Json* events = find_member(json, "events")) animation.events = read_events(*events);
    return animation;
}

/// Gives `metadata` the pivot and the boxes of the sprite `json`, and returns those of its frames if any differ.
std::vector<FrameGeometry> read_geometry(const Json& json, ArtMetadata& metadata) {
    const FrameGeometry shared = with_stated_geometry({}, json);
    metadata.pivot = shared.pivot;
    metadata.boxes = shared.boxes;
    const bool has_frames = find_member(json, "frames") != nullptr;
    return has_frames ? read_frame_geometry(array_at(json, "frames"), shared) : std::vector<FrameGeometry>();
}

AtlasSprite read_sprite(const std::string& name, const Json& json, int pages) {
    AtlasSprite sprite{.name = name};
    const Size full{integer_at(json, "w", 1, max_side), integer_at(json, "h", 1, max_side)};
    for (const Json& frame : array_at(json, "frames")) sprite.frames.push_back(read_frame(frame, full, pages));
    for (const auto& [key, animation] : object_at(json, "animations"))
        sprite.metadata.animations.push_back(read_animation(key, animation));
    sprite.metadata.frame_geometry = read_geometry(json, sprite.metadata);
    return sprite;
}

/// The rate with the fewest decimals that gives that duration, which was rounded to a microsecond.
Rate rate_of_duration(double seconds) {
    const double fps = 1 / std::max(seconds, 1e-6);
    int decimals = 0;
    for (int unit = 1; decimals < 3 && std::abs(unit / std::round(fps * unit) - seconds) > 0.51e-6; unit *= 10)
        ++decimals;
    return Rate::parse(decimal(fps, decimals));
}

using Members = std::map<std::string_view, const Json*>;

Members members_at(const Json& root, const char* key) {
    Members members;
    for (const auto& [name, value] : object_at(root, key)) members.emplace(name, &value);
    return members;
}

/// A region "hero/walk" is of the sprite of that name, or else an animation of "hero". Null if neither has geometry.
const Json* geometry_for(const Members& geometry, std::string_view region) {
    const auto found = geometry.contains(region) ? geometry.find(region) : geometry.find(folder_of(region));
    return found == geometry.end() ? nullptr : found->second;
}

/// `played` gives the sprite's frame that each region shows.
void add_stated_geometry(ArtMetadata& metadata, const Json& geometry, const Json* played) {
    const std::vector<FrameGeometry> all = read_geometry(geometry, metadata);
    metadata.frame_geometry.clear();
    if (played == nullptr || all.empty()) return;
    for (const Json& frame : as_array(*played, "frames"))
        metadata.frame_geometry.push_back(all[as_integer(frame, "frames", 0, count_of(all) - 1)]);
}

bool is_picture(const Json& json) {
    return find_member(json, "pixel_string") != nullptr;
}

bool is_sprite(const Json& json) {
    return json.is_object() && std::any_of(json.begin(), json.end(), is_picture);
}

/// Lit pixels become white, and the rest clear.
Region add_page(const Json& json, std::string_view what, AtlasFile& description) {
    const Size size{integer_at(json, "w", 1, max_side), integer_at(json, "h", 1, max_side)};
    const std::string& bits = string_at(json, "pixel_string");
    if (std::ssize(bits) != size.area() || bits.find_first_not_of("01") != std::string::npos) {
        fail(Rule::bad_json,
             fmt::format("{} is {}, so its pixel_string must be {} digits, each 0 or 1; it has {} characters", what,
                         to_text(size), size.area(), bits.size()),
             "correct the string or the size");
    }
    Image image = Image::unfilled(size);
    std::ranges::transform(bits, image.pixels().begin(), [](char bit) { return bit == '1' ? rgb(0xFFFFFF) : Rgba{}; });
    description.pages.push_back(Frame::of(std::move(image)));
    return Region::untrimmed({}, Rect::at({}, size), count_of(description.pages) - 1);
}

void add_sprite(const std::string& name, const Json& json, AtlasFile& description, Diagnostics& diagnostics) {
    AtlasSprite sprite{.name = name};
    std::map<std::int64_t, Region> frames;
    if (is_picture(json)) frames[1] = add_page(json, name.empty() ? "the picture" : "'" + name + "'", description);
    const Json::object_t none;
    for (const auto& [key, picture] : is_picture(json) ? none : as_object(json, name)) {
        const std::optional<std::int64_t> number = parse_integer(key);
        const std::string what = fmt::format("frame \"{}\" of '{}'", key, name);
        if (!number || *number < 0 || frames.contains(*number))
            fail(Rule::bad_json, what + " has a key that is no number, or is there twice",
                 "number the frames from \"1\"");
        frames[*number] = add_page(picture, what, description);
    }
    if (frames.empty()) return;
    if (frames.rbegin()->first - frames.begin()->first >= std::ssize(frames)) {
        diagnostics.push_back(warning(Rule::frame_gap, fmt::format("the frame numbers of '{}' have a gap", name),
                                      "add the missing frame, or number them without one"));
    }
    for (auto& [number, region] : frames) sprite.frames.push_back(std::move(region));
    description.sprites.push_back(std::move(sprite));
}

}  // namespace

bool add_timing_file(const TextFile& file, AtlasFile& atlas) {
    if (!file.mentions("\"frameDuration\"") || !file.mentions("\"geometry\"")) return false;
    const Members animations = members_at(file.json(), "animations");
    const Members geometry = members_at(file.json(), "geometry");
    // Each was written as a sprite or an animation, so none is a frame of a series.
    std::erase_if(atlas.regions, [&](const Region& region) {
        if (animations.contains(region.name)) atlas.sprites.push_back({.name = region.name, .frames = {region}});
        return animations.contains(region.name);
    });
    for (AtlasSprite& sprite : atlas.sprites) {
        if (!animations.contains(sprite.name)) continue;
        const Json& timing = *animations.at(sprite.name);
        Animation animation{.name = std::string(default_animation),
                            .entries = entries_of(frame_range(0, count_of(sprite.frames) - 1)),
                            .rate = rate_of_duration(as_number(member_at(timing, "frameDuration"), "frameDuration")),
                            .mode = string_at(timing, "playMode") == "NORMAL" ? Mode::once : Mode::loop};
        if (const Json* events = find_member(timing, "events")) animation.events = read_events(*events);
        sprite.metadata.animations = {std::move(animation)};
        if (const Json* own = geometry_for(geometry, sprite.name))
            add_stated_geometry(sprite.metadata, *own, find_member(timing, "frames"));
    }
    atlas.scale = read_scale(file.json());
    return true;
}

bool may_be_own_atlas(const TextFile& file) {
    return file.starts_as_json() && file.mentions("\"pages\"");
}

std::optional<AtlasFile> read_own_atlas(const TextFile& file, Diagnostics& /*diagnostics*/) {
    const Json& root = file.json();
    const Json* sprites = find_member(root, "sprites");
    if (find_member(root, "pages") == nullptr || sprites == nullptr || !sprites->is_object()) return std::nullopt;
    if (const int version = integer_at(root, "version", 1, INT32_MAX); version > 1) {
        fail(Rule::bad_json, fmt::format("the atlas has version {}, and this celmill reads version 1", version),
             "upgrade celmill");
    }
    AtlasFile atlas{.is_ours = true, .premultiplied = optional_flag(root, "premultiplied"), .scale = read_scale(root)};
    const Json::array_t& pages = array_at(root, "pages");
    for (const Json& page : pages) atlas.images.push_back(string_at(page, "image"));
    for (const auto& [name, sprite] : object_at(root, "sprites"))
        atlas.sprites.push_back(read_sprite(name, sprite, count_of(pages)));
    if (const Json* columns =
            atlas.sprites.size() == 1 && !pages.empty() ? find_member(pages[0], "columns") : nullptr) {
        atlas.sprites[0].columns = as_integer(*columns, "columns", 1, max_side);
    }
    return atlas;
}

bool may_be_pixel_strings(const TextFile& file) {
    return file.starts_as_json() && file.mentions("\"pixel_string\"");
}

std::optional<AtlasFile> read_pixel_strings(const TextFile& file, Diagnostics& diagnostics) {
    const Json& root = file.json();
    if (!root.is_object()) return std::nullopt;
    AtlasFile description{.is_ours = true};
    const Json::object_t& members = as_object(root, "the file");
    const bool keys_are_frames = is_sprite(root) && parse_integer(members.front().first).has_value();
    if (is_picture(root) || keys_are_frames) {
        add_sprite({}, root, description, diagnostics);
    } else if (is_sprite(root) || std::any_of(root.begin(), root.end(), is_sprite)) {
        for (const auto& [name, sprite] : members) add_sprite(name, sprite, description, diagnostics);
    } else {
        return std::nullopt;
    }
    return description;
}

}  // namespace celmill::readers
