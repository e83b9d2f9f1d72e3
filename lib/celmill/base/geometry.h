#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <iterator>
#include <string>

namespace celmill {

struct Point {
    int x = 0;
    int y = 0;

    auto operator<=>(const Point&) const = default;
};

struct Size {
    int w = 0;
    int h = 0;

    std::int64_t area() const { return std::int64_t{w} * h; }
    auto operator<=>(const Size&) const = default;

    static void fields(auto& self, auto& visit) { visit(self.w, self.h); }
};

struct Rect {
    int x = 0;
    int y = 0;
    int w = 0;
    int h = 0;

    static Rect at(Point origin, Size size) { return {origin.x, origin.y, size.w, size.h}; }

    int right() const { return x + w; }
    int bottom() const { return y + h; }
    Point origin() const { return {x, y}; }
    Size size() const { return {w, h}; }
    bool empty() const { return w <= 0 || h <= 0; }
    bool contains(Rect inner) const {
        return inner.x >= x && inner.y >= y && inner.right() <= right() && inner.bottom() <= bottom();
    }
    auto operator<=>(const Rect&) const = default;

    static void fields(auto& self, auto& visit) { visit(self.x, self.y, self.w, self.h); }
};

/// The part that both cover; empty when there is none.
inline Rect intersection(Rect a, Rect b) {
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    return {x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
}

/// The smallest rectangle around both. An empty one takes no room.
inline Rect enclosing(Rect a, Rect b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    const int x = std::min(a.x, b.x);
    const int y = std::min(a.y, b.y);
    return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

/// The smallest size that holds either.
inline Size enclosing(Size a, Size b) {
    return {std::max(a.w, b.w), std::max(a.h, b.h)};
}

inline std::string to_text(Size size) {
    return std::to_string(size.w) + "x" + std::to_string(size.h);
}

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
    return (value + divisor - 1) / divisor;
}

/// The nearest quotient of a value that is not negative; halves go up.
template <class Integer>
constexpr Integer divide_nearest(Integer value, Integer divisor) {
    return (value + divisor / 2) / divisor;
}

/// `size`, shrunk in proportion until it fits `box`.
inline Size fitted(Size size, Size box) {
    if (size.w <= box.w && size.h <= box.h) return size;
    const auto scaled = [](std::int64_t side, std::int64_t to, std::int64_t from) {
        return static_cast<int>(std::max<std::int64_t>(1, divide_nearest(side * to, from)));
    };
    const bool width_binds = std::int64_t{size.w} * box.h >= std::int64_t{size.h} * box.w;
    return width_binds ? Size{box.w, scaled(size.h, box.w, size.w)} : Size{scaled(size.w, box.h, size.h), box.h};
}

/// The size of a container as an `int`. The limits keep every count far below its range.
template <class Container>
constexpr int count_of(const Container& container) {
    return static_cast<int>(std::size(container));
}

}  // namespace celmill
