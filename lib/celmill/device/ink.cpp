#include "celmill/device/ink.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>

#include "celmill/device/edges.h"
#include "celmill/device/silhouette.h"
#include "celmill/image/background.h"

namespace celmill {
namespace {

using Histogram = std::array<double, 256>;

constexpr int middle_grey = 128;

/// Adds up what `count` finds in frames from all along the sprite, which tell as much as every pixel of a long clip.
template <class Counts>
Counts sum_over_sample(const Frames& frames, Workers& workers, const std::function<void(ImageView, Counts&)>& count) {
    constexpr std::int64_t enough_pixels = 1 << 20;
    const auto step = static_cast<int>(frames.size().area() * frames.count() / enough_pixels | 1);
    Counts sum{};
    std::mutex mutex;
    workers.for_each(divide_up(frames.count(), step), [&](int i) {
        Counts own{};
        count(frames.at(i * step).pixels, own);
        const std::scoped_lock lock(mutex);
        std::ranges::transform(sum, own, sum.begin(), std::plus());
    });
    return sum;
}

/// The threshold that keeps most of a figure's lines, its outer edge among them, and draws fewest where it has none.
std::optional<int> clearest_split(const Frames& frames, Ink ink, Workers& workers) {
    constexpr int least_visible = 64;
    std::array<std::int64_t, 256> weight{};
    for (int step = 1; step < 256; ++step) weight[step] = std::lround(16 * (std::sqrt(step) - 2));
    const auto tone = [=](Rgba pixel) {
        return !pixel.opaque() ? 0 : ink == Ink::dark ? 255 - pixel.luma() : pixel.luma();
    };
    // Two neighbours count for every threshold between their tones: a running sum of these changes.
    using Scores = std::array<std::int64_t, 257>;
    const auto add = [&](Rgba a, Rgba b, Scores& changes) {
        if (a == b) return;
        const auto [low, high] = std::minmax({tone(a), tone(b)});
        if (a.opaque() != b.opaque() && high < least_visible) return;
        changes[low + 1] += weight[high - low];
        changes[high + 1] -= weight[high - low];
    };
    auto scores = sum_over_sample<Scores>(frames, workers, [&](ImageView frame, Scores& changes) {
        for (int y = 0; y < frame.h(); ++y) {
            for (int x = 0; x < frame.w(); ++x) {
                if (x > 0) add(frame.at(x - 1, y), frame.at(x, y), changes);
                if (y > 0) add(frame.at(x, y - 1), frame.at(x, y), changes);
            }
        }
    });
    std::partial_sum(scores.begin(), scores.end(), scores.begin());
    const auto first = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
    if (scores[first] <= 0) return std::nullopt;
    int last = first;
    while (scores[last + 1] == scores[first]) ++last;
    return ink == Ink::dark ? 256 - divide_up(first + last, 2) : divide_up(first + last, 2);
}

Histogram brightness_of(const Frames& frames, Workers& workers) {
    return sum_over_sample<Histogram>(frames, workers, [](ImageView frame, Histogram& histogram) {
        for (int y = 0; y < frame.h(); ++y) {
            for (const Rgba pixel : frame.row(y)) histogram[pixel.luma()] += pixel.opaque() ? 1 : 0;
        }
    });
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

int automatic_threshold(const Frames& frames, Ink ink, Dither dither, Workers& workers) {
    const bool is_figure = !is_all_opaque(frames.at(0).pixels);
    // A dithered picture keeps its own tones.
    if (!is_figure && dither != Dither::none) return middle_grey;
    if (const std::optional<int> clearest =
            is_figure && dither == Dither::none ? clearest_split(frames, ink, workers) : std::nullopt)
        return *clearest;

    // A figure whose highlights alone are lit cannot be made out, so much of it must be.
    constexpr double least_lit_of_a_figure = 0.45;
    const Histogram histogram = brightness_of(frames, workers);
    const std::optional<int> readable = is_figure ? best_split(histogram, ink, least_lit_of_a_figure) : std::nullopt;
    return readable ? *readable : best_split(histogram, ink, 0).value_or(middle_grey);
}

bool lights_border(ImageView frame, int threshold) {
    const std::vector<Rgba> border = border_pixels(frame);
    const auto lit = std::ranges::count_if(border, [&](Rgba pixel) { return pixel.luma() >= threshold; });
    return std::ranges::all_of(border, &Rgba::opaque) && lit * 10 >= std::ssize(border) * 9;
}

}  // namespace

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options, Workers& workers) {
    const bool is_automatic = options.ink == Ink::automatic;
    InkChoice choice{.ink = !is_automatic                           ? options.ink
                            : is_silhouette(sprite.frames, workers) ? Ink::alpha
                                                                    : Ink::light};
    choice.draws_edges = options.edges == Edges::on;
    if (choice.ink == Ink::alpha) return choice;
    choice.threshold = options.threshold ? *options.threshold
                                         : automatic_threshold(sprite.frames, choice.ink, options.dither, workers);
    if (!is_automatic) return choice;
    const Frame first = sprite.frames.at(0);
    // A stated ink or threshold turns the automatic edges off.
    if (options.edges == Edges::automatic && !options.threshold)
        choice.draws_edges = sprite.origin.is_averaged && is_painted_figure(first.pixels);
    choice.lights_background = !options.invert && lights_border(first.pixels, choice.threshold);
    return choice;
}

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options) {
    Workers this_thread(1);
    return choose_ink(sprite, options, this_thread);
}

Diagnostic lit_background_note(const Sprite& sprite) {
    return sprite.about(note(Rule::lit_background,
                             "bright pixels are lit, which lights the whole background of '" + sprite.name + "'",
                             "if the drawing is the dark part, use --ink dark; --ink light says that it is meant"));
}

}  // namespace celmill
