#include "celmill/qa/rules/figure.h"

#include <algorithm>

#include "celmill/image/background.h"

namespace celmill {
namespace {

int drawn_around(ImageView frame, Rgba background, Point at, int radius) {
    const Rect area = intersection(frame.bounds(), {at.x - radius, at.y - radius, 2 * radius + 1, 2 * radius + 1});
    int drawn = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) drawn += stands_out(frame.at(x, y), background);
    }
    return drawn;
}

/// `at` is drawn, and the pixel to its left is not.
bool starts_speck(ImageView frame, Rgba background, Point at) {
    constexpr int clear_radius = 3;
    if (at.y > 0 && stands_out(frame.at(at.x, at.y - 1), background)) return false;
    const int drawn = drawn_around(frame, background, at, 1);
    return drawn <= largest_speck && drawn_around(frame, background, at, clear_radius) == drawn;
}

}  // namespace

Figure measure_figure(ImageView frame, Rgba background) {
    Figure figure{.digest = digest(frame), .is_flat = is_all(frame, frame.at(0, 0))};
    const auto is_drawn = [=](Rgba pixel) { return stands_out(pixel, background); };
    std::int64_t sum_x = 0;
    std::int64_t sum_y = 0;
    for (int y = 0; y < frame.h(); ++y) {
        for_each_drawn_run(frame, y, is_drawn, [&](Rect run) {
            figure.area += run.w;
            sum_x += std::int64_t{run.x + run.right() - 1} * run.w / 2;
            sum_y += std::int64_t{y} * run.w;
            figure.bounds = enclosing(figure.bounds, run);
            if (count_of(figure.specks) < most_specks && starts_speck(frame, background, {run.x, y}))
                figure.specks.push_back({run.x, y});
        });
    }
    if (figure.area == 0) return figure;
    figure.centre_x = static_cast<double>(sum_x) / static_cast<double>(figure.area);
    figure.centre_y = static_cast<double>(sum_y) / static_cast<double>(figure.area);
    return figure;
}

}  // namespace celmill
