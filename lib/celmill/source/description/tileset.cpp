// Reads Tiled's tilesets.

#include <fmt/format.h>

#include "celmill/source/description/formats.h"
#include "celmill/source/description/xml_fields.h"

namespace celmill::description {
namespace {

std::optional<Animation> read_tile_animation(pugi::xml_node tile) {
    std::vector<int> frames;
    std::vector<Delay> delays;
    bool stops = false;
    for (const pugi::xml_node frame : tile.child("animation").children("frame")) {
        frames.push_back(number_of(frame, "tileid", 0, limits::frames));
        const int duration = number_of(frame, "duration", 0, 1'000'000);
        // Tiled stays on a frame of no duration for good.
        stops = duration == 0;
        delays.push_back(!stops ? Delay{duration, 1000} : delays.empty() ? Delay{1, 10} : delays.back());
        if (stops) break;
    }
    if (frames.empty()) return std::nullopt;
    Animation animation = timed_animation(frames, delays);
    animation.mode = stops ? Mode::once : Mode::loop;
    animation.name = normal_name(tile.attribute("type").as_string(tile.attribute("class").value()));
    if (animation.name.empty()) animation.name = fmt::format("tile {}", number_of(tile, "id", 0, INT32_MAX));
    return animation;
}

}  // namespace

bool may_be_tileset(const TextFile& file) {
    return file.starts_as_xml() && file.mentions("<tileset") && !file.mentions("<map") && !file.mentions("<template");
}

std::optional<Description> read_tileset(const TextFile& file, Diagnostics& diagnostics) {
    const pugi::xml_document document = parse_xml(file);
    const pugi::xml_node root = document.child("tileset");
    if (!root) return std::nullopt;
    const pugi::xml_node image = root.child("image");
    if (!image) {
        diagnostics.push_back(warning(Rule::unread_file,
                                      "the tileset is a collection of separate images, so its animations are not read",
                                      "the images are read by their own names; list the animations in celmill.json"));
        return std::nullopt;
    }
    DescribedSprite sprite{.grid = Grid{{number_of(root, "tilewidth", 1, side), number_of(root, "tileheight", 1, side)},
                                        number_of(root, "margin", 0, side, 0),
                                        number_of(root, "spacing", 0, side, 0)}};
    if (const int count = number_of(root, "tilecount", 0, limits::frames, 0); count > 0) sprite.count = count;
    std::map<std::string, int> uses;
    for (const pugi::xml_node tile : root.children("tile")) {
        if (std::optional<Animation> animation = read_tile_animation(tile)) {
            animation->name = unused_name(animation->name, uses);
            sprite.metadata.animations.push_back(std::move(*animation));
        }
    }
    Description tileset{.images = {image.attribute("source").value()}, .sprites = {std::move(sprite)}};
    if (const pugi::xml_attribute key = image.attribute("trans")) tileset.key_color = parse_colour(key.value());
    return tileset;
}

}  // namespace celmill::description
