// The weights here were chosen with tests/qa/one_bit.py, on the corpus and the part "tune".
#include "celmill/device/figure.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <vector>

namespace celmill {
namespace {

int channel_step(Rgba a, Rgba b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

/// For each pixel of a figure, how strongly it is to be lit; under 0 for dark. A row of padding lies above and below.
class Votes {
public:
    explicit Votes(ImageView figure)
        : w_(figure.w()),
          end_(w_ * (figure.h() + 1)),
          votes_(end_ + w_),
          joins_left_(votes_),
          joins_above_(votes_),
          next_(votes_) {
        for (int y = 0; y < figure.h(); ++y) {
            for (int x = 0; x < w_; ++x) {
                if (figure.at(x, y).opaque()) add_pixel(figure, x, y);
            }
        }
    }

    bool is_lit(int x, int y) const { return votes_[(y + 1) * w_ + x] >= 0; }

    /// Averages each vote with those of its neighbours of the same colour.
    void spread() {
        for (int i = w_; i < end_; ++i) {
            const auto pull = [&](int other, int joins) { return (votes_[other] - votes_[i]) * joins; };
            const auto pulls =
                static_cast<std::int16_t>(pull(i - 1, joins_left_[i]) + pull(i + 1, joins_left_[i + 1]) +
                                          pull(i - w_, joins_above_[i]) + pull(i + w_, joins_above_[i + w_]));
            next_[i] = static_cast<std::int16_t>(votes_[i] + pulls / 5);
        }
        votes_.swap(next_);
    }

    /// Gives each pixel the bit of the majority among itself and its neighbours of the same colour.
    void follow_majority() {
        for (int i = w_; i < end_; ++i) {
            const auto side = [&](int of) { return votes_[of] < 0 ? -1 : 1; };
            next_[i] =
                static_cast<std::int16_t>(side(i) + side(i - 1) * joins_left_[i] + side(i + 1) * joins_left_[i + 1] +
                                          side(i - w_) * joins_above_[i] + side(i + w_) * joins_above_[i + w_]);
        }
        votes_.swap(next_);
    }

private:
    /// One level of a channel, in votes. The sum of four differences between votes fits 16 bits.
    static constexpr int unit = 4;
    static constexpr int least_shade = 16;

    /// How many of a pixel's four neighbours have its colour.
    static int alike_neighbours(ImageView figure, int x, int y) {
        const auto is_alike = [&](int other_x, int other_y) {
            if (other_x < 0 || other_x >= figure.w() || other_y < 0 || other_y >= figure.h()) return 0;
            const Rgba other = figure.at(other_x, other_y);
            return other.opaque() && channel_step(other, figure.at(x, y)) < least_shade ? 1 : 0;
        };
        return is_alike(x - 1, y) + is_alike(x + 1, y) + is_alike(x, y - 1) + is_alike(x, y + 1);
    }

    void add_pixel(ImageView figure, int x, int y) {
        const Rgba pixel = figure.at(x, y);
        const int i = (y + 1) * w_ + x;
        const bool has_left = x > 0 && figure.at(x - 1, y).opaque();
        const bool has_above = y > 0 && figure.at(x, y - 1).opaque();
        const bool is_inside = has_left && has_above && x + 1 < w_ && figure.at(x + 1, y).opaque() &&
                               y + 1 < figure.h() && figure.at(x, y + 1).opaque();
        // Every pixel leans to being lit, so that no broad part is lost. A bright one leans more, and most on the rim.
        const int brightness = std::max((pixel.luma() + std::max({pixel.r, pixel.g, pixel.b})) / 2 - 80, 0);
        // So does the rim of a dark part that is thicker than an outline, or the lines at its ends would put it out.
        const bool is_dark_rim = brightness == 0 && !is_inside && alike_neighbours(figure, x, y) == 3;
        const int lean = is_dark_rim ? 64 : brightness * (is_inside ? 2 : 7) / 16;
        votes_[i] = static_cast<std::int16_t>(unit * (32 + lean));
        if (has_left) joins_left_[i] = compare(pixel, figure.at(x - 1, y), i, i - 1);
        if (has_above) joins_above_[i] = compare(pixel, figure.at(x, y - 1), i, i - w_);
    }

    /// Returns 1 if the two are of one colour, or near it. If not, it moves votes from the darker to the brighter.
    std::int16_t compare(Rgba a, Rgba b, int at_a, int at_b) {
        constexpr int least_line = 24;
        constexpr int strongest_line = 112;
        const int step = channel_step(a, b);
        if (step < least_line) return step < least_shade ? 1 : 0;
        const bool is_brighter =
            a.luma() != b.luma() ? a.luma() > b.luma() : std::tie(a.r, a.g, a.b) > std::tie(b.r, b.g, b.b);
        const int moved = std::min(step, strongest_line) * (is_brighter ? unit : -unit);
        votes_[at_a] = static_cast<std::int16_t>(votes_[at_a] + moved);
        votes_[at_b] = static_cast<std::int16_t>(votes_[at_b] - moved);
        return 0;
    }

    int w_;
    int end_;
    std::vector<std::int16_t> votes_;
    std::vector<std::int16_t> joins_left_;
    std::vector<std::int16_t> joins_above_;
    std::vector<std::int16_t> next_;
};

bool is_near_a_lit_pixel(const Bitmap& bitmap, int x, int y) {
    for (int row = std::max(y - 2, 0); row <= std::min(y + 2, bitmap.size.h - 1); ++row) {
        const int reach = 2 - std::abs(row - y);
        for (int column = std::max(x - reach, 0); column <= std::min(x + reach, bitmap.size.w - 1); ++column) {
            if (bitmap.row(row)[column] != 0) return true;
        }
    }
    return false;
}

}  // namespace

void light_by_contrast(ImageView frame, Bitmap& bitmap) {
    constexpr int spreads = 5;
    constexpr int majorities = 3;
    // A tall figure is taken in bands, to bound the memory. Each has all the rows around it that can sway its votes.
    constexpr int band_rows = 384;
    constexpr int reach = 1 + spreads + majorities;
    const Rect bounds = content_bounds(frame, 128);
    for (int top = bounds.y; top < bounds.bottom(); top += band_rows) {
        const Rect area = intersection(bounds, {bounds.x, top - reach, bounds.w, band_rows + 2 * reach});
        const ImageView figure = frame.part(area);
        Votes votes(figure);
        for (int pass = 0; pass < spreads; ++pass) votes.spread();
        for (int pass = 0; pass < majorities; ++pass) votes.follow_majority();
        for (int y = top - area.y; y < std::min(area.h, top - area.y + band_rows); ++y) {
            std::uint8_t* const row = bitmap.row(area.y + y) + area.x;
            for (int x = 0; x < area.w; ++x) row[x] = figure.at(x, y).opaque() && votes.is_lit(x, y) ? 1 : 0;
        }
    }
}

Survival survival_of(ImageView frame, const Bitmap& bitmap) {
    Survival survival;
    std::int64_t area = 0;
    std::int64_t unseen = 0;
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            if (!frame.at(x, y).opaque()) continue;
            ++area;
            unseen += is_near_a_lit_pixel(bitmap, x, y) ? 0 : 1;
            for (const Point before : {Point{std::max(x - 1, 0), y}, Point{x, std::max(y - 1, 0)}}) {
                const Rgba other = frame.at(before.x, before.y);
                if (!other.opaque() || channel_step(frame.at(x, y), other) < 48) continue;
                ++survival.lines;
                survival.lines_kept += bitmap.row(y)[x] ^ bitmap.row(before.y)[before.x];
            }
        }
    }
    survival.loses_a_part = 20 * unseen > area;
    return survival;
}

}  // namespace celmill
