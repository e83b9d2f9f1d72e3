#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/source/opened_picture.h"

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

/// Where a picture of `inner` starts in one of `outer`.
constexpr Point anchored(Size inner, Size outer, Anchor anchor) {
    const auto place = static_cast<int>(anchor);
    return {(outer.w - inner.w) * (place % 3) / 2, (outer.h - inner.h) * (place / 3) / 2};
}

/// Enlarges by `up` or shrinks by `down`; one of them is 1.
struct Scale {
    int up = 1;
    int down = 1;
};

/// The settings on which the art itself may also have something to say.
struct ArtSettings {
    std::optional<Size> cell;
    std::optional<int> count;
    std::optional<Gap> margin;
    std::optional<Gap> spacing;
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
    OpenOptions open;
    ArtSettings overrides;  ///< these win over the art
    ArtSettings defaults;   ///< these count where the art is silent
    std::vector<NamedAnimation> animations;
    std::vector<Box> boxes;
    Series series = Series::automatic;
    Scale scale;
    std::optional<Size> fit;
    Anchor anchor = Anchor::bottom;
    bool has_exact_section = false;  ///< the project file names this very sprite
    bool keeps_blank_cells = false;  ///< the last cells of a sheet are frames even if they are blank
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
