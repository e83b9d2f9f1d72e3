#include "celmill/source/aseprite/aseprite.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "celmill/image/deflate.h"
#include "celmill/source/aseprite/blend.h"
#include "celmill/source/aseprite/document.h"

namespace celmill {
namespace aseprite {
namespace {

/// Which layers are drawn. A pattern picks a layer by its name or its path, even a hidden one.
std::vector<bool> choose_layers(std::span<const Layer> layers, std::span<const std::string> patterns) {
    std::vector<bool> chosen;
    std::vector<std::string> paths;
    for (const Layer& layer : layers) {
        const bool at_top = layer.parent < 0;
        // Paths are only for matching, so a cut keeps a file with huge names from taking huge memory.
        paths.push_back((at_top ? layer.name : paths[layer.parent] + "/" + layer.name).substr(0, 512));
        const bool picked = any_glob_matches(patterns, layer.name) || any_glob_matches(patterns, paths.back());
        const bool inherited = layer.visible && (at_top ? patterns.empty() : chosen[layer.parent]);
        chosen.push_back(!layer.is_reference && (picked || inherited));
    }
    if (!patterns.empty() && std::ranges::find(chosen, true) == chosen.end()) {
        fail(Rule::bad_setting, fmt::format("no layer matches '{}'", join(patterns, "' or '")),
             suggestion(patterns[0], paths));
    }
    return chosen;
}

class Painter {
public:
    Painter(const Document& document, const ReadOptions& options)
        : document_(document),
          chosen_(choose_layers(document.layers, options.layers)),
          max_pixels_(options.max_pixels) {}

    /// Frames must be painted in order, since each may change the palette.
    Image paint(const Moment& frame) {
        for (const auto& [index, colour] : frame.palette) {
            if (index < count_of(palette_)) palette_[index] = colour;
        }
        std::vector<const Cel*> cels;
        for (const Cel& cel : frame.cels) {
            if (chosen_[cel.layer] && cel.size.area() > 0) cels.push_back(&cel);
        }
        std::ranges::stable_sort(cels, {},
                                 [](const Cel* cel) { return std::pair{cel->layer + cel->z_index, cel->z_index}; });
        return paint_group(-1, cels);
    }

private:
    /// The child of `group` that is or holds `layer`.
    int branch_of(int layer, int group) const {
        while (document_.layers[layer].parent != group) layer = document_.layers[layer].parent;
        return layer;
    }

    Image paint_group(int group, std::span<const Cel* const> cels) {
        spend(document_.size.area());
        Image canvas(document_.size);
        while (!cels.empty()) {
            const Cel& cel = *cels.front();
            const int branch = document_.groups_blend ? branch_of(cel.layer, group) : cel.layer;
            const Layer& layer = document_.layers[branch];
            std::size_t painted = 1;
            if (branch == cel.layer) {
                paint_cel(canvas, cel, layer);
            } else {
                while (painted < cels.size() && branch_of(cels[painted]->layer, group) == branch) ++painted;
                blend(canvas, paint_group(branch, cels.first(painted)), {}, layer.blend_mode, layer.opacity);
            }
            cels = cels.subspan(painted);
        }
        return canvas;
    }

    void paint_cel(Image& canvas, const Cel& cel, const Layer& layer) {
        spend(cel.size.area());
        const int opacity = multiply(cel.opacity, layer.opacity);
        const Bytes data =
            unpack(cel.data, cel.compressed, cel.size.area() * (cel.tiles ? 4 : document_.bytes_per_pixel));
        if (cel.tiles) return blend(canvas, draw_tiles(cel, *cel.tiles, data, layer), {}, layer.blend_mode, opacity);
        Image pixels = Image::unfilled(cel.size);
        for (std::size_t i = 0; i < pixels.pixels().size(); ++i) pixels.pixels()[i] = pixel(data, i, layer);
        blend(canvas, pixels, cel.at, layer.blend_mode, opacity);
    }

    /// The tilemap as a picture the size of the canvas.
    Image draw_tiles(const Cel& cel, const TileMasks& masks, ByteView tiles, const Layer& layer) {
        const auto set = std::ranges::find(document_.tilesets, layer.tileset,
                                           [](const Tileset& each) { return std::optional(each.id); });
        if (set == document_.tilesets.end() || set->packed.empty()) {
            fail(Rule::bad_image, fmt::format("the tiles of layer '{}' are not in the file", layer.name),
                 "embed the tileset, or export the sprite as a sheet");
        }
        const Size tile = set->tile;
        Bytes& art = tileset_pixels_[set->id];
        if (art.empty()) {
            spend(tile.area() * set->count);
            art = unpack(set->packed, true, tile.area() * set->count * document_.bytes_per_pixel);
        }
        spend(document_.size.area());
        Image image(document_.size);
        for (int y = std::max(0, cel.at.y); y < image.h() && (y - cel.at.y) / tile.h < cel.size.h; ++y) {
            for (int x = std::max(0, cel.at.x); x < image.w() && (x - cel.at.x) / tile.w < cel.size.w; ++x) {
                const std::size_t place =
                    static_cast<std::size_t>((y - cel.at.y) / tile.h) * cel.size.w + (x - cel.at.x) / tile.w;
                const std::uint32_t bits = ByteReader(tiles.substr(4 * place), Endian::little).u32();
                Point in{(x - cel.at.x) % tile.w, (y - cel.at.y) % tile.h};
                if ((bits & masks.flip_x) != 0) in.x = tile.w - 1 - in.x;
                if ((bits & masks.flip_y) != 0) in.y = tile.h - 1 - in.y;
                if ((bits & masks.flip_diagonal) != 0) std::swap(in.x, in.y);
                const std::int64_t number = bits & masks.number;
                if (number < set->count && in.x < tile.w && in.y < tile.h)
                    image.at(x, y) = pixel(art, (number * tile.h + in.y) * tile.w + in.x, layer);
            }
        }
        return image;
    }

    Rgba pixel(ByteView data, std::size_t index, const Layer& layer) const {
        const std::uint8_t* bytes = unsigned_data(data) + index * document_.bytes_per_pixel;
        if (document_.bytes_per_pixel == 4) return {bytes[0], bytes[1], bytes[2], bytes[3]};
        if (document_.bytes_per_pixel == 2) return {bytes[0], bytes[0], bytes[0], bytes[1]};
        return bytes[0] == document_.clear_index && !layer.is_background ? Rgba{} : palette_[bytes[0]];
    }

    static Bytes unpack(ByteView data, bool compressed, std::size_t size) {
        if (!compressed) return Bytes(ByteReader(data, Endian::little).take(size));
        check_inflatable(data, size);
        Bytes bytes(size, '\0');
        inflate(data, {unsigned_data(bytes), size});
        return bytes;
    }

    /// Linked cels let a small file ask for endless work, so every pixel that is decoded or drawn counts.
    void spend(std::int64_t pixels) {
        limits::check_pixels("the sprite, with all its layers,", spent_ += pixels, max_pixels_);
    }

    const Document& document_;
    std::vector<bool> chosen_;
    std::int64_t max_pixels_;
    std::int64_t spent_ = 0;
    std::array<Rgba, 256> palette_{};
    std::map<std::uint32_t, Bytes> tileset_pixels_;
};

}  // namespace
}  // namespace aseprite

bool is_aseprite(ByteView start) {
    return start.size() >= 6 && start.substr(4, 2) == "\xE0\xA5";
}

Draft read_aseprite(ByteView file, const ReadOptions& options, Diagnostics& diagnostics) {
    const aseprite::Document document = aseprite::parse(file, options.max_pixels, diagnostics);
    aseprite::Painter painter(document, options);
    Draft draft{.sprite = {.pivot = document.pivot, .boxes = document.boxes}};
    for (const aseprite::Moment& frame : document.frames) {
        draft.frames.push_back(DraftFrame::of(painter.paint(frame)));
        draft.delays.push_back({frame.duration_ms, 1000});
    }
    add_tags(draft, document.tags, diagnostics);
    return draft;
}

}  // namespace celmill
