#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "celmill/image/image.h"

/// Pictures made of titled panels of frames: the contact sheet, and the picture of a diff.
namespace celmill {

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

/// Draws it on a backdrop that shows both light and dark art.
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
