#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "celmill/base/disjoint_sets.h"
#include "celmill/image/image.h"

namespace celmill {

/// Drawn pixels that touch, or that have been joined.
struct Blot {
    Rect box;
    std::int64_t pixels = 0;
};

/// Two blots with no other between them, and the blank pixels that part them. A diagonal step counts as one.
struct Neighbours {
    int gap = 0;
    int first = 0;
    int second = 0;

    auto operator<=>(const Neighbours&) const = default;
};

/// Numbered blots that can be joined. Any of their numbers then stands for the whole.
class Blots {
public:
    int count() const { return count_of(blots_); }

    /// Returns its number.
    int add(Blot blot);
    void grow(int number, Blot more);
    void join(int a, int b);

    /// The one number that all joined blots share.
    int root_of(int number) { return sets_.root_of(number); }
    const Blot& at(int number) { return blots_[root_of(number)]; }

    /// Each whole blot, once.
    std::vector<Blot> wholes() const;

private:
    std::vector<Blot> blots_;
    DisjointSets sets_;
};

// Both of these read the picture once, keep two rows of state, and throw an `Error` for millions of blots.

/// What is drawn on the picture's background, where pixels with at most `gap` blank ones between them are one blot.
Blots find_blots(ImageView picture, int gap);

struct BlotsAndNeighbours {
    Blots blots;
    std::vector<Neighbours> neighbours;  ///< each pair once, the nearest first
};

/// The blots of pixels that touch, and which of them lie next to each other.
BlotsAndNeighbours find_blots_and_neighbours(ImageView picture);

}  // namespace celmill
