#include "celmill/export/templates/context.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <type_traits>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/export/engine.h"
#include "celmill/export/symbol.h"
#include "celmill/sprite/playback.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

Json quotient(std::int64_t value, std::int64_t divisor) {
    return value % divisor == 0 ? Json(value / divisor)
                                : Json(static_cast<double>(value) / static_cast<double>(divisor));
}

/// Also avoids the keywords of Lua, JavaScript and Rust, since a template may be for any language.
std::string identifier_for(std::string_view name) {
    constexpr std::string_view reserved =
        " debugger elseif end fn function impl instanceof let local loop match mod move mut nil null pub ref repeat"
        " self super then trait type until use var ";
    const std::string symbol = sprite_symbol(name, {});
    return reserved.find(" " + symbol + " ") == std::string_view::npos ? symbol : "sprite_" + symbol;
}

/// For each animation's key, the start of its frames' names. Starling and Flixel take all the frames whose names start
/// so, and "walk_" would take those of "walk_left".
std::map<std::string, std::string> frame_prefixes(SpriteList sprites) {
    std::map<std::string, std::string> prefixes;
    std::set<std::string> taken;
    for (const Sprite* sprite : sprites) {
        taken.insert(sprite->frame_keys.begin(), sprite->frame_keys.end());
        for (const Animation& animation : sprite->animations) prefixes.try_emplace(animation_key(*sprite, animation));
    }
    // Backwards, a key comes after all those that start with it.
    for (auto& [key, prefix] : std::views::reverse(prefixes)) {
        const auto is_taken = [&](const std::string& start) {
            const auto next = taken.lower_bound(start);
            return next != taken.end() && next->starts_with(start);
        };
        prefix = key + "_";
        for (std::string dashes = "-"; is_taken(prefix); dashes += '-') prefix = key + dashes + "_";
        taken.insert(prefix);
    }
    return prefixes;
}

/// A file's name as a relative URL.
std::string url_of(std::string_view file_name) {
    std::string url;
    for (const char c : file_name) {
        const bool is_plain = is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == '@';
        url += is_plain ? std::string(1, c) : fmt::format("%{:02X}", unsigned{static_cast<unsigned char>(c)});
    }
    return url;
}

}  // namespace

/// A JSON object that takes only the members that are wanted.
class TemplateContext::Object {
public:
    explicit Object(TemplateContext& context) : context_(context) {}

    /// `value` may be a function, which is called only if the name is wanted.
    template <class Value>
    void add(std::string_view name, const Value& value) {
        if (!context_.is_wanted_(name)) return;
        count();
        if constexpr (std::is_invocable_v<Value>) {
            add_member(json_, name, value());
        } else {
            add_member(json_, name, value);
        }
    }

    Json take() {
        count();
        return std::move(json_);
    }

private:
    void count() {
        constexpr std::int64_t most_values = 1 << 23;
        if (++context_.values_ <= most_values) return;
        fail(Rule::limit,
             fmt::format("'{}' as {} passes the limit of {} values", context_.job_.name, context_.format_, most_values),
             "put fewer sprites on the atlas, or on fewer pages");
    }

    TemplateContext& context_;
    Json json_ = Json::object();
};

TemplateContext::TemplateContext(Job& job, std::string_view format, std::function<bool(std::string_view)> is_wanted,
                                 Diagnostics& diagnostics)
    : job_(job),
      atlas_(job.atlas(diagnostics)),
      format_(format),
      is_wanted_(std::move(is_wanted)),
      diagnostics_(diagnostics),
      companions_(companion_names(job.sprites)) {
    if (is_wanted_("prefix")) prefixes_ = frame_prefixes(job.sprites);
}

Json TemplateContext::list(int count, const std::function<void(int, Object&)>& fill) {
    Json items = Json::array();
    for (int index = 0; index < count; ++index) {
        Object item(*this);
        add_place(item, index, count);
        fill(index, item);
        items.push_back(item.take());
    }
    return items;
}

void TemplateContext::add_place(Object& object, int index, int count) {
    object.add("index", index);
    object.add("number", index + 1);
    object.add("first", index == 0);
    object.add("last", index == count - 1);
}

void TemplateContext::add_name(Object& object, const std::string& name, const std::string& id) {
    object.add("name", name);
    object.add("id", id);
    object.add("upper_id", upper_case(id));
}

void TemplateContext::add_page(Object& object, int page) {
    const auto add_image = [&](Object& to, const std::string& file) {
        to.add("image", file);
        to.add("url", url_of(file));
    };
    add_image(object, job_.page_file(page));
    object.add("w", atlas_.pages[page].size.w);
    object.add("h", atlas_.pages[page].size.h);
    object.add("columns", atlas_.pages[page].columns);
    object.add("companions", [&] {
        return list(count_of(companions_), [&](int i, Object& item) {
            item.add("name", companions_[i]);
            add_image(item, job_.page_file(page, companions_[i]));
        });
    });
}

void TemplateContext::add_geometry(Object& object, const FrameGeometry& geometry, Size full) {
    object.add("has_pivot", geometry.pivot.has_value());
    object.add("pivot", [&] {
        const Point point = geometry.pivot.value_or(Point{});
        Object pivot(*this);
        pivot.add("x", point.x);
        pivot.add("y", point.y);
        pivot.add("y_from_bottom", full.h - point.y);
        pivot.add("u", quotient(point.x, full.w));
        pivot.add("v", quotient(point.y, full.h));
        pivot.add("v_from_bottom", quotient(full.h - point.y, full.h));
        return pivot.take();
    });
    object.add("boxes", [&] {
        return list(count_of(geometry.boxes), [&](int i, Object& item) {
            const Box& box = geometry.boxes[i];
            add_name(item, box.name, identifier_for(box.name));
            item.add("x", box.rect.x);
            item.add("y", box.rect.y);
            item.add("w", box.rect.w);
            item.add("h", box.rect.h);
            item.add("y_from_bottom", full.h - box.rect.bottom());
        });
    });
}

void TemplateContext::add_frame(Object& object, int sprite, int frame) {
    const Sprite& owner = *job_.sprites[sprite];
    const Placement& placement = atlas_.placements[sprite][frame];
    const Rect rect = placement.rect;
    const Size page = atlas_.pages[placement.page].size;
    const Size full = owner.size();
    object.add("frame", frame);
    object.add("frame_number", frame + 1);
    object.add("frame_key", [&] { return frame_key(owner, frame); });
    object.add("page", placement.page);
    object.add("page_number", placement.page + 1);
    object.add("page_w", page.w);
    object.add("page_h", page.h);
    object.add("on_this_page", placement.page == this_page_);
    object.add("image", [&] { return job_.page_file(placement.page); });
    object.add("url", [&] { return url_of(job_.page_file(placement.page)); });
    object.add("x", rect.x);
    object.add("y", rect.y);
    object.add("w", rect.w);
    object.add("h", rect.h);
    object.add("right", rect.right());
    object.add("bottom", rect.bottom());
    object.add("y_from_bottom", page.h - rect.bottom());
    object.add("u0", quotient(rect.x, page.w));
    object.add("v0", quotient(rect.y, page.h));
    object.add("u1", quotient(rect.right(), page.w));
    object.add("v1", quotient(rect.bottom(), page.h));
    object.add("v0_from_bottom", quotient(page.h - rect.y, page.h));
    object.add("v1_from_bottom", quotient(page.h - rect.bottom(), page.h));
    object.add("trimmed", rect.size() != full);
    object.add("dx", placement.offset.x);
    object.add("dy", placement.offset.y);
    object.add("dx_from_right", full.w - placement.offset.x - rect.w);
    object.add("dy_from_bottom", full.h - placement.offset.y - rect.h);
    object.add("full_w", full.w);
    object.add("full_h", full.h);
    add_geometry(object, owner.geometry_of(frame), full);
}

void TemplateContext::add_events(Object& object, std::span<const Event> events, int entry) {
    object.add("events", [&] {
        const std::vector<std::string> names = event_names_at(events, entry);
        return list(count_of(names), [&](int i, Object& item) { add_name(item, names[i], identifier_for(names[i])); });
    });
}

void TemplateContext::add_entries(Object& object, int sprite, const Animation& animation) {
    const std::vector<Entry> cycle = animation.cycle();
    const std::vector<Event> events = animation.cycle_events();
    const std::vector<int> lengths = durations(cycle, animation.rate);
    const std::int64_t steps = total_steps(cycle);
    std::int64_t total_ms = 0;
    for (const int length : lengths) total_ms += length;
    object.add("cycle_steps", steps);
    object.add("cycle_ms", total_ms);
    object.add("cycle_seconds", quotient(steps * animation.rate.den(), animation.rate.num()));
    object.add("entry_count", cycle.size());
    object.add("forward_count", animation.entries.size());
    object.add("entries", [&] {
        std::int64_t step = 0;
        std::int64_t ms = 0;
        return list(count_of(cycle), [&](int i, Object& item) {
            item.add("returning", i >= count_of(animation.entries));
            item.add("hold", cycle[i].hold);
            item.add("start_step", step);
            item.add("start_ms", ms);
            item.add("start_percent", quotient(100 * step, steps));
            item.add("duration_ms", lengths[i]);
            item.add("duration_seconds",
                     quotient(std::int64_t{cycle[i].hold} * animation.rate.den(), animation.rate.num()));
            add_events(item, events, i);
            add_frame(item, sprite, cycle[i].frame);
            step += cycle[i].hold;
            ms += lengths[i];
        });
    });
}

void TemplateContext::add_steps(Object& object, int sprite, const Animation& animation) {
    // `even_steps` warns of rounded holds, which concerns only a template that uses them.
    if (!is_wanted_("steps") && !is_wanted_("step_count") && !is_wanted_("step_fps")) return;
    const EvenSteps steps = even_steps(*job_.sprites[sprite], animation, most_even_steps, format_, diagnostics_);
    object.add("step_count", steps.frames.size());
    object.add("step_fps", json_number(steps.fps));
    object.add("steps", [&] {
        const std::size_t digits = std::max<std::size_t>(4, std::to_string(steps.frames.size() - 1).size());
        return list(count_of(steps.frames), [&](int i, Object& item) {
            item.add("padded_index", fmt::format("{:0{}}", i, digits));
            add_events(item, steps.events, i);
            add_frame(item, sprite, steps.frames[i]);
        });
    });
}

void TemplateContext::add_animation(Object& object, int sprite, const Animation& animation) {
    const Sprite& owner = *job_.sprites[sprite];
    const Playback playback(animation);
    add_name(object, animation.name, template_id(owner, animation));
    object.add("key", animation_key(owner, animation));
    object.add("prefix", [&] { return prefixes_.at(animation_key(owner, animation)); });
    object.add("mode", name_of(animation.mode));
    object.add("loops", animation.mode != Mode::once);
    object.add("pingpong", animation.mode == Mode::pingpong);
    object.add("fps", quotient(animation.rate.num(), animation.rate.den()));
    object.add("rate_steps", playback.anim().rate_steps);
    object.add("rate_ms", playback.anim().rate_ms);
    object.add("has_holds", animation.has_holds());
    add_entries(object, sprite, animation);
    add_steps(object, sprite, animation);
}

void TemplateContext::add_sprite(Object& object, int sprite) {
    const Sprite& own = *job_.sprites[sprite];
    add_name(object, own.name, template_id(own));
    object.add("sprite_name", own.name);
    object.add("sprite_id", template_id(own));
    object.add("w", own.size().w);
    object.add("h", own.size().h);
    add_geometry(object, {own.pivot, own.boxes}, own.size());
    object.add("frame_count", own.frames.count());
    object.add("frames", [&] {
        const std::vector<int> unplayed = unplayed_frames(own);
        return list(own.frames.count(), [&](int frame, Object& item) {
            const bool is_played = !std::ranges::binary_search(unplayed, frame);
            item.add("played", is_played);
            item.add("needs_key", !is_played || !own.frame_keys.empty());
            add_frame(item, sprite, frame);
        });
    });
    object.add("animation_count", own.animations.size());
    object.add("animations", [&] {
        return list(count_of(own.animations),
                    [&](int i, Object& item) { add_animation(item, sprite, own.animations[i]); });
    });
}

Json TemplateContext::for_page(int page) {
    this_page_ = page;
    Object root(*this);
    root.add("version", 1);
    add_name(root, job_.name, identifier_for(job_.name));
    root.add("build", job_.options.project_name);
    root.add("scale", job_.scale() == std::floor(job_.scale()) ? json_number(job_.scale()) : Json(job_.scale()));
    root.add("premultiplied", job_.options.atlas.premultiply);
    root.add("page_count", atlas_.pages.size());
    root.add("pages", [&] { return list(count_of(atlas_.pages), [&](int i, Object& item) { add_page(item, i); }); });
    root.add("this_page", [&] {
        Object own(*this);
        add_place(own, page, count_of(atlas_.pages));
        add_page(own, page);
        return own.take();
    });
    root.add("sprite_count", job_.sprites.size());
    root.add("sprites",
             [&] { return list(count_of(job_.sprites), [&](int i, Object& item) { add_sprite(item, i); }); });
    return root.take();
}

std::string template_id(const Sprite& sprite) {
    return identifier_for(sprite.name);
}

std::string template_id(const Sprite& sprite, const Animation& animation) {
    return identifier_for(template_id(sprite) + "_" + animation.name);
}

}  // namespace celmill
