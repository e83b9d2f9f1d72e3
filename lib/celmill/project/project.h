#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "celmill/project/settings.h"

namespace celmill {

inline constexpr std::string_view project_file_name = "celmill.json";

/// The settings for the sprites that a name or a glob matches.
struct SpriteEntry {
    std::string pattern;
    std::vector<Assignment> assignments;
    std::vector<NamedAnimation> animations;
    std::vector<Box> boxes;
};

/// What a celmill.json says. Its paths have been made relative to the current folder.
struct ProjectFile {
    std::string path;  ///< empty if there is no file
    std::uint64_t digest = 0;
    std::vector<std::string> art;
    std::vector<Assignment> top;
    std::vector<SpriteEntry> entries;
};

/// Faulty flags, or a faulty project file. It holds every fault; `diagnostic()` is the first.
class SettingsError : public Error {
public:
    explicit SettingsError(Diagnostics faults) : Error(faults.front()), faults_(std::move(faults)) {}
    const Diagnostics& faults() const { return faults_; }

private:
    Diagnostics faults_;
};

/// What the user asked for.
struct Request {
    std::vector<std::string> art;
    std::string project_file;  ///< if empty, a celmill.json in `folder` counts, for the art that it names
    std::string folder;
    bool ignores_project_file = false;
    std::vector<Assignment> flags;
};

/// The art, and the settings for each of its sprites.
class Project {
public:
    /// Throws a `SettingsError` if a flag or the project file is faulty, and an `Error` if nothing names any art.
    explicit Project(Request request);

    const ProjectFile& file() const { return file_; }
    const std::vector<Assignment>& flags() const { return flags_; }
    const std::vector<std::string>& art() const { return art_; }

    /// The canonical paths that were asked for, if they are only a part of the project file's art.
    const std::vector<std::string>& part() const { return part_; }

    /// For the run as a whole.
    const Settings& settings() const { return settings_; }

    /// The first that speaks wins: a flag, the exact entry, the last glob, the art, the top of the file.
    Settings settings_for(const std::string& sprite_name, bool dark_ink = false) const;
    Settings settings_for(const Sprite& sprite) const { return settings_for(sprite.name, sprite.origin.dark_ink); }

    /// Drops the diagnostics that are allowed, and those that are said twice.
    void sift(Diagnostics& diagnostics) const;

    /// Changes with anything but the art that may change an output or a diagnostic.
    std::uint64_t digest() const;

private:
    void choose_art(const Request& request);
    Settings resolve(std::span<const SpriteEntry* const> entries, bool dark_ink) const;

    ProjectFile file_;
    std::vector<Assignment> flags_;
    std::vector<std::string> art_;
    std::vector<std::string> part_;
    std::map<std::string, std::size_t> exact_entries_;
    std::vector<std::size_t> glob_entries_;
    Settings settings_;
};

}  // namespace celmill
