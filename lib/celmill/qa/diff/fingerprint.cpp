#include "celmill/qa/diff/fingerprint.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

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

}  // namespace celmill
