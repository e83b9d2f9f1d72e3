// Slips in exporting art: a picture that lost its transparency, or was saved at a multiple of its size. Most show only
// beside other pictures, so each sprite is summarised while it is loaded, and the summaries are compared afterwards.

#pragma once

#include <bitset>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

class CheckedSprite;

/// A sheet, or consecutive files of a series that are alike, as judged by one typical frame.
struct PictureSummary {
    std::string file;
    int files = 1;
    int first_frame = 0;
    int frames = 0;
    Size size;  ///< of a frame, before padding
    bool is_clear = false;
    std::optional<Rgba> ground;  ///< the flat colour that an opaque picture has around its figure
    double extent = 0;           ///< the square root of the figure's area
    int block = 0;               ///< the side of the squares that it is drawn in; 0 if that is not known
    std::bitset<4096> colours;   ///< of the figure, at four bits for each channel
    std::vector<Rule> allowed;   ///< by the animations that play it
};

struct SpriteSummary {
    std::string name;
    std::vector<PictureSummary> pictures;  ///< none for tiles, fonts and other art that these rules pass
    bool is_animated = false;
    bool is_props = false;       ///< its frames need no order and no one size
    bool is_resized = false;     ///< by a setting
    bool states_ground = false;  ///< it has a key colour, or is put on a background
    std::optional<Diagnostic> outgrown_cell;
};

/// `read_sheet` gives the one picture that the sprite is cut from, or an empty frame.
SpriteSummary summarise(const CheckedSprite& checked, const std::function<Frame()>& read_sheet);

inline constexpr int siblings_each_way = 6;

/// Calls `visit` with the few items on either side of that one, the nearest first. Only those are compared with it.
void for_each_sibling(const auto& items, int index, auto visit) {
    for (int distance = 1; distance <= siblings_each_way; ++distance) {
        for (const int other : {index - distance, index + distance}) {
            if (other >= 0 && other < count_of(items)) visit(items[other]);
        }
    }
}

/// The findings of `lost-transparency` and `wrong-scale`. `sprites` are in the natural order of their names.
Diagnostics find_export_slips(std::span<const SpriteSummary> sprites);

/// Whether other sprites can change what is found in this one.
bool depends_on_siblings(const SpriteSummary& sprite);

/// Takes out the findings that are only effects of a slip among them, such as the figures that its cells cut.
void drop_effects_of_slips(Diagnostics& findings);

}  // namespace celmill
