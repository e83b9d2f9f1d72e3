#include "celmill/load/fewer_frames.h"

#include <algorithm>
#include <unordered_map>

#include "celmill/sprite/companions.h"

namespace celmill {
namespace {

template <class Item>
void keep_only(std::vector<Item>& items, std::span<const int> indexes) {
    if (items.empty()) return;
    std::vector<Item> kept;
    for (const int index : indexes) kept.push_back(std::move(items[index]));
    items = std::move(kept);
}

}  // namespace

void leave_out_frames(Sprite& sprite, const ReadOptions& options, Workers& workers) {
    if (!options.drop_unused && !options.merge_equal) return;
    const int count = sprite.frames.count();
    const std::vector<int> unused = options.drop_unused ? unplayed_frames(sprite) : std::vector<int>();
    std::vector<std::uint64_t> digests(count);
    if (options.merge_equal) workers.for_each(count, [&](int i) { digests[i] = digest(sprite.frames.at(i).pixels); });

    std::vector<int> kept;
    std::vector<int> new_numbers(count);
    std::unordered_map<std::uint64_t, std::vector<int>> kept_by_digest;
    for (int frame = 0; frame < count; ++frame) {
        if (std::ranges::binary_search(unused, frame)) continue;
        if (options.merge_equal) {
            std::vector<int>& alike = kept_by_digest[digests[frame]];
            const auto equal = std::ranges::find_if(alike, [&](int other) {
                const auto is_same_in = [&](const Frames& frames) {
                    return same_pixels(frames.at(other).pixels, frames.at(frame).pixels);
                };
                return sprite.geometry_of(other) == sprite.geometry_of(frame) && is_same_in(sprite.frames) &&
                       std::ranges::all_of(sprite.companions, is_same_in, &Companion::frames);
            });
            if (equal != alike.end()) {
                new_numbers[frame] = new_numbers[*equal];
                continue;
            }
            alike.push_back(frame);
        }
        new_numbers[frame] = count_of(kept);
        kept.push_back(frame);
    }
    if (kept.empty() || count_of(kept) == count) return;

    for (Animation& animation : sprite.animations) {
        for (Entry& entry : animation.entries) entry.frame = new_numbers[entry.frame];
    }
    keep_only(sprite.origin.frames, kept);
    keep_only(sprite.frame_geometry, kept);
    // The frames no longer fill the rows of their sheet.
    sprite.origin.columns = 0;
    sprite.origin.row_lengths.clear();
    change_frames(sprite, [&](const Frames& frames) { return frames.selected(kept); });
}

}  // namespace celmill
