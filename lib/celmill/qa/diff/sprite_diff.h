#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/choice.h"
#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Enough of a sprite to tell whether it changed. It holds no pixels, and nothing of how they were packed.
struct Fingerprint {
    Fingerprint(const Sprite& sprite, Workers& workers);

    static constexpr std::uint64_t blank = 0;

    std::string name;
    Size size;
    std::vector<std::uint64_t> frames;  ///< a digest of each, or `blank`
    std::vector<Animation> animations;
    FrameGeometry geometry;
    std::vector<FrameGeometry> frame_geometry;  ///< empty, or all that holds for each frame
    std::shared_ptr<const Font> font;
    std::shared_ptr<const TileMap> map;

    const FrameGeometry& geometry_of(int frame) const {
        return frame_geometry.empty() ? geometry : frame_geometry[frame];
    }
};

/// One sprite on both sides. Null for the side that lacks it.
struct SpritePair {
    const Fingerprint* before = nullptr;
    const Fingerprint* after = nullptr;

    const std::string& name() const { return (after != nullptr ? after : before)->name; }
};

/// Pairs sprites by name. Of the rest, two that share at least half of their pictures are one, renamed.
/// The pairs are in the order of their names.
std::vector<SpritePair> pair_sprites(std::span<const Fingerprint> before, std::span<const Fingerprint> after);

/// Which frame became which, so that one frame put in does not make all the later ones differ.
struct FrameMatch {
    static constexpr int none = -1;

    std::vector<int> new_of;     ///< for each old frame
    std::vector<int> old_of;     ///< for each new frame
    std::vector<int> reordered;  ///< the new frames that kept their pictures, but not their order
};

/// Matches equal digests first. A frame that is left over takes the old one in its place, if that is left over too.
FrameMatch match_frames(std::span<const std::uint64_t> before, std::span<const std::uint64_t> after);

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
    std::vector<std::string> animations;  ///< that show the change; none for a change to the whole sprite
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
    std::map<int, std::vector<Rect>> areas;  ///< by new frame: a rectangle around each group of changed pixels

    /// The new one, unless it was removed.
    const Sprite& sprite() const { return after ? *after : *before; }
};

/// Whether `compare_sprites` might find a change. It needs no pixels.
bool may_differ(const SpritePair& pair);

/// `before` and `after` are the sprites of the pair's fingerprints.
SpriteDiff compare_sprites(const SpritePair& pair, std::optional<Sprite> before, std::optional<Sprite> after,
                           Workers& workers);

/// For each new frame, a picture that marks its changed pixels. The sprite must be on both sides.
Frames changed_frames(const SpriteDiff& diff);

/// What to show of a diff. A map gives a picture of all of it, and then its tiles if they changed.
std::vector<SpriteDiff> shown_diffs(const SpriteDiff& diff);

struct Diff {
    std::vector<SpriteDiff> sprites;  ///< the changed sprites, by name
    int unchanged = 0;
};

/// Pairs animations by name. Of the rest, two that play the same frames are one, renamed.
std::vector<AnimationPair> pair_animations(const SpritePair& sprites, const FrameMatch& match);

/// What changed in the animations, apart from what the frames' own changes explain. Animations that changed alike share
/// a change.
std::vector<Change> animation_changes(std::span<const AnimationPair> pairs, const FrameMatch& match);

/// "0-3,7,5".
std::string ranges_text(std::span<const int> frames);

/// What changed in a font's characters and widths, or in a map's layers and objects. The pair has both sides.
std::vector<Change> table_changes(const SpritePair& pair);

// The forms in which a reviewer gets a `Diff`.

/// "2 changed, 1 added, 40 the same", or "no difference in 43 sprites".
std::string diff_totals(const Diff& diff);

/// A line for each sprite: `+` if it was added, `-` removed, `~` changed.
std::string diff_text(const Diff& diff);

Json diff_json(const Diff& diff);

/// A table for a CI job's summary.
std::string diff_markdown(const Diff& diff);

/// A PNG of the frames that changed: before, after, and the pixels that differ.
Bytes diff_picture(const Diff& diff);

/// A page that plays both sides, and needs no other file. Its paths lose their `hidden_folders`.
ByteSource diff_page(const Diff& diff, std::vector<std::string> hidden_folders, Workers& workers);

}  // namespace celmill
