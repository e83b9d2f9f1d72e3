#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// The kind that is stated for the sprite, or else a guess from its pixels and its name. Timing makes it an animation,
/// and a lone picture is a set. It decodes a few dozen frames at most, one at a time.
SpriteKind kind_of(const Sprite& sprite);

/// In lower case: "hud", "dirt" and "tiles" of "HUDDirt_tiles2".
std::vector<std::string> words_in_name(std::string_view name);

/// Whether one of those words is in `list`, which has spaces between its own.
bool has_word_of(std::span<const std::string> own, std::string_view list);

/// What the words of a sprite's name say that it is, however they are joined: `DirtTileset`, `dirt_tiles`.
std::optional<SpriteKind> kind_in_name(std::string_view name);

/// Whether a sheet that has no timing seems to hold one animation in each row, and not one that runs over its rows.
bool rows_look_like_animations(const Sprite& sprite);

}  // namespace celmill
