#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/image/image.h"

/// Pictures made of titled panels of frames: the contact sheet, and the picture of a diff.
namespace celmill {

/// The colours of labelled previews.
namespace theme {
inline constexpr Rgba background = rgb(0x1B1D26);
inline constexpr Rgba panel = rgb(0x282C3B);
inline constexpr Rgba title = rgb(0x9CD3FF);
inline constexpr Rgba text = rgb(0xE8EAF2);
inline constexpr Rgba faint_text = rgb(0xA9AFC6);
inline constexpr Rgba warning = rgb(0xFF6B5E);
}  // namespace theme

/// The room that one character takes, with the space after it and below it.
inline constexpr Size glyph_pitch{7, 14};

int label_width(std::string_view text);

/// The font has ASCII and the Latin letters with one accent. Any other character is drawn as a box with its code point
/// in hexadecimal, so that no two names look the same.
void draw_label(Image& image, Point at, std::string_view text, Rgba colour);

inline constexpr int panel_gap = 10;

/// A scale that keeps pixel art true: a whole number, or else a half, a quarter and so on, since any other fraction
/// shows a false pattern in a dither.
class Zoom {
public:
    /// Small art grows to at most `wanted_side`, and large art shrinks to a few times that.
    Zoom(Size size, int wanted_side) : Zoom(size, wanted_side, 3 * wanted_side) {}
    Zoom(Size size, int wanted_side, int longest_side);

    /// 1 unless it shrinks.
    int divisor() const { return divisor_; }
    Size of(Size size) const { return {divide_up(size.w * times_, divisor_), divide_up(size.h * times_, divisor_)}; }
    Image of(ImageView image) const;

private:
    int times_ = 1;
    int divisor_ = 1;
};

/// Draws the frame on a backdrop that shows both light and dark art.
void draw_frame(Image& sheet, Point at, ImageView frame, Zoom zoom);

struct Panel {
    std::string title;
    std::vector<std::string> notes;  ///< under the title; long ones are wrapped
    Size size;                       ///< of what `paint` draws
    std::function<void(Image& sheet, Point origin)> paint;
};

/// Lays the panels out in order, in rows, on a picture of about a screen's shape. `heading` may be empty.
/// Throws an `Error` if it would be too large to look at.
Image paint_panels(std::string_view heading, std::span<const Panel> panels);

}  // namespace celmill
