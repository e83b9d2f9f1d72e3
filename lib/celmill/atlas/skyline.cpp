// A skyline packer that chooses the rectangle for the gap, not the gap for the rectangle: it always fills the
// lowest gap, with the tallest rectangle that leaves no sliver beside it.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "celmill/atlas/packing.h"

namespace celmill::packing {
namespace {

enum class Effort : std::uint8_t { any_fit, smallest };

/// The rectangles of one width that are still to be placed, the tallest last.
struct WidthBucket {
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
            const int bucket_width = sizes[order[0]].w;
            const auto end = std::ranges::upper_bound(order, bucket_width, {}, [&](int rect) { return sizes[rect].w; });
            buckets_.push_back({bucket_width, {order.begin(), end}});
            order = {end, order.end()};
        }
    }

    std::optional<Packed> pack(int max_height) {
        Packed packed{.places = std::vector<Point>(sizes_.size())};
        while (!buckets_.empty()) {
            const auto gap = std::ranges::min_element(segments_, {}, &Segment::top) - segments_.begin();
            const auto bucket = choose(segments_[gap].width);
            if (bucket == buckets_.end()) {
                segments_[gap].top = std::min(top_at(gap - 1), top_at(gap + 1));
                merge_around(gap);
                continue;
            }
            const int rect = bucket->rects.back();
            bucket->rects = bucket->rects.first(bucket->rects.size() - 1);
            if (bucket->rects.empty()) buckets_.erase(bucket);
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

    std::vector<WidthBucket>::iterator choose(int gap) {
        auto best = buckets_.end();
        std::pair<int, int> best_score{INT32_MIN, 0};
        for (auto bucket = buckets_.begin(); bucket != buckets_.end() && bucket->width <= gap; ++bucket) {
            const int beside = gap - bucket->width;
            const int height = sizes_[bucket->rects.back()].h;
            const int sliver = beside < buckets_.front().width ? beside : 0;
            // A tall rectangle that waits costs more at the end than a sliver does now.
            const std::pair score{height * (bucket->width - 4 * sliver) / bucket->width, bucket->width};
            if (score < best_score) continue;
            best_score = score;
            best = bucket;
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
    std::vector<WidthBucket> buckets_;
    std::vector<Segment> segments_;
};

/// The full width, and with effort a spread around the square: as many as a fixed amount of work allows.
std::vector<int> widths_to_try(const PageLimits& page_limits, std::int64_t area, int widest, int count, Effort effort) {
    std::vector<int> widths{page_limits.side};
    if (effort == Effort::any_fit) return widths;
    if (page_limits.pot) {
        for (int width = (page_limits.side - page_limits.padding) / 2;
             width > 0 && width + page_limits.padding >= widest; width /= 2)
            widths.push_back(width + page_limits.padding);
        return widths;
    }
    const int tries = std::clamp(60'000 / count, 6, 160);
    const double square = std::sqrt(static_cast<double>(area));
    const int low = std::max(widest, static_cast<int>(square * 0.7));
    const int high = std::min(page_limits.side, std::max(low + widest, static_cast<int>(square * 1.4)));
    for (int i = 0; i < tries && low <= high; ++i) widths.push_back(low + (high - low) * i / (tries - 1));
    widths.erase(std::unique(widths.begin(), widths.end()), widths.end());
    return widths;
}

/// Less is better. A page that is far from square counts as a little larger than it is.
std::pair<std::int64_t, int> cost_of(Size size, const PageLimits& page_limits) {
    const auto side = [&](int length) {
        return static_cast<std::int64_t>(page_limits.pot
                                             ? std::bit_ceil(static_cast<unsigned>(length - page_limits.padding))
                                             : length - page_limits.padding);
    };
    const auto [shorter, longer] = std::minmax({side(size.w), side(size.h)});
    return {std::max(shorter, longer / 3) * longer, static_cast<int>(longer)};
}

/// Packs rectangles on one page without turning them. Empty if it finds no way.
std::optional<Packed> pack_rects(std::span<const Size> sizes, const PageLimits& page_limits, Effort effort) {
    std::int64_t area = 0;
    for (const Size size : sizes) area += size.area();
    if (area > Size{page_limits.side, page_limits.side}.area()) return std::nullopt;
    std::vector<int> order(sizes.size());
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::stable_sort(order, {}, [&](int rect) { return sizes[rect]; });

    const std::vector<int> widths = widths_to_try(page_limits, area, sizes[order.back()].w, count_of(sizes), effort);
    std::vector<std::optional<Packed>> tries(widths.size());
    page_limits.workers->for_each(count_of(widths),
                                  [&](int i) { tries[i] = Skyline(sizes, order, widths[i]).pack(page_limits.side); });
    std::optional<Packed> best;
    for (std::optional<Packed>& packed : tries) {
        if (packed && (!best || cost_of(packed->size, page_limits) < cost_of(best->size, page_limits)))
            best = std::move(packed);
    }
    return best;
}

std::optional<FilledPage> fill(std::span<const Bundle> bundles, std::span<const Size> sizes,
                               const PageLimits& page_limits, Effort effort) {
    FilledPage page{.bundle_count = count_of(bundles)};
    for (const Bundle& bundle : bundles) page.rects.insert(page.rects.end(), bundle.begin(), bundle.end());
    std::ranges::sort(page.rects);
    page.rects.erase(std::unique(page.rects.begin(), page.rects.end()), page.rects.end());
    std::vector<Size> chosen;
    for (const int rect : page.rects) chosen.push_back(sizes[rect]);
    std::optional<Packed> packed = pack_rects(chosen, page_limits, effort);
    if (!packed) return std::nullopt;
    page.packed = std::move(*packed);
    return page;
}

/// How many of the bundles, from the front, fit one page. Doubles and then halves, so a page costs what it holds.
std::size_t count_that_fit(std::span<const Bundle> bundles, std::span<const Size> sizes,
                           const PageLimits& page_limits) {
    std::size_t fits = 1;
    std::size_t too_many = bundles.size() + 1;
    while (fits + 1 < too_many) {
        const std::size_t count =
            too_many > bundles.size() ? std::min(4 * fits, bundles.size()) : (fits + too_many) / 2;
        (fill(bundles.first(count), sizes, page_limits, Effort::any_fit) ? fits : too_many) = count;
    }
    return fits;
}

}  // namespace

Point FilledPage::place_of(int rect) const {
    return packed.places[std::ranges::lower_bound(rects, rect) - rects.begin()];
}

bool fits_a_page(const Bundle& bundle, std::span<const Size> sizes, const PageLimits& page_limits) {
    return fill({&bundle, 1}, sizes, page_limits, Effort::any_fit).has_value();
}

std::vector<FilledPage> fill_pages(std::span<const Bundle> bundles, std::span<const Size> sizes,
                                   const PageLimits& page_limits) {
    std::vector<FilledPage> pages;
    if (std::optional<FilledPage> only = fill(bundles, sizes, page_limits, Effort::smallest)) return {std::move(*only)};
    while (!bundles.empty()) {
        const std::size_t count = count_that_fit(bundles, sizes, page_limits);
        // The search for the smallest page also tries the width that `any_fit` did, so it cannot fail.
        pages.push_back(fill(bundles.first(count), sizes, page_limits, Effort::smallest).value_or(FilledPage{}));
        bundles = bundles.subspan(count);
    }
    return pages;
}

}  // namespace celmill::packing
