#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/image/readers.h"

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

/// `reader` is at the first sample. `variant` is 0 for P1, and `top` is the largest value.
Image read_samples(ByteReader reader, Size size, int variant, std::int64_t top) {
    const bool raw = variant >= 3;
    const bool bilevel = variant % 3 == 0;
    const bool colour = variant % 3 == 2;
    int bits = 0;
    const auto sample = [&](int x) {
        if (bilevel && raw && x % 8 == 0) bits = reader.u8();
        if (bilevel) return (raw ? bits >> (7 - x % 8) & 1 : read_number(reader, 1)) != 0 ? 0 : 255;
        const std::int64_t value =
            raw ? static_cast<std::int64_t>(reader.integer(top > 255 ? 2 : 1)) : read_number(reader);
        return static_cast<int>(divide_nearest(std::min(value, top) * 255, top));
    };
    Image image = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        for (int x = 0; x < size.w; ++x) {
            const int r = sample(x);
            const int g = colour ? sample(x) : r;
            const int b = colour ? sample(x) : r;
            image.at(x, y) = rgba(r, g, b);
        }
    }
    return image;
}

}  // namespace

bool is_pnm(ByteView start) {
    if (start.size() < 4 || start[0] != 'P' || start[1] < '1' || start[1] > '6') return false;
    const ByteView after = trim(start.substr(2), " \t\r\n");
    return start[2] <= ' ' && !after.empty() && (is_digit(after[0]) || after[0] == '#');
}

Size pnm_size(ByteView start) {
    ByteReader reader(start.substr(2), Endian::big);
    const auto side = [&] { return static_cast<int>(std::min<std::int64_t>(read_number(reader), INT32_MAX)); };
    return {side(), side()};
}

Clip open_pnm(Bytes file, std::int64_t max_pixels) {
    const auto bytes = std::make_shared<const Bytes>(std::move(file));
    ByteReader reader(*bytes, Endian::big);
    const int variant = reader.take(2)[1] - '1';
    const std::int64_t w = read_number(reader);
    const std::int64_t h = read_number(reader);
    limits::check_pictures("the picture", w, h, 1, max_pixels);
    const std::int64_t top = variant % 3 == 0 ? 1 : read_number(reader);
    if (top < 1 || top > 65'535) fail_damaged("the file is corrupt: its largest value is not from 1 to 65535");
    if (variant >= 3) reader.skip(1);
    ByteReader(reader).skip(w * h / 8);  // Too short a file fails here, before the memory is taken.
    const Size size{static_cast<int>(w), static_cast<int>(h)};
    return {.size = size,
            .decode = [bytes, reader, size, variant, top](int) { return read_samples(reader, size, variant, top); }};
}

}  // namespace celmill
