#include "celmill/detect/sheet_stats.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <functional>
#include <numeric>
#include <tuple>

#include "celmill/image/components.h"

namespace celmill::detect {
namespace {

constexpr int stretch = 8;

std::uint16_t tone_of(Rgba pixel, Rgba background) {
    const int tone = 1 << 12 | (pixel.r >> 4) << 8 | (pixel.g >> 4) << 4 | pixel.b >> 4;
    return static_cast<std::uint16_t>(tone * stands_out(pixel, background));
}

void write_tones_of(std::span<const Rgba> pixels, Rgba background, std::uint16_t* tones) {
    // Most pictures are on a clear ground, and a loop that knows it measures no distances.
    if (background.a == 0) {
        std::ranges::transform(pixels, tones, [](Rgba pixel) { return tone_of(pixel, {}); });
    } else {
        std::ranges::transform(pixels, tones, [=](Rgba pixel) { return tone_of(pixel, background); });
    }
}

/// From 0 to 45, in 16 bits throughout so that it vectorises.
inline std::int16_t contrast_of(std::uint16_t a, std::uint16_t b) {
    const auto apart = [&](int shift) {
        const auto one = static_cast<std::int16_t>(a >> shift & 15);
        const auto other = static_cast<std::int16_t>(b >> shift & 15);
        return static_cast<std::int16_t>(std::max(one, other) - std::min(one, other));
    };
    const auto of_colours = static_cast<std::int16_t>(apart(0) + apart(4) + apart(8));
    return (a == 0) != (b == 0) ? std::int16_t{16} : of_colours;
}

constexpr std::size_t most_kept_components = 256;

/// Adds `more` to `largest`, which stays sorted from the largest down.
void keep_largest(std::vector<Component>& largest, std::span<const Component> more) {
    largest.insert(largest.end(), more.begin(), more.end());
    std::ranges::sort(largest, {},
                      [](const Component& c) { return std::tuple(-c.pixels, c.box.y, c.box.x, c.box.w, c.box.h); });
    largest.resize(std::min(largest.size(), most_kept_components));
}

/// A speck is judged against the component that holds the median pixel: the largest may be a backdrop.
void drop_specks(std::vector<Component>& sorted) {
    std::int64_t rest = 0;
    for (const Component& each : sorted) rest += each.pixels;
    const std::int64_t half = rest / 2;
    const auto usual = std::ranges::find_if(sorted, [&](const Component& c) { return (rest -= c.pixels) <= half; });
    const std::int64_t least = usual == sorted.end() ? 0 : std::min<std::int64_t>(64, usual->pixels / 8);
    std::erase_if(sorted, [&](const Component& each) { return each.pixels < least; });
}

bool is_made_of_blocks(ImageView picture, int side) {
    if (picture.w() % side != 0 || picture.h() % side != 0) return false;
    // All ones in the bytes of each pixel that must equal the one before it, so that the loop over a row vectorises.
    std::vector<std::byte> within_block(sizeof(Rgba) * picture.w(), std::byte{0xFF});
    for (int x = 0; x < picture.w(); x += side) std::fill_n(&within_block[sizeof(Rgba) * x], sizeof(Rgba), std::byte{});
    for (int y = 0; y < picture.h(); y += side) {
        const std::span<const Rgba> row = picture.row(y);
        for (int below = 1; below < side; ++below) {
            if (std::memcmp(row.data(), picture.row(y + below).data(), row.size_bytes()) != 0) return false;
        }
        const std::span<const std::byte> bytes = std::as_bytes(row);
        std::byte differences{};
        for (std::size_t i = sizeof(Rgba); i < bytes.size(); ++i)
            differences |= (bytes[i] ^ bytes[i - sizeof(Rgba)]) & within_block[i];
        if (differences != std::byte{}) return false;
    }
    return true;
}

}  // namespace

DrawnCounts::DrawnCounts(Size size, bool is_sparse)
    : width_(size.w),
      step_(is_sparse ? tile_side : 1),
      table_((width_ + 1) * (size.h / step_ + 1)),
      tiles_(is_sparse ? tile_at(size.w, size.h) + 1 : 0) {}

void DrawnCounts::add_row(int y, std::span<const std::uint16_t> tones, std::span<const int> columns) {
    if ((y + 1) % step_ == 0)
        std::partial_sum(columns.begin(), columns.end(), &table_[(width_ + 1) * ((y + 1) / step_) + 1]);
    if (tiles_.empty()) return;
    int total = 0;
    for (int x = 0; x <= count_of(tones); x += tile_side) {
        unsigned drawn = 0;
        for (int i = std::min(x + tile_side, count_of(tones)) - 1; i >= x; --i) drawn = 2 * drawn + (tones[i] != 0);
        tiles_[tile_at(x, y)][y % tile_side] = {static_cast<std::uint16_t>(total), static_cast<std::uint16_t>(drawn)};
        total += std::popcount(drawn);
    }
}

std::int64_t DrawnCounts::in_sparse_table(Rect area) const {
    return before(area.right(), area.bottom()) - before(area.x, area.bottom()) - before(area.right(), area.y) +
           before(area.x, area.y);
}

std::int64_t DrawnCounts::before(int x, int y) const {
    std::int64_t count = table_[(width_ + 1) * (y / tile_side) + x];
    const unsigned left_of_x = (1U << x % tile_side) - 1;
    for (const TileRow row : std::span(tiles_[tile_at(x, y)]).first(y % tile_side))
        count += row.to_the_left + std::popcount(row.drawn & left_of_x);
    return count;
}

int enlargement_of(ImageView picture) {
    constexpr int usual = 6;
    constexpr int most = 32;
    const int shorter = std::min(picture.w(), picture.h());
    // It takes more of the large blocks to tell them from flat tiles.
    for (int side = std::max(std::min(usual, shorter / 8), std::min(most, shorter / 12)); side > 1; --side) {
        if (!is_made_of_blocks(picture, side)) continue;
        // Larger blocks still are flat tiles or swatches, and no pixels.
        return 2 * side > usual && is_made_of_blocks(picture, 2 * side) ? 1 : side;
    }
    return 1;
}

SheetStats::SheetStats(ImageView picture, const Options& options)
    : picture_(picture),
      options_(options),
      size_{picture.w() / options.zoom, picture.h() / options.zoom},
      background_(background_of(picture)),
      is_huge_(picture.size().area() > options.huge_pixels),
      tones_(is_huge_ ? 2 * size_.w : size_.area()),
      drawn_counts_(size_, is_huge_) {
    for (const int axis : {0, 1}) {
        const std::vector<int> zeros(axis == 0 ? size_.w : size_.h);
        lines_[axis] = {zeros, zeros, zeros, zeros, zeros, zeros, zeros};
        likeness_[axis].assign(zeros.size(), -1);
    }
    const int w = size_.w;
    auto& [columns, rows] = lines_;
    const auto kept_row = [&](std::size_t y) { return &tones_[(is_huge_ ? y % 2 : y) * w]; };
    std::vector<std::uint16_t> stretches(w);
    ComponentFinder finder(w);
    for (int y = 0; y < size_.h; ++y) {
        std::uint16_t* const tones = kept_row(y);
        write_tones(y, tones);
        int drawn = 0;
        for (int x = 0; x < w; ++x) {
            drawn += tones[x] != 0;
            columns.drawn[x] += tones[x] != 0;
        }
        rows.drawn[y] = drawn;
        drawn_counts_.add_row(y, {tones, tones + w}, columns.drawn);
        for_each_run(
            std::span(tones, drawn > 0 ? w : 0), y, [](std::uint16_t tone) { return tone != 0; },
            [&](Rect run) { finder.add(run); });
        if (finder.components().count() > w + int{most_kept_components})
            keep_largest(components_, finder.take_finished(y));
        if (y % stretch == 0 || drawn == 0) std::ranges::fill(stretches, y % stretch == 0 && drawn > 0);
        if (drawn > 0) compare_columns(y, tones, stretches);
        if (y > 0 && drawn + rows.drawn[y - 1] > 0) compare_rows(y, tones, kept_row(y - 1));
    }
    keep_largest(components_, finder.components().roots());
    drop_specks(components_);
    for (Lines& lines : lines_) {
        for (lines.end = lines.length(); lines.end > 0 && lines.drawn[lines.end - 1] == 0;) --lines.end;
        while (lines.first < lines.end && lines.drawn[lines.first] == 0) ++lines.first;
    }
}

Rect SheetStats::art() const {
    const auto& [columns, rows] = lines_;
    return {columns.first, rows.first, columns.end - columns.first, rows.end - rows.first};
}

std::uint16_t SheetStats::tone_at(int x, int y) const {
    return is_huge_ ? tone_of(picture_.at(x * zoom(), y * zoom()), background_)
                    : tones_[static_cast<std::size_t>(y) * size_.w + x];
}

void SheetStats::write_tones(int y, std::uint16_t* tones) const {
    const int zoom = options_.zoom;
    const std::span<const Rgba> row = picture_.row(y * zoom);
    if (zoom == 1) return write_tones_of(row, background_, tones);
    std::array<Rgba, 128> picked{};
    for (int x = 0; x < size_.w; x += count_of(picked)) {
        const int count = std::min(count_of(picked), size_.w - x);
        for (int i = 0; i < count; ++i) picked[i] = row[(x + i) * zoom];
        write_tones_of(std::span(picked).first(count), background_, tones + x);
    }
}

void SheetStats::compare_columns(int y, const std::uint16_t* tones, std::span<std::uint16_t> stretches) {
    const int w = size_.w;
    Lines& columns = lines_[0];
    int busy = 0;
    for (int x = 1; x < w; ++x) {
        const int joined = (tones[x] != 0) & (tones[x - 1] != 0);
        const int unlike = tones[x] != tones[x - 1];
        columns.joined[x] += joined;
        columns.changed[x] += joined & unlike;
        columns.unlike[x] += unlike;
        busy += unlike;
    }
    lines_[1].busy[y] = busy;
    for (int x = 1; x < w; ++x) columns.contrast[x] += contrast_of(tones[x], tones[x - 1]);
    for (int x = 1; x < w; ++x) stretches[x] &= static_cast<std::uint16_t>(tones[x] != tones[x - 1]);
    if (y % stretch != stretch - 1) return;
    for (int x = 1; x < w; ++x) columns.straight[x] += stretches[x];
}

void SheetStats::compare_rows(int y, const std::uint16_t* tones, const std::uint16_t* above) {
    const int w = size_.w;
    auto& [columns, rows] = lines_;
    std::array<int, 5> totals{};
    for (int x = 0; x < w; ++x) {
        const int joined = (tones[x] != 0) & (above[x] != 0);
        const int unlike = tones[x] != above[x];
        totals[0] += joined;
        totals[1] += joined & unlike;
        totals[2] += unlike;
        totals[3] += contrast_of(tones[x], above[x]);
        columns.busy[x] += unlike;
    }
    for (int x = 0; x + stretch <= w; x += stretch)
        totals[4] += std::equal(tones + x, tones + x + stretch, above + x, std::not_equal_to());
    std::tie(rows.joined[y], rows.changed[y], rows.unlike[y], rows.contrast[y], rows.straight[y]) =
        std::tuple_cat(totals);
}

const std::uint16_t* SheetStats::tones_of(int y, std::vector<std::uint16_t>& scratch) const {
    if (!is_huge_) return &tones_[static_cast<std::size_t>(y) * size_.w];
    scratch.resize(size_.w);
    write_tones(y, scratch.data());
    return scratch.data();
}

double SheetStats::likeness(int axis, int shift) {
    const Rect area = art();
    const Size overlap{area.w - (axis == 0 ? shift : 0), area.h - (axis == 1 ? shift : 0)};
    if (overlap.w < 1 || overlap.h < 1) return 0;
    float& known = likeness_[axis][shift];
    if (known >= 0) return known;
    // An odd step does not fall in with the pitch of a grid.
    const int step = static_cast<int>(overlap.area() / options_.likeness_sample) | 1;
    std::int64_t either = 0;
    std::int64_t both = 0;
    std::int64_t same = 0;
    std::array<std::vector<std::uint16_t>, 2> scratch;
    for (int y = area.y + std::min(step, overlap.h) / 2; y < area.y + overlap.h; y += step) {
        if (lines_[1].drawn[y] + lines_[1].drawn[y + axis * shift] == 0) continue;
        const std::uint16_t* const a = tones_of(y, scratch[0]) + area.x;
        const std::uint16_t* const b = axis == 0 ? a + shift : tones_of(y + shift, scratch[1]) + area.x;
        // Vector units compare for equality, and count in 16 bits, at the least cost.
        std::uint16_t neither = 0;
        std::uint16_t not_both = 0;
        std::uint16_t equal = 0;
        for (int x = 0; x < overlap.w; ++x) {
            neither = static_cast<std::uint16_t>(neither + ((a[x] | b[x]) == 0));
            not_both = static_cast<std::uint16_t>(not_both + ((a[x] & b[x]) == 0));
            equal = static_cast<std::uint16_t>(equal + (a[x] == b[x]));
        }
        either += overlap.w - neither;
        both += overlap.w - not_both;
        same += equal - neither;
    }
    // Half for the shape and half for its colours, so that a recoloured frame is still somewhat alike.
    known = either == 0 ? 0 : static_cast<float>(both + same) / static_cast<float>(2 * either);
    return known;
}

}  // namespace celmill::detect
