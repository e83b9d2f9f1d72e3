// Reads the files that `--palette` names.

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/image/reduce_colours.h"
#include "celmill/import/importers.h"

namespace celmill {
namespace {

void add_to_palette(std::vector<Rgba>& palette, Rgba colour) {
    constexpr int most_colours = 256;
    if (std::ranges::find(palette, colour) != palette.end()) return;
    if (std::ssize(palette) == most_colours)
        fail(Rule::bad_palette, "it has over 256 colours", "use a smaller palette, or let --colors choose one");
    palette.push_back(colour);
}

std::vector<Rgba> palette_of_picture(ByteView file) {
    constexpr std::int64_t most_pixels = 16 << 20;
    const Clip clip = open_picture(Bytes(file), {.max_pixels = most_pixels}).clip;
    Image image = clip.decode(0);
    std::vector<Rgba> palette;
    Rgba last{};
    for (const Rgba pixel : image.pixels()) {
        if (pixel.opaque() && pixel != last) add_to_palette(palette, rgba(pixel.r, pixel.g, pixel.b));
        last = pixel;
    }
    std::ranges::stable_sort(palette, {},
                             [&](Rgba colour) { return std::ranges::find(clip.palette, colour, with_hard_alpha); });
    return palette;
}

/// "255 128 0 Orange", as GIMP writes it. Aseprite's may have an alpha after the three.
std::optional<Rgba> decimal_colour(std::string_view line, bool has_alpha) {
    const std::vector<std::string_view> fields = words(line);
    std::array channels{0, 0, 0, 255};
    for (std::size_t i = 0; i < (has_alpha ? 4 : 3); ++i) {
        const std::optional<std::int64_t> value = i < fields.size() ? parse_integer(fields[i]) : std::nullopt;
        if (!value || *value < 0 || *value > 255) return std::nullopt;
        channels[i] = static_cast<int>(*value);
    }
    return rgba(channels[0], channels[1], channels[2], channels[3]);
}

std::optional<Rgba> hex_colour(std::string_view line) {
    std::optional<Rgba> colour;
    succeeds([&] { colour = parse_colour(trim(words(line)[0], ",;")); });
    return colour;
}

std::vector<Rgba> palette_of_text(const std::string& text) {
    const std::string start = fold_case(text.substr(0, 1024));
    const bool is_gimp = start.find("gimp palette") != std::string::npos;
    const bool is_jasc = start.find("jasc-pal") != std::string::npos;
    bool has_alpha = false;
    std::vector<Rgba> palette;
    int number = 0;
    for (const std::string_view raw : split(text, '\n')) {
        ++number;
        const std::string plain = replace_all(raw, "\u00a0", " ");
        const std::string_view line = trim(plain);
        if (line.empty()) continue;
        if (is_jasc) {
            // Its name, its version and its count are one word each. Aseprite may add an alpha to a colour.
            const std::vector<std::string_view> fields = words(line);
            if (fields.size() == 1 && palette.empty()) continue;
            has_alpha = fields.size() > 3 && parse_integer(fields[3]);
        }
        const std::optional<Rgba> colour = is_gimp || is_jasc ? decimal_colour(line, has_alpha) : hex_colour(line);
        if (colour) {
            if (colour->opaque()) add_to_palette(palette, rgba(colour->r, colour->g, colour->b));
        } else if (is_gimp && is_letter(line[0])) {
            has_alpha = has_alpha || fold_case(line) == "channels: rgba";
        } else if (!line.starts_with('#') && !line.starts_with(';') && !line.starts_with("//")) {
            fail(Rule::bad_palette, fmt::format("line {}: '{}' is not a colour", number, line.substr(0, 40)),
                 is_gimp || is_jasc
                     ? "write red, green and blue from 0 to 255, such as 255 128 0"
                     : "write one RRGGBB to a line, such as ff8000; or use a .gpl, a JASC .pal or a picture");
        }
    }
    return palette;
}

}  // namespace

std::vector<Rgba> parse_palette(ByteView file) {
    std::vector<Rgba> palette =
        has_picture_signature(file) ? palette_of_picture(file) : palette_of_text(decode_text(file));
    if (palette.empty())
        fail(Rule::bad_palette, "it has no opaque colour", "name a .png, .gpl, .pal or .hex file that has some");
    return palette;
}

std::vector<Rgba> read_palette(const FileSystem& files, const Path& path) {
    const Bytes file = read_text_bytes(files, path);
    return blaming(path, [&] { return parse_palette(file); });
}

}  // namespace celmill
