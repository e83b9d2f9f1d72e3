#pragma once

#include "celmill/base/glob.h"
#include "celmill/config/project.h"
#include "celmill/plan/plan.h"

namespace celmill {

/// The settings that make other sprites of those that the files give. In order: named "rects" split a sheet, "from"
/// and `--join` gather sprites, and "rename" names any of them.
class Composition {
public:
    /// Borrows `project`.
    explicit Composition(const Project& project);

    /// Whether the project has any such setting.
    bool is_used() const { return is_used_; }

    /// Whether the sprite that the files call `name` may go into one of another name.
    bool involves(const std::string& name) const;

    /// Its own settings. If they state no cut and it is a part of another sprite, it has that sprite's cut.
    ReadOptions options_for(const std::string& name) const;

    /// Turns the plans into those of the final sprites, sorted by name, and relabels the diagnostics.
    void apply(Plans& plans) const;

private:
    const Project& project_;
    std::vector<const SpriteSection*> owners_;  ///< the section of each of `part_patterns_`
    GlobSet part_patterns_;
    bool is_used_ = false;
};

}  // namespace celmill
