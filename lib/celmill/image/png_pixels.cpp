#include "celmill/image/png_pixels.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "celmill/image/deflate.h"
#include "celmill/image/stb.h"

namespace celmill::png {
namespace {

constexpr std::size_t vector_slack = 16;

/// Turns unfiltered rows into pixels.
class RowExpander {
public:
    explicit RowExpander(const Header& header) : header_(header) {
        const std::uint8_t* alphas = unsigned_data(header.transparency);
        if (header.colour == Colour::indexed) {
            colours_.fill(rgb(0));
            std::ranges::copy(palette_colours(header), colours_.begin());
        } else if (header.colour == Colour::grey && !is_plain_grey()) {
            const int top = (1 << header.depth) - 1;
            for (int i = 0; i <= top; ++i) colours_[i] = rgb(0x010101 * (i * 255 / top));
            if (!header.transparency.empty()) colours_[alphas[1] & top] = {};
        } else if (header.colour == Colour::rgb && !header.transparency.empty()) {
            key_ = rgba(alphas[1], alphas[3], alphas[5]);
        }
    }

    void expand(const std::uint8_t* __restrict in, std::span<Rgba> out) const {
        switch (header_.colour) {
            case Colour::rgba:
                for (std::size_t x = 0; x < out.size(); ++x) {
                    std::uint32_t bits = 0;
                    std::memcpy(&bits, in + 4 * x, 4);
                    store(out[x], visible_bits(bits));
                }
                return;
            case Colour::grey_alpha:
                for (std::size_t x = 0; x < out.size(); ++x) out[x] = {in[2 * x], in[2 * x], in[2 * x], in[2 * x + 1]};
                return clear_hidden_colour(out);
            case Colour::rgb:
                for (std::size_t x = 0; x < out.size(); ++x) out[x] = {in[3 * x], in[3 * x + 1], in[3 * x + 2], 255};
                if (key_.a != 0) std::ranges::replace(out, key_, Rgba{});
                return;
            default:
                if (!is_plain_grey()) return look_up(in, out);
                for (std::size_t x = 0; x < out.size(); ++x)
                    store(out[x], in[x] * rgba(1, 1, 1, 0).bits() | rgb(0).bits());
        }
    }

private:
    bool is_plain_grey() const {
        return header_.colour == Colour::grey && header_.depth == 8 && header_.transparency.empty();
    }

    void look_up(const std::uint8_t* in, std::span<Rgba> out) const {
        const std::size_t depth = header_.depth;
        if (depth == 8) {
            for (std::size_t x = 0; x < out.size(); ++x) out[x] = colours_[in[x]];
            return;
        }
        for (std::size_t x = 0, bit = 0; x < out.size(); ++x, bit += depth) {
            out[x] = colours_[in[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1)];
        }
    }

    Header header_;
    std::array<Rgba, 256> colours_{};
    Rgba key_{};
};

Image decode_with_stb(Header header, ByteView packed) {
    {
        Bytes verified(filtered_bytes(header), '\0');
        inflate(packed, {unsigned_data(verified), verified.size()});
    }
    // stb_image leaves colours past a short palette unset; ours are black.
    Bytes palette(header.palette);
    if (!palette.empty()) palette.resize(std::size_t{3} * 256);
    header.palette = palette;
    return stb::decode(still_file(header, packed));
}

}  // namespace

std::vector<Rgba> palette_colours(const Header& header) {
    std::vector<Rgba> colours;
    for (std::size_t i = 0; i < header.palette.size() / 3; ++i) {
        const std::uint8_t* entry = unsigned_data(header.palette) + 3 * i;
        const int alpha = i < header.transparency.size() ? unsigned_data(header.transparency)[i] : 255;
        colours.push_back(rgba(entry[0], entry[1], entry[2], alpha));
    }
    clear_hidden_colour(colours);
    return colours;
}

std::size_t filtered_bytes(const Header& header) {
    const auto pass_bytes = [&](int w, int h) { return w > 0 ? (header.row_bytes(w) + 1) * h : 0; };
    if (!header.interlaced) return pass_bytes(header.size.w, header.size.h);
    // Each Adam7 pass: its first pixel, and the steps to the next.
    constexpr std::array<Rect, 7> passes{
        {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};
    std::size_t total = 0;
    for (const Rect pass : passes) {
        total += pass_bytes(divide_up(header.size.w - pass.x, pass.w), divide_up(header.size.h - pass.y, pass.h));
    }
    return total;
}

Image decode_pixels(const Header& header, ByteView packed) {
    if (header.interlaced || header.depth > 8) return decode_with_stb(header, packed);

    // The filtered rows are inflated into the end of the image's own memory. They start far enough in that each row
    // of pixels ends before the row that it is made from, which the next one needs for unfiltering.
    const std::size_t total = filtered_bytes(header);
    const std::size_t length = header.row_bytes(header.size.w);
    const std::size_t pitch = header.size.w * sizeof(Rgba);
    const std::size_t start = pitch + (pitch - std::min(pitch, length + 1)) * (header.size.h - 1);
    Image image = Image::unfilled({header.size.w, static_cast<int>((start + total + vector_slack) / pitch + 1)});
    std::uint8_t* const filtered = reinterpret_cast<std::uint8_t*>(image.pixels().data()) + start;
    std::fill_n(filtered - length, length, 0);
    std::fill_n(filtered + total, vector_slack, 0);
    inflate(packed, {filtered, total});

    const RowExpander expander(header);
    const int step = divide_up(header.bits_per_pixel(), 8);
    std::uint8_t* row = filtered + 1;
    for (int y = 0, unfiltered = 0; y < header.size.h; ++y, row += length + 1) {
        if (y == unfiltered) unfiltered += unfilter(row, length, step, header.size.h - y);
        expander.expand(row, image.row(y));
    }
    image.keep_rows(header.size.h);
    return image;
}

}  // namespace celmill::png
