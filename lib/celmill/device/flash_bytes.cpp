// What a sprite takes in flash. The sizes are those of the runtime's structs with 32-bit pointers.
#include <algorithm>

#include "celmill/device/device_sprite.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/playback.h"
#include "celmill/sprite/sprite.h"
#include "celmill/sprite/tile_map.h"

namespace celmill {
namespace {

std::int64_t palette_bytes(const DeviceSprite& device) {
    constexpr std::int64_t indexed_struct = 20;
    if (!device.indexed) return 0;
    return indexed_struct + 4 * std::ssize(device.palette.colours) + 2 * std::ssize(device.indexed->stored);
}

std::int64_t event_bytes(const Sprite& sprite) {
    constexpr std::int64_t events_struct = 16;
    constexpr std::int64_t step_and_id = 6;
    const std::vector<std::string> names = event_names(sprite);
    std::int64_t row = 0;
    for (const std::string& name : names) row = std::max<std::int64_t>(row, std::ssize(name) + 1);
    std::int64_t bytes = row * std::ssize(names);
    for (const Animation& animation : sprite.animations) {
        if (!animation.events.empty()) bytes += events_struct + step_and_id * count_of(animation.cycle_events());
    }
    return bytes;
}

std::int64_t frame_geometry_bytes(const Sprite& sprite) {
    constexpr std::int64_t track_struct = 8;
    constexpr std::int64_t point_struct = 4;
    constexpr std::int64_t box_struct = 8;
    if (!has_frame_geometry(sprite)) return 0;
    const int pivots = count_of(pivot_track(sprite).values);
    std::int64_t bytes = pivots > 0 ? track_struct + point_struct * pivots : 0;
    for (const Track<Rect>& track : box_tracks(sprite)) bytes += track_struct + box_struct * count_of(track.values);
    return bytes;
}

std::int64_t font_bytes(const Font& font) {
    constexpr std::int64_t font_struct = 24;
    constexpr std::int64_t glyphs_struct = 8;
    return font_struct + glyphs_struct * std::ssize(font.runs()) + std::ssize(font.widths);
}

std::int64_t map_bytes(const TileMap& map) {
    constexpr std::int64_t map_struct = 24;
    constexpr std::int64_t layer_struct = 16;
    constexpr std::int64_t tile_struct = 6;
    constexpr std::int64_t object_struct = 10;
    constexpr std::int64_t pointer = 4;
    std::int64_t bytes = map_struct + tile_struct * std::ssize(map.tiles) + object_struct * std::ssize(map.objects) +
                         pointer * map.animated_tiles();
    for (const MapLayer& layer : map.layers) bytes += layer_struct + std::ssize(layer.cells) * map.cell_bytes();
    if (map.properties.empty()) return bytes;
    constexpr std::int64_t properties_struct = 12;
    constexpr std::int64_t owner_struct = 8;
    return bytes + properties_struct + owner_struct * std::ssize(map.properties) + property_table(map).bytes;
}

std::int64_t table_bytes(const Sprite& sprite) {
    constexpr std::int64_t sprite_struct = 20;
    constexpr std::int64_t anim_struct = 24;
    std::int64_t bytes = sprite_struct + event_bytes(sprite) + frame_geometry_bytes(sprite);
    if (sprite.font) bytes += font_bytes(*sprite.font);
    if (sprite.map) bytes += map_bytes(*sprite.map);
    for (const Animation& animation : sprite.animations)
        bytes += anim_struct + std::ssize(animation.entries) * (animation.has_holds() ? 4 : 2);
    return bytes;
}

}  // namespace

std::int64_t flash_bytes(const Sprite& sprite, const DeviceSprite& device) {
    return table_bytes(sprite) + palette_bytes(device) + static_cast<std::int64_t>(device.bytes());
}

std::int64_t plain_flash_bytes(const Sprite& sprite, const DeviceSprite& device) {
    return table_bytes(sprite) + palette_bytes(device) + static_cast<std::int64_t>(device.plain_bytes());
}

std::int64_t saved_bytes(const DeviceSprite& device) {
    // Equal frames of an indexed sprite are stored once, compressed or not.
    const std::size_t before = device.indexed && !device.indexed->stored.empty()
                                   ? (std::ranges::max(device.indexed->stored) + 1) * device.frame_bytes
                                   : device.plain_bytes();
    return static_cast<std::int64_t>(before - device.bytes());
}

}  // namespace celmill
