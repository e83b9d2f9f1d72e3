#include "celmill/image/transform.h"

#include <algorithm>
#include <array>
#include <vector>

#include "celmill/base/limits.h"
#include "celmill/base/vectors.h"

namespace celmill {
namespace {

/// An old pixel that lies under a new one, along one axis.
struct Overlap {
    int old = 0;
    std::uint16_t weight = 0;
};

/// For each new pixel along an axis, the old ones under it. Their weights add up to the old length.
class Overlaps {
public:
    Overlaps(std::int64_t old_length, std::int64_t new_length) : starts_{0} {
        for (std::int64_t begin = 0, old = 0; begin < old_length * new_length; begin += old_length) {
            const std::int64_t end = begin + old_length;
            for (std::int64_t at = begin; at < end;) {
                const std::int64_t next = std::min(end, (old + 1) * new_length);
                all_.push_back({static_cast<int>(old), static_cast<std::uint16_t>(next - at)});
                if (next == (old + 1) * new_length) ++old;
                at = next;
            }
            starts_.push_back(all_.size());
        }
    }

    std::span<const Overlap> under(int index) const {
        return std::span(all_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    std::vector<Overlap> all_;
    std::vector<std::size_t> starts_;
};

// So a weight fits 16 bits, and a column's weighted sum of colour times alpha fits 32.
static_assert(limits::image_side <= UINT16_MAX);

/// Adds `weight` times each channel of each pixel to `sums`, four to a pixel. Colour is first multiplied by alpha.
void add_weighted(std::span<const Rgba> row, std::uint16_t weight, std::uint32_t* __restrict sums) {
    std::size_t x = 0;
#ifdef CELMILL_VECTORS
    const __m128i weights = _mm_set1_epi16(static_cast<std::int16_t>(weight));
    const auto add = [](std::uint32_t* to, __m128i more) {
        auto* const lanes = reinterpret_cast<__m128i*>(to);
        _mm_storeu_si128(lanes, _mm_add_epi32(_mm_loadu_si128(lanes), more));
    };
    for (; x + 2 <= row.size(); x += 2) {
        const __m128i two =
            _mm_unpacklo_epi8(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&row[x])), _mm_setzero_si128());
        const __m128i alphas = _mm_shufflehi_epi16(_mm_shufflelo_epi16(two, 0xFF), 0xFF);
        const __m128i values = _mm_mullo_epi16(_mm_or_si128(two, _mm_set1_epi64x(0xFFLL << 48)), alphas);
        const __m128i low = _mm_mullo_epi16(values, weights);
        const __m128i high = _mm_mulhi_epu16(values, weights);
        add(sums + 4 * x, _mm_unpacklo_epi16(low, high));
        add(sums + 4 * x + 4, _mm_unpackhi_epi16(low, high));
    }
#endif
    for (; x < row.size(); ++x) {
        const std::array<std::uint32_t, 4> values{row[x].r, row[x].g, row[x].b, 255};
        for (std::size_t c = 0; c < 4; ++c) sums[4 * x + c] += values[c] * row[x].a * weight;
    }
}

/// Sets the sums that `add_weighted` would reach for opaque `rows`, in under half the time. Returns for how many
/// columns it did so: it stops at the first that are not opaque.
std::size_t sum_opaque_columns([[maybe_unused]] ImageView image, [[maybe_unused]] std::span<const Overlap> rows,
                               [[maybe_unused]] std::uint32_t* sums) {
    std::size_t x = 0;
#ifdef CELMILL_VECTORS
    if (image.h() > INT16_MAX) return 0;
    const __m128i zero = _mm_setzero_si128();
    for (; x + 4 <= image.row(0).size(); x += 4) {
        const auto four_of = [&](Overlap row) {
            return _mm_loadu_si128(reinterpret_cast<const __m128i*>(&image.row(row.old)[x]));
        };
        __m128i totals[4]{};
        __m128i common_bits = _mm_set1_epi8(-1);
        for (std::size_t i = 0; i < rows.size(); i += 2) {
            const Overlap second = i + 1 < rows.size() ? rows[i + 1] : Overlap{rows[i].old, 0};
            const __m128i weights = _mm_set1_epi32(rows[i].weight | second.weight << 16);
            const __m128i upper = four_of(rows[i]);
            const __m128i lower = four_of(second);
            common_bits = _mm_and_si128(common_bits, _mm_and_si128(upper, lower));
            const auto add_two = [&](__m128i pairs, __m128i* to) {
                to[0] = _mm_add_epi32(to[0], _mm_madd_epi16(_mm_unpacklo_epi8(pairs, zero), weights));
                to[1] = _mm_add_epi32(to[1], _mm_madd_epi16(_mm_unpackhi_epi8(pairs, zero), weights));
            };
            add_two(_mm_unpacklo_epi8(upper, lower), totals);
            add_two(_mm_unpackhi_epi8(upper, lower), totals + 2);
        }
        if ((_mm_movemask_epi8(_mm_cmpeq_epi8(common_bits, _mm_set1_epi8(-1))) & 0x8888) != 0x8888) break;
        for (std::size_t i = 0; i < 4; ++i) {
            const __m128i times_255 = _mm_sub_epi32(_mm_slli_epi32(totals[i], 8), totals[i]);
            _mm_storeu_si128(reinterpret_cast<__m128i*>(sums + 4 * (x + i)), times_255);
        }
    }
#endif
    return x;
}

/// `divide_nearest`, quicker. It is exact, since the terms are below 2^47 and the result is at most 255.
int rounded_mean(std::int64_t sum, std::int64_t weight) {
    const std::int64_t biased = sum + weight / 2;
    return static_cast<int>(static_cast<double>(biased) / static_cast<double>(weight));
}

constexpr std::int64_t whole_weight = 1 << 12;

/// The two old pixels on either side of a new pixel's centre, along one axis.
struct LinearTaps {
    std::array<int, 2> places{};
    std::array<std::int64_t, 2> weights{};
};

std::vector<LinearTaps> linear_taps(std::int64_t old_length, std::int64_t new_length) {
    std::vector<LinearTaps> all;
    for (std::int64_t i = 0; i < new_length; ++i) {
        const std::int64_t centre = divide_nearest((2 * i + 1) * old_length * whole_weight, 2 * new_length);
        const auto at = std::clamp<std::int64_t>(centre - whole_weight / 2, 0, (old_length - 1) * whole_weight);
        const auto before = static_cast<int>(at / whole_weight);
        const std::int64_t past = at % whole_weight;
        all.push_back({{before, before + (past > 0 ? 1 : 0)}, {whole_weight - past, past}});
    }
    return all;
}

template <class Convert>
void convert_channels(Image& image, Convert convert) {
    for (Rgba& p : image.pixels())
        p = p.a == 0 ? Rgba{} : rgba(convert(p.r, p.a), convert(p.g, p.a), convert(p.b, p.a), p.a);
}

}  // namespace

Image resized(ImageView image, Size size) {
    const Overlaps columns(image.w(), size.w);
    const Overlaps rows(image.h(), size.h);
    Image result = Image::unfilled(size);
    std::vector<std::uint32_t> column_sums(4 * image.w());
    for (int y = 0; y < size.h; ++y) {
        const std::size_t done = sum_opaque_columns(image, rows.under(y), column_sums.data());
        const std::span rest = std::span(column_sums).subspan(4 * done);
        std::ranges::fill(rest, 0);
        for (const auto [old, weight] : rows.under(y)) add_weighted(image.row(old).subspan(done), weight, rest.data());
        for (int x = 0; x < size.w; ++x) {
            std::array<std::int64_t, 4> sums{};
            for (const auto [old, weight] : columns.under(x)) {
                for (int c = 0; c < 4; ++c) sums[c] += std::int64_t{column_sums[4 * old + c]} * weight;
            }
            const std::int64_t coverage = sums[3] / 255;
            const auto alpha = rounded_mean(coverage, image.size().area());
            const auto mean = [&](int channel) { return rounded_mean(sums[channel], coverage); };
            result.at(x, y) = alpha == 0 ? Rgba{} : rgba(mean(0), mean(1), mean(2), alpha);
        }
    }
    return result;
}

Image sampled(ImageView image, Size size) {
    // The outer and the inner old pixel, which differ only if the centre lies on the line between two.
    const auto under = [](std::int64_t index, std::int64_t old_length, std::int64_t new_length) {
        const auto before = static_cast<int>(((2 * index + 1) * old_length - 1) / (2 * new_length));
        const auto after = static_cast<int>((2 * index + 1) * old_length / (2 * new_length));
        return 2 * index + 1 < new_length ? std::array{before, after} : std::array{after, before};
    };
    std::vector<std::array<int, 2>> columns(size.w);
    for (int x = 0; x < size.w; ++x) columns[x] = under(x, image.w(), size.w);
    Image result = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        const std::array<int, 2> rows = under(y, image.h(), size.h);
        std::ranges::transform(columns, result.row(y).begin(), [&](std::array<int, 2> across) {
            Rgba pixel = image.at(across[0], rows[0]);
            for (int i = 1; i < 4 && pixel.a == 0; ++i) pixel = image.at(across[i % 2], rows[i / 2]);
            return pixel;
        });
    }
    return result;
}

Image interpolated(ImageView image, Size size) {
    const std::vector<LinearTaps> columns = linear_taps(image.w(), size.w);
    const std::vector<LinearTaps> rows = linear_taps(image.h(), size.h);
    Image result = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        for (int x = 0; x < size.w; ++x) {
            std::array<std::int64_t, 3> sums{};
            std::int64_t coverage = 0;
            for (int corner = 0; corner < 4; ++corner) {
                const Rgba pixel = image.at(columns[x].places[corner % 2], rows[y].places[corner / 2]);
                const std::int64_t weight = columns[x].weights[corner % 2] * rows[y].weights[corner / 2] * pixel.a;
                sums = {sums[0] + weight * pixel.r, sums[1] + weight * pixel.g, sums[2] + weight * pixel.b};
                coverage += weight;
            }
            const auto alpha = static_cast<int>(divide_nearest(coverage, whole_weight * whole_weight));
            const auto mean = [&](int channel) { return static_cast<int>(divide_nearest(sums[channel], coverage)); };
            result.at(x, y) = alpha == 0 ? Rgba{} : rgba(mean(0), mean(1), mean(2), alpha);
        }
    }
    return result;
}

Image turned_left(ImageView image) {
    Image result = Image::unfilled({image.h(), image.w()});
    for (int y = 0; y < result.h(); ++y) {
        for (int x = 0; x < result.w(); ++x) result.at(x, y) = image.at(image.w() - 1 - y, x);
    }
    return result;
}

Image flipped(ImageView image, bool in_x, bool in_y) {
    Image result = Image::unfilled(image.size());
    for (int y = 0; y < result.h(); ++y) {
        std::ranges::copy(image.row(in_y ? image.h() - 1 - y : y), result.row(y).begin());
        if (in_x) std::ranges::reverse(result.row(y));
    }
    return result;
}

void clear_colour(Image& image, Rgba key) {
    constexpr std::uint32_t colour_bits = rgba(255, 255, 255, 0).bits();
    for (Rgba& pixel : image.pixels())
        store(pixel, ((pixel.bits() ^ key.bits()) & colour_bits) == 0 ? 0 : pixel.bits());
}

void bleed(Image& image) {
    // A flood from the art outwards. It copies colours and never mixes them, so a palette at most doubles.
    std::vector<bool> coloured(image.pixels().size());
    const auto index_of = [&](Point p) { return static_cast<std::size_t>(p.y) * image.w() + p.x; };
    const auto is_clear = [&](int x, int y) { return image.bounds().contains({x, y, 1, 1}) && image.at(x, y).a == 0; };
    std::vector<Point> front;
    for (int y = 0; y < image.h(); ++y) {
        for (int x = 0; x < image.w(); ++x) {
            if (image.at(x, y).a == 0) continue;
            coloured[index_of({x, y})] = true;
            // Only the art's edge spreads, and listing all of it would take twice the image's memory.
            if (is_clear(x - 1, y) || is_clear(x + 1, y) || is_clear(x, y - 1) || is_clear(x, y + 1))
                front.push_back({x, y});
        }
    }
    for (std::vector<Point> next; !front.empty(); front.swap(next), next.clear()) {
        for (const Point from : front) {
            const Rgba colour = image.at(from.x, from.y);
            for (const Point step : {Point{-1, 0}, Point{1, 0}, Point{0, -1}, Point{0, 1}}) {
                const Point to{from.x + step.x, from.y + step.y};
                if (!image.bounds().contains(Rect::at(to, {1, 1})) || coloured[index_of(to)]) continue;
                coloured[index_of(to)] = true;
                image.at(to.x, to.y) = rgba(colour.r, colour.g, colour.b, 0);
                next.push_back(to);
            }
        }
    }
}

void premultiply(Image& image) {
    convert_channels(image, [](int value, int alpha) { return divide_nearest(value * alpha, 255); });
}

void unpremultiply(Image& image) {
    convert_channels(image, [](int value, int alpha) { return std::min(255, divide_nearest(value * 255, alpha)); });
}

}  // namespace celmill
