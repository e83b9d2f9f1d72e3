#include "celmill/qa/rules/displacement.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "celmill/qa/rules/alignment.h"

namespace celmill {
namespace {

/// One length for each of the other frames.
class Lengths {
public:
    void add(double length) { sorted_.insert(std::ranges::upper_bound(sorted_, length), length); }

    double least() const { return sorted_.front(); }
    double spread() const { return sorted_.back() - sorted_.front(); }
    double median() const { return (sorted_[sorted_.size() / 2] + sorted_[(sorted_.size() - 1) / 2]) / 2; }

private:
    std::vector<double> sorted_;
};

/// One of the four ways to move.
struct Heading {
    bool across = true;
    int sign = 1;

    double along(double x, double y) const { return sign * (across ? x : y); }
    double aside(double x, double y) const { return across ? y : x; }
    double front(Rect box) const { return std::max(along(box.x, box.y), along(box.right(), box.bottom())); }
    double back(Rect box) const { return std::min(along(box.x, box.y), along(box.right(), box.bottom())); }

    /// The foremost eighth of the box.
    Rect front_part(Rect box) const {
        const int depth = divide_up(across ? box.w : box.h, 8);
        return across ? Rect{sign < 0 ? box.x : box.right() - depth, box.y, depth, box.h}
                      : Rect{box.x, sign < 0 ? box.y : box.bottom() - depth, box.w, depth};
    }
};

Heading heading_of(const CheckedSprite& checked, const Figure& figure, std::span<const NearbyFrame> others) {
    Lengths x;
    Lengths y;
    for (const auto& [frame, travel] : others) {
        x.add(figure.centre_x - checked.figure(frame).centre_x - travel.x);
        y.add(figure.centre_y - checked.figure(frame).centre_y - travel.y);
    }
    const bool across = std::abs(x.median()) >= std::abs(y.median());
    return {across, (across ? x : y).median() < 0 ? -1 : 1};
}

/// How far the parts of a figure are ahead of those of the others. It takes no pixels.
struct Lead {
    Lengths centre;
    Lengths centre_aside;
    Lengths front;
    Lengths back;
    Lengths size;
};

Lead lead_of(const CheckedSprite& checked, const Figure& figure, std::span<const NearbyFrame> others, Heading way) {
    Lead lead;
    for (const auto& [frame, travel] : others) {
        const Figure& other = checked.figure(frame);
        const double x = figure.centre_x - other.centre_x - travel.x;
        const double y = figure.centre_y - other.centre_y - travel.y;
        const Rect box = Rect::at({other.bounds.x + travel.x, other.bounds.y + travel.y}, other.bounds.size());
        lead.centre.add(way.along(x, y));
        lead.centre_aside.add(way.aside(x, y));
        lead.front.add(way.front(figure.bounds) - way.front(box));
        lead.back.add(way.back(figure.bounds) - way.back(box));
        lead.size.add(std::min(way.front(box) - way.back(box), std::sqrt(static_cast<double>(box.size().area()))));
    }
    return lead;
}

/// What laying a figure over each of the others tells.
struct Overlay {
    Lengths along;
    Lengths aside;
    double likeness = 0;       ///< the greatest
    bool front_stays = false;  ///< what lies at the cell's edge is more like the others' unmoved: the feet of a crouch
};

Overlay overlay_of(const CheckedSprite& checked, int frame, std::span<const NearbyFrame> others, Heading way,
                   bool is_at_edge) {
    const auto sampled = [&](int index) {
        return SampledFigure(checked.sprite.frames.at(index), checked.figure(index), checked.background());
    };
    const SampledFigure own = sampled(frame);
    const Rect front = way.front_part(checked.figure(frame).bounds);
    Overlay overlay;
    double front_moved = 0;
    double front_unmoved = 0;
    for (const auto& [index, travel] : others) {
        const SampledFigure other = sampled(index);
        const auto [offset, likeness] = own.aligned_with(other);
        overlay.along.add(way.along(offset.x - travel.x, offset.y - travel.y));
        overlay.aside.add(way.aside(offset.x - travel.x, offset.y - travel.y));
        overlay.likeness = std::max(overlay.likeness, likeness);
        if (!is_at_edge) continue;
        front_moved = std::max(front_moved, own.likeness_within(front, other, offset));
        front_unmoved = std::max(front_unmoved, own.likeness_within(front, other, {}));
    }
    overlay.front_stays = front_unmoved > front_moved;
    return overlay;
}

bool are_one_drawing_moved(const CheckedSprite& checked, std::span<const NearbyFrame> others) {
    const Figure& first = checked.figure(others[0].frame);
    bool is_moved = false;
    for (const auto& [frame, travel] : others) {
        const Figure& other = checked.figure(frame);
        if (other.area != first.area || other.bounds.size() != first.bounds.size()) return false;
        is_moved = is_moved || (travel == Point{} && other.bounds != first.bounds);
    }
    return is_moved;
}

}  // namespace

std::optional<Displacement> displacement_of(const CheckedSprite& checked, int frame,
                                            std::span<const NearbyFrame> others) {
    const Figure& figure = checked.figure(frame);
    const Heading way = heading_of(checked, figure, others);
    const Lead lead = lead_of(checked, figure, others, way);
    const bool is_at_edge = way.front(figure.bounds) == way.front(Rect::at({}, checked.sprite.size()));
    const double edges = is_at_edge ? lead.back.median() : std::min(lead.back.median(), lead.front.median());
    // However a figure bobs, its feet keep to the ground, so they tell best how far up or down it is.
    const Lengths& feet = way.sign < 0 ? lead.back : lead.front;
    const bool leaves_the_ground = !way.across && feet.least() >= 2 && 5 * feet.spread() <= feet.least() &&
                                   edges >= 0 && lead.centre.median() >= 0.35 * feet.median();
    const bool may_have_moved =
        edges >= 1 && lead.centre.least() >= 1 && lead.centre.spread() <= 1.5 * lead.centre.median();
    if (!leaves_the_ground && !may_have_moved) return {};

    const auto [along, aside, likeness, front_stays] = overlay_of(checked, frame, others, way, is_at_edge);
    // Limbs mislead the alignment and the centre in different frames, so the steadier of the two counts.
    double spread = std::min(along.spread(), lead.centre.spread());
    const double spread_aside = std::min(aside.spread(), lead.centre_aside.spread());
    double distance = along.median();
    const bool is_cut_off = is_at_edge && lead.front.median() < 0.75 * distance;
    if (leaves_the_ground && distance >= 0.35 * feet.median()) {
        distance = feet.median();
        spread = feet.spread();
    } else {
        const bool has_all_moved = edges >= (way.across ? 0.25 : 0.5) * distance && !(is_cut_off && front_stays) &&
                                   lead.centre.median() >= (is_cut_off ? 0.35 : 0.6) * distance;
        const bool is_apart = std::max(along.least(), lead.centre.least()) >= 0.6 * distance;
        // Sound figures go up and down far more than from side to side.
        if (!has_all_moved || !is_apart || spread > (way.across ? 0.7 : 0.4) * distance) return {};
    }
    if (spread_aside > 1.25 * distance) return {};

    const int ahead = way.sign * static_cast<int>(std::lround(distance));
    const int beside = std::abs(aside.median()) < 2 ? 0 : static_cast<int>(std::lround(aside.median()));
    return Displacement{.offset = way.across ? Point{ahead, beside} : Point{beside, ahead},
                        .distance = distance,
                        .figure_size = lead.size.median(),
                        .others_spread = std::max(spread, spread_aside),
                        .likeness = likeness,
                        .is_cut_off = is_cut_off,
                        .others_are_moved = are_one_drawing_moved(checked, others)};
}

}  // namespace celmill
