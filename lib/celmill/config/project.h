#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "celmill/base/inputs.h"
#include "celmill/config/section.h"
#include "celmill/config/selection.h"
#include "celmill/config/settings.h"

namespace celmill {

inline constexpr std::string_view project_file_name = "celmill.json";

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

/// What the user asked for.
struct Request {
    std::vector<Path> art;
    Path project_file;  ///< if empty, a celmill.json in `folder` counts, for the art that it names
    std::optional<std::string> project_text;  ///< stands in for the content of `project_file`
    Path folder;
    bool ignores_project_file = false;
    std::vector<Assignment> flags;
    FileSystem* files = &disk();

    /// Where the project file is looked for; empty if nowhere.
    Path project_file_path() const;
};

class Project;

/// What grouping files into sprites may know of the settings, before any sprite has its name. It borrows the project.
class GroupingSettings {
public:
    explicit GroupingSettings(const Project& project) : project_(project) {}

    /// Whether the project file has a section of this very name.
    bool has_section(const std::string& name) const;
    Series series(const std::string& name) const;
    /// Whether a section or a flag gives the size of a cell, or any way to cut.
    bool states_cell(const std::string& name) const;
    bool states_cut(const std::string& name) const;

private:
    const Project& project_;
};

/// The art, and the settings for each of its sprites.
class Project {
public:
    /// Throws a `SettingsError` if a flag or the project file is faulty, and an `Error` if nothing names any art.
    explicit Project(Request request);

    const ProjectFile& file() const { return file_; }
    const std::vector<Assignment>& flags() const { return flags_; }
    const std::vector<Path>& art() const { return art_; }
    FileSystem& files() const { return *files_; }

    /// What has been read so far: the project file, or the place where one would count.
    const Inputs& inputs() const { return inputs_; }

    /// The part of the project file's art that was named, and the sprites that `--sprite` or its key picks.
    Selection selection() const { return {settings_->only_sprites, part_, files_}; }

    /// The same without that key, which is for looking at art and must not shrink a build.
    Selection selection_of_flags() const;

    /// What is wrong with the templates. These are not thrown: only a build fails for them, and `--watch` must go on.
    const Diagnostics& template_faults() const { return template_faults_; }

    /// For the run as a whole.
    const Settings& settings() const { return *settings_; }

    GroupingSettings grouping() const { return GroupingSettings(*this); }

    /// In order of precedence: a flag, the exact section, the last glob, the art, the top of the file.
    /// Any thread may call it.
    SharedSettings resolve(const std::string& sprite_name) const;
    Settings settings_for(const std::string& sprite_name) const { return *resolve(sprite_name); }
    Settings settings_for(const Sprite& sprite) const;

    /// What the file's "rename" calls the sprite; else the same name.
    std::string name_after_renaming(const std::string& sprite_name) const;

    /// Indexes into the file's sections, in the order that they apply. A renamed sprite has those of both its names,
    /// and one of a sheet's named "rects" has the sheet's too.
    std::vector<int> sections_matching(const std::string& sprite_name) const;

    std::uint64_t digest_for(const std::string& sprite_name) const { return resolve(sprite_name)->digest; }

    /// Drops the diagnostics that are allowed, and repeated ones.
    void filter_diagnostics(Diagnostics& diagnostics) const;

private:
    void choose_art(const Request& request);
    void read_palettes();
    std::uint64_t read_templates();
    Settings merge(std::span<const int> sections) const;

    /// By the sections that match, and whether one of them is exact.
    struct Resolved {
        std::mutex mutex;
        std::map<std::pair<std::vector<int>, bool>, SharedSettings> settings;
    };

    FileSystem* files_;
    Inputs inputs_;
    ProjectFile file_;
    std::vector<Assignment> flags_;
    std::vector<Path> art_;
    std::vector<Path> part_;
    GlobSet section_patterns_;
    std::unordered_map<std::string, std::string> new_names_;
    std::unordered_map<std::string, std::string> old_names_;
    std::map<Path, std::vector<Rgba>> palettes_;
    std::vector<std::shared_ptr<const TemplateFormat>> templates_;
    Diagnostics template_faults_;
    bool has_named_rects_ = false;
    Settings of_top_;  ///< before any section or flag
    SharedSettings settings_;
    std::shared_ptr<Resolved> resolved_ = std::make_shared<Resolved>();
    std::uint64_t shared_digest_ = 0;
};

}  // namespace celmill
