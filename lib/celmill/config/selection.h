#pragma once

#include <algorithm>

#include "celmill/base/glob.h"
#include "celmill/plan/sprite_plan.h"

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

    bool has_sprite(const SpritePlan& plan) const { return has_name(plan.name) && has_a_file_of(plan); }

    bool has_a_file_of(const SpritePlan& plan) const {
        if (const auto* joined = std::get_if<JoinedParts>(&plan.cut))
            return std::ranges::any_of(joined->parts, [&](const SpritePlan& part) { return has_a_file_of(part); });
        const auto has_picture = [&](const PlannedPicture& picture) { return has_file(picture.file->file().path); };
        const auto has_text = [&](const ArtFile& text) { return has_file(text.path); };
        return std::ranges::any_of(plan.pictures, has_picture) || std::ranges::any_of(plan.linked_texts, has_text) ||
               (plan.text && has_text(*plan.text));
    }
};

}  // namespace celmill
