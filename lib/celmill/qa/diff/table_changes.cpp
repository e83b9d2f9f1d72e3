#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/diff/sprite_diff.h"
#include "celmill/sprite/sprite.h"
#include "celmill/sprite/tile_map.h"

namespace celmill {
namespace {

std::string_view class_name(const TileMap& map, int id) {
    return id == 0 ? std::string_view() : map.classes[id - 1];
}

/// One layer of one side.
struct ComparedLayer {
    const Fingerprint& sprite;
    const MapLayer& layer;

    /// The tile whose corner is at that pixel, or null.
    const MapTile* tile_at(Point point) const {
        const Point within{point.x - layer.corner.x, point.y - layer.corner.y};
        const Size tile = sprite.size;
        const Rect cell{within.x / tile.w, within.y / tile.h, 1, 1};
        if (within.x % tile.w != 0 || within.y % tile.h != 0 || !Rect::at({}, layer.shape).contains(cell))
            return nullptr;
        const int value = layer.cells[cell.y * layer.shape.w + cell.x];
        return value == 0 ? nullptr : &sprite.map->tiles[value - 1];
    }

    /// Calls `visit` with each tile, and the one that `other` has in its place.
    void compare_with(const ComparedLayer& other, const auto& visit) const {
        for (int i = 0; i < count_of(layer.cells); ++i) {
            const Point point{layer.corner.x + i % layer.shape.w * sprite.size.w,
                              layer.corner.y + i / layer.shape.w * sprite.size.h};
            if (const MapTile* own = tile_at(point)) visit(*own, other.tile_at(point));
        }
    }

    /// Frames are numbered in the order of their use, so their pictures are compared, which tells a flip too.
    auto look_of(const MapTile& tile) const {
        return std::tuple(tile.id, class_name(*sprite.map, tile.class_id),
                          tile.frame ? sprite.frames[*tile.frame] : Fingerprint::blank);
    }
};

int changed_cells(const ComparedLayer& before, const ComparedLayer& after) {
    int count = 0;
    before.compare_with(after, [&](const MapTile& was, const MapTile* now) {
        count += now == nullptr || before.look_of(was) != after.look_of(*now) ? 1 : 0;
    });
    after.compare_with(before, [&](const MapTile& /*now*/, const MapTile* was) { count += was == nullptr ? 1 : 0; });
    return count;
}

std::string owner_name(const TileMap& map, int owner) {
    if (owner == map_owner) return "the map";
    if (owner < object_owners) return fmt::format("tile {}", owner - tile_owners);
    const std::string& name = map.objects[owner - object_owners].name;
    return name.empty() ? fmt::format("object {}", owner - object_owners) : fmt::format("object '{}'", name);
}

/// Such as "'speed' of object 'bat'", for each property that differs between the owners that both sides have.
std::vector<std::string> changed_properties(const TileMap& was, const TileMap& now, bool with_objects) {
    const auto owners_in = [&](const TileMap& map) {
        std::set<int> owners{map_owner};
        for (const MapTile& tile : map.tiles) owners.insert(tile_owners + tile.id);
        for (int i = 0; with_objects && i < count_of(map.objects); ++i) owners.insert(object_owners + i);
        for (const auto& [owner, properties] : map.properties) {
            if (owner < object_owners) owners.insert(owner);
        }
        return owners;
    };
    const auto properties_of = [](const TileMap& map, int owner) {
        return map.properties.contains(owner) ? map.properties.at(owner) : Properties();
    };
    const std::set<int> old_owners = owners_in(was);
    std::vector<std::string> changed;
    for (const int owner : owners_in(now)) {
        if (!old_owners.contains(owner)) continue;
        Properties differing;
        std::ranges::set_symmetric_difference(properties_of(was, owner), properties_of(now, owner),
                                              std::inserter(differing, differing.end()));
        for (const auto& [name, value] : differing)
            changed.push_back(fmt::format("'{}' of {}", name, owner_name(now, owner)));
    }
    return changed;
}

std::vector<std::string> map_changes(const Fingerprint& before, const Fingerprint& after) {
    const TileMap& was = *before.map;
    const TileMap& now = *after.map;
    std::vector<std::string> texts;
    if (was.shape != now.shape)
        texts.push_back(fmt::format("the map went from {} cells to {}", to_text(was.shape), to_text(now.shape)));
    std::multimap<std::string_view, const MapLayer*> unmatched;
    for (const MapLayer& layer : was.layers) unmatched.emplace(layer.name, &layer);
    const MapLayer* last = was.layers.data();
    for (const MapLayer& layer : now.layers) {
        const auto found = unmatched.lower_bound(layer.name);
        if (found == unmatched.end() || found->first != layer.name) {
            texts.push_back(fmt::format("layer '{}' added", layer.name));
            continue;
        }
        const MapLayer* old = unmatched.extract(found).mapped();
        if (old < last) texts.push_back(fmt::format("layer '{}' moved up", layer.name));
        last = old;
        if (old->is_shown != layer.is_shown) {
            texts.push_back(fmt::format("layer '{}' {}", layer.name, layer.is_shown ? "shown" : "hidden"));
        } else if (const int cells = changed_cells({before, *old}, {after, layer}); cells > 0) {
            texts.push_back(fmt::format("{} changed in layer '{}'", plural(cells, "cell"), layer.name));
        }
    }
    for (const auto& [name, layer] : unmatched) texts.push_back(fmt::format("layer '{}' removed", name));
    const auto same_object = [&](const MapObject& a, const MapObject& b) {
        return a.name == b.name && a.rect == b.rect && class_name(was, a.class_id) == class_name(now, b.class_id);
    };
    const bool same_objects = std::ranges::equal(was.objects, now.objects, same_object);
    if (!same_objects) texts.emplace_back("the map's objects changed");
    // Objects are known by their indices, which mean little once the objects have changed.
    if (const std::vector<std::string> changed = changed_properties(was, now, same_objects); !changed.empty())
        texts.push_back("properties changed: " + list_first(changed, 3));
    return texts;
}

}  // namespace

std::vector<Change> table_changes(const SpritePair& pair) {
    const Fingerprint& was = *pair.before;
    const Fingerprint& now = *pair.after;
    std::vector<Change> changes;
    if (was.map && now.map) {
        for (std::string& text : map_changes(was, now)) changes.push_back({ChangeKind::map, std::move(text)});
    }
    if (was.font && now.font && *was.font != *now.font) {
        changes.push_back({ChangeKind::font, was.font->characters != now.font->characters
                                                 ? "the font's characters changed"
                                                 : "the widths of its glyphs changed"});
    }
    return changes;
}

}  // namespace celmill
