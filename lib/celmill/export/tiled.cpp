#include <map>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/xml.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// A tile holds one animation. Each takes the tile of its first frame if that is free, or else a copy of it.
std::map<int, const Animation*> assign_tiles(Sprite& sprite) {
    std::map<int, const Animation*> by_frame;
    std::vector<int> tiles = frame_range(0, sprite.frames.count() - 1);
    for (const Animation& animation : sprite.animations) {
        const int first = animation.entries[0].frame;
        if (by_frame.try_emplace(first, &animation).second) continue;
        by_frame[count_of(tiles)] = &animation;
        tiles.push_back(first);
    }
    if (!sprite.frame_geometry.empty()) {
        for (const int frame : std::span(tiles).subspan(sprite.frames.count()))
            sprite.frame_geometry.push_back(sprite.frame_geometry[frame]);
    }
    change_frames(sprite, [&](const Frames& frames) { return frames.selected(tiles); });
    return by_frame;
}

/// Tiled has one offset for a whole tileset, and no events, so a game finds these among a tile's properties.
void add_tile_properties(pugi::xml_node element, std::optional<Point> pivot, std::span<const Event> events) {
    if (!pivot && events.empty()) return;
    const pugi::xml_node properties = add_element(element, "properties");
    if (!events.empty())
        add_element(properties, "property", {{"name", "events"}, {"value", to_line(event_lists_json(events))}});
    if (!pivot) return;
    add_element(properties, "property", {{"name", "pivot_x"}, {"type", "int"}, {"value", pivot->x}});
    add_element(properties, "property", {{"name", "pivot_y"}, {"type", "int"}, {"value", pivot->y}});
}

void add_tile_boxes(pugi::xml_node element, std::span<const Box> boxes) {
    const pugi::xml_node group = add_element(element, "objectgroup", {{"draworder", "index"}});
    int id = 0;
    for (const auto& [name, rect] : boxes) {
        add_element(
            group, "object",
            {{"id", ++id}, {"name", name}, {"x", rect.x}, {"y", rect.y}, {"width", rect.w}, {"height", rect.h}});
    }
}

void add_tile_animation(pugi::xml_node element, const Animation& animation, std::span<const int> tile_ids) {
    const std::vector<Entry> cycle = animation.cycle();
    std::vector<int> lengths = durations(cycle, animation.rate);
    // Tiled always loops, but stays on a frame of no duration.
    if (animation.mode == Mode::once) lengths.back() = 0;
    const pugi::xml_node frames = add_element(element, "animation");
    for (std::size_t i = 0; i < cycle.size(); ++i)
        add_element(frames, "frame", {{"tileid", tile_ids[cycle[i].frame]}, {"duration", lengths[i]}});
}

/// The animated tiles, and all the others if the frames have pivots or boxes of their own.
void add_tiles(pugi::xml_node tileset, const Sprite& sprite, const std::map<int, const Animation*>& animations,
               std::span<const int> tile_ids) {
    const bool has_own_pivots = has_frame_pivots(sprite);
    const bool has_own_boxes = has_frame_boxes(sprite);
    for (int frame = 0; frame < sprite.frames.count(); ++frame) {
        const Animation* animation = animations.contains(frame) ? animations.at(frame) : nullptr;
        if (animation == nullptr && !has_own_pivots && !has_own_boxes) continue;
        const pugi::xml_node element =
            animation != nullptr ? add_element(tileset, "tile", {{"id", tile_ids[frame]}, {"type", animation->name}})
                                 : add_element(tileset, "tile", {{"id", tile_ids[frame]}});
        const FrameGeometry geometry = sprite.geometry_of(frame);
        add_tile_properties(element, has_own_pivots ? geometry.pivot : std::nullopt,
                            animation != nullptr ? animation->cycle_events() : std::vector<Event>());
        // An empty group says that this frame has none, whatever the tile that plays it has.
        if (has_own_boxes || !geometry.boxes.empty()) add_tile_boxes(element, geometry.boxes);
        if (animation != nullptr) add_tile_animation(element, *animation, tile_ids);
    }
}

}  // namespace

void write_tiled(Job& job, Exported& exported) {
    Sprite sprite = job.sprite();
    const std::map<int, const Animation*> animations = assign_tiles(sprite);
    // A tileset is one even grid of whole frames in straight alpha.
    ExportOptions options = job.options;
    options.atlas.pack = Packing::grid;
    options.atlas.trim = options.atlas.premultiply = false;
    Job grid(job.name, {&sprite}, options, job.workers);
    Diagnostics of_splitting;
    if (const std::size_t pages = grid.atlas(of_splitting).pages.size(); pages > 1) {
        fail(Rule::too_big,
             fmt::format("'{}' needs {} pages of {} pixels, and a Tiled tileset has one", sprite.name, pages,
                         options.atlas.max_size.value_or(default_page_side)),
             "raise --max-size");
    }
    const Atlas& atlas = grid.add_pages("tiled", exported);

    // Tiled numbers every cell that fits the image, and --pot can leave room for more than were drawn.
    const Size cell = sprite.size();
    const Size page = atlas.pages[0].size;
    const int margin = atlas.pages[0].extrude;
    const int spacing = options.atlas.padding.value_or(0) + 2 * margin;
    const int columns = (page.w - margin + spacing) / (cell.w + spacing);
    std::vector<int> tile_ids;
    for (const Placement& placement : atlas.placements[0])
        tile_ids.push_back(placement.rect.y / (cell.h + spacing) * columns + placement.rect.x / (cell.w + spacing));

    pugi::xml_document document;
    const pugi::xml_node tileset = add_element(document, "tileset",
                                               {{"version", "1.8"},
                                                {"name", sprite.name},
                                                {"tilewidth", cell.w},
                                                {"tileheight", cell.h},
                                                {"spacing", spacing},
                                                {"margin", margin},
                                                {"tilecount", tile_ids.back() + 1},
                                                {"columns", columns}});
    // Tiled puts a tile's bottom left corner at its place.
    if (sprite.pivot) add_element(tileset, "tileoffset", {{"x", -sprite.pivot->x}, {"y", cell.h - sprite.pivot->y}});
    add_element(tileset, "image", {{"source", grid.page_file(0)}, {"width", page.w}, {"height", page.h}});
    add_tiles(tileset, sprite, animations, tile_ids);
    exported.add("tiled/" + file_stem(sprite.name) + ".tsx", to_text(document));
}

}  // namespace celmill
