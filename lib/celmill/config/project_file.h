#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/base/json_fwd.h"
#include "celmill/config/settings.h"

namespace celmill {

inline constexpr std::string_view project_file_name = "celmill.json";
inline constexpr int project_file_version = 1;

/// What a section, or a set of animations, says of one animation.
struct AnimationEdit {
    NamedAnimation stated;
    std::vector<std::string> null_keys;  ///< what it takes back
    bool is_null = false;                ///< it takes the whole animation back, or removes the art's own
};

/// One of the sprites that `"from"` makes another of.
struct StatedPart {
    std::string animation;  ///< empty if the parts are frames in order
    std::string sprite;     ///< a name; or a glob, for frames in order
    std::string place;      ///< in the project file, for messages
};

/// A member of "sprites" in the project file: the settings for the sprites that a name or a glob matches.
struct SpriteSection {
    std::string pattern;
    std::vector<Assignment> assignments;
    std::vector<std::string> null_keys;              ///< what it takes back from the sections that apply before it
    std::optional<std::vector<AnimationEdit>> used;  ///< the animations of the sets that "use" names
    std::vector<AnimationEdit> animations;
    std::vector<Box> boxes;
    std::vector<std::string> null_boxes;
    std::optional<StatedRects> rects;
    std::optional<bool> is_unconfirmed;
    std::vector<StatedPart> parts;
    std::string new_name;
    std::uint64_t digest = 0;  ///< of what it says, however that is laid out
};

/// What a celmill.json says. Its paths have been made relative to the current folder.
struct ProjectFile {
    Path path;  ///< empty if there is no file
    std::vector<Path> art;
    std::vector<Assignment> top;
    std::vector<SpriteSection> sections;
};

/// Faulty flags, or a faulty project file. It holds every fault; `diagnostic()` is the first.
class SettingsError : public Error {
public:
    explicit SettingsError(Diagnostics faults) : Error(faults.front()), faults_(std::move(faults)) {}
    const Diagnostics& faults() const { return faults_; }

private:
    Diagnostics faults_;
};

/// These throw a `SettingsError`, whose messages give the key or the line.
ProjectFile parse_project_file(const Path& path, std::string_view text);
ProjectFile read_project_file(const FileSystem& files, const Path& path);

/// A JSON value as it would be typed after a flag. A list of numbers, such as frames, is joined with commas.
std::string as_typed(const Json& json);

/// The reverse: a number if the text is one as JSON writes it, and else a string.
Json from_typed(const std::string& text);

/// One string, or a list of them.
std::vector<std::string> as_list(const Json& json);

/// The JSON Schema of a project file.
Json project_schema();

}  // namespace celmill
