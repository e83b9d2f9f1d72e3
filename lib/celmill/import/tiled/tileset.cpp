// Reads Tiled's tilesets as art.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/file_system.h"
#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"
#include "celmill/import/tiled/document.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill::readers {
namespace {

std::optional<Animation> read_tile_animation(pugi::xml_node tile) {
    std::vector<int> frames;
    std::vector<Delay> delays;
    const std::vector<tmx::TimedTile> stated = tmx::animation_of(tile, limits::frames);
    for (const auto& [id, ms] : stated) {
        frames.push_back(id);
        delays.push_back(ms > 0 ? Delay{ms, 1000} : delays.empty() ? Delay{1, 10} : delays.back());
    }
    if (frames.empty()) return std::nullopt;
    Animation animation = timed_animation(frames, delays);
    animation.mode = stated.back().ms == 0 ? Mode::once : Mode::loop;
    animation.name = tmx::class_of(tile);
    if (animation.name.empty()) animation.name = fmt::format("tile {}", number_of(tile, "id", 0, INT32_MAX));
    return animation;
}

bool is_upright_rectangle(pugi::xml_node object) {
    return tmx::shape_of(object).empty() && std::fmod(object.attribute("rotation").as_double(), 90) == 0;
}

std::vector<Box> read_tile_shapes(pugi::xml_node tile) {
    std::vector<Box> boxes;
    std::map<std::string, int> uses;
    for (const pugi::xml_node object : tile.child("objectgroup").children("object")) {
        std::string name = text_of(object, "name");
        if (name.empty()) name = tmx::class_of(object);
        boxes.push_back(
            {unused_name(name.empty() ? "collision" : name, uses), tmx::bounds_of(tmx::placement_of(object), object)});
    }
    return boxes;
}

/// The tiles that it states, or that fit the picture as it states that, whichever are more.
int stated_tile_count(pugi::xml_node tileset, const AtlasSprite& sprite) {
    const Grid& grid = *sprite.grid;
    const auto fitting = [&](const char* key, int cell, int margin, int spacing) {
        const std::int64_t length = std::clamp(tileset.child("image").attribute(key).as_int(), 0, max_side);
        return std::max<std::int64_t>(0, length - margin + spacing) / (cell + spacing);
    };
    const std::int64_t cells = fitting("width", grid.cell.w, grid.margin.x, grid.spacing.x) *
                               fitting("height", grid.cell.h, grid.margin.y, grid.spacing.y);
    return static_cast<int>(std::clamp<std::int64_t>(cells, sprite.count.value_or(0), limits::frames));
}

/// The shapes of an animated tile also hold for those of its frames that state none.
std::vector<FrameGeometry> shapes_of_each_tile(pugi::xml_node tileset, int count) {
    std::map<int, std::vector<Box>> own;
    std::map<int, int> played_by;
    for (const pugi::xml_node tile : tileset.children("tile")) {
        if (tile.child("objectgroup").empty()) continue;
        const int id = tile.attribute("id").as_int();
        own[id] = read_tile_shapes(tile);
        for (const pugi::xml_node frame : tile.child("animation").children("frame"))
            played_by.try_emplace(frame.attribute("tileid").as_int(), id);
    }
    std::vector<FrameGeometry> tiles(count);
    for (int id = 0; id < count; ++id)
        tiles[id].boxes = own[own.contains(id) || !played_by.contains(id) ? id : played_by[id]];
    return tiles;
}

/// The sprite's boxes are the collision shapes of the first tile that has any. If tiles differ, each has its own.
void read_collision_boxes(pugi::xml_node tileset, AtlasSprite& sprite, Diagnostics& diagnostics) {
    std::vector<Box>& first = sprite.metadata.boxes;
    std::set<std::string> names;
    bool tiles_differ = false;
    bool all_rectangles = true;
    for (const pugi::xml_node tile : tileset.children("tile")) {
        const pugi::xml_node group = tile.child("objectgroup");
        if (group.empty()) continue;
        const std::vector<Box> boxes = read_tile_shapes(tile);
        for (const Box& box : boxes) names.insert(box.name);
        for (const pugi::xml_node object : group.children("object"))
            all_rectangles = all_rectangles && is_upright_rectangle(object);
        if (first.empty()) first = boxes;
        // Where only animated tiles have shapes, and the same ones, those are the whole sprite's.
        tiles_differ = tiles_differ || boxes.empty() || boxes != first || tile.child("animation").empty();
    }
    if (!all_rectangles)
        diagnostics.push_back(note(Rule::partly_read, "a collision shape that is no rectangle is read as its bounds"));
    if (first.empty() || !tiles_differ) return;
    const int count = stated_tile_count(tileset, sprite);
    if (std::ssize(names) * count <= most_frame_boxes) {
        sprite.metadata.frame_geometry = differences_from({.boxes = first}, shapes_of_each_tile(tileset, count));
        return;
    }
    diagnostics.push_back(note(
        Rule::partly_read,
        fmt::format("its collision shapes are over the limit of {} boxes in all tiles; only the first tile's are kept",
                    most_frame_boxes)));
}

/// Tiled puts a tile's bottom left corner at its place, and then moves it by the offset.
std::optional<Point> tile_pivot(pugi::xml_node tileset, int height) {
    if (tileset.child("tileoffset").empty()) return std::nullopt;
    const Point offset = tmx::drawing_offset(tileset);
    return Point{-offset.x, std::min(height - offset.y, max_side)};
}

/// The part of its picture that a tile of a collection states; empty for the whole picture. Like Tiled, it ignores
/// the size that is stated for the picture, which may be missing or out of date.
Rect place_of_tile(pugi::xml_node tile) {
    return {number_of(tile, "x", 0, max_side, 0), number_of(tile, "y", 0, max_side, 0),
            number_of(tile, "width", 0, max_side, 0), number_of(tile, "height", 0, max_side, 0)};
}

/// Each tile is a sprite, named for its class, or else for its picture if it is all of that.
AtlasFile read_collection(pugi::xml_node tileset) {
    AtlasFile collection{.is_collection = true};
    std::map<std::string, int> pages;
    std::map<int, Region> regions;
    for (const pugi::xml_node tile : tileset.children("tile")) {
        if (tile.child("image").empty()) continue;
        const auto [page, is_new] =
            pages.try_emplace(tile.child("image").attribute("source").value(), count_of(collection.images));
        if (is_new) collection.images.push_back(page->first);
        Region& region = regions[number_of(tile, "id", 0, INT32_MAX)];
        region = Region::untrimmed({}, place_of_tile(tile), page->second);
        region.is_whole_page = tile.attribute("width").empty();
    }
    std::map<std::string, int> uses;
    for (const pugi::xml_node tile : tileset.children("tile")) {
        const int id = number_of(tile, "id", 0, INT32_MAX);
        if (!regions.contains(id)) continue;
        const Region& own = regions[id];
        std::string name = tmx::class_of(tile);
        if (name.empty() && own.is_whole_page) name = normal_name(stem_of(stated_path(collection.images[own.page])));
        AtlasSprite sprite{.name = unused_name(name.empty() ? fmt::format("tile {}", id) : name, uses)};
        sprite.metadata.boxes = read_tile_shapes(tile);
        if (std::optional<Animation> animation = read_tile_animation(tile)) {
            for (Entry& entry : animation->entries) {
                if (!regions.contains(entry.frame)) {
                    fail(Rule::bad_frame,
                         fmt::format("the tile {} plays the tile {}, which has no picture", id, entry.frame),
                         "repair its animation in Tiled");
                }
                sprite.frames.push_back(regions[std::exchange(entry.frame, count_of(sprite.frames))]);
            }
            animation->name = default_animation;
            sprite.metadata.animations.push_back(std::move(*animation));
        } else {
            sprite.frames.push_back(own);
        }
        if (!sprite.frames.empty()) sprite.metadata.pivot = tile_pivot(tileset, sprite.frames[0].rect.h);
        collection.sprites.push_back(std::move(sprite));
    }
    return collection;
}

}  // namespace

bool may_be_tileset(const TextFile& file) {
    return file.starts_as_xml() && file.mentions("<tileset") && !file.mentions("<map") && !file.mentions("<template");
}

bool may_be_json_tileset(const TextFile& file) {
    return file.starts_as_json() && !file.mentions("\"layers\"") &&
           (file.mentions("\"imagewidth\"") || file.mentions("\"tilecount\""));
}

std::optional<AtlasFile> read_tileset(const TextFile& file, Diagnostics& diagnostics) {
    const pugi::xml_document document = tmx::parse_document(file);
    const pugi::xml_node root = document.child("tileset");
    if (!root) return std::nullopt;
    const pugi::xml_node image = root.child("image");
    if (!image) return read_collection(root);
    AtlasSprite sprite{.grid =
                           Grid{{number_of(root, "tilewidth", 1, max_side), number_of(root, "tileheight", 1, max_side)},
                                number_of(root, "margin", 0, max_side, 0),
                                number_of(root, "spacing", 0, max_side, 0)}};
    if (const int count = number_of(root, "tilecount", 0, limits::frames, 0); count > 0) sprite.count = count;
    sprite.metadata.pivot = tile_pivot(root, sprite.grid->cell.h);
    read_collision_boxes(root, sprite, diagnostics);
    std::map<std::string, int> uses;
    for (const pugi::xml_node tile : root.children("tile")) {
        if (std::optional<Animation> animation = read_tile_animation(tile)) {
            animation->name = unused_name(animation->name, uses);
            sprite.metadata.animations.push_back(std::move(*animation));
        }
    }
    AtlasFile tileset{.images = {image.attribute("source").value()},
                      .sprites = {std::move(sprite)},
                      .is_json_tileset = file.starts_as_json()};
    if (const pugi::xml_attribute key = image.attribute("trans")) tileset.key_color = parse_colour(key.value());
    return tileset;
}

}  // namespace celmill::readers
