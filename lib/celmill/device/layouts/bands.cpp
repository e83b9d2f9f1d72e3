#include "celmill/device/layouts/packers.h"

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

}  // namespace

const Packer bands{.frame_bytes = band_bytes, .pack_levels = pack_bands, .unpack_levels = unpack_bands};

Bitmap unpack_bands(ByteView frame, Size size) {
    Bitmap bitmap(size);
    for (int y = 0; y < size.h; ++y) {
        const std::uint8_t* band = unsigned_data(frame) + static_cast<std::size_t>(y / 8) * size.w;
        std::uint8_t* row = bitmap.row(y);
        for (int x = 0; x < size.w; ++x) row[x] = band[x] >> y % 8 & 1;
    }
    return bitmap;
}

}  // namespace celmill
