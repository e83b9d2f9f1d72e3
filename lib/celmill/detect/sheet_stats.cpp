#include "celmill/detect/sheet_stats.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <functional>
#include <tuple>

#include "celmill/image/components.h"

namespace celmill::detect {
namespace {

constexpr int stretch = 8;

/// Rows are read in pieces of this many pixels, so that the blank ones can be passed over.
constexpr int piece = 16;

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

void count(std::uint16_t& total, int more) {
    total = static_cast<std::uint16_t>(total + more);
}

/// Whether every pixel of a stretch differs from its fellow. It takes four at a time, and no branch.
bool all_differ(const std::uint16_t* a, const std::uint16_t* b) {
    std::array<std::uint64_t, 2> one{};
    std::array<std::uint64_t, 2> other{};
    std::memcpy(one.data(), a, sizeof one);
    std::memcpy(other.data(), b, sizeof other);
    // Tones leave their top bit free, and any difference carries into it.
    constexpr std::uint64_t low_bits = 0x7FFF'7FFF'7FFF'7FFF;
    return ~((((one[0] ^ other[0]) + low_bits) & ((one[1] ^ other[1]) + low_bits)) | low_bits) == 0;
}

/// Whether the piece that starts at `tones` has art, or the pixel before it has.
bool has_art(const std::uint16_t* tones) {
    constexpr std::array<std::uint16_t, piece> blank{};
    return tones[-1] != 0 || std::memcmp(tones, blank.data(), sizeof blank) != 0;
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
    // Upwards, since the last rows were decoded last, and the first are read next.
    for (int y = picture.h() - side; y >= 0; y -= side) {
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
    if ((y + 1) % step_ == 0) {
        std::uint32_t* sums = &table_[(width_ + 1) * ((y + 1) / step_) + 1];
        std::uint32_t sum = 0;
#pragma GCC unroll 8
        for (const int column : columns) *sums++ = sum += column;
    }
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

/// What the columns hold in one stretch of rows. Vector units count fastest in 16 bits.
struct SheetStats::Band {
    explicit Band(std::size_t width) : joined(width), unlike(width), contrast(width), busy(width) {}

    void move_to(Lines& columns) {
        const auto move = [](std::vector<std::uint16_t>& counts, std::vector<int>& totals) {
            std::transform(totals.begin(), totals.end(), counts.begin(), totals.begin(), std::plus());
            std::ranges::fill(counts, 0);
        };
        for (int x = 0, w = columns.length(); x < w; ++x) columns.straight[x] += unlike[x] == stretch;
        move(joined, columns.joined);
        move(unlike, columns.unlike);
        move(contrast, columns.contrast);
        move(busy, columns.busy);
    }

    std::vector<std::uint16_t> joined, unlike, contrast, busy;
};

SheetStats::SheetStats(ImageView picture, const Options& options)
    : picture_(picture),
      options_(options),
      size_{picture.w() / options.zoom, picture.h() / options.zoom},
      background_(background_of(picture)),
      is_huge_(picture.size().area() > options.huge_pixels),
      stride_(size_.w + 2 * piece),
      tones_(row_at(is_huge_ ? 2 : size_.h)),
      extents_(size_.h),
      drawn_counts_(size_, is_huge_) {
    for (const int axis : {0, 1}) {
        const std::vector<int> zeros(axis == 0 ? size_.w : size_.h);
        lines_[axis] = {zeros, zeros, zeros, zeros, zeros, zeros, zeros};
        likeness_[axis].assign(zeros.size(), -1);
    }
    scan();
    for (Lines& lines : lines_) {
        // The first line has none before it.
        lines.unlike[0] = lines.contrast[0] = lines.straight[0] = 0;
        // Two pixels are unlike if one alone is drawn, or if the colour changes.
        for (int i = 1; i < lines.length(); ++i)
            lines.changed[i] = lines.unlike[i] - (lines.drawn[i - 1] + lines.drawn[i] - 2 * lines.joined[i]);
        for (lines.end = lines.length(); lines.end > 0 && lines.drawn[lines.end - 1] == 0;) --lines.end;
        while (lines.first < lines.end && lines.drawn[lines.first] == 0) ++lines.first;
    }
}

void SheetStats::scan() {
    const int w = size_.w;
    const auto kept_row = [&](int y) { return &tones_[row_at(is_huge_ ? y % 2 : y)]; };
    std::vector<unsigned> recent_art(w / piece + 1);  // for each piece, a bit for this row and one for the row above
    Band band(stride_);
    ComponentFinder finder(w);
    for (int y = 0; y < size_.h; ++y) {
        std::uint16_t* const tones = kept_row(y);
        write_tones(y, tones);
        for (int i = 0; i < count_of(recent_art); ++i)
            recent_art[i] = (recent_art[i] << 1 | has_art(tones + i * piece)) & 3;
        for_each_run(recent_art, y, std::identity(), [&](Rect pieces) {
            const Rect part{pieces.x * piece, y, pieces.w * piece, 1};
            extents_[y] = enclosing(extents_[y], part);
            compare_columns(part, tones, band);
            if (y > 0) compare_rows(part, tones, kept_row(y - 1), band);
            for_each_run(std::span(tones + part.x, part.w), y, std::identity(),
                         [&](Rect run) { finder.add({part.x + run.x, y, run.w, 1}); });
        });
        // The blanks before and after the row are no change of colour.
        lines_[1].busy[y] -= (tones[0] != 0) + (tones[w - 1] != 0);
        drawn_counts_.add_row(y, {tones, tones + w}, lines_[0].drawn);
        if (y % stretch == stretch - 1 || y == size_.h - 1) band.move_to(lines_[0]);
        if (finder.components().count() > w + int{most_kept_components})
            keep_largest(components_, finder.take_finished(y));
    }
    keep_largest(components_, finder.components().roots());
    drop_specks(components_);
}

Rect SheetStats::art() const {
    const auto& [columns, rows] = lines_;
    return {columns.first, rows.first, columns.end - columns.first, rows.end - rows.first};
}

std::uint16_t SheetStats::tone_at(int x, int y) const {
    return is_huge_ ? tone_of(picture_.at(x * zoom(), y * zoom()), background_) : tones_[row_at(y) + x];
}

void SheetStats::write_tones(int y, std::uint16_t* tones) const {
    const int zoom = options_.zoom;
    const std::span<const Rgba> row = picture_.row(y * zoom);
    if (zoom == 1) return write_tones_of(row, background_, tones);
    std::array<Rgba, 128> picked{};
    for (int x = 0; x < size_.w; x += count_of(picked)) {
        const int count = std::min(count_of(picked), size_.w - x);
        const Rgba* const pixels = &row[x * zoom];
#pragma GCC unroll 8
        for (std::ptrdiff_t i = 0; i < count; ++i) picked[i] = pixels[i * zoom];
        write_tones_of(std::span(picked).first(count), background_, tones + x);
    }
}

void SheetStats::compare_columns(Rect part, const std::uint16_t* tones, Band& band) {
    auto& [columns, rows] = lines_;
    std::uint16_t drawn = 0;
    std::uint16_t busy = 0;
    for (int x = part.x, end = std::min(part.right(), size_.w); x < end; ++x) columns.drawn[x] += tones[x] != 0;
    for (int x = part.x; x < part.right(); ++x) {
        count(drawn, tones[x] != 0);
        count(busy, tones[x] != tones[x - 1]);
        count(band.joined[x], (tones[x] & tones[x - 1]) != 0);
        count(band.unlike[x], tones[x] != tones[x - 1]);
    }
    for (int x = part.x; x < part.right(); ++x) count(band.contrast[x], contrast_of(tones[x], tones[x - 1]));
    rows.drawn[part.y] += drawn;
    rows.busy[part.y] += busy;
}

void SheetStats::compare_rows(Rect part, const std::uint16_t* tones, const std::uint16_t* above, Band& band) {
    Lines& rows = lines_[1];
    std::uint16_t joined = 0;
    std::uint16_t unlike = 0;
    int contrast = 0;
    for (int x = part.x; x < part.right(); ++x) {
        count(joined, (tones[x] & above[x]) != 0);
        count(unlike, tones[x] != above[x]);
        contrast += contrast_of(tones[x], above[x]);
        count(band.busy[x], tones[x] != above[x]);
    }
    rows.joined[part.y] += joined;
    rows.unlike[part.y] += unlike;
    rows.contrast[part.y] += contrast;
    for (int x = part.x; unlike >= stretch && x < part.right(); x += stretch)
        rows.straight[part.y] += all_differ(tones + x, above + x);
}

const std::uint16_t* SheetStats::tones_of(int y, std::vector<std::uint16_t>& scratch) const {
    if (!is_huge_) return &tones_[row_at(y)];
    scratch.resize(stride_);
    write_tones(y, scratch.data());
    return scratch.data();
}

double SheetStats::likeness(int axis, int shift) {
    const Rect area = art();
    const Point by{axis == 0 ? shift : 0, axis == 1 ? shift : 0};
    const Size overlap{area.w - by.x, area.h - by.y};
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
        either += axis == 0 ? drawn_in({area.x, y, overlap.w, 1}) + drawn_in({area.x + shift, y, overlap.w, 1})
                            : lines_[1].drawn[y] + lines_[1].drawn[y + shift];
        const int start = std::max(extents_[y].x, extents_[y + by.y].x - by.x);
        const int end = std::min(extents_[y].right(), extents_[y + by.y].right() - by.x);
        if (start >= end) continue;
        const std::uint16_t* const a = tones_of(y, scratch[0]) + start;
        const std::uint16_t* const b = axis == 0 ? a + shift : tones_of(y + shift, scratch[1]) + start;
        // Whole pieces leave the vector loop no remainder, and what they add is blank in one row or the other.
        const int length = divide_up(end - start, piece) * piece;
        std::uint16_t not_both = 0;
        std::uint16_t equal = 0;
        for (int x = 0; x < length; ++x) {
            const bool is_blank = (a[x] & b[x]) == 0;
            count(not_both, is_blank);
            count(equal, is_blank ? 0 : a[x] == b[x]);
        }
        both += length - not_both;
        same += equal;
    }
    either -= both;
    // Half for the shape and half for its colours, so that a recoloured frame is still somewhat alike.
    known = either == 0 ? 0 : static_cast<float>(both + same) / static_cast<float>(2 * either);
    return known;
}

}  // namespace celmill::detect
