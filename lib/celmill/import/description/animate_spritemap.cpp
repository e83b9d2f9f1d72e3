// Reads the spritemap of an Adobe Animate texture atlas.

#include <utility>

#include "celmill/import/description/json_dialects.h"
#include "celmill/import/description/json_fields.h"

namespace celmill::description {

std::optional<Description> read_animate_spritemap(const Json& root, Diagnostics& diagnostics) {
    const Json* parts = find_member(member_at(root, "ATLAS"), "SPRITES");
    if (parts == nullptr || parts->empty()) return std::nullopt;
    const Json* meta = find_member(root, "meta");
    Description atlas{.images = {meta != nullptr ? optional_string(*meta, "image") : ""}};
    for (const Json& item : as_array(*parts, "SPRITES")) {
        const Json& part = member_at(item, "SPRITE");
        const Json* rotated = find_member(part, "rotated");
        const bool turned = rotated != nullptr && as_bool(*rotated, "rotated");
        // Its size is the one on the page.
        Rect rect = read_rect(part);
        if (turned) std::swap(rect.w, rect.h);
        Region region = Region::untrimmed(string_at(part, "name"), rect);
        region.turned = turned;
        // The parts are numbered, but they are no series.
        atlas.sprites.push_back({.name = region.name.empty() ? "_" : region.name, .frames = {region}});
    }
    diagnostics.push_back(warning(
        Rule::partly_read, "each part is read as a sprite; Animation.json, which puts them together, is not read",
        "for whole frames, use Generate Sprite Sheet in Animate"));
    return atlas;
}

}  // namespace celmill::description
