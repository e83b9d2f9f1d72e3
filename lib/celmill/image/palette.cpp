#include "celmill/image/palette.h"

#include <algorithm>
#include <cstring>

namespace celmill {
namespace {

constexpr std::array rgb_channels{&Rgba::r, &Rgba::g, &Rgba::b};

/// Some of the image's distinct colours, and the channel in which they differ most.
struct Box {
    std::span<Rgba> colours;
    std::uint8_t Rgba::* widest = &Rgba::r;
    int spread = 0;

    explicit Box(std::span<Rgba> members) : colours(members) {
        for (const auto channel : rgb_channels) {
            const auto [low, high] = std::ranges::minmax(colours, {}, channel);
            if (high.*channel - low.*channel <= spread) continue;
            spread = high.*channel - low.*channel;
            widest = channel;
        }
    }

    Rgba mean() const {
        Rgba result = rgb(0);
        for (const auto channel : rgb_channels) {
            std::size_t sum = 0;
            for (const Rgba colour : colours) sum += colour.*channel;
            result.*channel = static_cast<std::uint8_t>(divide_nearest(sum, colours.size()));
        }
        return result;
    }
};

}  // namespace

inline int Palette::index_of(Rgba colour) {
    for (std::size_t at = colour.bits() * 0x9E3779B1U >> 22;; at = (at + 1) % slots_.size()) {
        Slot& slot = slots_[at];
        if (slot.colour == colour.bits() && slot.index >= 0) [[likely]] {
            return slot.index;
        }
        if (slot.index >= 0) continue;
        if (colours_.size() == 256) return -1;
        slot = {colour.bits(), count_of(colours_)};
        colours_.push_back(colour);
        return slot.index;
    }
}

bool Palette::index_row(std::span<const Rgba> row, std::uint8_t* indexes) {
    constexpr std::size_t block = 8;
    for (std::size_t x = 0; x < row.size();) {
        const std::size_t end = std::min(x + block, row.size());
        // Most of a sprite is flat colour, which needs one look-up for a whole block.
        if (end - x == block && std::memcmp(&row[x], &row[x + 1], (block - 1) * sizeof(Rgba)) == 0) {
            const int index = index_of(row[x]);
            if (index < 0) return false;
            std::memset(indexes + x, index, block);
            x = end;
        }
        for (; x < end; ++x) {
            const int index = index_of(row[x]);
            if (index < 0) return false;
            indexes[x] = static_cast<std::uint8_t>(index);
        }
    }
    return true;
}

Quantized quantize(ImageView image, int most) {
    std::vector<Rgba> distinct;
    for (int y = 0; y < image.h(); ++y) {
        for (const Rgba pixel : image.row(y)) {
            const Rgba solid = rgba(pixel.r, pixel.g, pixel.b);
            if (pixel.opaque() && (distinct.empty() || distinct.back() != solid)) distinct.push_back(solid);
        }
    }
    std::ranges::sort(distinct, {}, [](Rgba c) { return c.r << 16 | c.g << 8 | c.b; });
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    if (count_of(distinct) <= most) return {.colours = std::move(distinct)};

    std::vector<Box> boxes{Box(distinct)};
    while (count_of(boxes) < most) {
        Box& box = *std::ranges::max_element(boxes, {}, &Box::spread);
        const std::span<Rgba> members = box.colours;
        std::ranges::stable_sort(members, {}, box.widest);
        box = Box(members.first(members.size() / 2));
        boxes.emplace_back(members.subspan(members.size() / 2));
    }
    Quantized result{.exact = false};
    for (const Box& box : boxes) result.colours.push_back(box.mean());
    return result;
}

int nearest_colour(std::span<const Rgba> colours, Rgba wanted) {
    const auto closest =
        std::ranges::min_element(colours, {}, [&](Rgba colour) { return colour_distance(colour, wanted); });
    return static_cast<int>(closest - colours.begin());
}

}  // namespace celmill
