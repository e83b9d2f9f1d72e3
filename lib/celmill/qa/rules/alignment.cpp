#include "celmill/qa/rules/alignment.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "celmill/image/background.h"

namespace celmill {
namespace {

/// Of two pixels that are both drawn.
double pixel_likeness(Rgba a, Rgba b) {
    constexpr int near_colour = 3 * 16 * 16;
    return colour_distance(a, b) <= near_colour ? 1 : 0.5;
}

}  // namespace

SampledFigure::SampledFigure(Frame frame, const Figure& figure, Rgba background)
    : frame_(std::move(frame)), figure_(&figure), background_(background) {
    constexpr int most_samples = 256;
    const std::int64_t step = figure.area / most_samples + 1;
    std::int64_t drawn = 0;
    for (int y = figure.bounds.y; y < figure.bounds.bottom(); ++y) {
        for (int x = figure.bounds.x; x < figure.bounds.right(); ++x) {
            if (stands_out(frame_.pixels.at(x, y), background) && drawn++ % step == 0) samples_.push_back({x, y});
        }
    }
}

SampledFigure::Overlap SampledFigure::overlap_with(ImageView pixels, Point offset) const {
    Overlap overlap;
    for (const Point sample : samples_) {
        const Point at{sample.x + offset.x, sample.y + offset.y};
        if (!pixels.bounds().contains(Rect::at(at, {1, 1}))) continue;
        ++overlap.inside;
        const Rgba there = pixels.at(at.x, at.y);
        if (!stands_out(there, background_)) continue;
        overlap.alike += pixel_likeness(there, frame_.pixels.at(sample.x, sample.y));
    }
    return overlap;
}

double SampledFigure::likeness_at(const SampledFigure& other, Point offset) const {
    constexpr double least_visible = 0.6;
    const Overlap own = overlap_with(other.frame_.pixels, {-offset.x, -offset.y});
    const Overlap others = other.overlap_with(frame_.pixels, offset);
    return std::min(own.alike / count_of(samples_),
                    others.alike / std::max<double>(others.inside, least_visible * count_of(other.samples_)));
}

double SampledFigure::likeness_within(Rect area, const SampledFigure& other, Point offset) const {
    const Rect shared = intersection(area, Rect::at(offset, other.frame_.pixels.size()));
    double alike = 0;
    double drawn = 0;
    for (int y = shared.y; y < shared.bottom(); ++y) {
        for (int x = shared.x; x < shared.right(); ++x) {
            const Rgba own = frame_.pixels.at(x, y);
            const Rgba others = other.frame_.pixels.at(x - offset.x, y - offset.y);
            if (stands_out(own, background_) || stands_out(others, background_)) ++drawn;
            if (stands_out(own, background_) && stands_out(others, background_)) alike += pixel_likeness(own, others);
        }
    }
    return alike / std::max(1.0, drawn);
}

SampledFigure::Alignment SampledFigure::aligned_with(const SampledFigure& other) const {
    const Point of_centres{static_cast<int>(std::lround(figure_->centre_x - other.figure_->centre_x)),
                           static_cast<int>(std::lround(figure_->centre_y - other.figure_->centre_y))};
    Alignment best{of_centres, likeness_at(other, of_centres)};
    const auto search = [&](int reach, int step) {
        const Point around = best.offset;
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                const Point offset{around.x + x * step, around.y + y * step};
                if (const double likeness = likeness_at(other, offset); likeness > best.likeness)
                    best = {offset, likeness};
            }
        }
    };
    // Coarsely over a sixth of the figure each way, and then ever more finely.
    int step = std::max(other.figure_->bounds.w, other.figure_->bounds.h) / 24 + 1;
    search(4, step);
    while (step > 1) {
        step = divide_up(step, 2);
        search(1, step);
    }
    return best;
}

}  // namespace celmill
