#include "celmill/sprite/frame_sample.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "celmill/image/background.h"

namespace celmill {
namespace {

/// Evenly spaced pixels of the frame, its edges among them.
Image thinned(ImageView frame) {
    constexpr int longest_side = 128;
    Image sample = Image::unfilled({std::min(frame.w(), longest_side), std::min(frame.h(), longest_side)});
    for (int y = 0; y < sample.h(); ++y) {
        const std::span<const Rgba> row = frame.row(y * (frame.h() - 1) / std::max(1, sample.h() - 1));
        for (int x = 0; x < sample.w(); ++x) sample.at(x, y) = row[x * (frame.w() - 1) / std::max(1, sample.w() - 1)];
    }
    return sample;
}

/// The background of most of the pictures. A colour that leaves a third of their borders to others is part of the art.
Rgba shared_background(std::span<const Image> images) {
    std::vector<Rgba> backgrounds;
    for (const Image& image : images) backgrounds.push_back(background_of(image));
    const Rgba usual = commonest_colour(std::move(backgrounds));
    int border = 0;
    int drawn = 0;
    for (const Image& image : images) {
        for (const Rgba pixel : border_pixels(image)) {
            ++border;
            drawn += stands_out(pixel, usual);
        }
    }
    return 3 * drawn < border ? usual : Rgba{};
}

}  // namespace

std::vector<FrameSample> FrameSample::take(const Frames& frames, std::span<const int> indexes) {
    std::vector<Image> images;
    for (const int index : indexes) images.push_back(thinned(frames.at(index).pixels));
    const Rgba background = shared_background(images);
    std::vector<FrameSample> samples;
    for (std::size_t i = 0; i < images.size(); ++i) {
        FrameSample sample(indexes[i], std::move(images[i]), background);
        if (sample.area_ > 0) samples.push_back(std::move(sample));
    }
    return samples;
}

FrameSample::FrameSample(int index, Image pixels, Rgba background) : index_(index), pixels_(std::move(pixels)) {
    for (int y = 0; y < pixels_.h(); ++y) {
        for (int x = 0; x < pixels_.w(); ++x) {
            Rgba& pixel = pixels_.at(x, y);
            if (!stands_out(pixel, background)) {
                pixel = {};
                continue;
            }
            ++area_;
            centre_x_ += x;
            centre_y_ += y;
            ++colour_counts_[pixel.r / 32 * 64 + pixel.g / 32 * 8 + pixel.b / 32];
        }
    }
    centre_x_ /= std::max(1, area_);
    centre_y_ /= std::max(1, area_);
}

bool FrameSample::fills_a_side() const {
    const ImageView view = pixels_;
    const auto is_filled = [&](Rect side) {
        int drawn = 0;
        for (int y = side.y; y < side.bottom(); ++y) {
            for (int x = side.x; x < side.right(); ++x) drawn += view.at(x, y).a != 0;
        }
        return 10 * drawn >= 9 * side.size().area();
    };
    const auto [w, h] = view.size();
    return is_filled({0, 0, w, 1}) || is_filled({0, h - 1, w, 1}) || is_filled({0, 0, 1, h}) ||
           is_filled({w - 1, 0, 1, h});
}

double FrameSample::main_colour_share() const {
    return static_cast<double>(std::ranges::max(colour_counts_)) / area_;
}

Resemblance FrameSample::overlap_with(const FrameSample& other, Point shift) const {
    constexpr int near_colour = 3 * 16 * 16;
    const ImageView own = pixels_;
    const ImageView others = other.pixels_;
    const Rect shared = intersection(own.bounds(), Rect::at({-shift.x, -shift.y}, others.size()));
    int both = 0;
    int same = 0;
    for (int y = shared.y; y < shared.bottom(); ++y) {
        for (int x = shared.x; x < shared.right(); ++x) {
            const Rgba a = own.at(x, y);
            const Rgba b = others.at(x + shift.x, y + shift.y);
            if (a.a == 0 || b.a == 0) continue;
            ++both;
            same += colour_distance(a, b) <= near_colour;
        }
    }
    const double either = area_ + other.area_ - both;
    return {.shape = both / either, .pixels = same / either};
}

Resemblance FrameSample::resemblance_to(const FrameSample& other) const {
    Resemblance found = overlap_with(other, {static_cast<int>(std::lround(other.centre_x_ - centre_x_)),
                                             static_cast<int>(std::lround(other.centre_y_ - centre_y_))});
    // A limb that moves shifts the centre of a body that does not.
    found.pixels = std::max(found.pixels, overlap_with(other, {}).pixels);
    for (std::size_t i = 0; i < colour_counts_.size(); ++i) {
        found.colours += std::min(static_cast<double>(colour_counts_[i]) / area_,
                                  static_cast<double>(other.colour_counts_[i]) / other.area_);
    }
    return found;
}

}  // namespace celmill
