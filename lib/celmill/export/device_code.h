#pragma once

#include "celmill/device/device_sprite.h"
#include "celmill/export/job.h"
#include "celmill/sprite/frame_geometry.h"

/// What the C and the MicroPython writers share.
namespace celmill {

/// The job's sprite in device bytes, with the notes and warnings about that.
const DeviceSprite& device_with_notes(Job& job, Diagnostics& diagnostics);

/// Lines for the top of a file: what made it, from what, and the settings that shape its bytes.
std::vector<std::string> describe_conversion(const Job& job, const DeviceSprite& device);

/// Lines that show a small 1-bit sprite's frames side by side; none for any other.
std::vector<std::string> ascii_art(Job& job);

/// The sprite's `box_tracks`, each under a name that is its own in code: "frame_boxes_hit".
std::vector<Track<Rect>> box_tracks_in_code(const Sprite& sprite);

/// "8 fps, loop".
std::string describe_timing(const Animation& animation);

/// How a language spells bytes: what stands around each line, and around each byte's two hex digits.
struct HexStyle {
    std::size_t per_line = 0;
    std::string_view line_start;
    std::string_view before;
    std::string_view after;
    std::string_view line_end;
};

void append_hex_lines(std::string& text, ByteView bytes, const HexStyle& style);

}  // namespace celmill
