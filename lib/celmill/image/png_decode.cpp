#include <memory>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/image/compose.h"
#include "celmill/image/deflate.h"
#include "celmill/image/png.h"
#include "celmill/image/png_pixels.h"

namespace celmill {
namespace {

using png::Colour;

/// The data of the chunks that together hold one zlib stream.
using Pieces = std::vector<FileRange>;

/// One fcTL chunk and the pixel data after it.
struct StoredFrame {
    Patch patch;
    Delay delay;
    Pieces packed;
};

struct Chunks {
    png::Header header;  ///< without the two chunks below
    Bytes palette;
    Bytes transparency;
    Pieces packed;
    std::uint32_t stated_frames = 0;  ///< 0 for a still
    Bytes early_frame_control;        ///< an fcTL chunk that counts only if an acTL follows
    int plays = 0;
    std::vector<StoredFrame> frames;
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

StoredFrame read_frame_control(ByteReader fields, Size canvas) {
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
    const Rect area{static_cast<int>(x), static_cast<int>(y), static_cast<int>(w), static_cast<int>(h)};
    return {.patch = {area, static_cast<Patch::Blend>(blend), static_cast<Patch::Disposal>(disposal)},
            .delay = as_browsers_play({num, den == 0 ? 100 : den})};
}

/// One that states no frames leaves the picture a still.
void read_animation_control(ByteReader fields, Chunks& chunks, std::int64_t max_pixels) {
    const Size size = chunks.header.size;
    chunks.stated_frames = fields.u32();
    chunks.plays = static_cast<int>(std::min<std::uint32_t>(fields.u32(), INT32_MAX));
    limits::check_pictures("the animation", size.w, size.h, chunks.stated_frames, max_pixels);
    if (chunks.stated_frames > 0 && chunks.frames.empty() && !chunks.early_frame_control.empty())
        chunks.frames.push_back(read_frame_control({chunks.early_frame_control, Endian::big}, size));
}

/// `offset` is that of `data` in the file.
void read_chunk(ByteView type, ByteView data, std::int64_t offset, Chunks& chunks, std::int64_t max_pixels) {
    ByteReader fields(data, Endian::big);
    png::Header& header = chunks.header;
    if ((type == "IHDR") != (header.size.w == 0))
        fail_damaged("the file is corrupt: it does not start with one IHDR chunk");
    if (type == "IHDR") {
        header = read_header(fields, max_pixels);
    } else if (type == "PLTE") {
        if (header.colour != Colour::indexed) return;
        if (data.size() % 3 != 0 || data.size() / 3 > 256)
            fail_damaged("the file is corrupt: its palette has a wrong length");
        chunks.palette = data;
    } else if (type == "tRNS") {
        // Like libpng, pass over one that does not suit the pixel format.
        const bool suits = header.colour == Colour::indexed || (header.colour == Colour::grey && data.size() == 2) ||
                           (header.colour == Colour::rgb && data.size() == 6);
        if (suits) chunks.transparency = data.substr(0, 256);
    } else if (type == "IDAT") {
        if (!data.empty()) chunks.packed.push_back({offset, std::ssize(data)});
        if (!chunks.frames.empty()) chunks.frames.back().packed.push_back({offset, std::ssize(data)});
    } else if (type == "acTL" && chunks.packed.empty()) {
        read_animation_control(fields, chunks, max_pixels);
    } else if (type == "fcTL" && chunks.stated_frames == 0) {
        chunks.early_frame_control = data;
    } else if (type == "fcTL") {
        chunks.frames.push_back(read_frame_control(fields, header.size));
    } else if (type == "fdAT" && !chunks.frames.empty()) {
        fields.skip(4);
        chunks.frames.back().packed.push_back({offset + 4, std::ssize(fields.rest())});
    } else if (type[0] >= 'A' && type[0] <= 'Z') {
        fail_damaged(fmt::format("the file needs the chunk '{}', which is not part of PNG", type));
    }
}

bool affects_pixels(ByteView type) {
    return (type[0] >= 'A' && type[0] <= 'Z') || type == "tRNS" || type == "acTL" || type == "fcTL" || type == "fdAT";
}

Chunks read_chunks(const FileBytes& file, std::int64_t max_pixels) {
    FileReader reader(file);
    if (reader.take(std::ssize(png::signature)) != png::signature) {
        fail_damaged("the file is corrupt: its PNG signature was changed, as happens in a transfer as text");
    }
    Chunks chunks;
    // Some writers leave out IEND. Pixel data that is cut short is noticed when it is inflated.
    while (reader.left() > 0 || chunks.packed.empty()) {
        ByteReader start(reader.take(8), Endian::big);
        const std::int64_t length = start.u32();
        const Bytes type(start.rest());
        const std::int64_t offset = reader.skip(length + 4).offset;
        if (type == "CgBI")
            fail_damaged("the file is in Apple's CgBI variant of PNG, which Xcode makes for its bundles");
        if (!affects_pixels(type)) continue;
        ByteReader chunk(reader.take({offset - 4, length + 8}), Endian::big);
        const ByteView checked = chunk.take(length + 4);
        if (chunk.u32() != crc32(checked))
            fail_damaged(fmt::format("the file is corrupt: its {} chunk fails its checksum", type));
        if (type == "IEND") break;
        read_chunk(type, checked.substr(4), offset, chunks, max_pixels);
    }
    if (chunks.packed.empty()) fail_damaged("the file is corrupt: it has no pixel data");
    if (chunks.header.colour == Colour::indexed && chunks.palette.empty()) {
        fail_damaged("the file is corrupt: it has indexed pixels but no palette");
    }
    if (chunks.frames.size() != chunks.stated_frames)
        fail_damaged(fmt::format("the APNG states {} frames but holds {}", chunks.stated_frames, chunks.frames.size()));
    return chunks;
}

std::int64_t size_of(const Pieces& pieces) {
    std::int64_t size = 0;
    for (const FileRange piece : pieces) size += piece.size;
    return size;
}

struct OpenedPng {
    FileBytes file;
    Chunks chunks;

    png::Header header_of(Size size) const {
        png::Header header = chunks.header;
        header.size = size;
        header.palette = chunks.palette;
        header.transparency = chunks.transparency;
        return header;
    }

    void check_length(Size size, const Pieces& pieces) const {
        check_inflatable(size_of(pieces), png::filtered_bytes(header_of(size)));
    }

    Image decode(Size size, const Pieces& pieces) const {
        FileReader reader(file);
        if (pieces.size() == 1) return png::decode_pixels(header_of(size), reader.take(pieces[0]));
        Bytes packed;
        packed.reserve(size_of(pieces));
        for (const FileRange piece : pieces) packed += reader.take(piece);
        return png::decode_pixels(header_of(size), packed);
    }
};

}  // namespace

bool is_png(ByteView start) {
    return start.starts_with(png::signature.substr(0, 4));
}

Size png_size(ByteView start) {
    ByteReader reader(start, Endian::big);
    reader.skip(png::signature.size() + 4);
    if (reader.take(4) != "IHDR") fail_damaged("the file is corrupt: it does not start with one IHDR chunk");
    return read_header(reader, INT64_MAX).size;
}

Clip open_png(FileBytes file, std::int64_t max_pixels) {
    Chunks read = read_chunks(file, max_pixels);
    const auto opened = std::make_shared<const OpenedPng>(OpenedPng{std::move(file), std::move(read)});
    const Chunks& chunks = opened->chunks;
    Clip clip{.size = chunks.header.size, .plays = chunks.plays};
    clip.palette = png::palette_colours(opened->header_of(clip.size));
    if (chunks.frames.empty()) {
        opened->check_length(clip.size, chunks.packed);
        clip.decode = [opened](int) { return opened->decode(opened->chunks.header.size, opened->chunks.packed); };
        return clip;
    }
    std::vector<Patch> patches;
    for (const StoredFrame& frame : chunks.frames) {
        opened->check_length(frame.patch.area.size(), frame.packed);
        patches.push_back(frame.patch);
        clip.delays.push_back(frame.delay);
    }
    clip.count = count_of(patches);
    clip.decode = compose(clip.size, std::move(patches), [opened](int index) {
        const StoredFrame& frame = opened->chunks.frames[index];
        return opened->decode(frame.patch.area.size(), frame.packed);
    });
    return clip;
}

}  // namespace celmill
