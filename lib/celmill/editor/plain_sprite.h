#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/editor/catalogue.h"

namespace celmill::editor {

/// A sprite in the terms of its settings: each frame has its cell's number, and a pivot is where the file would put it.
/// So nothing is left out, merged, cropped, turned or mirrored.
struct PlainSprite {
    Sprite sprite;
    std::vector<NamedAnimation> named;  ///< the animations that the file states
    std::vector<std::string> broken;    ///< those of them that do not fit the frames, and are left out

    const Animation* animation(const std::string& name) const;
    Flip flip_of(const std::string& animation) const;
};

/// None if the item has no plan, or its frames cannot be had.
std::optional<PlainSprite> load_plain(Catalogue& catalogue, const Item& item);

}  // namespace celmill::editor
