#include "celmill/import/aseprite/aseprite.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/glob.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/image/compression.h"
#include "celmill/import/aseprite/document.h"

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

/// A cel, or a group that is drawn apart and then blended as one layer.
struct DrawStep {
    int layer = 0;
    const Cel* cel = nullptr;  ///< null for a group
    std::vector<DrawStep> inside;
};

using StepsByGroup = std::map<int, std::vector<DrawStep>>;

constexpr int no_group = -1;

/// Lists `step` in its group, and that group in its own if this is its first step.
void add_step(const Document& document, DrawStep step, StepsByGroup& groups) {
    const int group = document.groups_blend ? document.layers[step.layer].parent : no_group;
    if (group != no_group && !groups.contains(group)) add_step(document, {.layer = group}, groups);
    groups[group].push_back(std::move(step));
}

std::vector<DrawStep> sorted_steps(const Document& document, int group, StepsByGroup& groups) {
    std::vector<DrawStep> steps = std::move(groups[group]);
    std::ranges::stable_sort(steps, {}, [&](const DrawStep& step) {
        const Layer& layer = document.layers[step.layer];
        const int z_index = step.cel != nullptr ? step.cel->z_index : 0;
        const int place = document.groups_blend ? layer.place_in_group : step.layer;
        return std::tuple{!layer.is_background, place + z_index, z_index};
    });
    for (DrawStep& step : steps) {
        if (step.cel == nullptr) step.inside = sorted_steps(document, step.layer, groups);
    }
    return steps;
}

/// What the `chosen` layers draw in `frame`, from the bottom up. The steps point into `frame`.
/// The Background layer is first. A z-index moves any other cel by that many layers: among all of them, or within
/// its group if groups are blended as one.
std::vector<DrawStep> draw_order(const Document& document, const Frame& frame, const std::vector<bool>& chosen) {
    StepsByGroup groups;
    for (const Cel& cel : frame.cels) {
        if (chosen[cel.layer] && cel.picture.size.area() > 0)
            add_step(document, {.layer = cel.layer, .cel = &cel}, groups);
    }
    return sorted_steps(document, no_group, groups);
}

using Colours = std::array<Rgba, 256>;

/// Draws any frame of a file, on any thread.
class Painter {
public:
    Painter(FileBytes file, std::span<const std::string> layers, std::int64_t max_pixels, OpenedPicture& picture)
        : file_(std::move(file)),
          document_(parse(file_, max_pixels, picture)),
          chosen_(choose_layers(document_.layers, layers)) {
        for (std::size_t i = 0; i < chosen_.size(); ++i)
            shows_background_ = shows_background_ || (chosen_[i] && document_.layers[i].is_background);
        Work work;
        Colours colours{};
        for (const Frame& frame : document_.frames) {
            work.pixels += cost_of(steps_of(frame), work);
            for (const auto& [index, colour] : frame.palette) {
                if (index < count_of(colours)) colours[index] = colour;
            }
            if (palettes_.empty() || palettes_.begin()->second != colours)
                palettes_[static_cast<int>(&frame - document_.frames.data())] = colours;
        }
        limits::check_pixels("the sprite, with all its layers,", work.pixels + work.tileset_pixels, max_pixels);
    }

    const Document& document() const { return document_; }

    /// Of the first frame; empty unless the file is indexed.
    std::vector<Rgba> indexed_palette() const {
        if (document_.bytes_per_pixel != 1) return {};
        std::vector<Rgba> colours(palettes_.at(0).begin(), palettes_.at(0).end());
        if (!shows_background_) colours[document_.clear_index] = {};
        clear_hidden_colour(colours);
        return colours;
    }

    Image paint(int index) const {
        const Colours& palette = palettes_.lower_bound(index)->second;
        Image canvas(document_.size);
        // Over a Background layer, the clear index of a palette is a colour like any other.
        if (shows_background_ && document_.bytes_per_pixel == 1)
            canvas.fill(canvas.bounds(), palette[document_.clear_index]);
        paint_steps(canvas, steps_of(document_.frames[index]), palette);
        return canvas;
    }

private:
    /// Linked cels let a small file ask for endless work, so every pixel that would be decoded or drawn counts.
    struct Work {
        std::int64_t pixels = 0;
        std::int64_t tileset_pixels = 0;
        std::set<std::uint32_t> tilesets;
    };

    std::vector<DrawStep> steps_of(const Frame& frame) const { return draw_order(document_, frame, chosen_); }

    /// The pixels of the cels that are drawn on one canvas, or those of the canvas if it has more.
    std::int64_t cost_of(std::span<const DrawStep> steps, Work& work) const {
        const std::int64_t canvas = document_.size.area();
        std::int64_t drawn = 0;
        for (const DrawStep& step : steps) {
            if (step.cel == nullptr) {
                // The group's own canvas is blended into this one.
                drawn += cost_of(step.inside, work);
            } else if (step.cel->picture.tiles) {
                const Tileset& set = tileset_of(document_.layers[step.layer]);
                if (work.tilesets.insert(set.id).second) work.tileset_pixels += set.tile.area() * set.count;
                drawn += std::max(canvas, step.cel->picture.size.area());
            } else {
                drawn += step.cel->picture.size.area();
            }
        }
        return std::max(canvas, drawn);
    }

    void paint_steps(Image& canvas, std::span<const DrawStep> steps, const Colours& palette) const {
        for (const DrawStep& step : steps) {
            if (step.cel != nullptr) {
                paint_cel(canvas, *step.cel, palette);
                continue;
            }
            const Layer& group = document_.layers[step.layer];
            Image apart(document_.size);
            paint_steps(apart, step.inside, palette);
            blend(canvas, apart, {}, group.blend_mode, group.opacity);
        }
    }

    void paint_cel(Image& canvas, const Cel& cel, const Colours& palette) const {
        const Layer& layer = document_.layers[cel.layer];
        const int opacity = multiply(cel.opacity, layer.opacity);
        const Bytes data = unpack(cel.picture.data, cel.picture.compressed,
                                  cel.picture.size.area() * (cel.picture.tiles ? 4 : document_.bytes_per_pixel));
        if (cel.picture.tiles) return blend(canvas, draw_tiles(cel, data, palette), {}, layer.blend_mode, opacity);
        Image pixels = Image::unfilled(cel.picture.size);
        for (std::size_t i = 0; i < pixels.pixels().size(); ++i) pixels.pixels()[i] = pixel(data, i, palette);
        blend(canvas, pixels, cel.at, layer.blend_mode, opacity);
    }

    const Tileset& tileset_of(const Layer& layer) const {
        const auto set = std::ranges::find(document_.tilesets, layer.tileset,
                                           [](const Tileset& each) { return std::optional(each.id); });
        if (set == document_.tilesets.end() || set->packed.size == 0) {
            fail(Rule::bad_image, fmt::format("the tiles of layer '{}' are not in the file", layer.name),
                 "embed the tileset, or export the sprite as a sheet");
        }
        return *set;
    }

    ByteView pixels_of(const Tileset& set) const {
        const std::scoped_lock lock(tileset_mutex_);
        Bytes& art = tileset_pixels_[set.id];
        if (art.empty()) art = unpack(set.packed, true, set.tile.area() * set.count * document_.bytes_per_pixel);
        return art;
    }

    /// The tilemap as a picture the size of the canvas.
    Image draw_tiles(const Cel& cel, ByteView tiles, const Colours& palette) const {
        const Layer& layer = document_.layers[cel.layer];
        const TileMasks& masks = *cel.picture.tiles;
        const Tileset& set = tileset_of(layer);
        const Size tile = set.tile;
        const ByteView art = pixels_of(set);
        Image image(document_.size);
        for (int y = std::max(0, cel.at.y); y < image.h() && (y - cel.at.y) / tile.h < cel.picture.size.h; ++y) {
            for (int x = std::max(0, cel.at.x); x < image.w() && (x - cel.at.x) / tile.w < cel.picture.size.w; ++x) {
                const std::size_t place =
                    static_cast<std::size_t>((y - cel.at.y) / tile.h) * cel.picture.size.w + (x - cel.at.x) / tile.w;
                const std::uint32_t bits = ByteReader(tiles.substr(4 * place), Endian::little).u32();
                Point in{(x - cel.at.x) % tile.w, (y - cel.at.y) % tile.h};
                if ((bits & masks.flip_x) != 0) in.x = tile.w - 1 - in.x;
                if ((bits & masks.flip_y) != 0) in.y = tile.h - 1 - in.y;
                if ((bits & masks.flip_diagonal) != 0) std::swap(in.x, in.y);
                const std::int64_t number = bits & masks.number;
                if (number < set.count && in.x < tile.w && in.y < tile.h)
                    image.at(x, y) = pixel(art, (number * tile.h + in.y) * tile.w + in.x, palette);
            }
        }
        return image;
    }

    Rgba pixel(ByteView data, std::size_t index, const Colours& palette) const {
        const std::uint8_t* bytes = unsigned_data(data) + index * document_.bytes_per_pixel;
        if (document_.bytes_per_pixel == 4) return {bytes[0], bytes[1], bytes[2], bytes[3]};
        if (document_.bytes_per_pixel == 2) return {bytes[0], bytes[0], bytes[0], bytes[1]};
        return bytes[0] == document_.clear_index ? Rgba{} : palette[bytes[0]];
    }

    Bytes unpack(FileRange range, bool compressed, std::size_t size) const {
        FileReader reader(file_);
        const ByteView data = reader.take(range);
        if (!compressed) return Bytes(ByteReader(data, Endian::little).take(size));
        check_inflatable(data.size(), size);
        Bytes bytes(size, '\0');
        inflate(data, {unsigned_data(bytes), size});
        return bytes;
    }

    FileBytes file_;
    Document document_;
    std::vector<bool> chosen_;
    bool shows_background_ = false;
    std::map<int, Colours, std::greater<>> palettes_;  ///< by the first frame that has each
    mutable std::mutex tileset_mutex_;
    mutable std::map<std::uint32_t, Bytes> tileset_pixels_;
};

}  // namespace
}  // namespace aseprite

bool is_aseprite(ByteView start) {
    return start.size() >= 6 && start.substr(4, 2) == "\xE0\xA5";
}

OpenedPicture open_aseprite(FileBytes file, const OpenOptions& options) {
    OpenedPicture picture{.is_document = true};
    const auto painter =
        std::make_shared<const aseprite::Painter>(std::move(file), options.layers, options.max_pixels, picture);
    const aseprite::Document& document = painter->document();
    picture.clip = {.size = document.size, .count = count_of(document.frames), .palette = painter->indexed_palette()};
    for (const aseprite::Frame& frame : document.frames) picture.clip.delays.push_back({frame.duration_ms, 1000});
    picture.clip.decode = [painter](int index) { return painter->paint(index); };
    return picture;
}

}  // namespace celmill
