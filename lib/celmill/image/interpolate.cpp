#include <algorithm>
#include <array>
#include <vector>

#include "celmill/image/transform.h"

namespace celmill {
namespace {

constexpr std::int64_t whole_weight = 1 << 12;

/// The two old pixels between whose centres that of a new one lies, along one axis.
struct Between {
    std::array<int, 2> places{};
    std::array<std::int64_t, 2> weights{};
};

std::vector<Between> neighbours_along(std::int64_t old_length, std::int64_t new_length) {
    std::vector<Between> all;
    for (std::int64_t i = 0; i < new_length; ++i) {
        const std::int64_t centre = divide_nearest((2 * i + 1) * old_length * whole_weight, 2 * new_length);
        const auto at = std::clamp<std::int64_t>(centre - whole_weight / 2, 0, (old_length - 1) * whole_weight);
        const auto before = static_cast<int>(at / whole_weight);
        const std::int64_t past = at % whole_weight;
        all.push_back({{before, before + (past > 0 ? 1 : 0)}, {whole_weight - past, past}});
    }
    return all;
}

}  // namespace

Image sampled(ImageView image, Size size) {
    // The outer and the inner old pixel, which differ only if the centre lies on the line between two.
    const auto under = [](std::int64_t index, std::int64_t old_length, std::int64_t new_length) {
        const auto before = static_cast<int>(((2 * index + 1) * old_length - 1) / (2 * new_length));
        const auto after = static_cast<int>((2 * index + 1) * old_length / (2 * new_length));
        return 2 * index + 1 < new_length ? std::array{before, after} : std::array{after, before};
    };
    std::vector<std::array<int, 2>> columns(size.w);
    for (int x = 0; x < size.w; ++x) columns[x] = under(x, image.w(), size.w);
    Image result = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        const std::array<int, 2> rows = under(y, image.h(), size.h);
        std::ranges::transform(columns, result.row(y).begin(), [&](std::array<int, 2> across) {
            Rgba pixel = image.at(across[0], rows[0]);
            for (int i = 1; i < 4 && pixel.a == 0; ++i) pixel = image.at(across[i % 2], rows[i / 2]);
            return pixel;
        });
    }
    return result;
}

Image interpolated(ImageView image, Size size) {
    const std::vector<Between> columns = neighbours_along(image.w(), size.w);
    const std::vector<Between> rows = neighbours_along(image.h(), size.h);
    Image result = Image::unfilled(size);
    for (int y = 0; y < size.h; ++y) {
        for (int x = 0; x < size.w; ++x) {
            std::array<std::int64_t, 3> sums{};
            std::int64_t coverage = 0;
            for (int corner = 0; corner < 4; ++corner) {
                const Rgba pixel = image.at(columns[x].places[corner % 2], rows[y].places[corner / 2]);
                const std::int64_t weight = columns[x].weights[corner % 2] * rows[y].weights[corner / 2] * pixel.a;
                sums = {sums[0] + weight * pixel.r, sums[1] + weight * pixel.g, sums[2] + weight * pixel.b};
                coverage += weight;
            }
            const auto alpha = static_cast<int>(divide_nearest(coverage, whole_weight * whole_weight));
            const auto mean = [&](int channel) { return static_cast<int>(divide_nearest(sums[channel], coverage)); };
            result.at(x, y) = alpha == 0 ? Rgba{} : rgba(mean(0), mean(1), mean(2), alpha);
        }
    }
    return result;
}

}  // namespace celmill
