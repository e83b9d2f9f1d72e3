#include "celmill/source/detect/survey.h"

#include <algorithm>
#include <tuple>

#include "celmill/image/background.h"

namespace celmill::detect {
namespace {

std::uint16_t tone_of(Rgba pixel, Rgba background) {
    const bool is_drawn = stands_out(pixel, background);
    return static_cast<std::uint16_t>(is_drawn ? 1 << 12 | (pixel.r >> 4) << 8 | (pixel.g >> 4) << 4 | pixel.b >> 4
                                               : 0);
}

void write_tones(std::span<const Rgba> row, Rgba background, std::uint16_t* tones) {
    std::ranges::transform(row, tones, [background](Rgba pixel) { return tone_of(pixel, background); });
}

double repeated_share_of(const Lines& lines) {
    double drawn = 1;
    double repeated = 0;
    for (int line = 1; line < lines.length(); ++line) {
        drawn += lines.drawn[line] > 0;
        repeated += lines.drawn[line] > 0 && lines.unlike[line] == 0;
    }
    return repeated / drawn;
}

}  // namespace

Survey::Survey(ImageView picture, int likeness_sample, std::int64_t huge_pixels)
    : picture_(picture),
      likeness_sample_(likeness_sample),
      background_(background_of(picture)),
      is_huge_(picture.size().area() > huge_pixels),
      tones_(is_huge_ ? 2 * picture.w() : picture.size().area()),
      drawn_counts_(picture.size(), is_huge_) {
    const int w = picture.w();
    for (const int axis : {0, 1}) {
        const std::vector<int> zeros(axis == 0 ? w : picture.h());
        lines_[axis] = {zeros, zeros, zeros, zeros, zeros};
    }
    auto& [columns, rows] = lines_;
    const auto kept_row = [&](std::size_t y) { return &tones_[(is_huge_ ? y % 2 : y) * w]; };
    for (int y = 0; y < picture.h(); ++y) {
        std::uint16_t* const tones = kept_row(y);
        write_tones(picture.row(y), background_, tones);
        int drawn = 0;
        for (int x = 0; x < w; ++x) {
            drawn += tones[x] != 0;
            columns.drawn[x] += tones[x] != 0;
        }
        rows.drawn[y] = drawn;
        drawn_counts_.add_row(y, {tones, tones + w}, columns.drawn);

        int busy = 0;
        for (int x = 1; x < w; ++x) {
            const int joined = (tones[x] != 0) & (tones[x - 1] != 0);
            const int unlike = tones[x] != tones[x - 1];
            columns.joined[x] += joined;
            columns.changed[x] += joined & unlike;
            columns.unlike[x] += unlike;
            busy += unlike;
        }
        rows.busy[y] = busy;

        if (y == 0) continue;
        const std::uint16_t* const above = kept_row(y - 1);
        std::array<int, 3> totals{};
        for (int x = 0; x < w; ++x) {
            const int joined = (tones[x] != 0) & (above[x] != 0);
            const int unlike = tones[x] != above[x];
            totals[0] += joined;
            totals[1] += joined & unlike;
            totals[2] += unlike;
            columns.busy[x] += unlike;
        }
        std::tie(rows.joined[y], rows.changed[y], rows.unlike[y]) = std::tuple_cat(totals);
    }
    repeated_share_ = (repeated_share_of(columns) + repeated_share_of(rows)) / 2;
}

const std::uint16_t* Survey::tones_of(int y, std::vector<std::uint16_t>& scratch) const {
    if (!is_huge_) return &tones_[static_cast<std::size_t>(y) * picture_.w()];
    scratch.resize(picture_.w());
    write_tones(picture_.row(y), background_, scratch.data());
    return scratch.data();
}

double Survey::likeness(int axis, int shift) {
    const auto [known, is_new] = likeness_[axis].try_emplace(shift, 0.0);
    if (!is_new) return known->second;
    const Size overlap{picture_.w() - (axis == 0 ? shift : 0), picture_.h() - (axis == 1 ? shift : 0)};
    if (overlap.w < 1 || overlap.h < 1) return 0;
    // An odd step does not fall in with the pitch of a grid.
    const int step = static_cast<int>(overlap.area() / likeness_sample_) | 1;
    std::int64_t either = 0;
    std::int64_t both = 0;
    std::int64_t same = 0;
    std::array<std::vector<std::uint16_t>, 2> scratch;
    for (int y = 0; y < overlap.h; y += step) {
        const std::uint16_t* const a = tones_of(y, scratch[0]);
        const std::uint16_t* const b = axis == 0 ? a + shift : tones_of(y + shift, scratch[1]);
        std::array<std::uint16_t, 3> counts{};
        for (int x = 0; x < overlap.w; ++x) {
            counts[0] = static_cast<std::uint16_t>(counts[0] + ((a[x] | b[x]) != 0));
            counts[1] = static_cast<std::uint16_t>(counts[1] + ((a[x] & b[x]) != 0));
            counts[2] = static_cast<std::uint16_t>(counts[2] + ((a[x] != 0) & (a[x] == b[x])));
        }
        either += counts[0];
        both += counts[1];
        same += counts[2];
    }
    // Half for the shape and half for its colours, so that a recoloured frame is still somewhat alike.
    known->second = either == 0 ? 0 : static_cast<double>(both + same) / static_cast<double>(2 * either);
    return known->second;
}

}  // namespace celmill::detect
