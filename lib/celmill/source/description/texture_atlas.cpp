// Reads the XML of Sparrow and Starling, which Kenney's packs use.

#include "celmill/source/description/formats.h"
#include "celmill/source/description/xml_fields.h"

namespace celmill::description {

bool may_be_texture_atlas(const TextFile& file) {
    return file.starts_as_xml() && file.mentions("<TextureAtlas");
}

std::optional<Description> read_texture_atlas(const TextFile& file, Diagnostics& /*diagnostics*/) {
    const pugi::xml_document document = parse_xml(file);
    const pugi::xml_node root = document.child("TextureAtlas");
    if (!root) return std::nullopt;
    Description atlas{.images = {root.attribute("imagePath").value()}};
    for (const pugi::xml_node node : root.children("SubTexture")) {
        Rect rect{number_of(node, "x", 0, side), number_of(node, "y", 0, side), number_of(node, "width", 0, side),
                  number_of(node, "height", 0, side)};
        // Unlike the JSON formats, this one gives the size as stored.
        const bool turned = node.attribute("rotated").as_bool();
        if (turned) std::swap(rect.w, rect.h);
        atlas.regions.push_back(
            {.name = node.attribute("name").value(),
             .rect = rect,
             .turned = turned,
             .full = {number_of(node, "frameWidth", 0, side, rect.w), number_of(node, "frameHeight", 0, side, rect.h)},
             .offset = {-number_of(node, "frameX", -side, side, 0), -number_of(node, "frameY", -side, side, 0)}});
    }
    if (atlas.regions.empty())
        fail(Rule::bad_xml, "the atlas has no <SubTexture>", "export it again, or leave it out with --exclude");
    return atlas;
}

}  // namespace celmill::description
