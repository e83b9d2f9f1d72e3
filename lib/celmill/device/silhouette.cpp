// Resampling changes a colour only near an edge, and only along the line from the matte, which is the colour under the
// clear pixels: pixel = matte + (colour - matte) * coverage. So each pixel bounds the colour that it came from, and the
// art has one colour if some value is within all those bounds.

#include "celmill/device/silhouette.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "celmill/device/bitmap.h"

namespace celmill {
namespace {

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

}  // namespace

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

}  // namespace celmill
