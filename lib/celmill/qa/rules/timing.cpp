// Rules about whether a screen can keep the animation's time.
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/device/layout.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/qa/timeline.h"

namespace celmill {
namespace {

/// How long the entry lasts, as the artist timed it.
double seconds_of(Entry entry, Rate rate) {
    return entry.hold / rate.fps();
}

Entry shortest_entry(const Animation& animation) {
    return std::ranges::min(animation.entries, {}, &Entry::hold);
}

Size screen_of(const CheckedSprite& checked) {
    return checked.options.screen.value_or(Size{128, 64});
}

/// How long the bus takes to send that much of the screen.
double seconds_to_send(const CheckedSprite& checked, Bus bus, Size window) {
    const auto bytes = static_cast<double>(screen_bytes(window, checked.device.layout));
    // Six bytes set the window. I2C adds an address and a control byte to each write, and a ninth clock to each byte.
    return (bus.kind == BusKind::i2c ? (bytes + 10) * 9 : (bytes + 6) * 8) / static_cast<double>(bus.clock_hz);
}

double most_fps(double seconds) {
    return std::floor(10 / seconds) / 10;
}

/// How often the picture can change: the screen's rate, unless its bus is slower.
double refreshes_a_second(const CheckedSprite& checked) {
    const double hz = checked.options.refresh.hz;
    const std::optional<Bus> bus = checked.options.bus;
    return bus ? std::min(hz, most_fps(seconds_to_send(checked, *bus, screen_of(checked)))) : hz;
}

/// A fault on a screen that nobody named is a note: the game may well run on another.
Severity severity_on_screen(const CheckedSprite& checked) {
    return checked.options.on_screen || checked.options.bus ? Severity::warning : Severity::note;
}

}  // namespace

void find_fps_above_refresh(CheckedSprite& checked, const Animation& animation) {
    const Refresh& refresh = checked.options.refresh;
    const Entry shortest = shortest_entry(animation);
    // A slower bus sets the limit, and has its own rule.
    if (animation.entries.size() < 2 || refreshes_a_second(checked) < refresh.hz ||
        std::int64_t{shortest.hold} * animation.rate.den() * refresh.hz >= animation.rate.num())
        return;
    const std::vector<int> never = ScreenTiming(animation, refresh).never_shown();
    const std::string effect = refresh.player != Player::exact ? "it plays slowly"
                               : never.empty()                 ? "frames are skipped"
                                                               : fmt::format("frame {} is never shown", never[0]);
    checked.report(never.empty() ? shortest.frame : never[0],
                   fmt::format("{} asks for {} fps of a {} Hz screen, so {}", checked.name_of(animation),
                               decimal(1 / seconds_of(shortest, animation.rate)), refresh.hz, effect),
                   "lower its rate; 'celmill timeline --hz' shows which frames are skipped",
                   severity_on_screen(checked));
}

void find_uneven_cadence(CheckedSprite& checked, const Animation& animation) {
    const Refresh& refresh = checked.options.refresh;
    // The other players give an entry the same refreshes every time.
    if (animation.entries.size() < 2 || refresh.player != Player::exact) return;
    const double hz = refreshes_a_second(checked);
    const std::string screen = hz < refresh.hz ? fmt::format("screen that its bus limits to {} Hz", decimal(hz))
                                               : fmt::format("{} Hz screen", refresh.hz);
    for (const Entry entry : animation.entries) {
        const double refreshes = seconds_of(entry, animation.rate) * hz;
        const double fewer = std::floor(refreshes);
        // The eye catches a frame that lasts half as long again as the last one, if it happens often.
        if (fewer < 1 || fewer > 2 || refreshes - fewer < 0.15 || refreshes - fewer > 0.85) continue;
        checked.report(entry.frame,
                       fmt::format("at {} fps on a {}, frames of {} last {} or {} refreshes, which shows as judder",
                                   decimal(hz / refreshes), screen, checked.name_of(animation), fewer, fewer + 1),
                       fmt::format("{} or {} fps would be even", decimal(hz / (fewer + 1)), decimal(hz / fewer)),
                       severity_on_screen(checked));
        return;
    }
}

void find_bus_too_slow(CheckedSprite& checked, const Animation& animation) {
    if (!checked.options.bus || animation.entries.size() < 2) return;
    const Bus bus = *checked.options.bus;
    const double seconds = seconds_to_send(checked, bus, screen_of(checked));
    const Entry shortest = shortest_entry(animation);
    if (seconds_of(shortest, animation.rate) >= seconds) return;
    // Off the grid of a 1-bit screen's pages, a sprite touches one more of them.
    const Size size = checked.sprite.size();
    const int rows = size.h + (is_one_bit(checked.device.layout) ? 7 : 0);
    const Size window{std::min(size.w, screen_of(checked).w), std::min(rows, screen_of(checked).h)};
    const double alone = seconds_to_send(checked, bus, window);
    std::string hint = "lower its rate, or raise the bus clock";
    if (alone <= seconds_of(shortest, animation.rate)) {
        hint = fmt::format("send only what changed (about {} ms for this sprite) and allow this rule; or {}",
                           decimal(alone * 1000, 1), hint);
    }
    checked.report(
        shortest.frame,
        fmt::format("{} asks for {} fps, but a whole {} screen takes {} ms to send over {} at {} kHz: at most {} fps",
                    checked.name_of(animation), decimal(1 / seconds_of(shortest, animation.rate)),
                    to_text(screen_of(checked)), decimal(seconds * 1000, 1), name_of(bus.kind),
                    decimal(static_cast<double>(bus.clock_hz) / 1000), decimal(most_fps(seconds))),
        hint);
}

}  // namespace celmill
