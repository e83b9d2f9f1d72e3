#include "celmill/image/transform.h"

#include <algorithm>
#include <array>
#include <vector>

namespace celmill {
namespace {

/// Calls `visit(old_index, weight)` for each old pixel under new pixel `index`. The weights add up to `old_length`.
template <class Visit>
void for_each_covered(int index, std::int64_t old_length, std::int64_t new_length, Visit visit) {
    const std::int64_t begin = index * old_length;
    const std::int64_t end = begin + old_length;
    for (std::int64_t old = begin / new_length; old * new_length < end; ++old) {
        visit(static_cast<int>(old), std::min(end, (old + 1) * new_length) - std::max(begin, old * new_length));
    }
}

template <class Convert>
void convert_channels(Image& image, Convert convert) {
    for (Rgba& p : image.pixels())
        p = p.a == 0 ? Rgba{} : rgba(convert(p.r, p.a), convert(p.g, p.a), convert(p.b, p.a), p.a);
}

}  // namespace

Image resized(ImageView image, Size size) {
    Image result = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        for (int x = 0; x < size.w; ++x) {
            std::array<std::int64_t, 3> colour{};
            std::int64_t coverage = 0;
            for_each_covered(y, image.h(), size.h, [&](int old_y, std::int64_t height) {
                for_each_covered(x, image.w(), size.w, [&](int old_x, std::int64_t width) {
                    const Rgba pixel = image.at(old_x, old_y);
                    const std::int64_t weight = width * height * pixel.a;
                    colour[0] += weight * pixel.r;
                    colour[1] += weight * pixel.g;
                    colour[2] += weight * pixel.b;
                    coverage += weight;
                });
            });
            const auto alpha = static_cast<int>(divide_nearest(coverage, image.size().area()));
            const auto mean = [&](int channel) { return static_cast<int>(divide_nearest(colour[channel], coverage)); };
            result.at(x, y) = alpha == 0 ? Rgba{} : rgba(mean(0), mean(1), mean(2), alpha);
        }
    }
    return result;
}

Image decimated(ImageView image, int factor) {
    Image result = Image::unfilled({divide_up(image.w(), factor), divide_up(image.h(), factor)});
    const auto middle = [&](int index, int length) { return std::min(index * factor + factor / 2, length - 1); };
    for (int y = 0; y < result.h(); ++y) {
        for (int x = 0; x < result.w(); ++x) result.at(x, y) = image.at(middle(x, image.w()), middle(y, image.h()));
    }
    return result;
}

Image turned_left(ImageView image) {
    Image result = Image::unfilled({image.h(), image.w()});
    for (int y = 0; y < result.h(); ++y) {
        for (int x = 0; x < result.w(); ++x) result.at(x, y) = image.at(image.w() - 1 - y, x);
    }
    return result;
}

Image keyed(ImageView image, Rgba key) {
    Image result = Image::copy_of(image);
    for (Rgba& pixel : result.pixels()) {
        if (colour_distance(pixel, key) == 0) pixel = {};
    }
    return result;
}

void bleed(Image& image) {
    // A flood from the art outwards. It copies colours and never mixes them, so a palette at most doubles.
    std::vector<bool> coloured(image.pixels().size());
    const auto index_of = [&](Point p) { return static_cast<std::size_t>(p.y) * image.w() + p.x; };
    std::vector<Point> front;
    for (int y = 0; y < image.h(); ++y) {
        for (int x = 0; x < image.w(); ++x) {
            if (image.at(x, y).a == 0) continue;
            coloured[index_of({x, y})] = true;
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
