#pragma once

#include "celmill/device/bitmap.h"

/// The lines inside a figure, which a threshold loses where they part colours of like brightness.
namespace celmill {

/// Whether the frame is a figure on transparency with more shades than pixel art has.
bool is_painted_figure(ImageView frame);

/// Makes each edge between two colours show in `levels`: as a dark line in a lit area, and a lit one in a dark area.
/// In a dithered picture a line has a lit side too, or it would be lost in the pattern.
void draw_edges(ImageView frame, int top, bool is_dithered, Bitmap& levels);

struct InnerDetail {
    int edges = 0;  ///< pixels on an edge between two opaque colours
    int shown = 0;  ///< those at which the level changes too
};

InnerDetail inner_detail(ImageView frame, const Bitmap& levels);

}  // namespace celmill
