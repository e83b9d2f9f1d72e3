#include "celmill/image/png_format.h"

#include "celmill/image/deflate.h"

namespace celmill::png {

int Header::bits_per_pixel() const {
    switch (colour) {
        case Colour::grey_alpha: return 2 * depth;
        case Colour::rgb: return 3 * depth;
        case Colour::rgba: return 4 * depth;
        default: return depth;
    }
}

void append_chunk(Bytes& file, ByteView type, ByteView data) {
    append_integer(file, data.size(), 4, Endian::big);
    const std::size_t start = file.size();
    file.append(type).append(data);
    append_integer(file, crc32(ByteView(file).substr(start)), 4, Endian::big);
}

Bytes start_file(const Header& header) {
    Bytes fields;
    append_integer(fields, header.size.w, 4, Endian::big);
    append_integer(fields, header.size.h, 4, Endian::big);
    fields +=
        {static_cast<char>(header.depth), static_cast<char>(header.colour), 0, 0, static_cast<char>(header.interlaced)};
    Bytes file(signature);
    append_chunk(file, "IHDR", fields);
    if (!header.palette.empty()) append_chunk(file, "PLTE", header.palette);
    if (!header.transparency.empty()) append_chunk(file, "tRNS", header.transparency);
    return file;
}

Bytes still_file(const Header& header, ByteView packed) {
    Bytes file = start_file(header);
    file.reserve(file.size() + packed.size() + 24);
    append_chunk(file, "IDAT", packed);
    append_chunk(file, "IEND", {});
    return file;
}

}  // namespace celmill::png
