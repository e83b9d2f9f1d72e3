// The search for the smallest PNG: each way to store the pixels, with each choice of filters.

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <vector>

#include "celmill/image/deflate.h"
#include "celmill/image/palette.h"
#include "celmill/image/png.h"
#include "celmill/image/png_format.h"

namespace celmill {
namespace {

/// One way to store the pixels, before filtering.
struct StoredPixels {
    png::Header header;  ///< without the two chunks below
    Bytes palette;
    Bytes transparency;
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

/// `order` lists the indexes of `colours` as the file is to have them.
StoredPixels stored_indexed(Size size, std::span<const std::uint8_t> indexes, std::span<const Rgba> colours,
                            std::span<const int> order, int depth) {
    StoredPixels stored{.header = {.size = size, .depth = depth, .colour = png::Colour::indexed}};
    std::array<int, 256> renumbered{};
    for (int place = 0; place < count_of(order); ++place) {
        const Rgba colour = colours[order[place]];
        renumbered[order[place]] = place;
        stored.palette += {static_cast<char>(colour.r), static_cast<char>(colour.g), static_cast<char>(colour.b)};
        stored.transparency += static_cast<char>(colour.a);
    }
    stored.transparency.erase(stored.transparency.find_last_not_of('\xFF') + 1);
    const std::size_t length = stored.header.row_bytes(size.w);
    stored.rows.resize(length * size.h);
    for (std::size_t y = 0, i = 0; y < static_cast<std::size_t>(size.h); ++y) {
        for (int bit = 0; bit < size.w * depth; bit += depth) {
            std::uint8_t& byte = stored.rows[y * length + bit / 8];
            byte = static_cast<std::uint8_t>(byte | renumbered[indexes[i++]] << (8 - depth - bit % 8));
        }
    }
    return stored;
}

/// With the colours by their use and by their brightness; and at a byte a pixel too, where repeats line up better.
void add_indexed_ways(ImageView image, std::vector<StoredPixels>& ways) {
    Palette palette;
    std::vector<std::uint8_t> indexes(static_cast<std::size_t>(image.size().area()));
    for (int y = 0; y < image.h(); ++y) {
        if (!palette.index_row(image.row(y), &indexes[static_cast<std::size_t>(y) * image.w()])) return;
    }
    const std::span<const Rgba> colours = palette.colours();
    std::array<std::int64_t, 256> uses{};
    for (const std::uint8_t index : indexes) ++uses[index];
    const int depth = colours.size() <= 2 ? 1 : colours.size() <= 4 ? 2 : colours.size() <= 16 ? 4 : 8;
    std::vector<int> order(colours.size());
    std::iota(order.begin(), order.end(), 0);
    for (const bool by_use : {true, false}) {
        // The opaque ones come last, where they need no alpha.
        std::ranges::sort(order, {}, [&](int i) {
            return std::tuple(colours[i].a == 255, by_use ? -uses[i] : colours[i].a * 256 + colours[i].luma(), i);
        });
        ways.push_back(stored_indexed(image.size(), indexes, colours, order, depth));
        if (by_use && depth < 8) ways.push_back(stored_indexed(image.size(), indexes, colours, order, 8));
    }
}

int predicted_by(png::Filter filter, int left, int up, int corner) {
    switch (filter) {
        case png::Filter::none: return 0;
        case png::Filter::sub: return left;
        case png::Filter::up: return up;
        case png::Filter::average: return (left + up) / 2;
        default: return png::paeth(left, up, corner);
    }
}

/// Writes the filter's number and the row to `out`, and returns the usual estimate of how badly that compresses.
std::int64_t filter_row(png::Filter filter, const std::uint8_t* row, const std::uint8_t* above, std::size_t step,
                        std::span<std::uint8_t> out) {
    out[0] = static_cast<std::uint8_t>(filter);
    std::int64_t cost = 0;
    for (std::size_t i = 0; i + 1 < out.size(); ++i) {
        const int guess = i < step ? predicted_by(filter, 0, above[i], 0)
                                   : predicted_by(filter, row[i - step], above[i], above[i - step]);
        out[i + 1] = static_cast<std::uint8_t>(row[i] - guess);
        cost += std::min<int>(out[i + 1], 256 - out[i + 1]);
    }
    return cost;
}

constexpr std::array all_filters{png::Filter::none, png::Filter::sub, png::Filter::up, png::Filter::average,
                                 png::Filter::paeth};

/// A way to store the pixels, and the filters of which each row takes the best.
struct PngTrial {
    const StoredPixels* stored = nullptr;
    std::span<const png::Filter> filters;
    Bytes file;

    void encode(int level) {
        png::Header header = stored->header;
        header.palette = stored->palette;
        header.transparency = stored->transparency;
        const std::size_t length = header.row_bytes(header.size.w);
        const auto step = static_cast<std::size_t>(std::max(1, header.bits_per_pixel() / 8));
        std::vector<std::uint8_t> filtered((length + 1) * header.size.h);
        std::vector<std::uint8_t> candidate(length + 1);
        const std::vector<std::uint8_t> zeros(length);
        for (int y = 0; y < header.size.h; ++y) {
            const std::uint8_t* const row = &stored->rows[y * length];
            std::int64_t least = INT64_MAX;
            for (const png::Filter filter : filters) {
                const std::int64_t cost =
                    filter_row(filter, row, y == 0 ? zeros.data() : row - length, step, candidate);
                if (cost < least) std::ranges::copy(candidate, &filtered[y * (length + 1)]);
                least = std::min(least, cost);
            }
        }
        Bytes made = png::still_file(header, deflate(filtered, level));
        if (file.empty() || made.size() < file.size()) file = std::move(made);
    }
};

}  // namespace

Bytes encode_optimized_png(ImageView image, Workers& workers) {
    constexpr int trial_level = 6;
    constexpr int final_level = 12;
    constexpr int finalists = 3;
    std::vector<StoredPixels> ways;
    add_indexed_ways(image, ways);
    ways.push_back(stored_directly(image));
    std::vector<PngTrial> trials;
    for (const StoredPixels& way : ways) {
        for (const png::Filter& filter : all_filters) trials.push_back({&way, {&filter, 1}});
        trials.push_back({&way, all_filters});
    }
    const auto run_first = [&](int count, int level) {
        // Each holds a copy of the pixels, so those of a large picture take turns.
        const int at_once = image.size().area() > 1 << 22 ? 1 : count;
        for (int first = 0; first < count; first += at_once) {
            workers.for_each(at_once, [&](int i) {
                if (workers.listener())
                    workers.listener()({{}, level == final_level ? "last trial" : "trial", first + i + 1, count});
                trials[first + i].encode(level);
            });
        }
        std::ranges::stable_sort(trials, {}, [](const PngTrial& trial) { return trial.file.size(); });
    };
    run_first(count_of(trials), trial_level);
    trials.resize(finalists);
    run_first(finalists, final_level);
    Bytes quick = encode_png(image);
    return quick.size() < trials[0].file.size() ? std::move(quick) : std::move(trials[0].file);
}

}  // namespace celmill
