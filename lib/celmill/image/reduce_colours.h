#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "celmill/image/frames.h"

namespace celmill {

/// The colours that an output can tell apart.
enum class ColourDepth : std::uint8_t {
    rgb565,  ///< and a pixel is either opaque or clear
    rgba8888,
};

constexpr std::uint16_t to_rgb565(Rgba colour) {
    return static_cast<std::uint16_t>((colour.r >> 3) << 11 | (colour.g >> 2) << 5 | colour.b >> 3);
}

constexpr Rgba from_rgb565(int value) {
    const int r = value >> 11 & 31;
    const int g = value >> 5 & 63;
    const int b = value & 31;
    return rgba(r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2);
}

/// Wholly opaque, or all zeros.
constexpr Rgba with_hard_alpha(Rgba colour) {
    return colour.opaque() ? rgba(colour.r, colour.g, colour.b) : Rgba{};
}

/// The colour with the alpha that an output of that depth gives it, and all the bits of its other channels.
constexpr Rgba with_alpha_of(ColourDepth depth, Rgba colour) {
    return depth == ColourDepth::rgb565 || colour.a == 0 ? with_hard_alpha(colour) : colour;
}

/// The colour as an output of that depth shows it; all zeros if it is clear.
constexpr Rgba at_depth(Rgba colour, ColourDepth depth) {
    if (depth == ColourDepth::rgba8888) return colour.a == 0 ? Rgba{} : colour;
    return colour.opaque() ? from_rgb565(to_rgb565(colour)) : Rgba{};
}

struct ChosenColours {
    std::vector<Rgba> colours;  ///< if a pixel is clear, so is one of these: at `rgb565`, the first
    bool is_exact = true;       ///< every pixel has its own colour among them

    bool has_clear() const { return !colours.empty() && colours[0].a == 0; }
};

/// The frames' own colours, dark to light. If there are more than `most`, which is 2 to 256 and counts the clear one,
/// it gives those that stand for them best. The same frames give the same colours on every machine.
ChosenColours choose_colours(const Frames& frames, int most, ColourDepth depth, Workers& workers);

/// An indexed file's `palette` up to the last entry that the frames use, and then any colours of theirs that it lacks.
/// Unused entries are left out only if there would be more than `most`. Gives nothing if there still are.
/// The colours keep all their bits, so that entries which are equal in RGB565 stay apart.
std::optional<ChosenColours> file_colours(const Frames& frames, std::vector<Rgba> palette, int most, ColourDepth depth,
                                          Workers& workers);

/// `palette` in its own order, after a clear colour if the frames need one.
ChosenColours fixed_colours(const Frames& frames, std::span<const Rgba> palette, ColourDepth depth, Workers& workers);

/// The image in at most `most` colours, counting the clear one. It is not dithered.
Image with_fewer_colours(ImageView image, int most, Workers& workers);

/// Numbers up to 256 exact colours in the order that it meets them.
class ExactPalette {
public:
    ExactPalette() { slots_.fill({0, -1}); }
    explicit ExactPalette(std::span<const Rgba> first);

    /// Writes each pixel's number to `indexes`. Returns false at the 257th colour.
    bool index_row(std::span<const Rgba> row, std::uint8_t* indexes);

    std::span<const Rgba> colours() const { return colours_; }

private:
    struct Slot {
        std::uint32_t colour;
        int index;
    };

    int index_of(Rgba colour);

    std::array<Slot, 1024> slots_{};
    std::vector<Rgba> colours_;
};

/// How far apart two colours look: green counts most, and blue least.
constexpr int perceived_distance(Rgba a, Rgba b) {
    const auto square = [](int value) { return value * value; };
    return 3 * square(a.r - b.r) + 4 * square(a.g - b.g) + 2 * square(a.b - b.b) + 6 * square(a.a - b.a);
}

/// Finds the closest of some colours, and never a clear one. It remembers its answers, so each thread needs its own.
class NearestColour {
public:
    explicit NearestColour(std::span<const Rgba> colours);

    /// `wanted` is not clear.
    int index_of(Rgba wanted) {
        Entry& known = known_[wanted.bits() * 0x9E3779B1U >> (32 - known_bits)];
        if (known.colour != wanted) known = {wanted, search(wanted)};
        return known.index;
    }

private:
    struct Entry {
        Rgba colour{};
        int index = 0;
    };
    static constexpr int known_bits = 10;

    int search(Rgba wanted) const;

    /// Colours with much the same green, laid out so that the compiler measures them all at once.
    struct Block {
        static constexpr int size = 16;
        std::array<std::array<float, size>, 4> slopes{};
        std::array<int, size> starts{};
        int least_green = 0;
        int most_green = 0;
    };

    std::vector<Block> by_green_;
    std::vector<Entry> known_;
};

}  // namespace celmill
