#include <algorithm>

#include "celmill/atlas/methods.h"

namespace celmill::packing {
namespace {

std::optional<FilledPage> fill(std::span<const Bundle> bundles, std::span<const Size> sizes, const Room& room,
                               Effort effort) {
    FilledPage page{.bundle_count = count_of(bundles)};
    for (const Bundle& bundle : bundles) page.rects.insert(page.rects.end(), bundle.begin(), bundle.end());
    std::ranges::sort(page.rects);
    page.rects.erase(std::unique(page.rects.begin(), page.rects.end()), page.rects.end());
    std::vector<Size> chosen;
    for (const int rect : page.rects) chosen.push_back(sizes[rect]);
    std::optional<Packed> packed = pack_rects(chosen, room, effort);
    if (!packed) return std::nullopt;
    page.packed = std::move(*packed);
    return page;
}

/// How many of the bundles, from the front, fit one page. Doubles and then halves, so a page costs what it holds.
std::size_t count_that_fit(std::span<const Bundle> bundles, std::span<const Size> sizes, const Room& room) {
    std::size_t fits = 1;
    std::size_t too_many = bundles.size() + 1;
    while (fits + 1 < too_many) {
        const std::size_t count =
            too_many > bundles.size() ? std::min(4 * fits, bundles.size()) : (fits + too_many) / 2;
        (fill(bundles.first(count), sizes, room, Effort::any_fit) ? fits : too_many) = count;
    }
    return fits;
}

}  // namespace

Point FilledPage::place_of(int rect) const {
    return packed.places[std::ranges::lower_bound(rects, rect) - rects.begin()];
}

bool fits_a_page(const Bundle& bundle, std::span<const Size> sizes, const Room& room) {
    return fill({&bundle, 1}, sizes, room, Effort::any_fit).has_value();
}

std::vector<FilledPage> fill_pages(std::span<const Bundle> bundles, std::span<const Size> sizes, const Room& room) {
    std::vector<FilledPage> pages;
    if (std::optional<FilledPage> only = fill(bundles, sizes, room, Effort::smallest)) return {std::move(*only)};
    while (!bundles.empty()) {
        const std::size_t count = count_that_fit(bundles, sizes, room);
        // The search for the smallest page also tries the width that `any_fit` did, so it cannot fail.
        pages.push_back(fill(bundles.first(count), sizes, room, Effort::smallest).value_or(FilledPage{}));
        bundles = bundles.subspan(count);
    }
    return pages;
}

}  // namespace celmill::packing
