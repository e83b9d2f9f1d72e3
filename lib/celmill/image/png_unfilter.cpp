// Unfiltering is most of the time in reading a PNG, because each byte waits for the one to its left.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>

#include "celmill/base/vectors.h"
#include "celmill/image/png_format.h"

namespace celmill::png {
namespace {

template <class Word>
Word load(const std::uint8_t* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

template <int step, class Predict>
void unfilter_bytes(std::uint8_t* row, const std::uint8_t* above, std::size_t length, Predict predict) {
    std::array<int, step> left{};
    std::array<int, step> corner{};
    for (std::size_t i = 0; i < length; i += step) {
        for (int c = 0; c < step; ++c) {
            const int up = above[i + c];
            left[c] = (row[i + c] + predict(left[c], up, corner[c])) & 0xFF;
            corner[c] = up;
            row[i + c] = static_cast<std::uint8_t>(left[c]);
        }
    }
}

#ifdef CELMILL_VECTORS

__m128i select(__m128i condition, __m128i yes, __m128i no) {
    return _mm_or_si128(_mm_and_si128(condition, yes), _mm_andnot_si128(condition, no));
}

// Each byte waits for the one before it, so these two keep the steps from `left` to the answer few. Paeth predicts the
// corner, unless that is near enough to the lower of the other two, or to the higher; then it predicts the other one.

/// `filtered` plus `paeth`, in 16-bit lanes.
__m128i add_paeth_to_words(__m128i filtered, __m128i left, __m128i up, __m128i corner) {
    const __m128i balance = _mm_sub_epi16(_mm_sub_epi16(_mm_mullo_epi16(corner, _mm_set1_epi16(3)), up), left);
    const __m128i low = _mm_min_epi16(left, up);
    const __m128i high = _mm_max_epi16(left, up);
    const __m128i to_high = _mm_andnot_si128(_mm_cmpgt_epi16(balance, low), _mm_sub_epi8(high, corner));
    const __m128i to_low = _mm_andnot_si128(_mm_cmpgt_epi16(high, balance), _mm_subs_epu8(corner, low));
    return _mm_sub_epi8(_mm_add_epi8(_mm_add_epi8(filtered, corner), to_high), to_low);
}

/// The same in 8-bit lanes, for those that are `wanted`. Where a sum or a difference is cut off, it changes nothing.
__m128i add_paeth_to_bytes(__m128i filtered, __m128i left, __m128i up, __m128i corner, __m128i wanted) {
    const __m128i over_low = _mm_subs_epu8(corner, _mm_min_epu8(left, up));
    const __m128i under_high = _mm_subs_epu8(_mm_max_epu8(left, up), corner);
    const auto if_twice = [&](__m128i gap, __m128i other) {
        const __m128i is_twice = _mm_cmpeq_epi8(_mm_max_epu8(_mm_adds_epu8(other, other), gap), gap);
        return _mm_and_si128(is_twice, _mm_and_si128(gap, wanted));
    };
    const __m128i from_corner = _mm_add_epi8(filtered, _mm_and_si128(corner, wanted));
    return _mm_sub_epi8(_mm_add_epi8(from_corner, if_twice(under_high, over_low)), if_twice(over_low, under_high));
}

constexpr int band_rows = 16;

/// 16 by 16 bytes.
struct Tile {
    __m128i lines[band_rows];  // NOLINT(*-avoid-c-arrays): a template would drop the vectors' attributes

    Tile shuffled() const {
        Tile mixed{};
        for (std::size_t i = 0; i < band_rows / 2; ++i) {
            mixed.lines[2 * i] = _mm_unpacklo_epi8(lines[i], lines[i + band_rows / 2]);
            mixed.lines[2 * i + 1] = _mm_unpackhi_epi8(lines[i], lines[i + band_rows / 2]);
        }
        return mixed;
    }
    Tile transposed() const { return shuffled().shuffled().shuffled().shuffled(); }
};

/// Of the 16 bytes from `x`, which may be negative, those that lie in a row of `length`.
__m128i lanes_within(std::ptrdiff_t x, std::ptrdiff_t length) {
    const __m128i lanes = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const auto before = [&](std::ptrdiff_t end) {
        return _mm_cmplt_epi8(lanes, _mm_set1_epi8(static_cast<char>(std::clamp<std::ptrdiff_t>(end, 0, band_rows))));
    };
    return _mm_andnot_si128(before(-x), before(length - x));
}

/// Sixteen rows of one-byte pixels at once, a lane for each. Every row runs one pixel behind the one above it, so its
/// three neighbours are ready when it needs them.
void unfilter_band(std::uint8_t* first, std::ptrdiff_t length) {
    std::array<std::uint8_t, band_rows> filters{};
    for (int lane = 0; lane < band_rows; ++lane) filters[lane] = (first - 1)[lane * (length + 1)];
    const auto lanes_of = [&](Filter filter) {
        return _mm_cmpeq_epi8(load<__m128i>(filters.data()), _mm_set1_epi8(static_cast<char>(filter)));
    };
    const __m128i uses_left = lanes_of(Filter::sub);
    const __m128i uses_up = lanes_of(Filter::up);
    const __m128i uses_paeth = lanes_of(Filter::paeth);
    const std::uint8_t* above = first - length - 1;
    __m128i left = _mm_setzero_si128();
    __m128i corner = left;
    for (std::ptrdiff_t start = 0; start < length + band_rows - 1; start += band_rows) {
        // What lies outside a row is read as zeros, and is written back as it was.
        const bool is_at_edge = start == 0 || start + band_rows > length;
        const auto row_of = [&](int lane) { return first + lane * length + start; };
        Tile tile{};
        for (int lane = 0; lane < band_rows; ++lane) {
            const auto bytes = load<__m128i>(row_of(lane));
            tile.lines[lane] = is_at_edge ? _mm_and_si128(bytes, lanes_within(start - lane, length)) : bytes;
        }
        tile = tile.transposed();
        for (__m128i& column : tile.lines) {
            const __m128i up = _mm_or_si128(_mm_slli_si128(left, 1), _mm_cvtsi32_si128(*above++));
            const __m128i plain =
                _mm_add_epi8(column, _mm_or_si128(_mm_and_si128(left, uses_left), _mm_and_si128(up, uses_up)));
            column = left = add_paeth_to_bytes(plain, left, up, corner, uses_paeth);
            corner = up;
        }
        tile = tile.transposed();
        for (int lane = 0; lane < band_rows; ++lane) {
            __m128i bytes = tile.lines[lane];
            if (is_at_edge) bytes = select(lanes_within(start - lane, length), bytes, load<__m128i>(row_of(lane)));
            std::memcpy(row_of(lane), &bytes, sizeof bytes);
        }
    }
}

/// A band pays where Paeth is used, and knows every filter but the average.
bool suits_a_band(const std::uint8_t* first, std::size_t length) {
    int paeth_rows = 0;
    for (std::size_t lane = 0; lane < band_rows; ++lane) {
        const auto filter = static_cast<Filter>((first - 1)[lane * (length + 1)]);
        if (filter == Filter::average || filter > Filter::paeth) return false;
        paeth_rows += filter == Filter::paeth;
    }
    return paeth_rows >= 2;
}

void unfilter_paeth_rgba(std::uint8_t* row, const std::uint8_t* above, std::size_t length) {
    const __m128i zero = _mm_setzero_si128();
    const auto widen = [&](const std::uint8_t* pixel) {
        return _mm_unpacklo_epi8(_mm_cvtsi32_si128(load<int>(pixel)), zero);
    };
    __m128i left = zero;
    __m128i corner = zero;
    for (std::size_t i = 0; i < length;) {
        // Once a pixel equals the one above it, Paeth predicts "up", so a run of zeros is a copy.
        const bool no_change = _mm_movemask_epi8(_mm_cmpeq_epi8(load<__m128i>(row + i), zero)) == 0xFFFF;
        if (no_change && i + 16 <= length && _mm_movemask_epi8(_mm_cmpeq_epi8(left, corner)) == 0xFFFF) {
            std::memcpy(row + i, above + i, 16);
            i += 16;
            left = corner = widen(above + i - 4);
            continue;
        }
        for (const std::size_t end = std::min(i + 16, length); i < end; i += 4) {
            const __m128i up = widen(above + i);
            left = add_paeth_to_words(widen(row + i), left, up, corner);
            corner = up;
            const int pixel = _mm_cvtsi128_si32(_mm_packus_epi16(left, left));
            std::memcpy(row + i, &pixel, 4);
        }
    }
}

/// A running sum, 16 bytes at a time.
template <int step>
void unfilter_sub(std::uint8_t* row, std::size_t length) {
    __m128i carry = _mm_setzero_si128();
    std::size_t i = 0;
    for (; i + 16 <= length; i += 16) {
        __m128i sums = _mm_add_epi8(load<__m128i>(row + i), carry);
        if constexpr (step == 1) sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 1));
        if constexpr (step <= 2) sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 2));
        sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 4));
        sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 8));
        std::memcpy(row + i, &sums, 16);
        carry = _mm_srli_si128(sums, 16 - step);
    }
    for (i = std::max<std::size_t>(i, step); i < length; ++i)
        row[i] = static_cast<std::uint8_t>(row[i] + row[i - step]);
}

#endif

template <int step>
void unfilter_row(Filter filter, std::uint8_t* row, const std::uint8_t* above, std::size_t length) {
#ifdef CELMILL_VECTORS
    if (step == 4 && filter == Filter::paeth) return unfilter_paeth_rgba(row, above, length);
    if (step != 3 && filter == Filter::sub) return unfilter_sub<step>(row, length);
#endif
    switch (filter) {
        case Filter::none: return;
        case Filter::up:
            for (std::size_t i = 0; i < length; ++i) row[i] = static_cast<std::uint8_t>(row[i] + above[i]);
            return;
        case Filter::sub: return unfilter_bytes<step>(row, above, length, [](int left, int, int) { return left; });
        case Filter::average:
            return unfilter_bytes<step>(row, above, length, [](int left, int up, int) { return (left + up) / 2; });
        case Filter::paeth:
            return unfilter_bytes<step>(row, above, length,
                                        [](int left, int up, int corner) { return paeth(left, up, corner); });
    }
    fail_damaged("the file is corrupt: a row has an unknown filter");
}

}  // namespace

int unfilter(std::uint8_t* row, std::size_t length, int step, [[maybe_unused]] int rows_left) {
#ifdef CELMILL_VECTORS
    if (step == 1 && rows_left >= band_rows && suits_a_band(row, length)) {
        unfilter_band(row, static_cast<std::ptrdiff_t>(length));
        return band_rows;
    }
#endif
    constexpr std::array by_step{unfilter_row<1>, unfilter_row<2>, unfilter_row<3>, unfilter_row<4>};
    by_step[step - 1](static_cast<Filter>(row[-1]), row, row - length - 1, length);
    return 1;
}

}  // namespace celmill::png
