#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"
#include "celmill/sprite/sprite.h"

/// What a Godot or Unity project says of its art. Paths are below the project's root. No picture is opened here, so
/// whatever depends on a picture's size is left for planning to work out.
namespace celmill::engine {

/// In parts of a frame's size, from its top left.
struct Fraction {
    double x = 0;
    double y = 0;

    static void fields(auto& self, auto& visit) { visit(self.x, self.y); }
};

/// A part of a picture that the engine shows.
struct Area {
    std::string picture;
    std::optional<Rect> rect;     ///< all of the picture if empty
    bool is_from_bottom = false;  ///< `rect.y` counts from the picture's bottom edge to the rectangle's
    Size cells{1, 1};             ///< the columns and rows that the rectangle is divided into
    int cell = 0;                 ///< which of them, row by row
    Rect margin;                  ///< clear pixels around it: x and y at the top left; w and h in all
    std::optional<Fraction> pivot;
    Rect border;  ///< of a 9-slice, stated as the margin is; all zeros if it is none
    Place place;
    bool is_played = false;  ///< by a clip; planning sets it

    static void fields(auto& self, auto& visit) {
        visit(self.picture, self.rect, self.is_from_bottom, self.cells, self.cell, self.margin, self.pivot, self.border,
              self.place);
    }
};

/// Equal cells from the picture's top left, as a tile set states them.
struct TileGrid {
    std::string picture;
    Grid grid;
    Place place;

    static void fields(auto& self, auto& visit) { visit(self.picture, self.grid, self.place); }
};

struct ClipFrame {
    std::optional<Area> area;  ///< empty if the engine shows nothing then
    Delay delay;
    bool flip_x = false;
    bool flip_y = false;

    static void fields(auto& self, auto& visit) {
        visit(self.area, self.delay.num, self.delay.den, self.flip_x, self.flip_y);
    }
};

/// One animation of one node or renderer.
struct EngineClip {
    std::string name;
    std::string node;  ///< the name of what shows it, which tells two clips of one name apart
    std::vector<ClipFrame> frames;
    Mode mode = Mode::loop;
    std::vector<Event> events;
    Place place;

    static void fields(auto& self, auto& visit) {
        visit(self.name, self.node, self.frames, self.mode, self.events, self.place);
    }
};

/// An animation names a frame, a sprite or a picture that is not there.
struct MissingFrame {
    std::string clip;
    std::string what;  ///< such as "the picture hero.png"
    Place place;
    bool has_picture = false;  ///< the picture is known, and only the frame is not

    static void fields(auto& self, auto& visit) { visit(self.clip, self.what, self.place, self.has_picture); }
};

struct EngineData {
    std::vector<Area> areas;  ///< all that the data cuts or shows whole, whether a clip plays it or not
    std::vector<TileGrid> tile_grids;
    std::vector<EngineClip> clips;
    std::vector<MissingFrame> missing;
    Diagnostics diagnostics;

    static void fields(auto& self, auto& visit) {
        visit(self.areas, self.tile_grids, self.clips, self.missing, self.diagnostics);
    }
};

/// What a reader keeps of one data file. Builds cache it, so that an unchanged file is not opened again.
struct FileSummary {
    std::string path;
    Bytes summary;
};

/// A row for each engine.
struct Reader {
    std::string_view name;
    /// Whether `summarise` wants the file at that path.
    bool (*is_data)(std::string_view path);
    /// Depends on nothing but its arguments, and runs on any thread. Throws an `Error` that names the line.
    Bytes (*summarise)(std::string_view path, std::string_view text);
    /// Follows the references between the files, which are sorted by path. Builds cache the result too.
    EngineData (*link)(std::span<const FileSummary> files);
};

extern const Reader godot_reader;
extern const Reader unity_reader;

}  // namespace celmill::engine
