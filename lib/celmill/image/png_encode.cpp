#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include "celmill/image/changes.h"
#include "celmill/image/compression.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"
#include "celmill/image/reduce_colours.h"

namespace celmill {
namespace {

using png::Colour;

// The fastest levels that compress real pages well. Level 1 is no faster on sprites, and up to 4% larger.
constexpr int truecolour_level = 2;
constexpr int indexed_level = 3;
constexpr int streamed_level = 1;  ///< the others end blocks where the data changes, which a stream must then redo

template <int depth>
void pack_indexes(const std::uint8_t* __restrict indexes, std::uint8_t* __restrict out, std::size_t bytes) {
    constexpr int per_byte = 8 / depth;
    for (std::size_t i = 0; i < bytes; ++i) {
        unsigned byte = 0;
        for (int k = 0; k < per_byte; ++k) byte = byte << depth | indexes[i * per_byte + k];
        out[i] = static_cast<std::uint8_t>(byte);
    }
}

/// `indexes` is padded with zeros to a multiple of 8.
void pack_row(const png::Header& header, const std::uint8_t* indexes, std::uint8_t* out) {
    constexpr std::array pack{pack_indexes<1>, pack_indexes<2>, pack_indexes<4>, pack_indexes<8>};
    pack[std::countr_zero(static_cast<unsigned>(header.depth))](indexes, out, header.row_bytes(header.size.w));
}

/// With the least depth that numbers all the colours.
png::Header indexed_header(Size size, std::span<const Rgba> colours) {
    const int depth = colours.size() <= 2 ? 1 : colours.size() <= 4 ? 2 : colours.size() <= 16 ? 4 : 8;
    png::Header header{.size = size, .depth = depth, .colour = Colour::indexed};
    for (const Rgba colour : colours) {
        header.palette += {static_cast<char>(colour.r), static_cast<char>(colour.g), static_cast<char>(colour.b)};
        header.transparency += static_cast<char>(colour.a);
    }
    header.transparency.erase(header.transparency.find_last_not_of('\xFF') + 1);
    return header;
}

BandedImage as_one_band(ImageView image) {
    return {.size = image.size(), .band_at = [image](int) { return image; }};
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

/// An image as one palette index a pixel.
struct IndexedPixels {
    Size size;
    /// Rows are padded with zeros to whole bytes at every depth, and have room for their filter's number.
    std::size_t stride = divide_up(size.w, 8) * std::size_t{8} + 1;
    std::unique_ptr<std::uint8_t[]> indexes = std::make_unique_for_overwrite<std::uint8_t[]>(stride * size.h);
    ExactPalette palette;

    std::uint8_t* row(int y) const { return &indexes[stride * y]; }
};

/// Empty if the image has more than 256 colours.
std::optional<IndexedPixels> index_pixels(const BandedImage& image) {
    IndexedPixels pixels{.size = image.size};
    const bool fits = for_each_band(image, [&](int top, ImageView band) {
        for (int y = 0; y < band.h(); ++y) {
            std::uint8_t* const row = pixels.row(top + y);
            if (!pixels.palette.index_row(band.row(y), row)) return false;
            std::fill(row + band.w(), row + pixels.stride, 0);
        }
        return true;
    });
    return fits ? std::optional(std::move(pixels)) : std::nullopt;
}

Bytes encode_indexed(IndexedPixels pixels) {
    const png::Header header = indexed_header(pixels.size, pixels.palette.colours());
    // A packed row is no longer than its indexes, so it overwrites only rows that are done.
    std::vector<std::uint8_t> row(header.row_bytes(pixels.size.w) + 1);
    for (int y = 0; y < pixels.size.h; ++y) {
        pack_row(header, pixels.row(y), &row[1]);
        std::ranges::copy(row, &pixels.indexes[row.size() * y]);
    }
    const Bytes packed = deflate({pixels.indexes.get(), row.size() * pixels.size.h}, indexed_level);
    pixels.indexes.reset();
    return png::still_file(header, packed);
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
    const auto suits = [&](ImageView band) { return colour == Colour::rgba || is_all_opaque(band, 255); };
    if (workers == nullptr || total <= most_filtered_at_once) {
        const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(total);
        const bool done = for_each_band(image, [&](int y, ImageView band) {
            if (!suits(band)) return false;
            filter.filter(band, &rows[filter.bytes_for(y)]);
            return true;
        });
        if (!done) return std::nullopt;
        return png::still_file(header, deflate({rows.get(), total}, truecolour_level));
    }

    Bytes file = png::start_file(header);
    // Memory that is never written costs nothing, whereas growing would hold the file twice.
    file.reserve(total + total / 64);
    const int rows_at_once = divide_up(1 << 18, image.size.w);
    std::vector<std::uint8_t> rows;
    DeflateStream stream;
    const bool done = for_each_band(image, [&](int top, ImageView band) {
        if (!suits(band)) return false;
        for (int y = 0; y < band.h(); y += rows_at_once) {
            const int count = std::min(rows_at_once, band.h() - y);
            rows.resize(filter.bytes_for(count));
            filter.filter(band.part({0, y, band.w(), count}), rows.data());
            png::append_chunk(file, "IDAT",
                              stream.add(rows, streamed_level, top + y + count == image.size.h, *workers));
        }
        return true;
    });
    if (!done) return std::nullopt;
    png::append_chunk(file, "IEND", {});
    return file;
}

Bytes encode_still(const BandedImage& image, Workers* workers) {
    if (std::optional<IndexedPixels> pixels = index_pixels(image)) return encode_indexed(std::move(*pixels));
    std::optional<Bytes> file;
    if (!image.surely_has_alpha) file = encode_truecolour(image, Colour::rgb, workers);
    if (!file) file = encode_truecolour(image, Colour::rgba, workers);
    return std::move(*file);
}

Bytes big_endian(std::initializer_list<std::int64_t> values, int width) {
    Bytes bytes;
    for (const std::int64_t value : values) append_integer(bytes, value, width, Endian::big);
    return bytes;
}

// The search for the smallest file: each way to store the pixels, with filters and without.

/// One way to store the pixels, before filtering.
struct StoredPixels {
    png::Header header;
    std::vector<std::uint8_t> rows;
};

StoredPixels stored_directly(ImageView image) {
    bool is_grey = true;
    bool has_alpha = false;
    for (int y = 0; y < image.h(); ++y) {
        for (const Rgba pixel : image.row(y)) {
            is_grey = is_grey && pixel.r == pixel.g && pixel.g == pixel.b;
            has_alpha = has_alpha || pixel.a != 255;
        }
    }
    const png::Colour colour = is_grey ? (has_alpha ? png::Colour::grey_alpha : png::Colour::grey)
                                       : (has_alpha ? png::Colour::rgba : png::Colour::rgb);
    StoredPixels stored{.header = {.size = image.size(), .colour = colour}};
    stored.rows.resize(stored.header.row_bytes(image.w()) * image.h());
    std::uint8_t* out = stored.rows.data();
    for (int y = 0; y < image.h(); ++y) {
        for (const Rgba pixel : image.row(y)) {
            *out++ = pixel.r;
            if (!is_grey) *out++ = pixel.g;
            if (!is_grey) *out++ = pixel.b;
            if (has_alpha) *out++ = pixel.a;
        }
    }
    return stored;
}

/// `order` lists the palette's indexes as the file is to have them.
StoredPixels stored_indexed(const IndexedPixels& pixels, std::span<const int> order, int least_depth) {
    std::vector<Rgba> colours;
    std::array<std::uint8_t, 256> renumbered{};
    for (const int index : order) {
        renumbered[index] = static_cast<std::uint8_t>(colours.size());
        colours.push_back(pixels.palette.colours()[index]);
    }
    StoredPixels stored{.header = indexed_header(pixels.size, colours)};
    stored.header.depth = std::max(stored.header.depth, least_depth);
    const std::size_t length = stored.header.row_bytes(pixels.size.w);
    stored.rows.resize(length * pixels.size.h);
    std::vector<std::uint8_t> row(pixels.stride);
    for (int y = 0; y < pixels.size.h; ++y) {
        for (int x = 0; x < pixels.size.w; ++x) row[x] = renumbered[pixels.row(y)[x]];
        pack_row(stored.header, row.data(), &stored.rows[length * y]);
    }
    return stored;
}

/// With the colours by their use and by their brightness; and at a byte a pixel too, where repeats line up better.
void add_indexed_ways(const IndexedPixels& pixels, std::vector<StoredPixels>& ways) {
    const std::span<const Rgba> colours = pixels.palette.colours();
    std::array<std::int64_t, 256> uses{};
    for (int y = 0; y < pixels.size.h; ++y) {
        for (int x = 0; x < pixels.size.w; ++x) ++uses[pixels.row(y)[x]];
    }
    std::vector<int> order(colours.size());
    std::iota(order.begin(), order.end(), 0);
    for (const bool by_use : {true, false}) {
        // The opaque ones come last, where they need no alpha.
        std::ranges::sort(order, {}, [&](int i) {
            return std::tuple(colours[i].a == 255, by_use ? -uses[i] : colours[i].a * 256 + colours[i].luma(), i);
        });
        ways.push_back(stored_indexed(pixels, order, 1));
        if (by_use && ways.back().header.depth < 8) ways.push_back(stored_indexed(pixels, order, 8));
    }
}

/// Writes the filter's number and the row to `out`, and returns the usual estimate of how badly that compresses.
template <png::Filter filter>
std::int64_t filter_row(const std::uint8_t* row, const std::uint8_t* above, std::size_t step, std::size_t length,
                        std::uint8_t* __restrict out) {
    *out++ = static_cast<std::uint8_t>(filter);
    unsigned cost = 0;
    const auto put = [&](std::size_t i, int left, int corner) {
        const std::array<int, 5> guesses{0, left, above[i], (left + above[i]) / 2, png::paeth(left, above[i], corner)};
        out[i] = static_cast<std::uint8_t>(row[i] - std::get<static_cast<int>(filter)>(guesses));
        cost += std::min(out[i], static_cast<std::uint8_t>(-out[i]));
    };
    for (std::size_t i = 0; i < step; ++i) put(i, 0, 0);
    for (std::size_t i = step; i < length; ++i) put(i, row[i - step], above[i - step]);
    return cost;
}

constexpr std::array all_filters{filter_row<png::Filter::none>, filter_row<png::Filter::sub>,
                                 filter_row<png::Filter::up>, filter_row<png::Filter::average>,
                                 filter_row<png::Filter::paeth>};

/// With no filter, which suits flat colour, or with the best for each row, which suits painted art.
Bytes pack_stored(const StoredPixels& stored, bool is_filtered, int level) {
    const png::Header& header = stored.header;
    const std::size_t length = header.row_bytes(header.size.w);
    const auto step = static_cast<std::size_t>(std::max(1, header.bits_per_pixel() / 8));
    std::vector<std::uint8_t> filtered((length + 1) * header.size.h);
    std::vector<std::uint8_t> candidate(length + 1);
    const std::vector<std::uint8_t> zeros(length);
    for (int y = 0; y < header.size.h; ++y) {
        const std::uint8_t* const row = &stored.rows[y * length];
        std::int64_t least = INT64_MAX;
        for (const auto filter : std::span(all_filters).first(is_filtered ? all_filters.size() : 1)) {
            const std::int64_t cost = filter(row, y == 0 ? zeros.data() : row - length, step, length, candidate.data());
            if (cost < least) std::ranges::copy(candidate, &filtered[y * (length + 1)]);
            least = std::min(least, cost);
        }
    }
    return deflate(filtered, level);
}

Bytes pack_quickly(ImageView pixels) {
    RowFilter filter(pixels.w(), 4);
    std::vector<std::uint8_t> rows(filter.bytes_for(pixels.h()));
    filter.filter(pixels, rows.data());
    return deflate(rows, truecolour_level);
}

Bytes pack_tightly(ImageView pixels) {
    constexpr int level = 7;
    StoredPixels stored{.header = {.size = pixels.size()}};
    const std::size_t length = stored.header.row_bytes(pixels.w());
    stored.rows.resize(length * pixels.h());
    for (int y = 0; y < pixels.h(); ++y) std::memcpy(&stored.rows[length * y], pixels.row(y).data(), length);
    const Bytes plain = pack_stored(stored, false, level);
    const Bytes filtered = pack_stored(stored, true, level);
    return plain.size() < filtered.size() ? plain : filtered;
}

struct PackedPatch {
    Patch patch;
    Bytes packed;
};

/// What turns `before` into `frame`. The first frame has no pixels before it.
PackedPatch pack_changes(ImageView before, ImageView frame) {
    const bool is_first = before.w() == 0;
    const Rect area = is_first ? frame.bounds() : changed_bounds(before, frame);
    Patch patch{.area = area.empty() ? Rect{0, 0, 1, 1} : area};
    const ImageView pixels = frame.part(patch.area);
    const std::optional<Image> changes = is_first ? std::nullopt : changes_alone(before.part(patch.area), pixels);
    if (changes) patch.blend = Patch::Blend::over;
    // A backdrop is stored once and what moves on it is small, so there is time to pack both well.
    const bool has_time = (is_first || 4 * area.size().area() <= frame.size().area()) && is_all_opaque(pixels);
    return {patch, (has_time ? pack_tightly : pack_quickly)(changes ? changes->view() : pixels)};
}

}  // namespace

Bytes encode_png(ImageView image) {
    return encode_still(as_one_band(image), nullptr);
}

Bytes encode_png(const BandedImage& image, Workers& workers) {
    return encode_still(image, &workers);
}

Bytes encode_apng(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers) {
    Bytes file = png::start_file({.size = frames.size()});
    png::append_chunk(file, "acTL", big_endian({frames.count(), plays}, 4));
    int sequence = 0;
    append_in_batches(file, frames, workers, [&](int first, std::span<const Frame> shown) {
        std::vector<PackedPatch> batch(shown.size() - 2);
        workers.for_each(count_of(batch),
                         [&](int i) { batch[i] = pack_changes(shown[i].pixels, shown[i + 1].pixels); });
        for (int index = first; const auto& [patch, packed] : batch) {
            const Rect area = patch.area;
            // The last two bytes say that the frame stays, and how it is blended.
            png::append_chunk(file, "fcTL",
                              big_endian({sequence++, area.w, area.h, area.x, area.y}, 4) +
                                  big_endian({delays[index].num, delays[index].den}, 2) +
                                  big_endian({0, patch.blend == Patch::Blend::over ? 1 : 0}, 1));
            png::append_chunk(file, index == 0 ? "IDAT" : "fdAT",
                              index == 0 ? packed : big_endian({sequence++}, 4) + packed);
            ++index;
        }
    });
    png::append_chunk(file, "IEND", {});
    return file;
}

Bytes encode_optimized_png(ImageView image, Workers& workers) {
    constexpr int trial_level = 6;
    constexpr int final_level = 11;  // 12 takes twice as long, and saves under 2%
    std::vector<StoredPixels> ways;
    if (const std::optional<IndexedPixels> pixels = index_pixels(as_one_band(image))) add_indexed_ways(*pixels, ways);
    ways.push_back(stored_directly(image));
    std::vector<Bytes> files(2 * ways.size());
    const int count = count_of(files);
    const auto encode = [&](int trial, int level, Step step) {
        if (workers.listener()) workers.listener()(step);
        const StoredPixels& way = ways[trial / 2];
        return png::still_file(way.header, pack_stored(way, trial % 2 == 1, level));
    };
    // Each holds a copy of the pixels, so the trials of a large picture run one at a time.
    const int at_once = image.size().area() > 1 << 22 ? 1 : count;
    for (int first = 0; first < count; first += at_once) {
        workers.for_each(at_once, [&](int i) {
            files[first + i] = encode(first + i, trial_level, {{}, "trial", first + i + 1, count + 1});
        });
    }
    const auto smallest = [&] {
        return std::ranges::min_element(files, {}, [](const Bytes& file) { return file.size(); });
    };
    files.push_back(
        encode(static_cast<int>(smallest() - files.begin()), final_level, {{}, "trial", count + 1, count + 1}));
    files.push_back(encode_png(image));
    return std::move(*smallest());
}

namespace png {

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
    Bytes fields = big_endian({header.size.w, header.size.h}, 4);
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

}  // namespace png
}  // namespace celmill
