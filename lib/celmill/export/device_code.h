#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "celmill/device/device_sprite.h"
#include "celmill/device/layout.h"
#include "celmill/export/job.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/tile_map.h"

/// What the formats for devices share: notes, comments, and the tables of fonts and maps.
namespace celmill {

/// Notes a conversion that is unlikely to be what the artist meant: a lit background, or nothing to see.
void note_conversion(const Sprite& sprite, const DeviceSprite& device, const DeviceOptions& options,
                     Diagnostics& diagnostics);

/// What --compress made of one sprite.
struct CompressedSize {
    std::int64_t flash_bytes = 0;
    std::int64_t saved_bytes = 0;

    static void fields(auto& self, auto& visit) { visit(self.flash_bytes, self.saved_bytes); }
};

/// The one note for all the sprites of a build that were to be compressed. The keys are their names.
Diagnostic compression_note(const std::map<std::string, CompressedSize>& sprites);

/// The job's sprite in device bytes, with the notes and warnings about the conversion.
const DeviceSprite& device_with_notes(Job& job, Diagnostics& diagnostics);

/// Lines for the top of a file: what made it, from what, and the settings that shape its bytes.
std::vector<std::string> describe_conversion(const Job& job, const DeviceSprite& device);

/// Lines that show a small 1-bit sprite's frames side by side; none for any other.
std::vector<std::string> ascii_art(Job& job);

/// The sprite's `box_tracks`, each under a unique identifier: "frame_boxes_hit".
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

/// A number with a name, in any spelling.
struct NamedNumber {
    std::string name;
    std::int64_t value = 0;
};

/// The map's size, and the index of each layer, class and named object. Empty for a sprite that is no map.
std::vector<NamedNumber> map_constants(const Sprite& sprite);

/// The cells of all layers, one after another.
Bytes map_cells(const TileMap& map);

// One row of numbers for each struct of runtime/parts/text.h and map.h, in the order of its members.
using NumberRows = std::vector<std::vector<int>>;
NumberRows glyph_rows(const Font& font);
NumberRows layer_rows(const TileMap& map);
NumberRows tile_rows(const Sprite& sprite);
NumberRows object_rows(const TileMap& map);
NumberRows owner_rows(const PropertyTable& table);

/// The job's sprite as C that needs no other file, with the bytes of its header. That is its arrays alone, with `call`
/// at their top; or its header with the runtime inside, if only the runtime can draw it.
std::string standalone_c(Job& job, const DriverCall& call);

/// The call that draws a font or a map, as lines of a comment. None for any other sprite.
std::vector<std::string> table_calls(const Sprite& sprite, std::string_view symbol, const LayoutInfo& layout,
                                     bool in_python);

}  // namespace celmill
