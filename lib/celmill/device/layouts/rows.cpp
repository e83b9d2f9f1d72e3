#include "celmill/device/indexed_data.h"
#include "celmill/device/layouts/packers.h"

namespace celmill {
namespace {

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

const Packer& packer_for(std::span<const Rgba> colours) {
    const int bits = bits_for_colours(colours.size());
    return bits == 2 ? row_packer<2, Endian::little> : rows_high_first(bits);
}

}  // namespace

const Packer& rows_high_first(int bits) {
    return bits == 1   ? row_packer<1, Endian::big>
           : bits == 2 ? row_packer<2, Endian::big>
           : bits == 4 ? row_packer<4, Endian::big>
                       : row_packer<8, Endian::big>;
}

const Packer rows_1_bit_high_first = row_packer<1, Endian::big>;
const Packer rows_1_bit_low_first = row_packer<1, Endian::little>;
const Packer rows_4_bit_high_first = row_packer<4, Endian::big>;
const Packer rows_4_bit_low_first = row_packer<4, Endian::little>;

const IndexPacker index_rows{
    .frame_bytes = [](Size size, std::span<const Rgba> colours) { return packer_for(colours).frame_bytes(size); },
    .pack = [](const Bitmap& indexes, std::span<const Rgba> colours,
               std::uint8_t* out) { packer_for(colours).pack_levels(indexes, out); },
    .unpack = [](ByteView frame, Size size,
                 std::span<const Rgba> colours) { return packer_for(colours).unpack_levels(frame, size); }};

}  // namespace celmill
