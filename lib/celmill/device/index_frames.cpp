#include "celmill/device/index_frames.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <bitset>
#include <climits>
#include <cstdlib>
#include <memory>
#include <optional>
#include <unordered_map>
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

/// The product that `perceived_distance` is the square of.
int perceived_product(Rgb a, Rgb b) {
    return 3 * a[0] * b[0] + 4 * a[1] * b[1] + 2 * a[2] * b[2];
}

/// Chooses the index in a palette of one pixel at a time.
class PaletteIndexer {
public:
    PaletteIndexer(std::span<const Rgba> colours, ColourDepth depth)
        : colours_(colours),
          depth_(depth),
          nearest_(colours),
          clear_(static_cast<std::uint16_t>(std::ranges::find(colours, Rgba{}) - colours.begin())) {
        for (const Rgba colour : colours) in_rgb565_.set(to_rgb565(colour));
    }

    bool has(Rgba wanted) { return in_rgb565_[to_rgb565(wanted)] && colour(nearest(wanted)) == wanted; }

    /// All zeros if it is clear. A colour that the palette has stays as it is, so flat areas take no dither.
    Rgba wanted(Rgba pixel) {
        const Rgba own = with_alpha_of(depth_, pixel);
        if (own.a == 0 || !in_rgb565_[to_rgb565(own)] || has(own)) return own;
        const Rgba shown = at_depth(pixel, depth_);
        return has(shown) ? shown : own;
    }

    std::uint16_t clear() const { return clear_; }
    int nearest(Rgba wanted) { return nearest_.index_of(wanted); }
    Rgba colour(int index) const { return colours_[index]; }

    /// About the closest colour that a mix of the palette can show. To aim at one that it cannot would build up an
    /// error, which runs on as a streak.
    Rgba mixable(Rgba wanted) {
        const std::uint16_t key = to_rgb565(wanted);
        const auto [step, is_new] = steps_to_mix_.try_emplace(key);
        if (is_new) step->second = step_to_mix(from_rgb565(key));
        return shifted(wanted, step->second);
    }

    /// The nearest colour, or one on the far side of `wanted` as often as makes their mean closest to it.
    int ordered(Rgba wanted, int rank) {
        const int first = nearest(wanted);
        const Rgb error = difference(colour(first), wanted);
        for (const int times : {1, 3, 8, 32}) {
            const int second = nearest(shifted(wanted, {error[0] * times, error[1] * times, error[2] * times}));
            if (second == first) continue;
            const Rgb span = difference(colour(first), colour(second));
            return 128 * perceived_product(error, span) > (2 * rank + 1) * perceived_product(span, span) ? second
                                                                                                         : first;
        }
        return first;
    }

private:
    /// Gilbert's algorithm for the nearest point of a convex hull: the mix moves towards the colour that lies furthest
    /// in the direction of `wanted`, as far as that brings it closer. It counts in sixteenths.
    Rgb step_to_mix(Rgba wanted) {
        constexpr int most_rounds = 32;
        const auto offset_of = [&](Rgba colour) {
            const Rgb whole = difference(wanted, colour);
            return Rgb{16 * whole[0], 16 * whole[1], 16 * whole[2]};
        };
        Rgb mix = offset_of(colour(nearest(wanted)));
        for (int round = 0; round < most_rounds; ++round) {
            std::int64_t least = INT64_MAX;
            for (int i = 0; i < count_of(colours_); ++i) {
                const std::int64_t ahead = perceived_product(difference({}, colour(i)), mix);
                if (colour(i).a != 0) least = std::min(least, ahead * most_colours + i);
            }
            const Rgb furthest = offset_of(colour(static_cast<std::uint8_t>(least)));
            const Rgb way{furthest[0] - mix[0], furthest[1] - mix[1], furthest[2] - mix[2]};
            const std::int64_t length = perceived_product(way, way);
            const std::int64_t along = std::min<std::int64_t>(-perceived_product(mix, way), length);
            if (along <= 0) break;
            const Rgb before = mix;
            for (int c = 0; c < 3; ++c) mix[c] += static_cast<int>(way[c] * along / length);
            if (mix == before) break;
        }
        // Stopping a little outside the hull keeps colours from deep inside it out of the mix.
        constexpr int slack = 4 * 16;
        const int longest = std::max({std::abs(mix[0]), std::abs(mix[1]), std::abs(mix[2]), slack});
        for (int& channel : mix) channel = channel * (longest - slack) / longest / 16;
        return mix;
    }

    std::span<const Rgba> colours_;
    ColourDepth depth_;
    NearestColour nearest_;
    std::uint16_t clear_;
    std::bitset<1 << 16> in_rgb565_;
    std::unordered_map<std::uint16_t, Rgb> steps_to_mix_;
};

/// The same for all of RGB565, where a colour's index is its value.
struct Rgb565Indexer {
    ColourDepth depth;

    Rgba wanted(Rgba pixel) const {
        return with_alpha_of(depth, pixel).a == 0 ? Rgba{} : rgba(pixel.r, pixel.g, pixel.b);
    }
    static bool has(Rgba wanted) { return colour(nearest(wanted)) == wanted; }
    static std::uint16_t clear() { return 0; }
    static int nearest(Rgba wanted) { return ordered(wanted, 32); }
    static Rgba colour(int index) { return from_rgb565(index); }
    static Rgba mixable(Rgba wanted) { return wanted; }

    static int ordered(Rgba wanted, int rank) {
        const auto level = [rank](int value, int bits) {
            const auto shown = [bits](int step) { return step << (8 - bits) | step >> (2 * bits - 8); };
            const int cut = value >> (8 - bits);
            const int low = shown(cut) > value ? cut - 1 : cut;
            return 128 * (value - shown(low)) > (2 * rank + 1) * (shown(low + 1) - shown(low)) ? low + 1 : low;
        };
        return level(wanted.r, 5) << 11 | level(wanted.g, 6) << 5 | level(wanted.b, 5);
    }
};

/// One for each pixel of a frame, row after row.
using Indexes = std::vector<std::uint16_t>;

template <class Indexer>
Indexes index_each_pixel(ImageView frame, Indexer indexer, bool is_ordered) {
    Indexes indexes(frame.size().area(), indexer.clear());
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const Rgba wanted = indexer.wanted(frame.at(x, y));
            if (wanted.a == 0) continue;
            indexes[static_cast<std::size_t>(y) * frame.w() + x] = static_cast<std::uint16_t>(
                is_ordered ? indexer.ordered(wanted, bayer_rank(x, y)) : indexer.nearest(wanted));
        }
    }
    return indexes;
}

/// A pixel's channels, in no fixed order, which the processor works on all at once.
using Lanes [[gnu::vector_size(8)]] = std::int16_t;

Lanes lanes_of(Rgba colour) {
    return std::bit_cast<Lanes>((colour.bits() | std::uint64_t{colour.bits()} << 24) & 0x00FF'00FF'00FF'00FF);
}

Rgba colour_of(Lanes lanes) {
    const auto bits = std::bit_cast<std::uint64_t>(lanes);
    return std::bit_cast<Rgba>(static_cast<std::uint32_t>(bits | bits >> 24));
}

/// Error diffusion that does not flicker. Each pixel remembers the index that its colours got in earlier frames: always
/// the first frame's and the latest, and as many more as memory allows.
template <class Indexer>
class ColourDiffusion {
public:
    ColourDiffusion(const Frames& frames, Indexer indexer, Dither dither)
        : indexer_(std::move(indexer)),
          shares_(error_shares(dither)),
          slots_(static_cast<int>(std::min<std::int64_t>(
              frames.count(), std::clamp<std::int64_t>(most_remembered / frames.size().area(), 2, most_slots)))),
          used_(frames.size().area() + 80),  // slots a power of two apart would share their lines of the cache
          colours_(std::make_unique_for_overwrite<Rgba[]>(used_.size() * slots_)),
          indexes_(std::make_unique_for_overwrite<std::uint16_t[]>(used_.size() * slots_)) {}

    Indexes next(ImageView frame) {
        const Rect area = content_bounds(frame);
        // What each pixel of the last few rows missed its aim by.
        const std::size_t stride = area.w + 2 * error_reach;
        std::vector<Lanes> missed(stride * (error_reach + 1));
        const auto missed_in = [&](int y) {
            return &missed[(y + error_reach) % (error_reach + 1) * stride + error_reach];
        };
        Indexes indexes(frame.size().area(), indexer_.clear());
        for (int y = area.y; y < area.bottom(); ++y) {
            Lanes* const errors = missed_in(y);
            std::fill_n(errors, area.w, Lanes{} + 8);
            std::array<Lanes, error_reach> along{};
            for (const auto [to, sixteenths] : shares_) {
                const Lanes share = Lanes{} + static_cast<std::int16_t>(sixteenths);
                const Lanes* const from = missed_in(y - to.y) - to.x;
                if (to.y == 0) along[to.x - 1] = share;
                for (int x = 0; to.y > 0 && x < area.w; ++x) errors[x] += from[x] * share;
            }
            diffuse_row(frame.row(y).subspan(area.x, area.w), y * frame.row(y).size() + area.x, along, errors,
                        indexes.data());
        }
        ++frame_;
        return indexes;
    }

private:
    static constexpr std::int64_t most_remembered = 5 << 20;
    static constexpr std::int64_t most_slots = 64;
    static constexpr int target_bits = 12;

    /// What follows from a pixel's colour, wherever it is.
    struct Target {
        Rgba pixel{};
        Rgba own{};
        Lanes aim{};
        Lanes takes_error{};  ///< all ones in the channels that do
    };

    [[gnu::noinline]] Target target_of(Rgba pixel) {
        const Rgba own = indexer_.wanted(pixel);
        if (own.a == 0 || indexer_.has(own)) return {pixel, own, lanes_of(own)};
        return {pixel, own, lanes_of(indexer_.mixable(own)), -lanes_of(rgba(1, 1, 1, 0))};
    }

    /// `errors` has the sixteenths that the rows above pass down, and gets what each pixel misses its aim by.
    [[gnu::noinline]] void diffuse_row(std::span<const Rgba> row, std::size_t start,
                                       std::array<Lanes, error_reach> along, Lanes* errors, std::uint16_t* indexes) {
        Lanes last{};
        for (int x = 0; x < count_of(row); ++x) {
            Target& target = targets_[row[x].bits() * 0x9E3779B1U >> (32 - target_bits)];
            if (target.pixel != row[x]) target = target_of(row[x]);
            if (target.own.a == 0) {
                errors[x] = last = Lanes{};
                continue;
            }
            Lanes aim =
                target.aim + ((errors[x] + errors[x - 2] * along[1] + last * along[0]) >> 4 & target.takes_error);
            aim = aim < 0 ? Lanes{} : aim;
            aim = aim > 255 ? Lanes{} + 255 : aim;
            const std::uint16_t index = indexes[start + x] = index_for(start + x, target.own, aim);
            errors[x] = last = aim - lanes_of(indexer_.colour(index));
        }
    }

    std::uint16_t index_for(std::size_t pixel, Rgba own, Lanes aim) {
        const std::size_t area = used_.size();
        std::size_t at = pixel;
        for (int slot = 0; slot < used_[pixel]; ++slot, at += area) {
            if (colours_[at] == own) return indexes_[at];
        }
        if (used_[pixel] == slots_)
            at = pixel + area * (1 + frame_ % (slots_ - 1));
        else
            ++used_[pixel];
        colours_[at] = own;
        return indexes_[at] = static_cast<std::uint16_t>(indexer_.nearest(colour_of(aim)));
    }

    Indexer indexer_;
    std::span<const ErrorShare> shares_;
    int slots_;
    std::vector<std::uint8_t> used_;  ///< for each pixel, its slots that are written
    // Each holds the first slot of every pixel, then the second, and so on.
    std::unique_ptr<Rgba[]> colours_;
    std::unique_ptr<std::uint16_t[]> indexes_;
    std::vector<Target> targets_ = std::vector<Target>(1 << target_bits);  ///< of recent colours
    int frame_ = 0;
};

template <class Indexer>
void index_all_frames(const Frames& frames, const Indexer& indexer, Dither dither, Workers& workers,
                      const std::function<void(int frame, ImageView pixels, const Indexes& indexes)>& take) {
    if (dither == Dither::none || dither == Dither::bayer) {
        workers.for_each(frames.count(), [&](int index) {
            const Frame frame = frames.at(index);
            take(index, frame.pixels, index_each_pixel(frame.pixels, indexer, dither == Dither::bayer));
        });
        return;
    }
    ColourDiffusion<Indexer> diffusion(frames, indexer, dither);
    for (int index = 0; index < frames.count(); ++index) {
        const Frame frame = frames.at(index);
        take(index, frame.pixels, diffusion.next(frame.pixels));
    }
}

}  // namespace

ChosenColours colours_for_device(const Sprite& sprite, const DeviceOptions& options, ColourDepth depth,
                                 Workers& workers) {
    const Frames& frames = sprite.frames;
    const int most = options.colors.value_or(most_colours);
    if (options.palette.empty()) {
        const std::vector<Rgba>& of_file = sprite.origin.palette;
        const std::optional<ChosenColours> kept =
            of_file.empty() ? std::nullopt : file_colours(frames, of_file, most, depth, workers);
        return kept ? *kept : choose_colours(frames, most, depth, workers);
    }

    ChosenColours all = fixed_colours(frames, options.palette, depth, workers);
    // An index is one byte, and the clear one takes a place.
    if (std::ssize(all.colours) > most_colours) {
        all.colours.pop_back();
        all.is_exact = false;
    }
    std::array<std::atomic<std::int64_t>, most_colours> uses{};
    if (all.has_clear()) uses[0] = INT64_MAX / 2;
    // Once every colour is used and all have room, later frames can change nothing.
    const Frames needed(frames.count(), frames.size(), [&](int index) {
        const bool is_settled =
            count_of(all.colours) <= most && std::count(uses.begin(), uses.begin() + count_of(all.colours), 0) == 0;
        return is_settled ? Frame{} : frames.at(index);
    });
    index_frames(needed, all, depth, options.dither, workers, [&](int /*frame*/, const Bitmap& indexes) {
        std::array<std::int64_t, most_colours> own{};
        for (const std::uint8_t index : indexes.levels) ++own[index];
        for (int index = 0; index < most_colours; ++index) uses[index] += own[index];
    });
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
    index_all_frames(frames, PaletteIndexer(chosen.colours, depth), chosen.is_exact ? Dither::none : dither, workers,
                     [&](int frame, ImageView pixels, const Indexes& indexes) {
                         Bitmap bitmap(pixels.size());
                         std::ranges::copy(indexes, bitmap.levels.begin());
                         take(frame, bitmap);
                     });
}

void dither_to_rgb565(const Frames& frames, ColourDepth depth, Dither dither, Workers& workers,
                      const std::function<void(int frame, ImageView dithered)>& take) {
    index_all_frames(
        frames, Rgb565Indexer{depth}, dither, workers, [&](int frame, ImageView pixels, const Indexes& indexes) {
            Image image = Image::copy_of(pixels);
            std::ranges::transform(image.pixels(), indexes, image.pixels().begin(), [](Rgba pixel, int index) {
                const Rgba shown = from_rgb565(index);
                return rgba(shown.r, shown.g, shown.b, pixel.a);
            });
            take(frame, image);
        });
}

}  // namespace celmill
