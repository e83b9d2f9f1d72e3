#include "celmill/device/packers.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/device/layout.h"

namespace celmill {
namespace {

std::size_t band_bytes(Size size) {
    return static_cast<std::size_t>(size.w) * divide_up(size.h, 8);
}

void pack_bands(const Bitmap& bitmap, std::uint8_t* out) {
    const int w = bitmap.size.w;
    for (int y = 0; y < bitmap.size.h; ++y) {
        std::uint8_t* __restrict band = out + static_cast<std::size_t>(y / 8) * w;
        const std::uint8_t* __restrict row = bitmap.row(y);
        const auto bit = static_cast<std::uint8_t>(1 << y % 8);
        for (int x = 0; x < w; ++x) band[x] |= row[x] != 0 ? bit : std::uint8_t{0};
    }
}

Bitmap unpack_bands(ByteView frame, Size size) {
    Bitmap bitmap(size);
    for (int y = 0; y < size.h; ++y) {
        const std::uint8_t* band = unsigned_data(frame) + static_cast<std::size_t>(y / 8) * size.w;
        std::uint8_t* row = bitmap.row(y);
        for (int x = 0; x < size.w; ++x) row[x] = band[x] >> y % 8 & 1;
    }
    return bitmap;
}

std::size_t pair_at(Size size, int x, int y) {
    return 2 * (static_cast<std::size_t>(y / 8) * size.w + x);
}

void pack_plus_mask(const Bitmap& indexes, std::span<const Rgba> colours, std::uint8_t* out) {
    for (int y = 0; y < indexes.size.h; ++y) {
        const auto bit = static_cast<std::uint8_t>(1 << y % 8);
        for (int x = 0; x < indexes.size.w; ++x) {
            const Rgba colour = colours[indexes.row(y)[x]];
            std::uint8_t* pair = out + pair_at(indexes.size, x, y);
            if (colour.r != 0) pair[0] |= bit;
            if (colour.a != 0) pair[1] |= bit;
        }
    }
}

Bitmap unpack_plus_mask(ByteView frame, Size size, std::span<const Rgba> /*colours*/) {
    Bitmap indexes(size);
    for (int y = 0; y < size.h; ++y) {
        for (int x = 0; x < size.w; ++x) {
            const std::uint8_t* pair = unsigned_data(frame) + pair_at(size, x, y);
            indexes.row(y)[x] = masked_index((pair[0] >> y % 8 & 1) != 0, (pair[1] >> y % 8 & 1) != 0);
        }
    }
    return indexes;
}

template <int Bits>
std::size_t row_bytes(Size size) {
    return static_cast<std::size_t>(divide_up(size.w * Bits, 8)) * size.h;
}

template <int Bits, Endian FirstPixel>
void pack_rows(const Bitmap& bitmap, std::uint8_t* out) {
    for (int y = 0; y < bitmap.size.h; ++y, out += divide_up(bitmap.size.w * Bits, 8)) {
        for (int x = 0; x < bitmap.size.w; ++x) {
            const int bit = x * Bits % 8;
            out[x * Bits / 8] |=
                static_cast<std::uint8_t>(bitmap.row(y)[x] << (FirstPixel == Endian::little ? bit : 8 - Bits - bit));
        }
    }
}

template <int Bits, Endian FirstPixel>
Bitmap unpack_rows(ByteView frame, Size size) {
    Bitmap bitmap(size);
    const std::uint8_t* in = unsigned_data(frame);
    for (int y = 0; y < size.h; ++y, in += divide_up(size.w * Bits, 8)) {
        for (int x = 0; x < size.w; ++x) {
            const int bit = x * Bits % 8;
            const int shift = FirstPixel == Endian::little ? bit : 8 - Bits - bit;
            bitmap.row(y)[x] = static_cast<std::uint8_t>(in[x * Bits / 8] >> shift & ((1 << Bits) - 1));
        }
    }
    return bitmap;
}

template <int Bits, Endian FirstPixel>
constexpr Packer row_packer{.frame_bytes = row_bytes<Bits>,
                            .top_level = (1 << Bits) - 1,
                            .pack_levels = pack_rows<Bits, FirstPixel>,
                            .unpack_levels = unpack_rows<Bits, FirstPixel>};

/// For 1, 2, 4 or 8 bits.
const Packer& rows_high_first(int bits) {
    return bits == 1   ? row_packer<1, Endian::big>
           : bits == 2 ? row_packer<2, Endian::big>
           : bits == 4 ? row_packer<4, Endian::big>
                       : row_packer<8, Endian::big>;
}

std::size_t rgb565_bytes(Size size) {
    return 2 * size.area();
}

template <Endian Order>
void pack_rgb565(ImageView frame, std::uint8_t* out) {
    constexpr int low = Order == Endian::little ? 0 : 1;
    for (int y = 0; y < frame.h(); ++y) {
        for (const Rgba pixel : frame.row(y)) {
            const int value = pixel.opaque() ? to_rgb565(pixel) : 0;
            out[low] = static_cast<std::uint8_t>(value);
            out[1 - low] = static_cast<std::uint8_t>(value >> 8);
            out += 2;
        }
    }
}

template <Endian Order>
Image unpack_rgb565(ByteView frame, Size size) {
    constexpr int low = Order == Endian::little ? 0 : 1;
    Image image = Image::unfilled(size);
    const std::uint8_t* in = unsigned_data(frame);
    for (Rgba& pixel : image.pixels()) {
        const int value = in[low] | in[1 - low] << 8;
        pixel = rgba((value >> 11) * 255 / 31, (value >> 5 & 63) * 255 / 63, (value & 31) * 255 / 31);
        in += 2;
    }
    return image;
}

/// LVGL wants each image to start on a word, and an odd address would fault a Cortex-M0+.
std::size_t in_whole_words(std::size_t bytes) {
    return divide_up<std::size_t>(bytes, 4) * 4;
}

template <const LvglFormat& Which>
std::size_t padded_bytes(Size size) {
    return in_whole_words(Which.image_bytes(size));
}

void put_bgra(std::span<const Rgba> colours, std::uint8_t* out) {
    for (const Rgba colour : colours) {
        if (colour.a != 0) std::ranges::copy(std::array{colour.b, colour.g, colour.r, colour.a}, out);
        out += 4;
    }
}

void pack_lvgl_indexes(const Bitmap& indexes, std::span<const Rgba> colours, std::uint8_t* out) {
    const LvglFormat& format = lvgl_indexed_format(colours);
    put_bgra(colours, out);
    rows_high_first(format.bits).pack_levels(indexes, out + format.palette_bytes());
}

Bitmap unpack_lvgl_indexes(ByteView frame, Size size, std::span<const Rgba> colours) {
    const LvglFormat& format = lvgl_indexed_format(colours);
    return rows_high_first(format.bits).unpack_levels(frame.substr(format.palette_bytes()), size);
}

constexpr std::array black_and_white{rgb(0x000000), rgb(0xFFFFFF)};

void pack_rgb565a8(ImageView frame, std::uint8_t* out) {
    std::uint8_t* alpha = out + 2 * frame.size().area();
    for (int y = 0; y < frame.h(); ++y) {
        for (const Rgba pixel : frame.row(y)) {
            const int value = pixel.a != 0 ? to_rgb565(pixel) : 0;
            *out++ = static_cast<std::uint8_t>(value);
            *out++ = static_cast<std::uint8_t>(value >> 8);
            *alpha++ = pixel.a;
        }
    }
}

Image unpack_rgb565a8(ByteView frame, Size size) {
    Image image = rgb565_little_endian.unpack_colours(frame, size);
    const std::uint8_t* alpha = unsigned_data(frame) + 2 * size.area();
    for (Rgba& pixel : image.pixels()) pixel.a = *alpha++;
    return image;
}

void pack_argb8888(ImageView frame, std::uint8_t* out) {
    for (int y = 0; y < frame.h(); ++y, out += lvgl_argb8888.stride(frame.w())) put_bgra(frame.row(y), out);
}

Image unpack_argb8888(ByteView frame, Size size) {
    Image image = Image::unfilled(size);
    const std::uint8_t* in = unsigned_data(frame);
    for (Rgba& pixel : image.pixels()) {
        pixel = rgba(in[2], in[1], in[0], in[3]);
        in += 4;
    }
    return image;
}

}  // namespace

const Packer bands{.frame_bytes = band_bytes, .pack_levels = pack_bands, .unpack_levels = unpack_bands};

const IndexPacker bands_plus_mask{
    .frame_bytes = [](Size size, std::span<const Rgba> /*colours*/) { return 2 * bands.frame_bytes(size); },
    .pack = pack_plus_mask,
    .unpack = unpack_plus_mask};

Bytes arduboy_header(const Sprite& sprite) {
    const Size size{sprite.size().w, divide_up(sprite.size().h, 8) * 8};
    if (size.w > 255 || size.h > 255 || sprite.frames.count() > 256) {
        throw Error(sprite.about(
            {.rule = Rule::too_big,
             .message = fmt::format("'{}' has {} of {}; the limit of Arduboy2's Sprites is 256 of 255x248", sprite.name,
                                    plural(sprite.frames.count(), "frame"), to_text(sprite.size())),
             .hint = "shrink it with --fit, split it, or use --layout ssd1306"}));
    }
    return {static_cast<char>(size.w), static_cast<char>(size.h)};
}

const Packer& rows_for_colours(std::size_t colours) {
    const int bits = bits_for_colours(colours);
    return bits == 2 ? row_packer<2, Endian::little> : rows_high_first(bits);
}

const Packer rows_1_bit_high_first = row_packer<1, Endian::big>;
const Packer rows_1_bit_low_first = row_packer<1, Endian::little>;
const Packer rows_4_bit_high_first = row_packer<4, Endian::big>;
const Packer rows_4_bit_low_first = row_packer<4, Endian::little>;

const IndexPacker index_rows{
    .frame_bytes = [](Size size,
                      std::span<const Rgba> colours) { return rows_for_colours(colours.size()).frame_bytes(size); },
    .pack = [](const Bitmap& indexes, std::span<const Rgba> colours,
               std::uint8_t* out) { rows_for_colours(colours.size()).pack_levels(indexes, out); },
    .unpack =
        [](ByteView frame, Size size, std::span<const Rgba> colours) {
            return rows_for_colours(colours.size()).unpack_levels(frame, size);
        }};

const Packer rgb565_little_endian{.frame_bytes = rgb565_bytes,
                                  .pack_colours = pack_rgb565<Endian::little>,
                                  .unpack_colours = unpack_rgb565<Endian::little>};
const Packer rgb565_big_endian{.frame_bytes = rgb565_bytes,
                               .pack_colours = pack_rgb565<Endian::big>,
                               .unpack_colours = unpack_rgb565<Endian::big>};

const Packer lvgl_1_bit{
    .frame_bytes = [](Size size) { return lvgl_i1.image_bytes(size); },
    .pack_levels = [](const Bitmap& bitmap, std::uint8_t* out) { pack_lvgl_indexes(bitmap, black_and_white, out); },
    .unpack_levels = [](ByteView frame, Size size) { return unpack_lvgl_indexes(frame, size, black_and_white); }};

const IndexPacker lvgl_index_rows{.frame_bytes =
                                      [](Size size, std::span<const Rgba> colours) {
                                          return in_whole_words(lvgl_indexed_format(colours).image_bytes(size));
                                      },
                                  .pack = pack_lvgl_indexes,
                                  .unpack = unpack_lvgl_indexes,
                                  .depth = ColourDepth::rgba8888};

const Packer lvgl_rgb565_rows{.frame_bytes = padded_bytes<lvgl_rgb565>,
                              .pack_colours = pack_rgb565<Endian::little>,
                              .unpack_colours = unpack_rgb565<Endian::little>};

const Packer lvgl_rgb565a8_planes{.frame_bytes = padded_bytes<lvgl_rgb565a8>,
                                  .pack_colours = pack_rgb565a8,
                                  .unpack_colours = unpack_rgb565a8,
                                  .depth = ColourDepth::rgba8888};

const Packer lvgl_argb8888_rows{.frame_bytes = padded_bytes<lvgl_argb8888>,
                                .pack_colours = pack_argb8888,
                                .unpack_colours = unpack_argb8888,
                                .depth = ColourDepth::rgba8888};

}  // namespace celmill
