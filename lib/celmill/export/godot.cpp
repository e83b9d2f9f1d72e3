// SpriteFrames resources for Godot 4 and Godot 3, which differ in spelling and in what a frame can hold.

#include <map>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/export/engine.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

std::string godot_vector(Point point) {
    return fmt::format("Vector2({}, {})", point.x, point.y);
}

std::string godot_dictionary(const std::vector<std::string>& members) {
    return "{" + join(members, ", ") + "}";
}

std::string godot_boxes(std::span<const Box> boxes) {
    std::vector<std::string> members;
    for (const auto& [name, rect] : boxes)
        members.push_back(fmt::format("{}: Rect2({}, {}, {}, {})", json_string(name), rect.x, rect.y, rect.w, rect.h));
    return godot_dictionary(members);
}

std::string godot_events(std::span<const Event> events) {
    std::map<int, std::vector<std::string>> names;
    for (const Event& event : events) names[event.entry].push_back(json_string(event.name));
    std::vector<std::string> members;
    for (const auto& [index, own] : names) members.push_back(fmt::format("{}: [{}]", index, join(own, ", ")));
    return godot_dictionary(members);
}

class Resource {
public:
    /// `members` are indexes of the job's sprites. `name` is the atlas's, or a joined sprite's. `folder` is the
    /// format's name.
    Resource(Job& job, std::string name, std::vector<int> members, std::string_view folder, Exported& exported)
        : job_(job),
          name_(std::move(name)),
          members_(std::move(members)),
          is_four_(folder == "godot"),
          folder_(folder),
          path_(fmt::format("{}/{}{}.tres", folder_, file_stem(name_), job.variant_suffix())),
          exported_(exported),
          atlas_(job.atlas(exported.diagnostics)) {}

    void write() {
        std::string textures;
        std::vector<std::string> animations;
        int first_id = 1;
        for (const int s : members_) {
            const Sprite& sprite = *job_.sprites[s];
            for (int f = 0; f < sprite.frames.count(); ++f)
                textures += texture(first_id + f, atlas_.placements[s][f], sprite.size());
            for (const Animation& each : sprite.animations) animations.push_back(animation(sprite, each, first_id));
            first_id += sprite.frames.count();
        }
        std::string text = fmt::format("[gd_resource type=\"SpriteFrames\" load_steps={} format={}]\n\n",
                                       count_of(atlas_.pages) + first_id, is_four_ ? 3 : 2);
        for (int page = 0; page < count_of(atlas_.pages); ++page) {
            text += fmt::format("[ext_resource type=\"{}\" path={} id={}]\n", is_four_ ? "Texture2D" : "Texture",
                                json_string(job_.page_file(page)), id(page + 1));
        }
        text += fmt::format("{}\n[resource]\nanimations = [{}]\n{}", textures, join(animations, ", "), metadata());
        exported_.add(path_, std::move(text));
    }

private:
    std::string id(int number) const { return is_four_ ? fmt::format("\"{}\"", number) : std::to_string(number); }

    /// A folder's resource names a sprite by the rest of its path.
    std::string short_name(const Sprite& sprite) const {
        return sprite.name.starts_with(name_ + "/") ? sprite.name.substr(name_.size() + 1) : sprite.name;
    }

    std::string texture(int number, const Placement& placement, Size full) const {
        const Rect rect = placement.rect;
        std::string text = fmt::format(
            "\n[sub_resource type=\"AtlasTexture\" id={}]\natlas = ExtResource({})\nregion = Rect2({}, {}, {}, {})\n",
            id(number), id(placement.page + 1), rect.x, rect.y, rect.w, rect.h);
        if (rect.size() != full)
            text += fmt::format("margin = Rect2({}, {}, {}, {})\n", placement.offset.x, placement.offset.y,
                                full.w - rect.w, full.h - rect.h);
        return text;
    }

    std::string animation(const Sprite& sprite, const Animation& animation, int first_id) {
        const bool is_own_resource = sprite.name == name_ && (members_.size() == 1 || sprite.origin.is_joined);
        const std::string name = !sprite.animation_keys.empty()        ? animation_key(sprite, animation)
                                 : is_own_resource                     ? animation.name
                                 : animation.name == default_animation ? short_name(sprite)
                                                                       : short_name(sprite) + "_" + animation.name;
        exported_.claims.push_back(fmt::format("the animation '{}' of {}", name, path_));
        std::vector<std::string> frames;
        double fps = animation.rate.fps();
        if (is_four_) {
            for (const Entry entry : animation.cycle())
                frames.push_back(fmt::format(R"({{"duration": {}.0, "texture": SubResource({})}})", entry.hold,
                                             id(first_id + entry.frame)));
            add_frame_metadata(name, sprite, Animation{.entries = animation.cycle()}.frames(),
                               animation.cycle_events());
        } else {
            const EvenSteps steps = even_steps(sprite, animation, most_even_steps, folder_, exported_.diagnostics);
            for (const int frame : steps.frames) frames.push_back(fmt::format("SubResource({})", id(first_id + frame)));
            fps = steps.fps;
            add_frame_metadata(name, sprite, steps.frames, steps.events);
        }
        const std::string speed = decimal(fps, 6);
        return fmt::format("{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": {}{},\n\"speed\": {}{}\n}}",
                           join(frames, ", "), animation.mode != Mode::once, is_four_ ? "&" : "", json_string(name),
                           speed, speed.find('.') == std::string::npos ? ".0" : "");
    }

    /// Keyed by animation and by index in it, which is all that an AnimatedSprite knows.
    void add_frame_metadata(const std::string& name, const Sprite& sprite, std::span<const int> frames,
                            std::span<const Event> events) {
        const std::string key = json_string(name);
        if (!events.empty()) events_.push_back(key + ": " + godot_events(events));
        if (!has_frame_geometry(sprite)) return;
        std::vector<std::string> pivots;
        std::vector<std::string> boxes;
        for (const int frame : frames) {
            const FrameGeometry geometry = sprite.geometry_of(frame);
            pivots.push_back(godot_vector(geometry.pivot.value_or(Point{})));
            boxes.push_back(godot_boxes(geometry.boxes));
        }
        if (has_frame_pivots(sprite)) frame_pivots_.push_back(fmt::format("{}: [{}]", key, join(pivots, ", ")));
        if (has_frame_boxes(sprite)) frame_boxes_.push_back(fmt::format("{}: [{}]", key, join(boxes, ", ")));
    }

    /// SpriteFrames has no place for pivots, boxes or events, but every resource has metadata.
    std::string metadata() const {
        std::vector<std::string> pivots;
        std::vector<std::string> boxes;
        for (const int member : members_) {
            const Sprite* sprite = job_.sprites[member];
            const std::string key = json_string(short_name(*sprite));
            if (sprite->pivot) pivots.push_back(key + ": " + godot_vector(*sprite->pivot));
            if (!sprite->boxes.empty()) boxes.push_back(key + ": " + godot_boxes(sprite->boxes));
        }
        std::vector<std::string> items;
        const auto add = [&](std::string_view name, const std::string& value) {
            items.push_back(fmt::format(fmt::runtime(is_four_ ? "metadata/{} = {}\n" : "\"{}\": {}"), name, value));
        };
        if (!pivots.empty() || !boxes.empty()) {
            add("pivots", godot_dictionary(pivots));
            add("boxes", godot_dictionary(boxes));
        }
        if (job_.scale() != 1) add("scale", decimal(job_.scale(), 6));
        if (!frame_pivots_.empty()) add("frame_pivots", godot_dictionary(frame_pivots_));
        if (!frame_boxes_.empty()) add("frame_boxes", godot_dictionary(frame_boxes_));
        if (!events_.empty()) add("events", godot_dictionary(events_));
        return is_four_ || items.empty() ? join(items, "") : "__meta__ = " + godot_dictionary(items) + "\n";
    }

    Job& job_;
    std::string name_;
    std::vector<int> members_;
    bool is_four_;
    std::string_view folder_;
    std::string path_;
    Exported& exported_;
    const Atlas& atlas_;
    std::vector<std::string> frame_pivots_;
    std::vector<std::string> frame_boxes_;
    std::vector<std::string> events_;
};

/// A joined sprite is one character, so it has a resource of its own even where it shares its pages.
void write_resources(Job& job, std::string_view folder, Exported& exported) {
    job.add_pages(folder, exported);
    std::vector<int> others;
    for (int s = 0; s < count_of(job.sprites); ++s) {
        const Sprite& sprite = *job.sprites[s];
        if (sprite.origin.is_joined && sprite.name != job.name) {
            Resource(job, sprite.name, {s}, folder, exported).write();
        } else {
            others.push_back(s);
        }
    }
    if (!others.empty()) Resource(job, job.name, std::move(others), folder, exported).write();
}

}  // namespace

void write_godot(Job& job, Exported& exported) {
    write_resources(job, "godot", exported);
}

void write_godot3(Job& job, Exported& exported) {
    write_resources(job, "godot3", exported);
}

}  // namespace celmill
