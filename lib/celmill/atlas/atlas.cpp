#include "celmill/atlas/atlas.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <ranges>

#include <fmt/format.h>

#include "celmill/atlas/packing.h"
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

/// Sprites that share pages, and the longest side that those may have.
struct PageGroup {
    int side = 0;
    std::vector<std::size_t> indexes;  ///< in the atlas's list
    std::vector<const Sprite*> sprites;
    packing::KeptParts kept;
};

int default_extrusion(const AtlasOptions& options) {
    return options.extrudes_by_default && !options.padding && !options.extrude ? 1 : 0;
}

/// The size of the sprite's largest frame with `extrude` around it.
Size size_needed(std::span<const packing::KeptPart> parts, int extrude) {
    Size largest;
    for (const packing::KeptPart& part : parts) largest = enclosing(largest, part.rect.size());
    return {largest.w + 2 * extrude, largest.h + 2 * extrude};
}

/// The first group has the sprites that fit an ordinary page with any extrusion. Each other sprite is a group.
std::vector<PageGroup> group_by_page_size(SpriteList sprites, packing::KeptParts kept, const AtlasOptions& options,
                                          Diagnostics& diagnostics) {
    const auto max_size = static_cast<unsigned>(options.max_size.value_or(default_page_side));
    const int side = static_cast<int>(options.pot ? std::bit_floor(max_size) : max_size);
    std::vector<PageGroup> groups{{.side = side}};
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        const Sprite& sprite = *sprites[s];
        const Size needed = size_needed(kept[s], options.extrude.value_or(0));
        const int longest = std::max(needed.w, needed.h);
        const int extruded = longest + 2 * default_extrusion(options);
        if (const int most = options.max_size ? side : limits::image_side; longest > most) {
            throw Error(sprite.about(
                {.rule = Rule::too_big,
                 .message = fmt::format("a frame of '{}' needs {}, and a page may be {} pixels a side", sprite.name,
                                        to_text(needed), most),
                 .hint =
                     "leave it out with --exclude if the game does not draw it; or raise --max-size, or use --fit"}));
        }
        PageGroup& group = extruded <= side ? groups[0] : groups.emplace_back(PageGroup{.side = side});
        if (longest > side) {
            group.side = options.pot ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(longest)))
                                     : std::min(extruded, limits::image_side);
            diagnostics.push_back(sprite.about(
                note(Rule::format_limit,
                     fmt::format("'{}' is {}, so it has a page of its own; some GPUs load none over {} pixels a side",
                                 sprite.name, to_text(needed), side),
                     "leave it out with --exclude if the game does not draw it")));
        }
        group.indexes.push_back(s);
        group.sprites.push_back(&sprite);
        group.kept.push_back(std::move(kept[s]));
    }
    return groups;
}

Atlas pack_extruded(const PageGroup& group, const AtlasOptions& options, int extrude, Workers& workers) {
    const int padding = options.padding.value_or(0);
    const packing::PageLimits page_limits{.side = group.side + padding,
                                          .border = 2 * extrude + padding,
                                          .padding = padding,
                                          .pot = options.pot,
                                          .workers = &workers};
    Atlas atlas = options.pack == Packing::grid
                      ? packing::pack_grid(group.sprites, group.kept, page_limits, options.columns)
                      : packing::pack_tight(group.sprites, group.kept, page_limits);
    for (Page& page : atlas.pages) page = {{page.size.w - padding, page.size.h - padding}, page.columns, extrude};
    for (std::size_t s = 0; s < group.kept.size(); ++s) {
        for (std::size_t f = 0; f < group.kept[s].size(); ++f) {
            Placement& placement = atlas.placements[s][f];
            const Rect part = group.kept[s][f].rect;
            placement.rect = {placement.rect.x + extrude, placement.rect.y + extrude, part.w, part.h};
            placement.offset = part.origin();
        }
    }
    return atlas;
}

Diagnostics split_animations(SpriteList sprites, const Atlas& atlas) {
    Diagnostics warnings;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        const Sprite& sprite = *sprites[s];
        const auto page_of = [&](Entry entry) { return atlas.placements[s][entry.frame].page; };
        for (const Animation& animation : sprite.animations) {
            if (std::ranges::adjacent_find(animation.entries, std::not_equal_to(), page_of) == animation.entries.end())
                continue;
            warnings.push_back(sprite.about(
                warning(Rule::split_animation,
                        fmt::format("animation '{}' of '{}' is spread over several pages", animation.name, sprite.name),
                        "some loaders look on one page only; raise --max-size, or use --trim")));
        }
    }
    return warnings;
}

/// A frame that is alone on its page has no neighbour, and a game may tile it or need its exact size.
void unextrude_lone_frames(Atlas& atlas) {
    std::vector<std::optional<Rect>> first(atlas.pages.size());
    std::vector<bool> is_shared(atlas.pages.size());
    for (const Placement& placement : std::views::join(atlas.placements)) {
        if (!first[placement.page]) first[placement.page] = placement.rect;
        if (first[placement.page] != placement.rect) is_shared[placement.page] = true;
    }
    for (Placement& placement : std::views::join(atlas.placements)) {
        if (is_shared[placement.page]) continue;
        placement.rect = Rect::at({}, placement.rect.size());
        atlas.pages[placement.page].size = placement.rect.size();
        atlas.pages[placement.page].extrude = 0;
    }
}

/// The default extrusion is left out where it would not fit: if it passes the page's side, turns one page into several,
/// or splits an animation.
Atlas pack_group(const PageGroup& group, const AtlasOptions& options, Workers& workers) {
    const auto pack = [&](int extrude) { return pack_extruded(group, options, extrude, workers); };
    const int extrude = default_extrusion(options);
    const Size needed = size_needed(group.kept[0], extrude);
    Atlas extruded;
    if (extrude == 0 || std::max(needed.w, needed.h) > group.side || !succeeds([&] { extruded = pack(extrude); }))
        return pack(options.extrude.value_or(0));
    if (extruded.pages.size() > 1) {
        Atlas plain = pack(0);
        if (plain.pages.size() == 1 ||
            split_animations(group.sprites, plain).size() < split_animations(group.sprites, extruded).size())
            return plain;
    }
    unextrude_lone_frames(extruded);
    return extruded;
}

}  // namespace

Atlas lay_out(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics) {
    Workers alone(1);
    return lay_out(sprites, options, diagnostics, alone);
}

Atlas lay_out(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics, Workers& workers) {
    packing::KeptParts kept(sprites.size());
    workers.for_each(count_of(sprites), [&](int s) { kept[s] = kept_parts(*sprites[s], options, workers); });
    Atlas atlas;
    atlas.placements.resize(sprites.size());
    for (const PageGroup& group : group_by_page_size(sprites, std::move(kept), options, diagnostics)) {
        if (group.sprites.empty()) continue;
        Atlas part = pack_group(group, options, workers);
        for (Placement& placement : std::views::join(part.placements)) placement.page += count_of(atlas.pages);
        for (std::size_t s = 0; s < group.indexes.size(); ++s)
            atlas.placements[group.indexes[s]] = std::move(part.placements[s]);
        append(atlas.pages, std::move(part.pages));
    }
    std::int64_t pixels = 0;
    for (Page& page : atlas.pages) {
        for (int* side : {&page.size.w, &page.size.h}) {
            if (options.pot) *side = static_cast<int>(std::bit_ceil(static_cast<unsigned>(*side)));
        }
        pixels += page.size.area();
    }
    limits::check_pixels("the atlas", pixels, options.max_pixels);
    append(diagnostics, split_animations(sprites, atlas));
    return atlas;
}

std::vector<Rect> frame_rects(const Sprite& sprite) {
    std::vector<Rect> rects;
    for (const FrameOrigin& frame : sprite.origin.frames) {
        if (frame.rect) rects.push_back(*frame.rect);
    }
    if (count_of(rects) == sprite.frames.count()) return rects;

    Diagnostics unused;
    const Atlas atlas = lay_out(std::array{&sprite}, {.max_pixels = INT64_MAX}, unused);
    rects.clear();
    for (const Placement& placement : atlas.placements[0]) rects.push_back(placement.rect);
    return rects;
}

}  // namespace celmill
