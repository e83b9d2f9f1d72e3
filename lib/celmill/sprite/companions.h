#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/sprite/sprite.h"

/// Whatever moves a sprite's pixels must move those of its companions alike.
namespace celmill {

/// Replaces the sprite's frames, and those of each companion, with what `change` makes of them.
void change_frames(Sprite& sprite, const std::function<Frames(const Frames&)>& change);

/// The same with `Frames::transformed`.
void transform_frames(Sprite& sprite, Size size, const std::function<Image(ImageView)>& convert);

/// Changes each visible pixel of the sprite's normal maps, from frame `first` on. `change` also takes the frame's
/// index.
void change_normals(Sprite& sprite, int first, const std::function<Rgba(Rgba normal, int frame)>& change);

/// The names that any of the sprites has, sorted.
std::vector<std::string> companion_names(std::span<const Sprite* const> sprites);

/// If the sprite has no such companion, frames that change nothing: a flat surface for a normal map, or else clear.
Frames companion_frames(const Sprite& sprite, std::string_view name);

}  // namespace celmill
