#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <tuple>
#include <unordered_map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/load/map/tile_pictures.h"
#include "celmill/load/steps.h"
#include "celmill/sprite/tile_map.h"

namespace celmill {
namespace {

/// Rounded as Tiled does.
int alpha_of(double opacity) {
    return static_cast<int>(256 * opacity) * 255 / 256;
}

int alpha_of(const tmx::Layer& layer) {
    return layer.is_shown ? alpha_of(layer.opacity) : 0;
}

/// The cells of a grid that `pixels` touch.
Rect cells_under(Rect pixels, Size cell) {
    const auto cell_of = [](int pixel, int side) { return pixel / side - (pixel % side < 0 ? 1 : 0); };
    const Point first{cell_of(pixels.x, cell.w), cell_of(pixels.y, cell.h)};
    return Rect::at(
        first, {cell_of(pixels.right() - 1, cell.w) + 1 - first.x, cell_of(pixels.bottom() - 1, cell.h) + 1 - first.y});
}

/// Cuts what each layer draws along that layer's grid, whatever its size and place, since a device draws only cells.
class LayerCutter {
public:
    /// What one layer draws in a cell. Cells with the same pieces share one.
    struct Stack {
        tmx::Piece top;
        Stack* rest = nullptr;
        std::optional<tmx::TileLook> look;
    };

    LayerCutter(const tmx::Map& map, tmx::TilePictures& pictures) : map_(map), pictures_(pictures) {}

    /// Has a cell wherever the layer has a tile or draws a pixel.
    tmx::Cells<Stack*> cut(const tmx::Layer& layer) {
        Rect area = layer.cells.area;
        for_each_piece(layer, [&](const tmx::Piece& piece) {
            const Rect covered = cells_under(bounds_of(piece), map_.tile);
            tmx::check_count(pieces_ += covered.size().area(), 4 * tmx::most_cells, "pieces of tiles in its cells");
            area = enclosing(area, covered);
        });
        tmx::check_count(cells_ += area.size().area(), 2 * tmx::most_cells, "cells that its layers draw in");
        tmx::Cells<Stack*> stacks(area);
        for_each_piece(layer, [&](const tmx::Piece& piece) {
            tmx::for_each_cell(cells_under(bounds_of(piece), map_.tile), [&](Point cell) {
                tmx::Piece part = piece;
                part.at = {piece.at.x - cell.x * map_.tile.w, piece.at.y - cell.y * map_.tile.h};
                stacks[cell] = stacked(part, stacks[cell]);
            });
        });
        return stacks;
    }

    const tmx::TileLook& look_of(Stack& stack) {
        if (!stack.look) {
            std::vector<tmx::Piece> pieces;
            for (const Stack* each = &stack; each != nullptr; each = each->rest) pieces.push_back(each->top);
            stack.look = tmx::blend_pieces(pieces, map_.tile, false, pictures_);
        }
        return *stack.look;
    }

    /// Whether nothing shows through `piece` anywhere in its cell.
    bool hides_cell(const tmx::Piece& piece) const {
        return piece.alpha == 255 && piece.mode == 0 && piece.look->is_opaque &&
               bounds_of(piece).contains(Rect::at({}, map_.tile));
    }

private:
    using Visit = std::function<void(const tmx::Piece&)>;

    static Rect bounds_of(const tmx::Piece& piece) {
        const Rect own = piece.look->bounds;
        return {piece.at.x + own.x, piece.at.y + own.y, own.w, own.h};
    }

    Stack* stacked(const tmx::Piece& top, Stack* rest) {
        if (hides_cell(top)) rest = nullptr;
        const auto [known, is_new] = stacks_.try_emplace({top, rest}, Stack{top, rest});
        if (is_new) pictures_.count_made(1, {});
        return &known->second;
    }

    /// In the order of drawing, and placed from the corner of the layer's grid.
    void for_each_piece(const tmx::Layer& layer, const Visit& visit) {
        const int alpha = alpha_of(layer);
        if (alpha == 0) return;
        if (layer.image) for_each_repeat(layer, visit);
        for (const tmx::Object& object : layer.objects) {
            tmx::Placement rest = object.placement;
            const Point at{static_cast<int>(std::floor(rest.x)), static_cast<int>(std::floor(rest.y))};
            rest.x -= at.x;
            rest.y -= at.y;
            visit({&pictures_.look_of(object.cell, rest, layer.tint),
                   {at.x - layer.offset.x, at.y - layer.offset.y},
                   alpha_of(layer.opacity * object.opacity)});
        }
        std::unordered_map<std::uint32_t, const tmx::TileLook*> looks;
        const Rect area = layer.cells.area;
        tmx::for_each_cell(area, [&](Point place) {
            if (map_.draws_leftwards) place.x = area.x + area.right() - 1 - place.x;
            if (map_.draws_upwards) place.y = area.y + area.bottom() - 1 - place.y;
            const std::uint32_t cell = layer.cells.at(place);
            if ((cell & tmx::id_bits) == 0) return;
            const tmx::TileLook*& look = looks[cell];
            if (look == nullptr) look = &pictures_.look_of(cell, layer.tint);
            visit({look, {place.x * map_.tile.w, place.y * map_.tile.h}, alpha});
        });
    }

    void for_each_repeat(const tmx::Layer& layer, const Visit& visit) {
        const tmx::TileLook& look = pictures_.look_of(layer);
        const Size size = look.bounds.size();
        const Rect all = cells_under(
            {-layer.offset.x, -layer.offset.y, map_.shape.w * map_.tile.w, map_.shape.h * map_.tile.h}, size);
        const bool in_x = layer.image->repeats_in_x;
        const bool in_y = layer.image->repeats_in_y;
        tmx::for_each_cell({in_x ? all.x : 0, in_y ? all.y : 0, in_x ? all.w : 1, in_y ? all.h : 1},
                           [&](Point copy) { visit({&look, {copy.x * size.w, copy.y * size.h}, alpha_of(layer)}); });
    }

    const tmx::Map& map_;
    tmx::TilePictures& pictures_;
    std::map<std::pair<tmx::Piece, Stack*>, Stack> stacks_;
    std::int64_t pieces_ = 0;
    std::int64_t cells_ = 0;
};

class MapLoader {
public:
    MapLoader(const SpritePlan& plan, Sprite& sprite)
        : stated_(*std::get<MapCut>(plan.cut).map),
          pictures_(std::get<MapCut>(plan.cut), plan.settings->read.open.max_pixels),
          cutter_(stated_, pictures_),
          sprite_(sprite) {}

    TileMap load() {
        map_.shape = stated_.shape;
        sprite_.animations.emplace_back();
        for (const tmx::Layer& layer : stated_.layers) add_layer(layer);
        tmx::add_game_data(stated_.data, map_);
        if (frames_.empty()) {
            pictures_.count_made(1, stated_.tile);
            frame_of({.frame = Frame::of(Image(stated_.tile)), .origin = {.size = stated_.tile}});
        }
        sprite_.animations[0].entries = entries_of(frame_range(0, count_of(frames_) - 1));
        sprite_.frames = Frames(std::move(frames_));
        sprite_.origin.palette = pictures_.palette();
        return std::move(map_);
    }

private:
    struct CutLayer {
        Point offset;
        int mode = 0;
        tmx::Cells<LayerCutter::Stack*> stacks;
    };

    int frame_of(const tmx::TileFrame& made) {
        std::vector<int>& alike = frames_by_digest_[digest(made.frame.pixels)];
        for (const int frame : alike) {
            if (same_pixels(frames_[frame].pixels, made.frame.pixels)) return frame;
        }
        alike.push_back(count_of(frames_));
        frames_.push_back(made.frame);
        sprite_.origin.frames.push_back(made.origin);
        if (made.origin.file.empty()) sprite_.origin.frames.back().file = sprite_.origin.file;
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

    /// The cell of the tile `id` when it shows `made`. Tiles that look alike share one.
    std::uint16_t cell_showing(std::uint32_t id, std::span<const tmx::TileFrame> made) {
        if (made.size() == 1 && is_blank(made[0].frame.pixels)) made = {};
        if (id == 0 && made.empty()) return 0;
        std::vector<int> frames;
        std::vector<int> times;
        for (const tmx::TileFrame& each : made) {
            frames.push_back(frame_of(each));
            times.push_back(each.ms);
        }
        std::uint16_t& cell = cells_by_frames_[{id, frames, times}];
        if (cell != 0) return cell;
        tmx::check_count(count_of(map_.tiles) + 1, UINT16_MAX, "different tiles");
        tmx::check_count(id, UINT16_MAX, "tile ids");
        MapTile tile{.id = static_cast<int>(id),
                     .class_id = id == 0 ? 0 : tmx::class_id_in(map_, pictures_.class_of(id)),
                     .is_opaque = !made.empty()};
        for (const tmx::TileFrame& each : made) tile.is_opaque &= is_all_opaque(each.frame.pixels);
        if (!frames.empty()) tile.frame = frames[0];
        if (frames.size() > 1) tile.animation = add_animation(tile.id, frames, made);
        tmx::check_count(count_of(frames_) + count_of(sprite_.animations), UINT16_MAX, "frames and animations");
        map_.tiles.push_back(tile);
        cell = static_cast<std::uint16_t>(map_.tiles.size());
        return cell;
    }

    /// What the newest layer draws in a cell, and what shows through that. A device cannot blend, so this is done here.
    std::vector<tmx::Piece> pieces_at(Point place) {
        const CutLayer& top = cut_layers_.back();
        if (top.stacks.at(place) == nullptr) return {};
        const tmx::TileLook& own = cutter_.look_of(*top.stacks.at(place));
        if (!own.is_translucent && top.mode == 0) return {{&own}};
        const Size tile = stated_.tile;
        std::vector<tmx::Piece> pieces;
        for (const CutLayer& layer : std::views::reverse(cut_layers_)) {
            const Point corner{top.offset.x - layer.offset.x + place.x * tile.w,
                               top.offset.y - layer.offset.y + place.y * tile.h};
            tmx::for_each_cell(cells_under(Rect::at(corner, tile), tile), [&](Point cell) {
                if (LayerCutter::Stack* const stack = layer.stacks.at(cell)) {
                    pieces.push_back({.look = &cutter_.look_of(*stack),
                                      .at = {cell.x * tile.w - corner.x, cell.y * tile.h - corner.y},
                                      .mode = layer.mode});
                }
            });
            if (cutter_.hides_cell(pieces.back())) break;
        }
        return pieces;
    }

    std::uint16_t cell_for(std::uint32_t id, const std::vector<tmx::Piece>& pieces) {
        if (pieces.empty()) return cell_showing(id, {});
        const auto [known, is_new] = cells_by_pieces_.try_emplace({id, pieces});
        if (!is_new) return known->second;
        known->second = pieces.size() == 1
                            ? cell_showing(id, pieces[0].look->frames)
                            : cell_showing(id, tmx::blend_pieces(pieces, stated_.tile, true, pictures_).frames);
        return known->second;
    }

    void add_layer(const tmx::Layer& stated) {
        const bool is_shown = alpha_of(stated) > 0;
        cut_layers_.push_back({stated.offset, is_shown ? tmx::blend_mode(stated.mode) : 0, cutter_.cut(stated)});
        tmx::Cells<std::uint16_t> cells(cut_layers_.back().stacks.area);
        Rect used;
        tmx::for_each_cell(cells.area, [&](Point place) {
            cells[place] = cell_for(stated.cells.at(place) & tmx::id_bits, pieces_at(place));
            if (cells[place] != 0) used = enclosing(used, Rect::at(place, {1, 1}));
        });
        MapLayer layer{.name = stated.name,
                       .corner = {stated.offset.x + used.x * stated_.tile.w, stated.offset.y + used.y * stated_.tile.h},
                       .shape = used.size(),
                       .is_shown = is_shown};
        tmx::for_each_cell(used, [&](Point place) { layer.cells.push_back(cells[place]); });
        map_.layers.push_back(std::move(layer));
    }

    const tmx::Map& stated_;
    tmx::TilePictures pictures_;
    LayerCutter cutter_;
    Sprite& sprite_;
    TileMap map_;
    std::vector<Frame> frames_;
    std::unordered_map<std::uint64_t, std::vector<int>> frames_by_digest_;
    std::vector<CutLayer> cut_layers_;
    std::map<std::pair<std::uint32_t, std::vector<tmx::Piece>>, std::uint16_t> cells_by_pieces_;
    std::map<std::tuple<std::uint32_t, std::vector<int>, std::vector<int>>, std::uint16_t> cells_by_frames_;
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

}  // namespace

Sprite load_map(const SpritePlan& plan, Workers& workers, Diagnostics& diagnostics) {
    const tmx::Map& stated = *std::get<MapCut>(plan.cut).map;
    check_map_size(stated.shape, stated.tile);
    append(diagnostics, stated.losses);
    append(diagnostics, stated.data.losses);
    append(diagnostics, settings_ignored_in_a_map(*plan.settings));

    Sprite sprite{.name = plan.name, .kind = SpriteKind::tiles, .origin = plan.origin};
    sprite.origin.grid.cell = stated.tile;
    TileMap map = MapLoader(plan, sprite).load();
    const ReadOptions& options = plan.settings->read;
    sprite.resampling = options.resampling;
    scale_frames(sprite, {.open = {.max_pixels = options.open.max_pixels}, .scale = options.scale});
    sprite.frames = sprite.frames.held(workers);
    check_map_size(map.shape, sprite.size());
    scale_places(map, stated.tile, sprite.size());
    sprite.map = std::make_shared<const TileMap>(std::move(map));
    add_keys(sprite, options);
    return sprite;
}

}  // namespace celmill
