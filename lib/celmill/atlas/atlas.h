#pragma once

#include <optional>
#include <span>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/limits.h"
#include "celmill/base/workers.h"
#include "celmill/sprite/sprite.h"
#include "celmill/sprite/transform.h"

namespace celmill {

enum class Packing : std::uint8_t { grid, tight };

constexpr auto choice_names(Packing /*tag*/) {
    return std::to_array<std::string_view>({"grid", "tight"});
}

/// The longest side of a page, unless a setting gives it or a frame is longer.
inline constexpr int default_page_side = 4096;

struct AtlasOptions {
    Packing pack = Packing::grid;
    std::optional<int> columns;
    std::optional<int> max_size;
    std::optional<int> padding;  ///< between frames, and not around the page
    std::optional<int> extrude;
    bool extrudes_by_default = false;  ///< by one pixel, if neither `padding` nor `extrude` is given
    bool pot = false;
    bool trim = false;
    int trim_alpha = 1;  ///< the least alpha that trimming keeps
    bool bleed = false;
    bool premultiply = false;
    std::int64_t max_pixels = limits::default_pixels;
    std::optional<int> colors;  ///< the most on a page, counting the clear one
    bool optimize = false;
    std::vector<Scale> variants{Scale{}};  ///< the scales at which the atlas is written

    bool operator==(const AtlasOptions&) const = default;
};

/// Where a frame is.
struct Placement {
    int page = 0;
    Rect rect;     ///< without the extrusion
    Point offset;  ///< the place of `rect` in the full frame
};

struct Page {
    Size size;
    int columns = 0;  ///< 0 unless the page is one even grid
    int extrude = 0;  ///< around each of its frames
};

struct Atlas {
    std::vector<Page> pages;
    std::vector<std::vector<Placement>> placements;  ///< for each sprite, for each frame
};

using SpriteList = std::span<const Sprite* const>;

/// Finds every frame a place. An animation stays on one page if it can; if not, there is a warning.
/// A sprite whose frames are larger than the default page has pages of its own. Throws an `Error` if a frame is larger
/// than a stated `max_size`.
Atlas lay_out(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics, Workers& workers);

/// The same, on the caller's thread alone.
Atlas lay_out(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics);

/// Where each frame is in its sheet, or, if it had none, in the sprite's default atlas.
std::vector<Rect> frame_rects(const Sprite& sprite);

/// A PNG file for each page of what `lay_out` gave for these sprites and options. A page is painted in bands of
/// about `band_pixels`, unless it bleeds, loses colours or is optimised, and a frame is kept only while a band crosses
/// it.
std::vector<Bytes> encode_pages(const Atlas& atlas, SpriteList sprites, const AtlasOptions& options, Workers& workers,
                                int band_pixels = 1 << 20);

/// The same pages with the sprites' companions of that name. Their pixels are data, so no colour is changed.
std::vector<Bytes> encode_companion_pages(const Atlas& atlas, SpriteList sprites, std::string_view name,
                                          AtlasOptions options, Workers& workers);

}  // namespace celmill
