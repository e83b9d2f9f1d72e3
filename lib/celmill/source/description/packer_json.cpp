// Reads the JSON of TexturePacker and Aseprite: hash, array, and Phaser's list of textures.

#include <cmath>
#include <utility>

#include "celmill/source/description/formats.h"
#include "celmill/source/description/json_fields.h"
#include "celmill/source/slices.h"

namespace celmill::description {
namespace {

bool has_regions(const Json* frames) {
    if (frames == nullptr || !(frames->is_array() || frames->is_object())) return false;
    const auto is_region = [](const Json& entry) {
        return find_member(entry, "frame") != nullptr && member_at(entry, "frame").is_object();
    };
    return frames->is_array()
               ? std::ranges::any_of(as_array(*frames, "frames"), is_region)
               : std::ranges::any_of(as_object(*frames, "frames"), is_region, &Json::object_t::value_type::second);
}

Region read_region(std::string name, const Json& json, int page) {
    Region region = Region::untrimmed(std::move(name), read_rect(member_at(json, "frame")));
    region.page = page;
    if (const Json* rotated = find_member(json, "rotated")) region.turned = as_bool(*rotated, "rotated");
    if (const Json* size = find_member(json, "sourceSize"))
        region.full = {integer_at(*size, "w", 1, side), integer_at(*size, "h", 1, side)};
    if (const Json* place = find_member(json, "spriteSourceSize")) region.offset = read_point(*place);
    if (const Json* duration = find_member(json, "duration"))
        region.delay = Delay{std::max(1, as_integer(*duration, "duration", 0, 1'000'000)), 1000};
    if (const Json* pivot =
            find_member(json, "pivot") != nullptr ? find_member(json, "pivot") : find_member(json, "anchor")) {
        const auto along = [&](const char* key, int length) {
            return static_cast<int>(
                std::lround(std::clamp<double>(as_number(member_at(*pivot, key), key) * length, -side, side)));
        };
        region.pivot = Point{along("x", region.full.w), along("y", region.full.h)};
    }
    return region;
}

void read_page(const Json& frames, const Json* image, Description& atlas) {
    const int page = count_of(atlas.images);
    atlas.images.push_back(image != nullptr && image->is_string() ? as_string(*image, "image") : "");
    if (frames.is_object()) {
        for (const auto& [name, frame] : as_object(frames, "frames"))
            atlas.regions.push_back(read_region(name, frame, page));
        return;
    }
    for (const Json& frame : as_array(frames, "frames")) {
        const Json* name = find_member(frame, "filename");
        atlas.regions.push_back(read_region(
            name != nullptr ? as_string(*name, "filename") : std::to_string(atlas.regions.size()), frame, page));
    }
}

Tag read_tag(const Json& json) {
    Tag tag{.name = normal_name(string_at(json, "name")),
            .first = integer_at(json, "from", 0, limits::frames),
            .last = integer_at(json, "to", 0, limits::frames)};
    if (const Json* direction = find_member(json, "direction")) {
        const std::size_t index =
            find_choice(as_string(*direction, "direction"), {"forward", "reverse", "pingpong", "pingpong_reverse"});
        tag.reversed = index % 2 == 1;
        tag.pingpong = index >= 2;
    }
    if (const Json* repeat = find_member(json, "repeat")) {
        tag.passes = as_integer(repeat->is_string() ? parse_json(as_string(*repeat, "repeat")) : *repeat, "repeat", 0,
                                limits::frames);
    }
    return tag;
}

Slice read_slice(const Json& json) {
    Slice slice{.name = normal_name(string_at(json, "name"))};
    for (const Json& stated : array_at(json, "keys")) {
        SliceKey& key = slice.keys.emplace_back(SliceKey{.bounds = read_rect(member_at(stated, "bounds"), -side)});
        if (const Json* center = find_member(stated, "center")) key.center = read_rect(*center, -side);
        if (const Json* pivot = find_member(stated, "pivot")) key.pivot = read_point(*pivot);
    }
    return slice;
}

/// Tags and slices count frames by position, so they make all the regions one sprite.
void read_meta(const Json& meta, Description& atlas, Diagnostics& diagnostics) {
    DescribedSprite sprite;
    std::vector<Slice> slices;
    if (const Json* tags = find_member(meta, "frameTags"))
        std::ranges::transform(as_array(*tags, "frameTags"), std::back_inserter(sprite.metadata.tags), read_tag);
    if (const Json* stated = find_member(meta, "slices"))
        std::ranges::transform(as_array(*stated, "slices"), std::back_inserter(slices), read_slice);
    if (sprite.metadata.tags.empty() && slices.empty()) return;
    add_slices(slices, sprite.metadata.pivot, sprite.metadata.boxes, diagnostics);
    sprite.frames = std::exchange(atlas.regions, {});
    atlas.sprites.push_back(std::move(sprite));
}

}  // namespace

bool may_be_packer_json(const TextFile& file) {
    return file.starts_as_json() &&
           (file.mentions("\"frames\"") || file.mentions("\"textures\"") || file.mentions("\"frameTags\""));
}

std::optional<Description> read_packer_json(const TextFile& file, Diagnostics& diagnostics) {
    const Json& root = file.json();
    Description atlas;
    const Json* meta = find_member(root, "meta");
    if (const Json* textures = find_member(root, "textures"); textures != nullptr && textures->is_array()) {
        for (const Json& texture : as_array(*textures, "textures")) {
            if (has_regions(find_member(texture, "frames")))
                read_page(member_at(texture, "frames"), find_member(texture, "image"), atlas);
        }
    } else if (has_regions(find_member(root, "frames"))) {
        read_page(member_at(root, "frames"), meta != nullptr ? find_member(*meta, "image") : nullptr, atlas);
    }
    if (atlas.regions.empty()) return std::nullopt;
    if (meta != nullptr) read_meta(*meta, atlas, diagnostics);
    return atlas;
}

}  // namespace celmill::description
