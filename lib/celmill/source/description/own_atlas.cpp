// Reads the atlas JSON that celmill writes.

#include <fmt/format.h>

#include "celmill/source/description/formats.h"
#include "celmill/source/description/json_fields.h"

namespace celmill::description {
namespace {

Region read_frame(const Json& frame, Size full, int pages) {
    Region region{.page = integer_at(frame, "page", 0, pages - 1), .rect = read_rect(frame), .full = full};
    if (find_member(frame, "dx") != nullptr)
        region.offset = {integer_at(frame, "dx", 0, side), integer_at(frame, "dy", 0, side)};
    return region;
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
    return animation;
}

DescribedSprite read_sprite(const std::string& name, const Json& json, int pages) {
    DescribedSprite sprite{.name = name};
    const Size full{integer_at(json, "w", 1, side), integer_at(json, "h", 1, side)};
    for (const Json& frame : array_at(json, "frames")) sprite.frames.push_back(read_frame(frame, full, pages));
    for (const auto& [key, animation] : object_at(json, "animations"))
        sprite.metadata.animations.push_back(read_animation(key, animation));
    if (const Json* pivot = find_member(json, "pivot")) sprite.metadata.pivot = read_point(*pivot);
    if (const Json* boxes = find_member(json, "boxes")) {
        for (const auto& [key, box] : as_object(*boxes, "boxes"))
            sprite.metadata.boxes.push_back({normal_name(key), read_rect(box, -side)});
    }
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
