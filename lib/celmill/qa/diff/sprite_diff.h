#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/choice.h"
#include "celmill/qa/diff/fingerprint.h"
#include "celmill/qa/diff/frame_match.h"

namespace celmill {

enum class ChangeKind : std::uint8_t {
    added,
    removed,
    renamed,
    resized,
    frames_added,
    frames_removed,
    reordered,
    moved,
    mirrored,
    recoloured,
    pixels,
    animation_added,
    animation_removed,
    animation_renamed,
    order,
    timing,
    events,
    pivot,
    box,
    font,
    map,
};

constexpr auto choice_names(ChangeKind /*tag*/) {
    return std::to_array<std::string_view>({"added",
                                            "removed",
                                            "renamed",
                                            "resized",
                                            "frames-added",
                                            "frames-removed",
                                            "reordered",
                                            "moved",
                                            "mirrored",
                                            "recoloured",
                                            "pixels",
                                            "animation-added",
                                            "animation-removed",
                                            "animation-renamed",
                                            "order",
                                            "timing",
                                            "events",
                                            "pivot",
                                            "box",
                                            "font",
                                            "map"});
}

/// One thing that a reviewer would say of a sprite.
struct Change {
    ChangeKind kind = ChangeKind::pixels;
    std::string text;
    std::vector<int> frames;              ///< by their new numbers, unless they were removed
    std::vector<std::string> animations;  ///< those that it shows in; none if it is of the whole sprite
    std::int64_t pixels = 0;              ///< that differ in those frames
    std::optional<Point> offset;          ///< of a move
};

/// One animation on both sides. Empty for the side that lacks it.
struct AnimationPair {
    std::optional<Animation> before;
    std::optional<Animation> after;

    const std::string& name() const { return (after ? after : before)->name; }
};

struct SpriteDiff {
    std::optional<Sprite> before;
    std::optional<Sprite> after;
    FrameMatch match;
    std::vector<AnimationPair> animations;
    std::vector<Change> changes;

    /// The new one, unless it was removed.
    const Sprite& sprite() const { return after ? *after : *before; }
};

/// Whether `compare_sprites` might find a change. It needs no pixels.
bool may_differ(const SpritePair& pair);

/// `before` and `after` are the sprites of the pair's fingerprints.
SpriteDiff compare_sprites(const SpritePair& pair, std::optional<Sprite> before, std::optional<Sprite> after,
                           Workers& workers);

/// For each new frame, the picture of `changed_pixels`. The sprite must be on both sides.
Frames changed_frames(const SpriteDiff& diff);

struct Diff {
    std::vector<SpriteDiff> sprites;  ///< those with a change, by name
    int unchanged = 0;
};

}  // namespace celmill
