#include "celmill/base/limits.h"

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"

namespace celmill::limits {

void check_pictures(std::string_view what, std::int64_t w, std::int64_t h, std::int64_t count,
                    std::int64_t max_pixels) {
    if (w < 1 || h < 1) {
        fail(Rule::bad_image, fmt::format("{} is {}x{}, so it has no pixels", what, w, h),
             "save it again from its editor");
    }
    if (w > image_side || h > image_side) {
        fail(Rule::limit,
             fmt::format("{} is {}x{}, over the limit of {} pixels for an image side", what, w, h, image_side),
             "make it smaller, or split it");
    }
    check_frames(what, count);
    check_pixels(what, w * h * count, max_pixels);
}

void check_pixels(std::string_view what, std::int64_t pixels, std::int64_t max_pixels) {
    if (pixels <= max_pixels) return;
    fail(Rule::limit, fmt::format("{} has {} pixels, over the limit of {} decoded pixels", what, pixels, max_pixels),
         "make it smaller, or raise --max-pixels");
}

void check_list(std::string_view what, std::size_t length) {
    if (length > list_length)
        fail(Rule::limit, fmt::format("they are over the limit of {} {}", list_length, what), "name fewer");
}

void check_guessable(std::int64_t pixels, std::int64_t max_pixels) {
    const std::int64_t most = (max_pixels > default_pixels ? max_pixels : default_pixels) / 2;
    if (pixels <= most) return;
    fail(Rule::limit,
         fmt::format("the picture has {} pixels, over the limit of {} for guessing its cell", pixels, most),
         fmt::format("state the cell with --cell, or raise --max-pixels to {}", 2 * pixels));
}

void check_frames(std::string_view what, std::int64_t count) {
    if (count <= frames) return;
    fail(Rule::limit, fmt::format("{} has {} frames, over the limit of {} frames in a sprite", what, count, frames),
         "split it into several sprites");
}

}  // namespace celmill::limits
