#include "celmill/export/python_code.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "celmill/export/device_code.h"
#include "celmill/export/symbol.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

std::string point_tuple(Point point) {
    return python_tuple(std::array{point.x, point.y});
}

std::string box_tuple(Rect rect) {
    return python_tuple(std::array{rect.x, rect.y, rect.w, rect.h});
}

std::vector<PythonConstant> geometry_constants(const Sprite& sprite) {
    std::vector<PythonConstant> constants;
    if (sprite.pivot) constants.emplace_back("pivot", point_tuple(*sprite.pivot));
    for (const Box& box : sprite.boxes) constants.emplace_back("box_" + box.name, box_tuple(box.rect));
    if (!has_frame_geometry(sprite)) return constants;
    std::vector<std::string> pivots;
    for (const Point pivot : pivot_track(sprite).values) pivots.push_back(point_tuple(pivot));
    if (!pivots.empty()) constants.emplace_back("frame_pivots", python_tuple(pivots));
    for (const Track<Rect>& track : box_tracks_in_code(sprite)) {
        std::vector<std::string> boxes;
        for (const Rect rect : track.values) boxes.push_back(rect.empty() ? "None" : box_tuple(rect));
        constants.emplace_back(track.name, python_tuple(boxes));
    }
    return constants;
}

std::vector<PythonConstant> event_constants(std::span<const std::string> names) {
    std::vector<PythonConstant> constants;
    for (int id = 1; id < count_of(names); ++id) constants.emplace_back("event_" + names[id], std::to_string(id));
    std::vector<std::string> literals;
    for (const std::string& name : names) literals.push_back(python_string(name));
    if (!names.empty()) constants.emplace_back("events", python_tuple(literals));
    return constants;
}

}  // namespace

std::string python_string(std::string_view text) {
    return string_literal(code_points(text), "\\U{:08x}");
}

std::vector<std::string> append_python_animations(std::string& text, const Sprite& sprite, std::string_view module,
                                                  std::vector<PythonConstant> more, std::string_view taken,
                                                  Exported& exported) {
    const auto claim = [&](std::string name) {
        exported.claims.push_back(fmt::format("the Python name {}.{}", module, name));
        return name;
    };
    const std::vector<std::string> names = event_names(sprite);
    std::vector<PythonConstant> constants = geometry_constants(sprite);
    append(constants, event_constants(names));
    append(constants, std::move(more));
    for (const auto& [name, value] : constants)
        text += fmt::format("{} = {}\n", claim(upper_case(identifier_part(name))), value);
    text += "\n";
    std::vector<std::string> animation_names;
    for (const Animation& animation : sprite.animations) {
        std::string name = identifier_part(animation.name);
        if (name.empty() || is_digit(name[0]) || (is_reserved_word(name) && name != default_animation) ||
            std::ranges::count(words(taken), name) > 0)
            name = identifier_part("anim_" + animation.name);
        animation_names.push_back(name);
        const Playback playback(animation);
        const celmill_anim& anim = playback.anim();
        text += fmt::format("{} = ({}, {}, {}, {}, {}, {})  # {}\n", claim(name), python_tuple(animation.frames()),
                            animation.has_holds() ? python_tuple(animation.holds()) : "None", anim.rate_steps,
                            anim.rate_ms, anim.cycle_steps, anim.mode, describe_timing(animation));
        if (animation.events.empty()) continue;
        const EventTable events = event_table(animation, names);
        text += fmt::format("{} = ({}, {}, {})\n", claim(name + "_events"), name, python_tuple(events.steps),
                            python_tuple(events.ids));
    }
    return animation_names;
}

}  // namespace celmill
