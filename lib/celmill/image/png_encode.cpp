#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "celmill/image/deflate.h"
#include "celmill/image/palette.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"

namespace celmill {
namespace {

using png::Colour;

// Higher levels take much longer, and save a few percent.
constexpr int indexed_level = 2;
constexpr int truecolour_level = 1;

template <int depth>
void pack_indexes(const std::uint8_t* __restrict indexes, std::uint8_t* __restrict out, std::size_t bytes) {
    constexpr int per_byte = 8 / depth;
    for (std::size_t i = 0; i < bytes; ++i) {
        unsigned byte = 0;
        for (int k = 0; k < per_byte; ++k) byte = byte << depth | indexes[i * per_byte + k];
        out[i] = static_cast<std::uint8_t>(byte);
    }
}

/// Empty if the image has more than 256 colours.
std::optional<Bytes> encode_indexed(ImageView image) {
    // Rows are padded to whole bytes at every depth.
    const std::size_t stride = divide_up(image.w(), 8) * std::size_t{8};
    std::vector<std::uint8_t> indexes;
    indexes.reserve(stride * image.h());
    Palette palette;
    for (int y = 0; y < image.h(); ++y) {
        indexes.resize(stride * (y + 1));
        if (!palette.index_row(image.row(y), &indexes[stride * y])) return std::nullopt;
    }

    Bytes colours;
    Bytes alphas;
    for (const Rgba colour : palette.colours()) {
        colours += {static_cast<char>(colour.r), static_cast<char>(colour.g), static_cast<char>(colour.b)};
        alphas += static_cast<char>(colour.a);
    }
    alphas.erase(alphas.find_last_not_of('\xFF') + 1);
    const std::size_t count = palette.colours().size();
    const int depth_power = count <= 2 ? 0 : count <= 4 ? 1 : count <= 16 ? 2 : 3;
    const png::Header header{.size = image.size(),
                             .depth = 1 << depth_power,
                             .colour = Colour::indexed,
                             .palette = colours,
                             .transparency = alphas};

    constexpr std::array pack{pack_indexes<1>, pack_indexes<2>, pack_indexes<4>, pack_indexes<8>};
    const std::size_t length = header.row_bytes(image.w());
    std::vector<std::uint8_t> rows((length + 1) * image.h());
    for (int y = 0; y < image.h(); ++y) pack[depth_power](&indexes[stride * y], &rows[(length + 1) * y + 1], length);
    return png::still_file(header, deflate(rows, indexed_level));
}

bool is_opaque(ImageView image) {
    for (int y = 0; y < image.h(); ++y) {
        if (std::ranges::any_of(image.row(y), [](Rgba pixel) { return pixel.a != 255; })) return false;
    }
    return true;
}

/// Writes `row - predicted` to `out`, and returns the usual estimate of how badly that compresses.
unsigned subtract(const std::uint8_t* row, const std::uint8_t* predicted, std::uint8_t* __restrict out,
                  std::size_t length) {
    unsigned cost = 0;
    for (std::size_t i = 0; i < length; ++i) {
        out[i] = static_cast<std::uint8_t>(row[i] - predicted[i]);
        cost += std::min(out[i], static_cast<std::uint8_t>(-out[i]));
    }
    return cost;
}

/// The compressed rows of an RGB or RGBA image. Each takes the better of the two filters that are quick to undo.
Bytes pack_truecolour(ImageView image, std::size_t channels) {
    const std::size_t length = image.w() * channels;
    const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>((length + 1) * image.h());
    // Both have one pixel of zeros before them, which is what lies to the left of a row.
    std::vector<std::uint8_t> current(channels + length);
    std::vector<std::uint8_t> above(channels + length);
    std::vector<std::uint8_t> other(length);
    for (int y = 0; y < image.h(); ++y, current.swap(above)) {
        std::uint8_t* const samples = &current[channels];
        if (channels == 4) {
            std::memcpy(samples, image.row(y).data(), length);
        } else {
            for (int x = 0; x < image.w(); ++x) std::memcpy(samples + x * channels, &image.row(y)[x], 3);
        }
        std::uint8_t* const out = &rows[(length + 1) * y];
        const unsigned up_cost = subtract(samples, &above[channels], out + 1, length);
        const bool use_sub = subtract(samples, current.data(), other.data(), length) < up_cost;
        out[0] = static_cast<std::uint8_t>(use_sub ? png::Filter::sub : png::Filter::up);
        if (use_sub) std::ranges::copy(other, out + 1);
    }
    return deflate({rows.get(), (length + 1) * image.h()}, truecolour_level);
}

Bytes big_endian(std::initializer_list<std::int64_t> values, int width) {
    Bytes bytes;
    for (const std::int64_t value : values) append_integer(bytes, value, width, Endian::big);
    return bytes;
}

}  // namespace

Bytes encode_png(ImageView image) {
    if (std::optional<Bytes> indexed = encode_indexed(image)) return std::move(*indexed);
    const bool opaque = is_opaque(image);
    return png::still_file({.size = image.size(), .colour = opaque ? Colour::rgb : Colour::rgba},
                           pack_truecolour(image, opaque ? 3 : 4));
}

Bytes encode_apng(std::span<const Shown> frames, int plays) {
    const Size size = frames.front().image.size();
    Bytes file = png::start_file({.size = size});
    png::append_chunk(file, "acTL", big_endian({std::ssize(frames), plays}, 4));
    int sequence = 0;
    for (const Shown& frame : frames) {
        const bool first = sequence == 0;
        // The last two bytes say that the frame replaces the whole picture and stays.
        png::append_chunk(
            file, "fcTL",
            big_endian({sequence++, size.w, size.h, 0, 0}, 4) + big_endian({frame.delay.num, frame.delay.den, 0}, 2));
        const Bytes packed = pack_truecolour(frame.image, 4);
        png::append_chunk(file, first ? "IDAT" : "fdAT", first ? packed : big_endian({sequence++}, 4) + packed);
    }
    png::append_chunk(file, "IEND", {});
    return file;
}

}  // namespace celmill
