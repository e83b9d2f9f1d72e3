#include "celmill/detect/blots.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/image/background.h"

namespace celmill {
namespace {

constexpr int most_blots = 1 << 22;
constexpr int no_blot = -1;

/// Tells the drawn pixels of the picture. On a clear background even the faintest is, so that no glow is cut off.
auto drawn_in(ImageView picture) {
    return [background = background_of(picture)](Rgba pixel) {
        return background.a == 0 ? pixel.a != 0 : stands_out(pixel, background);
    };
}

struct DrawnPixel {
    Point at;
    int blot = no_blot;
};

/// Gives runs of pixels their blots, in reading order.
class BlotLabeller {
public:
    BlotLabeller(int width, int gap) : lowest_(width), reach_(gap + 1) {}

    /// Returns the number of the run's blot.
    int add(Rect run) {
        int blot = no_blot;
        int from = std::max(0, run.x - reach_);
        // The run before this one has looked at the columns up to `searched_`, and is joined to all that it found.
        if (last_.blot != no_blot && last_.at.y == run.y && last_.at.x >= from) {
            blot = last_.blot;
            from = searched_;
        }
        searched_ = std::min(count_of(lowest_), run.right() + reach_);
        int joined = blot;
        for (int x = from; x < searched_; ++x) {
            const DrawnPixel above = lowest_[x];
            if (above.blot == no_blot || above.blot == joined || run.y - above.at.y > reach_) continue;
            joined = above.blot;
            if (blot == no_blot) blot = joined;
            blots.join(blot, joined);
        }
        if (blot == no_blot) blot = blots.add({});
        blots.grow(blot, {run, run.w});
        for (int x = run.x; x < run.right(); ++x) last_ = lowest_[x] = {{x, run.y}, blot};
        return blot;
    }

    Blots blots;

private:
    std::vector<DrawnPixel> lowest_;  ///< of each column so far
    DrawnPixel last_;
    int reach_;
    int searched_ = 0;
};

int steps_between(Point a, Point b) {
    return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
}

/// Knows, for each pixel of the current row, the nearest drawn pixel so far. Blots are neighbours where that changes
/// from one to the other.
class NeighbourFinder {
public:
    NeighbourFinder(int width, Blots& blots) : above_(width), row_(width), blots_(blots) {}

    void draw(Rect run, int blot) {
        for (int x = run.x; x < run.right(); ++x) row_[x] = {{x, run.y}, blot};
    }

    void finish_row(int y) {
        const int width = count_of(row_);
        const auto offer = [&](int x, const DrawnPixel& other) {
            DrawnPixel& nearest = row_[x];
            if (other.blot == no_blot) return;
            if (nearest.blot == no_blot || steps_between(other.at, {x, y}) < steps_between(nearest.at, {x, y}))
                nearest = other;
        };
        for (int x = 0; x < width; ++x) {
            offer(x, above_[x]);
            if (x > 0) offer(x, row_[x - 1]);
        }
        for (int x = width - 2; x >= 0; --x) offer(x, row_[x + 1]);
        for (int x = 0; x < width; ++x) {
            note(row_[x], above_[x]);
            if (x > 0) note(row_[x], row_[x - 1]);
        }
        std::swap(above_, row_);
        std::ranges::fill(row_, DrawnPixel{});
    }

    std::vector<Neighbours> take() {
        keep_nearest_of_each_pair();
        std::ranges::sort(found_);
        return std::move(found_);
    }

private:
    void note(const DrawnPixel& a, const DrawnPixel& b) {
        if (a.blot == b.blot || a.blot == no_blot || b.blot == no_blot) return;
        const Neighbours pair{steps_between(a.at, b.at) - 1, std::min(a.blot, b.blot), std::max(a.blot, b.blot)};
        if (pair.gap == 0) return;
        // A border between two blots is met again in row after row.
        const std::size_t recent = recent_[slot_of(pair)];
        if (recent < found_.size() && found_[recent].first == pair.first && found_[recent].second == pair.second) {
            found_[recent].gap = std::min(found_[recent].gap, pair.gap);
            return;
        }
        recent_[slot_of(pair)] = found_.size();
        found_.push_back(pair);
    }

    static std::size_t slot_of(const Neighbours& pair) {
        return (static_cast<std::size_t>(pair.first) * 40'503 + static_cast<std::size_t>(pair.second)) % recent_slots;
    }

    void keep_nearest_of_each_pair() {
        for (Neighbours& pair : found_) {
            const int first = blots_.root_of(pair.first);
            const int second = blots_.root_of(pair.second);
            pair = {pair.gap, std::min(first, second), std::max(first, second)};
        }
        std::erase_if(found_, [](const Neighbours& pair) { return pair.first == pair.second; });
        std::ranges::sort(found_, {}, [](const Neighbours& n) { return std::tuple(n.first, n.second, n.gap); });
        const auto repeats =
            std::ranges::unique(found_, {}, [](const Neighbours& n) { return std::pair(n.first, n.second); });
        found_.erase(repeats.begin(), repeats.end());
    }

    static constexpr std::size_t recent_slots = 1 << 14;

    std::vector<DrawnPixel> above_;
    std::vector<DrawnPixel> row_;
    Blots& blots_;
    std::vector<Neighbours> found_;
    std::vector<std::size_t> recent_ = std::vector<std::size_t>(recent_slots);  ///< indexes into `found_`
};

}  // namespace

int Blots::add(Blot blot) {
    if (count() == most_blots) {
        fail(Rule::limit,
             fmt::format("the sheet has more than {} separate specks, too many to find islands", most_blots),
             "clean its background, or set --cell to a size");
    }
    blots_.push_back(blot);
    return sets_.add();
}

void Blots::grow(int number, Blot more) {
    Blot& blot = blots_[root_of(number)];
    blot = {enclosing(blot.box, more.box), blot.pixels + more.pixels};
}

void Blots::join(int a, int b) {
    a = root_of(a);
    b = root_of(b);
    if (a == b) return;
    if (blots_[a].pixels < blots_[b].pixels) std::swap(a, b);
    grow(a, blots_[b]);
    sets_.join(a, b);
}

std::vector<Blot> Blots::wholes() const {
    std::vector<Blot> wholes;
    for (int number = 0; number < count(); ++number) {
        if (sets_.is_root(number)) wholes.push_back(blots_[number]);
    }
    return wholes;
}

Blots find_blots(ImageView picture, int gap) {
    const auto is_drawn = drawn_in(picture);
    BlotLabeller labeller(picture.w(), std::clamp(gap, 0, std::max(picture.w(), picture.h())));
    for (int y = 0; y < picture.h(); ++y)
        for_each_drawn_run(picture, y, is_drawn, [&](Rect run) { labeller.add(run); });
    return std::move(labeller.blots);
}

BlotsAndNeighbours find_blots_and_neighbours(ImageView picture) {
    const auto is_drawn = drawn_in(picture);
    BlotLabeller labeller(picture.w(), 0);
    NeighbourFinder finder(picture.w(), labeller.blots);
    for (int y = 0; y < picture.h(); ++y) {
        for_each_drawn_run(picture, y, is_drawn, [&](Rect run) { finder.draw(run, labeller.add(run)); });
        finder.finish_row(y);
    }
    std::vector<Neighbours> neighbours = finder.take();
    return {std::move(labeller.blots), std::move(neighbours)};
}

}  // namespace celmill
