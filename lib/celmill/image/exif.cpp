#include "celmill/image/exif.h"

#include <algorithm>
#include <initializer_list>

#include "celmill/base/diagnostic.h"

namespace celmill {
namespace {

/// The TIFF structure in the first Exif segment; empty if there is none before the pixels.
ByteView find_exif(ByteView jpeg) {
    constexpr int first_restart = 0xD0;
    constexpr int start_of_scan = 0xDA;
    constexpr int exif_segment = 0xE1;
    constexpr ByteView mark("Exif\0", 5);
    ByteReader reader(jpeg, Endian::big);
    while (true) {
        reader.skip(reader.rest().find('\xFF'));
        reader.skip(reader.rest().find_first_not_of('\xFF'));
        const int marker = reader.u8();
        if (marker == start_of_scan) return {};
        const bool has_no_length = marker <= 1 || (marker >= first_restart && marker < start_of_scan);
        if (has_no_length) continue;
        const ByteView segment = reader.take(reader.u16() - std::size_t{2});
        if (marker == exif_segment && segment.size() > mark.size() && segment.starts_with(mark))
            return segment.substr(mark.size() + 1);
    }
}

/// 1 is upright. Only the first directory counts: the second is the thumbnail's.
std::uint32_t orientation_in(ByteView tiff) {
    constexpr int orientation_tag = 0x0112;
    constexpr int long_type = 4;
    const Endian endian = tiff.starts_with("II") ? Endian::little : Endian::big;
    ByteReader header(tiff, endian);
    header.skip(4);
    ByteReader directory(tiff, endian);
    directory.skip(header.u32());
    for (int left = directory.u16(); left > 0; --left) {
        ByteReader entry(directory.take(12), endian);
        if (entry.u16() != orientation_tag) continue;
        const int type = entry.u16();
        entry.skip(4);
        return type == long_type ? entry.u32() : entry.u16();
    }
    return 1;
}

}  // namespace

Orientation exif_orientation(ByteView jpeg) {
    std::uint32_t orientation = 1;
    succeeds([&] {
        if (const ByteView tiff = find_exif(jpeg); !tiff.empty()) orientation = orientation_in(tiff);
    });
    const auto is_one_of = [&](std::initializer_list<std::uint32_t> values) {
        return std::ranges::count(values, orientation) > 0;
    };
    return {.flip_x = is_one_of({2, 3, 5, 6}), .flip_y = is_one_of({3, 4, 6, 7}), .turn_left = is_one_of({5, 6, 7, 8})};
}

}  // namespace celmill
