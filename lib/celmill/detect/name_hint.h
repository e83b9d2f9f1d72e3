#pragma once

#include <cstdint>
#include <string_view>

namespace celmill {

/// What the words of a picture's name suggest. Unlike a size in the name, it only weighs with the pixels.
enum class NameHint : std::uint8_t {
    none,
    one_frame,  ///< "GrassBackground", "parallax/trees"
    sheet,      ///< "hero_spritesheet", "DirtTiles"
    extruded,   ///< "town-extruded"
};

/// `folder` is the picture's own, below the art folder. It counts only if `stem` tells nothing.
NameHint hint_in_name(std::string_view stem, std::string_view folder);

}  // namespace celmill
