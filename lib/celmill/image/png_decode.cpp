#include <fmt/core.h>

#include "celmill/base/limits.h"
#include "celmill/image/deflate.h"
#include "celmill/image/png.h"
#include "celmill/image/png_pixels.h"

namespace celmill {
namespace {

using png::Colour;

/// One fcTL chunk and the pixel data after it.
struct Patch {
    Rect area;
    Delay delay;
    Canvas::Disposal disposal = Canvas::Disposal::keep;
    Canvas::Blend blend = Canvas::Blend::replace;
    Bytes packed;
};

struct Chunks {
    png::Header header;
    Bytes packed;
    bool animated = false;
    std::uint32_t stated_frames = 0;
    int plays = 0;
    std::vector<Patch> patches;
};

bool is_valid_format(Colour colour, int depth) {
    if (!std::has_single_bit(static_cast<unsigned>(depth)) || depth > 16) return false;
    switch (colour) {
        case Colour::grey: return true;
        case Colour::indexed: return depth <= 8;
        case Colour::rgb:
        case Colour::grey_alpha:
        case Colour::rgba: return depth >= 8;
    }
    return false;
}

png::Header read_header(ByteReader fields, std::int64_t max_pixels) {
    const std::uint32_t w = fields.u32();
    const std::uint32_t h = fields.u32();
    limits::check_pictures("the picture", w, h, 1, max_pixels);
    png::Header header{.size = {static_cast<int>(w), static_cast<int>(h)}};
    header.depth = fields.u8();
    header.colour = static_cast<Colour>(fields.u8());
    const int methods = fields.u16();
    const int interlace = fields.u8();
    if (!is_valid_format(header.colour, header.depth) || methods != 0 || interlace > 1) {
        fail_damaged("the file is corrupt: its header names a pixel format that PNG does not have");
    }
    header.interlaced = interlace == 1;
    return header;
}

Patch read_frame_control(ByteReader fields, Size canvas) {
    fields.skip(4);
    const std::int64_t w = fields.u32();
    const std::int64_t h = fields.u32();
    const std::int64_t x = fields.u32();
    const std::int64_t y = fields.u32();
    const int num = fields.u16();
    const int den = fields.u16();
    const int disposal = fields.u8();
    const int blend = fields.u8();
    if (w == 0 || h == 0 || x + w > canvas.w || y + h > canvas.h || disposal > 2 || blend > 1) {
        fail_damaged("the file is corrupt: an APNG frame lies outside the picture, or has an unknown way of drawing");
    }
    return {.area = {static_cast<int>(x), static_cast<int>(y), static_cast<int>(w), static_cast<int>(h)},
            .delay = as_browsers_play({num, den == 0 ? 100 : den}),
            .disposal = static_cast<Canvas::Disposal>(disposal),
            .blend = static_cast<Canvas::Blend>(blend)};
}

void read_chunk(ByteView type, ByteView data, Chunks& chunks, std::int64_t max_pixels) {
    ByteReader fields(data, Endian::big);
    png::Header& header = chunks.header;
    if ((type == "IHDR") != (header.size.w == 0))
        fail_damaged("the file is corrupt: it does not start with one IHDR chunk");
    if (type == "IHDR") {
        header = read_header(fields, max_pixels);
    } else if (type == "PLTE") {
        if (data.size() % 3 != 0 || data.size() / 3 > 256)
            fail_damaged("the file is corrupt: its palette has a wrong length");
        if (header.colour == Colour::indexed) header.palette = data;
    } else if (type == "tRNS") {
        // Like libpng, pass over one that does not suit the pixel format.
        const bool suits = header.colour == Colour::indexed || (header.colour == Colour::grey && data.size() == 2) ||
                           (header.colour == Colour::rgb && data.size() == 6);
        if (suits) header.transparency = data.substr(0, 256);
    } else if (type == "IDAT") {
        chunks.packed.append(data);
        if (!chunks.patches.empty()) chunks.patches.back().packed.append(data);
    } else if (type == "acTL" && chunks.packed.empty()) {
        chunks.animated = true;
        chunks.stated_frames = fields.u32();
        chunks.plays = static_cast<int>(std::min<std::uint32_t>(fields.u32(), INT32_MAX));
        limits::check_pictures("the animation", header.size.w, header.size.h, chunks.stated_frames, max_pixels);
    } else if (type == "fcTL" && chunks.animated) {
        chunks.patches.push_back(read_frame_control(fields, header.size));
    } else if (type == "fdAT" && !chunks.patches.empty()) {
        fields.skip(4);
        chunks.patches.back().packed.append(fields.rest());
    } else if (type[0] >= 'A' && type[0] <= 'Z') {
        fail_damaged(fmt::format("the file needs the chunk '{}', which is not part of PNG", type));
    }
}

bool affects_pixels(ByteView type) {
    return (type[0] >= 'A' && type[0] <= 'Z') || type == "tRNS" || type == "acTL" || type == "fcTL" || type == "fdAT";
}

Chunks read_chunks(ByteView file, std::int64_t max_pixels) {
    ByteReader reader(file, Endian::big);
    if (reader.take(png::signature.size()) != png::signature) {
        fail_damaged("the file is corrupt: its PNG signature was changed, as happens in a transfer as text");
    }
    Chunks chunks;
    while (true) {
        const std::size_t length = reader.u32();
        const ByteView checked = reader.take(length + 4);
        const std::uint32_t checksum = reader.u32();
        const ByteView type = checked.substr(0, 4);
        if (type == "CgBI")
            fail_damaged("the file is in Apple's CgBI variant of PNG, which Xcode makes for its bundles");
        if (!affects_pixels(type)) continue;
        if (checksum != crc32(checked))
            fail_damaged(fmt::format("the file is corrupt: its {} chunk fails its checksum", type));
        if (type == "IEND") break;
        read_chunk(type, checked.substr(4), chunks, max_pixels);
    }
    if (chunks.packed.empty()) fail_damaged("the file is corrupt: it has no pixel data");
    if (chunks.header.colour == Colour::indexed && chunks.header.palette.empty()) {
        fail_damaged("the file is corrupt: it has indexed pixels but no palette");
    }
    return chunks;
}

}  // namespace

Clip decode_png(ByteView file, std::int64_t max_pixels) {
    const Chunks chunks = read_chunks(file, max_pixels);
    Clip clip{.plays = chunks.plays};
    if (chunks.patches.size() != chunks.stated_frames) {
        fail_damaged(
            fmt::format("the APNG states {} frames but holds {}", chunks.stated_frames, chunks.patches.size()));
    }
    if (chunks.patches.empty()) {
        clip.frames.push_back(png::decode_pixels(chunks.header, chunks.packed));
        return clip;
    }
    Canvas canvas(chunks.header.size);
    for (const Patch& patch : chunks.patches) {
        png::Header header = chunks.header;
        header.size = patch.area.size();
        clip.frames.push_back(
            canvas.show(png::decode_pixels(header, patch.packed), patch.area.origin(), patch.blend, patch.disposal));
        clip.delays.push_back(patch.delay);
    }
    return clip;
}

}  // namespace celmill
