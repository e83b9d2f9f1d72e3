#include "celmill/image/image.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/system.h"

namespace celmill {
namespace {

Rgba over(Rgba top, Rgba bottom) {
    if (top.a == 255 || bottom.a == 0) return top;
    if (top.a == 0) return bottom;
    const int top_weight = top.a * 255;
    const int bottom_weight = bottom.a * (255 - top.a);
    const int total = top_weight + bottom_weight;
    const auto mix = [&](int t, int b) { return divide_nearest(t * top_weight + b * bottom_weight, total); };
    return rgba(mix(top.r, bottom.r), mix(top.g, bottom.g), mix(top.b, bottom.b), divide_nearest(total, 255));
}

/// Calls `combine(from, to)` for each row of the part of `source` that lands on `image`.
template <class Combine>
void for_each_overlapping_row(Image& image, ImageView source, Point at, Combine combine) {
    const Rect area = intersection(image.bounds(), Rect::at(at, source.size()));
    if (area.empty()) return;
    for (int y = area.y; y < area.bottom(); ++y) {
        combine(source.row(y - at.y).subspan(area.x - at.x, area.w), image.row(y).subspan(area.x, area.w));
    }
}

}  // namespace

std::optional<Rgba> parse_argb(std::string_view digits) {
    std::uint32_t bits = 0;
    const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16).ptr;
    if ((digits.size() != 6 && digits.size() != 8) || end != digits.data() + digits.size()) return std::nullopt;
    const auto byte = [&](int shift) { return static_cast<int>(bits >> shift & 0xFF); };
    return rgba(byte(16), byte(8), byte(0), digits.size() == 8 ? byte(24) : 255);
}

Rgba parse_colour(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    if (const std::optional<Rgba> colour = parse_argb(digits); colour && digits.size() == 6) return *colour;
    fail(Rule::bad_setting, "'" + std::string(text) + "' is not a colour", "write six hex digits, such as ff00ff");
}

Image::Image(Size size, Rgba colour) : Image(unfilled(size)) {
    for (Rgba& pixel : pixels()) store(pixel, colour.bits());
}

Image Image::unfilled(Size size) {
    Image image;
    image.size_ = size;
    image.pixels_ = std::make_unique_for_overwrite<Rgba[]>(size.area());
    advise_large(image.pixels_.get(), image.pixels().size_bytes());
    return image;
}

Image Image::copy_of(ImageView view) {
    Image image = unfilled(view.size());
    image.paste(view, {});
    return image;
}

void Image::fill(Rect area, Rgba colour) {
    area = intersection(area, bounds());
    if (area.empty()) return;
    for (int y = area.y; y < area.bottom(); ++y) std::ranges::fill(row(y).subspan(area.x, area.w), colour);
}

void Image::paste(ImageView source, Point at) {
    for_each_overlapping_row(*this, source, at,
                             [](auto from, auto to) { std::memmove(to.data(), from.data(), from.size_bytes()); });
}

void Image::draw(ImageView source, Point at) {
    for_each_overlapping_row(*this, source, at, [](auto from, auto to) {
        if (is_blank({to.data(), {count_of(to), 1}, 0}))
            std::ranges::copy(from, to.begin());
        else
            std::ranges::transform(from, to, to.begin(), over);
    });
}

bool same_pixels(ImageView a, ImageView b) {
    if (a.size() != b.size()) return false;
    for (int y = 0; y < a.h(); ++y) {
        if (std::memcmp(a.row(y).data(), b.row(y).data(), a.row(y).size_bytes()) != 0) return false;
    }
    return true;
}

bool is_blank(ImageView image) {
    for (int y = 0; y < image.h(); ++y) {
        std::uint32_t any = 0;
        for (const Rgba& pixel : image.row(y)) any |= pixel.bits();
        if (std::bit_cast<Rgba>(any).a != 0) return false;
    }
    return true;
}

bool is_all(ImageView area, Rgba colour) {
    for (int y = 0; y < area.h(); ++y) {
        if (std::ranges::count(area.row(y), colour) != area.w()) return false;
    }
    return true;
}

bool is_all_opaque(ImageView image, int least_alpha) {
    for (int y = 0; y < image.h(); ++y) {
        // The bits that a row's pixels share settle most rows, in a loop that vectorises.
        std::uint32_t shared = UINT32_MAX;
        for (const Rgba& pixel : image.row(y)) shared &= pixel.bits();
        if (std::bit_cast<Rgba>(shared).a >= least_alpha) continue;
        if (std::ranges::any_of(image.row(y), [=](Rgba pixel) { return pixel.a < least_alpha; })) return false;
    }
    return true;
}

std::uint64_t digest(ImageView image) {
    std::uint64_t value = image.w();
    for (int y = 0; y < image.h(); ++y) {
        value = digest({reinterpret_cast<const char*>(image.row(y).data()), image.row(y).size_bytes()}, value);
    }
    return value;
}

Rect content_bounds(ImageView image, int least_alpha) {
    const auto has_content = [least = rgba(0, 0, 0, least_alpha).bits()](std::span<const Rgba> pixels) {
        unsigned any = 0;
        for (const Rgba& pixel : pixels) any |= (pixel.bits() & rgb(0).bits()) >= least ? 1 : 0;
        return any != 0;
    };
    int top = 0;
    int bottom = image.h();
    while (top < bottom && !has_content(image.row(top))) ++top;
    while (top < bottom && !has_content(image.row(bottom - 1))) --bottom;
    int left = image.w();
    int right = 0;
    for (int y = top; y < bottom; ++y) {
        const auto row = image.row(y);
        const auto shows = [=](Rgba pixel) { return pixel.a >= least_alpha; };
        if (has_content(row.first(left))) left = static_cast<int>(std::ranges::find_if(row, shows) - row.begin());
        if (has_content(row.subspan(right)))
            right = static_cast<int>(row.rend() - std::find_if(row.rbegin(), row.rend(), shows));
    }
    return top < bottom ? Rect{left, top, right - left, bottom - top} : Rect{};
}

void clear_hidden_colour(std::span<Rgba> pixels) {
    for (Rgba& pixel : pixels) store(pixel, visible_bits(pixel.bits()));
}

int nearest_colour(std::span<const Rgba> colours, Rgba wanted) {
    const auto closest =
        std::ranges::min_element(colours, {}, [&](Rgba colour) { return colour_distance(colour, wanted); });
    return static_cast<int>(closest - colours.begin());
}

}  // namespace celmill
