#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/limits.h"
#include "celmill/import/art_metadata.h"
#include "celmill/plan/list_files.h"

namespace celmill {

/// One frame, as a text file places it on a page.
struct Region {
    std::string name;
    int page = 0;
    Rect rect;            ///< with the size that it has when upright
    bool turned = false;  ///< stored a quarter turn clockwise
    bool flip_x = false;  ///< to be mirrored within `rect`, once the turn is undone. Both flips make a half turn
    bool flip_y = false;
    Size full;     ///< its size before trimming
    Point offset;  ///< its place in that
    std::optional<Delay> delay;
    std::optional<Point> pivot;
    std::vector<Point> triangles;  ///< three corners each, on the page; empty unless it is packed as a polygon

    static Region untrimmed(std::string name, Rect rect) {
        return {.name = std::move(name), .rect = rect, .full = rect.size()};
    }

    Rect stored_rect() const { return turned ? Rect{rect.x, rect.y, rect.h, rect.w} : rect; }

    /// What holds both `full` and the pixels that were kept.
    Size unpacked_size() const { return enclosing(full, Size{offset.x + rect.w, offset.y + rect.h}); }

    /// Some packers state a full size that is a pixel too small for what they kept, and then it counts.
    Size frame_size() const {
        const Size whole = unpacked_size();
        const bool is_cropped =
            whole != rect.size() && full.area() > 0 && whole.w - full.w <= 1 && whole.h - full.h <= 1;
        return is_cropped ? full : whole;
    }
};

/// A sprite that the text file spells out. An empty name stands for the file's own.
struct DescribedSprite {
    std::string name;
    std::vector<Region> frames;
    ArtMetadata metadata;
    int columns = 0;
    std::optional<Grid> grid;  ///< instead of `frames`: the first page is a sheet
    std::optional<int> count;
};

/// What an atlas, a tileset or a pixel-string file says.
struct Description {
    std::vector<std::string> images;  ///< each page's file as stated; an empty one is unstated
    std::vector<Frame> pages;         ///< instead of `images`, if the pixels are in the text itself
    std::vector<DescribedSprite> sprites;
    std::vector<Region> regions;            ///< to be read as if they were files
    std::vector<std::string> linked_files;  ///< as stated: others that hold the rest of the same atlas
    bool is_ours = false;          ///< its sprites' names are whole, not to be put in a folder of the file's name
    bool is_list = false;          ///< plain lines, with no mark that says what they are
    bool is_optional = false;      ///< 1.0 did not read its kind, so it gives way to a section that cuts its page
    bool is_collection = false;    ///< of pictures that are sprites by their own names, unless this file is named
    bool is_json_tileset = false;  ///< often an export of a .tsx beside it
    bool premultiplied = false;
    std::optional<Rgba> key_color;
    double scale = 1;                    ///< the pixels that stand for one unit of the game
    bool may_have_timing_file = false;   ///< as celmill writes beside a libGDX atlas
    std::optional<ArtFile> timing_file;  ///< if one was read
};

namespace description {

inline constexpr int side = limits::image_side;

/// The nearest whole number of pixels, within the limit on sides.
inline int to_pixels(double value) {
    return static_cast<int>(std::lround(std::clamp<double>(value, -side, side)));
}

/// A scale that is absent, zero or far out of range counts as 1.
inline double usable_scale(double stated) {
    return stated >= 1.0 / 64 && stated <= 64 ? stated : 1;
}

}  // namespace description

}  // namespace celmill
