#pragma once

#include <vector>

#include "celmill/import/aseprite/document.h"

namespace celmill::aseprite {

/// A cel, or a group that is drawn apart and then blended as one layer.
struct DrawStep {
    int layer = 0;
    const Cel* cel = nullptr;  ///< null for a group
    std::vector<DrawStep> inside;
};

/// What the `chosen` layers draw in `frame`, from the bottom up. The steps point into `frame`.
/// The Background layer is first. A z-index moves any other cel by that many layers: among all of them, or within
/// its group if groups are blended as one.
std::vector<DrawStep> draw_order(const Document& document, const Moment& frame, const std::vector<bool>& chosen);

}  // namespace celmill::aseprite
