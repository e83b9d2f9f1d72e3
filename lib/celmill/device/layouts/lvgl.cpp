#include <algorithm>

#include "celmill/device/layouts/packers.h"
#include "celmill/device/lvgl_format.h"

namespace celmill {
namespace {

/// LVGL wants each image to start on a word, and an odd address would fault a Cortex-M0+.
std::size_t in_whole_words(std::size_t bytes) {
    return (bytes + 3) / 4 * 4;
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

const Packer lvgl_rgb565_rows{
    .frame_bytes = padded_bytes<lvgl_rgb565>,
    .pack_colours = [](ImageView frame, std::uint8_t* out) { rgb565_little_endian.pack_colours(frame, out); },
    .unpack_colours = [](ByteView frame, Size size) { return rgb565_little_endian.unpack_colours(frame, size); }};

const Packer lvgl_rgb565a8_planes{.frame_bytes = padded_bytes<lvgl_rgb565a8>,
                                  .pack_colours = pack_rgb565a8,
                                  .unpack_colours = unpack_rgb565a8,
                                  .depth = ColourDepth::rgba8888};

const Packer lvgl_argb8888_rows{.frame_bytes = padded_bytes<lvgl_argb8888>,
                                .pack_colours = pack_argb8888,
                                .unpack_colours = unpack_argb8888,
                                .depth = ColourDepth::rgba8888};

}  // namespace celmill
