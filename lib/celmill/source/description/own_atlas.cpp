// Reads the atlas JSON that celmill writes.

#include <algorithm>
#include <set>
#include <span>

#include <fmt/format.h>

#include "celmill/source/description/formats.h"
#include "celmill/source/description/json_fields.h"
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

}  // namespace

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
    Description atlas{.is_ours = true};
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
