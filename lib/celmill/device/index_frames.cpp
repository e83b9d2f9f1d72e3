#include "celmill/device/index_frames.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "celmill/device/dither_patterns.h"

namespace celmill {
namespace {

constexpr int most_colours = 256;

using Rgb = std::array<int, 3>;

Rgb difference(Rgba from, Rgba to) {
    return {to.r - from.r, to.g - from.g, to.b - from.b};
}

Rgba shifted(Rgba colour, Rgb by) {
    const auto channel = [](int value) { return std::clamp(value, 0, 255); };
    return rgba(channel(colour.r + by[0]), channel(colour.g + by[1]), channel(colour.b + by[2]), colour.a);
}

/// Chooses the index of one pixel at a time.
class PixelIndexer {
public:
    PixelIndexer(const ChosenColours& chosen, ColourDepth depth)
        : chosen_(chosen), depth_(depth), nearest_(chosen.colours) {}

    /// All zeros if it is clear. A colour that the palette has stays as it is, so flat areas take no dither.
    Rgba wanted(Rgba pixel) {
        const Rgba shown = at_depth(pixel, depth_);
        if (shown.a == 0 || colour(nearest(shown)) == shown) return shown;
        return {pixel.r, pixel.g, pixel.b, shown.a};
    }

    int nearest(Rgba wanted) { return nearest_.index_of(wanted); }
    Rgba colour(int index) const { return chosen_.colours[index]; }

    /// The nearest colour, or one on the far side of `wanted` as often as makes their mean closest to it.
    int ordered(Rgba wanted, int rank) {
        const int first = nearest(wanted);
        const Rgb error = difference(colour(first), wanted);
        for (const int times : {1, 3, 8}) {
            const int second = nearest(shifted(wanted, {error[0] * times, error[1] * times, error[2] * times}));
            if (second == first) continue;
            const Rgb span = difference(colour(first), colour(second));
            const auto along = [&](Rgb way) {
                return 3 * way[0] * span[0] + 4 * way[1] * span[1] + 2 * way[2] * span[2];
            };
            return 128 * along(error) > (2 * rank + 1) * along(span) ? second : first;
        }
        return first;
    }

private:
    const ChosenColours& chosen_;
    ColourDepth depth_;
    NearestColour nearest_;
};

Bitmap index_each_pixel(ImageView frame, PixelIndexer indexer, bool is_ordered) {
    Bitmap indexes(frame.size());
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const Rgba wanted = indexer.wanted(frame.at(x, y));
            if (wanted.a == 0) continue;
            indexes.row(y)[x] = static_cast<std::uint8_t>(is_ordered ? indexer.ordered(wanted, bayer_rank(x, y))
                                                                     : indexer.nearest(wanted));
        }
    }
    return indexes;
}

/// Error diffusion that does not flicker. Each pixel remembers the index that its colours got in earlier frames: always
/// the first frame's and the latest, and as many more as memory allows.
class ColourDiffusion {
public:
    ColourDiffusion(const Frames& frames, PixelIndexer indexer, Dither dither)
        : indexer_(std::move(indexer)),
          shares_(error_shares(dither)),
          slots_(static_cast<int>(std::min<std::int64_t>(
              frames.count(), std::clamp<std::int64_t>(most_remembered / frames.size().area(), 2, most_slots)))),
          colours_(frames.size().area() * slots_),
          indexes_(colours_.size()) {}

    Bitmap next(ImageView frame) {
        const int stride = frame.w() + 2 * error_reach;
        std::vector<Rgb> errors(static_cast<std::size_t>(stride) * (error_reach + 1));
        const auto error_at = [&](int x, int y) -> Rgb& {
            return errors[y % (error_reach + 1) * stride + error_reach + x];
        };
        Bitmap indexes(frame.size());
        for (int y = 0; y < frame.h(); ++y) {
            for (int x = 0; x < frame.w(); ++x) {
                const Rgba own = indexer_.wanted(frame.at(x, y));
                if (own.a == 0) continue;
                const Rgb error = error_at(x, y);
                const bool is_in_palette = indexer_.colour(indexer_.nearest(own)) == own;
                const Rgba aim = is_in_palette ? own : shifted(own, {error[0] / 16, error[1] / 16, error[2] / 16});
                const int index = index_for(static_cast<std::size_t>(y) * frame.w() + x, own, aim);
                indexes.row(y)[x] = static_cast<std::uint8_t>(index);
                const Rgb missed = difference(indexer_.colour(index), aim);
                for (const ErrorShare share : shares_) {
                    Rgb& later = error_at(x + share.to.x, y + share.to.y);
                    for (int c = 0; c < 3; ++c)
                        later[c] += std::clamp(missed[c], -most_error, most_error) * share.sixteenths;
                }
            }
            std::fill_n(&error_at(-error_reach, y), stride, Rgb{});
        }
        ++frame_;
        return indexes;
    }

private:
    static constexpr std::int64_t most_remembered = 6 << 20;
    static constexpr std::int64_t most_slots = 64;
    /// An error that no mix of the palette can make good would otherwise run on, as a streak.
    static constexpr int most_error = 64;

    int index_for(std::size_t pixel, Rgba own, Rgba aim) {
        const std::span<Rgba> known = std::span(colours_).subspan(pixel * slots_, slots_);
        auto slot = std::ranges::find_if(known, [&](Rgba each) { return each == own || each.a == 0; });
        if (slot == known.end()) slot = known.begin() + 1 + frame_ % (slots_ - 1);
        std::uint8_t& index = indexes_[pixel * slots_ + (slot - known.begin())];
        if (std::exchange(*slot, own) != own) index = static_cast<std::uint8_t>(indexer_.nearest(aim));
        return index;
    }

    PixelIndexer indexer_;
    std::span<const ErrorShare> shares_;
    int slots_;
    std::vector<Rgba> colours_;
    std::vector<std::uint8_t> indexes_;
    int frame_ = 0;
};

}  // namespace

ChosenColours colours_for_device(const Frames& frames, const DeviceOptions& options, ColourDepth depth,
                                 Workers& workers) {
    const int most = options.colors.value_or(most_colours);
    if (options.palette.empty()) return choose_colours(frames, most, depth, workers);

    ChosenColours all = fixed_colours(frames, options.palette, depth, workers);
    // An index is one byte, and the clear one takes a place.
    if (std::ssize(all.colours) > most_colours) {
        all.colours.pop_back();
        all.is_exact = false;
    }
    std::array<std::atomic<std::int64_t>, most_colours> uses{};
    index_frames(frames, all, depth, options.dither, workers, [&](int /*frame*/, const Bitmap& indexes) {
        std::array<std::int64_t, most_colours> own{};
        for (const std::uint8_t index : indexes.levels) ++own[index];
        for (int index = 0; index < most_colours; ++index) uses[index] += own[index];
    });
    if (all.has_clear()) uses[0] = INT64_MAX;
    std::vector<int> kept;
    for (int index = 0; index < std::ssize(all.colours); ++index) {
        if (uses[index] > 0) kept.push_back(index);
    }
    ChosenColours used{.is_exact = all.is_exact && std::ssize(kept) <= most};
    std::ranges::stable_sort(kept, std::greater(), [&](int index) { return uses[index].load(); });
    kept.resize(std::min<std::size_t>(kept.size(), most));
    std::ranges::sort(kept);
    for (const int index : kept) used.colours.push_back(all.colours[index]);
    return used;
}

void index_frames(const Frames& frames, const ChosenColours& chosen, ColourDepth depth, Dither dither, Workers& workers,
                  const std::function<void(int frame, const Bitmap& indexes)>& take) {
    if (chosen.is_exact || dither == Dither::none || dither == Dither::bayer) {
        const bool is_ordered = !chosen.is_exact && dither == Dither::bayer;
        workers.for_each(frames.count(), [&](int index) {
            take(index, index_each_pixel(frames.at(index).pixels, PixelIndexer(chosen, depth), is_ordered));
        });
        return;
    }
    ColourDiffusion diffusion(frames, PixelIndexer(chosen, depth), dither);
    for (int index = 0; index < frames.count(); ++index) take(index, diffusion.next(frames.at(index).pixels));
}

Image to_image(const Bitmap& indexes, std::span<const Rgba> colours) {
    Image image = Image::unfilled(indexes.size);
    std::ranges::transform(indexes.levels, image.pixels().begin(), [&](std::uint8_t index) { return colours[index]; });
    return image;
}

}  // namespace celmill
