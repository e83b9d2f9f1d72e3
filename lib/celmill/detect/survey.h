#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "celmill/detect/drawn_counts.h"
#include "celmill/detect/pieces.h"
#include "celmill/image/image.h"

namespace celmill::detect {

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
class Survey {
public:
    struct Options {
        int zoom = 1;                   ///< the picture is read, and measured, in blocks of this side
        int likeness_sample = 1 << 15;  ///< likeness looks at evenly spread rows, of about this many pixels
        std::int64_t huge_pixels =
            1 << 22;  ///< beyond it, a pixel takes half a byte in place of 6, with the same results
    };

    /// Borrows `picture`.
    Survey(ImageView picture, const Options& options);

    Size size() const { return size_; }
    int zoom() const { return options_.zoom; }
    bool opaque() const { return background_.a != 0; }

    /// `axis` is 0 for x and 1 for y.
    const Lines& lines(int axis) const { return lines_[axis]; }
    std::span<const Piece> pieces() const { return pieces_; }
    Rect art() const;

    std::int64_t drawn_in(Rect area) const { return drawn_counts_.in(area); }

    /// A pixel's coarse colour, 0 for background.
    std::uint16_t tone_at(int x, int y) const;

    /// How much of the art meets the same colour when the picture is slid by `shift`: from 0 to 1.
    double likeness(int axis, int shift);

private:
    void write_tones(int y, std::uint16_t* tones) const;
    void compare_columns(int y, const std::uint16_t* tones, std::span<std::uint16_t> stretches);
    void compare_rows(int y, const std::uint16_t* tones, const std::uint16_t* above);

    /// The coarse colours of a row, 0 for background. They are in `scratch` if that row's are not kept.
    const std::uint16_t* tones_of(int y, std::vector<std::uint16_t>& scratch) const;

    ImageView picture_;
    Options options_;
    Size size_;
    Rgba background_;
    bool is_huge_;
    std::vector<std::uint16_t> tones_;  ///< of every row, or of the latest two in a huge picture
    DrawnCounts drawn_counts_;
    std::array<Lines, 2> lines_;
    std::vector<Piece> pieces_;
    std::array<std::vector<float>, 2> likeness_;  ///< by shift; negative until it is asked for
};

}  // namespace celmill::detect
