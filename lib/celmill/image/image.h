#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "celmill/base/geometry.h"

namespace celmill {

/// Straight, not premultiplied, colour. Every decoder gives a clear pixel as all zeros.
struct alignas(4) Rgba {
    std::uint8_t r, g, b, a;

    constexpr std::uint32_t bits() const {
        if (std::is_constant_evaluated()) return std::bit_cast<std::uint32_t>(*this);
        // GCC 12 vectorises no loop that copies an `Rgba`, as `bit_cast` and a loop variable that is no reference do.
        std::uint32_t value = 0;
        std::memcpy(&value, this, sizeof value);
        return value;
    }
    constexpr bool operator==(Rgba other) const { return bits() == other.bits(); }

    /// Where one bit must decide.
    constexpr bool opaque() const { return a >= 128; }

    /// Rec. 601 brightness, from 0 to 255.
    constexpr int luma() const { return (r * 19595 + g * 38470 + b * 7471 + 32768) >> 16; }
};

/// Each channel must be from 0 to 255.
constexpr Rgba rgba(int r, int g, int b, int a = 255) {
    return {static_cast<std::uint8_t>(r), static_cast<std::uint8_t>(g), static_cast<std::uint8_t>(b),
            static_cast<std::uint8_t>(a)};
}

/// An opaque colour from 0xRRGGBB.
constexpr Rgba rgb(int hex) {
    return rgba(hex >> 16 & 0xFF, hex >> 8 & 0xFF, hex & 0xFF);
}

// Loops over pixels vectorise well only as whole words, which these two are for.

/// A pixel's bits, or zeros if its alpha is 0.
constexpr std::uint32_t visible_bits(std::uint32_t bits) {
    return (bits & rgb(0).bits()) != 0 ? bits : 0;
}

inline void store(Rgba& pixel, std::uint32_t bits) {
    std::memcpy(&pixel, &bits, sizeof bits);
}

/// From RRGGBB or AARRGGBB; none for any other text.
std::optional<Rgba> parse_argb(std::string_view digits);

/// From "RRGGBB" or "#RRGGBB". Throws an `Error` for anything else.
Rgba parse_colour(std::string_view text);

/// The square of the distance between two colours, alpha aside.
constexpr int colour_distance(Rgba a, Rgba b) {
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

/// A rectangle of pixels that belong to an `Image`, which must outlive the view.
class ImageView {
public:
    ImageView() = default;
    ImageView(const Rgba* pixels, Size size, int stride) : pixels_(pixels), size_(size), stride_(stride) {}

    Size size() const { return size_; }
    int w() const { return size_.w; }
    int h() const { return size_.h; }
    Rect bounds() const { return Rect::at({}, size_); }
    std::span<const Rgba> row(int y) const { return {pixels_ + y * stride_, static_cast<std::size_t>(size_.w)}; }
    Rgba at(int x, int y) const { return pixels_[y * stride_ + x]; }

    /// `area` must lie inside the view.
    ImageView part(Rect area) const {
        return {pixels_ + area.y * stride_ + area.x, area.size(), static_cast<int>(stride_)};
    }

private:
    const Rgba* pixels_ = nullptr;
    Size size_;
    std::ptrdiff_t stride_ = 0;
};

/// Owns its pixels. Moving it leaves its views valid; copying is spelt `Image::copy_of`.
class Image {
public:
    Image() = default;
    explicit Image(Size size, Rgba colour = {});

    /// For a caller that writes every pixel.
    static Image unfilled(Size size);
    static Image copy_of(ImageView view);

    Size size() const { return size_; }
    int w() const { return size_.w; }
    int h() const { return size_.h; }
    Rect bounds() const { return Rect::at({}, size_); }
    std::span<Rgba> pixels() { return {pixels_.get(), static_cast<std::size_t>(size_.area())}; }
    std::span<Rgba> row(int y) { return pixels().subspan(static_cast<std::size_t>(y) * size_.w, size_.w); }
    Rgba& at(int x, int y) { return row(y)[x]; }

    ImageView view() const { return {pixels_.get(), size_, size_.w}; }
    operator ImageView() const { return view(); }

    /// Drops the rows after the first `count`. Their memory stays taken.
    void keep_rows(int count) { size_.h = count; }

    // These three clip to the image.
    void fill(Rect area, Rgba colour);
    /// Replaces the pixels under `source`, clear ones too.
    void paste(ImageView source, Point at);
    /// Lays `source` over the pixels, by its alpha.
    void draw(ImageView source, Point at);

private:
    std::unique_ptr<Rgba[]> pixels_;
    Size size_;
};

bool same_pixels(ImageView a, ImageView b);
bool is_blank(ImageView image);
bool is_all(ImageView area, Rgba colour);

/// Whether every pixel has at least that alpha. The default is that of `Rgba::opaque`.
bool is_all_opaque(ImageView image, int least_alpha = 128);

std::uint64_t digest(ImageView image);

/// The box around the pixels whose alpha is `least_alpha` or more; empty when there are none.
Rect content_bounds(ImageView image, int least_alpha = 1);

/// Makes each pixel with alpha 0 all zeros.
void clear_hidden_colour(std::span<Rgba> pixels);

/// The index of the closest of `colours`.
int nearest_colour(std::span<const Rgba> colours, Rgba wanted);

}  // namespace celmill
