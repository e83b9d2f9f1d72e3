#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/base/limits.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

enum class Series : std::uint8_t { automatic, on, off };

constexpr auto choice_names(Series /*tag*/) {
    return std::to_array<std::string_view>({"auto", "on", "off"});
}

/// Where a small frame sits in a larger one. Three rows of three.
enum class Anchor : std::uint8_t { top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right };

constexpr auto choice_names(Anchor /*tag*/) {
    return std::to_array<std::string_view>(
        {"top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"});
}

/// Enlarges by `up` or shrinks by `down`; one of them is 1.
struct Scale {
    int up = 1;
    int down = 1;
};

/// The settings on which the art itself may also have something to say.
struct Stated {
    std::optional<Size> cell;
    std::optional<int> count;
    std::optional<int> margin;
    std::optional<int> spacing;
    std::optional<Rate> fps;
    std::optional<Mode> mode;
    std::optional<std::vector<int>> frames;
    std::optional<Point> pivot;
};

/// An animation of the project file. With neither `frames` nor `row`, it adjusts the art's own of that name.
struct NamedAnimation {
    std::string name;
    std::vector<int> frames;
    std::optional<int> row;
    std::vector<int> holds;
    std::optional<Rate> fps;
    std::optional<Mode> mode;
};

/// How to read one sprite.
struct ReadOptions {
    Stated firm;      ///< overrules the art
    Stated fallback;  ///< counts where the art is silent
    std::vector<NamedAnimation> animations;
    std::vector<Box> boxes;
    Series series = Series::automatic;
    std::optional<Rgba> key_color;
    Scale scale;
    std::optional<Size> fit;
    Anchor anchor = Anchor::bottom;
    std::vector<std::string> layers;
    std::int64_t max_pixels = limits::default_pixels;
};

/// The first of these that has a value, or none.
template <class T, class... Rest>
std::optional<T> first_of(const std::optional<T>& first, const Rest&... rest) {
    if constexpr (sizeof...(rest) > 0) {
        if (!first) return first_of(rest...);
    }
    return first;
}

}  // namespace celmill
