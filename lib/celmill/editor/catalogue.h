#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/inputs.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/commands/init.h"
#include "celmill/commands/review.h"
#include "celmill/editor/saved_file.h"
#include "celmill/pipeline/art.h"

namespace celmill::editor {

/// A sprite, or art that an error keeps from being one.
struct Item {
    std::string name;
    std::string file;
    std::optional<SpritePlan> plan;
    Diagnostics diagnostics;  ///< of planning

    bool is_doubtful() const;
};

/// All the art, planned under the latest draft. Probes of pictures are cached across drafts.
class Catalogue {
public:
    using Items = std::map<std::string, Item, NaturalOrder>;

    /// Borrows both.
    Catalogue(const SavedFile& file, Workers& workers) : file_(file), workers_(workers), inputs_(file.files()) {}

    /// Lists and plans the art, unless the draft and the art are as they were. The other functions use this draft.
    void use(const std::string& draft);

    /// Checks the inputs, and returns how often they have been found changed.
    int look_for_changes();

    /// The same, but cheap: it checks only if an `InputWatch` reports a possible change.
    int poll_for_changes();

    const Project& project() const { return *project_; }
    const Items& items() const { return items_; }
    const Diagnostics& general_diagnostics() const { return general_; }
    Workers& workers() const { return workers_; }

    const NamesInUse& names_in_use() const { return in_use_; }

    /// The key under "sprites" of the sprite's own section, whether or not that is there yet.
    std::string own_section_key(const std::string& name) const;

    /// The paths in "used" give something to a sprite or a setting. Those in "passed_over" give way to another file
    /// of their name. "listed" has all that lie in the "art" and are not left out.
    Json files_json() const;

    /// Throws an `Error` if there is none of that name.
    const Item& item(const std::string& name) const;

    /// The same item under another draft. It plans no other.
    Item item_under(const std::string& draft, const std::string& name);

    /// The items that match `globs` under another project, or all if there are none.
    Items items_under(const Project& project, std::vector<std::string> globs);

    /// The item's plan, with the picture already decoded if the latest call had the same one.
    SpritePlan plan_to_load(const Item& item);

    /// All of the item's picture, whatever its region, if it has just one. Throws an `Error` if that is unreadable.
    std::optional<Frame> sheet_of(const Item& item);

    /// The sprites that `check` compares that one with. Each is loaded once, until it changes.
    std::vector<SpriteSummary> siblings_of(const std::string& name);

private:
    const SavedFile& file_;
    Workers& workers_;
    ProbeCache probe_cache_;
    std::optional<std::string> draft_;  ///< none once the art has changed
    std::optional<Project> project_;
    Inputs inputs_;
    InputWatch watch_{inputs_};
    std::uint64_t inputs_digest_ = 0;
    int changes_ = 0;
    std::vector<ArtFolder> folders_;
    Items items_;
    NamesInUse in_use_;
    std::map<std::string, std::string> section_keys_;  ///< by the name of the sprite that has the section
    Diagnostics general_;
    std::map<std::string, std::pair<std::uint64_t, SpriteSummary>> summaries_;  ///< each with the digest of its plan
    std::shared_ptr<PictureFile> latest_picture_;
    std::shared_ptr<PictureFile> latest_sheet_;
};

/// Frees what loading the plan has decoded.
void release_pictures(const SpritePlan& plan);

/// A sprite in the terms of its settings: each frame has its cell's number, and a pivot is where the file would put it.
/// So nothing is left out, merged, cropped, turned or mirrored.
struct PlainSprite {
    Sprite sprite;
    std::vector<NamedAnimation> named;  ///< the animations that the file states
    std::vector<std::string> broken;    ///< those of them that do not fit the frames, and are left out

    const Animation* animation(const std::string& name) const;
    Flip flip_of(const std::string& animation) const;
};

/// None if the item has no plan, or its frames cannot be loaded.
std::optional<PlainSprite> load_plain(Catalogue& catalogue, const Item& item);

}  // namespace celmill::editor
