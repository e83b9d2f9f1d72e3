#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "celmill/image/frames.h"
#include "celmill/sprite/animation.h"

namespace celmill {

/// A named rectangle in a frame: a hitbox, or the centre of a 9-slice.
struct Box {
    std::string name;
    Rect rect;

    bool operator==(const Box&) const = default;
};

/// The pivot and the boxes of one frame.
struct FrameGeometry {
    std::optional<Point> pivot;
    std::vector<Box> boxes;

    bool operator==(const FrameGeometry&) const = default;
};

/// What a sprite's frames are. A set is unrelated pictures.
enum class SpriteKind : std::uint8_t { animation, tiles, font, set };

constexpr auto choice_names(SpriteKind /*tag*/) {
    return std::to_array<std::string_view>({"animation", "tiles", "font", "set"});
}

/// What told celmill the size of a sprite's frames.
enum class CellFrom : std::uint8_t { single, series, setting, sidecar, name, pixels, file, atlas, engine };

constexpr auto choice_names(CellFrom /*tag*/) {
    return std::to_array<std::string_view>(
        {"single", "series", "setting", "sidecar", "name", "pixels", "file", "atlas", "engine"});
}

/// Pixels across and down. One number is both.
struct Gap {
    int x = 0;
    int y = 0;

    constexpr Gap(int both = 0) : x(both), y(both) {}  // NOLINT(*-explicit-*)
    constexpr Gap(int across, int down) : x(across), y(down) {}

    auto operator<=>(const Gap&) const = default;
    static void fields(auto& self, auto& visit) { visit(self.x, self.y); }
};

/// "0,32 16x16".
std::string to_text(Rect rect);

/// "2", or "2,5".
std::string to_text(Gap gap);

/// How a sheet is cut. The margin is where the grid starts, and the far side may have less; the spacing is between
/// cells.
struct Grid {
    Size cell;
    Gap margin;
    Gap spacing;

    auto operator<=>(const Grid&) const = default;
    static void fields(auto& self, auto& visit) { visit(self.cell, self.margin, self.spacing); }
};

/// "16x16", or "16x16, margin 1, spacing 2".
std::string to_text(const Grid& grid);

enum class Verdict : std::uint8_t {
    grid,            ///< surely this grid, or one of the same pitch
    single,          ///< surely one picture
    perhaps_single,  ///< perhaps one picture and perhaps a sheet, or a sheet with no grid: the choice is one frame
    some_grid,       ///< surely a grid, but not which: the choice is the likeliest
};

/// What detection made of a picture.
struct Guess {
    Verdict verdict = Verdict::single;
    int confidence = 0;  ///< percent
    std::string reason;
    std::vector<Grid> candidates;  ///< the choice, then its rivals
    bool offers_islands = false;   ///< it seems to have no grid, but figures that lie apart

    static void fields(auto& self, auto& visit) {
        visit(self.verdict, self.confidence, self.reason, self.candidates, self.offers_islands);
    }
};

/// Where one frame came from.
struct FrameOrigin {
    std::string file;
    std::optional<Rect> rect;  ///< its place in a sheet or an atlas
    Size size;                 ///< before padding and scaling
    std::string name;          ///< its name in an atlas, or else its file's path below the art folder
};

/// How a sprite was read.
struct Origin {
    std::string file;                 ///< the one to name in a message about the whole sprite
    std::vector<FrameOrigin> frames;  ///< one for each frame
    std::vector<std::string> others;  ///< what else was read, besides the frames' files
    std::vector<std::string> passed_over;
    CellFrom cell_from = CellFrom::single;
    Place stated_at;                             ///< if an engine's data gives its frames
    std::map<std::string, Place> animations_at;  ///< the same for each animation that the data gives
    Grid grid;                                   ///< before any scaling
    int columns = 0;                             ///< of its sheet; 0 if it had none
    std::vector<int> row_lengths;                ///< instead of `columns`, for islands: the frames in each band
    std::optional<Guess> guess;
    double scale = 1;                ///< the pixels that stand for one unit of the game, as its atlas states
    std::vector<Rgba> palette;       ///< of its first picture, as `Clip::palette`
    std::optional<bool> is_painted;  ///< as opposed to pixel art; none until a resize needs to know
    bool timed = false;        ///< the art or a setting gives its frames an order in time, so it is surely an animation
    bool dark_ink = false;     ///< the art says that its dark pixels are the lit ones
    bool is_joined = false;    ///< its animations were sprites of their own
    bool is_reframed = false;  ///< a setting moved the frames' edges, so they are no longer the cell's
    bool is_in_engine = false;  ///< it is in a Godot or Unity project, whose clips say what is an animation
};

/// Consecutive characters whose glyphs are consecutive frames.
struct GlyphRun {
    char32_t first = 0;
    int count = 0;
    int frame = 0;
};

/// What makes a sprite's frames the glyphs of a font.
struct Font {
    std::u32string characters;  ///< of its first frames. If one comes twice, the first has it
    std::vector<int> widths;    ///< how far each of those moves the pen; empty if that is always the frame's width
    int space = 0;              ///< the same for a space, or any character, that has no glyph
    Point offset;               ///< of a frame's corner from the pen, which is at the top of the line
    int line_height = 0;        ///< 0 for the height of a frame

    /// In the order of their characters.
    std::vector<GlyphRun> runs() const;

    bool operator==(const Font&) const = default;
};

struct TileMap;

/// How frames are resized. The automatic choice is nearest for pixel art, and smooth for painted art.
enum class Resampling : std::uint8_t { automatic, nearest, smooth };

constexpr auto choice_names(Resampling /*tag*/) {
    return std::to_array<std::string_view>({"auto", "nearest", "smooth"});
}

/// Another picture for each of a sprite's frames, of the same size: a normal map, say.
struct Companion {
    std::string name;
    Frames frames;
};

/// Frames of one size, and the animations that play them.
struct Sprite {
    std::string name;
    Frames frames;
    std::vector<Animation> animations;
    std::optional<Point> pivot;
    std::vector<Box> boxes;
    /// Empty, or one for each frame. A frame with a pivot here has that one, and its boxes here replace the sprite's of
    /// the same names.
    std::vector<FrameGeometry> frame_geometry;
    std::optional<SpriteKind> kind;  ///< if a setting or the art states it
    Origin origin;
    std::vector<Companion> companions;
    Resampling resampling = Resampling::automatic;
    std::shared_ptr<const Font> font;                   ///< null unless it is stated to be one
    std::shared_ptr<const TileMap> map;                 ///< null unless its frames are the tiles of one
    std::vector<std::string> frame_keys;                ///< one for each frame under `--frame-key`; else empty
    std::map<std::string, std::string> animation_keys;  ///< by name, under `--animation-key`; else empty

    Size size() const { return frames.size(); }

    /// The pivot and all the boxes that hold for that frame.
    FrameGeometry geometry_of(int frame) const;

    /// Every file that it was read from, each once.
    std::vector<std::string> files() const;

    /// `diagnostic`, pointed at this sprite, or at one of its frames and that frame's file.
    Diagnostic about(Diagnostic diagnostic, std::optional<int> frame = {}) const;
};

/// The frames of each row of its sheet, or of each band of its islands. Any other sprite is one row.
std::vector<std::vector<int>> rows_of(const Sprite& sprite);

/// The frames that no animation plays.
std::vector<int> unplayed_frames(const Sprite& sprite);

/// The sprite's name, `separator` and the animation's; or the sprite's alone for the default animation.
std::string full_name(const Sprite& sprite, const Animation& animation, char separator);

/// What the names in a pattern of `--frame-key` or `--animation-key` stand for.
struct KeyValues {
    std::string_view sprite;
    std::string_view index;
    std::string_view animation;
    std::string_view file;
    std::string_view stem;
};

/// Throws an `Error` that lists the names if the pattern is bad.
std::string filled_key(std::string_view pattern, const KeyValues& values);

/// The name of `name` inside `folder`: "items/coin", or "coin" for no folder.
std::string name_in(std::string_view folder, std::string_view name);

/// "items" of "items/coin"; empty for a name with no folder.
std::string_view folder_of(std::string_view name);

/// "coin" of "items/coin".
inline std::string_view without_folder(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

/// A sprite's name as one part of a path: `/` becomes `_`, as does whatever a file system may refuse.
std::string file_stem(std::string_view name);

/// The stem for one animation's own file: "hero_walk", or the bare "hero" for the default.
std::string file_stem(const Sprite& sprite, const Animation& animation);

}  // namespace celmill
