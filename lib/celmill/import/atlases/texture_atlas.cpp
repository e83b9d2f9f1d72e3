// Reads <TextureAtlas>: the XML of Sparrow and Starling, which Kenney's packs, Adobe Animate and HaxeFlixel use, and
// TexturePacker's generic XML.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"

namespace celmill::readers {
namespace {

int length_of(pugi::xml_node node, const char* attribute, std::optional<double> if_absent = {}) {
    return to_pixels(real_of(node, attribute, 0, max_side, if_absent));
}

/// Unlike the JSON formats, these give the size as stored.
Region stored_region(pugi::xml_node node, const char* name, const char* w, const char* h, bool turned) {
    Rect rect{length_of(node, "x"), length_of(node, "y"), length_of(node, w), length_of(node, h)};
    if (turned) std::swap(rect.w, rect.h);
    Region region = Region::untrimmed(text_of(node, name), rect);
    region.turned = turned;
    return region;
}

/// Rounds to the nearest pixel, or down if that would push the art out of its frame.
int rounded_offset(double offset, int room) {
    return to_pixels(to_pixels(offset) > room ? std::floor(offset) : offset);
}

void place_in_frame(Region& region, Size full, double x, double y) {
    // Adobe Animate gives an empty frame no size.
    region.full = region.rect.empty() ? enclosing(full, Size{1, 1}) : full;
    region.offset = {rounded_offset(x, full.w - region.rect.w), rounded_offset(y, full.h - region.rect.h)};
}

Region read_sub_texture(pugi::xml_node node) {
    const bool is_sparrow_1 = !node.attribute("width") && !node.attribute("w").empty();
    Region region = stored_region(node, "name", is_sparrow_1 ? "w" : "width", is_sparrow_1 ? "h" : "height",
                                  node.attribute("rotated").as_bool());
    const Size kept = region.rect.size();
    place_in_frame(region, {length_of(node, "frameWidth", kept.w), length_of(node, "frameHeight", kept.h)},
                   -coordinate_of(node, "frameX"), -coordinate_of(node, "frameY"));
    // HaxeFlixel mirrors the whole frame.
    const Size frame = region.frame_size();
    region.flip_x = node.attribute("flipX").as_bool();
    region.flip_y = node.attribute("flipY").as_bool();
    if (region.flip_x) region.offset.x = frame.w - region.offset.x - kept.w;
    if (region.flip_y) region.offset.y = frame.h - region.offset.y - kept.h;
    if (region.flip_x || region.flip_y) region.full = frame;
    if (!node.attribute("pivotX").empty() || !node.attribute("pivotY").empty())
        region.pivot = Point{to_pixels(coordinate_of(node, "pivotX")), to_pixels(coordinate_of(node, "pivotY"))};
    return region;
}

Region read_generic_sprite(pugi::xml_node node) {
    Region region = stored_region(node, "n", "w", "h", node.attribute("r").as_bool());
    place_in_frame(region, {length_of(node, "oW", region.rect.w), length_of(node, "oH", region.rect.h)},
                   coordinate_of(node, "oX"), coordinate_of(node, "oY"));
    if (!node.attribute("pX").empty() || !node.attribute("pY").empty()) {
        region.pivot = Point{to_pixels(coordinate_of(node, "pX") * region.full.w),
                             to_pixels(coordinate_of(node, "pY") * region.full.h)};
    }
    set_triangles(region, reals_in(node.child_value("verticesUV")), reals_in(node.child_value("triangles")));
    return region;
}

/// Adobe Animate states a pivot on an animation's first frame only, and Starling gives it to the rest.
void share_pivots(std::vector<Region>& regions) {
    std::map<std::string_view, Point> pivots;
    for (Region& region : regions) {
        const std::string_view name = region.name;
        const std::string_view animation = name.substr(0, name.find_last_not_of("0123456789") + 1);
        if (animation == name) continue;
        if (region.pivot) pivots[animation] = *region.pivot;
        if (const auto known = pivots.find(animation); known != pivots.end()) region.pivot = known->second;
    }
}

struct XmlDialect {
    std::string_view element;
    Region (*read)(pugi::xml_node);
    std::string_view attributes;
};

constexpr std::array xml_dialects{
    XmlDialect{"SubTexture", read_sub_texture,
               "name x y width height w h rotated frameX frameY frameWidth frameHeight flipX flipY pivotX pivotY"},
    XmlDialect{"sprite", read_generic_sprite, "n x y w h r oX oY oW oH pX pY"},
};

void list_unread(pugi::xml_node node, const XmlDialect& dialect, UnreadFields& unread) {
    for (const pugi::xml_attribute attribute : node.attributes())
        unread.add_unless_known(attribute.name(), dialect.attributes);
    for (const pugi::xml_node child : node.children()) {
        if (child.type() == pugi::node_element) unread.names.insert(fmt::format("<{}>", child.name()));
    }
}

}  // namespace

bool may_be_texture_atlas(const TextFile& file) {
    return file.starts_as_xml() && file.mentions("<TextureAtlas");
}

std::optional<AtlasFile> read_texture_atlas(const TextFile& file, Diagnostics& diagnostics) {
    const pugi::xml_document document = parse_xml(file);
    const pugi::xml_node root = document.child("TextureAtlas");
    if (!root) return std::nullopt;
    AtlasFile atlas{.images = {root.attribute("imagePath").value()},
                    .scale = scale_in(root.attribute("scale").value())};
    UnreadFields unread;
    for (const pugi::xml_node node : root.children()) {
        const auto dialect = std::ranges::find(xml_dialects, node.name(), &XmlDialect::element);
        if (dialect != xml_dialects.end()) {
            atlas.regions.push_back(dialect->read(node));
            list_unread(node, *dialect, unread);
        } else if (node.type() == pugi::node_element) {
            unread.names.insert(fmt::format("<{}>", node.name()));
        }
    }
    if (atlas.regions.empty()) {
        fail(Rule::bad_xml, "the atlas has no <SubTexture> or <sprite>",
             "export it again, or leave it out with --exclude");
    }
    share_pivots(atlas.regions);
    for (const char* part_of_polygon : {"<vertices>", "<verticesUV>", "<triangles>"})
        unread.names.erase(part_of_polygon);
    unread.report(diagnostics);
    return atlas;
}

}  // namespace celmill::readers
