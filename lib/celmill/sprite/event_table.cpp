#include "celmill/sprite/event_table.h"

#include <algorithm>
#include <cstdint>
#include <set>

#include <fmt/format.h>

namespace celmill {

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
