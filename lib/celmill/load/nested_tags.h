#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "celmill/import/tag.h"

namespace celmill {

/// How a tag plays, given the tags inside it.
struct TagPlayback {
    enum class Kind : std::uint8_t {
        plain,          ///< nothing inside it changes how it plays
        unrolled,       ///< it plays `frames`
        turns_in_tag,   ///< a ping-pong with a tag at one end, and no count of repeats on any
        over_the_limit  ///< too long or too deeply nested to write out
    };

    Kind kind = Kind::plain;
    std::vector<int> frames;
    bool loops = false;  ///< `frames` is one cycle, not the stated number of passes
};

/// Plays tags within tags as Aseprite does. An inner tag plays whole, its stated number of times, or else once (a
/// ping-pong there and back). It is mirrored while the outer one runs backwards.
/// Where two tags share an end, Aseprite may drop frames of the outer one or fail to turn; here they all play.
/// Tags of the same frames are alternatives, as "open" and "close" are, unless the later one repeats.
class NestedTags {
public:
    explicit NestedTags(std::span<const Tag> tags);

    /// For the tag at `index` of those given.
    TagPlayback playback_of(int index);

private:
    /// A tag, or with no `tag` one frame.
    struct Part {
        int first = 0;
        int last = 0;
        const Tag* tag = nullptr;

        bool is_reversed() const { return tag->reversed != (tag->first > tag->last); }
        bool changes_playback() const;
    };

    static Part part_of(const Tag& tag);
    bool spend_step();
    std::vector<Part> tags_inside(const Part& outer);
    std::vector<Part> parts_of(const Part& outer);
    bool play(const Part& outer, bool mirrored, int passes, int depth);
    bool play_part(const Part& part, bool mirrored, int depth);

    std::span<const Tag> tags_;
    std::vector<Part> sorted_;  ///< by first frame, and then the longest first
    std::vector<int> frames_;
    std::size_t most_frames_ = 0;
    std::int64_t steps_left_ = std::int64_t{1} << 24;  ///< for all tags together, which bounds the time
};

}  // namespace celmill
