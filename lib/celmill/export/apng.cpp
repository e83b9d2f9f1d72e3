#include <numeric>

#include <fmt/format.h>

#include "celmill/export/writers.h"
#include "celmill/image/png.h"

namespace celmill {
namespace {

constexpr std::int64_t largest_term = 65'535;

/// The exact fraction if its terms fit, else the rounded milliseconds, or whole seconds for a very long one.
Delay delay_of(Entry entry, Rate rate, int ms) {
    const std::int64_t num = std::int64_t{entry.hold} * rate.den();
    const std::int64_t divisor = std::gcd(num, rate.num());
    if (num / divisor <= largest_term && rate.num() / divisor <= largest_term)
        return {num / divisor, rate.num() / divisor};
    return ms <= largest_term ? Delay{ms, 1000}
                              : Delay{std::min<std::int64_t>(divide_nearest(ms, 1000), largest_term), 1};
}

}  // namespace

void write_apng(Job& job, Exported& exported) {
    constexpr Delay shortest_played{11, 1000};
    const Sprite& sprite = job.sprite();
    for (const Animation& animation : sprite.animations) {
        const std::vector<Entry> cycle = animation.cycle();
        const std::vector<int> lengths = durations(cycle, animation.rate);
        std::vector<int> shown;
        std::vector<Delay> delays;
        bool slowed = false;
        for (std::size_t i = 0; i < cycle.size(); ++i) {
            const Delay delay = delay_of(cycle[i], animation.rate, lengths[i]);
            const bool too_short = as_browsers_play(delay) != delay;
            shown.push_back(cycle[i].frame);
            delays.push_back(too_short ? shortest_played : delay);
            slowed = slowed || too_short;
        }
        if (slowed) {
            exported.diagnostics.push_back(sprite.about(
                warning(Rule::rounded,
                        fmt::format("browsers play an APNG at most at 90 fps, so '{}' of '{}' is slowed to that",
                                    animation.name, sprite.name),
                        "lower its rate")));
        }
        exported.add("apng/" + file_stem(sprite, animation) + ".png",
                     encode_apng(sprite.frames.selected(std::move(shown)), delays, animation.mode == Mode::once ? 1 : 0,
                                 job.workers));
    }
}

}  // namespace celmill
