#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/choice.h"
#include "celmill/base/diagnostic.h"
#include "celmill/image/clip.h"

namespace celmill {

/// In the order of the runtime's CELMILL_LOOP, CELMILL_ONCE and CELMILL_PINGPONG.
enum class Mode : std::uint8_t { loop, once, pingpong };

constexpr auto choice_names(Mode /*tag*/) {
    return std::to_array<std::string_view>({"loop", "once", "pingpong"});
}

/// Steps per second: a fraction in its lowest terms, above 0 and within the limit.
class Rate {
public:
    Rate() = default;

    /// Throws an `Error` if the fraction is no valid rate.
    explicit Rate(std::int64_t num, std::int64_t den = 1);

    /// From "12", "7.5" or "30000/1001".
    static Rate parse(std::string_view text);

    int num() const { return num_; }
    int den() const { return den_; }
    bool is_whole() const { return den_ == 1; }
    double fps() const { return static_cast<double>(num_) / den_; }
    bool operator==(const Rate& other) const { return num_ == other.num_ && den_ == other.den_; }

    /// Whether the art or a setting gave it.
    bool is_stated() const { return is_stated_; }

private:
    int num_ = 6;
    int den_ = 1;
    bool is_stated_ = false;
};

/// One place in an animation: a frame, shown for `hold` steps.
struct Entry {
    int frame = 0;
    int hold = 1;

    bool operator==(const Entry&) const = default;
};

/// Something that a game does when an entry starts to show, such as "step".
struct Event {
    int entry = 0;  ///< an index into the animation's entries
    std::string name;

    auto operator<=>(const Event&) const = default;
    static void fields(auto& self, auto& visit) { visit(self.entry, self.name); }
};

inline constexpr std::string_view default_animation = "default";
inline constexpr int longest_hold = 65'535;

/// Repeats are written out up to this many entries.
inline constexpr int most_repeated_entries = 4'096;

/// Where an animation came from. It changes how the animation is checked, and never how it plays.
struct Authorship {
    /// Someone put these frames in this order to be played. That is not so of the `default` of a sheet of several rows,
    /// or of a tag that only groups others.
    bool is_made = true;
    bool is_mode_stated = true;  ///< if not, it loops only because that is the default
};

struct Animation {
    std::string name{default_animation};
    std::vector<Entry> entries;
    Rate rate;
    Mode mode = Mode::loop;
    std::vector<Event> events;  ///< in the order of their entries
    std::vector<Rule> allow;    ///< the rules that are silent about this animation
    Authorship authorship;

    std::vector<int> frames() const;
    std::vector<int> holds() const;
    bool has_holds() const;
    bool allows(Rule rule) const { return std::ranges::count(allow, rule) > 0; }

    /// The entries in the order that one cycle shows them: a ping-pong goes there and back.
    std::vector<Entry> cycle() const;

    /// The events of one cycle, each with its place in `cycle()` for an entry. A ping-pong passes them both ways.
    std::vector<Event> cycle_events() const;

    /// Authorship does not count.
    bool operator==(const Animation& other) const {
        return name == other.name && entries == other.entries && rate == other.rate && mode == other.mode &&
               events == other.events && allow == other.allow;
    }
};

/// The names of the events at that entry. `events` are in the order of their entries.
std::vector<std::string> event_names_at(std::span<const Event> events, int entry);

/// An entry of one step for each of `frames`.
std::vector<Entry> entries_of(std::span<const int> frames);

/// The numbers from `first` to `last`, which may run backwards.
std::vector<int> frame_range(int first, int last);

/// From "8,9,10", "8-10", "10-8" or a mix of them.
std::vector<int> parse_frames(std::string_view text);

/// Shows each of `frames` for its delay, exactly: the step is the longest that divides them all. Only if that step
/// would pass the rate limit are the delays rounded, to whole milliseconds.
Animation timed_animation(std::span<const int> frames, std::span<const Delay> delays);

/// Makes a looping animation stop after `passes`; each way of a ping-pong is one. With 0, or too many passes to
/// write out, it keeps looping, and the result says whether that is what was asked.
bool stop_after(Animation& animation, int passes);

std::int64_t total_steps(std::span<const Entry> entries);

/// The entries in a second, as the artist timed them.
double asked_fps(const Animation& animation);

/// How long each entry lasts in whole milliseconds. Each starts where a timeline has it, and together they last
/// the rounded whole.
std::vector<int> durations(std::span<const Entry> entries, Rate rate);

/// The same in hundredths of a second. No entry starts late.
std::vector<int> hundredths(std::span<const Entry> entries, Rate rate);

/// Each entry's frame, once for every step that it is held.
std::vector<int> unrolled(std::span<const Entry> entries);

/// Throws an `Error` if the animation is empty, too long, or names a frame that a sprite of `frame_count` lacks; or
/// if an event has no such entry, or no fit name.
void validate(const Animation& animation, int frame_count);

}  // namespace celmill
