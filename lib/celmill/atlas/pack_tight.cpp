#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "celmill/atlas/methods.h"

namespace celmill::packing {
namespace {

/// Numbers pictures so that equal ones get the same number.
class Distinct {
public:
    int number_of(const Frame& frame) {
        const ImageView picture = frame.pixels;
        std::vector<int>& alike = by_digest_[digest(picture)];
        for (const int number : alike) {
            if (same_pixels(pictures_[number], picture)) return number;
        }
        alike.push_back(count_of(pictures_));
        pictures_.push_back(picture);
        owners_.push_back(frame);
        return alike.back();
    }

    std::span<const ImageView> pictures() const { return pictures_; }

private:
    std::vector<ImageView> pictures_;
    std::vector<Frame> owners_;
    std::unordered_map<std::uint64_t, std::vector<int>> by_digest_;
};

/// The sprite's frames, in sets that no animation crosses.
std::vector<std::vector<int>> animated_together(const Sprite& sprite) {
    std::vector<int> leader(sprite.frames.count());
    std::iota(leader.begin(), leader.end(), 0);
    const auto find = [&](int frame) {
        while (leader[frame] != frame) frame = leader[frame] = leader[leader[frame]];
        return frame;
    };
    for (const Animation& animation : sprite.animations) {
        for (const Entry entry : animation.entries) leader[find(entry.frame)] = find(animation.entries[0].frame);
    }
    std::map<int, std::vector<int>> sets;
    for (int frame = 0; frame < count_of(leader); ++frame) sets[find(frame)].push_back(frame);
    std::vector<std::vector<int>> together;
    for (auto& [first, frames] : sets) together.push_back(std::move(frames));
    return together;
}

}  // namespace

Atlas pack_tight(SpriteList sprites, const KeptParts& kept, const Room& room) {
    Distinct distinct;
    std::vector<std::vector<int>> rect_of(sprites.size());
    Atlas atlas;
    for (std::size_t s = 0; s < sprites.size(); ++s) {
        for (int f = 0; f < count_of(kept[s]); ++f)
            rect_of[s].push_back(distinct.number_of(sprites[s]->frames.at(f).part(kept[s][f])));
        atlas.placements.emplace_back(kept[s].size());
    }
    std::vector<Size> sizes;
    for (const ImageView picture : distinct.pictures()) sizes.push_back(room.slot(picture.size()));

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
