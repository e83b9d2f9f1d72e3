#include "celmill/image/transform.h"

#include <algorithm>
#include <vector>

namespace celmill {
namespace {

template <class Convert>
void convert_channels(Image& image, Convert convert) {
    for (Rgba& p : image.pixels())
        p = p.a == 0 ? Rgba{} : rgba(convert(p.r, p.a), convert(p.g, p.a), convert(p.b, p.a), p.a);
}

}  // namespace

Image turned_left(ImageView image) {
    Image result = Image::unfilled({image.h(), image.w()});
    for (int y = 0; y < result.h(); ++y) {
        for (int x = 0; x < result.w(); ++x) result.at(x, y) = image.at(image.w() - 1 - y, x);
    }
    return result;
}

Image flipped(ImageView image, bool in_x, bool in_y) {
    Image result = Image::unfilled(image.size());
    for (int y = 0; y < result.h(); ++y) {
        std::ranges::copy(image.row(in_y ? image.h() - 1 - y : y), result.row(y).begin());
        if (in_x) std::ranges::reverse(result.row(y));
    }
    return result;
}

void clear_colour(Image& image, Rgba key) {
    constexpr std::uint32_t colour_bits = rgba(255, 255, 255, 0).bits();
    for (Rgba& pixel : image.pixels())
        store(pixel, ((pixel.bits() ^ key.bits()) & colour_bits) == 0 ? 0 : pixel.bits());
}

void bleed(Image& image) {
    // A flood from the art outwards. It copies colours and never mixes them, so a palette at most doubles.
    std::vector<bool> coloured(image.pixels().size());
    const auto index_of = [&](Point p) { return static_cast<std::size_t>(p.y) * image.w() + p.x; };
    const auto is_clear = [&](int x, int y) { return image.bounds().contains({x, y, 1, 1}) && image.at(x, y).a == 0; };
    std::vector<Point> front;
    for (int y = 0; y < image.h(); ++y) {
        for (int x = 0; x < image.w(); ++x) {
            if (image.at(x, y).a == 0) continue;
            coloured[index_of({x, y})] = true;
            // Only the art's edge spreads, and listing all of it would take twice the image's memory.
            if (is_clear(x - 1, y) || is_clear(x + 1, y) || is_clear(x, y - 1) || is_clear(x, y + 1))
                front.push_back({x, y});
        }
    }
    for (std::vector<Point> next; !front.empty(); front.swap(next), next.clear()) {
        for (const Point from : front) {
            const Rgba colour = image.at(from.x, from.y);
            for (const Point step : {Point{-1, 0}, Point{1, 0}, Point{0, -1}, Point{0, 1}}) {
                const Point to{from.x + step.x, from.y + step.y};
                if (!image.bounds().contains(Rect::at(to, {1, 1})) || coloured[index_of(to)]) continue;
                coloured[index_of(to)] = true;
                image.at(to.x, to.y) = rgba(colour.r, colour.g, colour.b, 0);
                next.push_back(to);
            }
        }
    }
}

void premultiply(Image& image) {
    convert_channels(image, [](int value, int alpha) { return divide_nearest(value * alpha, 255); });
}

void unpremultiply(Image& image) {
    convert_channels(image, [](int value, int alpha) { return std::min(255, divide_nearest(value * 255, alpha)); });
}

}  // namespace celmill
