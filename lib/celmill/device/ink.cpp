#include "celmill/device/ink.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace celmill {
namespace {

using Histogram = std::array<double, 256>;

constexpr int middle_grey = 128;

template <class Predicate>
bool any_pixel(const Sprite& sprite, Predicate predicate) {
    for (int index = 0; index < sprite.frames.count(); ++index) {
        const Frame frame = sprite.frames.at(index);
        for (int y = 0; y < frame.pixels.h(); ++y) {
            if (std::ranges::any_of(frame.pixels.row(y), predicate)) return true;
        }
    }
    return false;
}

bool is_silhouette(const Sprite& sprite) {
    std::optional<Rgba> colour;
    const bool has_two_colours = any_pixel(sprite, [&](Rgba pixel) {
        if (pixel.opaque() && !colour) colour = pixel;
        return pixel.opaque() && colour_distance(pixel, colour.value_or(pixel)) != 0;
    });
    return !has_two_colours && any_pixel(sprite, [](Rgba pixel) { return !pixel.opaque(); });
}

/// Whole frames from all along a long clip tell as much as every pixel.
std::vector<Frame> some_frames(const Sprite& sprite) {
    constexpr std::int64_t enough_pixels = 1 << 20;
    const auto step = static_cast<int>(sprite.size().area() * sprite.frames.count() / enough_pixels | 1);
    std::vector<Frame> frames;
    for (int index = 0; index < sprite.frames.count(); index += step) frames.push_back(sprite.frames.at(index));
    return frames;
}

/// The threshold that keeps most of a figure's lines, its outer edge among them, and draws fewest where it has none.
std::optional<int> clearest_split(const Sprite& sprite, Ink ink) {
    constexpr int least_visible = 64;
    std::array<std::int64_t, 256> worth{};
    for (int step = 1; step < 256; ++step) worth[step] = std::lround(16 * (std::sqrt(step) - 2));
    const auto tone = [=](Rgba pixel) {
        return !pixel.opaque() ? 0 : ink == Ink::dark ? 255 - pixel.luma() : pixel.luma();
    };
    // Two neighbours count for every threshold between their tones: a running sum of these changes.
    std::array<std::int64_t, 257> scores{};
    const auto add = [&](Rgba a, Rgba b) {
        if (a == b) return;
        const auto [low, high] = std::minmax({tone(a), tone(b)});
        if (a.opaque() != b.opaque() && high < least_visible) return;
        scores[low + 1] += worth[high - low];
        scores[high + 1] -= worth[high - low];
    };
    for (const Frame& sampled : some_frames(sprite)) {
        const ImageView frame = sampled.pixels;
        for (int y = 0; y < frame.h(); ++y) {
            for (int x = 0; x < frame.w(); ++x) {
                if (x > 0) add(frame.at(x - 1, y), frame.at(x, y));
                if (y > 0) add(frame.at(x, y - 1), frame.at(x, y));
            }
        }
    }
    std::partial_sum(scores.begin(), scores.end(), scores.begin());
    const auto first = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
    if (scores[first] <= 0) return std::nullopt;
    int last = first;
    while (scores[last + 1] == scores[first]) ++last;
    return ink == Ink::dark ? 256 - divide_up(first + last, 2) : divide_up(first + last, 2);
}

Histogram brightness_of(const Sprite& sprite) {
    Histogram histogram{};
    for (const Frame& sampled : some_frames(sprite)) {
        const ImageView pixels = sampled.pixels;
        for (int y = 0; y < pixels.h(); ++y) {
            for (const Rgba pixel : pixels.row(y)) histogram[pixel.luma()] += pixel.opaque() ? 1 : 0;
        }
    }
    return histogram;
}

/// Otsu's method: the threshold that best parts the pixels into two groups, among those that light `least_lit` of them.
std::optional<int> best_split(const Histogram& histogram, Ink ink, double least_lit) {
    constexpr double least_contrast = 12;
    const double total = std::accumulate(histogram.begin(), histogram.end(), 0.0);
    double total_luma = 0;
    for (int luma = 0; luma < 256; ++luma) total_luma += luma * histogram[luma];
    double dark = 0;
    double dark_luma = 0;
    double best = 0;
    int first = 0;
    int last = 0;
    for (int threshold = 1; threshold < 256; ++threshold) {
        dark += histogram[threshold - 1];
        dark_luma += (threshold - 1) * histogram[threshold - 1];
        const double bright = total - dark;
        if (dark == 0 || bright == 0 || (ink == Ink::dark ? dark : bright) < least_lit * total) continue;
        const double contrast = (total_luma - dark_luma) / bright - dark_luma / dark;
        const double score = contrast < least_contrast ? 0 : dark * bright * contrast * contrast;
        if (score > best) first = threshold;
        if (score > best || (score == best && last == threshold - 1)) last = threshold;
        best = std::max(best, score);
    }
    return best > 0 ? std::optional(divide_up(first + last, 2)) : std::nullopt;
}

int automatic_threshold(const Sprite& sprite, Ink ink, Dither dither) {
    const Frame first_frame = sprite.frames.at(0);
    const ImageView first = first_frame.pixels;
    bool is_figure = false;
    for (int y = 0; y < first.h() && !is_figure; ++y) is_figure = !std::ranges::all_of(first.row(y), &Rgba::opaque);
    // A dithered picture keeps its own tones.
    if (!is_figure && dither != Dither::none) return middle_grey;
    if (const std::optional<int> clearest =
            is_figure && dither == Dither::none ? clearest_split(sprite, ink) : std::nullopt)
        return *clearest;

    // A figure whose highlights alone are lit cannot be made out, so much of it must be.
    constexpr double least_lit_of_a_figure = 0.45;
    const Histogram histogram = brightness_of(sprite);
    const std::optional<int> readable = is_figure ? best_split(histogram, ink, least_lit_of_a_figure) : std::nullopt;
    return readable ? *readable : best_split(histogram, ink, 0).value_or(middle_grey);
}

bool lights_border(ImageView frame, int threshold) {
    int border = 0;
    int lit = 0;
    for (int y = 0; y < frame.h(); ++y) {
        const int step = y == 0 || y == frame.h() - 1 ? 1 : std::max(1, frame.w() - 1);
        for (int x = 0; x < frame.w(); x += step, ++border) {
            if (!frame.at(x, y).opaque()) return false;
            lit += frame.at(x, y).luma() >= threshold ? 1 : 0;
        }
    }
    return lit * 10 >= border * 9;
}

}  // namespace

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options) {
    const bool is_automatic = options.ink == Ink::automatic;
    InkChoice choice{.ink = !is_automatic ? options.ink : is_silhouette(sprite) ? Ink::alpha : Ink::light};
    if (choice.ink == Ink::alpha) return choice;
    choice.threshold = options.threshold ? *options.threshold : automatic_threshold(sprite, choice.ink, options.dither);
    choice.lights_background = is_automatic && lights_border(sprite.frames.at(0).pixels, choice.threshold);
    return choice;
}

Diagnostic lit_background_note(const Sprite& sprite) {
    return sprite.about(note(Rule::lit_background,
                             "bright pixels are lit, which lights the whole background of '" + sprite.name + "'",
                             "if the drawing is the dark part, use --ink dark; --ink light says that it is meant"));
}

}  // namespace celmill
