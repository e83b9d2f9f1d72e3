#include <map>

#include <fmt/core.h>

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

std::string boxes_xml(const Sprite& sprite) {
    if (sprite.boxes.empty()) return {};
    std::string xml = "  <objectgroup draworder=\"index\">\n";
    int id = 0;
    for (const auto& [name, rect] : sprite.boxes) {
        xml += fmt::format("   <object id=\"{}\" name=\"{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>\n", ++id,
                           escape_markup(name), rect.x, rect.y, rect.w, rect.h);
    }
    return xml + "  </objectgroup>\n";
}

std::string animation_xml(const Animation& animation, std::span<const int> tile_ids) {
    const std::vector<Entry> cycle = animation.cycle();
    std::vector<int> lengths = durations(cycle, animation.rate);
    // Tiled always loops, but stays on a frame of no duration.
    if (animation.mode == Mode::once) lengths.back() = 0;
    std::string xml = "  <animation>\n";
    for (std::size_t i = 0; i < cycle.size(); ++i)
        xml += fmt::format("   <frame tileid=\"{}\" duration=\"{}\"/>\n", tile_ids[cycle[i].frame], lengths[i]);
    return xml + "  </animation>\n";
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

    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<tileset version=\"1.8\" name=\"{}\" tilewidth=\"{}\" tileheight=\"{}\" spacing=\"{}\" margin=\"{}\" "
        "tilecount=\"{}\" columns=\"{}\">\n",
        escape_markup(sprite.name), cell.w, cell.h, spacing, margin, tile_ids.back() + 1, columns);
    // Tiled puts a tile's bottom left corner at its place.
    if (sprite.pivot)
        xml += fmt::format(" <tileoffset x=\"{}\" y=\"{}\"/>\n", -sprite.pivot->x, cell.h - sprite.pivot->y);
    xml += fmt::format(" <image source=\"{}\" width=\"{}\" height=\"{}\"/>\n", escape_markup(grid.page_file(0)), page.w,
                       page.h);
    for (const auto& [frame, animation] : animations) {
        xml += fmt::format(" <tile id=\"{}\" type=\"{}\">\n{}{} </tile>\n", tile_ids[frame],
                           escape_markup(animation->name), boxes_xml(sprite), animation_xml(*animation, tile_ids));
    }
    exported.add("tiled/" + file_stem(sprite.name) + ".tsx", xml + "</tileset>\n");
}

}  // namespace celmill
