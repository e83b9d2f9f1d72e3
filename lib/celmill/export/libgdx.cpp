#include <map>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/export/engine.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

/// The loader trims a line, and takes one with a colon for a field.
std::string region_name(std::string_view key) {
    const std::string name(trim(replace_all(printable(key), ":", "_")));
    return name.empty() ? "_" : name;
}

/// In libGDX's original keys and order, which every version of its loader reads.
std::string region(std::string_view name, int index, const Sprite& sprite, int frame, const Placement& placement) {
    const Rect rect = placement.rect;
    const Size full = sprite.size();
    std::string text =
        fmt::format("{}\n  rotate: false\n  xy: {}, {}\n  size: {}, {}\n", name, rect.x, rect.y, rect.w, rect.h);
    const auto add_borders = [&](std::string_view key, Rect inside) {
        text += fmt::format("  {}: {}, {}, {}, {}\n", key, inside.x, full.w - inside.right(), inside.y,
                            full.h - inside.bottom());
    };
    if (const std::optional<Rect> center = nine_slice_part(sprite, frame, ".center")) {
        add_borders("split", *center);
        if (const std::optional<Rect> content = nine_slice_part(sprite, frame, ".content"))
            add_borders("pad", *content);
    }
    // The offset counts from the bottom left.
    return text + fmt::format("  orig: {}, {}\n  offset: {}, {}\n  index: {}\n", full.w, full.h, placement.offset.x,
                              full.h - placement.offset.y - rect.h, index);
}

Json gdx_timing(const Sprite& sprite, const Animation& animation, const EvenSteps& steps) {
    Json json = Json::object({{"frameDuration", json_number(1 / steps.fps)},
                              {"playMode", animation.mode == Mode::once ? "NORMAL" : "LOOP"}});
    // A game knows a region's index, and the geometry is by the sprite's frame.
    if (has_frame_geometry(sprite)) json["frames"] = steps.frames;
    if (!steps.events.empty()) json["events"] = event_lists_json(steps.events);
    return json;
}

}  // namespace

void write_libgdx(Job& job, Exported& exported) {
    const Atlas& atlas = job.add_pages("libgdx", exported);
    std::vector<std::string> pages;
    for (int page = 0; page < count_of(atlas.pages); ++page) {
        const Size size = atlas.pages[page].size;
        pages.push_back(fmt::format("\n{}\nsize: {}, {}\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n",
                                    job.page_file(page), size.w, size.h));
        // Only the loaders that take keys in any order know this one.
        if (job.options.atlas.premultiply) pages.back() += "pma: true\n";
    }
    Json timing = Json::object();
    const bool has_stated_keys = has_stated_frame_keys(job);
    std::map<std::string, std::tuple<std::size_t, int, int>> first_regions;  // sprite, index and frame, by name
    for (std::size_t s = 0; s < job.sprites.size(); ++s) {
        const Sprite& sprite = *job.sprites[s];
        const auto add = [&](const std::string& name, int index, int frame) {
            const auto [first, is_new] = first_regions.try_emplace(name, s, index, frame);
            // The key of a still's frame may well be that of its animation.
            if (!is_new && index < 0 && first->second == std::tuple(s, index, frame)) return;
            if (!is_new && index <= 0 && has_stated_keys) {
                fail(Rule::name_clash, fmt::format("a frame would share the libgdx region '{}'", name),
                     "tell it apart with --frame-key or --animation-key");
            }
            pages[atlas.placements[s][frame].page] += region(name, index, sprite, frame, atlas.placements[s][frame]);
        };
        for (const Animation& animation : sprite.animations) {
            const std::string name = region_name(animation_key(sprite, animation));
            exported.claims.push_back(fmt::format("the libgdx region '{}'", name));
            const EvenSteps steps = even_steps(sprite, animation, most_even_steps, "libgdx", exported.diagnostics);
            for (int i = 0; i < count_of(steps.frames); ++i)
                add(name, steps.frames.size() == 1 ? -1 : i, steps.frames[i]);
            add_member(timing, name, gdx_timing(sprite, animation, steps));
        }
        for (const int frame :
             sprite.frame_keys.empty() ? unplayed_frames(sprite) : frame_range(0, sprite.frames.count() - 1))
            add(region_name(frame_key(sprite, frame)), -1, frame);
    }
    const std::string path = "libgdx/" + job.stem();
    exported.add(path + ".atlas", join(pages, ""));
    // An atlas has no timing at all.
    Json root = Json::object({{"animations", std::move(timing)}, {"geometry", geometry_json(job.sprites)}});
    if (job.scale() != 1) root["scale"] = json_number(job.scale());
    exported.add(path + ".json", to_text(root));
}

}  // namespace celmill
