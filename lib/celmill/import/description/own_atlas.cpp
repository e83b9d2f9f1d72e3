// Reads the JSON that celmill writes: its own atlas, and the file beside a libGDX one.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "celmill/import/description/formats.h"
#include "celmill/import/description/json_fields.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill::description {
namespace {

Region read_frame(const Json& frame, Size full, int pages) {
    Region region{.page = integer_at(frame, "page", 0, pages - 1), .rect = read_rect(frame), .full = full};
    if (find_member(frame, "dx") != nullptr)
        region.offset = {integer_at(frame, "dx", 0, side), integer_at(frame, "dy", 0, side)};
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
            geometry.boxes.push_back({normal_name(key), read_rect(box, -side)});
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

DescribedSprite read_sprite(const std::string& name, const Json& json, int pages) {
    DescribedSprite sprite{.name = name};
    const Size full{integer_at(json, "w", 1, side), integer_at(json, "h", 1, side)};
    for (const Json& frame : array_at(json, "frames")) sprite.frames.push_back(read_frame(frame, full, pages));
    for (const auto& [key, animation] : object_at(json, "animations"))
        sprite.metadata.animations.push_back(read_animation(key, animation));
    FrameGeometry shared = with_stated_geometry({}, json);
    sprite.metadata.frame_geometry = read_frame_geometry(array_at(json, "frames"), shared);
    sprite.metadata.pivot = shared.pivot;
    sprite.metadata.boxes = std::move(shared.boxes);
    return sprite;
}

/// The rate with the fewest decimals that gives that duration, which was rounded to a microsecond.
Rate rate_of_duration(double seconds) {
    const double fps = 1 / std::max(seconds, 1e-6);
    int decimals = 0;
    for (double unit = 1; decimals < 3 && std::abs(unit / std::round(fps * unit) - seconds) > 0.51e-6; unit *= 10)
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
    FrameGeometry shared = with_stated_geometry({}, geometry);
    metadata.frame_geometry.clear();
    if (played != nullptr) {
        const std::vector<FrameGeometry> all = read_frame_geometry(array_at(geometry, "frames"), shared);
        for (const Json& frame : as_array(*played, "frames")) {
            if (!all.empty()) metadata.frame_geometry.push_back(all[as_integer(frame, "frames", 0, count_of(all) - 1)]);
        }
    }
    metadata.pivot = shared.pivot;
    metadata.boxes = std::move(shared.boxes);
}

}  // namespace

bool add_timing_file(const TextFile& file, Description& atlas) {
    if (!file.mentions("\"frameDuration\"") || !file.mentions("\"geometry\"")) return false;
    const Members animations = members_at(file.json(), "animations");
    const Members geometry = members_at(file.json(), "geometry");
    // Each was written as a sprite or an animation, so none is a frame of a series.
    std::erase_if(atlas.regions, [&](const Region& region) {
        if (animations.contains(region.name)) atlas.sprites.push_back({.name = region.name, .frames = {region}});
        return animations.contains(region.name);
    });
    for (DescribedSprite& sprite : atlas.sprites) {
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

std::optional<Description> read_own_atlas(const TextFile& file, Diagnostics& /*diagnostics*/) {
    const Json& root = file.json();
    const Json* sprites = find_member(root, "sprites");
    if (find_member(root, "pages") == nullptr || sprites == nullptr || !sprites->is_object()) return std::nullopt;
    if (const int version = integer_at(root, "version", 1, INT32_MAX); version > 1) {
        fail(Rule::bad_json, fmt::format("the atlas has version {}, and this celmill reads version 1", version),
             "upgrade celmill");
    }
    Description atlas{.is_ours = true, .scale = read_scale(root)};
    const Json::array_t& pages = array_at(root, "pages");
    for (const Json& page : pages) atlas.images.push_back(string_at(page, "image"));
    for (const auto& [name, sprite] : object_at(root, "sprites"))
        atlas.sprites.push_back(read_sprite(name, sprite, count_of(pages)));
    if (const Json* premultiplied = find_member(root, "premultiplied"))
        atlas.premultiplied = as_bool(*premultiplied, "premultiplied");
    if (const Json* columns =
            atlas.sprites.size() == 1 && !pages.empty() ? find_member(pages[0], "columns") : nullptr) {
        atlas.sprites[0].columns = as_integer(*columns, "columns", 1, side);
    }
    return atlas;
}

}  // namespace celmill::description
