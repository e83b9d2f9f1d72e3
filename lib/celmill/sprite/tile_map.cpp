#include "celmill/sprite/tile_map.h"

#include <algorithm>

#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

Image map_picture(const Sprite& sprite, std::uint32_t ms) {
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
    Image picture(map.size_in_pixels(tile));
    for (const MapLayer& layer : map.layers) {
        for (int i = 0; i < count_of(layer.cells); ++i) {
            const Frame& frame = shown[layer.cells[i]];
            if (!frame.owner) continue;
            picture.draw(frame.pixels,
                         {layer.corner.x + i % layer.shape.w * tile.w, layer.corner.y + i / layer.shape.w * tile.h});
        }
    }
    return picture;
}

}  // namespace

int TileMap::animated_tiles() const {
    int most = 0;
    for (const MapTile& tile : tiles) most = std::max(most, tile.animation.value_or(0));
    return most;
}

Sprite as_whole_picture(Sprite sprite) {
    constexpr std::int64_t most_pixels = 1 << 26;
    if (!sprite.map) return sprite;
    const Size size = sprite.map->size_in_pixels(sprite.size());
    if (size.area() > most_pixels) return sprite;

    Animation longest{.entries = {{}}};
    const auto seconds = [](const Animation& each) {
        return static_cast<double>(total_steps(each.entries)) / each.rate.fps();
    };
    for (const Animation& animation : sprite.animations) {
        const bool fits = size.area() * count_of(animation.entries) <= most_pixels;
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

    Sprite whole{.name = sprite.name, .animations = {longest}, .origin = {.file = sprite.origin.file, .grid = {size}}};
    whole.origin.frames.assign(starts.size(), {.file = sprite.origin.file, .size = size});
    whole.frames = Frames(count_of(starts), size, [tiles = std::move(sprite), starts](int index) {
        return Frame::of(map_picture(tiles, starts[index]));
    });
    return whole;
}

}  // namespace celmill
