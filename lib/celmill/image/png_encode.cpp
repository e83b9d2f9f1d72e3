#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "celmill/image/deflate.h"
#include "celmill/image/palette.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"

namespace celmill {
namespace {

using png::Colour;

template <int depth>
void pack_indexes(const std::uint8_t* __restrict indexes, std::uint8_t* __restrict out, std::size_t bytes) {
    constexpr int per_byte = 8 / depth;
    for (std::size_t i = 0; i < bytes; ++i) {
        unsigned byte = 0;
        for (int k = 0; k < per_byte; ++k) byte = byte << depth | indexes[i * per_byte + k];
        out[i] = static_cast<std::uint8_t>(byte);
    }
}

/// Calls `visit(y, band)` down the image, until that returns false. Returns whether it got to the end.
template <class Visit>
bool for_each_band(const BandedImage& image, Visit visit) {
    for (int y = 0; y < image.size.h;) {
        const ImageView band = image.band_at(y);
        if (!visit(y, band)) return false;
        y += band.h();
    }
    return true;
}

/// Empty if the image has more than 256 colours.
std::optional<Bytes> encode_indexed(const BandedImage& image) {
    // Rows are padded to whole bytes at every depth, and have room for their filter's number.
    const std::size_t stride = divide_up(image.size.w, 8) * std::size_t{8} + 1;
    auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(stride * image.size.h);
    Palette palette;
    const bool fits = for_each_band(image, [&](int top, ImageView band) {
        for (int y = 0; y < band.h(); ++y) {
            std::uint8_t* const indexes = &rows[stride * (top + y)];
            if (!palette.index_row(band.row(y), indexes)) return false;
            std::fill(indexes + band.w(), indexes + stride, 0);
        }
        return true;
    });
    if (!fits) return std::nullopt;

    Bytes colours;
    Bytes alphas;
    for (const Rgba colour : palette.colours()) {
        colours += {static_cast<char>(colour.r), static_cast<char>(colour.g), static_cast<char>(colour.b)};
        alphas += static_cast<char>(colour.a);
    }
    alphas.erase(alphas.find_last_not_of('\xFF') + 1);
    const std::size_t count = palette.colours().size();
    const int depth_power = count <= 2 ? 0 : count <= 4 ? 1 : count <= 16 ? 2 : 3;
    const png::Header header{.size = image.size,
                             .depth = 1 << depth_power,
                             .colour = Colour::indexed,
                             .palette = colours,
                             .transparency = alphas};

    constexpr std::array pack{pack_indexes<1>, pack_indexes<2>, pack_indexes<4>, pack_indexes<8>};
    const std::size_t length = header.row_bytes(image.size.w);
    // A packed row is no longer than its indexes, so it overwrites only rows that are done.
    std::vector<std::uint8_t> row(length + 1);
    for (int y = 0; y < image.size.h; ++y) {
        pack[depth_power](&rows[stride * y], &row[1], length);
        std::ranges::copy(row, &rows[row.size() * y]);
    }
    const Bytes packed = deflate_rows({rows.get(), row.size() * image.size.h}, row.size());
    rows.reset();
    return png::still_file(header, packed);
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

/// Filters the rows of an RGB or RGBA image, in order. Each takes the better of the two filters that are quick to undo.
class RowFilter {
public:
    RowFilter(int width, std::size_t channels)
        : channels_(channels),
          length_(width * channels),
          current_(channels + length_),
          above_(current_),
          other_(length_) {}

    std::size_t bytes_for(int rows) const { return (length_ + 1) * rows; }

    void filter(ImageView band, std::uint8_t* out) {
        for (int y = 0; y < band.h(); ++y, current_.swap(above_), out += length_ + 1) {
            const std::span<const Rgba> row = band.row(y);
            std::uint8_t* const samples = &current_[channels_];
            if (channels_ == 4) {
                std::memcpy(samples, row.data(), length_);
            } else {
                for (std::size_t x = 0; x < row.size(); ++x) std::memcpy(samples + 3 * x, &row[x], 3);
            }
            const unsigned up_cost = subtract(samples, &above_[channels_], out + 1, length_);
            const bool use_sub = subtract(samples, current_.data(), other_.data(), length_) < up_cost;
            out[0] = static_cast<std::uint8_t>(use_sub ? png::Filter::sub : png::Filter::up);
            if (use_sub) std::ranges::copy(other_, out + 1);
        }
    }

private:
    std::size_t channels_;
    std::size_t length_;
    // Both have one pixel of zeros before them, which is what lies to the left of a row.
    std::vector<std::uint8_t> current_;
    std::vector<std::uint8_t> above_;
    std::vector<std::uint8_t> other_;
};

/// Empty if `colour` is RGB and the image turns out to need alpha. With `workers`, a large image is streamed.
std::optional<Bytes> encode_truecolour(const BandedImage& image, Colour colour, Workers* workers) {
    constexpr std::size_t most_filtered_at_once = 16 << 20;
    const png::Header header{.size = image.size, .colour = colour};
    RowFilter filter(image.size.w, header.bits_per_pixel() / 8);
    const std::size_t total = filter.bytes_for(image.size.h);
    const auto suits = [&](ImageView band) { return colour == Colour::rgba || is_opaque(band); };
    if (workers == nullptr || total <= most_filtered_at_once) {
        const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(total);
        const bool done = for_each_band(image, [&](int y, ImageView band) {
            if (!suits(band)) return false;
            filter.filter(band, &rows[filter.bytes_for(y)]);
            return true;
        });
        if (!done) return std::nullopt;
        return png::still_file(header, deflate_rows({rows.get(), total}, 0));
    }

    Bytes file = png::start_file(header);
    // Memory that is never written costs nothing, whereas growing would hold the file twice.
    file.reserve(total + total / 64);
    const int rows_at_once = divide_up(1 << 20, image.size.w);
    std::vector<std::uint8_t> rows;
    DeflateStream stream;
    const bool done = for_each_band(image, [&](int top, ImageView band) {
        if (!suits(band)) return false;
        for (int y = 0; y < band.h(); y += rows_at_once) {
            const int count = std::min(rows_at_once, band.h() - y);
            rows.resize(filter.bytes_for(count));
            filter.filter(band.part({0, y, band.w(), count}), rows.data());
            png::append_chunk(file, "IDAT", stream.add(rows, top + y + count == image.size.h, *workers));
        }
        return true;
    });
    if (!done) return std::nullopt;
    png::append_chunk(file, "IEND", {});
    return file;
}

Bytes encode_smallest(const BandedImage& image, Workers* workers) {
    std::optional<Bytes> file = encode_indexed(image);
    if (!file && !image.surely_has_alpha) file = encode_truecolour(image, Colour::rgb, workers);
    if (!file) file = encode_truecolour(image, Colour::rgba, workers);
    return std::move(*file);
}

Bytes pack_frame(ImageView frame) {
    RowFilter filter(frame.w(), 4);
    std::vector<std::uint8_t> rows(filter.bytes_for(frame.h()));
    filter.filter(frame, rows.data());
    Bytes packed = deflate_rows(rows, 0);
    packed.shrink_to_fit();
    return packed;
}

Bytes big_endian(std::initializer_list<std::int64_t> values, int width) {
    Bytes bytes;
    for (const std::int64_t value : values) append_integer(bytes, value, width, Endian::big);
    return bytes;
}

}  // namespace

Bytes encode_png(ImageView image) {
    return encode_smallest({.size = image.size(), .band_at = [&](int) { return image; }}, nullptr);
}

Bytes encode_png(const BandedImage& image, Workers& workers) {
    return encode_smallest(image, &workers);
}

Bytes encode_apng(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers) {
    std::vector<Bytes> packed(frames.count());
    workers.for_each(frames.count(), [&](int index) { packed[index] = pack_frame(frames.at(index).pixels); });
    constexpr std::size_t most_chunk_bytes = 128;
    std::size_t total = 0;
    for (const Bytes& each : packed) total += each.size() + most_chunk_bytes;

    const Size size = frames.size();
    Bytes file = png::start_file({.size = size});
    file.reserve(total);
    png::append_chunk(file, "acTL", big_endian({frames.count(), plays}, 4));
    for (int i = 0, sequence = 0; i < frames.count(); ++i) {
        // The last two bytes say that the frame replaces the whole picture and stays.
        png::append_chunk(
            file, "fcTL",
            big_endian({sequence++, size.w, size.h, 0, 0}, 4) + big_endian({delays[i].num, delays[i].den, 0}, 2));
        png::append_chunk(file, i == 0 ? "IDAT" : "fdAT", i == 0 ? packed[i] : big_endian({sequence++}, 4) + packed[i]);
    }
    png::append_chunk(file, "IEND", {});
    return file;
}

}  // namespace celmill
