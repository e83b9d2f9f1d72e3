#include "celmill/source/map/load_map.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/source/load/reshape.h"
#include "celmill/source/map/blend_tiles.h"
#include "celmill/sprite/tile_map.h"

namespace celmill {
namespace {

class MapLoader {
public:
    MapLoader(const SpritePlan& plan, Sprite& sprite)
        : stated_(*std::get<MapCut>(plan.cut).map),
          pictures_(std::get<MapCut>(plan.cut), plan.options.open.max_pixels),
          sprite_(sprite) {}

    TileMap load() {
        map_.shape = stated_.shape;
        sprite_.animations.emplace_back();
        for (int layer = 0; layer < count_of(stated_.layers); ++layer) add_layer(layer);
        tmx::add_game_data(stated_.data, map_);
        if (frames_.empty()) {
            pictures_.count_made(1);
            frame_of({.frame = Frame::of(Image(stated_.tile)), .origin = {sprite_.origin.file, {}, stated_.tile}});
        }
        sprite_.animations[0].entries = entries_of(frame_range(0, count_of(frames_) - 1));
        sprite_.frames = Frames(std::move(frames_));
        return std::move(map_);
    }

private:
    using Stack = std::vector<tmx::LayerTile>;

    /// Rounded as Tiled does.
    static int alpha_of(const tmx::Layer& layer) {
        return layer.is_shown ? static_cast<int>(256 * layer.opacity) * 255 / 256 : 0;
    }

    int frame_of(const tmx::TileFrame& made) {
        std::vector<int>& alike = frames_by_digest_[digest(made.frame.pixels)];
        for (const int frame : alike) {
            if (same_pixels(frames_[frame].pixels, made.frame.pixels)) return frame;
        }
        alike.push_back(count_of(frames_));
        frames_.push_back(made.frame);
        sprite_.origin.frames.push_back(made.origin);
        return alike.back();
    }

    int add_animation(int id, std::span<const int> frames, std::span<const tmx::TileFrame> made) {
        std::vector<Delay> delays;
        for (const tmx::TileFrame& each : made) delays.push_back(each.ms > 0 ? Delay{each.ms, 1000} : delays.back());
        Animation animation = timed_animation(frames, delays);
        animation.name = unused_name(fmt::format("tile {}", id), animation_names_);
        animation.mode = made.back().ms == 0 ? Mode::once : Mode::loop;
        validate(animation, count_of(frames_));
        sprite_.animations.push_back(std::move(animation));
        return count_of(sprite_.animations) - 1;
    }

    void add_pictures(MapTile& tile, std::span<const tmx::TileFrame> made) {
        if (std::ranges::all_of(made, [](const tmx::TileFrame& each) { return is_blank(each.frame.pixels); })) return;
        std::vector<int> frames;
        tile.is_opaque = true;
        for (const tmx::TileFrame& each : made) {
            frames.push_back(frame_of(each));
            tile.is_opaque &= is_all_opaque(each.frame.pixels);
        }
        tile.frame = frames[0];
        if (std::ranges::count(frames, frames[0]) < count_of(frames))
            tile.animation = add_animation(tile.id, frames, made);
        tmx::check_count(count_of(frames_) + count_of(sprite_.animations), UINT16_MAX, "frames and animations");
    }

    /// The tile in that cell of a layer, and those that show through it.
    Stack stack_at(int top, std::size_t place) {
        const tmx::Layer& layer = stated_.layers[top];
        const std::uint32_t cell = layer.cells[place];
        if (alpha_of(layer) == 0) return {{cell & tmx::id_bits, 0}};
        Stack stack{{cell, alpha_of(layer)}};
        if (stack[0].alpha == 255 && !pictures_.look_of(cell).is_translucent) return stack;
        for (int index = top - 1; index >= 0; --index) {
            const tmx::Layer& below = stated_.layers[index];
            if (alpha_of(below) == 0) continue;
            if (below.offset != layer.offset) {
                tmx::fail_cannot_draw(
                    fmt::format("'{}' showing through '{}', which has another offset", below.name, layer.name),
                    "give them one offset, or make the upper layer and its tiles opaque");
            }
            if ((below.cells[place] & tmx::id_bits) == 0) continue;
            stack.push_back({below.cells[place], alpha_of(below)});
            if (stack.back().alpha == 255 && pictures_.look_of(stack.back().cell).is_opaque) break;
        }
        return stack;
    }

    std::uint16_t cell_for(const Stack& stack) {
        const auto [known, is_new] = cells_.try_emplace(stack, static_cast<std::uint16_t>(map_.tiles.size() + 1));
        if (!is_new) return known->second;
        tmx::check_count(count_of(map_.tiles) + 1, UINT16_MAX, "different tiles");
        const std::uint32_t id = stack[0].cell & tmx::id_bits;
        tmx::check_count(id, UINT16_MAX, "tile ids");
        MapTile tile{.id = static_cast<int>(id), .class_id = tmx::class_id_in(map_, pictures_.class_of(id))};
        if (stack[0].alpha > 0) add_pictures(tile, tmx::blend_tiles(stack, pictures_));
        map_.tiles.push_back(tile);
        return known->second;
    }

    void add_layer(int index) {
        const tmx::Layer& stated = stated_.layers[index];
        const int columns = stated_.shape.w;
        Rect used;
        for (int place = 0; place < count_of(stated.cells); ++place) {
            if ((stated.cells[place] & tmx::id_bits) != 0)
                used = enclosing(used, Rect{place % columns, place / columns, 1, 1});
        }
        MapLayer layer{.name = stated.name,
                       .corner = {stated.offset.x + used.x * stated_.tile.w, stated.offset.y + used.y * stated_.tile.h},
                       .shape = used.size(),
                       .is_shown = alpha_of(stated) > 0};
        for (int y = used.y; y < used.bottom(); ++y) {
            for (int x = used.x; x < used.right(); ++x) {
                const std::size_t place = static_cast<std::size_t>(y) * columns + x;
                layer.cells.push_back((stated.cells[place] & tmx::id_bits) == 0 ? 0 : cell_for(stack_at(index, place)));
            }
        }
        map_.layers.push_back(std::move(layer));
    }

    const tmx::Map& stated_;
    tmx::TilePictures pictures_;
    Sprite& sprite_;
    TileMap map_;
    std::vector<Frame> frames_;
    std::unordered_map<std::uint64_t, std::vector<int>> frames_by_digest_;
    std::map<Stack, std::uint16_t> cells_;
    std::map<std::string, int> animation_names_;
};

void check_map_size(Size shape, Size tile) {
    const std::int64_t longest_side = std::max(std::int64_t{shape.w} * tile.w, std::int64_t{shape.h} * tile.h);
    if (longest_side <= limits::image_side) return;
    fail(Rule::limit,
         fmt::format("a side of the map is {} pixels, over the limit of {}", longest_side, limits::image_side),
         "split it");
}

/// Keeps the places on the map in step with its tiles.
void scale_places(TileMap& map, Size before, Size after) {
    const auto scaled = [&](Point point) {
        const auto along = [](std::int64_t value, int to, int from) {
            return static_cast<int>(std::clamp<std::int64_t>(value * to / from, -INT16_MAX, INT16_MAX));
        };
        return Point{along(point.x, after.w, before.w), along(point.y, after.h, before.h)};
    };
    for (MapLayer& layer : map.layers) layer.corner = scaled(layer.corner);
    for (MapObject& object : map.objects) {
        const Point size = scaled({object.rect.w, object.rect.h});
        object.rect = Rect::at(scaled(object.rect.origin()), {std::max(size.x, 1), std::max(size.y, 1)});
    }
}

/// A project's settings reach its maps too, and most would pull the tiles apart.
void note_settings_not_for_maps(const ReadOptions& options, Diagnostics& diagnostics) {
    const ArtSettings& stated = options.overrides;
    const auto settings = std::to_array<std::pair<bool, std::string_view>>({
        {stated.cell || stated.cut, "cell"},
        {options.open.region.has_value(), "region"},
        {options.crop, "crop"},
        {options.fit.has_value(), "fit"},
        {options.turn != Turn::none, "rotate"},
        {options.flip != Flip::none, "flip"},
        {options.canvas.has_value(), "canvas"},
        {options.background.has_value(), "background"},
        {stated.fps.has_value(), "fps"},
        {stated.mode.has_value(), "mode"},
        {stated.frames.has_value(), "frames"},
        {stated.pivot.has_value(), "pivot"},
    });
    for (const auto& [is_set, name] : settings) {
        if (!is_set) continue;
        diagnostics.push_back(note(Rule::ignored_setting, fmt::format("--{} changes nothing in a map", name),
                                   "change the map in Tiled; --scale resizes it"));
    }
}

}  // namespace

Sprite load_map(const SpritePlan& plan, Workers& workers, Diagnostics& diagnostics) {
    const tmx::Map& stated = *std::get<MapCut>(plan.cut).map;
    check_map_size(stated.shape, stated.tile);
    append(diagnostics, stated.losses);
    append(diagnostics, stated.data.losses);
    note_settings_not_for_maps(plan.options, diagnostics);

    Sprite sprite{.name = plan.name, .kind = SpriteKind::tiles, .origin = plan.origin};
    sprite.origin.grid.cell = stated.tile;
    TileMap map = MapLoader(plan, sprite).load();
    sprite.resampling = plan.options.resampling;
    reshape(sprite, {},
            {.open = {.max_pixels = plan.options.open.max_pixels},
             .scale = plan.options.scale,
             .resampling = sprite.resampling},
            workers);
    sprite.frames = sprite.frames.held(workers);
    check_map_size(map.shape, sprite.size());
    scale_places(map, stated.tile, sprite.size());
    sprite.map = std::make_shared<const TileMap>(std::move(map));
    return sprite;
}

}  // namespace celmill
