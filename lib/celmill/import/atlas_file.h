#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/import/art_metadata.h"

namespace celmill {

/// One frame, as a text file places it on a page.
struct Region {
    std::string name;
    int page = 0;
    Rect rect;                 ///< with the size that it has when upright
    bool turned = false;       ///< stored a quarter turn clockwise
    bool upside_down = false;  ///< stored a half turn further
    bool flip_x = false;       ///< to be mirrored within `rect`, once the turns are undone
    bool flip_y = false;
    Size full;     ///< its size before trimming
    Point offset;  ///< its place in that
    std::optional<Delay> delay;
    std::optional<Point> pivot;
    std::vector<Point> triangles;  ///< three corners each, on the page; empty unless it is packed as a polygon
    bool is_whole_page = false;    ///< it is all of its page, whatever size the file states

    static Region untrimmed(std::string name, Rect rect, int page = 0) {
        return {.name = std::move(name), .page = page, .rect = rect, .full = rect.size()};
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
struct AtlasSprite {
    std::string name;
    std::vector<Region> frames;
    ArtMetadata metadata;
    int columns = 0;
    std::optional<Grid> grid;  ///< instead of `frames`: the first page is a sheet
    std::optional<int> count;
};

/// What an atlas, a tileset, a font or a pixel-string file says.
struct AtlasFile {
    std::vector<std::string> images;  ///< each page's file as stated; an empty one is unstated
    std::vector<Frame> pages;         ///< instead of `images`, if the pixels are in the text itself
    std::vector<AtlasSprite> sprites;
    std::vector<Region> regions;            ///< to be read as if they were files
    std::vector<std::string> linked_files;  ///< as stated: others that hold the rest of the same atlas
    bool is_ours = false;                   ///< celmill wrote it: its sprites do not go in a folder of the file's name
    bool is_list = false;                   ///< plain lines, with no mark that says what they are
    bool is_optional = false;               ///< unless named as art, it gives way to a section that cuts its page
    bool is_collection = false;    ///< of pictures that are sprites by their own names, unless this file is named
    bool is_json_tileset = false;  ///< often an export of a .tsx beside it
    bool premultiplied = false;
    std::optional<Rgba> key_color;
    double scale = 1;                   ///< the pixels that stand for one unit of the game
    bool may_have_timing_file = false;  ///< as celmill writes beside a libGDX atlas
};

/// An atlas may name its regions, even those in a linked file. An `AtlasSprite` whose frames are such references is
/// an animation of those regions, or, if it has no name, gives their sprite its boxes.
inline Region reference_to(std::string region_name) {
    return {.name = std::move(region_name), .page = -1};
}

inline bool is_reference(const Region& region) {
    return region.page < 0;
}

inline bool refers_to_regions(const AtlasSprite& sprite) {
    return !sprite.frames.empty() && is_reference(sprite.frames[0]);
}

/// Pads the frames to one size, with their pivots at one point, which it returns. A frame with none has that of
/// `first`.
Point align_by_pivots(std::span<Region> frames, const Region& first);

/// For a frame packed as a polygon, whose rectangle may hold parts of its neighbours. Takes TexturePacker's
/// "verticesUV" (x, y, x, y... on the page) and "triangles" (three indexes each). Both are empty for a plain rectangle.
/// Throws an `Error` if they do not fit each other.
void set_triangles(Region& region, std::span<const double> vertices, std::span<const double> indexes);

/// The region's stored rectangle of `page`, with only the pixels whose centres are in its triangles.
Image inside_triangles(ImageView page, const Region& region);

}  // namespace celmill
