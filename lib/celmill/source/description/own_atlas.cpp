// Reads the atlas JSON that celmill writes.

#include <fmt/core.h>

#include "celmill/source/description/formats.h"

namespace celmill::description {
namespace {

Region read_frame(const Json& frame, Size full, int pages) {
    Region region{.page = frame.integer_at("page", 0, pages - 1), .rect = read_rect(frame), .full = full};
    if (frame.find("dx") != nullptr) region.offset = {frame.integer_at("dx", 0, side), frame.integer_at("dy", 0, side)};
    return region;
}

Animation read_animation(const std::string& name, const Json& json) {
    Animation animation{.name = normal_name(name), .mode = parse_choice<Mode>(json.at("mode").text("mode"))};
    for (const Json& frame : json.at("frames").items("frames"))
        animation.entries.push_back({frame.integer("frames", 0, limits::frames)});
    if (const Json* rate = json.find("rate")) {
        const Json::Array& terms = rate->items("rate");
        if (terms.size() != 2) fail(Rule::bad_json, "\"rate\" must be two numbers", "build the atlas again");
        animation.rate = Rate(terms[0].integer("rate", 0, INT32_MAX), terms[1].integer("rate", 1, INT32_MAX));
    } else {
        animation.rate = Rate::parse(decimal(json.at("fps").number("fps"), 6));
    }
    if (const Json* holds = json.find("holds")) {
        const Json::Array& steps = holds->items("holds");
        if (steps.size() != animation.entries.size())
            fail(Rule::bad_json, R"("holds" and "frames" differ in length)", "build the atlas again");
        for (std::size_t i = 0; i < steps.size(); ++i)
            animation.entries[i].hold = steps[i].integer("holds", 1, longest_hold);
    }
    return animation;
}

DescribedSprite read_sprite(const std::string& name, const Json& json, int pages) {
    DescribedSprite sprite{.name = name};
    const Size full{json.integer_at("w", 1, side), json.integer_at("h", 1, side)};
    for (const Json& frame : json.at("frames").items("frames")) sprite.frames.push_back(read_frame(frame, full, pages));
    for (const auto& [key, animation] : json.at("animations").members("animations"))
        sprite.animations.push_back(read_animation(key, animation));
    if (const Json* pivot = json.find("pivot")) sprite.pivot = read_point(*pivot);
    if (const Json* boxes = json.find("boxes")) {
        for (const auto& [key, box] : boxes->members("boxes"))
            sprite.boxes.push_back({normal_name(key), read_rect(box, -side)});
    }
    return sprite;
}

}  // namespace

std::optional<Description> read_own_atlas(const Json& root, Diagnostics& /*diagnostics*/) {
    if (root.find("pages") == nullptr || root.find("sprites") == nullptr) return std::nullopt;
    if (const int version = root.integer_at("version", 1, INT32_MAX); version > 1) {
        fail(Rule::bad_json, fmt::format("the atlas has version {}, and this celmill reads version 1", version),
             "upgrade celmill");
    }
    Description atlas{.is_ours = true};
    const Json::Array& pages = root.at("pages").items("pages");
    for (const Json& page : pages) atlas.images.push_back(page.at("image").text("image"));
    for (const auto& [name, sprite] : root.at("sprites").members("sprites"))
        atlas.sprites.push_back(read_sprite(name, sprite, count_of(pages)));
    if (const Json* premultiplied = root.find("premultiplied"))
        atlas.premultiplied = premultiplied->boolean("premultiplied");
    if (const Json* columns = atlas.sprites.size() == 1 && !pages.empty() ? pages[0].find("columns") : nullptr) {
        atlas.sprites[0].columns = columns->integer("columns", 1, side);
    }
    return atlas;
}

}  // namespace celmill::description
