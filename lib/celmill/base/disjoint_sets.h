#pragma once

#include <numeric>
#include <vector>

#include "celmill/base/geometry.h"

namespace celmill {

/// The numbers from 0 up, in sets that can be joined (union-find). A set is known by one member, its root.
class DisjointSets {
public:
    explicit DisjointSets(int count = 0) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    /// Adds the next number as a set of its own, and returns it.
    int add() { return parents_.emplace_back(count_of(parents_)); }

    bool is_root(int member) const { return parents_[member] == member; }

    int root_of(int member) {
        while (!is_root(member)) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    /// The set of `kept` takes in that of `other`, and keeps its root.
    void join(int kept, int other) {
        const int root = root_of(kept);
        parents_[root_of(other)] = root;
    }

private:
    std::vector<int> parents_;
};

}  // namespace celmill
