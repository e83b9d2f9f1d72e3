#include "celmill/image/transform.h"

#include <algorithm>
#include <array>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "celmill/base/limits.h"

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
#ifdef __SSE2__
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
        std::ranges::fill(column_sums, 0);
        for (const auto [old, weight] : rows.under(y)) add_weighted(image.row(old), weight, column_sums.data());
        for (int x = 0; x < size.w; ++x) {
            std::array<std::int64_t, 4> sums{};
            for (const auto [old, weight] : columns.under(x)) {
                for (int c = 0; c < 4; ++c) sums[c] += std::int64_t{column_sums[4 * old + c]} * weight;
            }
            const std::int64_t coverage = sums[3] / 255;
            const auto alpha = static_cast<int>(divide_nearest(coverage, image.size().area()));
            const auto mean = [&](int channel) { return static_cast<int>(divide_nearest(sums[channel], coverage)); };
            result.at(x, y) = alpha == 0 ? Rgba{} : rgba(mean(0), mean(1), mean(2), alpha);
        }
    }
    return result;
}

Image decimated(ImageView image, int factor) {
    Image result = Image::unfilled({divide_up(image.w(), factor), divide_up(image.h(), factor)});
    const auto middle = [&](int index, int length) { return std::min(index * factor + factor / 2, length - 1); };
    for (int y = 0; y < result.h(); ++y) {
        for (int x = 0; x < result.w(); ++x) result.at(x, y) = image.at(middle(x, image.w()), middle(y, image.h()));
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

void clear_colour(Image& image, Rgba key) {
    constexpr std::uint32_t colour_bits = rgba(255, 255, 255, 0).bits();
    for (Rgba& pixel : image.pixels())
        store(pixel, ((pixel.bits() ^ key.bits()) & colour_bits) == 0 ? 0 : pixel.bits());
}

Image keyed(ImageView image, Rgba key) {
    Image result = Image::copy_of(image);
    clear_colour(result, key);
    return result;
}

void bleed(Image& image) {
    // A flood from the art outwards. It copies colours and never mixes them, so a palette at most doubles.
    std::vector<bool> coloured(image.pixels().size());
    const auto index_of = [&](Point p) { return static_cast<std::size_t>(p.y) * image.w() + p.x; };
    std::vector<Point> front;
    for (int y = 0; y < image.h(); ++y) {
        for (int x = 0; x < image.w(); ++x) {
            if (image.at(x, y).a == 0) continue;
            coloured[index_of({x, y})] = true;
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
