// The formulas are those of the W3C's "Compositing and Blending", in the 8-bit rounding of Aseprite 1.3.15.1.

#include <algorithm>
#include <array>
#include <cmath>

#include "celmill/import/aseprite/document.h"

namespace celmill::aseprite {

int multiply(int a, int b) {
    const int biased = a * b + 128;
    return (biased + (biased >> 8)) >> 8;
}

namespace {

int screen(int back, int source) {
    return back + source - multiply(back, source);
}

int hard_light(int back, int source) {
    return source < 128 ? multiply(back, 2 * source) : screen(back, 2 * source - 255);
}

int divide(int back, int source) {
    return back == 0 ? 0 : back >= source ? 255 : divide_nearest(back * 255, source);
}

int soft_light(int back, int source) {
    const double b = back / 255.0;
    const double s = source / 255.0;
    const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b);
    return static_cast<int>(
        std::lround(255 * (s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lifted - b))));
}

using UnitRgb = std::array<double, 3>;

UnitRgb unit_rgb(Rgba colour) {
    return {colour.r / 255.0, colour.g / 255.0, colour.b / 255.0};
}

double luminosity(const UnitRgb& channels) {
    return 0.3 * channels[0] + 0.59 * channels[1] + 0.11 * channels[2];
}

double saturation(const UnitRgb& channels) {
    return std::ranges::max(channels) - std::ranges::min(channels);
}

Rgba with_luminosity(UnitRgb channels, double wanted) {
    const double lift = wanted - luminosity(channels);
    for (double& channel : channels) channel += lift;
    const double grey = luminosity(channels);
    const auto [low, high] = std::ranges::minmax(channels);
    for (double& channel : channels) {
        if (low < 0 && grey > low) channel = grey + (channel - grey) * grey / (grey - low);
        if (high > 1 && high > grey) channel = grey + (channel - grey) * (1 - grey) / (high - grey);
    }
    const auto byte = [&](int channel) { return std::clamp(static_cast<int>(255 * channels[channel]), 0, 255); };
    return rgba(byte(0), byte(1), byte(2));
}

UnitRgb with_saturation(UnitRgb channels, double wanted) {
    const auto [low, high] = std::ranges::minmax(channels);
    for (double& channel : channels) channel = high > low ? (channel - low) * wanted / (high - low) : 0;
    return channels;
}

/// Before 1.3.15.1: where two channels tie, one of them may take two of these roles, and the other none.
UnitRgb with_old_saturation(UnitRgb channels, double wanted) {
    const auto [r, g, b] = channels;
    const int low = r < std::min(g, b) ? 0 : g < b ? 1 : 2;
    const int high = r > std::max(g, b) ? 0 : g > b ? 1 : 2;
    const int middle = r > g ? (g > b ? 1 : r > b ? 2 : 0) : (g > b ? (b > r ? 2 : 0) : 1);
    const double range = channels[high] - channels[low];
    channels[middle] = range > 0 ? (channels[middle] - channels[low]) * wanted / range : 0;
    channels[high] = range > 0 ? wanted : 0;
    channels[low] = 0;
    return channels;
}

template <UnitRgb (*saturate)(UnitRgb, double)>
Rgba mix_hue(Rgba back, Rgba source) {
    return with_luminosity(saturate(unit_rgb(source), saturation(unit_rgb(back))), luminosity(unit_rgb(back)));
}

template <UnitRgb (*saturate)(UnitRgb, double)>
Rgba mix_saturation(Rgba back, Rgba source) {
    return with_luminosity(saturate(unit_rgb(back), saturation(unit_rgb(source))), luminosity(unit_rgb(back)));
}

template <int (*mix)(int, int)>
Rgba each_channel(Rgba back, Rgba source) {
    return rgba(mix(back.r, source.r), mix(back.g, source.g), mix(back.b, source.b));
}

using Mix = Rgba (*)(Rgba back, Rgba source);

constexpr std::array<Mix, blend_mode_count + 2> mixes{
    [](Rgba, Rgba source) { return source; },
    each_channel<multiply>,
    each_channel<screen>,
    each_channel<+[](int b, int s) { return hard_light(s, b); }>,          // overlay
    each_channel<+[](int b, int s) { return std::min(b, s); }>,            // darken
    each_channel<+[](int b, int s) { return std::max(b, s); }>,            // lighten
    each_channel<+[](int b, int s) { return divide(b, 255 - s); }>,        // colour dodge
    each_channel<+[](int b, int s) { return 255 - divide(255 - b, s); }>,  // colour burn
    each_channel<hard_light>,
    each_channel<soft_light>,
    each_channel<+[](int b, int s) { return std::abs(b - s); }>,             // difference
    each_channel<+[](int b, int s) { return b + s - 2 * multiply(b, s); }>,  // exclusion
    mix_hue<with_saturation>,
    mix_saturation<with_saturation>,
    [](Rgba b, Rgba s) { return with_luminosity(unit_rgb(s), luminosity(unit_rgb(b))); },  // colour
    [](Rgba b, Rgba s) { return with_luminosity(unit_rgb(b), luminosity(unit_rgb(s))); },  // luminosity
    each_channel<+[](int b, int s) { return std::min(b + s, 255); }>,                      // addition
    each_channel<+[](int b, int s) { return std::max(b - s, 0); }>,                        // subtract
    each_channel<divide>,
    mix_hue<with_old_saturation>,  // these two are given by old_blend_mode
    mix_saturation<with_old_saturation>,
};

/// `colour` at `alpha`, over a `back` that is not clear.
Rgba over(Rgba back, Rgba colour, int alpha) {
    const int total = alpha + back.a - multiply(back.a, alpha);
    const auto channel = [&](int from, int to) { return from + (to - from) * alpha / total; };
    return rgba(channel(back.r, colour.r), channel(back.g, colour.g), channel(back.b, colour.b), total);
}

Rgba interpolate(Rgba from, Rgba to, int amount) {
    const auto channel = [&](int a, int b) { return a + multiply(b - a, amount); };
    return rgba(channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), from.a);
}

Rgba blend_pixel(Rgba back, Rgba source, int mode, int opacity) {
    const int alpha = multiply(source.a, opacity);
    if (alpha == 0) return back;
    if (back.a == 0) return rgba(source.r, source.g, source.b, alpha);
    const Rgba plain = over(back, source, alpha);
    if (mode == 0) return plain;
    // A mode shows only as far as there is something behind it.
    const Rgba mixed = over(back, mixes[mode](back, source), alpha);
    return interpolate(interpolate(plain, mixed, back.a), mixed, multiply(back.a, alpha));
}

}  // namespace

int old_blend_mode(int mode) {
    constexpr int hue_mode = 12;
    constexpr int saturation_mode = 13;
    return mode == hue_mode ? blend_mode_count : mode == saturation_mode ? blend_mode_count + 1 : mode;
}

void blend(Image& canvas, ImageView source, Point at, int mode, int opacity) {
    const Rect area = intersection(canvas.bounds(), Rect::at(at, source.size()));
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            canvas.at(x, y) = blend_pixel(canvas.at(x, y), source.at(x - at.x, y - at.y), mode, opacity);
        }
    }
}

}  // namespace celmill::aseprite
