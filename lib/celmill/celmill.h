// The celmill library: load art, build it, and sample its timelines. Link with celmill::celmill.
// This is the only public header. (The celmill.h that runs on a device is written by a build.)
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#ifdef __GNUC__
#define CELMILL_API __attribute__((visibility("default")))
#else
#define CELMILL_API
#endif

namespace celmill {

/// What to read, and how. No function here prints, exits or throws for bad art or a bad setting.
struct Options {
    std::vector<std::string> art;  ///< folders or files; if empty, the project file names them
    std::string project_file;      ///< if empty, a celmill.json in the current folder counts, as it does for the tool
    std::multimap<std::string, std::string> settings;  ///< flags without their dashes: {"fps", "8"}, {"trim", "true"}
};

struct Message {
    std::string severity;  ///< "note", "warning" or "error"
    std::string rule;
    std::string file;
    std::string text;
    std::string hint;
};

struct Outcome {
    bool succeeded = false;
    std::vector<Message> messages;
};

struct AnimationData {
    std::string name;
    std::vector<int> frames;
    std::vector<int> holds;  ///< the steps that each of `frames` lasts
    int rate_num = 6;        ///< steps a second, as a fraction
    int rate_den = 1;
    std::string mode = "loop";  ///< or "once", or "pingpong"
};

struct SpriteData {
    std::string name;
    int w = 0;
    int h = 0;
    std::vector<std::vector<std::uint8_t>> frames;  ///< each is w * h pixels of straight RGBA, row by row
    std::vector<AnimationData> animations;
};

struct LoadedArt : Outcome {
    std::vector<SpriteData> sprites;  ///< those that could be read, by name
};

CELMILL_API LoadedArt load_art(const Options& options);

/// Does what `celmill build` does.
CELMILL_API Outcome build_art(const Options& options);

/// The frame that a device shows `elapsed_ms` after the animation began. Empty if the animation is not valid.
CELMILL_API std::optional<int> frame_at(const AnimationData& animation, std::uint32_t elapsed_ms);

}  // namespace celmill
