#pragma once

#include "celmill/plan/plan.h"

/// Questions that few pictures are asked. As with `PictureProbe`, a file is read only for one that has no stored
/// answer, and each throws an `Error` if it cannot be read.
namespace celmill {

/// What the art of two pictures has in common, in percent.
struct Likeness {
    int colours = 0;  ///< of the art of either, in colours that the other has
    int outline = 0;  ///< of the art of both, where the other has art too
    int pixels = 0;   ///< the same, where the other has that colour there
    int part = 0;     ///< as `colours`, for the picture of which more is found in the other
    bool both_drawn = false;

    static void fields(auto& self, auto& visit) {
        visit(self.colours, self.outline, self.pixels, self.part, self.both_drawn);
    }
};

Likeness likeness_of(const ArtFile& a, const ArtFile& b, const OpenOptions& options, const PlanContext& context);

/// What the guides around a 9-patch say, counted from the corner inside them.
struct NinePatch {
    Rect center;
    std::optional<Rect> content;
    bool stretches_in_parts = false;  ///< the centre then spans them all

    static void fields(auto& self, auto& visit) { visit(self.center, self.content, self.stretches_in_parts); }
};

/// Empty if the picture's border is not one of guides.
std::optional<NinePatch> nine_patch_of(const ArtFile& file, const OpenOptions& options, const PlanContext& context);

/// The glyphs of a sheet that is magenta but for rows of rectangles, as raylib and XNA read it. None for any other.
std::vector<Rect> parted_glyphs_of(const ArtFile& file, const OpenOptions& options, const PlanContext& context);

/// How many columns and rows of art stand at even steps, with blank lines between them. 1 where they do not.
Size even_bands_of(const ArtFile& file, const OpenOptions& options, const PlanContext& context);

}  // namespace celmill
