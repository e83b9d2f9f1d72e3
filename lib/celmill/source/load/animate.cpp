#include "celmill/source/load/animate.h"

#include <algorithm>

#include <fmt/format.h>

namespace celmill {
namespace {

/// A rate from the settings counts frames per second, so it replaces the art's own timing whole.
void override_timing(Animation& animation, std::optional<Rate> fps, std::optional<Mode> mode) {
    if (fps) {
        animation.rate = *fps;
        for (Entry& entry : animation.entries) entry.hold = 1;
    }
    animation.mode = mode.value_or(animation.mode);
}

class Animator {
public:
    Animator(Sprite& sprite, ArtMetadata art, const ReadOptions& options, Diagnostics& diagnostics)
        : sprite_(sprite), art_(std::move(art)), options_(options), diagnostics_(diagnostics) {}

    void run() {
        std::vector<Animation>& animations = sprite_.animations;
        const ArtSettings& overrides = options_.overrides;
        animations = std::move(art_.animations);
        // celmill's own atlas gives every sprite a default animation, which says nothing of whether it is one.
        const bool is_plain = animations.size() == 1 &&
                              animations[0] == Animation{.entries = entries_of(all_frames())} &&
                              sprite_.origin.cell_from == CellFrom::atlas;
        add_tags();
        // A still Aseprite document has one duration, which says nothing of its cells.
        if (count_of(art_.delays) != sprite_.frames.count()) art_.delays.clear();
        const bool art_is_timed = !animations.empty() || !art_.delays.empty() || art_.rate;
        sprite_.origin.timed = !is_plain && (art_is_timed || overrides.frames || !options_.animations.empty());

        if (overrides.frames) animations.clear();
        if (overrides.frames || (animations.empty() && options_.animations.empty())) add_default();
        for (Animation& animation : animations) {
            if (std::ranges::count(options_.animations, animation.name, &NamedAnimation::name) == 0)
                override_timing(animation, overrides.fps, overrides.mode);
        }
        for (const NamedAnimation& named : options_.animations) add_named(named);
        for (const Animation& animation : animations) validate(animation, sprite_.frames.count());
    }

private:
    std::vector<int> all_frames() const { return frame_range(0, sprite_.frames.count() - 1); }

    /// Plays `frames` as the art times them; where it does not, at the default rate.
    Animation played(std::string_view name, std::span<const int> frames, const ArtSettings& defaults) const {
        Animation animation{.name = std::string(name),
                            .entries = entries_of(frames),
                            .rate = first_of(art_.rate, defaults.fps).value_or(Rate())};
        validate(animation, art_.delays.empty() ? sprite_.frames.count() : count_of(art_.delays));
        if (!art_.delays.empty()) {
            std::vector<Delay> delays;
            for (const int frame : frames) delays.push_back(art_.delays[frame]);
            animation = timed_animation(frames, delays);
            animation.name = name;
        }
        animation.mode = defaults.mode.value_or(Mode::loop);
        return animation;
    }

    void limit_passes(Animation& animation, int passes) {
        if (stop_after(animation, passes)) return;
        diagnostics_.push_back(sprite_.about(note(
            Rule::partly_read, fmt::format("'{}' plays {} times, which is read as a loop", animation.name, passes))));
    }

    void add_tags() {
        constexpr std::int64_t most_entries = std::int64_t{16} * limits::frames;
        std::int64_t entries = 0;
        std::map<std::string, int> uses;
        for (const Tag& tag : art_.tags) {
            // Aseprite lets tags share a name, or have none.
            const std::string name = unused_name(tag.name.empty() ? "tag" : tag.name, uses);
            Animation animation =
                played(name, tag.reversed ? frame_range(tag.last, tag.first) : frame_range(tag.first, tag.last), {});
            if (tag.pingpong) animation.mode = Mode::pingpong;
            limit_passes(animation, tag.passes);
            entries += count_of(animation.entries);
            if (entries > most_entries) {
                fail(Rule::limit, fmt::format("the tags are over the limit of {} frames in all", most_entries),
                     "split the sprite");
            }
            sprite_.animations.push_back(std::move(animation));
        }
    }

    void add_default() {
        const std::vector<int> frames =
            first_of(options_.overrides.frames, options_.defaults.frames).value_or(all_frames());
        Animation& animation = sprite_.animations.emplace_back(played(default_animation, frames, options_.defaults));
        if (options_.overrides.mode || art_.plays == 0) return;
        animation.mode = Mode::loop;
        limit_passes(animation, art_.plays);
    }

    std::vector<int> frames_of_row(const std::string& name, int row) const {
        const int count = sprite_.frames.count();
        const int columns = sprite_.origin.columns > 0 ? sprite_.origin.columns : count;
        const int rows = divide_up(count, columns);
        if (row >= rows) {
            fail(Rule::bad_frame,
                 fmt::format("animation '{}' plays row {}, but the sheet has {}", name, row, plural(rows, "row")),
                 "rows count from 0");
        }
        int last = std::min((row + 1) * columns, count) - 1;
        while (last > row * columns && is_blank(sprite_.frames.at(last).pixels)) --last;
        return frame_range(row * columns, last);
    }

    void add_named(const NamedAnimation& named) {
        std::vector<Animation>& animations = sprite_.animations;
        auto own = std::ranges::find(animations, named.name, &Animation::name);
        if (own == animations.end() || named.row || !named.frames.empty()) {
            const std::vector<int> frames = named.row              ? frames_of_row(named.name, *named.row)
                                            : named.frames.empty() ? all_frames()
                                                                   : named.frames;
            if (own == animations.end()) own = animations.emplace(own);
            *own = played(named.name, frames, options_.defaults);
        }
        override_timing(*own, first_of(named.fps, options_.overrides.fps),
                        first_of(named.mode, options_.overrides.mode));
        if (named.holds.empty()) return;
        if (named.holds.size() != own->entries.size()) {
            fail(Rule::bad_frame,
                 fmt::format("animation '{}' has {} for {}", named.name, plural(count_of(named.holds), "hold"),
                             plural(count_of(own->entries), "frame")),
                 "give one hold for each frame");
        }
        for (std::size_t i = 0; i < named.holds.size(); ++i) own->entries[i].hold = named.holds[i];
    }

    Sprite& sprite_;
    ArtMetadata art_;
    const ReadOptions& options_;
    Diagnostics& diagnostics_;
};

}  // namespace

void animate(Sprite& sprite, ArtMetadata art, const ReadOptions& options, Diagnostics& diagnostics) {
    Animator(sprite, std::move(art), options, diagnostics).run();
}

int frames_played(const ArtMetadata& art, const ReadOptions& options) {
    int needed = 0;
    const auto include = [&](std::span<const int> frames) {
        if (!frames.empty()) needed = std::max(needed, std::ranges::max(frames) + 1);
    };
    if (const auto frames = first_of(options.overrides.frames, options.defaults.frames)) include(*frames);
    for (const NamedAnimation& named : options.animations) include(named.frames);
    for (const Animation& animation : art.animations) include(animation.frames());
    return needed;
}

}  // namespace celmill
