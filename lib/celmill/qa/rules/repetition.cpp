#include "celmill/qa/rules/repetition.h"

#include <algorithm>

namespace celmill {
namespace {

/// The share of the art that is found again `pitch` pixels further on.
double repetition_at(const CheckedSprite& checked, ImageView strip, Point pitch) {
    constexpr int near_colour = 3 * 24 * 24;
    constexpr int most_lines = 32;
    const Point step{pitch.x == 0 ? strip.w() / most_lines + 1 : 1, pitch.y == 0 ? strip.h() / most_lines + 1 : 1};
    int drawn = 0;
    int same = 0;
    for (int y = 0; y + pitch.y < strip.h(); y += step.y) {
        for (int x = 0; x + pitch.x < strip.w(); x += step.x) {
            const Rgba here = strip.at(x, y);
            const Rgba there = strip.at(x + pitch.x, y + pitch.y);
            drawn += checked.is_drawn(here) || checked.is_drawn(there);
            same += checked.is_drawn(here) && checked.is_drawn(there) && colour_distance(here, there) <= near_colour;
        }
    }
    return static_cast<double>(same) / std::max(1, drawn);
}

}  // namespace

std::optional<int> better_pitch(const CheckedSprite& checked, bool across) {
    constexpr std::int64_t most_pixels = 1 << 22;
    const Sprite& sprite = checked.sprite;
    const Size size = sprite.size();
    const int columns = std::min(sprite.origin.columns, sprite.frames.count());
    const int cells = across ? columns : divide_up(sprite.frames.count(), columns);
    if (size.area() * cells > most_pixels) return {};
    const auto along = [&](int length) { return across ? Point{length, 0} : Point{0, length}; };
    const int cell = across ? size.w : size.h;
    Image strip(across ? Size{cells * size.w, size.h} : Size{size.w, cells * size.h});
    for (int i = 0; i < cells; ++i) strip.paste(sprite.frames.at(across ? i : i * columns).pixels, along(i * cell));

    const double at_cell = repetition_at(checked, strip, along(cell));
    std::optional<int> best;
    double to_beat = std::max(0.5, at_cell + 0.3);
    for (int pitch = divide_up(cell, 2); pitch <= std::min(2 * cell, cells * cell / 2); ++pitch) {
        // Two poses that take turns repeat at twice their own cell, but are not wholly unlike.
        if (cells * cell % pitch != 0 || (pitch == 2 * cell && at_cell > 0.33)) continue;
        const double repetition = repetition_at(checked, strip, along(pitch));
        if (repetition <= to_beat) continue;
        best = pitch;
        to_beat = repetition;
    }
    return best;
}

}  // namespace celmill
