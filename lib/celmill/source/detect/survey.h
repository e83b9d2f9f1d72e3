#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "celmill/image/image.h"
#include "celmill/source/detect/drawn_counts.h"

namespace celmill::detect {

/// What the lines across one direction of a picture hold: its columns for x, its rows for y.
/// A pixel is drawn if it is not background.
struct Lines {
    std::vector<int> drawn;    ///< its drawn pixels
    std::vector<int> joined;   ///< drawn pixels that touch one in the line before
    std::vector<int> changed;  ///< of those, the ones with another colour there
    std::vector<int> unlike;   ///< pixels of any kind that differ from the line before
    std::vector<int> busy;     ///< changes of colour along the line itself

    int length() const { return count_of(drawn); }
};

/// A picture, scanned once so that any number of grids can be measured cheaply.
class Survey {
public:
    /// Borrows `picture`. Likeness looks at evenly spread rows, about `likeness_sample` pixels in all.
    /// A picture of over `huge_pixels` takes half a byte for each in place of 6, and gives the same answers.
    Survey(ImageView picture, int likeness_sample, std::int64_t huge_pixels = 1 << 22);

    ImageView picture() const { return picture_; }
    bool opaque() const { return background_.a != 0; }

    /// Of the lines with art, those that are copies of the one before.
    double repeated_share() const { return repeated_share_; }

    /// `axis` is 0 for x and 1 for y.
    const Lines& lines(int axis) const { return lines_[axis]; }

    std::int64_t drawn_in(Rect area) const { return drawn_counts_.in(area); }

    /// How much of the art meets the same colour when the picture is slid by `shift`: from 0 to 1.
    double likeness(int axis, int shift);

private:
    /// The coarse colours of a row, 0 for background. They are in `scratch` if that row's are not kept.
    const std::uint16_t* tones_of(int y, std::vector<std::uint16_t>& scratch) const;

    ImageView picture_;
    int likeness_sample_;
    Rgba background_;
    bool is_huge_;
    double repeated_share_ = 0;
    std::vector<std::uint16_t> tones_;  ///< of every row, or of the latest two in a huge picture
    DrawnCounts drawn_counts_;
    std::array<Lines, 2> lines_;
    std::array<std::map<int, double>, 2> likeness_;
};

}  // namespace celmill::detect
