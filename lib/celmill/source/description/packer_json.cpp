// Reads the JSON of TexturePacker and Aseprite: hash, array, and Phaser's list of textures.

#include <cmath>
#include <utility>

#include "celmill/source/description/formats.h"
#include "celmill/source/slices.h"

namespace celmill::description {
namespace {

bool has_regions(const Json* frames) {
    if (frames == nullptr || !(frames->is_array() || frames->is_object())) return false;
    const auto is_region = [](const Json& entry) {
        return entry.find("frame") != nullptr && entry.at("frame").is_object();
    };
    return frames->is_array() ? std::ranges::any_of(frames->items("frames"), is_region)
                              : std::ranges::any_of(frames->members("frames"), is_region, &Json::Member::second);
}

Region read_region(std::string name, const Json& json, int page) {
    Region region = Region::untrimmed(std::move(name), read_rect(json.at("frame")));
    region.page = page;
    if (const Json* rotated = json.find("rotated")) region.turned = rotated->boolean("rotated");
    if (const Json* size = json.find("sourceSize"))
        region.full = {size->integer_at("w", 1, side), size->integer_at("h", 1, side)};
    if (const Json* place = json.find("spriteSourceSize")) region.offset = read_point(*place);
    if (const Json* duration = json.find("duration"))
        region.delay = Delay{std::max(1, duration->integer("duration", 0, 1'000'000)), 1000};
    if (const Json* pivot = json.find("pivot") != nullptr ? json.find("pivot") : json.find("anchor")) {
        const auto along = [&](const char* key, int length) {
            return static_cast<int>(std::lround(std::clamp<double>(pivot->at(key).number(key) * length, -side, side)));
        };
        region.pivot = Point{along("x", region.full.w), along("y", region.full.h)};
    }
    return region;
}

void read_page(const Json& frames, const Json* image, Description& atlas) {
    const int page = count_of(atlas.images);
    atlas.images.push_back(image != nullptr && image->is_text() ? image->text("image") : "");
    if (frames.is_object()) {
        for (const auto& [name, frame] : frames.members("frames"))
            atlas.regions.push_back(read_region(name, frame, page));
        return;
    }
    for (const Json& frame : frames.items("frames")) {
        const Json* name = frame.find("filename");
        atlas.regions.push_back(
            read_region(name != nullptr ? name->text("filename") : std::to_string(atlas.regions.size()), frame, page));
    }
}

Tag read_tag(const Json& json) {
    Tag tag{.name = normal_name(json.at("name").text("name")),
            .first = json.integer_at("from", 0, limits::frames),
            .last = json.integer_at("to", 0, limits::frames)};
    if (const Json* direction = json.find("direction")) {
        const std::size_t index =
            find_choice(direction->text("direction"), {"forward", "reverse", "pingpong", "pingpong_reverse"});
        tag.reversed = index % 2 == 1;
        tag.pingpong = index >= 2;
    }
    if (const Json* repeat = json.find("repeat")) {
        tag.passes =
            (repeat->is_text() ? Json::parse(repeat->text("repeat")) : *repeat).integer("repeat", 0, limits::frames);
    }
    return tag;
}

Slice read_slice(const Json& json) {
    Slice slice{.name = normal_name(json.at("name").text("name"))};
    for (const Json& stated : json.at("keys").items("keys")) {
        SliceKey& key = slice.keys.emplace_back(SliceKey{.bounds = read_rect(stated.at("bounds"), -side)});
        if (const Json* center = stated.find("center")) key.center = read_rect(*center, -side);
        if (const Json* pivot = stated.find("pivot")) key.pivot = read_point(*pivot);
    }
    return slice;
}

/// Tags and slices count frames by position, so they make all the regions one sprite.
void read_meta(const Json& meta, Description& atlas, Diagnostics& diagnostics) {
    DescribedSprite sprite;
    std::vector<Slice> slices;
    if (const Json* tags = meta.find("frameTags"))
        std::ranges::transform(tags->items("frameTags"), std::back_inserter(sprite.tags), read_tag);
    if (const Json* stated = meta.find("slices"))
        std::ranges::transform(stated->items("slices"), std::back_inserter(slices), read_slice);
    if (sprite.tags.empty() && slices.empty()) return;
    add_slices(slices, sprite.pivot, sprite.boxes, diagnostics);
    sprite.frames = std::exchange(atlas.regions, {});
    atlas.sprites.push_back(std::move(sprite));
}

}  // namespace

std::optional<Description> read_packer_json(const Json& root, Diagnostics& diagnostics) {
    Description atlas;
    const Json* meta = root.find("meta");
    if (const Json* textures = root.find("textures"); textures != nullptr && textures->is_array()) {
        for (const Json& texture : textures->items("textures")) {
            if (has_regions(texture.find("frames"))) read_page(texture.at("frames"), texture.find("image"), atlas);
        }
    } else if (has_regions(root.find("frames"))) {
        read_page(root.at("frames"), meta != nullptr ? meta->find("image") : nullptr, atlas);
    }
    if (atlas.regions.empty()) return std::nullopt;
    if (meta != nullptr) read_meta(*meta, atlas, diagnostics);
    return atlas;
}

}  // namespace celmill::description
