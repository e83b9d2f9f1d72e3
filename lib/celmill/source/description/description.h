#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/source/draft.h"

namespace celmill {

/// One frame, as a text file places it on a page.
struct Region {
    std::string name;
    int page = 0;
    Rect rect;            ///< with the size that it has when upright
    bool turned = false;  ///< stored a quarter turn clockwise
    Size full;            ///< its size before trimming
    Point offset;         ///< its place in that
    std::optional<Delay> delay;
    std::optional<Point> pivot;

    static Region untrimmed(std::string name, Rect rect) {
        return {.name = std::move(name), .rect = rect, .full = rect.size()};
    }
};

/// A sprite that the text file spells out. An empty name stands for the file's own.
struct DescribedSprite {
    std::string name;
    std::vector<Region> frames;
    std::vector<Animation> animations;
    std::vector<Tag> tags;
    std::optional<Point> pivot;
    std::vector<Box> boxes;
    int columns = 0;
    std::optional<Grid> grid;  ///< instead of `frames`: the first page is a sheet
    std::optional<int> count;
};

/// What an atlas, a tileset or a pixel-string file says.
struct Description {
    std::vector<std::string> images;  ///< each page's file as stated; an empty one is unstated
    std::vector<DraftFrame> pages;    ///< instead of `images`, if the pixels are in the text itself
    std::vector<DescribedSprite> sprites;
    std::vector<Region> regions;  ///< to be read as if they were files
    bool is_ours = false;         ///< its sprites' names are whole, not to be put in a folder of the file's name
    bool premultiplied = false;
    std::optional<Rgba> key_color;
};

/// Empty if `text` is none of the formats that celmill reads. Throws an `Error` if it is a faulty one.
std::optional<Description> parse_description(std::string_view text, Diagnostics& diagnostics);

/// Whether a text that starts so is worth reading to its end.
bool may_be_description(std::string_view start);

}  // namespace celmill
