#pragma once

#include <functional>

#include "celmill/atlas/atlas.h"

/// What the ways of packing share. They work in slots: a frame's kept part, its extrusion, and the padding on its
/// right and below. Slots touch, and a page may be one padding larger than its limit, since the last is cut off.
namespace celmill::packing {

struct PageLimits {
    int side = 0;    ///< the most that a page may measure, in slot terms
    int border = 0;  ///< what a slot adds to each side's length
    int padding = 0;
    bool pot = false;
    Workers* workers = nullptr;  ///< for trying several widths at once

    Size slot(Size kept) const { return {kept.w + border, kept.h + border}; }
};

/// The part of a frame that is stored.
struct KeptPart {
    Rect rect;
    std::uint64_t digest = 0;  ///< of its pixels; only for tight packing
};

/// For each sprite, for each frame.
using KeptParts = std::vector<std::vector<KeptPart>>;

/// `workers.for_each` over frames of `pixels` in all, unless those are too few to repay waking a thread.
inline void for_each_frame(int count, std::int64_t pixels, Workers& workers, const std::function<void(int)>& body) {
    if (pixels >= 1 << 16) return workers.for_each(count, body);
    for (int i = 0; i < count; ++i) body(i);
}

// Each gives page sizes and the origins of `rect` in slot terms; `lay_out` fills in the rest.
Atlas pack_grid(SpriteList sprites, const KeptParts& kept, const PageLimits& page_limits, std::optional<int> columns);
Atlas pack_tight(SpriteList sprites, const KeptParts& kept, const PageLimits& page_limits);

struct Packed {
    Size size;
    std::vector<Point> places;
};

/// Rectangles, by their index in `sizes`, that must share a page. Several bundles may have the same one.
using Bundle = std::vector<int>;

struct FilledPage {
    int bundle_count = 0;    ///< it holds this many, after those of the pages before
    std::vector<int> rects;  ///< sorted; `packed.places` is in this order
    Packed packed;

    Point place_of(int rect) const;
};

bool fits_a_page(const Bundle& bundle, std::span<const Size> sizes, const PageLimits& page_limits);

/// Fills pages with the bundles, in order. Each must fit a page on its own.
std::vector<FilledPage> fill_pages(std::span<const Bundle> bundles, std::span<const Size> sizes,
                                   const PageLimits& page_limits);

}  // namespace celmill::packing
