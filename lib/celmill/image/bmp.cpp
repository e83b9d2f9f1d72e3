#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/image/readers.h"

namespace celmill {
namespace bmp {
namespace {

enum class Compression : std::uint8_t { none = 0, rle8 = 1, rle4 = 2, masks = 3, masks_with_alpha = 6 };

/// Of red, green, blue and alpha.
using Masks = std::array<std::uint32_t, 4>;

struct Header {
    Size size;
    bool is_top_down = false;
    int depth = 0;
    Compression compression = Compression::none;
    Masks masks{};
    bool alpha_may_be_padding = false;
    std::size_t palette_start = 0;
    std::size_t palette_entry_bytes = 4;
    std::size_t pixels_start = 0;

    bool has_runs() const { return compression == Compression::rle8 || compression == Compression::rle4; }
    std::size_t row_bytes() const { return (static_cast<std::size_t>(size.w) * depth + 7) / 8; }
    std::size_t stride() const { return (row_bytes() + 3) / 4 * 4; }
};

bool is_readable(std::uint32_t compression, int depth) {
    if (compression > 6) return false;
    switch (static_cast<Compression>(compression)) {
        case Compression::none:
            return depth == 24 || (depth <= 32 && std::has_single_bit(static_cast<unsigned>(depth)));
        case Compression::rle8: return depth == 8;
        case Compression::rle4: return depth == 4;
        case Compression::masks:
        case Compression::masks_with_alpha: return depth == 16 || depth == 24 || depth == 32;
    }
    return false;
}

/// The masks lie at one place, whether they are part of the header or follow it.
void read_masks(ByteView file, Header& header) {
    constexpr std::size_t masks_start = 54;
    if (header.compression == Compression::masks || header.compression == Compression::masks_with_alpha) {
        const bool has_alpha =
            header.compression == Compression::masks_with_alpha || header.palette_start >= masks_start + sizeof(Masks);
        ByteReader fields(file, Endian::little);
        fields.skip(masks_start);
        for (std::uint32_t& mask : std::span(header.masks).first(has_alpha ? 4 : 3)) mask = fields.u32();
        header.palette_start = std::max(header.palette_start, file.size() - fields.rest().size());
    }
    if (header.masks != Masks{}) return;
    header.alpha_may_be_padding = header.depth == 32;
    header.masks = header.depth == 16 ? Masks{0x7C00, 0x3E0, 0x1F, 0}
                                      : Masks{0xFF0000, 0xFF00, 0xFF, header.depth == 32 ? 0xFF000000 : 0};
}

Header read_header(ByteView file) {
    ByteReader reader(file, Endian::little);
    reader.skip(10);
    Header header{.pixels_start = reader.u32()};
    const std::uint32_t length = reader.u32();
    const bool is_core = length == 12;
    if (!is_core && length < 16) fail_damaged("the file is corrupt: its header is too short");
    // OS/2 may leave out the last fields, which are then zero.
    Bytes padded(reader.take(length - 4));
    padded.resize(36);
    ByteReader fields(padded, Endian::little);
    header.size.w = is_core ? fields.u16() : fields.i32();
    const int height = is_core ? fields.u16() : std::max(fields.i32(), -INT32_MAX);
    header.size.h = std::abs(height);
    header.is_top_down = height < 0;
    fields.skip(2);
    header.depth = fields.u16();
    const std::uint32_t compression = fields.u32();
    fields.skip(12);
    const std::size_t stated_colours = fields.u32();
    if (!is_readable(compression, header.depth)) {
        fail(Rule::bad_image,
             fmt::format("the BMP has {} bits a pixel and compression {}, which cannot be read", header.depth,
                         compression),
             "save it again uncompressed, or as a PNG");
    }
    header.compression = static_cast<Compression>(compression);
    header.palette_start = file.size() - reader.rest().size();
    header.palette_entry_bytes = is_core ? 3 : 4;
    if (header.depth > 8) read_masks(file, header);

    // Some writers give no offset for the pixels, or forget the palette in it.
    if (header.depth > 8) {
        header.pixels_start = std::max(header.pixels_start, header.palette_start);
    } else if (header.pixels_start <= header.palette_start) {
        const std::size_t colours = stated_colours != 0 ? stated_colours : std::size_t{1} << header.depth;
        header.pixels_start = header.palette_start + colours * header.palette_entry_bytes;
    }
    return header;
}

/// `file` must reach the start of the pixels.
std::vector<Rgba> read_palette(const Header& header, ByteView file) {
    const std::size_t stored = (header.pixels_start - header.palette_start) / header.palette_entry_bytes;
    std::vector<Rgba> colours(header.depth > 8 ? 0 : std::min(stored, std::size_t{1} << header.depth));
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const std::uint8_t* entry = unsigned_data(file) + header.palette_start + i * header.palette_entry_bytes;
        colours[i] = rgba(entry[2], entry[1], entry[0]);
    }
    return colours;
}

/// One channel of a pixel, scaled to 8 bits by repeating its own.
class Channel {
public:
    Channel(std::uint32_t mask, std::uint8_t if_absent) : mask_(mask) {
        values_.fill(if_absent);
        if (mask == 0) return;
        const auto end = static_cast<int>(std::bit_width(mask));
        const int bits = std::min(8, end - std::countr_zero(mask));
        shift_ = end - bits;
        for (unsigned value = 0; value < 1U << bits; ++value) {
            unsigned repeated = value << (8 - bits);
            for (int filled = bits; filled < 8; filled *= 2) repeated |= repeated >> filled;
            values_[value] = static_cast<std::uint8_t>(repeated);
        }
    }

    std::uint8_t of(std::uint32_t pixel) const { return values_[(pixel & mask_) >> shift_]; }

private:
    std::uint32_t mask_;
    int shift_ = 0;
    std::array<std::uint8_t, 256> values_{};
};

class Decoder {
public:
    /// `file` must reach the start of the pixels, and hold all the rows unless they are runs.
    Decoder(const Header& header, ByteView file)
        : header_(header), data_(file.substr(header.pixels_start)), image_(Image::unfilled(header.size)) {
        palette_.fill(rgb(0));
        std::ranges::copy(read_palette(header, file), palette_.begin());
    }

    Image decode() && {
        if (header_.has_runs()) {
            read_runs();
        } else if (header_.depth <= 8) {
            read_indexes();
        } else {
            read_channels();
        }
        return std::move(image_);
    }

private:
    std::span<Rgba> row(int stored) { return image_.row(header_.is_top_down ? stored : image_.h() - 1 - stored); }
    const std::uint8_t* stored_row(int stored) const { return unsigned_data(data_) + stored * header_.stride(); }

    Rgba colour_at(const std::uint8_t* indexes, int place) const {
        const int bit = place * header_.depth;
        return palette_[indexes[bit / 8] >> (8 - header_.depth - bit % 8) & ((1 << header_.depth) - 1)];
    }

    void read_indexes() {
        for (int y = 0; y < image_.h(); ++y) {
            const std::span<Rgba> out = row(y);
            for (int x = 0; x < image_.w(); ++x) out[x] = colour_at(stored_row(y), x);
        }
    }

    void read_channels() {
        const Masks& masks = header_.masks;
        const std::array<Channel, 4> channels{{{masks[0], 0}, {masks[1], 0}, {masks[2], 0}, {masks[3], 255}}};
        const int step = header_.depth / 8;
        for (int y = 0; y < image_.h(); ++y) {
            const std::uint8_t* in = stored_row(y);
            for (Rgba& out : row(y)) {
                std::uint32_t pixel = 0;
                for (int i = 0; i < step; ++i) pixel |= std::uint32_t{*in++} << 8 * i;
                out = {channels[0].of(pixel), channels[1].of(pixel), channels[2].of(pixel), channels[3].of(pixel)};
            }
        }
        if (header_.alpha_may_be_padding && is_blank(image_)) {
            for (Rgba& pixel : image_.pixels()) pixel.a = 255;
        }
        clear_hidden_colour(image_.pixels());
    }

    /// Pixels that the runs skip have the palette's first colour. What runs past the end of a row is dropped.
    void read_runs() {
        enum Escape : std::uint8_t { end_of_row, end_of_picture, jump };
        image_.fill(image_.bounds(), palette_[0]);
        ByteReader reader(data_, Endian::little);
        const int per_byte = 8 / header_.depth;
        Point at;
        const auto draw = [&](int count, const std::uint8_t* indexes, int period) {
            for (int i = 0; i < count && at.x < image_.w(); ++i) row(at.y)[at.x++] = colour_at(indexes, i % period);
        };
        // Some writers stop after the last pixel.
        while (at.y < image_.h() && at != Point{image_.w(), image_.h() - 1}) {
            const int repeats = reader.u8();
            const std::uint8_t value = reader.u8();
            if (repeats > 0) {
                draw(repeats, &value, per_byte);
            } else if (value == end_of_picture) {
                return;
            } else if (value == end_of_row) {
                at = {0, at.y + 1};
            } else if (value == jump) {
                at.x = std::min(at.x + reader.u8(), image_.w());
                at.y += reader.u8();
            } else {
                const int bytes = divide_up(int{value}, per_byte);
                draw(value, unsigned_data(reader.take(bytes)), value);
                if (!reader.rest().empty()) reader.skip(bytes % 2);
            }
        }
    }

    Header header_;
    ByteView data_;
    Image image_;
    std::array<Rgba, 256> palette_{};
};

}  // namespace
}  // namespace bmp

bool is_bmp(ByteView start) {
    return start.starts_with("BM") && start.size() >= 18 && start.substr(15, 3) == ByteView("\0\0\0", 3);
}

Size bmp_size(ByteView start) {
    return bmp::read_header(start).size;
}

Clip open_bmp(Bytes file, std::int64_t max_pixels) {
    const bmp::Header header = bmp::read_header(file);
    limits::check_pictures("the picture", header.size.w, header.size.h, 1, max_pixels);
    const std::size_t least_data = header.has_runs() ? 2 : header.stride() * (header.size.h - 1) + header.row_bytes();
    // Too short a file fails here, before the memory is taken.
    ByteReader(file, Endian::little).skip(header.pixels_start + least_data);
    Clip clip{.size = header.size, .palette = bmp::read_palette(header, file)};
    clip.decode = [header, bytes = std::make_shared<const Bytes>(std::move(file))](int) {
        return bmp::Decoder(header, *bytes).decode();
    };
    return clip;
}

}  // namespace celmill
