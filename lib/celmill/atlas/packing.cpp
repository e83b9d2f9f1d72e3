#include "celmill/atlas/packing.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/disjoint_sets.h"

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

int choose_columns(SpriteList sprites, Size slot, const PageLimits& page_limits, std::optional<int> stated) {
    const int most = page_limits.side / slot.w;
    int frames = 0;
    for (const Sprite* sprite : sprites) frames += sprite->frames.count();
    if (stated && std::min(*stated, frames) > most) {
        throw Error(sprites[0]->about(
            {.rule = Rule::too_big,
             .message = fmt::format("{} columns of '{}' do not fit a page of {} pixels; {} do", *stated,
                                    sprites[0]->name, page_limits.side - page_limits.padding, most),
             .hint = "lower --columns, or raise --max-size"}));
    }
    if (stated) return std::min(*stated, frames);
    const int own = sprites.size() == 1 ? sprites[0]->origin.columns : 0;
    const bool keeps_own = own > 0 && own <= most && divide_up(frames, own) <= page_limits.side / slot.h;
    return std::min(keeps_own ? own : most, frames);
}

/// Runs the frames of sprites that share one slot size through one grid, left to right and then down.
Atlas fill_grid(SpriteList sprites, Size slot, const PageLimits& page_limits, std::optional<int> stated_columns) {
    const int columns = choose_columns(sprites, slot, page_limits, stated_columns);
    const int capacity = columns * (page_limits.side / slot.h);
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

/// The sprite's frames, in sets that no animation crosses.
std::vector<std::vector<int>> animated_together(const Sprite& sprite) {
    DisjointSets linked(sprite.frames.count());
    for (const Animation& animation : sprite.animations) {
        for (const Entry entry : animation.entries) linked.join(animation.entries[0].frame, entry.frame);
    }
    std::map<int, std::vector<int>> sets;
    for (int frame = 0; frame < sprite.frames.count(); ++frame) sets[linked.root_of(frame)].push_back(frame);
    std::vector<std::vector<int>> together;
    for (auto& [first, frames] : sets) together.push_back(std::move(frames));
    return together;
}

}  // namespace

Atlas pack_grid(SpriteList sprites, const KeptParts& kept, const PageLimits& page_limits, std::optional<int> columns) {
    const auto slot_of = [&](const std::vector<KeptPart>& parts) { return page_limits.slot(parts[0].rect.size()); };
    if (std::ranges::count(kept, slot_of(kept[0]), slot_of) == std::ssize(kept))
        return fill_grid(sprites, slot_of(kept[0]), page_limits, columns);

    // Sprites of different sizes each keep a grid of their own, and those blocks are packed.
    Atlas atlas;
    std::vector<Size> blocks;
    std::vector<Bundle> bundles;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        Atlas own = fill_grid(sprites.subspan(s, 1), slot_of(kept[s]), page_limits, columns);
        for (Placement& placement : own.placements[0]) placement.page += count_of(blocks);
        atlas.placements.push_back(std::move(own.placements[0]));
        for (const Page& page : own.pages) {
            bundles.push_back({count_of(blocks)});
            blocks.push_back(page.size);
        }
    }
    std::vector<Placement> block_places;
    for (const FilledPage& page : fill_pages(bundles, blocks, page_limits)) {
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

Atlas pack_tight(SpriteList sprites, const KeptParts& kept, const PageLimits& page_limits) {
    // Frames with one size and digest share a place. Comparing their pixels too would mean holding or decoding them.
    std::map<std::tuple<std::uint64_t, int, int>, int> numbers;
    std::vector<Size> sizes;
    std::vector<std::vector<int>> rect_of(sprites.size());
    Atlas atlas;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (const KeptPart& part : kept[s]) {
            const auto [known, is_new] = numbers.try_emplace({part.digest, part.rect.w, part.rect.h}, count_of(sizes));
            if (is_new) sizes.push_back(page_limits.slot(part.rect.size()));
            rect_of[s].push_back(known->second);
        }
        atlas.placements.emplace_back(kept[s].size());
    }

    // A sprite is one bundle if it fits a page. If not, its animations are; failing that, its frames.
    std::vector<Bundle> bundles;
    std::vector<std::vector<Placement*>> members;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        const auto add = [&](std::span<const int> frames) {
            Bundle bundle;
            for (const int frame : frames) bundle.push_back(rect_of[s][frame]);
            if (!fits_a_page(bundle, sizes, page_limits)) return false;
            bundles.push_back(std::move(bundle));
            members.emplace_back();
            for (const int frame : frames) members.back().push_back(&atlas.placements[s][frame]);
            return true;
        };
        if (add(frame_range(0, count_of(kept[s]) - 1))) continue;
        for (const std::vector<int>& frames : animated_together(*sprites[s])) {
            if (add(frames)) continue;
            for (const int& frame : frames) add({&frame, 1});
        }
    }

    std::size_t bundle = 0;
    for (const FilledPage& page : fill_pages(bundles, sizes, page_limits)) {
        for (const std::size_t end = bundle + page.bundle_count; bundle < end; ++bundle) {
            for (std::size_t i = 0; i < bundles[bundle].size(); ++i) {
                *members[bundle][i] = {.page = count_of(atlas.pages),
                                       .rect = Rect::at(page.place_of(bundles[bundle][i]), {})};
            }
        }
        atlas.pages.push_back({page.packed.size});
    }
    return atlas;
}

}  // namespace celmill::packing
