#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "celmill/base/archive.h"
#include "celmill/base/limits.h"
#include "celmill/base/maths.h"
#include "celmill/import/engines/godot.h"

namespace celmill::engine::godot {
namespace {

/// Keys that are closer than this, in seconds, are at one time.
constexpr double same_time = 0.0005;

/// When a key with that easing has come `part` of the way to the next, as a part of the time between them.
double eased_time(double part, double easing) {
    const auto power = [](double base, double exponent) { return maths::exp(maths::log(base) * exponent); };
    if (easing == 1) return part;
    if (easing > 1) return power(part, 1 / easing);
    if (easing > 0) return 1 - power(1 - part, easing);
    return part < 0.5 ? power(2 * part, -1 / easing) / 2 : 1 - power(2 - 2 * part, -1 / easing) / 2;
}

/// One track of an `Animation`.
class Track {
public:
    Track(const Object& animation, std::string_view prefix)
        : animation_(animation), prefix_(prefix), members_(get("keys").items()) {}

    Value get(std::string_view key) const { return animation_[prefix_ + std::string(key)]; }

    /// Adds its keys to `all`. The values of `frame_coords` are pairs, of which `part` is taken.
    void add_keys(std::vector<Key>& all, Channel channel, std::optional<std::size_t> part = {}) const {
        const std::vector<Value> times = member(members_, "times").items();
        const std::vector<Value> values = member(members_, "values").items();
        std::vector<Key> keys;
        for (std::size_t i = 0; i < std::min(times.size(), values.size()); ++i) {
            if (times[i].number() > length_ + same_time) break;
            const Size pair = part ? values[i].size() : Size{};
            const int number = part == 0U ? pair.w : pair.h;
            keys.push_back({times[i].number(), channel, values[i], part ? number : values[i].integer()});
        }
        if (keys.empty()) return;
        const int update = member(members_, "update").integer();
        const bool is_continuous = update == 0 || update == (animation_.file->is_godot_3 ? 3 : 2);
        const bool blends = is_continuous && get("interp").integer(1) != 0 && keys.size() > 1;
        // A rectangle that glides scrolls the picture, and has no frames.
        if (blends && (channel == Channel::region || channel == Channel::atlas_region)) return;
        all.insert(all.end(), keys.begin(), keys.end());
        if (blends && channel <= Channel::row) add_steps(all, std::move(keys));
        limits::check_frames("the animation", count_of(all) / count_of(channel_names));
    }

private:
    /// Adds a key for each number that the track passes between two of its own. Godot 3 rounds down; 4, to the nearest.
    void add_steps(std::vector<Key>& all, std::vector<Key> keys) const {
        const std::vector<Value> easings = member(members_, "transitions").items();
        const bool wraps = mode_of(animation_) == Mode::loop && get("loop_wrap").flag(true);
        if (wraps) keys.push_back({keys[0].time + length_, keys[0].channel, keys[0].value, keys[0].number});
        for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
            const double easing = i < easings.size() ? easings[i].number(1) : 1;
            const double span = keys[i + 1].time - keys[i].time;
            const int steps = easing == 0 || span < same_time ? 0 : std::abs(keys[i + 1].number - keys[i].number);
            const int direction = keys[i + 1].number > keys[i].number ? 1 : -1;
            const double early = animation_.file->is_godot_3 ? (1 - direction) / 2.0 : 0.5;
            limits::check_frames("the animation", count_of(all) + steps);
            for (int step = 1; step <= steps && step - early < steps; ++step) {
                Key& key = all.emplace_back(keys[i]);
                key.number += step * direction;
                key.time += span * eased_time((step - early) / steps, easing);
                if (key.time > length_ + same_time) key.time -= length_;
            }
        }
    }

    Object animation_;
    std::string prefix_;
    std::vector<Value> members_;
    double length_ = animation_["length"].number(1);
};

/// The fewest steps to a second that put each of `times` on a step, within `slack` and the digits that Godot stores.
std::optional<int> steps_per_second(const std::vector<double>& times, double slack) {
    constexpr double six_digits = 5e-6;
    for (int steps = 1; steps <= limits::fps; ++steps) {
        const auto fits = [&](double time) {
            return std::abs(time - std::round(time * steps) / steps) <= slack + time * six_digits;
        };
        if (std::ranges::all_of(times, fits)) return steps;
    }
    return std::nullopt;
}

}  // namespace

std::string tracked_property(const Value& path) {
    const std::string text = path.string();
    const std::string property = text.substr(text.find(':') + 1);
    const bool is_known = property == "frame_coords" || std::ranges::count(channel_names, property) > 0;
    return is_known && property != text ? property : "";
}

void Pose::set(const Key& key) {
    keys.at(static_cast<std::size_t>(key.channel)) = key;
    if (key.channel != Channel::frame) return;
    for (const Channel replaced : {Channel::column, Channel::row}) keys.at(static_cast<std::size_t>(replaced)) = {};
}

Mode mode_of(const Object& animation) {
    const int mode = animation["loop_mode"].integer(animation["loop"].integer());
    if (mode == 0) return Mode::once;
    return mode == 2 ? Mode::pingpong : Mode::loop;
}

std::vector<NodeKeys> keys_of(const Object& animation) {
    std::map<std::string, std::vector<Key>> by_node;
    for (const Property& property : animation.section->properties) {
        if (!property.key.ends_with("/path")) continue;
        const Track track(animation, std::string_view(property.key).substr(0, property.key.rfind('/') + 1));
        const std::string path = track.get("path").string();
        const std::string name = tracked_property(track.get("path"));
        if (name.empty() || !track.get("enabled").flag(true)) continue;
        std::vector<Key>& keys = by_node[path.substr(0, path.find(':'))];
        if (name == "frame_coords") {
            track.add_keys(keys, Channel::column, 0);
            track.add_keys(keys, Channel::row, 1);
        } else {
            track.add_keys(keys, static_cast<Channel>(std::ranges::find(channel_names, name) - channel_names.begin()));
        }
    }
    std::vector<NodeKeys> nodes;
    for (auto& [path, keys] : by_node) {
        if (std::ranges::none_of(keys, [](const Key& key) { return key.channel <= Channel::region; })) continue;
        std::ranges::stable_sort(keys, {}, &Key::time);
        nodes.push_back({path, std::move(keys)});
    }
    return nodes;
}

std::vector<Pose> poses_of(const std::vector<Key>& keys, Pose rest, Mode mode) {
    // Until its first key, a channel keeps what the last pass left.
    if (mode == Mode::loop) {
        for (const Key& key : keys) rest.set(key);
    }
    std::vector<Pose> poses{rest};
    for (const Key& key : keys) {
        if (key.time > poses.back().time + same_time) {
            limits::check_frames("the animation", count_of(poses) + 1);
            poses.push_back(poses.back());
            poses.back().time = key.time;
        }
        poses.back().set(key);
    }
    return poses;
}

std::uint64_t digest_of_area(const Area& area) {
    return digest_of(area.picture, area.rect, area.cells, area.cell, area.margin);
}

std::uint64_t digest_of_look(const ClipFrame& frame) {
    return digest_of(frame.area ? digest_of_area(*frame.area) : 0, frame.flip_x, frame.flip_y);
}

void set_delays(EngineClip& clip, const std::vector<double>& times) {
    std::vector<ClipFrame>& frames = clip.frames;
    const std::optional<int> exact = steps_per_second(times, 1e-6);
    const int steps = exact ? *exact : steps_per_second(times, same_time).value_or(limits::fps);
    for (std::size_t i = 0; i < frames.size(); ++i)
        frames[i].delay = {std::llround(times[i + 1] * steps) - std::llround(times[i] * steps), steps};
    // A key at the very end has no time, but its picture is the one that stays.
    if (clip.mode == Mode::once && frames.size() > 1 &&
        digest_of_look(frames.back()) != digest_of_look(frames.end()[-2]))
        frames.back().delay.num = std::max<std::int64_t>(1, frames.back().delay.num);
    std::erase_if(frames, [](const ClipFrame& frame) { return frame.delay.num <= 0; });
}

}  // namespace celmill::engine::godot
