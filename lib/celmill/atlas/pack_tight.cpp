#include <algorithm>
#include <map>
#include <tuple>

#include "celmill/atlas/methods.h"
#include "celmill/base/disjoint_sets.h"

namespace celmill::packing {
namespace {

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

Atlas pack_tight(SpriteList sprites, const KeptParts& kept, const Room& room) {
    // Frames with one size and digest share a place. Comparing their pixels too would mean holding or decoding them.
    std::map<std::tuple<std::uint64_t, int, int>, int> numbers;
    std::vector<Size> sizes;
    std::vector<std::vector<int>> rect_of(sprites.size());
    Atlas atlas;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (const KeptPart& part : kept[s]) {
            const auto [known, is_new] = numbers.try_emplace({part.digest, part.rect.w, part.rect.h}, count_of(sizes));
            if (is_new) sizes.push_back(room.slot(part.rect.size()));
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
            if (!fits_a_page(bundle, sizes, room)) return false;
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
    for (const FilledPage& page : fill_pages(bundles, sizes, room)) {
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
