#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/glob.h"
#include "celmill/base/text.h"
#include "celmill/plan/plan_group.h"

namespace celmill {
namespace {

class Composer {
public:
    Composer(const Project& project, Plans& plans) : project_(project), plans_(plans) {}

    void run() {
        for (SpritePlan& plan : std::exchange(plans_.sprites, {})) add_split(std::move(plan));
        for (const SpriteSection& section : project_.file().sections) {
            if (!section.parts.empty()) waiting_.emplace(section.pattern, &section);
        }
        while (!waiting_.empty()) gather(*waiting_.begin()->second);
        std::erase_if(sprites_, [&](const auto& each) { return used_.contains(&each.second); });
        join_folders();

        for (auto& [name, plan] : sprites_) {
            plan.name = project_.name_after_renaming(name);
            if (plan.name != name) plan.folder = folder_of(plan.name);
            plans_.known_names.push_back(name);
            relabel(plan, plan.name, name);
            plans_.sprites.push_back(std::move(plan));
        }
        std::ranges::stable_sort(plans_.sprites, {}, &SpritePlan::name);
        for (Diagnostic& diagnostic : plans_.diagnostics) {
            if (const auto found = final_names_.find(diagnostic.sprite); found != final_names_.end())
                diagnostic.earlier_names.push_back(std::exchange(diagnostic.sprite, found->second));
        }
    }

private:
    using Sprites = std::multimap<std::string, SpritePlan, NaturalOrder>;

    void add(SpritePlan plan) {
        std::string name = plan.name;
        sprites_.emplace(std::move(name), std::move(plan));
    }

    void add_split(SpritePlan sheet) {
        const StatedRects* stated = sheet.settings->read.named_rects();
        auto* cut = std::get_if<RegionCut>(&sheet.cut);
        if (stated == nullptr || cut == nullptr || !cut->sizes_may_differ) return add(std::move(sheet));
        plans_.known_names.push_back(sheet.name);
        const std::vector<Region> regions = std::exchange(cut->regions, {});
        const std::vector<Box>& rects = stated->rects();
        for (std::size_t i = 0; i < rects.size(); ++i) {
            SpritePlan plan = sheet;
            plan.name = name_in(sheet.name, rects[i].name);
            plan.folder = sheet.name;
            plan.settings = project_.resolve(plan.name);
            plan.own_settings().read.overrides.cut.reset();
            // In a series, each picture gives it a frame.
            for (std::size_t each = i; each < regions.size(); each += rects.size())
                std::get<RegionCut>(plan.cut).regions.push_back(regions[each]);
            add(std::move(plan));
        }
    }

    SpritePlan joined(const std::string& name, JoinedParts cut) const {
        SpritePlan whole{.name = name,
                         .folder = std::string(folder_of(name)),
                         .origin = {.file = cut.parts[0].origin.file,
                                    .cell_from = CellFrom::setting,
                                    .scale = cut.parts[0].origin.scale},
                         .settings = project_.resolve(name)};
        std::vector<const Settings*> of_parts;
        for (const SpritePlan& part : cut.parts) of_parts.push_back(part.settings.get());
        adopt_from_parts(whole.own_settings(), of_parts);
        for (SpritePlan& part : cut.parts) leave_to_joined(part.own_settings(), *whole.settings, part.name == name);
        whole.cut = std::move(cut);
        return whole;
    }

    std::vector<Sprites::iterator> sprites_matching(const StatedPart& part) {
        std::vector<Sprites::iterator> found;
        const auto exact = sprites_.equal_range(part.sprite);
        for (auto each = exact.first; each != exact.second; ++each) found.push_back(each);
        if (!found.empty()) return found;
        for (auto each = sprites_.begin(); each != sprites_.end(); ++each) {
            if (project_.name_after_renaming(each->first) == part.sprite) return {each};
            if (part.animation.empty() && glob_matches(part.sprite, each->first)) found.push_back(each);
        }
        return found;
    }

    void gather(const SpriteSection& section) {
        waiting_.erase(section.pattern);
        JoinedParts cut;
        for (const StatedPart& part : section.parts) {
            if (const auto first = waiting_.find(part.sprite); first != waiting_.end()) gather(*first->second);
        }
        for (const StatedPart& part : section.parts) {
            const std::vector<Sprites::iterator> found = sprites_matching(part);
            if (found.empty()) return report_missing(part, section);
            for (const auto sprite : found) {
                if (!has_room_for(sprite->second, section)) return;
                cut.parts.push_back(sprite->second);
                if (!part.animation.empty()) cut.animations.push_back(part.animation);
                used_.insert(&sprite->second);
                plans_.known_names.push_back(sprite->first);
            }
        }
        add(joined(section.pattern, std::move(cut)));
    }

    /// A few lines of "from", each naming the one before twice, would make plans without end.
    bool has_room_for(const SpritePlan& plan, const SpriteSection& section) {
        if (++copies_ > limits::frames) {
            plans_.diagnostics.push_back({.rule = Rule::limit,
                                          .file = project_.file().path.generic_string(),
                                          .message = fmt::format("{}, passes the limit of {} parts in all",
                                                                 section.parts[0].place, limits::frames),
                                          .hint = "make fewer sprites of others"});
            waiting_.clear();
            return false;
        }
        const auto* cut = std::get_if<JoinedParts>(&plan.cut);
        return cut == nullptr ||
               std::ranges::all_of(cut->parts, [&](const SpritePlan& part) { return has_room_for(part, section); });
    }

    void report_missing(const StatedPart& part, const SpriteSection& section) {
        plans_.known_names.push_back(section.pattern);
        // It may well be one that could not be read.
        if (has_failure(plans_.diagnostics)) return;
        std::vector<std::string> names;
        for (const auto& each : sprites_) names.push_back(each.first);
        plans_.diagnostics.push_back(
            {.rule = Rule::no_match,
             .file = project_.file().path.generic_string(),
             .sprite = section.pattern,
             .message = fmt::format("{}, names '{}', which is no sprite of the art", part.place, part.sprite),
             .hint = suggestion(part.sprite, names)});
    }

    bool joins_its_folder(const SpritePlan& plan) const {
        if (std::holds_alternative<MapCut>(plan.cut)) return false;
        if (plan.settings->read.join == Join::folder) return true;
        const SharedSettings of_folder = project_.resolve(std::string(folder_of(plan.name)));
        return of_folder->read.has_exact_section && of_folder->read.join == Join::folder &&
               project_.settings().read.join == Join::none;
    }

    void join_folders() {
        // The art folder's own sprites are joined only if it is itself such a folder.
        const bool has_subfolders =
            std::ranges::any_of(sprites_, [](const auto& each) { return !folder_of(each.first).empty(); });
        const std::string top_name = normal_name(top_folder().filename().string());
        std::map<std::string, JoinedParts> folders;
        for (auto each = sprites_.begin(); each != sprites_.end();) {
            const std::string_view folder = folder_of(each->first);
            const bool is_gathered = std::holds_alternative<JoinedParts>(each->second.cut);
            if (is_gathered || (folder.empty() && has_subfolders) || !joins_its_folder(each->second)) {
                ++each;
                continue;
            }
            JoinedParts& cut = folders[folder.empty() ? top_name : std::string(folder)];
            const std::string name = project_.name_after_renaming(each->first);
            cut.animations.emplace_back(without_folder(name));
            plans_.known_names.push_back(each->first);
            plans_.known_names.push_back(name);
            cut.parts.push_back(std::move(each->second));
            each = sprites_.erase(each);
        }
        for (auto& [name, cut] : folders) add(joined(name.empty() ? "sprite" : name, std::move(cut)));
    }

    Path top_folder() const {
        const Path root = project_.files().canonical(project_.art()[0]);
        return project_.files().is_file(root) ? root.parent_path() : root;
    }

    void relabel(const SpritePlan& plan, const std::string& final_name, const std::string& own_name) {
        final_names_.emplace(own_name, final_name);
        if (const auto* cut = std::get_if<JoinedParts>(&plan.cut)) {
            for (const SpritePlan& part : cut->parts) relabel(part, final_name, part.name);
        }
    }

    const Project& project_;
    Plans& plans_;
    Sprites sprites_;
    std::map<std::string, const SpriteSection*> waiting_;
    std::set<const SpritePlan*> used_;
    int copies_ = 0;
    std::map<std::string, std::string> final_names_;
};

}  // namespace

void compose(const Project& project, Plans& plans) {
    if (project.composes()) Composer(project, plans).run();
}

}  // namespace celmill
