#pragma once

#include <vector>

#include "celmill/image/frames.h"
#include "celmill/qa/rules/figure.h"

namespace celmill {

/// A frame, and an even sample of its figure's pixels: enough to lay it over another, whatever its size.
class SampledFigure {
public:
    /// Borrows `figure`, which was measured on `frame` and is not empty.
    SampledFigure(Frame frame, const Figure& figure, Rgba background);

    /// How far a figure is from another, and how much of them coincides there: 1 for the same drawing.
    struct Alignment {
        Point offset;
        double likeness = 0;
    };

    /// Where this figure is, seen from `other`. What would lie outside this frame is not missed, as the cell's edge
    /// may have cut it off.
    Alignment aligned_with(const SampledFigure& other) const;

    /// From 0 to 1, how alike `area` of this frame is to `other` when that is moved by `offset`.
    double likeness_within(Rect area, const SampledFigure& other, Point offset) const;

private:
    /// Of the samples, moved by some offset and laid over another frame.
    struct Overlap {
        int inside = 0;
        double alike = 0;  ///< a pixel that is drawn in another colour counts half
    };

    Overlap overlap_with(ImageView pixels, Point offset) const;
    double likeness_at(const SampledFigure& other, Point offset) const;

    Frame frame_;
    const Figure* figure_;
    Rgba background_;
    std::vector<Point> samples_;
};

}  // namespace celmill
