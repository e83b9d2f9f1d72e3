#include "celmill/atlas/atlas.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "celmill/atlas/methods.h"
#include "celmill/base/archive.h"

namespace celmill {
namespace {

/// Makes at most one pass over the frames.
std::vector<packing::KeptPart> kept_parts(const Sprite& sprite, const AtlasOptions& options, Workers& workers) {
    // Loaders cannot hold an empty rectangle, so a blank frame keeps one pixel.
    const auto or_one_pixel = [](Rect rect) { return rect.empty() ? Rect{0, 0, 1, 1} : rect; };
    const bool is_tight = options.pack == Packing::tight;
    std::vector<packing::KeptPart> parts(sprite.frames.count(), {Rect::at({}, sprite.size())});
    if (!options.trim && !is_tight) return parts;
    packing::for_each_frame(count_of(parts), sprite.size().area() * count_of(parts), workers, [&](int index) {
        const Frame frame = sprite.frames.at(index);
        packing::KeptPart& part = parts[index];
        if (options.trim) part.rect = content_bounds(frame.pixels, options.trim_alpha);
        if (!is_tight) return;
        part.rect = or_one_pixel(part.rect);
        part.digest = digest(frame.pixels.part(part.rect));
        for (const Companion& companion : sprite.companions)
            part.digest =
                digest_of(part.digest, companion.name, digest(companion.frames.at(index).pixels.part(part.rect)));
    });
    if (is_tight) return parts;
    Rect all;
    for (const packing::KeptPart& part : parts) all = enclosing(all, part.rect);
    parts.assign(parts.size(), {or_one_pixel(all)});
    return parts;
}

void check_fits(const Sprite& sprite, std::span<const packing::KeptPart> parts, const packing::Room& room,
                const AtlasOptions& options) {
    for (const packing::KeptPart& part : parts) {
        const Size slot = room.slot(part.rect.size());
        if (slot.w <= room.side && slot.h <= room.side) continue;
        throw Error(
            sprite.about({.rule = Rule::too_big,
                          .message = fmt::format(
                              "a frame of '{}' needs {}, and a page may be {} pixels a side", sprite.name,
                              to_text(Size{slot.w - room.padding, slot.h - room.padding}), room.side - room.padding),
                          .hint = options.trim ? "raise --max-size, or shrink it with --fit"
                                               : "raise --max-size, or use --trim or --fit"}));
    }
}

void warn_of_split_animations(const Sprite& sprite, std::span<const Placement> placements, Diagnostics& diagnostics) {
    for (const Animation& animation : sprite.animations) {
        const int page = placements[animation.entries[0].frame].page;
        if (std::ranges::all_of(animation.entries, [&](Entry entry) { return placements[entry.frame].page == page; }))
            continue;
        diagnostics.push_back(sprite.about(
            warning(Rule::split_animation,
                    fmt::format("animation '{}' of '{}' is spread over several pages", animation.name, sprite.name),
                    "some loaders look on one page only; raise --max-size, or use --trim")));
    }
}

}  // namespace

Atlas lay_out(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics) {
    Workers alone(1);
    return lay_out(sprites, options, diagnostics, alone);
}

Atlas lay_out(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics, Workers& workers) {
    const auto max_size = static_cast<unsigned>(options.max_size);
    const packing::Room room{
        .side = static_cast<int>(options.pot ? std::bit_floor(max_size) : max_size) + options.padding,
        .border = 2 * options.extrude + options.padding,
        .padding = options.padding,
        .pot = options.pot,
        .workers = &workers};
    packing::KeptParts kept(sprites.size());
    workers.for_each(count_of(sprites), [&](int s) {
        kept[s] = kept_parts(*sprites[s], options, workers);
        check_fits(*sprites[s], kept[s], room, options);
    });

    Atlas atlas = options.pack == Packing::grid ? packing::pack_grid(sprites, kept, room, options.columns)
                                                : packing::pack_tight(sprites, kept, room);
    std::int64_t pixels = 0;
    for (Page& page : atlas.pages) {
        for (int* side : {&page.size.w, &page.size.h}) {
            *side -= options.padding;
            if (options.pot) *side = static_cast<int>(std::bit_ceil(static_cast<unsigned>(*side)));
        }
        pixels += page.size.area();
    }
    limits::check_pixels("the atlas", pixels, options.max_pixels);
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (std::size_t f = 0; f < kept[s].size(); ++f) {
            Placement& placement = atlas.placements[s][f];
            placement.rect = {placement.rect.x + options.extrude, placement.rect.y + options.extrude, kept[s][f].rect.w,
                              kept[s][f].rect.h};
            placement.offset = kept[s][f].rect.origin();
        }
        if (atlas.pages.size() > 1) warn_of_split_animations(*sprites[s], atlas.placements[s], diagnostics);
    }
    return atlas;
}

std::vector<Rect> frame_rects(const Sprite& sprite) {
    std::vector<Rect> rects;
    for (const FrameOrigin& frame : sprite.origin.frames) {
        if (frame.rect) rects.push_back(*frame.rect);
    }
    if (count_of(rects) == sprite.frames.count()) return rects;

    AtlasOptions options{.max_pixels = INT64_MAX};
    options.max_size = std::max({options.max_size, sprite.size().w, sprite.size().h});
    Diagnostics unused;
    const Atlas atlas = lay_out(std::array{&sprite}, options, unused);
    rects.clear();
    for (const Placement& placement : atlas.placements[0]) rects.push_back(placement.rect);
    return rects;
}

}  // namespace celmill
