#include "celmill/config/read_animations.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/config/values.h"

namespace celmill {
namespace {

Delay parse_ms(const Json& json) {
    constexpr double longest_ms = 1e9;
    const double ms =
        json.is_number() ? as_number(json, {}) : static_cast<double>(parse_integer(as_typed(json)).value_or(0));
    if (ms < 1 || ms > longest_ms)
        fail(Rule::bad_setting, fmt::format("{} is not a duration", to_line(json).substr(0, 40)),
             "give milliseconds from 1 to 1000000000, such as 450, or a list with one for each frame");
    return {std::llround(ms * 1000), 1'000'000};
}

std::vector<Event> read_events(const Json& json, KeyReader& reader) {
    if (!json.is_object())
        fail(Rule::bad_setting, "it is not an object", R"(name entries by their index, as in {"1": "step"})");
    std::vector<Event> events;
    reader.each_key(json, [&](const std::string& key, const Json& names) {
        const auto entry = static_cast<int>(parse_whole(key, 0, limits::frames));
        for (std::string& name : names.is_null() ? std::vector<std::string>() : as_list(names)) {
            if (name.empty()) fail(Rule::bad_setting, "an event needs a name", "such as \"step\"");
            events.push_back({entry, std::move(name)});
        }
    });
    std::ranges::stable_sort(events, {}, &Event::entry);
    return events;
}

void read_animation_key(const std::string& key, const Json& value, NamedAnimation& animation, KeyReader& reader) {
    if (key == "frames") {
        animation.frames = parse_frames(as_typed(value));
    } else if (key == "row" || key == "column") {
        (key == "row" ? animation.row : animation.column) = as_integer(value, "it", 0, limits::frames);
    } else if (key == "holds") {
        for (const Json& hold : as_array(value, "it"))
            animation.holds.push_back(as_integer(hold, "each hold", 1, longest_hold));
    } else if (key == "fps") {
        animation.fps = Rate::parse(as_typed(value));
    } else if (key == "ms" && value.is_array() && !value.empty()) {
        for (const Json& ms : value) animation.delays.push_back(parse_ms(ms));
    } else if (key == "ms") {
        animation.delays = {parse_ms(value)};
    } else if (key == "mode") {
        animation.mode = parse_choice<Mode>(as_typed(value));
    } else if (key == "flip") {
        animation.flip = parse_choice<Flip>(as_typed(value));
    } else if (key == "events") {
        animation.events = read_events(value, reader);
    } else {
        for (const std::string& rule : as_list(value)) animation.allow.push_back(parse_allowable_rule(rule));
    }
}

AnimationEdit read_animation(const std::string& name, const Json& json, KeyReader& reader) {
    static const std::vector<std::string> keys{"frames", "row",  "column", "holds",  "fps",
                                               "ms",     "mode", "flip",   "events", "allow"};
    if (name.empty()) fail(Rule::bad_setting, "an animation needs a name", "call it \"default\" if it is the only one");
    AnimationEdit edit{.stated = {.name = name, .place = reader.place()}, .is_null = json.is_null()};
    NamedAnimation& animation = edit.stated;
    if (!json.is_object()) {
        if (!edit.is_null) animation.frames = parse_frames(as_typed(json));
        return edit;
    }
    reader.each_key(json, [&](const std::string& key, const Json& value) {
        if (std::ranges::count(keys, key) == 0) fail_unknown_key(key, keys);
        value.is_null() ? edit.null_keys.push_back(key) : read_animation_key(key, value, animation, reader);
    });
    if (animation.row && animation.column)
        fail(Rule::bad_setting, "it has both a row and a column", "keep one; \"frames\" counts within it");
    if (animation.fps && !animation.delays.empty()) fail(Rule::bad_setting, "it has both fps and ms", "keep one");
    if (!animation.holds.empty() && animation.delays.size() > 1)
        fail(Rule::bad_setting, "it has both holds and a list of ms", "keep one");
    return edit;
}

}  // namespace

std::vector<AnimationEdit> read_animations(const Json& json, KeyReader& reader) {
    std::vector<AnimationEdit> edits;
    reader.each_key(json, [&](const std::string& name, const Json& value) {
        edits.push_back(read_animation(name, value, reader));
    });
    return edits;
}

}  // namespace celmill
