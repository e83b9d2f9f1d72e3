#include "celmill/source/detect/survey.h"

#include "celmill/image/background.h"

namespace celmill::detect {
namespace {

std::uint16_t tone_of(Rgba pixel, Rgba background) {
    const bool is_ink = stands_out(pixel, background);
    return static_cast<std::uint16_t>(is_ink ? 1 << 12 | (pixel.r >> 4) << 8 | (pixel.g >> 4) << 4 | pixel.b >> 4 : 0);
}

double repeated_share_of(const Lines& lines) {
    double drawn = 1;
    double repeated = 0;
    for (int line = 1; line < lines.length(); ++line) {
        drawn += lines.ink[line] > 0;
        repeated += lines.ink[line] > 0 && lines.unlike[line] == 0;
    }
    return repeated / drawn;
}

}  // namespace

Survey::Survey(ImageView picture, int likeness_sample)
    : picture_(picture),
      likeness_sample_(likeness_sample),
      background_(background_of(picture)),
      tones_(picture.size().area()),
      ink_sums_(tones_.size()) {
    const int w = picture.w();
    for (const int axis : {0, 1}) {
        const std::vector<int> zeros(axis == 0 ? w : picture.h());
        lines_[axis] = {zeros, zeros, zeros, zeros, zeros};
    }
    auto& [columns, rows] = lines_;
    for (int y = 0; y < picture.h(); ++y) {
        std::uint16_t* const tones = &tones_[index(0, y)];
        std::ranges::transform(picture.row(y), tones, [this](Rgba pixel) { return tone_of(pixel, background_); });
        int ink = 0;
        for (int x = 0; x < w; ++x) {
            ink += tones[x] != 0;
            columns.ink[x] += tones[x] != 0;
            ink_sums_[index(x, y)] = ink + ink_before(x + 1, y);
        }
        rows.ink[y] = ink;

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
        const std::uint16_t* const above = tones - w;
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

std::int64_t Survey::ink_in(Rect area) const {
    return ink_before(area.right(), area.bottom()) - ink_before(area.x, area.bottom()) -
           ink_before(area.right(), area.y) + ink_before(area.x, area.y);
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
    for (int y = 0; y < overlap.h; y += step) {
        const std::uint16_t* const a = &tones_[index(0, y)];
        const std::uint16_t* const b = a + (axis == 0 ? index(shift, 0) : index(0, shift));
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
