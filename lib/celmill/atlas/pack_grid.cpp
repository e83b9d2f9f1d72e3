#include <algorithm>

#include <fmt/format.h>

#include "celmill/atlas/methods.h"

namespace celmill::packing {
namespace {

/// The lengths of the runs of frames that should share a page of `capacity`: the whole sprite if it fits, else
/// the stretches that no animation crosses.
std::vector<int> runs_of(const Sprite& sprite, int capacity) {
    const int count = sprite.frames.count();
    if (count <= capacity) return {count};
    std::vector<int> reach(count);
    for (const Animation& animation : sprite.animations) {
        const auto [first, last] = std::ranges::minmax(animation.frames());
        if (last - first < capacity) reach[first] = std::max(reach[first], last);
    }
    std::vector<int> runs;
    for (int start = 0, end = 0; start < count; start = ++end) {
        for (int frame = start; frame <= end; ++frame) end = std::max(end, reach[frame]);
        runs.push_back(end - start + 1);
    }
    return runs;
}

int choose_columns(SpriteList sprites, Size slot, const Room& room, std::optional<int> stated) {
    const int most = room.side / slot.w;
    int frames = 0;
    for (const Sprite* sprite : sprites) frames += sprite->frames.count();
    if (stated && std::min(*stated, frames) > most) {
        throw Error(
            sprites[0]->about({.rule = Rule::too_big,
                               .message = fmt::format("{} columns of '{}' do not fit a page of {} pixels; {} do",
                                                      *stated, sprites[0]->name, room.side - room.padding, most),
                               .hint = "lower --columns, or raise --max-size"}));
    }
    if (stated) return std::min(*stated, frames);
    const int own = sprites.size() == 1 ? sprites[0]->origin.columns : 0;
    const bool keeps_own = own > 0 && own <= most && divide_up(frames, own) <= room.side / slot.h;
    return std::min(keeps_own ? own : most, frames);
}

/// Runs the frames of sprites that share one slot size through one grid, left to right and then down.
Atlas flow(SpriteList sprites, Size slot, const Room& room, std::optional<int> stated_columns) {
    const int columns = choose_columns(sprites, slot, room, stated_columns);
    const int capacity = columns * (room.side / slot.h);
    Atlas atlas;
    int used = capacity;
    for (const Sprite* sprite : sprites) {
        std::vector<Placement>& placements = atlas.placements.emplace_back();
        for (const int run : runs_of(*sprite, capacity)) {
            if (run <= capacity && used + run > capacity) used = capacity;
            for (int i = 0; i < run; ++i, ++used) {
                if (used == capacity) {
                    atlas.pages.emplace_back();
                    used = 0;
                }
                placements.push_back(
                    {.page = count_of(atlas.pages) - 1, .rect = {used % columns * slot.w, used / columns * slot.h}});
                const int page_columns = std::min(columns, used + 1);
                atlas.pages.back() = {{page_columns * slot.w, (used / columns + 1) * slot.h}, page_columns};
            }
        }
    }
    return atlas;
}

}  // namespace

Atlas pack_grid(SpriteList sprites, const KeptParts& kept, const Room& room, std::optional<int> columns) {
    const auto slot_of = [&](const std::vector<KeptPart>& parts) { return room.slot(parts[0].rect.size()); };
    if (std::ranges::count(kept, slot_of(kept[0]), slot_of) == std::ssize(kept))
        return flow(sprites, slot_of(kept[0]), room, columns);

    // Sprites of different sizes each keep a grid of their own, and those blocks are packed.
    Atlas atlas;
    std::vector<Size> blocks;
    std::vector<Bundle> bundles;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        Atlas own = flow(sprites.subspan(s, 1), slot_of(kept[s]), room, columns);
        for (Placement& placement : own.placements[0]) placement.page += count_of(blocks);
        atlas.placements.push_back(std::move(own.placements[0]));
        for (const Page& page : own.pages) {
            bundles.push_back({count_of(blocks)});
            blocks.push_back(page.size);
        }
    }
    std::vector<Placement> block_places;
    for (const FilledPage& page : fill_pages(bundles, blocks, room)) {
        for (const Point place : page.packed.places)
            block_places.push_back({.page = count_of(atlas.pages), .rect = {place.x, place.y}});
        atlas.pages.push_back({page.packed.size});
    }
    for (std::vector<Placement>& placements : atlas.placements) {
        for (Placement& placement : placements) {
            const Placement& block = block_places[placement.page];
            placement = {.page = block.page,
                         .rect = {block.rect.x + placement.rect.x, block.rect.y + placement.rect.y}};
        }
    }
    return atlas;
}

}  // namespace celmill::packing
