#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "celmill/base/glob.h"
#include "celmill/base/inputs.h"
#include "celmill/config/project_file.h"
#include "celmill/config/settings.h"

namespace celmill {

/// The part of a project that a run is asked for. With no globs and no paths, it is all of it.
struct Selection {
    std::vector<std::string> globs;  ///< of sprites' names
    std::vector<Path> paths;         ///< canonical: files and folders within the project's art
    const FileSystem* files = nullptr;

    bool is_all() const { return globs.empty() && paths.empty(); }
    bool names_files() const { return !paths.empty(); }

    bool has_name(std::string_view name) const { return globs.empty() || any_glob_matches(globs, name); }

    bool has_file(const Path& file) const {
        if (paths.empty()) return true;
        const Path place = files->canonical(file);
        return std::ranges::any_of(paths, [&](const Path& path) { return is_within(place, path); });
    }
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

    /// In order of precedence: a flag, the exact section, the last glob, the art, the top of the file.
    /// A part of a joined sprite inherits from that sprite, as `AppliesTo` says. Any thread may call it.
    SharedSettings resolve(const std::string& sprite_name) const;

    /// Whether the project file has a section of this very name.
    bool has_section(const std::string& name) const { return resolve(name)->read.has_exact_section; }

    /// The top of the file, then these sections in order, then the flags.
    Settings resolve_sections(std::span<const int> sections) const;

    /// Whether any setting splits, joins or renames sprites.
    bool composes() const { return composes_; }

    /// Whether the sprite that the files call `sprite_name` may go into one of another name.
    bool may_be_composed(const std::string& sprite_name) const;

    /// What the file's "rename" calls the sprite; else the same name.
    std::string name_after_renaming(const std::string& sprite_name) const;

    /// Indexes into the file's sections, in the order that they apply. A renamed sprite has those of both its names,
    /// and one of a sheet's named "rects" has the sheet's too.
    std::vector<int> sections_matching(const std::string& sprite_name) const;

    /// Without those that are allowed or repeated. An ignored setting is noted once for all sprites. Planning, loading
    /// and the cache keep all their diagnostics: only the end of a command calls this.
    Diagnostics filtered(Diagnostics diagnostics) const;

private:
    /// What a sprite's settings depend on, besides the project.
    struct Match {
        std::vector<int> sections;
        bool is_exact = false;

        auto operator<=>(const Match&) const = default;
    };

    /// By the sprite's own match, and then those of the joined sprites that it is in.
    struct SettingsCache {
        std::mutex mutex;
        std::map<std::vector<Match>, SharedSettings> settings;
    };

    void choose_art(const Request& request);
    void index_sections();
    void read_palettes();
    void read_templates();
    Match match(const std::string& sprite_name) const;
    SharedSettings resolve_matches(const std::vector<Match>& matches) const;
    const SpriteSection* section_made_from(const std::string& sprite_name) const;

    FileSystem* files_;
    Inputs inputs_;
    ProjectFile file_;
    std::vector<Assignment> flags_;
    std::vector<Path> art_;
    std::vector<Path> part_;
    GlobSet section_patterns_;
    GlobSet from_patterns_;
    std::vector<int> from_sections_;  ///< the section of each of `from_patterns_`
    std::unordered_map<std::string, std::string> new_names_;
    std::unordered_map<std::string, std::string> old_names_;
    std::map<Path, std::vector<Rgba>> palettes_;
    std::vector<std::shared_ptr<const TemplateFormat>> templates_;
    Diagnostics template_faults_;
    std::set<std::pair<int, std::string>> named_rects_;  ///< the section and the name of each
    bool composes_ = false;
    Settings of_top_;  ///< before any section or flag; its digest covers all but the sections
    SharedSettings settings_;
    std::shared_ptr<SettingsCache> cache_ = std::make_shared<SettingsCache>();
};

}  // namespace celmill
