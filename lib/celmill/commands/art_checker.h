#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/text.h"
#include "celmill/pipeline/art.h"
#include "celmill/qa/export_slips.h"

namespace celmill {

/// Loads a sprite only to compare others with it. The summary has just its name if that fails.
SpriteSummary summarise_plan(SpritePlan plan, Workers& workers);

/// Gives the siblings of the sprite of that name.
using SiblingSource = std::function<std::vector<SpriteSummary>(const std::string& name)>;

/// Runs the rules on each sprite as it is loaded, and then those that compare a sprite with its siblings.
class ArtChecker {
public:
    /// Borrows the project and the workers. Without `runs_rules`, the findings are only those of reading.
    ArtChecker(const Project& project, std::span<const SpritePlan> plans, Workers& workers, bool runs_rules = true);

    /// Runs the rules that need no other sprite. Call it once for each planned sprite, from any thread.
    void check(const Sprite& sprite, const Settings& settings);

    /// Runs the rest, and returns all findings by sprite, with the `diagnostics` of reading and without the allowed
    /// ones. If only some sprites were asked for, it gets the siblings that matter from `siblings`, or else loads them.
    Diagnostics compare(Diagnostics diagnostics, const SiblingSource& siblings = {});

private:
    struct Slot {
        std::shared_ptr<PictureFile> sheet;  ///< until the sprite is checked
        std::optional<SpriteSummary> summary;
        bool is_checked = false;
        std::vector<Animation> animations;
        Place stated_at;
        Diagnostics findings;
    };

    void load_siblings(std::span<const std::string> names);
    Diagnostics find_slips(const SiblingSource& siblings);

    const Project& project_;
    Workers& workers_;
    bool runs_rules_;
    std::map<std::string, Slot, NaturalOrder> slots_;
};

}  // namespace celmill
