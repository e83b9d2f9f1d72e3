// Finds which sprite, and which frame, on one side of a diff is which on the other.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "celmill/base/geometry.h"
#include "celmill/qa/diff/sprite_diff.h"

namespace celmill {
namespace {

std::set<std::uint64_t> pictures_of(const Fingerprint& sprite) {
    std::set<std::uint64_t> pictures(sprite.frames.begin(), sprite.frames.end());
    pictures.erase(Fingerprint::blank);
    return pictures;
}

/// Gives each removed sprite to an added one with the same key.
void pair_by_key(std::vector<SpritePair>& pairs, auto key_of) {
    std::multimap<decltype(key_of(*pairs[0].before)), SpritePair*> removed;
    for (SpritePair& pair : pairs) {
        if (pair.before != nullptr && pair.after == nullptr) removed.emplace(key_of(*pair.before), &pair);
    }
    for (SpritePair& pair : pairs) {
        if (pair.before != nullptr || pair.after == nullptr) continue;
        const auto [first, last] = removed.equal_range(key_of(*pair.after));
        if (first == last) continue;
        std::swap(pair.before, first->second->before);
        removed.erase(first);
    }
}

void pair_by_shared_pictures(std::vector<SpritePair>& pairs) {
    // A picture that many sprites have says little, and would make this quadratic.
    constexpr std::size_t most_owners = 16;
    std::map<std::uint64_t, std::vector<int>> owners;
    for (int i = 0; i < count_of(pairs); ++i) {
        if (pairs[i].before == nullptr || pairs[i].after != nullptr) continue;
        for (const std::uint64_t picture : pictures_of(*pairs[i].before)) {
            if (owners[picture].size() < most_owners) owners[picture].push_back(i);
        }
    }
    for (SpritePair& pair : pairs) {
        if (pair.before != nullptr || pair.after == nullptr) continue;
        const std::set<std::uint64_t> pictures = pictures_of(*pair.after);
        std::map<int, int> shared;
        for (const std::uint64_t picture : pictures) {
            for (const int owner : owners[picture]) shared[owner] += pairs[owner].before != nullptr ? 1 : 0;
        }
        const auto best = std::ranges::max_element(shared, {}, [](const auto& each) { return each.second; });
        if (best == shared.end() || 2 * best->second < count_of(pictures)) continue;
        const Fingerprint*& candidate = pairs[best->first].before;
        if (2 * best->second >= count_of(pictures_of(*candidate))) std::swap(pair.before, candidate);
    }
}

using Digests = std::span<const std::uint64_t>;
using FrameLinks = std::vector<std::pair<int, int>>;

FrameLinks equal_in_place(Digests before, Digests after) {
    FrameLinks links;
    for (int i = 0; i < std::min(count_of(before), count_of(after)); ++i) {
        if (before[i] == after[i]) links.emplace_back(i, i);
    }
    return links;
}

/// The longest common subsequence. Empty if its table would be too large.
FrameLinks equal_in_order(Digests before, Digests after) {
    constexpr std::size_t most_cells = 1 << 22;
    const std::size_t stride = after.size() + 1;
    if ((before.size() + 1) * stride > most_cells) return {};
    std::vector<std::uint16_t> table((before.size() + 1) * stride);
    const auto longest = [&](int i, int j) -> std::uint16_t& { return table[i * stride + j]; };
    for (int i = count_of(before) - 1; i >= 0; --i) {
        for (int j = count_of(after) - 1; j >= 0; --j) {
            longest(i, j) = before[i] == after[j] ? static_cast<std::uint16_t>(longest(i + 1, j + 1) + 1)
                                                  : std::max(longest(i + 1, j), longest(i, j + 1));
        }
    }
    FrameLinks links;
    for (int i = 0, j = 0; i < count_of(before) && j < count_of(after);) {
        if (before[i] == after[j]) {
            links.emplace_back(i++, j++);
        } else {
            ++(longest(i + 1, j) >= longest(i, j + 1) ? i : j);
        }
    }
    return links;
}

FrameLinks unchanged_frames(Digests before, Digests after) {
    const int shorter = std::min(count_of(before), count_of(after));
    FrameLinks links;
    int start = 0;
    for (; start < shorter && before[start] == after[start]; ++start) links.emplace_back(start, start);
    before = before.subspan(start);
    after = after.subspan(start);
    while (!before.empty() && !after.empty() && before.back() == after.back()) {
        before = before.first(before.size() - 1);
        after = after.first(after.size() - 1);
        links.emplace_back(start + count_of(before), start + count_of(after));
    }
    const FrameLinks in_place = equal_in_place(before, after);
    const FrameLinks in_order = equal_in_order(before, after);
    // Among as many frames as before, one picture that repeats another is no sign that they all shifted.
    const std::size_t margin = before.size() == after.size() ? 1 : 0;
    for (const auto& [was, now] : in_order.size() > in_place.size() + margin ? in_order : in_place)
        links.emplace_back(start + was, start + now);
    return links;
}

}  // namespace

Fingerprint::Fingerprint(const Sprite& sprite, Workers& workers)
    : name(sprite.name),
      size(sprite.size()),
      frames(sprite.frames.count()),
      animations(sprite.animations),
      geometry{sprite.pivot, sprite.boxes},
      font(sprite.font),
      map(sprite.map) {
    for (int frame = 0; frame < count_of(sprite.frame_geometry); ++frame)
        frame_geometry.push_back(sprite.geometry_of(frame));
    workers.for_each(count_of(frames), [&](int index) {
        const Frame frame = sprite.frames.at(index);
        frames[index] = is_blank(frame.pixels) ? blank : digest(frame.pixels);
    });
}

std::vector<SpritePair> pair_sprites(std::span<const Fingerprint> before, std::span<const Fingerprint> after) {
    std::map<std::string_view, SpritePair> by_name;
    for (const Fingerprint& sprite : before) by_name[sprite.name].before = &sprite;
    for (const Fingerprint& sprite : after) by_name[sprite.name].after = &sprite;
    std::vector<SpritePair> pairs;
    for (const auto& [name, pair] : by_name) pairs.push_back(pair);
    // When a folder is renamed, its equal sprites each keep their own names.
    pair_by_key(pairs,
                [](const Fingerprint& each) { return std::tuple(each.size, each.frames, without_folder(each.name)); });
    pair_by_key(pairs, [](const Fingerprint& each) { return std::tuple(each.size, each.frames); });
    pair_by_shared_pictures(pairs);
    std::erase_if(pairs, [](const SpritePair& pair) { return pair.before == nullptr && pair.after == nullptr; });
    return pairs;
}

FrameMatch match_frames(Digests before, Digests after) {
    constexpr int none = FrameMatch::none;
    FrameMatch match{std::vector(before.size(), none), std::vector(after.size(), none), {}};
    const auto link = [&](int was, int now) {
        match.new_of[was] = now;
        match.old_of[now] = was;
    };
    for (const auto& [was, now] : unchanged_frames(before, after)) link(was, now);

    std::multimap<std::uint64_t, int> left_over;
    for (int was = 0; was < count_of(before); ++was) {
        if (match.new_of[was] == none) left_over.emplace(before[was], was);
    }
    for (int now = 0; now < count_of(after); ++now) {
        const auto same = left_over.lower_bound(after[now]);
        if (match.old_of[now] != none || same == left_over.end() || same->first != after[now]) continue;
        link(same->second, now);
        match.reordered.push_back(now);
        left_over.erase(same);
    }

    const auto is_free = [&](int was) { return was < count_of(before) && match.new_of[was] == none; };
    for (int now = 0, next = 0; now < count_of(after); ++now) {
        if (match.old_of[now] == none && is_free(next)) link(next, now);
        if (match.old_of[now] != none) next = match.old_of[now] + 1;
    }
    return match;
}

}  // namespace celmill
