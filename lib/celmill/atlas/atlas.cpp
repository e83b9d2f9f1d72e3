#include "celmill/atlas/atlas.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "celmill/atlas/methods.h"
#include "celmill/image/transform.h"

namespace celmill {
namespace {

std::vector<Rect> kept_parts(const Sprite& sprite, const AtlasOptions& options) {
    std::vector<Rect> parts(sprite.frames.count(), Rect::at({}, sprite.size()));
    if (!options.trim) return parts;
    Rect all;
    for (int i = 0; i < count_of(parts); ++i) {
        parts[i] = content_bounds(sprite.frames.at(i).pixels, options.trim_alpha);
        all = enclosing(all, parts[i]);
    }
    for (Rect& part : parts) {
        if (options.pack == Packing::grid) part = all;
        // Loaders cannot hold an empty rectangle, so a blank frame keeps one pixel.
        if (part.empty()) part = {0, 0, 1, 1};
    }
    return parts;
}

void check_fits(const Sprite& sprite, std::span<const Rect> parts, const packing::Room& room,
                const AtlasOptions& options) {
    for (const Rect part : parts) {
        const Size slot = room.slot(part.size());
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

/// Repeats the edge pixels of `rect` outwards.
void extrude(Image& page, Rect rect, int width) {
    for (int y = rect.y; y < rect.bottom(); ++y) {
        page.fill({rect.x - width, y, width, 1}, page.at(rect.x, y));
        page.fill({rect.right(), y, width, 1}, page.at(rect.right() - 1, y));
    }
    for (int step = 1; step <= width; ++step) {
        const auto edge = [&](int y) { return page.view().part({rect.x - width, y, rect.w + 2 * width, 1}); };
        page.paste(edge(rect.y), {rect.x - width, rect.y - step});
        page.paste(edge(rect.bottom() - 1), {rect.x - width, rect.bottom() - 1 + step});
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
        kept[s] = kept_parts(*sprites[s], options);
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
        limits::check_pixels("the atlas", pixels += page.size.area(), options.max_pixels);
    }
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (std::size_t f = 0; f < kept[s].size(); ++f) {
            Placement& placement = atlas.placements[s][f];
            placement.rect = {placement.rect.x + options.extrude, placement.rect.y + options.extrude, kept[s][f].w,
                              kept[s][f].h};
            placement.offset = kept[s][f].origin();
        }
        if (atlas.pages.size() > 1) warn_of_split_animations(*sprites[s], atlas.placements[s], diagnostics);
    }
    return atlas;
}

Image paint_page(const Atlas& atlas, int page, SpriteList sprites, const AtlasOptions& options) {
    const Size size = atlas.pages[page].size;
    std::int64_t covered = 0;
    for (const std::vector<Placement>& placements : atlas.placements) {
        for (const Placement& placement : placements)
            covered += placement.page == page ? placement.rect.size().area() : 0;
    }
    // A grid's frames never overlap, so a full one needs no clearing.
    Image image = options.pack == Packing::grid && covered == size.area() ? Image::unfilled(size) : Image(size);
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (int f = 0; f < sprites[s]->frames.count(); ++f) {
            const Placement& placement = atlas.placements[s][f];
            if (placement.page != page) continue;
            image.paste(sprites[s]->frames.at(f).pixels.part(Rect::at(placement.offset, placement.rect.size())),
                        placement.rect.origin());
            if (options.extrude > 0) extrude(image, placement.rect, options.extrude);
        }
    }
    // Premultiplied, a clear pixel is black whatever was bled into it.
    if (options.premultiply) {
        premultiply(image);
    } else if (options.bleed) {
        bleed(image);
    }
    return image;
}

std::vector<Rect> frame_rects(const Sprite& sprite) {
    std::vector<Rect> rects;
    for (const FrameOrigin& frame : sprite.origin.frames) {
        if (frame.rect) rects.push_back(*frame.rect);
    }
    if (count_of(rects) == sprite.frames.count()) return rects;

    AtlasOptions options{.max_pixels = INT64_MAX};
    options.max_size = std::max({options.max_size, sprite.size().w, sprite.size().h});
    Diagnostics of_no_build;
    const Atlas atlas = lay_out(std::array{&sprite}, options, of_no_build);
    rects.clear();
    for (const Placement& placement : atlas.placements[0]) rects.push_back(placement.rect);
    return rects;
}

}  // namespace celmill
