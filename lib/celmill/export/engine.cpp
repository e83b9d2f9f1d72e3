#include "celmill/export/engine.h"

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/geometry_json.h"

namespace celmill {

std::string frame_key(const Sprite& sprite, int frame) {
    return fmt::format("{}/{}", sprite.name, frame);
}

std::string claim_animation_key(const Sprite& sprite, const Animation& animation, std::string_view format,
                                Exported& exported) {
    std::string key = full_name(sprite, animation, '/');
    exported.claims.push_back(fmt::format("the {} animation '{}'", format, key));
    return key;
}

std::string fetched_name(std::string_view file) {
    return replace_all(replace_all(file, "%", "%25"), "#", "%23");
}

void add_packer_frame(Json& json, const Placement& placement, Size full) {
    json["frame"] = rect_json(placement.rect);
    json["rotated"] = false;
    json["trimmed"] = placement.rect.size() != full;
    json["spriteSourceSize"] = rect_json(Rect::at(placement.offset, placement.rect.size()));
    json["sourceSize"] = size_json(full);
}

Json pivot_fractions(Point pivot, Size size) {
    return Json::object({{"x", json_number(static_cast<double>(pivot.x) / size.w)},
                         {"y", json_number(static_cast<double>(pivot.y) / size.h)}});
}

Json geometry_json(SpriteList sprites) {
    Json all = Json::object();
    for (const Sprite* sprite : sprites) {
        Json own = Json::object();
        add_geometry(own, {sprite->pivot, sprite->boxes});
        if (has_frame_geometry(*sprite)) {
            Json& frames = own["frames"];
            for (int frame = 0; frame < sprite->frames.count(); ++frame)
                add_geometry(frames.emplace_back(Json::object()), sprite->geometry_of(frame));
        }
        if (!own.empty()) add_member(all, sprite->name, std::move(own));
    }
    return all;
}

}  // namespace celmill
