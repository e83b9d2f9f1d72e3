#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/files.h"
#include "celmill/image/image.h"
#include "celmill/import/art_metadata.h"
#include "celmill/sprite/sprite.h"

/// An Aseprite file, parsed but not yet drawn. Its pixels are still packed, in ranges of the file.
namespace celmill::aseprite {

struct Layer {
    std::string name;
    int parent = -1;
    int place_in_group = 0;  ///< from the bottom; hidden layers count
    bool is_group = false;
    bool visible = true;
    bool is_background = false;
    bool is_reference = false;
    int blend_mode = 0;
    int opacity = 255;
    std::optional<std::uint32_t> tileset;
};

/// The bits of a 32-bit tile: its number in the tileset, and how it is flipped.
struct TileMasks {
    std::uint32_t number = 0;
    std::uint32_t flip_x = 0;
    std::uint32_t flip_y = 0;
    std::uint32_t flip_diagonal = 0;
};

/// What linked cels share.
struct CelPicture {
    Size size;  ///< in pixels, or in tiles for a tilemap
    FileRange data;
    bool compressed = false;
    std::optional<TileMasks> tiles;
};

/// What one layer holds in one frame.
struct Cel {
    int layer = 0;
    Point at;
    int opacity = 255;
    int z_index = 0;
    CelPicture picture;
};

struct Tileset {
    std::uint32_t id = 0;
    std::int64_t count = 0;
    Size tile;
    FileRange packed;  ///< empty if the tiles are in another file
};

struct PaletteChange {
    int index = 0;
    Rgba colour{};
};

struct Frame {
    int duration_ms = 100;
    std::vector<Cel> cels;
    std::vector<PaletteChange> palette;
};

struct Document {
    Size size;
    int bytes_per_pixel = 4;  ///< 4 is RGBA, 2 grey and alpha, 1 indexed
    int clear_index = 0;
    bool groups_blend = false;  ///< groups are drawn apart, then blended as one
    std::vector<Layer> layers;
    std::vector<Frame> frames;
    std::vector<Tileset> tilesets;
};

/// Gives `picture` the tags, the slices and any warnings. Throws an `Error` if the file is damaged or past a limit.
Document parse(const FileBytes& file, std::int64_t max_pixels, OpenedPicture& picture);

/// Modes are numbered as the file stores them; 0 is normal.
inline constexpr int blend_mode_count = 19;

/// The mode that blends as `mode` did before Aseprite 1.3.15.1, which corrected Hue and Saturation.
int old_blend_mode(int mode);

/// Lays `source` on `canvas` as Aseprite's editor does, rounding included. Clips to the canvas.
void blend(Image& canvas, ImageView source, Point at, int mode, int opacity);

/// The product of two values from 0 to 255 that stand for 0 to 1.
int multiply(int a, int b);

}  // namespace celmill::aseprite
