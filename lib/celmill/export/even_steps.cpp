#include "celmill/export/even_steps.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace celmill {

EvenSteps even_steps(const Sprite& sprite, const Animation& animation, int most_steps, std::string_view format,
                     Diagnostics& diagnostics) {
    std::vector<Entry> cycle = animation.cycle();
    const std::int64_t total = total_steps(cycle);
    const std::int64_t most = std::max(most_steps, count_of(cycle));
    std::int64_t unit = std::accumulate(cycle.begin(), cycle.end(), 0,
                                        [](int divisor, Entry entry) { return std::gcd(divisor, entry.hold); });
    if (total / unit > most) {
        diagnostics.push_back(sprite.about(
            warning(Rule::rounded,
                    fmt::format("{} shows every frame equally long, so the durations of '{}' in '{}' are rounded",
                                format, animation.name, sprite.name),
                    "make them small multiples of one step, or use a format with durations")));
        unit = std::ranges::min(cycle, {}, &Entry::hold).hold;
    }
    const auto steps_of = [&](Entry entry) {
        return static_cast<int>(std::max<std::int64_t>(1, divide_nearest<std::int64_t>(entry.hold, unit)));
    };
    const auto all_steps = [&] {
        return std::transform_reduce(cycle.begin(), cycle.end(), std::int64_t{0}, std::plus(), steps_of);
    };
    while (all_steps() > most) unit += 1 + unit / 16;
    for (Entry& entry : cycle) entry.hold = steps_of(entry);
    EvenSteps even{.frames = unrolled(cycle), .events = animation.cycle_events()};
    std::vector<int> starts{0};
    for (const Entry entry : cycle) starts.push_back(starts.back() + entry.hold);
    for (Event& event : even.events) event.entry = starts[event.entry];
    even.fps = animation.rate.fps() * count_of(even.frames) / static_cast<double>(total);
    return even;
}

}  // namespace celmill
