#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "celmill/base/disjoint_sets.h"
#include "celmill/base/geometry.h"

namespace celmill::detect {

/// Drawn pixels that touch each other.
struct Piece {
    Rect box;
    int pixels = 0;
};

/// Finds the largest pieces of a picture row by row, in memory that grows with its width alone.
class PieceFinder {
public:
    /// Call it for each row in order. `tones` is 0 for background.
    void add_row(int y, std::span<const std::uint16_t> tones);

    /// The largest first, without those that are specks beside the others.
    std::vector<Piece> finish();

private:
    struct Run {
        int begin;
        int end;
        int piece;
    };

    void join(int a, int b);
    void close_finished_pieces();
    void keep_largest();

    std::vector<Run> above_;
    std::vector<Run> runs_;
    std::vector<Piece> open_;  ///< those that the latest rows are part of
    DisjointSets joined_;      ///< of indexes into `open_`
    std::vector<Piece> closed_;
};

}  // namespace celmill::detect
