#include "celmill/device/layouts/packers.h"

namespace celmill {
namespace {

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

}  // namespace

const Packer rgb565_little_endian{.frame_bytes = rgb565_bytes,
                                  .pack_colours = pack_rgb565<Endian::little>,
                                  .unpack_colours = unpack_rgb565<Endian::little>};
const Packer rgb565_big_endian{.frame_bytes = rgb565_bytes,
                               .pack_colours = pack_rgb565<Endian::big>,
                               .unpack_colours = unpack_rgb565<Endian::big>};

}  // namespace celmill
