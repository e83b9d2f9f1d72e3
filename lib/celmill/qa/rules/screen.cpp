// Rules about how the art looks on the device's screen.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "celmill/device/shade.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/qa/timeline.h"

namespace celmill {
namespace {

/// Whether a large part of the screen gets brighter between two frames, and whether one gets darker.
struct Swing {
    bool up = false;
    bool down = false;
};

/// The levels are WCAG's: a tenth of full brightness, over a quarter of the view.
Swing swing_between(ImageView from, ImageView to, Size screen) {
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

}  // namespace

void find_flashes(Subject& subject, const Animation& animation) {
    constexpr std::size_t most_reversals = 6;
    const std::optional<Size> screen = subject.options.screen;
    if (!screen || 4 * subject.sprite.size().area() < screen->area()) return;
    const std::vector<Stretch> cycle = own_stretches(animation);
    const int count = count_of(cycle);
    std::vector<Swing> swings(count);
    subject.workers.for_each(count, [&](int i) {
        swings[i] = swing_between(subject.pixels(cycle[(i + count - 1) % count].frame), subject.pixels(cycle[i].frame),
                                  *screen);
    });

    std::vector<Stretch> reversals;
    bool is_bright = false;
    const std::int64_t length = cycle.back().to_ms;
    const std::int64_t passes = animation.mode == Mode::once ? 1 : 2 + 1000 / length;
    for (std::int64_t turn = 1; turn < passes * count; ++turn) {
        const Swing swing = swings[turn % count];
        if (!(reversals.empty() ? swing.up || swing.down : is_bright ? swing.down : swing.up)) continue;
        is_bright = reversals.empty() ? swing.up : !is_bright;
        const std::int64_t ms = turn / count * length + cycle[turn % count].from_ms;
        reversals.push_back({cycle[turn % count].frame, ms});
        if (reversals.size() <= most_reversals) continue;
        const Stretch& first = reversals[reversals.size() - 1 - most_reversals];
        // Times are rounded to whole milliseconds, so a second may measure one less.
        if (ms - first.from_ms >= 999) continue;
        subject.report(
            first.frame,
            fmt::format("from frame {}, {} flashes a large part of the screen more than three times a second",
                        first.frame, subject.name_of(animation)),
            "that can cause seizures: slow it, shrink it, or lower its contrast");
        return;
    }
}

void find_losses_in_one_bit(Subject& subject) {
    if (!subject.options.one_bit) return;
    const Sprite& sprite = subject.sprite;
    const std::vector<Bitmap> bitmaps = one_bit_frames(sprite, subject.device, subject.workers);
    const auto report = [&](const std::set<int>& frames, std::string_view fate) {
        if (frames.empty()) return;
        const std::string others = frames.size() > 1 ? fmt::format(", and so do {} more", frames.size() - 1) : "";
        subject.report(*frames.begin(),
                       fmt::format("in 1 bit, frame {} of '{}' {}{}", *frames.begin(), sprite.name, fate, others),
                       "try another --threshold, --ink or --dither; 'celmill preview --oled' shows the result");
    };
    std::set<int> blank;
    std::set<int> solid;
    for (int frame = 0; frame < count_of(bitmaps); ++frame) {
        const std::int64_t lit = std::ranges::count(bitmaps[frame].levels, 1);
        const ImageView pixels = subject.pixels(frame);
        if ((lit > 0 && lit < sprite.size().area()) || is_all(pixels, pixels.at(0, 0))) continue;
        (lit == 0 ? blank : solid).insert(frame);
    }
    std::set<int> frozen;
    for (const Animation& animation :
         subject.is_animated() ? std::span(sprite.animations) : std::span<const Animation>()) {
        for (int i = 1; i < count_of(animation.entries); ++i) {
            const int before = animation.entries[i - 1].frame;
            const int frame = animation.entries[i].frame;
            if (blank.contains(frame) || solid.contains(frame)) continue;
            if (bitmaps[frame] == bitmaps[before] && !subject.same_picture(frame, before)) frozen.insert(frame);
        }
    }
    report(blank, "turns blank");
    report(solid, "turns solid");
    report(frozen, "turns identical to the one before");
}

void find_too_big_for_screen(Subject& subject) {
    const std::optional<Size> screen = subject.options.screen;
    const Size size = subject.sprite.size();
    if (!screen || enclosing(size, *screen) == *screen) return;
    subject.report(
        {}, fmt::format("'{}' is {}, and the screen is {}", subject.sprite.name, to_text(size), to_text(*screen)),
        fmt::format("shrink it with --fit {}; if it scrolls, allow this rule for it", to_text(*screen)));
}

}  // namespace celmill
