#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/sprite/sprite.h"

/// Changes to all of a sprite's frames. Whatever moves a sprite's pixels must move those of its companions alike.
namespace celmill {

/// Replaces the sprite's frames, and those of each companion, with what `change` makes of them.
void change_frames(Sprite& sprite, const std::function<Frames(const Frames&)>& change);

/// The same with `Frames::transformed`.
void transform_frames(Sprite& sprite, Size size, const std::function<Image(ImageView)>& convert);

/// Keeps the frames with those indexes, in that order, with their origins and geometry. Animations are not renumbered.
void keep_frames(Sprite& sprite, const std::vector<int>& kept);

/// Cuts every frame to `box`. Pivots and boxes do not move.
void crop_frames(Sprite& sprite, Rect box);

/// `frame`, at `offset` in a clear one of `size`.
Frame placed_in(Size size, Frame frame, Point offset);

bool is_normal_map(std::string_view companion_name);

/// A frame of a normal map whose pixels have been mirrored, with its directions mirrored too.
Frame with_mirrored_normals(const Frame& frame, bool in_x, bool in_y);

/// The same for a quarter turn anticlockwise. Red points right and green points up, as in OpenGL.
Frame with_normals_turned_left(const Frame& frame);

/// Replaces each frame of the sprite's normal maps with what `change` makes of the frame and its index.
void change_normals(Sprite& sprite, const std::function<Frame(const Frame& frame, int index)>& change);

/// The names of the companions that any of the sprites has, sorted.
std::vector<std::string> companion_names(std::span<const Sprite* const> sprites);

/// If the sprite has no such companion, frames that change nothing: a flat surface for a normal map, or else clear.
Frames companion_frames(const Sprite& sprite, std::string_view name);

/// The factor `up / down`, in its lowest terms.
struct Scale {
    int up = 1;
    int down = 1;

    bool is_one() const { return up == down; }
    double factor() const { return static_cast<double>(up) / down; }
    bool operator==(const Scale&) const = default;
};

/// Each side is rounded to the nearest pixel, and is at least 1.
Size scaled_size(Size size, Scale scale);

/// Resizes the frames and their companions, each on its own, and moves the pivots and boxes with them. The method is
/// `sprite.resampling`. The automatic one is nearest for pixel art, and for any art that grows by a whole factor.
void resample(Sprite& sprite, Size size);

/// The same with a given method.
void resize_frames(Sprite& sprite, Size size, Image (*resize)(ImageView, Size));

/// The nearest point within the limits.
Point rounded_point(double x, double y);

}  // namespace celmill
