// The celmill library: load art, check it, build it, and sample its timelines. Link with celmill::celmill.
// This is the only public header. (The celmill.h that runs on a device is written by a build.)
// A released struct never changes, so a program that was linked to one release runs with every later one.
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

// Since 1.1.

/// The bytes of files, by their paths: "art/hero.png".
using FileMap = std::map<std::string, std::vector<std::uint8_t>>;

/// Pivots and boxes are in pixels from a frame's top left corner.
struct PivotData {
    int x = 0;
    int y = 0;
};

struct BoxData {
    std::string name;
    int x = 0;
    int y = 0;
    int w = 0;
    int h = 0;
};

/// All that holds for one frame, whether it is the frame's own or the sprite's.
struct GeometryData {
    std::optional<PivotData> pivot;
    std::vector<BoxData> boxes;
};

struct EventData {
    int entry = 0;  ///< an index into the animation's `frames`. The event passes when that entry starts to show
    std::string name;
};

struct SpriteDetails : SpriteData {
    std::string kind;                            ///< "animation", "tiles", "font" or "set": as stated, or else a guess
    std::vector<GeometryData> geometry;          ///< for each of `frames`
    std::vector<std::vector<EventData>> events;  ///< for each of `animations`, in the order of its entries
};

struct DetailedArt : Outcome {
    std::vector<SpriteDetails> sprites;  ///< those that could be read, by name
};

struct Finding : Message {
    std::string sprite;     ///< empty if it is about no one sprite
    std::string animation;  ///< empty if it is about no one animation
    std::optional<int> frame;
};

struct CheckOutcome {
    bool succeeded = false;  ///< no finding is an error; with {"strict", "true"}, none is a warning either
    std::vector<Finding> findings;
};

struct BuiltFiles : Outcome {
    FileMap files;  ///< by their paths within the output folder; empty unless it succeeded
};

/// Like `load_art`, with each sprite's kind, pivots, boxes and events.
/// Given `files`, it reads those in place of the disk: they are all that the current folder holds.
CELMILL_API DetailedArt load_details(const Options& options, const FileMap* files = nullptr);

/// Does what `celmill check` does, on the disk or on `files`. The settings may name a "baseline".
CELMILL_API CheckOutcome check_art(const Options& options, const FileMap* files = nullptr);

/// Does what `celmill build` does in a folder that holds `files`, and never touches the disk.
CELMILL_API BuiltFiles build_in_memory(const Options& options, const FileMap& files);

}  // namespace celmill
