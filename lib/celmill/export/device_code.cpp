#include "celmill/export/device_code.h"

#include <algorithm>
#include <cstring>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/device/ink.h"
#include "celmill/export/symbol.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

/// The `identifier_part` of `name`, with "_2" and so on if that has been asked for before. `uses` keeps count.
std::string unused_identifier(std::string_view name, std::map<std::string, int>& uses) {
    const std::string plain = identifier_part(name);
    std::string unique = plain;
    while (!uses.try_emplace(unique, 1).second) unique = fmt::format("{}_{}", plain, ++uses[plain]);
    return unique;
}

}  // namespace

void note_conversion(const Sprite& sprite, const DeviceSprite& device, const DeviceOptions& options,
                     Diagnostics& diagnostics) {
    if (device.ink.lights_background) {
        diagnostics.push_back(sprite.about(note(
            Rule::lit_background, "bright pixels are lit, which lights the whole background of '" + sprite.name + "'",
            "if the drawing is the dark part, use --ink dark; --ink light says that it is meant")));
    }
    if (!device.palette.is_exact && !options.colors && options.palette.empty()) {
        diagnostics.push_back(sprite.about(note(
            Rule::rounded,
            fmt::format("'{}' has over 256 colours, and is reduced to {}", sprite.name, device.palette.colours.size()),
            "--colors 16 halves its bytes, and --dither smooths its shades")));
    }
    if (options.dither != Dither::none && !device.palette.colours.empty() && device.palette.is_exact) {
        diagnostics.push_back(note(Rule::ignored_setting,
                                   "--dither changes nothing in a sprite whose palette holds all its colours",
                                   "it smooths the shades that fewer --colors would lose"));
    }
    if (device.is_blank) {
        diagnostics.push_back(blank_note(sprite, device.ink, options.layout));
    } else if (device.loses_faint_part) {
        diagnostics.push_back(sprite.about(
            note(Rule::format_limit,
                 fmt::format("'{}' loses a faint part, such as a shadow or a glow, first in frame {}: on the device an "
                             "alpha under 128 is clear",
                             sprite.name, *device.loses_faint_part),
                 "draw that part more opaque or as a pattern of dots, or blend it on a --background")));
    }
}

Diagnostic compression_note(const std::map<std::string, CompressedSize>& sprites) {
    CompressedSize all;
    for (const auto& [name, size] : sprites) {
        all.flash_bytes += size.flash_bytes;
        all.saved_bytes += size.saved_bytes;
    }
    const std::string subject = sprites.size() == 1 ? fmt::format("'{}' takes", sprites.begin()->first)
                                                    : fmt::format("{} sprites take", sprites.size());
    const std::string effect =
        all.saved_bytes > 0 ? fmt::format("down from {}", all.flash_bytes + all.saved_bytes) : "the same as without it";
    return note(Rule::compressed,
                fmt::format("with --compress, {} {} bytes of flash, {}", subject, all.flash_bytes, effect));
}

const DeviceSprite& device_with_notes(Job& job, Diagnostics& diagnostics) {
    const Sprite& sprite = job.sprite();
    const DeviceOptions& options = job.options.device;
    const DeviceSprite& device = job.device();
    note_conversion(sprite, device, options, diagnostics);
    if (options.compress && !layout_info(options.layout).compresses) {
        diagnostics.push_back(
            sprite.about(warning(Rule::ignored_setting,
                                 fmt::format("--compress changes nothing: a driver of the {} layout reads plain bytes",
                                             name_of(options.layout)),
                                 "use --layout ssd1306 or indexed, or drop --compress")));
    }
    return device;
}

std::vector<std::string> describe_conversion(const Job& job, const DeviceSprite& device) {
    const Sprite& sprite = job.sprite();
    const DeviceOptions& options = job.options.device;
    std::string settings = fmt::format("Made by celmill with --layout {}", name_of(options.layout));
    if (!layout_info(options.layout).is_colour()) {
        settings += fmt::format(" --ink {}", name_of(device.ink.is_by_contrast ? Ink::automatic : device.ink.ink));
        if (device.ink.ink != Ink::alpha && !device.ink.is_by_contrast)
            settings += fmt::format(" --threshold {}", device.ink.threshold);
        if (options.dither != Dither::none) settings += fmt::format(" --dither {}", name_of(options.dither));
        if (device.ink.draws_edges) settings += " --edges on";
        if (options.outline) settings += " --outline";
        if (options.invert) settings += " --invert";
    } else {
        if (options.colors) settings += fmt::format(" --colors {}", *options.colors);
        if (!options.palette.empty()) settings += " --palette";
        const bool is_reduced =
            device.palette.colours.empty() ? name_of(options.layout) != "lvgl-argb8888" : !device.palette.is_exact;
        if (options.dither != Dither::none && is_reduced)
            settings += fmt::format(" --dither {}", name_of(options.dither));
    }
    if (!device.mask.empty()) settings += " --mask";
    if (device.compressed) settings += " --compress";
    return {fmt::format("{}: {} of {}, {} bytes of flash.", quoted_for_comment(sprite.name),
                        plural(sprite.frames.count(), "frame"), to_text(sprite.size()), flash_bytes(sprite, device)),
            settings + ". Do not edit."};
}

std::vector<std::string> ascii_art(Job& job) {
    constexpr int largest_side = 32;
    constexpr int most_frames = 64;
    constexpr int line_width = 108;
    const Sprite& sprite = job.sprite();
    const Size size = sprite.size();
    const int count = sprite.frames.count();
    if (!is_one_bit(job.options.device.layout) || size.w > largest_side || size.h > largest_side || count > most_frames)
        return {};

    const int pitch = std::max(size.w, 2) + 2;
    std::vector<std::string> lines;
    for (int first = 0; first < count; first += line_width / pitch) {
        std::vector<std::string> block;
        for (int frame = first; frame < std::min(count, first + line_width / pitch); ++frame) {
            add_to_filmstrip(block, (frame - first) * pitch, {std::to_string(frame)},
                             unpack_one_bit(job.device().one_bit_data(), size, frame));
        }
        lines.emplace_back();
        append(lines, std::move(block));
    }
    return lines;
}

std::vector<Track<Rect>> box_tracks_in_code(const Sprite& sprite) {
    std::vector<Track<Rect>> tracks = box_tracks(sprite);
    // One tile of a tileset may have a "wall", and another a "Wall".
    std::map<std::string, int> uses;
    for (Track<Rect>& track : tracks) track.name = unused_identifier("frame_boxes_" + track.name, uses);
    return tracks;
}

std::string describe_timing(const Animation& animation) {
    return fmt::format("{} {}, {}", decimal(animation.rate.fps(), 3), animation.has_holds() ? "steps a second" : "fps",
                       name_of(animation.mode));
}

void append_hex_lines(std::string& text, ByteView bytes, const HexStyle& style) {
    static constexpr auto pairs = [] {
        constexpr std::string_view digits = "0123456789abcdef";
        std::array<std::array<char, 2>, 256> all{};
        for (std::size_t byte = 0; byte < all.size(); ++byte) all[byte] = {digits[byte / 16], digits[byte % 16]};
        return all;
    }();
    // A clip is megabytes of this, so each line is a copy of one pattern with its digits filled in.
    const std::string item = fmt::format("{}00{}", style.before, style.after);
    const auto line_of = [&](std::size_t count) {
        return fmt::format("{}{}{}", style.line_start, repeated(item, static_cast<int>(count)), style.line_end);
    };
    const std::string full_line = line_of(style.per_line);
    const std::size_t first_digit = style.line_start.size() + style.before.size();
    const std::size_t pitch = item.size();
    for (; !bytes.empty(); bytes.remove_prefix(std::min(style.per_line, bytes.size()))) {
        const std::size_t start = text.size();
        bytes.size() < style.per_line ? text += line_of(bytes.size()) : text += full_line;
        char* out = &text[start + first_digit];
        for (const char byte : bytes.substr(0, style.per_line)) {
            std::memcpy(out, pairs[static_cast<std::uint8_t>(byte)].data(), 2);
            out += pitch;
        }
    }
}

std::vector<NamedNumber> map_constants(const Sprite& sprite) {
    if (!sprite.map) return {};
    const TileMap& map = *sprite.map;
    const Size size = map.size_in_pixels(sprite.size());
    std::vector<NamedNumber> constants{{"map_w", size.w},
                                       {"map_h", size.h},
                                       {"columns", map.shape.w},
                                       {"rows", map.shape.h},
                                       {"layers", count_of(map.layers)},
                                       {"objects", count_of(map.objects)}};
    // Tiled lets layers, classes and objects share a name, and "Wall" is "wall" in code.
    std::map<std::string, int> uses;
    const auto add = [&](std::string_view kind, std::string_view name, int value) {
        constants.push_back({unused_identifier(fmt::format("{}_{}", kind, name), uses), value});
    };
    for (int i = 0; i < count_of(map.layers); ++i) add("layer", map.layers[i].name, i);
    for (int i = 0; i < count_of(map.classes); ++i) add("class", map.classes[i], i + 1);
    for (int i = 0; i < count_of(map.objects); ++i) {
        if (!map.objects[i].name.empty()) add("object", map.objects[i].name, i);
    }
    return constants;
}

Bytes map_cells(const TileMap& map) {
    Bytes bytes;
    for (const MapLayer& layer : map.layers) {
        for (const std::uint16_t cell : layer.cells) append_integer(bytes, cell, map.cell_bytes(), Endian::little);
    }
    return bytes;
}

NumberRows glyph_rows(const Font& font) {
    NumberRows rows;
    for (const GlyphRun run : font.runs()) rows.push_back({static_cast<int>(run.first), run.count, run.frame});
    return rows;
}

NumberRows layer_rows(const TileMap& map) {
    NumberRows rows;
    int first = 0;
    for (const MapLayer& layer : map.layers) {
        rows.push_back({first, layer.corner.x, layer.corner.y, layer.shape.w, layer.shape.h, layer.is_shown ? 1 : 0});
        first += count_of(layer.cells);
    }
    return rows;
}

NumberRows tile_rows(const Sprite& sprite) {
    NumberRows rows;
    for (const MapTile& tile : sprite.map->tiles) {
        const int frame =
            tile.animation ? sprite.frames.count() + *tile.animation - 1 : tile.frame.value_or(UINT16_MAX);
        rows.push_back({tile.id, frame, tile.class_id, tile.is_opaque ? 1 : 0});
    }
    return rows;
}

NumberRows object_rows(const TileMap& map) {
    NumberRows rows;
    for (const auto& [name, class_id, rect] : map.objects) rows.push_back({rect.x, rect.y, rect.w, rect.h, class_id});
    return rows;
}

NumberRows owner_rows(const PropertyTable& table) {
    NumberRows rows;
    for (const auto& [owner, list] : table.owners) rows.push_back({owner, table.lists[list].offset});
    return rows;
}

std::vector<std::string> table_calls(const Sprite& sprite, std::string_view symbol, const LayoutInfo& layout,
                                     bool in_python) {
    if (!sprite.font && !sprite.map) return {};
    const bool in_colour = layout.is_colour();
    if (!in_python && std::ranges::count(words("ssd1306 indexed rgb565 rgb565-be"), layout.name) == 0)
        return {"The runtime does not draw this layout; the tables below give the frames for your driver."};
    const std::string_view what = sprite.font ? "text" : "map";
    const std::string_view rest = !sprite.font ? "view_x, view_y, now_ms"
                                  : in_python  ? "text, x, y"
                                  : in_colour  ? "text, x, y, CELMILL_OWN_COLORS"
                                               : "text, x, y, 0";
    const std::string subject =
        in_python ? std::string(symbol) : fmt::format("&{}_{}", symbol, sprite.font ? "font" : "map");
    return {fmt::format("To draw {}: celmill{}{}_{}({}{}, {}, {}){}", sprite.font ? "text" : "the map",
                        in_python ? '.' : '_', in_colour ? "paint" : "draw", what, in_python ? "" : "&",
                        in_colour ? "canvas" : "screen", subject, rest, in_python ? "" : ";")};
}

}  // namespace celmill
