#pragma once

#include "celmill/image/image.h"

namespace celmill {

/// Resizes by averaging the area that each new pixel covers, weighted by alpha. At a whole factor each new pixel
/// covers part of one old pixel, so enlarging is nearest neighbour.
Image resized(ImageView image, Size size);

/// Resizes by taking the old pixel under the centre of each new one, so no colours are mixed. Of two that are as
/// near, it takes the outer one unless that is clear, so opposite sides come out alike.
Image sampled(ImageView image, Size size);

/// Enlarges by mixing the four nearest pixels, weighted by alpha, so that clear ones darken nothing.
Image interpolated(ImageView image, Size size);

/// A quarter turn anticlockwise.
Image turned_left(ImageView image);

/// Swaps left with right, top with bottom, or both.
Image flipped(ImageView image, bool in_x, bool in_y);

/// Makes the pixels of the colour `key` clear, whatever their alpha.
void clear_colour(Image& image, Rgba key);

/// Gives each clear pixel the colour of the nearest art, still at alpha 0, so that filtering leaves no dark fringe.
void bleed(Image& image);

void premultiply(Image& image);
void unpremultiply(Image& image);

}  // namespace celmill
