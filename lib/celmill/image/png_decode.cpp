#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/image/clip.h"
#include "celmill/image/compression.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"
#include "celmill/image/readers.h"

namespace celmill {
namespace {

using png::Colour;

constexpr std::size_t vector_slack = 16;

/// Empty unless the file is indexed.
std::vector<Rgba> palette_colours(const png::Header& header) {
    std::vector<Rgba> colours;
    for (std::size_t i = 0; i < header.palette.size() / 3; ++i) {
        const std::uint8_t* entry = unsigned_data(header.palette) + 3 * i;
        const int alpha = i < header.transparency.size() ? unsigned_data(header.transparency)[i] : 255;
        colours.push_back(rgba(entry[0], entry[1], entry[2], alpha));
    }
    clear_hidden_colour(colours);
    return colours;
}

/// The length of the filtered rows, which is what the zlib stream holds.
std::size_t filtered_bytes(const png::Header& header) {
    const auto pass_bytes = [&](int w, int h) { return w > 0 ? (header.row_bytes(w) + 1) * h : 0; };
    if (!header.interlaced) return pass_bytes(header.size.w, header.size.h);
    // Each Adam7 pass: its first pixel, and the steps to the next.
    constexpr std::array<Rect, 7> passes{
        {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};
    std::size_t total = 0;
    for (const Rect pass : passes) {
        total += pass_bytes(divide_up(header.size.w - pass.x, pass.w), divide_up(header.size.h - pass.y, pass.h));
    }
    return total;
}

/// Turns unfiltered rows into pixels.
class RowExpander {
public:
    explicit RowExpander(const png::Header& header) : header_(header) {
        const std::uint8_t* alphas = unsigned_data(header.transparency);
        if (header.colour == Colour::indexed) {
            colours_.fill(rgb(0));
            std::ranges::copy(palette_colours(header), colours_.begin());
        } else if (header.colour == Colour::grey && !is_plain_grey()) {
            const int top = (1 << header.depth) - 1;
            for (int i = 0; i <= top; ++i) colours_[i] = rgb(0x010101 * (i * 255 / top));
            if (!header.transparency.empty()) colours_[alphas[1] & top] = {};
        } else if (header.colour == Colour::rgb && !header.transparency.empty()) {
            key_ = rgba(alphas[1], alphas[3], alphas[5]);
        }
    }

    void expand(const std::uint8_t* __restrict in, std::span<Rgba> out) const {
        switch (header_.colour) {
            case Colour::rgba:
                for (std::size_t x = 0; x < out.size(); ++x) {
                    std::uint32_t bits = 0;
                    std::memcpy(&bits, in + 4 * x, 4);
                    store(out[x], visible_bits(bits));
                }
                return;
            case Colour::grey_alpha:
                for (std::size_t x = 0; x < out.size(); ++x) out[x] = {in[2 * x], in[2 * x], in[2 * x], in[2 * x + 1]};
                return clear_hidden_colour(out);
            case Colour::rgb:
                for (std::size_t x = 0; x < out.size(); ++x) out[x] = {in[3 * x], in[3 * x + 1], in[3 * x + 2], 255};
                if (key_.a != 0) std::ranges::replace(out, key_, Rgba{});
                return;
            default:
                if (!is_plain_grey()) return look_up(in, out);
                for (std::size_t x = 0; x < out.size(); ++x)
                    store(out[x], in[x] * rgba(1, 1, 1, 0).bits() | rgb(0).bits());
        }
    }

private:
    bool is_plain_grey() const {
        return header_.colour == Colour::grey && header_.depth == 8 && header_.transparency.empty();
    }

    void look_up(const std::uint8_t* in, std::span<Rgba> out) const {
        const std::size_t depth = header_.depth;
        if (depth == 8) {
            for (std::size_t x = 0; x < out.size(); ++x) out[x] = colours_[in[x]];
            return;
        }
        for (std::size_t x = 0, bit = 0; x < out.size(); ++x, bit += depth) {
            out[x] = colours_[in[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1)];
        }
    }

    const png::Header& header_;
    std::array<Rgba, 256> colours_{};
    Rgba key_{};
};

Image decode_with_stb(png::Header header, ByteView packed) {
    {
        Bytes verified(filtered_bytes(header), '\0');
        inflate(packed, {unsigned_data(verified), verified.size()});
    }
    // stb_image leaves colours past a short palette unset, so the palette is padded with black.
    if (!header.palette.empty()) header.palette.resize(std::size_t{3} * 256);
    return stb::decode(png::still_file(header, packed));
}

/// Decodes one zlib stream of filtered rows. stb_image reads interlaced and 16-bit files, once their checksum is
/// verified.
Image decode_pixels(const png::Header& header, ByteView packed) {
    if (header.interlaced || header.depth > 8) return decode_with_stb(header, packed);

    // The filtered rows are inflated into the end of the image's own memory. They start far enough in that each row
    // of pixels ends before the row that it is made from, which the next one needs for unfiltering.
    const std::size_t total = filtered_bytes(header);
    const std::size_t length = header.row_bytes(header.size.w);
    const std::size_t pitch = header.size.w * sizeof(Rgba);
    const std::size_t start = pitch + (pitch - std::min(pitch, length + 1)) * (header.size.h - 1);
    Image image = Image::unfilled({header.size.w, static_cast<int>((start + total + vector_slack) / pitch + 1)});
    std::uint8_t* const filtered = reinterpret_cast<std::uint8_t*>(image.pixels().data()) + start;
    std::fill_n(filtered - length, length, 0);
    std::fill_n(filtered + total, vector_slack, 0);
    inflate(packed, {filtered, total});

    const RowExpander expander(header);
    const int step = divide_up(header.bits_per_pixel(), 8);
    std::uint8_t* row = filtered + 1;
    for (int y = 0, unfiltered = 0; y < header.size.h; ++y, row += length + 1) {
        if (y == unfiltered) unfiltered += png::unfilter(row, length, step, header.size.h - y);
        expander.expand(row, image.row(y));
    }
    image.keep_rows(header.size.h);
    return image;
}

/// The data of the chunks that together hold one zlib stream.
using DataRanges = std::vector<FileRange>;

/// One fcTL chunk and the pixel data after it.
struct StoredFrame {
    Patch patch;
    Delay delay;
    DataRanges packed;
};

struct Chunks {
    png::Header header;
    DataRanges packed;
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
        header.palette = data;
    } else if (type == "tRNS") {
        // Like libpng, pass over one that does not suit the pixel format.
        const bool suits = header.colour == Colour::indexed || (header.colour == Colour::grey && data.size() == 2) ||
                           (header.colour == Colour::rgb && data.size() == 6);
        if (suits) header.transparency = data.substr(0, 256);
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
    if (chunks.header.colour == Colour::indexed && chunks.header.palette.empty()) {
        fail_damaged("the file is corrupt: it has indexed pixels but no palette");
    }
    if (chunks.frames.size() != chunks.stated_frames)
        fail_damaged(fmt::format("the APNG states {} frames but holds {}", chunks.stated_frames, chunks.frames.size()));
    return chunks;
}

std::int64_t size_of(const DataRanges& ranges) {
    std::int64_t size = 0;
    for (const FileRange range : ranges) size += range.size;
    return size;
}

struct OpenedPng {
    FileBytes file;
    Chunks chunks;

    png::Header header_of(Size size) const {
        png::Header header = chunks.header;
        header.size = size;
        return header;
    }

    void check_length(Size size, const DataRanges& ranges) const {
        check_inflatable(size_of(ranges), filtered_bytes(header_of(size)));
    }

    Image decode(Size size, const DataRanges& ranges) const {
        FileReader reader(file);
        if (ranges.size() == 1) return decode_pixels(header_of(size), reader.take(ranges[0]));
        Bytes packed;
        packed.reserve(size_of(ranges));
        for (const FileRange range : ranges) packed += reader.take(range);
        return decode_pixels(header_of(size), packed);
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
    clip.palette = palette_colours(chunks.header);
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
