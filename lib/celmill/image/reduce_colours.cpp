#include "celmill/image/reduce_colours.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>
#include <mutex>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace celmill {
namespace {

using Channels = std::array<std::int64_t, 4>;
constexpr Channels channel_weights{3, 4, 2, 6};  // as in perceived_distance

Channels channels_of(Rgba colour) {
    return {colour.r, colour.g, colour.b, colour.a};
}

int value_in(Rgba colour, int channel) {
    return std::bit_cast<std::array<std::uint8_t, 4>>(colour)[channel];
}

struct ColourSum {
    Channels sums{};
    std::int64_t weight = 0;

    void add(Rgba colour, std::int64_t times) { add({channels_of(colour), 1}, times); }
    void add(const ColourSum& other, std::int64_t times) {
        for (int c = 0; c < 4; ++c) sums[c] += other.sums[c] * times;
        weight += other.weight * times;
    }
    Rgba mean() const {
        const auto of = [&](int c) { return static_cast<int>((sums[c] + weight / 2) / weight); };
        return rgba(of(0), of(1), of(2), of(3));
    }
};

struct WeightedColour {
    Rgba colour;
    std::int64_t weight;
};

/// The distinct colours, or any number over `most` of them; and whether a pixel is clear.
struct ColoursFound {
    std::set<std::uint32_t> visible;
    bool has_clear = false;
};

ColoursFound find_colours(const Frames& frames, std::size_t most, ColourDepth depth, Workers& workers) {
    ColoursFound found;
    std::mutex mutex;
    std::atomic<bool> is_settled = false;
    workers.for_each(frames.count(), [&](int index) {
        if (is_settled) return;
        const Frame frame = frames.at(index);
        ColoursFound own{.has_clear = !is_all_opaque(frame.pixels, depth == ColourDepth::rgb565 ? 128 : 1)};
        std::array<std::uint32_t, 256> recent{};
        for (int y = 0; y < frame.pixels.h() && own.visible.size() <= most; ++y) {
            for (const Rgba pixel : frame.pixels.row(y)) {
                const std::uint32_t bits = at_depth(pixel, depth).bits();
                if (bits != 0 && std::exchange(recent[bits * 0x9E3779B1U >> 24], bits) != bits)
                    own.visible.insert(bits);
            }
        }
        const std::scoped_lock lock(mutex);
        found.visible.merge(own.visible);
        found.has_clear |= own.has_clear;
        is_settled = found.has_clear && found.visible.size() > most;
    });
    return found;
}

/// The mean of each group of very close colours. Of a long clip it counts every so many pixels of each frame.
std::vector<WeightedColour> histogram(const Frames& frames, ColourDepth depth, Workers& workers) {
    constexpr std::int64_t most_pixels = 2 << 20;
    const std::int64_t every = frames.size().area() * frames.count() / most_pixels | 1;
    std::unordered_map<std::uint32_t, ColourSum> all;
    std::mutex mutex;
    workers.for_each(frames.count(), [&](int index) {
        const Frame frame = frames.at(index);
        std::unordered_map<std::uint32_t, ColourSum> own;
        std::int64_t to_skip = 0;
        for (int y = 0; y < frame.pixels.h(); ++y) {
            for (Rgba pixel : frame.pixels.row(y)) {
                if (depth == ColourDepth::rgb565) pixel.a = pixel.opaque() ? 255 : 0;
                if (pixel.a == 0 || to_skip-- > 0) continue;
                own[to_rgb565(pixel) | (pixel.a + 8) >> 4 << 16].add(pixel, 1);
                to_skip = every - 1;
            }
        }
        const std::scoped_lock lock(mutex);
        for (const auto& [key, sum] : own) all[key].add(sum, 1);
    });
    std::vector<WeightedColour> colours;
    for (const auto& [key, sum] : all) {
        // The power 3/4 keeps a small bright detail, such as an eye, from being outvoted by a large area.
        const double root = std::sqrt(static_cast<double>(sum.weight));
        colours.push_back({sum.mean(), static_cast<std::int64_t>(4 * root * std::sqrt(root))});
    }
    std::ranges::sort(colours, {},
                      [](const WeightedColour& each) { return std::pair(each.colour.bits(), each.weight); });
    return colours;
}

ColourSum sum_of(std::span<const WeightedColour> colours) {
    ColourSum sum;
    for (const auto& [colour, weight] : colours) sum.add(colour, weight);
    return sum;
}

/// Colours that one will stand for, sorted for the cut that lowers their error most.
struct Cluster {
    std::span<WeightedColour> colours;
    std::size_t cut = 0;
    double gain = 0;

    explicit Cluster(std::span<WeightedColour> of) : colours(of) {
        const ColourSum all = sum_of(colours);
        int best_channel = 0;
        for (int channel = 0; channel < 4; ++channel) {
            const auto value_of = [&](const WeightedColour& each) { return value_in(each.colour, channel); };
            const auto [least, most] = std::ranges::minmax(colours, {}, value_of);
            std::vector<ColourSum> by_value(value_of(most) - value_of(least) + 1);
            if (by_value.size() == 1) continue;
            std::vector<std::size_t> counts(by_value.size());
            for (const WeightedColour& each : colours) {
                by_value[value_of(each) - value_of(least)].add(each.colour, each.weight);
                ++counts[value_of(each) - value_of(least)];
            }
            ColourSum low;
            std::size_t count = 0;
            for (int value = 0; count + counts[value] < colours.size(); ++value) {
                if (counts[value] == 0) continue;
                low.add(by_value[value], 1);
                count += counts[value];
                if (const double found = gain_of(low, all); found > gain)
                    std::tie(gain, cut, best_channel) = std::tuple(found, count, channel);
            }
        }
        std::ranges::stable_sort(colours, {},
                                 [&](const WeightedColour& each) { return value_in(each.colour, best_channel); });
    }

    static double gain_of(const ColourSum& low, const ColourSum& all) {
        const auto low_weight = static_cast<double>(low.weight);
        const auto high_weight = static_cast<double>(all.weight - low.weight);
        double distance = 0;
        for (int c = 0; c < 4; ++c) {
            const double apart = static_cast<double>(low.sums[c]) / low_weight -
                                 static_cast<double>(all.sums[c] - low.sums[c]) / high_weight;
            distance += static_cast<double>(channel_weights[c]) * apart * apart;
        }
        return distance * low_weight * high_weight / (low_weight + high_weight);
    }
};

std::vector<Rgba> split_into(std::span<WeightedColour> colours, int most) {
    std::vector<Cluster> clusters{Cluster(colours)};
    while (std::ssize(clusters) < most) {
        Cluster& widest = *std::ranges::max_element(clusters, {}, &Cluster::gain);
        if (widest.cut == 0) break;
        const Cluster high(widest.colours.subspan(widest.cut));
        widest = Cluster(widest.colours.first(widest.cut));
        clusters.push_back(high);
    }
    std::vector<Rgba> means;
    for (const Cluster& cluster : clusters) means.push_back(sum_of(cluster.colours).mean());
    return means;
}

/// k-means: moves each of `chosen` to the middle of the colours that are closest to it.
void refine(std::vector<Rgba>& chosen, std::span<const WeightedColour> colours) {
    constexpr int most_rounds = 12;
    for (int round = 0; round < most_rounds; ++round) {
        NearestColour nearest(chosen);
        std::vector<ColourSum> sums(chosen.size());
        for (const auto& [colour, weight] : colours) sums[nearest.index_of(colour)].add(colour, weight);
        const std::vector<Rgba> before = chosen;
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            if (sums[i].weight > 0) chosen[i] = sums[i].mean();
        }
        if (chosen == before) return;
    }
}

/// The closest that the depth has, where `at_depth` drops the low bits.
Rgba rounded_to(Rgba colour, ColourDepth depth) {
    if (depth == ColourDepth::rgba8888) return colour;
    const auto level = [](int value, int top) { return (value * top + 127) / 255; };
    return from_rgb565(level(colour.r, 31) << 11 | level(colour.g, 63) << 5 | level(colour.b, 31));
}

void sort_dark_to_light(std::span<Rgba> colours) {
    std::ranges::sort(colours, {}, [](Rgba c) { return std::tuple(c.a, c.luma(), c.r, c.g, c.b); });
}

}  // namespace

ChosenColours choose_colours(const Frames& frames, int most, ColourDepth depth, Workers& workers) {
    const ColoursFound found = find_colours(frames, most, depth, workers);
    const int room = most - (found.has_clear ? 1 : 0);
    ChosenColours chosen{.is_exact = std::ssize(found.visible) <= room};
    std::vector<Rgba>& colours = chosen.colours;
    if (chosen.is_exact) {
        for (const std::uint32_t bits : found.visible) colours.push_back(std::bit_cast<Rgba>(bits));
    } else {
        std::vector<WeightedColour> weighted = histogram(frames, depth, workers);
        colours = split_into(weighted, room);
        refine(colours, weighted);
        for (Rgba& colour : colours) colour = rounded_to(colour, depth);
    }
    sort_dark_to_light(colours);
    colours.erase(std::unique(colours.begin(), colours.end()), colours.end());
    if (found.has_clear) colours.insert(colours.begin(), Rgba{});
    return chosen;
}

std::optional<ChosenColours> file_colours(const Frames& frames, std::vector<Rgba> palette, int most, ColourDepth depth,
                                          Workers& workers) {
    constexpr std::size_t most_entries = 256;
    const ColoursFound found = find_colours(frames, most_entries, ColourDepth::rgba8888, workers);
    if (found.visible.size() > most_entries) return std::nullopt;
    std::set<std::uint32_t> unplaced;
    for (const std::uint32_t bits : found.visible)
        unplaced.insert(with_alpha_of(depth, std::bit_cast<Rgba>(bits)).bits());
    if (found.has_clear) unplaced.insert(0);
    if (*unplaced.rbegin() == 0) return ChosenColours{{Rgba{}}};
    for (Rgba& colour : palette) colour = with_alpha_of(depth, colour);

    // The runtime's clear index is 0. LVGL, which has any alpha, takes it anywhere.
    const auto clear = std::ranges::find(palette, Rgba{});
    if (unplaced.contains(0) && depth == ColourDepth::rgb565) {
        if (clear != palette.end()) palette.erase(clear);
        palette.insert(palette.begin(), Rgba{});
    }
    std::vector<Rgba> used;
    std::size_t end = 0;
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (unplaced.erase(palette[i].bits()) == 0) continue;
        used.push_back(palette[i]);
        end = i + 1;
    }
    palette.resize(end);
    if (count_of(palette) + count_of(unplaced) > most) palette = std::move(used);
    for (const std::uint32_t bits : unplaced) palette.push_back(std::bit_cast<Rgba>(bits));
    if (count_of(palette) > most) return std::nullopt;
    sort_dark_to_light(std::span(palette).last(unplaced.size()));
    return ChosenColours{std::move(palette)};
}

ChosenColours fixed_colours(const Frames& frames, std::span<const Rgba> palette, ColourDepth depth, Workers& workers) {
    ColoursFound found = find_colours(frames, palette.size(), depth, workers);
    const bool has_too_many = found.visible.size() > palette.size();
    ChosenColours chosen;
    if (found.has_clear) chosen.colours.emplace_back();
    for (const Rgba each : palette) {
        const Rgba colour = at_depth(each, depth);
        if (std::ranges::count(chosen.colours, colour) == 0) chosen.colours.push_back(colour);
        found.visible.erase(colour.bits());
    }
    chosen.is_exact = !has_too_many && found.visible.empty();
    return chosen;
}

Image with_fewer_colours(ImageView image, int most, Workers& workers) {
    const ChosenColours chosen =
        choose_colours(Frames(std::vector{Frame{image}}), most, ColourDepth::rgba8888, workers);
    Image result = Image::copy_of(image);
    if (chosen.is_exact) return result;
    // The mean of opaque and nearly opaque pixels would let the background show through solid art.
    std::vector<Rgba> colours = chosen.colours;
    for (Rgba& colour : colours) colour.a = colour.a >= 248 ? 255 : colour.a;
    NearestColour nearest(colours);
    for (Rgba& pixel : result.pixels()) {
        if (pixel.a == 0) continue;
        const Rgba closest = colours[nearest.index_of(pixel)];
        pixel = chosen.has_clear() && 2 * pixel.a < closest.a ? Rgba{} : closest;
    }
    return result;
}

inline int ExactPalette::index_of(Rgba colour) {
    for (std::size_t at = colour.bits() * 0x9E3779B1U >> 22;; at = (at + 1) % slots_.size()) {
        Slot& slot = slots_[at];
        if (slot.colour == colour.bits() && slot.index >= 0) [[likely]] {
            return slot.index;
        }
        if (slot.index >= 0) continue;
        if (colours_.size() == 256) return -1;
        slot = {colour.bits(), count_of(colours_)};
        colours_.push_back(colour);
        return slot.index;
    }
}

ExactPalette::ExactPalette(std::span<const Rgba> first) : ExactPalette() {
    for (const Rgba colour : first) index_of(colour);
}

bool ExactPalette::index_row(std::span<const Rgba> row, std::uint8_t* indexes) {
    constexpr std::size_t block = 8;
    for (std::size_t x = 0; x < row.size();) {
        const std::size_t end = std::min(x + block, row.size());
        // Most of a sprite is flat colour, which needs one look-up for a whole block.
        if (end - x == block && std::memcmp(&row[x], &row[x + 1], (block - 1) * sizeof(Rgba)) == 0) {
            const int index = index_of(row[x]);
            if (index < 0) return false;
            std::memset(indexes + x, index, block);
            x = end;
        }
        for (; x < end; ++x) {
            const int index = index_of(row[x]);
            if (index < 0) return false;
            indexes[x] = static_cast<std::uint8_t>(index);
        }
    }
    return true;
}

// The distance from a colour to `wanted` is a term of that colour alone, plus `slopes . wanted`, plus a term of
// `wanted` alone. All are whole numbers that a float holds exactly. `starts` has the first, with the index in a byte
// below it.
NearestColour::NearestColour(std::span<const Rgba> colours) : known_(1 << known_bits) {
    std::vector<std::pair<int, int>> greens;
    for (int index = 0; index < std::ssize(colours); ++index) {
        if (colours[index].a != 0) greens.emplace_back(colours[index].g, index);
    }
    std::ranges::sort(greens);
    by_green_.resize(divide_up(count_of(greens), Block::size));
    for (int i = 0; i < count_of(by_green_) * Block::size; ++i) {
        const auto [green, index] = greens[std::min(i, count_of(greens) - 1)];
        Block& block = by_green_[i / Block::size];
        for (int c = 0; c < 4; ++c)
            block.slopes[c][i % Block::size] =
                static_cast<float>(-512 * channel_weights[c] * value_in(colours[index], c));
        block.starts[i % Block::size] = 256 * perceived_distance(colours[index], {}) + index;
        if (i % Block::size == 0) block.least_green = green;
        block.most_green = green;
    }
}

int NearestColour::search(Rgba wanted) const {
    const std::array<int, 4> at{wanted.r, wanted.g, wanted.b, wanted.a};
    const int own = perceived_distance(wanted, {});
    int best = INT_MAX & ~255;
    const auto could_be_closer = [&](const Block& block, int green) {
        if (channel_weights[1] * green * green > (best >> 8) + own) return false;
        int least = best;
        for (int i = 0; i < Block::size; ++i) {
            const auto term = [&](int c) { return block.slopes[c][i] * static_cast<float>(at[c]); };
            least = std::min(least, block.starts[i] + static_cast<int>(term(0) + term(1) + (term(2) + term(3))));
        }
        best = least;
        return true;
    };
    auto middle = by_green_.begin();
    while (by_green_.end() - middle > 1 && middle->most_green < wanted.g) ++middle;
    for (auto up = middle; up != by_green_.end() && could_be_closer(*up, std::max(0, up->least_green - wanted.g));)
        ++up;
    for (auto down = middle; down != by_green_.begin() && could_be_closer(down[-1], down[-1].most_green - wanted.g);)
        --down;
    return best & 255;
}

}  // namespace celmill
