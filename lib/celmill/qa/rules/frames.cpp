// Rules about which pictures an animation plays.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

/// Where each run of empty frames starts.
std::vector<int> gaps_in(const CheckedSprite& checked, std::span<const int> frames) {
    std::vector<int> gaps;
    for (int i = 0; i < count_of(frames); ++i) {
        if (checked.figure(frames[i]).area == 0 && (i == 0 || checked.figure(frames[i - 1]).area > 0))
            gaps.push_back(i);
    }
    return gaps;
}

int count_pictures(const CheckedSprite& checked, std::span<const int> frames) {
    std::set<std::uint64_t> pictures;
    for (const int frame : frames) pictures.insert(checked.figure(frame).digest);
    return count_of(pictures);
}

/// The places of a run of frames that copy the one before the run.
struct Repeat {
    int first = 0;
    int last = 0;
};

std::vector<Repeat> repeats_in(const CheckedSprite& checked, std::span<const int> frames) {
    std::vector<Repeat> repeats;
    for (int i = 1; i < count_of(frames); ++i) {
        // A frame that is listed twice is repeated on purpose.
        if (frames[i] == frames[i - 1] || checked.figure(frames[i]).area == 0 ||
            !checked.same_picture(frames[i], frames[i - 1]))
            continue;
        const int first = i;
        while (i + 1 < count_of(frames) && checked.same_picture(frames[i + 1], frames[i])) ++i;
        repeats.push_back({first, i});
    }
    return repeats;
}

/// Whether it is a part drawn over a body, such as a weapon or hair, which may hold still or be hidden while the body
/// moves. It leaves room in its frames for the body, unlike a hero who is named for the sword that he holds.
bool is_of_layer(const CheckedSprite& checked, std::span<const int> frames) {
    constexpr std::string_view layer_words =
        "weapon sword gun shield tool arm hand leg head torso hat eye shadow layer overlay";
    const auto names_a_layer = [&](std::string_view word) {
        if (word.ends_with('s')) word.remove_suffix(1);
        return std::ranges::count(words(layer_words), word) > 0 || (word.ends_with("hair") && word != "chair");
    };
    const auto is_small = [&](int frame) { return 10 * checked.figure(frame).area < checked.sprite.size().area(); };
    return std::ranges::any_of(words_in_name(without_folder(checked.sprite.name)), names_a_layer) &&
           std::ranges::all_of(frames, is_small);
}

/// Whether its name or its folders say that it is an effect or a weapon's, which may flicker.
bool is_among_effects(const Sprite& sprite) {
    return has_word_of(words_in_name(sprite.name), "fx vfx effect effects weapons");
}

/// Whether a setting says that it loops. A GIF, an atlas's animation or an engine's clip loops unless told otherwise.
bool is_set_to_loop(const Origin& origin, const Animation& animation) {
    return animation.authorship.is_mode_stated && !origin.animations_at.contains(animation.name) &&
           origin.cell_from != CellFrom::file && origin.cell_from != CellFrom::atlas;
}

/// Whether `is_wanted` holds for a drawn pixel within `reach` of the speck. In its own frame, the speck does not count.
bool has_near(const CheckedSprite& checked, ImageView frame, bool is_own, Point speck, int reach, auto is_wanted) {
    const Rect area = intersection(frame.bounds(), {speck.x - reach, speck.y - reach, 2 * reach + 1, 2 * reach + 1});
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            const bool is_speck = is_own && std::abs(x - speck.x) <= 1 && std::abs(y - speck.y) <= 1;
            if (!is_speck && checked.is_drawn(frame.at(x, y)) && is_wanted(frame.at(x, y))) return true;
        }
    }
    return false;
}

/// A spark comes from something, or turns into something, that is near it. A slip lies anywhere.
/// `frames` are the speck's own and the two beside it.
bool is_spark(const CheckedSprite& checked, std::span<const Frame> frames, Point speck, bool is_among_specks) {
    constexpr int near_colour = 3 * 24 * 24;
    const Rgba colour = frames[0].pixels.at(speck.x, speck.y);
    const auto is_alike = [&](Rgba pixel) { return colour_distance(pixel, colour) <= near_colour; };
    return std::ranges::any_of(frames, [&](const Frame& frame) {
        const bool is_own = &frame == frames.data();
        return has_near(checked, frame.pixels, is_own, speck, 4, [](Rgba /*any*/) { return true; }) ||
               (is_among_specks && has_near(checked, frame.pixels, is_own, speck, 16, is_alike));
    });
}

/// The nearest frame before or after `at`, round the loop, that is not the same one listed again.
int other_frame_beside(std::span<const int> frames, int at, int way) {
    const int count = count_of(frames);
    int place = at;
    for (int tried = 0; tried < count && frames[place] == frames[at]; ++tried) place = (place + count + way) % count;
    return frames[place];
}

}  // namespace

void find_blank_frames(CheckedSprite& checked, const Animation& animation) {
    const std::vector<int> frames = animation.frames();
    const std::vector<int> gaps = gaps_in(checked, frames);
    // Flat colours alone are a palette or a fade.
    if (gaps.empty() || (checked.background().opaque() &&
                         std::ranges::all_of(frames, [&](int frame) { return checked.figure(frame).is_flat; })))
        return;
    const Activity activity = activity_of(checked.sprite, animation);
    const bool is_mode_stated = animation.authorship.is_mode_stated;
    const auto area = [&](int frame) { return checked.figure(frame).area; };
    const auto is_drawn = [&](int frame) { return area(frame) > 0; };
    const std::int64_t largest = area(std::ranges::max(frames, {}, area));
    // One frame on and one off is a blink.
    const bool may_end_blank = animation.mode == Mode::once || activity == Activity::action ||
                               std::ranges::count_if(frames, is_drawn) < (activity == Activity::steady ? 1 : 2);
    // One picture that goes off and on again and again is a cursor, or a hurt hero.
    const bool flickers = gaps.size() > 1 && count_pictures(checked, frames) == 2;
    const bool may_be_hidden = is_of_layer(checked, frames) || (!is_mode_stated && is_among_effects(checked.sprite));
    std::map<int, int> listed;
    for (const int frame : frames) ++listed[frame];
    const Rgba ground = checked.background();
    for (const int at : gaps) {
        const auto after = std::find_if(frames.begin() + at, frames.end(), is_drawn);
        const bool is_at_an_end = at == 0 || after == frames.end();
        const std::int64_t beside =
            std::min(at == 0 ? largest : area(frames[at - 1]), after == frames.end() ? largest : area(*after));
        // An effect may start from nothing, or fade to it.
        if (is_at_an_end && (may_end_blank || 2 * beside < largest)) continue;
        // A frame of faint pixels, or of a plain colour such as water's, is still a picture.
        const bool is_empty = checked.figure(frames[at]).is_flat && ground.r == ground.g && ground.g == ground.b;
        // An effect may die away and start again, and a frame that is listed twice is meant.
        const bool is_sudden = !flickers && 8 * beside >= largest && listed.at(frames[at]) == 1;
        const bool is_sure =
            activity == Activity::steady || (is_empty && is_sudden && (!is_at_an_end || is_mode_stated));
        checked.report_picture(
            animation, frames[at], is_sure && !may_be_hidden ? Severity::warning : Severity::note,
            fmt::format("frame {} is empty, so {} blinks", checked.number_of(frames[at]), checked.name_of(animation)),
            "draw it, or leave it out of the animation");
    }
}

void find_repeated_frames(CheckedSprite& checked, const Animation& animation) {
    const std::vector<int> frames = animation.frames();
    const std::vector<Repeat> repeats = repeats_in(checked, frames);
    // With several repeats, the artist has timed the poses by copying them.
    if (repeats.size() != 1 || is_of_layer(checked, frames)) return;
    const auto [first, last] = repeats[0];
    // A note, since nothing tells a copy made by mistake from one that holds a pose, and shipped art has many of those.
    checked.report_picture(
        animation, frames[first], Severity::note,
        fmt::format("frame {} of {} is the same picture as frame {}{}", checked.number_of(frames[first]),
                    checked.name_of(animation), checked.number_of(frames[first - 1]),
                    last > first ? fmt::format(", and so on up to frame {}", checked.number_of(frames[last])) : ""),
        first == last ? "drop the copy; to hold a pose, list its frame twice" : "");
}

void find_loop_seam(CheckedSprite& checked, const Animation& animation) {
    const std::vector<int> frames = animation.frames();
    const int last = count_of(frames) - 1;
    if (animation.mode != Mode::loop || last < 2 || !checked.same_picture(frames[0], frames[last]) ||
        checked.figure(frames[0]).area == 0)
        return;
    // A frame that is listed twice is repeated on purpose. An export's mistake is a second copy of the picture.
    if (frames[0] == frames[last]) return;
    // A pose that is already held, by its time or by repeating it, does not stutter.
    const int shortest = std::ranges::min(animation.holds());
    if (animation.entries[0].hold >= 2 * shortest || animation.entries[last].hold >= 2 * shortest) return;
    if (checked.same_picture(frames[last - 1], frames[last]) || is_of_layer(checked, frames)) return;
    const bool holds_other_poses = !repeats_in(checked, frames).empty();
    // An idle may rest between two rounds, and an action ends in the pose that it started from.
    const bool is_sure = is_continuous(checked.sprite, animation)
                             ? animation.authorship.is_mode_stated
                             : activity_of(checked.sprite, animation) == Activity::unknown &&
                                   is_set_to_loop(checked.sprite.origin, animation);
    checked.report_picture(animation, frames[last], is_sure && !holds_other_poses ? Severity::warning : Severity::note,
                           fmt::format("frame {}, the last of {}, repeats its first, so the loop stutters",
                                       checked.number_of(frames[last]), checked.name_of(animation)),
                           "drop the last frame, or play it with --mode once");
}

void find_stray_pixels(CheckedSprite& checked, const Animation& animation) {
    constexpr int least_figure = 3 * largest_speck;
    std::set<int> judged;
    const std::vector<int> frames = animation.frames();
    for (int i = 0; i < count_of(frames); ++i) {
        const int frame = frames[i];
        const Figure& figure = checked.figure(frame);
        // Sparks and dust come in numbers.
        if (figure.specks.empty() || count_of(figure.specks) == most_specks || figure.area < least_figure ||
            !judged.insert(frame).second)
            continue;
        const int before = other_frame_beside(frames, i, -1);
        const int after = other_frame_beside(frames, i, 1);
        const Frames& all = checked.sprite.frames;
        const std::array pictures{all.at(frame), all.at(before), all.at(after)};
        const bool is_among_specks = !checked.figure(before).specks.empty() || !checked.figure(after).specks.empty();
        for (const Point speck : figure.specks) {
            if (is_spark(checked, pictures, speck, is_among_specks)) continue;
            // A note, since many lone specks in shipped art are dust or debris that the artist meant.
            checked.report_picture(animation, frame, Severity::note,
                                   fmt::format("frame {} of {} has a speck at {},{} that its neighbours lack",
                                               checked.number_of(frame), checked.name_of(animation), speck.x, speck.y),
                                   "erase it");
        }
    }
}

void find_unused_frames(CheckedSprite& checked) {
    constexpr std::size_t most_listed = 12;
    std::vector<int> unused = unplayed_frames(checked.sprite);
    std::erase_if(unused, [&](int frame) { return checked.figure(frame).area == 0; });
    if (unused.empty() || checked.is_stated_not_animated()) return;
    std::vector<std::string> numbers;
    for (const int frame : unused) numbers.push_back(std::to_string(frame));
    checked.report(unused[0],
                   fmt::format("no animation of '{}' plays {} {}", checked.sprite.name,
                               unused.size() == 1 ? "frame" : "frames", list_first(numbers, most_listed)),
                   {}, Severity::note);
}

}  // namespace celmill
