#include "celmill/sprite/tile_map.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "celmill/image/transform.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

Size shrunk(Size size, int divisor) {
    return {divide_up(size.w, divisor), divide_up(size.h, divisor)};
}

/// Draws the rows of the map from `top` down. `shown` has the picture of each value of a cell.
void draw_map_band(Image& band, int top, const TileMap& map, Size tile, const std::vector<Frame>& shown) {
    for (const MapLayer& layer : map.layers) {
        const int y = layer.corner.y - top;
        const int end_row = std::min(layer.shape.h, (band.h() - y) / tile.h + 1);
        for (int i = std::max(0, -y / tile.h) * layer.shape.w; i < end_row * layer.shape.w; ++i) {
            const Frame& frame = shown[layer.cells[i]];
            if (frame.owner)
                band.draw(frame.pixels, {layer.corner.x + i % layer.shape.w * tile.w, y + i / layer.shape.w * tile.h});
        }
    }
}

Image map_picture(const Sprite& sprite, std::uint32_t ms, int divisor) {
    const TileMap& map = *sprite.map;
    const Size tile = sprite.size();
    std::vector<Frame> shown(map.tiles.size() + 1);
    for (int i = 0; i < count_of(map.tiles); ++i) {
        const MapTile& own = map.tiles[i];
        if (!own.frame) continue;
        // --animation may have left some out.
        const bool plays = own.animation && count_of(sprite.animations) > map.animated_tiles();
        shown[i + 1] = sprite.frames.at(plays ? Playback(sprite.animations[*own.animation]).frame_at(ms) : *own.frame);
    }
    constexpr int band_rows = 64;
    Image picture(shrunk(map.size_in_pixels(tile), divisor));
    for (int y = 0; y < picture.h(); y += band_rows) {
        const Size size{picture.w(), std::min(band_rows, picture.h() - y)};
        Image band({size.w * divisor, size.h * divisor});
        draw_map_band(band, y * divisor, map, tile, shown);
        picture.paste(resized(band, size), {0, y});
    }
    return picture;
}

}  // namespace

int TileMap::animated_tiles() const {
    int most = 0;
    for (const MapTile& tile : tiles) most = std::max(most, tile.animation.value_or(0));
    return most;
}

Bytes property_bytes(const std::string& name, const PropertyValue& value) {
    const auto* const text = std::get_if<std::string>(&value);
    const auto* const real = std::get_if<double>(&value);
    const auto* const flag = std::get_if<bool>(&value);
    Bytes bytes = (text != nullptr ? 's' : real != nullptr ? 'f' : 'i') + name + '\0';
    if (text != nullptr) return bytes + *text + '\0';
    const std::int64_t number = real != nullptr   ? std::bit_cast<std::uint32_t>(static_cast<float>(*real))
                                : flag != nullptr ? static_cast<std::int64_t>(*flag)
                                                  : std::get<std::int64_t>(value);
    append_integer(bytes, static_cast<std::uint32_t>(number), 4, Endian::little);
    return bytes;
}

PropertyTable property_table(const TileMap& map) {
    PropertyTable table;
    std::map<Properties, int> indices;
    for (const auto& [owner, properties] : map.properties) {
        const auto [known, is_new] = indices.try_emplace(properties, count_of(table.lists));
        table.owners[owner] = known->second;
        if (!is_new) continue;
        table.lists.push_back({&properties, table.bytes});
        for (const auto& [name, value] : properties) table.bytes += count_of(property_bytes(name, value));
        ++table.bytes;
    }
    return table;
}

Sprite as_whole_picture(Sprite sprite, int divisor) {
    constexpr std::int64_t most_pixels = 1 << 26;
    if (!sprite.map) return sprite;
    const Size full = sprite.map->size_in_pixels(sprite.size());
    while (shrunk(full, divisor).area() > most_pixels) divisor *= 2;
    const Size size = shrunk(full, divisor);

    Animation longest{.entries = {{}}};
    const auto seconds = [](const Animation& each) {
        return static_cast<double>(total_steps(each.entries)) / each.rate.fps();
    };
    for (const Animation& animation : sprite.animations) {
        const bool fits = full.area() * count_of(animation.entries) <= most_pixels;
        if (animation.name != default_animation && fits &&
            (longest.entries.size() == 1 || seconds(animation) > seconds(longest)))
            longest = animation;
    }
    const Playback playback(longest);
    std::vector<std::uint32_t> starts;
    std::int64_t step = 0;
    for (Entry& entry : longest.entries) {
        entry.frame = count_of(starts);
        starts.push_back(static_cast<std::uint32_t>(playback.start_of(step)));
        step += entry.hold;
    }
    longest.name = default_animation;

    Sprite whole{.name = divisor == 1 ? sprite.name : fmt::format("{} at 1/{}", sprite.name, divisor),
                 .animations = {longest},
                 .origin = {.file = sprite.origin.file, .grid = {size}}};
    whole.kind = SpriteKind::tiles;
    whole.origin.frames.assign(starts.size(), {.file = sprite.origin.file, .size = size});
    whole.frames = Frames(count_of(starts), size, [tiles = std::move(sprite), starts, divisor](int index) {
        return Frame::of(map_picture(tiles, starts[index], divisor));
    });
    return whole;
}

}  // namespace celmill
