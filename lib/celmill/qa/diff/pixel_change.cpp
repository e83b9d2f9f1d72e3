#include "celmill/qa/diff/pixel_change.h"

#include <set>
#include <unordered_map>

#include "celmill/image/transform.h"

namespace celmill {
namespace {

/// Clear outside the picture.
Rgba visible_at(ImageView image, int x, int y) {
    if (x < 0 || y < 0 || x >= image.w() || y >= image.h() || image.at(x, y).a == 0) return {};
    return image.at(x, y);
}

/// Whether `holds(x, y)` for every pixel of `area`. It stops at the first for which it does not.
bool holds_throughout(Rect area, auto holds) {
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            if (!holds(x, y)) return false;
        }
    }
    return true;
}

std::int64_t count_pixels(Rect area, auto counts) {
    std::int64_t count = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) count += counts(x, y) ? 1 : 0;
    }
    return count;
}

std::int64_t count_visible(ImageView image) {
    return count_pixels(image.bounds(), [&](int x, int y) { return image.at(x, y).a != 0; });
}

/// A drawing that the frame's edge cuts still has its far side, so each side of its box suggests an offset.
bool find_move(ImageView before, ImageView after, PixelChange& change) {
    const Rect was = content_bounds(before);
    const Rect now = content_bounds(after);
    if (was.empty() || now.empty()) return false;
    for (const int dy : std::set{now.y - was.y, now.bottom() - was.bottom(), 0}) {
        for (const int dx : std::set{now.x - was.x, now.right() - was.right(), 0}) {
            const Rect moved{was.x + dx, was.y + dy, was.w, was.h};
            const auto agrees = [&](int x, int y) {
                return visible_at(after, x, y) == visible_at(before, x - dx, y - dy);
            };
            if ((dx == 0 && dy == 0) || !holds_throughout(enclosing(now, intersection(moved, after.bounds())), agrees))
                continue;
            if (2 * count_visible(after) <= count_visible(before)) return false;
            change.offset = {dx, dy};
            change.is_cut_off = !after.bounds().contains(moved);
            return true;
        }
    }
    return false;
}

/// The shape is the same, and each old colour became one new colour wherever it was.
bool find_recolouring(ImageView before, ImageView after, PixelChange& change) {
    constexpr std::size_t most_colours = 1 << 18;
    std::unordered_map<std::uint32_t, Rgba> colours;
    const bool is_mapped = holds_throughout(Rect::at({}, enclosing(before.size(), after.size())), [&](int x, int y) {
        const Rgba was = visible_at(before, x, y);
        const Rgba now = visible_at(after, x, y);
        return was.a == now.a && colours.try_emplace(was.bits(), now).first->second == now &&
               colours.size() <= most_colours;
    });
    if (!is_mapped) return false;
    std::erase_if(colours, [](const auto& each) { return each.first == each.second.bits(); });
    // Where each pixel has a colour of its own, any touch of the brush would pass for one.
    if (change.pixels < 2 * count_of(colours) && 2 * change.pixels < count_visible(after)) return false;
    if (colours.size() == 1)
        change.only_colour = {std::bit_cast<Rgba>(colours.begin()->first), colours.begin()->second};
    return true;
}

}  // namespace

PixelChange compare_pixels(ImageView before, ImageView after) {
    using enum PixelChange::Kind;
    PixelChange change;
    change.pixels = count_pixels(Rect::at({}, enclosing(before.size(), after.size())),
                                 [&](int x, int y) { return visible_at(before, x, y) != visible_at(after, x, y); });
    if (change.pixels == 0) return change;
    if (find_move(before, after, change)) {
        change.kind = moved;
    } else if (before.size() == after.size() && same_pixels(flipped(before, true, false), after)) {
        change.kind = mirrored;
    } else {
        change.kind = find_recolouring(before, after, change) ? recoloured : redrawn;
    }
    return change;
}

Image changed_pixels(ImageView before, ImageView after) {
    Image marks = Image::unfilled(enclosing(before.size(), after.size()));
    for (int y = 0; y < marks.h(); ++y) {
        for (int x = 0; x < marks.w(); ++x) {
            const Rgba was = visible_at(before, x, y);
            const Rgba now = visible_at(after, x, y);
            const int dim = now.a * (40 + now.luma() / 4) / 255;
            marks.at(x, y) = was == now   ? rgba(16 + dim, 17 + dim, 24 + dim)
                             : was.a == 0 ? rgb(0x6FDC8C)
                             : now.a == 0 ? rgb(0xFF5648)
                                          : rgb(0xFF7AD9);
        }
    }
    return marks;
}

}  // namespace celmill
