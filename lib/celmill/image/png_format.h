#pragma once

#include <algorithm>
#include <cstdint>

#include "celmill/base/bytes.h"
#include "celmill/base/geometry.h"

/// What the PNG reader and writer share.
namespace celmill::png {

inline constexpr ByteView signature = "\x89PNG\r\n\x1A\n";

enum class Colour : std::uint8_t { grey = 0, rgb = 2, indexed = 3, grey_alpha = 4, rgba = 6 };
enum class Filter : std::uint8_t { none, sub, up, average, paeth };

struct Header {
    Size size;
    int depth = 8;
    Colour colour = Colour::rgba;
    bool interlaced = false;
    Bytes palette;       ///< the PLTE chunk
    Bytes transparency;  ///< the tRNS chunk

    int bits_per_pixel() const;
    std::size_t row_bytes(int width) const { return (static_cast<std::size_t>(width) * bits_per_pixel() + 7) / 8; }
};

/// Paeth's choice, rearranged into two comparisons that compile without branches.
constexpr int paeth(int left, int up, int corner) {
    const int balance = 3 * corner - left - up;
    const int low = std::min(left, up);
    const int high = std::max(left, up);
    const int low_or_corner = high <= balance ? low : corner;
    return balance <= low ? high : low_or_corner;
}

void append_chunk(Bytes& file, ByteView type, ByteView data);

/// The signature and the chunks that come before the pixels.
Bytes start_file(const Header& header);

/// A whole file around one zlib stream of filtered rows.
Bytes still_file(const Header& header, ByteView packed);

/// Undoes the filters of some rows, in place, and returns how many: at least one, and at most `rows_left`.
/// Each row is `length` bytes, after its filter's number. The one before `row` is already unfiltered; zeros for the
/// first. `step` is the bytes in a pixel, from 1 to 4. The last row must have 16 spare bytes after its end.
int unfilter(std::uint8_t* row, std::size_t length, int step, int rows_left);

}  // namespace celmill::png
