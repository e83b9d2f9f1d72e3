#include "celmill/source/map/objects.h"

#include <algorithm>

#include "celmill/base/limits.h"
#include "celmill/source/description/tiled_fields.h"
#include "celmill/source/description/xml_fields.h"
#include "celmill/source/map/tmx.h"

namespace celmill::tmx {

void GameDataReader::add_tileset(pugi::xml_node /*tileset*/, int /*first_id*/, const Path& /*file*/) {}

std::vector<Object> GameDataReader::add_layer(pugi::xml_node layer, Point offset) {
    using description::real_of;
    constexpr int side = limits::image_side;
    std::vector<Object> objects;
    for (const pugi::xml_node node : layer.children("object")) {
        const std::uint32_t cell = node.attribute("gid").as_uint();
        const double h = real_of(node, "height", 0, side, 0);
        const Rect rect = description::tiled_object_bounds(node);
        // A tile stands on its place.
        objects.push_back({.name = description::name_from(node, node.attribute("name").value()),
                           .class_name = description::tiled_type(node),
                           .rect = {rect.x + offset.x, rect.y + offset.y - (cell != 0 ? rect.h : 0), rect.w, rect.h},
                           .cell = cell,
                           .placement = {.x = real_of(node, "x", -side, side, 0) + offset.x,
                                         .y = real_of(node, "y", -side, side, 0) + offset.y,
                                         .top = cell != 0 ? -h : 0,
                                         .w = real_of(node, "width", 0, side, 0),
                                         .h = h,
                                         .degrees = real_of(node, "rotation", -side, side, 0)},
                           .is_shown = node.attribute("visible").as_bool(true)});
        data_.objects.push_back(objects.back());
        check_count(count_of(data_.objects), limits::frames, "objects");
        if (!node.attribute("template").empty() && data_.losses.empty()) {
            data_.losses.push_back(warning(Rule::partly_read, "some objects lack what their templates say",
                                           "select them in Tiled, and choose Detach"));
        }
    }
    return objects;
}

GameData GameDataReader::finish(pugi::xml_node /*map*/) {
    return std::move(data_);
}

int class_id_in(TileMap& map, const std::string& name) {
    if (name.empty()) return 0;
    const auto index = static_cast<int>(std::ranges::find(map.classes, name) - map.classes.begin());
    if (index == count_of(map.classes)) map.classes.push_back(name);
    check_count(count_of(map.classes), UINT8_MAX, "classes");
    return index + 1;
}

void add_game_data(const GameData& data, TileMap& map) {
    for (const Object& object : data.objects)
        map.objects.push_back({object.name, class_id_in(map, object.class_name), object.rect});
}

}  // namespace celmill::tmx
