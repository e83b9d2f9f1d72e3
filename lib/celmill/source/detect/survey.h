#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "celmill/image/image.h"

namespace celmill::detect {

/// What the lines across one direction of a picture hold: its columns for x, its rows for y.
/// "Ink" is whatever is not background.
struct Lines {
    std::vector<int> ink;      ///< its pixels of ink
    std::vector<int> joined;   ///< ink that touches ink in the line before
    std::vector<int> changed;  ///< of that, what has another colour there
    std::vector<int> unlike;   ///< pixels of any kind that differ from the line before
    std::vector<int> busy;     ///< changes of colour along the line itself

    int length() const { return count_of(ink); }
};

/// A picture, measured once so that any number of grids can be judged cheaply.
class Survey {
public:
    /// Borrows `picture`. Likeness looks at evenly spread rows, about `likeness_sample` pixels in all.
    Survey(ImageView picture, int likeness_sample);

    ImageView picture() const { return picture_; }
    bool opaque() const { return background_.a != 0; }

    /// Of the lines with ink, those that are copies of the one before.
    double repeated_share() const { return repeated_share_; }

    /// `axis` is 0 for x and 1 for y.
    const Lines& lines(int axis) const { return lines_[axis]; }

    std::int64_t ink_in(Rect area) const;

    /// How much of the ink meets the same colour when the picture is slid by `shift`: from 0 to 1.
    double likeness(int axis, int shift);

private:
    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * picture_.w() + x; }
    std::uint32_t ink_before(int x, int y) const { return x == 0 || y == 0 ? 0 : ink_sums_[index(x - 1, y - 1)]; }

    ImageView picture_;
    int likeness_sample_;
    Rgba background_;
    double repeated_share_ = 0;
    std::vector<std::uint16_t> tones_;  ///< each pixel's colour, coarsely; 0 for background
    std::vector<std::uint32_t> ink_sums_;
    std::array<Lines, 2> lines_;
    std::array<std::map<int, double>, 2> likeness_;
};

}  // namespace celmill::detect
