#include "celmill/device/ink.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/device/bitmap.h"
#include "celmill/device/layout.h"
#include "celmill/image/components.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

// Resampling changes a colour only near an edge, and only along the line from the matte, which is the colour under the
// clear pixels: pixel = matte + (colour - matte) * coverage. So each pixel bounds the colour that it came from, and the
// art has one colour if some value is within all those bounds.

/// A way to resample. Coverage is at least the pixel's alpha, and at most the greater of the two bounds here.
struct Resampler {
    int matte = 0;
    int most_coverage = 0;  ///< in percent
    int most_of_alpha = 0;  ///< in percent; over 100 where a sharp filter overshoots, and alpha alone is clipped
};

constexpr std::array resamplers{
    Resampler{.matte = 0, .most_coverage = 125, .most_of_alpha = 135},    // premultiplied, or straight over black
    Resampler{.matte = 255, .most_coverage = 100, .most_of_alpha = 100},  // smooth, straight over any light colour
    Resampler{.matte = 255, .most_coverage = 0, .most_of_alpha = 135},    // sharp, straight over white
};

/// The values that a channel of the one colour can have.
struct ChannelRange {
    int low = 0;
    int high = 255;

    bool is_possible() const { return low <= high; }
    void narrow(ChannelRange other) { *this = {std::max(low, other.low), std::min(high, other.high)}; }
};

ChannelRange unshifted_range(int value) {
    constexpr int rounding = 2;
    return {value - rounding, value + rounding};
}

ChannelRange shifted_range(int value, int alpha, const Resampler& resampler) {
    constexpr int rounding = 3;
    constexpr int whole = 255 * 100;
    const int from_matte = resampler.matte == 0 ? value : 255 - value;
    const int most_coverage = std::max(255 * resampler.most_coverage, alpha * resampler.most_of_alpha);
    const int nearest = (from_matte - rounding) * whole / most_coverage;
    const int farthest = (from_matte + rounding) * 255 / alpha;
    return resampler.matte == 0 ? ChannelRange{nearest, farthest} : ChannelRange{255 - farthest, 255 - nearest};
}

/// The colours that all of some pixels can have come from.
class SourceColours {
public:
    void add(Rgba pixel, bool may_be_shifted) {
        const std::array<int, 3> values{pixel.r, pixel.g, pixel.b};
        for (std::size_t c = 0; c < values.size(); ++c) {
            for (std::size_t r = 0; r < resamplers.size(); ++r)
                ranges_[c][r].narrow(may_be_shifted ? shifted_range(values[c], pixel.a, resamplers[r])
                                                    : unshifted_range(values[c]));
        }
    }

    void add(const SourceColours& other) {
        for (std::size_t c = 0; c < ranges_.size(); ++c) {
            for (std::size_t r = 0; r < resamplers.size(); ++r) ranges_[c][r].narrow(other.ranges_[c][r]);
        }
    }

    bool any() const {
        return std::ranges::all_of(
            ranges_, [](const auto& channel) { return std::ranges::any_of(channel, &ChannelRange::is_possible); });
    }

private:
    // A matte such as magenta is black in one channel and white in another, so each channel has all the resamplers.
    std::array<std::array<ChannelRange, resamplers.size()>, 3> ranges_;
};

/// For each pixel, how many steps away the nearest soft edge is, up to 255. That is partial alpha beside another alpha.
Bitmap distances_to_soft_edges(ImageView frame) {
    const int w = frame.w();
    const int h = frame.h();
    Bitmap distances(frame.size());
    for (int y = 0; y < h; ++y) {
        for (int x = 0; x < w; ++x) {
            const int alpha = frame.at(x, y).a;
            const auto differs = [&](int dx, int dy) {
                return frame.at(std::clamp(x + dx, 0, w - 1), std::clamp(y + dy, 0, h - 1)).a != alpha;
            };
            const bool is_soft =
                alpha > 0 && alpha < 255 && (differs(-1, 0) || differs(1, 0) || differs(0, -1) || differs(0, 1));
            distances.row(y)[x] = is_soft ? 0 : 255;
        }
    }
    const auto spread = [&](int x, int y, int from_x, int from_y) {
        if (from_x < 0 || from_x >= w || from_y < 0 || from_y >= h) return;
        std::uint8_t& own = distances.row(y)[x];
        own = static_cast<std::uint8_t>(std::min<int>(own, distances.row(from_y)[from_x] + 1));
    };
    for (const int step : {1, -1}) {
        for (int y = step > 0 ? 0 : h - 1; y >= 0 && y < h; y += step) {
            for (int x = step > 0 ? 0 : w - 1; x >= 0 && x < w; x += step) {
                spread(x, y, x - step, y);
                for (const int dx : {-1, 0, 1}) spread(x, y, x + dx, y - step);
            }
        }
    }
    return distances;
}

/// How far from a soft edge a filter overshoots. Enlarging widens the overshoot as it widens the edge.
int overshoot_reach(ImageView frame) {
    std::int64_t edge_area = 0;
    std::int64_t edge_length = 1;
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const Rgba pixel = frame.at(x, y);
            edge_area += pixel.a >= 32 && pixel.a < 224 ? 1 : 0;
            edge_length += x > 0 && frame.at(x - 1, y).opaque() != pixel.opaque() ? 1 : 0;
            edge_length += y > 0 && frame.at(x, y - 1).opaque() != pixel.opaque() ? 1 : 0;
        }
    }
    return static_cast<int>(std::clamp<std::int64_t>(1 + 2 * edge_area / edge_length, 2, 32));
}

struct ColoursSeen {
    SourceColours sources;
    bool has_clear = false;
};

ColoursSeen colours_of(ImageView frame) {
    // Most frames have exactly one colour, or two that no resampling explains. Those need no search for edges.
    ColoursSeen seen;
    std::optional<Rgba> last;
    bool has_second = false;
    for (int y = 0; y < frame.h(); ++y) {
        for (const Rgba pixel : frame.row(y)) {
            seen.has_clear = seen.has_clear || !pixel.opaque();
            if (!pixel.opaque() || (last && colour_distance(pixel, *last) == 0)) continue;
            has_second = last.has_value();
            last = pixel;
            seen.sources.add(pixel, true);
        }
        if (!seen.sources.any()) return seen;
    }
    if (!has_second) {
        if (last) seen.sources.add(*last, false);
        return seen;
    }
    const Bitmap distances = distances_to_soft_edges(frame);
    const int farthest_shifted = overshoot_reach(frame);
    for (int y = 0; y < frame.h() && seen.sources.any(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            if (frame.at(x, y).opaque()) seen.sources.add(frame.at(x, y), distances.row(y)[x] <= farthest_shifted);
        }
    }
    return seen;
}

/// Whether the frames are one colour on transparency. Near a soft edge, that colour may have shifted as resampling
/// shifts it; anywhere else, a second shade is the artist's.
bool is_silhouette(const Frames& frames, Workers& workers) {
    // Most art shows a second colour in its first frame, so the batches start small.
    constexpr int largest_batch = 32;
    ColoursSeen all;
    for (int first = 0; first < frames.count() && all.sources.any();) {
        std::vector<ColoursSeen> batch(std::min({first + 1, largest_batch, frames.count() - first}));
        workers.for_each(count_of(batch), [&](int i) { batch[i] = colours_of(frames.at(first + i).pixels); });
        for (const ColoursSeen& seen : batch) {
            all.sources.add(seen.sources);
            all.has_clear = all.has_clear || seen.has_clear;
        }
        first += count_of(batch);
    }
    return all.has_clear && all.sources.any();
}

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

/// Calls `visit(colour, length)` for each run of one colour in a row. Most art has few.
void for_each_colour_run(ImageView frame, const auto& visit) {
    for (int y = 0; y < frame.h(); ++y) {
        const std::span<const Rgba> row = frame.row(y);
        for (int start = 0, end = 0; start < frame.w(); start = end) {
            while (end < frame.w() && row[end] == row[start]) ++end;
            visit(row[start], end - start);
        }
    }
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
        for_each_colour_run(frame, [&](Rgba pixel, int run) { histogram[pixel.luma()] += pixel.opaque() ? run : 0; });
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

bool has_opaque_pixel(const Frames& frames) {
    for (int index = 0; index < frames.count(); ++index) {
        if (!content_bounds(frames.at(index).pixels, 128).empty()) return true;
    }
    return false;
}

}  // namespace

bool is_colour_figure(const Sprite& sprite, Workers& workers) {
    if (is_all_opaque(sprite.frames.at(0).pixels)) return false;
    enum Class : std::uint8_t { clear, coloured, black, grey, white };
    using Counts = std::array<std::int64_t, 5>;
    const auto counts = sum_over_sample<Counts>(sprite.frames, workers, [](ImageView frame, Counts& own) {
        const auto class_of = [](Rgba pixel) {
            const auto [low, high] = std::minmax({pixel.r, pixel.g, pixel.b});
            return high - low >= 32 ? coloured : high < 56 ? black : low >= 160 ? white : grey;
        };
        for_each_colour_run(frame, [&](Rgba pixel, int run) { own[pixel.opaque() ? class_of(pixel) : clear] += run; });
    });
    const std::int64_t opaque = counts[coloured] + counts[black] + counts[grey] + counts[white];
    // Smoothing leaves some grey between black and white, and a picture may have clear corners.
    const bool is_black_and_white = counts[coloured] == 0 && counts[white] > 0 && 4 * counts[grey] <= opaque;
    if (is_black_and_white || 16 * counts[clear] < opaque) return false;
    const SpriteKind kind = kind_of(sprite);
    return kind != SpriteKind::tiles && kind != SpriteKind::font;
}

bool allows_contrast(const DeviceOptions& options) {
    return options.ink == Ink::automatic && !options.threshold && options.dither == Dither::none &&
           options.edges == Edges::automatic;
}

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options, Workers& workers) {
    const bool is_automatic = options.ink == Ink::automatic;
    InkChoice choice{.ink = !is_automatic                           ? options.ink
                            : is_silhouette(sprite.frames, workers) ? Ink::alpha
                                                                    : Ink::light};
    choice.draws_edges = options.edges == Edges::on;
    if (choice.ink == Ink::alpha) return choice;
    choice.is_by_contrast = allows_contrast(options) && is_colour_figure(sprite, workers);
    if (choice.is_by_contrast) return choice;
    choice.threshold = options.threshold ? *options.threshold
                                         : automatic_threshold(sprite.frames, choice.ink, options.dither, workers);
    choice.lights_background =
        is_automatic && !options.invert && lights_border(sprite.frames.at(0).pixels, choice.threshold);
    return choice;
}

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options) {
    Workers this_thread(1);
    return choose_ink(sprite, options, this_thread);
}

Diagnostic blank_note(const Sprite& sprite, InkChoice ink, Layout layout) {
    const auto because = [&](std::string_view cause, std::string hint) {
        return sprite.about(note(Rule::blank_on_device,
                                 fmt::format("'{}' is blank on the device: {}", sprite.name, cause), std::move(hint)));
    };
    if (!has_opaque_pixel(sprite.frames))
        return because("no pixel has an alpha of 128 or more",
                       "make the art more opaque, or leave it out with --exclude");
    if (const LayoutInfo& info = layout_info(layout); info.is_colour()) {
        return because(
            "it is all black, as clear pixels are",
            fmt::format("{} keeps its shape", info.masking == Masking::none ? "--layout lvgl-rgb565a8" : "--mask"));
    }
    const bool is_dark = ink.ink == Ink::dark;
    return because(
        fmt::format("no pixel is {} enough to be lit", is_dark ? "dark" : "bright"),
        fmt::format("try --ink {}, --ink alpha or a {} --threshold; 'celmill preview --oled' shows the result",
                    is_dark ? "light" : "dark", is_dark ? "higher" : "lower"));
}

}  // namespace celmill
