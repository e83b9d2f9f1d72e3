// Rules about whether a screen can keep the animation's time.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/device/layout.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/qa/screen_timing.h"

namespace celmill {
namespace {

Entry shortest_entry(const Animation& animation) {
    return std::ranges::min(animation.entries, {}, &Entry::hold);
}

}  // namespace

void find_fps_above_refresh(CheckedSprite& checked, const Animation& animation) {
    const Refresh& refresh = checked.options.refresh;
    const Entry shortest = shortest_entry(animation);
    if (animation.entries.size() < 2 ||
        std::int64_t{shortest.hold} * animation.rate.den() * refresh.hz >= animation.rate.num())
        return;
    const std::vector<int> never = ScreenTiming(animation, refresh).never_shown();
    const std::string effect = refresh.player != Player::exact ? "it plays slowly"
                               : never.empty()                 ? "frames are skipped"
                                                               : fmt::format("frame {} is never shown", never[0]);
    checked.report(never.empty() ? shortest.frame : never[0],
                   fmt::format("{} asks for {} fps of a {} Hz screen, so {}", checked.name_of(animation),
                               decimal(1 / seconds_of(shortest, animation.rate)), refresh.hz, effect),
                   "lower its rate; 'celmill timeline --hz' shows which frames are skipped");
}

void find_uneven_cadence(CheckedSprite& checked, const Animation& animation) {
    const Refresh& refresh = checked.options.refresh;
    // The other players give an entry the same refreshes every time.
    if (animation.entries.size() < 2 || refresh.player != Player::exact) return;
    for (const Entry entry : animation.entries) {
        const double refreshes = seconds_of(entry, animation.rate) * refresh.hz;
        const double fewer = std::floor(refreshes);
        // The eye catches a frame that lasts half as long again as the last one, if it happens often.
        if (fewer < 1 || fewer > 2 || refreshes - fewer < 0.15 || refreshes - fewer > 0.85) continue;
        checked.report(
            entry.frame,
            fmt::format("at {} fps on a {} Hz screen, frames of {} last {} or {} refreshes, which shows as judder",
                        decimal(refresh.hz / refreshes), refresh.hz, checked.name_of(animation), fewer, fewer + 1),
            fmt::format("{} or {} fps would be even", decimal(refresh.hz / (fewer + 1)), decimal(refresh.hz / fewer)));
        return;
    }
}

void find_bus_too_slow(CheckedSprite& checked, const Animation& animation) {
    if (!checked.options.bus || animation.entries.size() < 2) return;
    const Bus bus = *checked.options.bus;
    const Size screen = checked.options.screen.value_or(Size{128, 64});
    const auto bytes = static_cast<double>(screen_bytes(screen, checked.device.layout));
    // Six bytes set the window. I2C adds an address and a control byte to each write, and a ninth clock to each byte.
    const double seconds =
        (bus.kind == BusKind::i2c ? (bytes + 10) * 9 : (bytes + 6) * 8) / static_cast<double>(bus.clock_hz);
    const Entry shortest = shortest_entry(animation);
    if (seconds_of(shortest, animation.rate) >= seconds) return;
    checked.report(
        shortest.frame,
        fmt::format("{} asks for {} fps, but a {} screen takes {} ms to send over {} at {} kHz: at most {} fps",
                    checked.name_of(animation), decimal(1 / seconds_of(shortest, animation.rate)), to_text(screen),
                    decimal(seconds * 1000, 1), name_of(bus.kind), decimal(static_cast<double>(bus.clock_hz) / 1000),
                    decimal(std::floor(10 / seconds) / 10)),
        "lower its rate, or raise the bus clock");
}

}  // namespace celmill
