// A skyline packer that chooses the rectangle for the gap, not the gap for the rectangle: it always fills the
// lowest gap, with the tallest rectangle that leaves no sliver beside it.

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "celmill/atlas/methods.h"

namespace celmill::packing {
namespace {

/// The rectangles of one width that are still to be placed, the tallest last.
struct Pile {
    int width = 0;
    std::span<const int> rects;
};

struct Segment {
    int x = 0;
    int width = 0;
    int top = 0;
};

class Skyline {
public:
    /// `order` sorts `sizes` by width and then height.
    Skyline(std::span<const Size> sizes, std::span<const int> order, int width)
        : sizes_(sizes), segments_{{0, width, 0}} {
        while (!order.empty()) {
            const int pile_width = sizes[order[0]].w;
            const auto end = std::ranges::upper_bound(order, pile_width, {}, [&](int rect) { return sizes[rect].w; });
            piles_.push_back({pile_width, {order.begin(), end}});
            order = {end, order.end()};
        }
    }

    std::optional<Packed> pack(int max_height) {
        Packed packed{.places = std::vector<Point>(sizes_.size())};
        while (!piles_.empty()) {
            const auto gap = std::ranges::min_element(segments_, {}, &Segment::top) - segments_.begin();
            const auto pile = choose(segments_[gap].width);
            if (pile == piles_.end()) {
                segments_[gap].top = std::min(top_at(gap - 1), top_at(gap + 1));
                merge_around(gap);
                continue;
            }
            const int rect = pile->rects.back();
            pile->rects = pile->rects.first(pile->rects.size() - 1);
            if (pile->rects.empty()) piles_.erase(pile);
            const Point place = packed.places[rect] = put(gap, sizes_[rect]);
            packed.size = enclosing(packed.size, Size{place.x + sizes_[rect].w, place.y + sizes_[rect].h});
            if (packed.size.h > max_height) return std::nullopt;
        }
        return packed;
    }

private:
    int top_at(std::ptrdiff_t index) const {
        return index < 0 || index >= std::ssize(segments_) ? INT32_MAX : segments_[index].top;
    }

    std::vector<Pile>::iterator choose(int gap) {
        auto best = piles_.end();
        std::pair<int, int> best_score{INT32_MIN, 0};
        for (auto pile = piles_.begin(); pile != piles_.end() && pile->width <= gap; ++pile) {
            const int beside = gap - pile->width;
            const int height = sizes_[pile->rects.back()].h;
            const int sliver = beside < piles_.front().width ? beside : 0;
            // A tall rectangle that waits costs more at the end than a sliver does now.
            const std::pair score{height * (pile->width - 4 * sliver) / pile->width, pile->width};
            if (score < best_score) continue;
            best_score = score;
            best = pile;
        }
        return best;
    }

    /// Puts the rectangle against the taller side of the gap.
    Point put(std::ptrdiff_t gap, Size size) {
        const Segment old = segments_[gap];
        const bool on_left = top_at(gap - 1) >= top_at(gap + 1);
        const Point place{on_left ? old.x : old.x + old.width - size.w, old.top};
        segments_[gap] = {place.x, size.w, old.top + size.h};
        if (size.w < old.width) {
            segments_.insert(segments_.begin() + gap + (on_left ? 1 : 0),
                             {on_left ? old.x + size.w : old.x, old.width - size.w, old.top});
            if (!on_left) ++gap;
        }
        merge_around(gap);
        return place;
    }

    void merge_around(std::ptrdiff_t index) {
        for (const std::ptrdiff_t left : {index, index - 1}) {
            if (left < 0 || top_at(left) != top_at(left + 1)) continue;
            segments_[left].width += segments_[left + 1].width;
            segments_.erase(segments_.begin() + left + 1);
        }
    }

    std::span<const Size> sizes_;
    std::vector<Pile> piles_;
    std::vector<Segment> segments_;
};

/// The full width, and with effort a spread around the square: as many as a fixed amount of work allows.
std::vector<int> widths_to_try(const Room& room, std::int64_t area, int widest, int count, Effort effort) {
    std::vector<int> widths{room.side};
    if (effort == Effort::any_fit) return widths;
    if (room.pot) {
        for (int width = (room.side - room.padding) / 2; width > 0 && width + room.padding >= widest; width /= 2)
            widths.push_back(width + room.padding);
        return widths;
    }
    const int tries = std::clamp(60'000 / count, 6, 160);
    const double square = std::sqrt(static_cast<double>(area));
    const int low = std::max(widest, static_cast<int>(square * 0.7));
    const int high = std::min(room.side, std::max(low + widest, static_cast<int>(square * 1.4)));
    for (int i = 0; i < tries && low <= high; ++i) widths.push_back(low + (high - low) * i / (tries - 1));
    widths.erase(std::unique(widths.begin(), widths.end()), widths.end());
    return widths;
}

/// Less is better. A page that is far from square counts as a little larger than it is.
std::pair<std::int64_t, int> cost_of(Size size, const Room& room) {
    const auto side = [&](int length) {
        return static_cast<std::int64_t>(room.pot ? std::bit_ceil(static_cast<unsigned>(length - room.padding))
                                                  : length - room.padding);
    };
    const auto [shorter, longer] = std::minmax({side(size.w), side(size.h)});
    return {std::max(shorter, longer / 3) * longer, static_cast<int>(longer)};
}

}  // namespace

std::optional<Packed> pack_rects(std::span<const Size> sizes, const Room& room, Effort effort) {
    std::int64_t area = 0;
    for (const Size size : sizes) area += size.area();
    if (area > Size{room.side, room.side}.area()) return std::nullopt;
    std::vector<int> order(sizes.size());
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::stable_sort(order, {}, [&](int rect) { return sizes[rect]; });

    const std::vector<int> widths = widths_to_try(room, area, sizes[order.back()].w, count_of(sizes), effort);
    std::vector<std::optional<Packed>> tries(widths.size());
    room.workers->for_each(count_of(widths),
                           [&](int i) { tries[i] = Skyline(sizes, order, widths[i]).pack(room.side); });
    std::optional<Packed> best;
    for (std::optional<Packed>& packed : tries) {
        if (packed && (!best || cost_of(packed->size, room) < cost_of(best->size, room))) best = std::move(packed);
    }
    return best;
}

}  // namespace celmill::packing
