#include "celmill/source/map/tile_pictures.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/image/transform.h"

namespace celmill::tmx {
namespace {

Frame flipped_as(Frame frame, std::uint32_t cell) {
    bool in_y = (cell & flip_y) != 0;
    if ((cell & flip_diagonal) != 0) {
        if (frame.pixels.w() != frame.pixels.h())
            fail_cannot_draw("a tile that is turned on its side, and is not square", "draw it as a tile of its own");
        // Swapping x with y is a turn to the left, upside down.
        frame = Frame::of(turned_left(frame.pixels));
        in_y = !in_y;
    }
    const bool in_x = (cell & flip_x) != 0;
    return in_x || in_y ? Frame::of(flipped(frame.pixels, in_x, in_y)) : frame;
}

/// None if the sheet has no such tile.
std::optional<Rect> place_in_sheet(const Tileset& tileset, Size sheet, int tile) {
    const Size pitch{tileset.tile.w + tileset.spacing, tileset.tile.h + tileset.spacing};
    const int columns = (sheet.w - tileset.margin + tileset.spacing) / pitch.w;
    const int rows = (sheet.h - tileset.margin + tileset.spacing) / pitch.h;
    if (columns <= 0 || tile / columns >= rows) return std::nullopt;
    return Rect::at({tileset.margin + tile % columns * pitch.w, tileset.margin + tile / columns * pitch.h},
                    tileset.tile);
}

const Tile& stated_tile(const Tileset& tileset, int tile) {
    static const Tile plain;
    const auto found = tileset.tiles.find(tile);
    return found == tileset.tiles.end() ? plain : found->second;
}

}  // namespace

const Tileset& TilePictures::tileset_of(int id) const {
    const auto after = std::ranges::upper_bound(map_.tilesets, id, {}, &Tileset::first_id);
    if (after == map_.tilesets.begin())
        fail(Rule::bad_map, fmt::format("the tile {} is in none of its tilesets", id), "repair the map in Tiled");
    return *std::prev(after);
}

std::string TilePictures::class_of(std::uint32_t cell) const {
    const auto id = static_cast<int>(cell & id_bits);
    const Tileset& tileset = tileset_of(id);
    return stated_tile(tileset, id - tileset.first_id).class_name;
}

void TilePictures::count_made(std::int64_t tiles) {
    // However small, each costs as much memory as this many pixels.
    constexpr std::int64_t least_pixels = 64;
    made_pixels_ += tiles * std::max(map_.tile.area(), least_pixels);
    limits::check_pixels("the map's tiles", made_pixels_, max_pixels_);
}

Frame TilePictures::picture(int index) {
    PictureFile* const file = cut_.pictures[index].get();
    if (file == nullptr) {
        fail(Rule::missing_art,
             fmt::format("its picture '{}' is not there", map_.pictures[index].path.generic_string()),
             "put it there, or find it again in Tiled");
    }
    if (!file->is_decoded())
        limits::check_pixels("the map's pictures", read_pixels_ += file->header().size.area(), max_pixels_);
    return file->first_frame();
}

TileFrame TilePictures::cut_tile(const Tileset& tileset, int tile) {
    const Tile& own = stated_tile(tileset, tile);
    const std::optional<int> index = first_of(tileset.sheet, own.picture);
    const Frame whole = index ? picture(*index) : Frame{};
    const std::optional<Rect> rect =
        tileset.sheet ? place_in_sheet(tileset, whole.pixels.size(), tile) : own.part.value_or(whole.pixels.bounds());
    if (!index || !rect || !whole.pixels.bounds().contains(*rect)) {
        fail(Rule::bad_map, fmt::format("it uses the tile {} of '{}', which has no such tile", tile, tileset.name),
             "if the tileset's picture has changed, repair the map in Tiled");
    }
    if (rect->size() != map_.tile) {
        fail_cannot_draw(
            fmt::format("the {} tiles of '{}' in cells of {}", to_text(rect->size()), tileset.name, to_text(map_.tile)),
            "cut that tileset to the map's tile size, or draw those as sprites");
    }
    if (tileset.offset != Point{}) {
        fail_cannot_draw(fmt::format("the tiles of '{}' at their drawing offset", tileset.name),
                         "put them on a layer that has that offset instead");
    }
    return {.frame = whole.part(*rect), .origin = {cut_.pictures[*index]->file().path, rect, rect->size()}};
}

const TileLook& TilePictures::look_of(std::uint32_t cell) {
    if (const auto known = looks_.find(cell); known != looks_.end()) return known->second;
    const auto id = static_cast<int>(cell & id_bits);
    const Tileset& tileset = tileset_of(id);
    std::vector<TimedTile> animation = stated_tile(tileset, id - tileset.first_id).animation;
    if (animation.empty()) animation.push_back({id - tileset.first_id});
    count_made(count_of(animation));
    TileLook look;
    for (const auto [tile, ms] : animation) {
        TileFrame& made = look.frames.emplace_back(cut_tile(tileset, tile));
        made.frame = flipped_as(made.frame, cell);
        made.ms = animation.size() > 1 ? ms : 0;
        for (int y = 0; y < map_.tile.h; ++y) {
            for (const Rgba pixel : made.frame.pixels.row(y)) {
                look.is_opaque &= pixel.a == 255;
                look.is_translucent |= pixel.a != 255 && pixel.a != 0;
            }
        }
    }
    return looks_[cell] = std::move(look);
}

}  // namespace celmill::tmx
