#include "celmill/export/engine.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {

std::string frame_key(const Sprite& sprite, int frame) {
    return sprite.frame_keys.empty() ? fmt::format("{}/{}", sprite.name, frame) : sprite.frame_keys[frame];
}

bool has_stated_frame_keys(const Job& job) {
    return std::ranges::any_of(job.sprites, [](const Sprite* sprite) { return !sprite->frame_keys.empty(); });
}

void check_frame_keys(const Job& job) {
    if (!has_stated_frame_keys(job)) return;
    std::unordered_map<std::string, std::pair<const Sprite*, int>> owners;
    for (const Sprite* sprite : job.sprites) {
        for (int frame = 0; frame < sprite->frames.count(); ++frame) {
            const auto [known, is_new] = owners.try_emplace(frame_key(*sprite, frame), sprite, frame);
            if (is_new) continue;
            const auto [other, its_frame] = known->second;
            throw Error(
                sprite->about({.rule = Rule::name_clash,
                               .message = fmt::format("frame {} of '{}' and frame {} of '{}' both have the key '{}'",
                                                      its_frame, other->name, frame, sprite->name, known->first),
                               .hint = fmt::format(R"(add {} to --frame-key, or give '{}' a "frame-key" of its own)",
                                                   other == sprite ? "{index}" : "{sprite}", sprite->name)},
                              frame));
        }
    }
}

std::string animation_key(const Sprite& sprite, const Animation& animation) {
    return sprite.animation_keys.empty() ? full_name(sprite, animation, '/') : sprite.animation_keys.at(animation.name);
}

std::string claim_animation_key(const Sprite& sprite, const Animation& animation, std::string_view format,
                                Exported& exported) {
    std::string key = animation_key(sprite, animation);
    exported.claims.push_back(fmt::format("the {} animation '{}'", format, key));
    return key;
}

std::string fetched_name(std::string_view file) {
    return replace_all(replace_all(file, "%", "%25"), "#", "%23");
}

void add_packer_frame(Json& json, const Placement& placement, Size full) {
    json["frame"] = rect_json(placement.rect);
    json["rotated"] = false;
    json["trimmed"] = placement.rect.size() != full;
    json["spriteSourceSize"] = rect_json(Rect::at(placement.offset, placement.rect.size()));
    json["sourceSize"] = size_json(full);
}

Json pivot_fractions(Point pivot, Size size) {
    return Json::object({{"x", json_number(static_cast<double>(pivot.x) / size.w)},
                         {"y", json_number(static_cast<double>(pivot.y) / size.h)}});
}

Json geometry_json(SpriteList sprites) {
    Json all = Json::object();
    for (const Sprite* sprite : sprites) {
        Json own = Json::object();
        add_geometry(own, {sprite->pivot, sprite->boxes});
        if (has_frame_geometry(*sprite)) {
            Json& frames = own["frames"];
            for (int frame = 0; frame < sprite->frames.count(); ++frame)
                add_geometry(frames.emplace_back(Json::object()), sprite->geometry_of(frame));
        }
        if (!own.empty()) add_member(all, sprite->name, std::move(own));
    }
    return all;
}

EvenSteps even_steps(const Sprite& sprite, const Animation& animation, int most_steps, std::string_view format,
                     Diagnostics& diagnostics) {
    std::vector<Entry> cycle = animation.cycle();
    const std::int64_t total = total_steps(cycle);
    const std::int64_t most = std::max(most_steps, count_of(cycle));
    std::int64_t unit = std::accumulate(cycle.begin(), cycle.end(), 0,
                                        [](int divisor, Entry entry) { return std::gcd(divisor, entry.hold); });
    if (total / unit > most) {
        diagnostics.push_back(sprite.about(
            warning(Rule::rounded,
                    fmt::format("{} shows every frame equally long, so the durations of '{}' in '{}' are rounded",
                                format, animation.name, sprite.name),
                    "make them small multiples of one step, or use a format with durations")));
        unit = std::ranges::min(cycle, {}, &Entry::hold).hold;
    }
    const auto steps_of = [&](Entry entry) {
        return static_cast<int>(std::max<std::int64_t>(1, divide_nearest<std::int64_t>(entry.hold, unit)));
    };
    const auto all_steps = [&] {
        return std::transform_reduce(cycle.begin(), cycle.end(), std::int64_t{0}, std::plus(), steps_of);
    };
    while (all_steps() > most) unit += 1 + unit / 16;
    for (Entry& entry : cycle) entry.hold = steps_of(entry);
    EvenSteps even{.frames = unrolled(cycle), .events = animation.cycle_events()};
    std::vector<int> starts{0};
    for (const Entry entry : cycle) starts.push_back(starts.back() + entry.hold);
    for (Event& event : even.events) event.entry = starts[event.entry];
    even.fps = animation.rate.fps() * count_of(even.frames) / static_cast<double>(total);
    return even;
}

std::optional<Rect> nine_slice_part(const Sprite& sprite, int frame, const char* part) {
    const std::vector<Box> boxes = sprite.geometry_of(frame).boxes;
    for (const Box& box : boxes) {
        if (box.rect != Rect::at({}, sprite.size())) continue;
        const auto found = std::ranges::find(boxes, box.name + part, &Box::name);
        if (found != boxes.end()) return found->rect;
    }
    return std::nullopt;
}

bool has_nine_slice(const Sprite& sprite) {
    for (int frame = 0; frame < std::max(1, count_of(sprite.frame_geometry)); ++frame) {
        if (nine_slice_part(sprite, frame, ".center")) return true;
    }
    return false;
}

}  // namespace celmill
