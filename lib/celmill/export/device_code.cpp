#include "celmill/export/device_code.h"

#include <cstring>
#include <map>

#include <fmt/format.h>

#include "celmill/base/table.h"
#include "celmill/export/device_notes.h"
#include "celmill/export/symbol.h"

namespace celmill {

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
        settings += fmt::format(" --ink {}", name_of(device.ink.ink));
        if (device.ink.ink != Ink::alpha) settings += fmt::format(" --threshold {}", device.ink.threshold);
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
        std::vector<std::string> block(size.h + 2);
        for (int frame = first; frame < std::min(count, first + line_width / pitch); ++frame) {
            for (std::string& line : std::span(block).subspan(1))
                line.resize(static_cast<std::size_t>(frame - first) * pitch, ' ');
            block[1] += std::to_string(frame);
            const Bitmap bitmap = unpack_one_bit(job.device().one_bit_data(), size, frame);
            for (int y = 0; y < size.h; ++y) block[y + 2] += row_text(bitmap, y);
        }
        lines.insert(lines.end(), block.begin(), block.end());
    }
    return lines;
}

std::vector<Track<Rect>> box_tracks_in_code(const Sprite& sprite) {
    std::vector<Track<Rect>> tracks = box_tracks(sprite);
    // One tile of a tileset may have a "wall", and another a "Wall".
    std::map<std::string, int> uses;
    for (Track<Rect>& track : tracks)
        track.name = identifier_part(unused_name(identifier_part("frame_boxes_" + track.name), uses));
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

}  // namespace celmill
