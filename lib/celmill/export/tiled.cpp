#include <map>

#include <fmt/format.h>

#include "celmill/base/xml.h"
#include "celmill/export/writers.h"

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
    sprite.frames = sprite.frames.selected(std::move(tiles));
    return by_frame;
}

void add_tile_boxes(pugi::xml_node element, const Sprite& sprite) {
    if (sprite.boxes.empty()) return;
    const pugi::xml_node group = add_element(element, "objectgroup", {{"draworder", "index"}});
    int id = 0;
    for (const auto& [name, rect] : sprite.boxes) {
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
                         options.atlas.max_size),
             "raise --max-size");
    }
    const Atlas& atlas = grid.add_pages("tiled", exported);

    // Tiled numbers every cell that fits the image, and --pot can leave room for more than were drawn.
    const Size cell = sprite.size();
    const Size page = atlas.pages[0].size;
    const int margin = options.atlas.extrude;
    const int spacing = options.atlas.padding + 2 * margin;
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
    for (const auto& [frame, animation] : animations) {
        const pugi::xml_node element =
            add_element(tileset, "tile", {{"id", tile_ids[frame]}, {"type", animation->name}});
        add_tile_boxes(element, sprite);
        add_tile_animation(element, *animation, tile_ids);
    }
    exported.add("tiled/" + file_stem(sprite.name) + ".tsx", to_text(document));
}

}  // namespace celmill
