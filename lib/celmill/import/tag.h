#pragma once

#include <string>

namespace celmill {

/// A run of frames that Aseprite plays, as its files and its JSON both state it.
struct Tag {
    std::string name;
    int first = 0;
    int last = 0;
    bool reversed = false;
    bool pingpong = false;
    int passes = 0;
};

}  // namespace celmill
