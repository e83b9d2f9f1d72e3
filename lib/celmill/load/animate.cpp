#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/import/art_metadata.h"
#include "celmill/load/steps.h"
#include "celmill/sprite/animation.h"

namespace celmill {
namespace {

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
    explicit NestedTags(std::span<const Tag> tags) : tags_(tags) {
        for (const Tag& tag : tags) sorted_.push_back(part_of(tag));
        if (std::ranges::none_of(sorted_, &Part::changes_playback)) sorted_.clear();
        std::ranges::stable_sort(sorted_, {}, [](const Part& part) { return std::pair{part.first, -part.last}; });
    }

    /// For the tag at `index` of those given.
    TagPlayback playback_of(int index) {
        using enum TagPlayback::Kind;
        const Part outer = part_of(tags_[index]);
        std::vector<Part> inside = tags_inside(outer);
        if (steps_left_ < 0) return {.kind = over_the_limit};
        std::erase_if(inside, [](const Part& inner) { return !inner.changes_playback(); });
        if (inside.empty()) return {};

        // Aseprite 1.3 loses the ping-pong's way back here. With no repeats, the file may well be from 1.2, which kept
        // it.
        const auto is_at_an_end = [&](const Part& inner) {
            return inner.first == outer.first || inner.last == outer.last;
        };
        const auto is_counted = [](const Part& inner) { return inner.tag->passes > 0; };
        if (outer.tag->pingpong && !is_counted(outer) && std::ranges::none_of(inside, is_counted) &&
            std::ranges::any_of(inside, is_at_an_end))
            return {.kind = turns_in_tag};

        most_frames_ = std::min(most_repeated_entries + 2 * (outer.last - outer.first), limits::frames);
        const auto fits = [&](int passes) {
            frames_.clear();
            return play(outer, false, passes, 0);
        };
        if (is_counted(outer) && fits(outer.tag->passes)) return {unrolled, frames_, false};
        if (outer.tag->passes != 1 && fits(one_cycle)) return {unrolled, frames_, true};
        return {.kind = over_the_limit};
    }

private:
    static constexpr int deepest_tag = 64;
    static constexpr int one_cycle = 0;  ///< the `passes` of `play` for a cycle that can be looped

    /// A tag, or with no `tag` one frame.
    struct Part {
        int first = 0;
        int last = 0;
        const Tag* tag = nullptr;

        bool is_reversed() const { return tag->reversed != (tag->first > tag->last); }
        bool changes_playback() const {
            return tag->passes > 1 || (tag->pingpong && tag->passes == 0) || (is_reversed() && first != last);
        }
    };

    static Part part_of(const Tag& tag) { return {std::min(tag.first, tag.last), std::max(tag.first, tag.last), &tag}; }

    bool spend_step() { return --steps_left_ >= 0; }

    std::vector<Part> tags_inside(const Part& outer) {
        std::vector<Part> inside;
        for (auto each = std::ranges::lower_bound(sorted_, outer.first, {}, &Part::first);
             each != sorted_.end() && each->first <= outer.last && spend_step(); ++each) {
            const bool has_same_frames = each->first == outer.first && each->last == outer.last;
            if (has_same_frames ? each->tag > outer.tag && each->tag->passes > 1 : each->last <= outer.last)
                inside.push_back(*each);
        }
        return inside;
    }

    /// The outermost tags inside `outer`, and the frames between them. Tags that overlap each play whole.
    std::vector<Part> parts_of(const Part& outer) {
        std::vector<Part> parts;
        int next = outer.first;
        const auto add_frames_before = [&](int end) {
            for (; next < end && spend_step(); ++next) parts.push_back({next, next});
        };
        for (const Part& inner : tags_inside(outer)) {
            if (inner.last < next) continue;
            add_frames_before(inner.first);
            parts.push_back(inner);
            next = inner.last + 1;
        }
        add_frames_before(outer.last + 1);
        return parts;
    }

    /// Appends to `frames_`. Returns false at a limit.
    bool play(const Part& outer, bool mirrored, int passes, int depth) {
        const std::vector<Part> parts = parts_of(outer);
        if (steps_left_ < 0 || depth > deepest_tag) return false;
        const int count = count_of(parts);
        const bool turns = outer.tag->pingpong && count > 1;
        const bool loops = passes == one_cycle;
        if (loops) passes = turns ? 2 : 1;
        bool backwards = outer.is_reversed() != mirrored;
        for (int pass = 0; pass < passes; ++pass) {
            // A ping-pong does not play again the part that it turns on.
            const int skipped = turns && pass > 0 ? 1 : 0;
            for (int i = skipped; i < count - (loops ? skipped : 0); ++i) {
                if (!play_part(parts[backwards ? count - 1 - i : i], backwards, depth + 1)) return false;
            }
            if (outer.tag->pingpong) backwards = !backwards;
        }
        return true;
    }

    bool play_part(const Part& part, bool mirrored, int depth) {
        if (part.tag == nullptr) {
            frames_.push_back(part.first);
            return frames_.size() <= most_frames_;
        }
        return play(part, mirrored, part.tag->passes > 0 ? part.tag->passes : part.tag->pingpong ? 2 : 1, depth);
    }

    std::span<const Tag> tags_;
    std::vector<Part> sorted_;  ///< by first frame, and then the longest first
    std::vector<int> frames_;
    std::size_t most_frames_ = 0;
    std::int64_t steps_left_ = std::int64_t{1} << 24;  ///< for all tags together, which bounds the time
};

/// A rate from the settings counts frames per second, so it replaces the art's own timing whole.
void override_timing(Animation& animation, std::optional<Rate> fps, std::optional<Mode> mode) {
    if (fps) {
        animation.rate = *fps;
        for (Entry& entry : animation.entries) entry.hold = 1;
    }
    animation.mode = mode.value_or(animation.mode);
    if (mode) animation.authorship.is_mode_stated = true;
}

class Animator {
public:
    Animator(Sprite& sprite, ArtMetadata art, const ReadOptions& options, Diagnostics& diagnostics)
        : sprite_(sprite), art_(std::move(art)), options_(options), diagnostics_(diagnostics), rows_(rows_of(sprite)) {
        for (const NamedAnimation& named : options.animations) named_.emplace(named.name, &named);
    }

    std::vector<FlippedFrame> run() {
        std::vector<Animation>& animations = sprite_.animations;
        const ArtSettings& overrides = options_.overrides;
        animations = std::move(art_.animations);
        // celmill's own atlas gives every sprite a default animation, which says nothing of whether it is one.
        const bool is_plain =
            sprite_.origin.cell_from == CellFrom::atlas && animations.size() == 1 && is_plain_default(animations[0]);
        if (is_plain) animations[0].authorship.is_mode_stated = false;
        add_tags();
        // A still Aseprite document has one duration, which says nothing of its cells.
        if (count_of(art_.delays) != sprite_.frames.count()) art_.delays.clear();
        if (options_.row_animations && sprite_.frames.count() > 1) add_row_animations();
        std::erase_if(animations, [&](const Animation& own) { return options_.removed_animations.contains(own.name); });
        const bool art_is_timed = !animations.empty() || !art_.delays.empty() || art_.rate;
        sprite_.origin.timed = !is_plain && (art_is_timed || overrides.frames || !options_.animations.empty());

        if (overrides.frames) {
            animations.clear();
            sprite_.origin.animations_at.clear();
        }
        if (overrides.frames || (animations.empty() && options_.animations.empty())) add_default();
        for (Animation& animation : animations) {
            places_.emplace(animation.name, &animation - animations.data());
            if (!named_.contains(animation.name)) override_timing(animation, overrides.fps, overrides.mode);
        }
        for (const NamedAnimation& named : options_.animations) {
            try {
                add_named(named);
            } catch (const Error& error) {
                Diagnostic fault = error.diagnostic();
                fault.hint += fmt::format("{}see {}", fault.hint.empty() ? "" : "; ", named.place);
                throw Error(std::move(fault));
            }
        }
        const int count = sprite_.frames.count() + count_of(flipped_);
        limits::check_frames("the sprite, with its flipped frames,", count);
        for (const Animation& animation : animations) validate(animation, count);
        return std::move(flipped_);
    }

private:
    std::vector<int> all_frames() const { return frame_range(0, sprite_.frames.count() - 1); }

    bool is_blank_frame(int frame) const { return is_blank(sprite_.frames.at(frame).pixels); }

    /// Whether `animation` only plays the frames in order, with at most some blank ones left out.
    bool is_plain_default(const Animation& animation) const {
        std::vector<int> frames;
        for (const int frame : all_frames()) {
            const bool is_next =
                frames.size() < animation.entries.size() && animation.entries[frames.size()].frame == frame;
            if (is_next) frames.push_back(frame);
            if (!is_next && !is_blank_frame(frame)) return false;
        }
        return animation == Animation{.entries = entries_of(frames)};
    }

    /// What `default` plays if nothing states its frames: all of them, but for the blank ends of a sheet's rows.
    std::vector<int> default_frames() const {
        const int count = sprite_.frames.count();
        const int columns = sprite_.origin.columns;
        // In a strip, across or down, a blank cell is a moment of the animation.
        if (columns < 2 || columns >= count || !art_.delays.empty()) return all_frames();
        std::vector<int> frames;
        for (const std::vector<int>& row : rows_) append(frames, without_blank_end(row));
        return frames.empty() ? all_frames() : frames;
    }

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
        animation.authorship.is_mode_stated = defaults.mode.has_value();
        return animation;
    }

    /// Whether the art plays all its frames in order: it times them, or they are a series or a strip. Several rows, or
    /// an engine's loose rectangles, are only a store of frames.
    bool is_one_run() const {
        if (!art_.delays.empty() || art_.rate) return true;
        if (sprite_.origin.cell_from == CellFrom::engine && sprite_.origin.columns == 0) return false;
        const int rows = count_of(rows_);
        return rows <= 1 || rows == sprite_.frames.count();
    }

    void report_as_loop(const std::string& name, int passes) {
        diagnostics_.push_back(sprite_.about(
            note(Rule::partly_read, fmt::format("'{}' plays {} times, which is read as a loop", name, passes))));
    }

    /// Whether the settings give `animation` one hold for each entry that it has now.
    bool has_fitting_holds(const Animation& animation) const {
        const auto named = named_.find(animation.name);
        return named != named_.end() && named->second->holds.size() == animation.entries.size();
    }

    Animation played_tag(const std::string& name, const Tag& tag, const TagPlayback& nested) {
        Animation alone =
            played(name, tag.reversed ? frame_range(tag.last, tag.first) : frame_range(tag.first, tag.last), {});
        if (tag.pingpong) alone.mode = Mode::pingpong;
        const bool stops_as_stated = stop_after(alone, tag.passes);
        if (nested.kind == TagPlayback::Kind::unrolled) {
            Animation whole = played(name, nested.frames, {});
            // Holds that were written for the tag's own frames say how the user wants it played.
            if (has_fitting_holds(whole) || !has_fitting_holds(alone)) {
                whole.mode = nested.loops ? Mode::loop : Mode::once;
                if (nested.loops && tag.passes > 0) report_as_loop(name, tag.passes);
                return whole;
            }
        }
        if (!stops_as_stated) report_as_loop(name, tag.passes);
        if (nested.kind == TagPlayback::Kind::turns_in_tag) {
            diagnostics_.push_back(sprite_.about(
                note(Rule::partly_read,
                     fmt::format("'{}' is read as a plain ping-pong, without the tag inside it at one end", name),
                     "give that tag a repeat count to have it played there")));
        } else if (nested.kind == TagPlayback::Kind::over_the_limit) {
            diagnostics_.push_back(sprite_.about(warning(
                Rule::partly_read,
                fmt::format("'{}' is read without the tags inside it, which are too many or repeat too often", name),
                fmt::format("lower their repeats, to add fewer than {} frames", most_repeated_entries))));
        }
        return alone;
    }

    /// A few bytes can ask for all the frames once more.
    static void count_entries(const Animation& animation, std::string_view what, std::int64_t& entries) {
        constexpr std::int64_t most_entries = std::int64_t{16} * limits::frames;
        entries += count_of(animation.entries);
        if (entries > most_entries)
            fail(Rule::limit, fmt::format("the {} are over the limit of {} frames in all", what, most_entries),
                 "split the sprite");
    }

    void add_tags() {
        std::int64_t entries = 0;
        std::map<std::string, int> uses;
        NestedTags nested(art_.tags);
        for (int i = 0; i < count_of(art_.tags); ++i) {
            const Tag& tag = art_.tags[i];
            // Aseprite lets tags share a name, or have none.
            const std::string name = unused_name(tag.name.empty() ? "tag" : tag.name, uses);
            Animation animation = played_tag(name, tag, nested.playback_of(i));
            count_entries(animation, "tags", entries);
            if (tag.pingpong || tag.passes > 0) animation.authorship.is_mode_stated = true;
            sprite_.animations.push_back(std::move(animation));
        }
        mark_groups(std::span(sprite_.animations).last(art_.tags.size()));
    }

    /// A tag only groups others if shorter tags have all its frames, but for blank ones.
    void mark_groups(std::span<Animation> tags) const {
        const auto length = [&](std::size_t i) { return std::abs(art_.tags[i].last - art_.tags[i].first); };
        std::vector<int> shortest(sprite_.frames.count(), limits::frames);
        for (std::size_t i = 0; i < tags.size(); ++i) {
            for (const int frame : tags[i].frames()) shortest[frame] = std::min(shortest[frame], length(i));
        }
        for (std::size_t i = 0; i < tags.size(); ++i) {
            std::vector<int> own = tags[i].frames();
            if (std::erase_if(own, [&](int frame) { return shortest[frame] < length(i); }) > 0)
                tags[i].authorship.is_made = !without_blank_end(std::move(own)).empty();
        }
    }

    void add_default() {
        const auto stated = first_of(options_.overrides.frames, options_.defaults.frames);
        const std::vector<int> frames = stated ? *stated : default_frames();
        Animation& animation = sprite_.animations.emplace_back(played(default_animation, frames, options_.defaults));
        animation.authorship.is_made = stated || is_one_run();
        if (art_.states_plays || art_.plays > 0) animation.authorship.is_mode_stated = true;
        if (options_.overrides.mode || art_.plays == 0) return;
        animation.mode = Mode::loop;
        if (!stop_after(animation, art_.plays)) report_as_loop(animation.name, art_.plays);
    }

    void add_row_animations() {
        if (sprite_.origin.columns == 0 && sprite_.origin.row_lengths.empty()) return;
        std::erase_if(sprite_.animations, [](const Animation& own) { return own.name == default_animation; });
        std::set<std::string_view> tags;
        for (const Tag& tag : art_.tags) tags.insert(tag.name);
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const std::vector<int> frames = without_blank_end(rows_[row]);
            const std::string name = fmt::format("row{}", row);
            if (!frames.empty() && !tags.contains(name))
                sprite_.animations.push_back(played(name, frames, options_.defaults));
        }
    }

    std::vector<int> without_blank_end(std::vector<int> frames) const {
        while (!frames.empty() && is_blank_frame(frames.back())) frames.pop_back();
        return frames;
    }

    /// All the frames of the animation's row or column.
    std::vector<int> line_of(const NamedAnimation& named) const {
        const int index = named.row.value_or(named.column.value_or(0));
        if (named.row && index < count_of(rows_)) return rows_[index];
        std::vector<int> column;
        int columns = 0;
        for (const std::vector<int>& row : rows_) {
            columns = std::max(columns, count_of(row));
            if (index < count_of(row)) column.push_back(row[index]);
        }
        if (!named.row && !column.empty()) return column;
        const int lines = named.row ? count_of(rows_) : columns;
        const char* word = named.row ? "row" : "column";
        fail(Rule::bad_frame,
             fmt::format("animation '{}' plays {} {}, but the sheet has {}", named.name, word, index,
                         plural(lines, word)),
             fmt::format("{}s count from 0, up to {} here", word, lines - 1));
    }

    std::vector<int> frames_of(const NamedAnimation& named) const {
        if (!named.row && !named.column) {
            if (!named.frames.empty()) return named.frames;
            const bool counts_entries = !named.holds.empty() || named.delays.size() > 1;
            return named.name == default_animation && !counts_entries ? default_frames() : all_frames();
        }
        const std::vector<int> line = line_of(named);
        std::vector<int> frames = named.frames.empty() ? without_blank_end(line) : named.frames;
        if (named.frames.empty()) return frames.empty() ? std::vector{line[0]} : frames;
        for (int& frame : frames) {
            if (frame >= count_of(line)) {
                fail(Rule::bad_frame,
                     fmt::format("animation '{}' plays frame {} of a {} that has {}", named.name, frame,
                                 named.row ? "row" : "column", plural(count_of(line), "frame")),
                     fmt::format("\"frames\" counts within it, from 0 to {}", line.size() - 1));
            }
            frame = line[frame];
        }
        return frames;
    }

    static void check_one_for_each(const Animation& animation, int stated, std::string_view what) {
        if (stated == count_of(animation.entries)) return;
        fail(Rule::bad_frame,
             fmt::format("animation '{}' has {} for {}", animation.name, plural(stated, what),
                         plural(count_of(animation.entries), "frame")),
             fmt::format("give one {} for each frame", what));
    }

    static void set_delays(Animation& animation, std::vector<Delay> delays) {
        if (delays.size() == 1) delays.resize(animation.entries.size(), Delay(delays[0]));
        check_one_for_each(animation, count_of(delays), "duration");
        Animation timed = timed_animation(animation.frames(), delays);
        animation.entries = std::move(timed.entries);
        animation.rate = timed.rate;
    }

    static void set_events(Animation& animation, std::vector<Event> events) {
        const int entries = count_of(animation.entries);
        if (!events.empty() && events.back().entry >= entries) {
            fail(Rule::bad_frame,
                 fmt::format("animation '{}' has the event '{}' at {}, but {}", animation.name, events.back().name,
                             events.back().entry, plural(entries, "frame")),
                 fmt::format("events count the animation's own frames, from 0 to {}", entries - 1));
        }
        animation.events = std::move(events);
    }

    void flip(Animation& animation, Flip how) {
        for (Entry& entry : animation.entries) {
            const auto [known, is_new] =
                flipped_indexes_.try_emplace({entry.frame, how}, sprite_.frames.count() + count_of(flipped_));
            if (is_new) flipped_.push_back({entry.frame, how});
            entry.frame = known->second;
        }
    }

    void add_named(const NamedAnimation& named) {
        std::vector<Animation>& animations = sprite_.animations;
        const auto [place, is_new] = places_.try_emplace(named.name, animations.size());
        Animation* const own = is_new ? &animations.emplace_back() : &animations[place->second];
        if (is_new || named.states_frames()) {
            *own = played(named.name, frames_of(named), options_.defaults);
            own->authorship.is_made = named.name != default_animation || named.states_frames() || is_one_run();
            sprite_.origin.animations_at.erase(named.name);
        }
        count_entries(*own, "animations", named_entries_);
        validate(*own, sprite_.frames.count());
        override_timing(*own, first_of(named.fps, options_.overrides.fps),
                        first_of(named.mode, options_.overrides.mode));
        if (!named.delays.empty()) set_delays(*own, named.delays);
        if (!named.holds.empty()) check_one_for_each(*own, count_of(named.holds), "hold");
        for (std::size_t i = 0; i < named.holds.size(); ++i) own->entries[i].hold = named.holds[i];
        if (named.events) set_events(*own, *named.events);
        if (named.flip.value_or(Flip::none) != Flip::none) flip(*own, *named.flip);
        append(own->allow, named.allow);
    }

    Sprite& sprite_;
    ArtMetadata art_;
    const ReadOptions& options_;
    Diagnostics& diagnostics_;
    std::vector<std::vector<int>> rows_;
    std::map<std::string_view, const NamedAnimation*> named_;
    std::map<std::string, std::size_t> places_;  ///< in the sprite's animations
    std::int64_t named_entries_ = 0;
    std::vector<FlippedFrame> flipped_;
    std::map<std::pair<int, Flip>, int> flipped_indexes_;
};

}  // namespace

std::vector<FlippedFrame> animate(Sprite& sprite, ArtMetadata art, const ReadOptions& options,
                                  Diagnostics& diagnostics) {
    return Animator(sprite, std::move(art), options, diagnostics).run();
}

int frames_played(const ArtMetadata& art, const ReadOptions& options, int columns) {
    int needed = 0;
    const auto include = [&](std::span<const int> frames) {
        if (!frames.empty()) needed = std::max(needed, std::ranges::max(frames) + 1);
    };
    if (const auto frames = first_of(options.overrides.frames, options.defaults.frames)) include(*frames);
    for (const NamedAnimation& named : options.animations) {
        if (named.frames.empty()) continue;
        const std::int64_t last = std::ranges::max(named.frames);
        const std::int64_t frame = named.row      ? std::int64_t{*named.row} * columns + last
                                   : named.column ? last * columns + *named.column
                                                  : last;
        needed = std::max(needed, static_cast<int>(std::min<std::int64_t>(frame, limits::frames)) + 1);
    }
    for (const Animation& animation : art.animations) include(animation.frames());
    return needed;
}

}  // namespace celmill
