#include "celmill/load/map/tile_pictures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "celmill/base/maths.h"
#include "celmill/base/text.h"

namespace celmill::tmx {
namespace {

/// Tiled multiplies the tint with the pixel laid over white, so a soft edge comes out lighter.
Rgba tinted(Rgba pixel, Rgba tint) {
    if (tint == no_tint) return pixel;
    const auto channel = [&](int value, int by) {
        return divide_nearest((value * pixel.a + 255 * (255 - pixel.a)) * by, 255 * 255);
    };
    const int alpha = divide_nearest(pixel.a * tint.a, 255);
    if (alpha == 0) return {};
    return rgba(channel(pixel.r, tint.r), channel(pixel.g, tint.g), channel(pixel.b, tint.b), alpha);
}

/// None if the sheet has no such tile.
std::optional<Rect> place_in_sheet(const Tileset& tileset, Size sheet, int tile) {
    const Size pitch{tileset.tile.w + tileset.spacing, tileset.tile.h + tileset.spacing};
    const auto fitting = [&](int length, int step) { return (length - tileset.margin + tileset.spacing) / step; };
    const int columns = fitting(sheet.w, pitch.w);
    const int stated_columns = fitting(tileset.sheet_width, pitch.w);
    // Tiled then asks whether to renumber the tiles.
    if (stated_columns > 0 && stated_columns != columns && tile >= std::min(columns, stated_columns)) {
        fail(Rule::bad_map,
             fmt::format("the picture of '{}' had {} of tiles and now has {}, so its tiles are numbered otherwise",
                         tileset.name, plural(stated_columns, "column"), columns),
             "open the map in Tiled, let it adjust the tiles, and save the map and the tileset");
    }
    if (columns <= 0 || tile / columns >= fitting(sheet.h, pitch.h)) return std::nullopt;
    return Rect::at({tileset.margin + tile % columns * pitch.w, tileset.margin + tile / columns * pitch.h},
                    tileset.tile);
}

/// `box`, shrunk about its middle to the shape of `tile`.
Placement with_shape_of(Size tile, Placement box) {
    const double scale = std::min(box.w / tile.w, box.h / tile.h);
    box.left += (box.w - tile.w * scale) / 2;
    box.top += (box.h - tile.h * scale) / 2;
    box.w = tile.w * scale;
    box.h = tile.h * scale;
    return box;
}

const Tile& stated_tile(const Tileset& tileset, int tile) {
    static const Tile plain;
    const auto found = tileset.tiles.find(tile);
    return found == tileset.tiles.end() ? plain : found->second;
}

double hard_light(double below, double top) {
    return top <= 0.5 ? 2 * below * top : 1 - 2 * (1 - below) * (1 - top);
}

double soft_light(double below, double top) {
    const double lightest = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : std::sqrt(below);
    return below + (2 * top - 1) * (top <= 0.5 ? below * (1 - below) : lightest - below);
}

double color_dodge(double below, double top) {
    return below == 0 ? 0 : below >= 1 - top ? 1 : below / (1 - top);
}

struct BlendMode {
    std::string_view name;
    double (*mix)(double below, double top) = nullptr;  ///< of one channel, from 0 to 1, as in SVG
};

constexpr std::array blend_modes{
    BlendMode{"normal"},
    BlendMode{"add", [](double below, double top) { return below + top; }},
    BlendMode{"multiply", [](double below, double top) { return below * top; }},
    BlendMode{"screen", [](double below, double top) { return below + top - below * top; }},
    BlendMode{"overlay", [](double base, double over) { return hard_light(over, base); }},
    BlendMode{"darken", [](double below, double top) { return std::min(below, top); }},
    BlendMode{"lighten", [](double below, double top) { return std::max(below, top); }},
    BlendMode{"color-dodge", color_dodge},
    BlendMode{"color-burn", [](double below, double top) { return 1 - color_dodge(1 - below, 1 - top); }},
    BlendMode{"hard-light", hard_light},
    BlendMode{"soft-light", soft_light},
    BlendMode{"difference", [](double below, double top) { return std::abs(below - top); }},
    BlendMode{"exclusion", [](double below, double top) { return below + top - 2 * below * top; }},
};

Rgba mixed_over(Rgba top, Rgba below, const BlendMode& mode) {
    if (top.a == 0) return below;
    const double both = top.a * below.a / 255.0;
    const double alpha = top.a + below.a - both;
    const auto channel = [&](int over, int under) {
        const double sum =
            (top.a - both) * over + (below.a - both) * under + both * 255 * mode.mix(under / 255.0, over / 255.0);
        return static_cast<int>(std::lround(std::min(sum / alpha, 255.0)));
    };
    return rgba(channel(top.r, below.r), channel(top.g, below.g), channel(top.b, below.b),
                static_cast<int>(std::lround(alpha)));
}

/// One piece of a cell, at some moment.
struct PlayingTile {
    std::span<const TileFrame> frames;
    Piece piece;
    std::size_t at = 0;
    int shown_ms = 0;

    bool has_stopped() const { return frames[at].ms == 0; }
    bool is_at_start() const { return (at == 0 && shown_ms == 0) || frames.size() == 1; }

    void advance(int ms) {
        if (has_stopped()) return;
        shown_ms += ms;
        if (shown_ms < frames[at].ms) return;
        at = (at + 1) % frames.size();
        shown_ms = 0;
    }
};

Frame blended(std::span<const PlayingTile> stack, Size cell, bool only_under_top) {
    Image image(cell);
    Image own;
    for (const PlayingTile& tile : std::views::reverse(stack)) {
        const TileFrame& shown = tile.frames[tile.at];
        own = Image(cell);
        own.paste(shown.frame.pixels, {tile.piece.at.x + shown.at.x, tile.piece.at.y + shown.at.y});
        for (Rgba& pixel : own.pixels())
            pixel.a = static_cast<std::uint8_t>(divide_nearest(pixel.a * tile.piece.alpha, 255));
        if (tile.piece.mode == 0) {
            image.draw(own, {});
        } else {
            std::ranges::transform(own.pixels(), image.pixels(), image.pixels().begin(), [&](Rgba top, Rgba below) {
                return mixed_over(top, below, blend_modes[tile.piece.mode]);
            });
        }
    }
    std::ranges::transform(own.pixels(), image.pixels(), image.pixels().begin(), [&](Rgba top, Rgba pixel) {
        return pixel.a == 0 || (only_under_top && top.a == 0) ? Rgba{} : pixel;
    });
    return Frame::of(std::move(image));
}

}  // namespace

TileLook TileLook::of(std::vector<TileFrame> frames) {
    TileLook look{std::move(frames)};
    for (const TileFrame& each : look.frames)
        look.bounds = enclosing(look.bounds, Rect::at(each.at, each.frame.pixels.size()));
    for (const TileFrame& each : look.frames) {
        look.is_opaque &= each.frame.pixels.size() == look.bounds.size();
        for (int y = 0; y < each.frame.pixels.h(); ++y) {
            for (const Rgba pixel : each.frame.pixels.row(y)) {
                look.is_opaque &= pixel.a == 255;
                look.is_translucent |= pixel.a != 255 && pixel.a != 0;
            }
        }
    }
    return look;
}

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

void TilePictures::count_made(std::int64_t count, Size size) {
    // However small, each costs as much memory as this many pixels.
    constexpr std::int64_t least_pixels = 64;
    made_pixels_ += count * std::max(size.area(), least_pixels);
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
    used_pictures_.insert(index);
    return file->first_frame();
}

std::vector<Rgba> TilePictures::palette() const {
    for (const int index : used_pictures_) {
        PictureFile& file = *cut_.pictures[index];
        std::vector<Rgba> colours = file.open()->clip.palette;
        if (const std::optional<Rgba> key = file.options().key_color) std::ranges::replace(colours, *key, Rgba{});
        if (!colours.empty()) return colours;
    }
    return {};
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
    return {.frame = whole.part(*rect), .origin = {cut_.pictures[*index]->file().path, rect, map_.tile}};
}

/// Each pixel takes the one under its middle, as in Tiled with no smoothing.
TileFrame TilePictures::placed(TileFrame tile, std::uint32_t cell, const Placement& placement, Rgba tint) {
    // A middle that lies on an edge belongs to the pixel before that.
    constexpr double middle = 0.5 - 1.0 / 65536;
    const bool is_on_its_side = (cell & flip_diagonal) != 0;
    const double w = is_on_its_side ? placement.h : placement.w;
    const double h = is_on_its_side ? placement.w : placement.h;
    const double left = placement.left;
    const double top = placement.top + placement.h - h;
    const double sine = maths::sin_degrees(placement.degrees);
    const double cosine = maths::cos_degrees(placement.degrees);
    const auto pixels_along = [&](double anchor, double by_x, double by_y) {
        const double corner = anchor + left * by_x + top * by_y;
        const auto [low, high] = std::minmax({0.0, w * by_x, h * by_y, w * by_x + h * by_y});
        constexpr double far = 4 * limits::image_side;
        const double first = std::clamp(std::floor(corner + low), -far, far);
        return std::pair{static_cast<int>(first),
                         static_cast<int>(std::clamp(std::ceil(corner + high) - first, 1.0, far))};
    };
    const auto [first_x, columns] = pixels_along(placement.x, cosine, -sine);
    const auto [first_y, rows] = pixels_along(placement.y, sine, cosine);
    count_made(1, {columns, rows});
    const ImageView source = tile.frame.pixels;
    Image image({columns, rows});
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            const double across = first_x + x + middle - placement.x;
            const double down = first_y + y + middle - placement.y;
            double u = (across * cosine + down * sine - left) / w;
            double v = (down * cosine - across * sine - top) / h;
            if ((cell & flip_x) != 0) u = 1 - u;
            if ((cell & flip_y) != 0) v = 1 - v;
            if (is_on_its_side) std::swap(u, v);
            if (u >= 0 && u < 1 && v >= 0 && v < 1)
                image.at(x, y) =
                    tinted(source.at(static_cast<int>(u * source.w()), static_cast<int>(v * source.h())), tint);
        }
    }
    tile.frame = Frame::of(std::move(image));
    tile.at = {first_x, first_y};
    return tile;
}

const TileLook& TilePictures::look_of(std::uint32_t cell, Rgba tint) {
    const auto id = static_cast<int>(cell & id_bits);
    const Tileset& tileset = tileset_of(id);
    const Size own = cut_tile(tileset, id - tileset.first_id).frame.pixels.size();
    const Size size = tileset.fills_cells ? map_.tile : own;
    // A tile stands on the bottom left corner of its cell.
    Placement box{.top = 1.0 * map_.tile.h - size.h, .w = 1.0 * size.w, .h = 1.0 * size.h};
    const Placement drawn = tileset.keeps_shape ? with_shape_of(own, box) : box;
    box.left += tileset.offset.x * drawn.w / own.w;
    box.top += tileset.offset.y * drawn.h / own.h;
    return look_of(cell, box, tint);
}

const TileLook& TilePictures::look_of(std::uint32_t cell, Placement placement, Rgba tint) {
    const auto& [x, y, left, top, w, h, degrees] = placement;
    const std::tuple key{cell, tint.bits(), std::array{x, y, left, top, w, h, degrees}};
    if (const auto known = tiles_.find(key); known != tiles_.end()) return known->second;
    const auto id = static_cast<int>(cell & id_bits);
    const Tileset& tileset = tileset_of(id);
    std::vector<TimedTile> animation = stated_tile(tileset, id - tileset.first_id).animation;
    if (animation.empty()) animation.push_back({id - tileset.first_id});
    std::vector<TileFrame> frames;
    for (const auto [tile, ms] : animation) {
        TileFrame cut = cut_tile(tileset, tile);
        const Size size = cut.frame.pixels.size();
        if (placement.w == 0) placement.w = size.w;
        if (placement.h == 0) placement.h = size.h;
        cut.ms = animation.size() > 1 ? ms : 0;
        frames.push_back(
            placed(std::move(cut), cell, tileset.keeps_shape ? with_shape_of(size, placement) : placement, tint));
    }
    return tiles_[key] = TileLook::of(std::move(frames));
}

const TileLook& TilePictures::look_of(const Layer& layer) {
    if (const auto known = images_.find(&layer); known != images_.end()) return known->second;
    const std::optional<int> index = layer.image->picture;
    const Frame whole = index ? picture(*index) : Frame::of(Image({1, 1}, no_tint));
    const Size size = index ? whole.pixels.size() : map_.tile;
    const TileFrame frame{.frame = whole, .origin = {index ? cut_.pictures[*index]->file().path : "", {}, map_.tile}};
    return images_[&layer] = TileLook::of({placed(frame, 0, {.w = 1.0 * size.w, .h = 1.0 * size.h}, layer.tint)});
}

int blend_mode(std::string_view name) {
    const auto mode = static_cast<int>(std::ranges::find(blend_modes, name, &BlendMode::name) - blend_modes.begin());
    if (mode == count_of(blend_modes))
        fail_cannot_draw(fmt::format("the blend mode '{}'", name), "make it Normal in Tiled, or hide its layer");
    return mode;
}

TileLook blend_pieces(std::span<const Piece> pieces, Size cell, bool only_under_top, TilePictures& pictures) {
    std::vector<PlayingTile> playing;
    for (const Piece& piece : pieces) playing.push_back({piece.look->frames, piece});
    std::vector<TileFrame> frames;
    while (count_of(frames) < most_repeated_entries) {
        pictures.count_made(count_of(playing), cell);
        int ms = 0;
        for (const PlayingTile& tile : playing) {
            const int left = tile.frames[tile.at].ms - tile.shown_ms;
            if (!tile.has_stopped() && (ms == 0 || left < ms)) ms = left;
        }
        frames.push_back({blended(playing, cell, only_under_top), {}, ms, playing[0].frames[playing[0].at].origin});
        for (PlayingTile& tile : playing) tile.advance(ms);
        if (ms != 0 && !std::ranges::all_of(playing, &PlayingTile::is_at_start)) continue;
        const auto is_first = [&](const TileFrame& each) {
            return same_pixels(each.frame.pixels, frames[0].frame.pixels);
        };
        if (std::ranges::all_of(frames, is_first)) {
            frames.resize(1);
            frames[0].ms = 0;
        }
        return TileLook::of(std::move(frames));
    }
    fail_cannot_draw("animated tiles that overlap or show through each other, and do not repeat together",
                     "make their animations loops of one length, or make the upper tile opaque");
}

}  // namespace celmill::tmx
