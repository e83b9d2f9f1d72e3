// Reads the JSON of TexturePacker and Aseprite (hash, array, Pixi's additions, and Phaser's list of textures), and the
// spritemap of an Adobe Animate texture atlas.

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"

namespace celmill::readers {
namespace {

bool has_regions(const Json* frames) {
    const auto is_region = [](const Json& entry) {
        return find_member(entry, "frame") != nullptr && member_at(entry, "frame").is_object();
    };
    return frames != nullptr && std::any_of(frames->begin(), frames->end(), is_region);
}

/// Aseprite's --inner-padding is in "frame", but not in the size of what was kept.
Rect read_unpadded_rect(const Json& json) {
    const Rect rect = read_rect(member_at(json, "frame"));
    const Json* kept = find_member(json, "spriteSourceSize");
    if (kept == nullptr || find_member(json, "duration") == nullptr || find_member(*kept, "w") == nullptr) return rect;
    const Size size = read_rect(*kept, -max_side).size();
    const int padding = (rect.w - size.w) / 2;
    const bool is_padded = padding > 0 && rect.size() == Size{size.w + 2 * padding, size.h + 2 * padding};
    return is_padded ? Rect::at({rect.x + padding, rect.y + padding}, size) : rect;
}

/// The numbers of a member such as [[0, 1], [2, 3]] or [0, 1, 2, 3]; none if it is missing.
std::vector<double> numbers_in_lists(const Json& json, const char* key) {
    std::vector<double> numbers;
    if (find_member(json, key) == nullptr) return numbers;
    for (const Json& list : array_at(json, key)) {
        for (const Json& number : list) numbers.push_back(as_number(number, key));
    }
    return numbers;
}

Region read_region(std::string name, const Json& json, int page) {
    Region region = Region::untrimmed(std::move(name), read_unpadded_rect(json), page);
    region.turned = optional_flag(json, "rotated");
    if (const Json* size = find_member(json, "sourceSize"))
        region.full = {integer_at(*size, "w", 1, max_side), integer_at(*size, "h", 1, max_side)};
    if (const Json* place = find_member(json, "spriteSourceSize")) region.offset = read_point(*place);
    if (const Json* duration = find_member(json, "duration"))
        region.delay = Delay{std::max(1, as_integer(*duration, "duration", 0, 1'000'000)), 1000};
    if (const Json* pivot =
            find_member(json, "pivot") != nullptr ? find_member(json, "pivot") : find_member(json, "anchor")) {
        const auto along = [&](const char* key, int length) {
            return to_pixels(as_number(member_at(*pivot, key), key) * length);
        };
        region.pivot = Point{along("x", region.full.w), along("y", region.full.h)};
    }
    set_triangles(region, numbers_in_lists(json, "verticesUV"), numbers_in_lists(json, "triangles"));
    return region;
}

/// Phaser and Pixi fetch a file's name as a URL, so it may have these escapes.
std::string fetched_file(std::string_view stated) {
    return replace_all(replace_all(stated, "%23", "#"), "%25", "%");
}

/// The middle of a 9-slice, as Phaser states it in pixels, or Pixi in the game's units.
std::optional<Rect> read_center(const Json& json, Size full, double scale) {
    if (const Json* center = find_member(json, "scale9Borders")) return read_rect(*center, -max_side);
    const Json* borders = find_member(json, "borders");
    if (borders == nullptr || !borders->is_object()) return std::nullopt;
    const auto border = [&](const char* key) { return to_pixels(as_number(member_at(*borders, key), key) * scale); };
    return Rect{border("left"), border("top"), full.w - border("left") - border("right"),
                full.h - border("top") - border("bottom")};
}

struct PageReader {
    AtlasFile atlas;
    std::vector<AtlasSprite> nine_slices;

    /// `page` has its "image" and "scale".
    void read(const Json& frames, const Json& page) {
        atlas.images.push_back(fetched_file(optional_string(page, "image")));
        atlas.scale = read_scale(page);
        if (frames.is_object()) {
            for (const auto& [name, frame] : as_object(frames, "frames")) add(name, frame);
            return;
        }
        for (const Json& frame : as_array(frames, "frames")) {
            const Json* name = find_member(frame, "filename");
            add(name != nullptr ? as_string(*name, "filename") : std::to_string(atlas.regions.size()), frame);
        }
    }

    void add(const std::string& name, const Json& frame) {
        const Region& region = atlas.regions.emplace_back(read_region(name, frame, count_of(atlas.images) - 1));
        if (const std::optional<Rect> center = read_center(frame, region.full, atlas.scale);
            center && !center->empty()) {
            nine_slices.push_back(
                {.frames = {reference_to(name)},
                 .metadata = {.boxes = {{"slice", Rect::at({}, region.full)}, {"slice.center", *center}}}});
        }
    }
};

/// Pixi's lists of frame names, and the rates that celmill writes beside them.
void read_animation_lists(const Json& root, AtlasFile& atlas, Diagnostics& diagnostics) {
    const Json* lists = find_member(root, "animations");
    if (lists == nullptr || lists->empty()) return;
    std::map<std::string_view, const Json*> timings;
    if (const Json* timing = find_member(root, "timing"); timing != nullptr && timing->is_object()) {
        for (const auto& [name, each] : as_object(*timing, "timing")) timings.emplace(name, &each);
    }
    const auto is_list_of_names = [](const Json& list) {
        return list.is_array() && std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_string));
    };
    if (!lists->is_object() || !std::all_of(lists->begin(), lists->end(), is_list_of_names)) {
        diagnostics.push_back(warning(Rule::partly_read,
                                      R"(its "animations" are not lists of frame names, and are not read)",
                                      "state the animations in the project file"));
        return;
    }
    for (const auto& [name, list] : as_object(*lists, "animations")) {
        AtlasSprite animation{.name = name.empty() ? "_" : name};
        for (const Json& frame : list) animation.frames.push_back(reference_to(as_string(frame, name)));
        if (const auto timing = timings.find(name); timing != timings.end()) {
            if (const Json* speed = find_member(*timing->second, "animationSpeed"))
                animation.metadata.rate = Rate::parse(decimal(60 * as_number(*speed, "animationSpeed"), 3));
            if (const Json* loop = find_member(*timing->second, "loop"))
                animation.metadata.plays = as_bool(*loop, "loop") ? 0 : 1;
        }
        if (!list.empty()) atlas.sprites.push_back(std::move(animation));
    }
}

}  // namespace

bool may_be_packer_json(const TextFile& file) {
    return file.starts_as_json() &&
           (file.mentions("\"frames\"") || file.mentions("\"textures\"") || file.mentions("\"frameTags\""));
}

std::optional<AtlasFile> read_packer_json(const TextFile& file, Diagnostics& diagnostics) {
    const Json& root = file.json();
    PageReader pages;
    const Json* meta = find_member(root, "meta");
    if (const Json* textures = find_member(root, "textures"); textures != nullptr && textures->is_array()) {
        for (const Json& texture : as_array(*textures, "textures")) {
            if (has_regions(find_member(texture, "frames"))) pages.read(member_at(texture, "frames"), texture);
        }
    } else if (has_regions(find_member(root, "frames"))) {
        const Json no_meta = Json::object();
        pages.read(member_at(root, "frames"), meta != nullptr ? *meta : no_meta);
    }
    AtlasFile atlas = std::move(pages.atlas);
    if (atlas.regions.empty()) return std::nullopt;
    if (meta != nullptr) {
        read_aseprite_meta(*meta, atlas, diagnostics);
        if (const Json* linked = find_member(*meta, "related_multi_packs"); linked != nullptr && !linked->is_null()) {
            for (const Json& name : as_array(*linked, "related_multi_packs"))
                atlas.linked_files.push_back(fetched_file(as_string(name, "related_multi_packs")));
        }
    }
    if (atlas.regions.empty()) return atlas;
    append(atlas.sprites, std::move(pages.nine_slices));
    read_animation_lists(root, atlas, diagnostics);
    return atlas;
}

bool may_be_animate_spritemap(const TextFile& file) {
    return file.starts_as_json() && file.mentions("\"SPRITES\"");
}

std::optional<AtlasFile> read_animate_spritemap(const TextFile& file, Diagnostics& diagnostics) {
    const Json& root = file.json();
    const Json* stated = find_member(root, "ATLAS");
    const Json* parts = stated != nullptr ? find_member(*stated, "SPRITES") : nullptr;
    if (parts == nullptr || parts->empty()) return std::nullopt;
    const Json* meta = find_member(root, "meta");
    AtlasFile atlas{.images = {meta != nullptr ? optional_string(*meta, "image") : ""}};
    for (const Json& item : as_array(*parts, "SPRITES")) {
        const Json& part = member_at(item, "SPRITE");
        const bool turned = optional_flag(part, "rotated");
        // Its size is the one on the page.
        Rect rect = read_rect(part);
        if (turned) std::swap(rect.w, rect.h);
        Region region = Region::untrimmed(string_at(part, "name"), rect);
        region.turned = turned;
        // The parts are numbered, but they are no series.
        atlas.sprites.push_back({.name = region.name.empty() ? "_" : region.name, .frames = {region}});
    }
    diagnostics.push_back(warning(
        Rule::partly_read, "each part is read as a sprite; Animation.json, which puts them together, is not read",
        "for whole frames, use Generate Sprite Sheet in Animate"));
    return atlas;
}

}  // namespace celmill::readers
