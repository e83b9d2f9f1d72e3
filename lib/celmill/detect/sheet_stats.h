#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "celmill/base/geometry.h"
#include "celmill/image/components.h"
#include "celmill/image/image.h"

namespace celmill::detect {

/// Counts the drawn pixels in any rectangle of a picture, from a summed-area table.
class DrawnCounts {
public:
    /// A sparse table has only every 16th row, and a bit for each pixel to count the rows between from.
    DrawnCounts(Size size, bool is_sparse);

    /// Call it for each row in order. `tones` is 0 for background; `columns` counts down to this row and with it.
    void add_row(int y, std::span<const std::uint16_t> tones, std::span<const int> columns);

    std::int64_t in(Rect area) const {
        if (!tiles_.empty()) return in_sparse_table(area);
        const std::uint32_t* const top = &table_[(width_ + 1) * area.y + area.x];
        const std::uint32_t* const bottom = top + (width_ + 1) * area.h;
        return bottom[area.w] - bottom[0] - top[area.w] + top[0];
    }

private:
    static constexpr int tile_side = 16;

    /// One row of a tile.
    struct TileRow {
        std::uint16_t to_the_left = 0;  ///< the drawn pixels of that row before the tile
        std::uint16_t drawn = 0;        ///< a bit for each of its own
    };

    std::int64_t in_sparse_table(Rect area) const;

    /// Above `y` and to the left of `x`, in a sparse table.
    std::int64_t before(int x, int y) const;
    std::size_t tile_at(int x, int y) const { return (width_ / tile_side + 1) * (y / tile_side) + x / tile_side; }

    std::size_t width_;
    int step_;
    std::vector<std::uint32_t> table_;  ///< `before` for every x from 0 to the width, at every `step_`th row
    std::vector<std::array<TileRow, tile_side>> tiles_;
};

/// What the lines across one direction of a picture hold: its columns for x, its rows for y.
/// A pixel is drawn if it is not background.
struct Lines {
    std::vector<int> drawn;     ///< its drawn pixels
    std::vector<int> joined;    ///< drawn pixels that touch one in the line before
    std::vector<int> changed;   ///< of those, the ones with another colour there
    std::vector<int> unlike;    ///< pixels of any kind that differ from the line before
    std::vector<int> contrast;  ///< by how much they differ, added up
    std::vector<int> straight;  ///< the stretches of 8 pixels that all differ from the line before
    std::vector<int> busy;      ///< changes of colour along the line itself
    int first = 0;              ///< the art lies from this line
    int end = 0;                ///< up to this one

    int length() const { return count_of(drawn); }
};

/// The side of the blocks of one colour that the picture is made of, if it is a smaller one enlarged; or else 1.
int enlargement_of(ImageView picture);

/// A picture, scanned once so that any number of grids can be measured cheaply.
class SheetStats {
public:
    struct Options {
        int zoom = 1;                   ///< the picture is read, and measured, in blocks of this side
        int likeness_sample = 1 << 15;  ///< likeness looks at evenly spread rows, of about this many pixels
        /// In a larger picture a pixel takes half a byte in place of 6, with the same results.
        std::int64_t huge_pixels = 1 << 22;
    };

    /// Borrows `picture`.
    SheetStats(ImageView picture, const Options& options);

    Size size() const { return size_; }
    int zoom() const { return options_.zoom; }
    bool opaque() const { return background_.a != 0; }

    /// `axis` is 0 for x and 1 for y.
    const Lines& lines(int axis) const { return lines_[axis]; }

    /// The largest first, without specks.
    std::span<const Component> components() const { return components_; }
    Rect art() const;

    std::int64_t drawn_in(Rect area) const { return drawn_counts_.in(area); }

    /// A pixel's coarse colour, 0 for background.
    std::uint16_t tone_at(int x, int y) const;

    /// How much of the art meets the same colour when the picture is slid by `shift`: from 0 to 1.
    double likeness(int axis, int shift);

private:
    struct Band;

    void scan();
    void write_tones(int y, std::uint16_t* tones) const;
    void compare_columns(Rect part, const std::uint16_t* tones, Band& band);
    void compare_rows(Rect part, const std::uint16_t* tones, const std::uint16_t* above, Band& band);

    /// Where that row starts in `tones_`.
    std::size_t row_at(int y) const { return stride_ * y + 8; }

    /// The coarse colours of a row, 0 for background. They are in `scratch` if that row's are not kept.
    const std::uint16_t* tones_of(int y, std::vector<std::uint16_t>& scratch) const;

    ImageView picture_;
    Options options_;
    Size size_;
    Rgba background_;
    bool is_huge_;
    std::size_t stride_;                ///< of `tones_`, which has blanks before and after each row
    std::vector<std::uint16_t> tones_;  ///< of every row, or of the latest two in a huge picture
    std::vector<Rect> extents_;         ///< a part of each row that holds its art
    DrawnCounts drawn_counts_;
    std::array<Lines, 2> lines_;
    std::vector<Component> components_;
    std::array<std::vector<float>, 2> likeness_;  ///< by shift; negative until it is asked for
};

}  // namespace celmill::detect
