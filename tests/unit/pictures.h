#pragma once

#include <initializer_list>
#include <random>
#include <string_view>

#include "celmill/sprite/sprite.h"

/// What the unit tests share.
namespace celmill::test {

/// `#` is white, `o` is black, and anything else is clear.
inline Image drawn(std::initializer_list<std::string_view> rows) {
    Image image({count_of(*rows.begin()), count_of(rows)});
    int y = 0;
    for (const std::string_view row : rows) {
        for (int x = 0; x < image.w(); ++x)
            image.at(x, y) = row[x] == '#' ? rgb(0xFFFFFF) : row[x] == 'o' ? rgb(0) : Rgba{};
        ++y;
    }
    return image;
}

/// Gives the same numbers with any standard library.
class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    bool coin() { return between(0, 1) == 1; }
    std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }

    /// Runs of pixels from `colours`, as art has.
    Image image(Size size, std::span<const Rgba> colours) {
        Image image(size);
        Rgba colour = colours[0];
        for (Rgba& pixel : image.pixels())
            pixel = colour = coin() ? colour : colours[between(0, count_of(colours) - 1)];
        return image;
    }

private:
    std::mt19937 engine_;
};

/// The rule of the `Error` that `work` throws, or nothing if it throws none.
inline std::string rule_of(const std::function<void()>& work) {
    Diagnostics faults;
    return attempt(faults, {}, work) ? "" : std::string(id_of(faults[0].rule));
}

}  // namespace celmill::test
