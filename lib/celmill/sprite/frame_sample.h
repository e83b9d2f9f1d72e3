#pragma once

#include <array>
#include <span>
#include <vector>

#include "celmill/image/frames.h"

namespace celmill {

/// How alike two frames are, each measure from 0 to 1.
struct Resemblance {
    double shape = 0;    ///< the share of the figures that coincides once their centres do
    double colours = 0;  ///< the share that has the same colours, wherever they are
    double pixels = 0;   ///< the share that has the same colour in the same place
};

/// A frame that has art, thinned out to a size that is quick to compare.
class FrameSample {
public:
    /// The frames with those indexes, without the blank ones. Their usual background counts as clear.
    static std::vector<FrameSample> take(const Frames& frames, std::span<const int> indexes);

    int index() const { return index_; }

    /// Whether the art runs along a whole side, as it must to meet a neighbouring tile's.
    bool fills_a_side() const;

    /// The share of the art that has its commonest colour.
    double main_colour_share() const;

    Resemblance resemblance_to(const FrameSample& other) const;

private:
    FrameSample(int index, Image pixels, Rgba background);

    /// With `other` moved back by `shift`. It leaves `colours` at 0.
    Resemblance overlap_with(const FrameSample& other, Point shift) const;

    int index_;
    Image pixels_;
    int area_ = 0;
    double centre_x_ = 0;
    double centre_y_ = 0;
    std::array<int, 512> colour_counts_{};  ///< by the top three bits of each channel
};

}  // namespace celmill
