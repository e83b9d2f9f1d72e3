#include "celmill/image/pnm.h"

#include "celmill/base/limits.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

/// The next decimal number, after any white space and comments.
std::int64_t read_number(ByteReader& reader, int most_digits = 10) {
    auto c = static_cast<char>(reader.u8());
    for (bool in_comment = false; in_comment || !is_digit(c); c = static_cast<char>(reader.u8())) {
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && ByteView(" \t\r\n").find(c) == ByteView::npos)
            fail_damaged("the file is corrupt: a number was expected");
    }
    std::int64_t value = c - '0';
    while (--most_digits > 0 && !reader.rest().empty() && is_digit(reader.rest()[0]))
        value = value * 10 + (reader.u8() - '0');
    return value;
}

}  // namespace

Image decode_pnm(ByteView file, std::int64_t max_pixels) {
    ByteReader reader(file, Endian::big);
    const int variant = reader.take(2)[1] - '1';
    const bool raw = variant >= 3;
    const bool bilevel = variant % 3 == 0;
    const bool colour = variant % 3 == 2;
    const std::int64_t w = read_number(reader);
    const std::int64_t h = read_number(reader);
    limits::check_pictures("the picture", w, h, 1, max_pixels);
    const std::int64_t top = bilevel ? 1 : read_number(reader);
    if (top < 1 || top > 65'535) fail_damaged("the file is corrupt: its largest value is not from 1 to 65535");
    if (raw) reader.skip(1);
    ByteReader(reader).skip(w * h / 8);  // Too short a file fails here, before the memory is taken.

    int bits = 0;
    const auto sample = [&](int x) {
        if (bilevel && raw && x % 8 == 0) bits = reader.u8();
        if (bilevel) return (raw ? bits >> (7 - x % 8) & 1 : read_number(reader, 1)) != 0 ? 0 : 255;
        const std::int64_t value =
            raw ? static_cast<std::int64_t>(reader.integer(top > 255 ? 2 : 1)) : read_number(reader);
        return static_cast<int>(divide_nearest(std::min(value, top) * 255, top));
    };
    Image image = Image::unfilled({static_cast<int>(w), static_cast<int>(h)});
    for (int y = 0; y < h; ++y) {
        for (int x = 0; x < w; ++x) {
            const int r = sample(x);
            const int g = colour ? sample(x) : r;
            const int b = colour ? sample(x) : r;
            image.at(x, y) = rgba(r, g, b);
        }
    }
    return image;
}

}  // namespace celmill
