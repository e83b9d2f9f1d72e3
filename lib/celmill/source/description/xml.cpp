// Reads Sparrow and Starling atlases, which Kenney's packs use, and Tiled's tilesets.

#include <fmt/core.h>
#include <pugixml.hpp>

#include "celmill/source/description/formats.h"

namespace celmill::description {
namespace {

int number(pugi::xml_node node, const char* name, int low, int high, std::optional<int> fallback = {}) {
    const std::string_view text = trim(node.attribute(name).value());
    if (text.empty() && fallback) return *fallback;
    const std::optional<std::int64_t> value =
        parse_integer(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
    if (!value || *value < low || *value > high) {
        fail(Rule::bad_xml,
             fmt::format("'{}' of <{}> must be a whole number within the limit of {} to {}, not '{}'", name,
                         node.name(), low, high, text),
             "correct it, or export the file again");
    }
    return static_cast<int>(*value);
}

Description read_texture_atlas(pugi::xml_node root) {
    Description atlas{.images = {root.attribute("imagePath").value()}};
    for (const pugi::xml_node node : root.children("SubTexture")) {
        Rect rect{number(node, "x", 0, side), number(node, "y", 0, side), number(node, "width", 0, side),
                  number(node, "height", 0, side)};
        // Unlike the JSON formats, this one gives the size as stored.
        const bool turned = node.attribute("rotated").as_bool();
        if (turned) std::swap(rect.w, rect.h);
        atlas.regions.push_back(
            {.name = node.attribute("name").value(),
             .rect = rect,
             .turned = turned,
             .full = {number(node, "frameWidth", 0, side, rect.w), number(node, "frameHeight", 0, side, rect.h)},
             .offset = {-number(node, "frameX", -side, side, 0), -number(node, "frameY", -side, side, 0)}});
    }
    if (atlas.regions.empty())
        fail(Rule::bad_xml, "the atlas has no <SubTexture>", "export it again, or leave it out with --exclude");
    return atlas;
}

std::optional<Animation> read_tile_animation(pugi::xml_node tile) {
    std::vector<int> frames;
    std::vector<Delay> delays;
    bool stops = false;
    for (const pugi::xml_node frame : tile.child("animation").children("frame")) {
        frames.push_back(number(frame, "tileid", 0, limits::frames));
        const int duration = number(frame, "duration", 0, 1'000'000);
        // Tiled stays on a frame of no duration for good.
        stops = duration == 0;
        delays.push_back(!stops ? Delay{duration, 1000} : delays.empty() ? Delay{1, 10} : delays.back());
        if (stops) break;
    }
    if (frames.empty()) return std::nullopt;
    Animation animation = timed_animation(frames, delays);
    animation.mode = stops ? Mode::once : Mode::loop;
    animation.name = normal_name(tile.attribute("type").as_string(tile.attribute("class").value()));
    if (animation.name.empty()) animation.name = fmt::format("tile {}", number(tile, "id", 0, INT32_MAX));
    return animation;
}

std::optional<Description> read_tileset(pugi::xml_node root, Diagnostics& diagnostics) {
    const pugi::xml_node image = root.child("image");
    if (!image) {
        diagnostics.push_back(warning(Rule::unread_file,
                                      "the tileset is a collection of separate images, so its animations are not read",
                                      "the images are read by their own names; list the animations in celmill.json"));
        return std::nullopt;
    }
    DescribedSprite sprite{.grid = Grid{{number(root, "tilewidth", 1, side), number(root, "tileheight", 1, side)},
                                        number(root, "margin", 0, side, 0),
                                        number(root, "spacing", 0, side, 0)}};
    if (const int count = number(root, "tilecount", 0, limits::frames, 0); count > 0) sprite.count = count;
    std::map<std::string, int> uses;
    for (const pugi::xml_node tile : root.children("tile")) {
        if (std::optional<Animation> animation = read_tile_animation(tile)) {
            animation->name = unused_name(animation->name, uses);
            sprite.animations.push_back(std::move(*animation));
        }
    }
    Description tileset{.images = {image.attribute("source").value()}, .sprites = {std::move(sprite)}};
    if (const pugi::xml_attribute key = image.attribute("trans")) tileset.key_color = parse_colour(key.value());
    return tileset;
}

}  // namespace

std::optional<Description> read_xml(std::string_view text, Diagnostics& diagnostics) {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
        fail(Rule::bad_xml,
             fmt::format("line {} is not valid XML: {}", 1 + std::ranges::count(text.substr(0, result.offset), '\n'),
                         result.description()),
             "correct it, or export the file again");
    }
    if (const pugi::xml_node atlas = document.child("TextureAtlas")) return read_texture_atlas(atlas);
    if (const pugi::xml_node tileset = document.child("tileset")) return read_tileset(tileset, diagnostics);
    return std::nullopt;
}

}  // namespace celmill::description
