// What is drawn in a picture: its background, and the connected components of the rest.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "celmill/base/disjoint_sets.h"
#include "celmill/image/image.h"

namespace celmill {

/// The first and the last row, and the ends of the rows between.
std::vector<Rgba> border_pixels(ImageView picture);

/// The colour that comes most often among `colours`, which are at least one.
Rgba commonest_colour(std::vector<Rgba> colours);

/// The colour behind the art: clear if any pixel is, or else the commonest colour of the picture's border.
Rgba background_of(ImageView picture);

/// Whether the pixel is art. It allows for the noise of a scan or a JPEG, and for a haze of alpha.
constexpr bool stands_out(Rgba pixel, Rgba background) {
    constexpr int tolerance = 3 * 6 * 6;
    constexpr int least_alpha = 16;
    return pixel.a >= least_alpha && (background.a == 0 || colour_distance(pixel, background) > tolerance);
}

/// Calls `visit` with the rectangle of each unbroken run in `row`, which is row `y`, for which `is_drawn` holds.
void for_each_run(const auto& row, int y, auto is_drawn, auto visit) {
    for (auto start = std::ranges::find_if(row, is_drawn); start != row.end();) {
        const auto end = std::find_if_not(start, row.end(), is_drawn);
        visit(Rect{static_cast<int>(start - row.begin()), y, static_cast<int>(end - start), 1});
        start = std::find_if(end, row.end(), is_drawn);
    }
}

void for_each_drawn_run(ImageView picture, int y, auto is_drawn, auto visit) {
    for_each_run(picture.row(y), y, is_drawn, visit);
}

/// Drawn pixels that touch, or that have been joined.
struct Component {
    Rect box;
    std::int64_t pixels = 0;
};

inline constexpr int no_component = -1;

/// Numbered components that can be joined. Any of their numbers then stands for the whole.
class Components {
public:
    int count() const { return count_of(components_); }

    /// Returns its number.
    int add(Component component);
    void grow(int number, Component more);
    void join(int a, int b);

    /// The one number that all joined components share.
    int root_of(int number) { return sets_.root_of(number); }
    const Component& at(int number) { return components_[root_of(number)]; }

    /// One for each set of joined components.
    std::vector<Component> roots() const;

private:
    std::vector<Component> components_;
    DisjointSets sets_;
};

/// Finds connected components in one pass over a picture's runs of drawn pixels, with one row of state.
class ComponentFinder {
public:
    /// Pixels with at most `gap` blank ones between them are connected. A diagonal step counts as one.
    explicit ComponentFinder(int width, int gap = 0) : lowest_(width), reach_(gap + 1) {}

    /// Runs come in reading order. Returns the number of the run's component.
    int add(Rect run);

    Components& components() { return components_; }

    /// Removes the components that no row below `y` can reach, and renumbers the rest. It keeps memory bounded.
    std::vector<Component> take_finished(int y);

private:
    struct Run {
        int y = 0;
        int right = 0;
        int component = no_component;
    };

    Components components_;
    std::vector<Run> lowest_;  ///< in each column so far
    Run last_;
    int reach_;
    int searched_ = 0;  ///< `last_` has looked at the columns before this one, and is joined to all that it found
};

}  // namespace celmill
