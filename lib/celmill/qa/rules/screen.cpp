// Rules about how the art looks on the device's screen, and whether that can keep an animation's time.
#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string>

#include <fmt/format.h>

#include "celmill/base/bytes.h"
#include "celmill/base/choice.h"
#include "celmill/device/figure.h"
#include "celmill/device/layout.h"
#include "celmill/device/shade.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/qa/timeline.h"

namespace celmill {
namespace {

/// Whether a large part of the screen gets brighter between two frames, and whether one gets darker.
struct BrightnessChange {
    bool up = false;
    bool down = false;
};

/// The levels are WCAG's: a tenth of full brightness, over a quarter of the view.
BrightnessChange change_between(ImageView from, ImageView to, Size screen) {
    constexpr int least_change = 255 * 255 / 10;
    const auto light = [](Rgba pixel) { return pixel.luma() * pixel.luma() * pixel.a / 255; };
    std::int64_t brighter = 0;
    std::int64_t darker = 0;
    for (int y = 0; y < from.h(); ++y) {
        for (int x = 0; x < from.w(); ++x) {
            const int change = light(to.at(x, y)) - light(from.at(x, y));
            brighter += change >= least_change;
            darker += change <= -least_change;
        }
    }
    const std::int64_t view = std::max(screen.area(), from.size().area());
    return {4 * brighter >= view, 4 * darker >= view};
}

/// The change into each place of the cycle from the one before it. Frames are decoded a batch at a time, in order.
std::vector<BrightnessChange> changes_of(const CheckedSprite& checked, std::span<const FrameSpan> cycle, Size screen) {
    constexpr std::int64_t batch_pixels = 1 << 20;
    const Frames& frames = checked.sprite.frames;
    const auto batch_size = static_cast<int>(std::max<std::int64_t>(2, batch_pixels / frames.size().area()));
    std::vector<BrightnessChange> changes(cycle.size());
    const Frame first = frames.at(cycle[0].frame);
    Frame previous = first;
    for (int start = 1; start < count_of(cycle); start += batch_size) {
        const int count = std::min(batch_size, count_of(cycle) - start);
        std::vector<Frame> batch(count + 1, previous);
        checked.workers.for_each(count, [&](int i) { batch[i + 1] = frames.at(cycle[start + i].frame); });
        checked.workers.for_each(
            count, [&](int i) { changes[start + i] = change_between(batch[i].pixels, batch[i + 1].pixels, screen); });
        previous = batch.back();
    }
    changes[0] = change_between(previous.pixels, first.pixels, screen);
    return changes;
}

/// What the rule keeps of a frame in one bit.
struct BitmapSummary {
    std::int64_t lit = 0;
    std::uint64_t digest = 0;
    Survival survival;
};

std::vector<BitmapSummary> summarise_bitmaps(const CheckedSprite& checked, InkChoice ink) {
    const Sprite& sprite = checked.sprite;
    DeviceOptions options = checked.device;
    options.invert = false;
    // A few frames are enough to judge a sprite by, and a silhouette is meant to have no detail.
    const bool is_judged = allows_contrast(options)
                               ? ink.is_by_contrast
                               : ink.ink != Ink::alpha && is_colour_figure(sprite, checked.workers);
    const int detail_step = divide_up(sprite.frames.count(), 8);
    std::vector<BitmapSummary> summaries(sprite.frames.count());
    shade_frames(
        sprite, options, ink, 1, checked.workers, [&](int frame, const Bitmap& bitmap, const Bitmap& /*mask*/) {
            BitmapSummary& summary = summaries[frame];
            summary.lit = std::ranges::count(bitmap.levels, 1);
            summary.digest = digest({reinterpret_cast<const char*>(bitmap.levels.data()), bitmap.levels.size()});
            if (is_judged && frame % detail_step == 0)
                summary.survival = survival_of(sprite.frames.at(frame).pixels, bitmap);
        });
    return summaries;
}

/// No ink or threshold lights a pixel that a device takes to be clear.
std::string hint_for_lost_frame(const Frame& frame) {
    if (!content_bounds(frame.pixels, 128).empty())
        return "try another --threshold, --ink or --dither; 'celmill preview --oled' shows the result";
    return "none of its pixels has an alpha of 128 or more: make it more opaque, or leave it out with --exclude";
}

void note_lost_detail(CheckedSprite& checked, std::span<const BitmapSummary> bitmaps, InkChoice ink) {
    constexpr int least_lines = 20;
    Survival all;
    for (const BitmapSummary& each : bitmaps) {
        // The unlit end of a fade is meant.
        if (each.lit == 0) continue;
        all.loses_a_part = all.loses_a_part || each.survival.loses_a_part;
        if (each.survival.lines < least_lines) continue;
        all.lines += each.survival.lines;
        all.lines_kept += each.survival.lines_kept;
    }
    if (!all.loses_a_part && 4 * all.lines_kept >= all.lines) return;
    const std::string loss = all.loses_a_part ? "loses a part of its figure"
                                              : fmt::format("keeps only {}% of the lines between its colours",
                                                            100 * all.lines_kept / all.lines);
    checked.report(
        {}, fmt::format("in 1 bit, '{}' {}", checked.sprite.name, loss),
        fmt::format("try {}; 'celmill preview --oled' shows the result",
                    ink.is_by_contrast ? "--edges on" : "it with no --ink, --threshold, --dither or --edges"),
        Severity::note);
}

/// How much ink a frame has before any threshold.
std::int64_t ink_amount(const Figure& figure, Ink ink) {
    if (ink == Ink::alpha) return figure.alpha_sum;
    return ink == Ink::dark ? 255 * figure.alpha_sum - figure.light_sum : figure.light_sum;
}

/// The frames of each fade that starts or ends an animation, and is unlit at its faint end, as a fade should be.
std::set<int> frames_of_fades(const CheckedSprite& checked, std::span<const BitmapSummary> bitmaps, Ink ink) {
    const auto is_lit = [&](int frame) { return bitmaps[frame].lit > 0; };
    const Frames& frames = checked.sprite.frames;
    std::set<int> fading;
    if (!checked.is_animated() || std::ranges::count(bitmaps, 0, &BitmapSummary::lit) == 0) return fading;
    const auto amount = [&](int frame) { return ink_amount(checked.figure(frame), ink); };
    const auto add_fade = [&](const auto& faintest, const auto& end) {
        const auto top = std::is_sorted_until(faintest, end, [&](int a, int b) { return amount(a) < amount(b); });
        const auto lit = std::find_if(faintest, top, is_lit);
        if (lit == faintest || lit == top) return;
        // One step from full strength to an opaque frame that is too dark is a loss, and no fade.
        const bool is_gradual = 10 * amount(*lit) < 9 * amount(top[-1]);
        const bool is_translucent = amount(lit[-1]) > 0 && content_bounds(frames.at(lit[-1]).pixels, 128).empty();
        if (is_gradual || is_translucent) fading.insert(faintest, top);
    };
    for (const Animation& animation : checked.sprite.animations) {
        for (const std::vector<int>& played : checked.sequences(animation)) {
            add_fade(played.begin(), played.end());
            add_fade(played.rbegin(), played.rend());
        }
    }
    return fading;
}

bool allows_losses(const Animation& animation) {
    return animation.allows(Rule::lost_in_1bit);
}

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

void find_flashes(CheckedSprite& checked, const Animation& animation) {
    constexpr std::size_t most_reversals = 6;
    const std::optional<Size> screen = checked.options.screen;
    if (!screen || 4 * checked.sprite.size().area() < screen->area()) return;
    const std::vector<FrameSpan> cycle = ideal_spans(animation);
    const int count = count_of(cycle);
    const std::vector<BrightnessChange> changes = changes_of(checked, cycle, *screen);

    std::vector<FrameSpan> reversals;
    bool is_bright = false;
    const std::int64_t length = cycle.back().to_ms;
    const std::int64_t passes = animation.mode == Mode::once ? 1 : 2 + 1000 / length;
    for (std::int64_t place = 1; place < passes * count; ++place) {
        const BrightnessChange change = changes[place % count];
        if (!(reversals.empty() ? change.up || change.down : is_bright ? change.down : change.up)) continue;
        is_bright = reversals.empty() ? change.up : !is_bright;
        const std::int64_t ms = place / count * length + cycle[place % count].from_ms;
        reversals.push_back({cycle[place % count].frame, ms});
        if (reversals.size() <= most_reversals) continue;
        const FrameSpan& first = reversals[reversals.size() - 1 - most_reversals];
        // Times are rounded to whole milliseconds, so a second may measure one less.
        if (ms - first.from_ms >= 999) continue;
        checked.report(
            first.frame,
            fmt::format("from frame {}, {} flashes a large part of the screen more than three times a second",
                        checked.number_of(first.frame), checked.name_of(animation)),
            "that can cause seizures: slow it, shrink it, or lower its contrast");
        return;
    }
}

void find_losses_in_one_bit(CheckedSprite& checked) {
    if (!checked.options.one_bit) return;
    const Sprite& sprite = checked.sprite;
    const InkChoice ink = choose_ink(sprite, checked.device);
    const std::vector<BitmapSummary> bitmaps = summarise_bitmaps(checked, ink);
    const auto report = [&](const std::set<int>& frames, std::string_view outcome) {
        if (frames.empty()) return;
        const std::size_t more = frames.size() - 1;
        const std::string others = more > 0 ? fmt::format(", and so {} {} more", more == 1 ? "does" : "do", more) : "";
        checked.report(*frames.begin(),
                       fmt::format("in 1 bit, {} {}{}", checked.name_of_frame(*frames.begin()), outcome, others),
                       hint_for_lost_frame(sprite.frames.at(*frames.begin())));
    };
    const std::set<int> allowed = frames_allowing(sprite.animations, Rule::lost_in_1bit);
    const std::set<int> fading = frames_of_fades(checked, bitmaps, ink.ink);
    std::set<int> blank;
    std::set<int> solid;
    for (int frame = 0; frame < count_of(bitmaps); ++frame) {
        const std::int64_t lit = bitmaps[frame].lit;
        if ((lit > 0 && lit < sprite.size().area()) || checked.figure(frame).is_flat || allowed.contains(frame))
            continue;
        (lit == 0 ? blank : solid).insert(frame);
    }
    std::erase_if(blank, [&](int frame) { return fading.contains(frame); });
    std::set<int> frozen;
    for (const Animation& animation : sprite.animations) {
        if (!checked.is_animated() || allows_losses(animation)) continue;
        for (int i = 1; i < count_of(animation.entries); ++i) {
            const int before = animation.entries[i - 1].frame;
            const int frame = animation.entries[i].frame;
            if (blank.contains(frame) || solid.contains(frame) || fading.contains(frame)) continue;
            if (bitmaps[frame].digest == bitmaps[before].digest && !checked.same_picture(frame, before))
                frozen.insert(frame);
        }
    }
    report(blank, "turns blank");
    report(solid, "turns solid");
    report(frozen, "turns identical to the one before");
    if (blank.empty() && solid.empty() && !std::ranges::all_of(sprite.animations, allows_losses))
        note_lost_detail(checked, bitmaps, ink);
}

void find_too_big_for_screen(CheckedSprite& checked) {
    const std::optional<Size> screen = checked.options.screen;
    const Size size = checked.sprite.size();
    if (!screen || enclosing(size, *screen) == *screen) return;
    checked.report(
        {}, fmt::format("'{}' is {}, and the screen is {}", checked.sprite.name, to_text(size), to_text(*screen)),
        fmt::format("shrink it with --fit {}; if it scrolls, allow this rule for it", to_text(*screen)));
}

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
