#include "celmill/sprite/playback.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <set>

#include <fmt/format.h>

namespace celmill {

static_assert(static_cast<int>(Mode::once) == CELMILL_ONCE && static_cast<int>(Mode::pingpong) == CELMILL_PINGPONG);

Playback::Playback(const Animation& animation) {
    for (const Entry entry : animation.entries) {
        frames_.push_back(static_cast<std::uint16_t>(entry.frame));
        holds_.push_back(static_cast<std::uint16_t>(entry.hold));
    }
    const int steps = animation.rate.num();
    const int ms = animation.rate.den() * 1000;
    anim_ = {.frames = frames_.data(),
             .holds = animation.has_holds() ? holds_.data() : nullptr,
             .rate_steps = static_cast<std::uint32_t>(steps / std::gcd(steps, ms)),
             .rate_ms = static_cast<std::uint32_t>(ms / std::gcd(steps, ms)),
             .cycle_steps = static_cast<std::uint32_t>(total_steps(animation.cycle())),
             .count = static_cast<std::uint16_t>(frames_.size()),
             .mode = static_cast<std::uint8_t>(animation.mode)};
}

std::vector<std::string> event_names(const Sprite& sprite) {
    std::set<std::string> names;
    for (const Animation& animation : sprite.animations) {
        for (const Event& event : animation.events) names.insert(event.name);
    }
    if (names.size() > UINT16_MAX) {
        fail(Rule::limit, fmt::format("'{}' is over the limit of {} names of events", sprite.name, UINT16_MAX),
             "split the sprite");
    }
    if (!names.empty()) names.emplace();
    return {names.begin(), names.end()};
}

EventTable event_table(const Animation& animation, std::span<const std::string> names) {
    const std::vector<Entry> cycle = animation.cycle();
    EventTable table;
    int step = 0;
    int place = 0;
    for (const Event& event : animation.cycle_events()) {
        for (; place < event.entry; ++place) step += cycle[place].hold;
        table.steps.push_back(step);
        table.ids.push_back(static_cast<int>(std::ranges::lower_bound(names, event.name) - names.begin()));
    }
    return table;
}

}  // namespace celmill
