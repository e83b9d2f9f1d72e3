#include "celmill/commands/init/proposals.h"

#include <algorithm>
#include <functional>
#include <variant>
#include <vector>

#include "celmill/config/project_file.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

void for_each_plan_and_part(std::span<const SpritePlan> plans, const std::function<void(const SpritePlan&)>& visit) {
    for (const SpritePlan& plan : plans) {
        visit(plan);
        if (const auto* joined = std::get_if<JoinedParts>(&plan.cut)) for_each_plan_and_part(joined->parts, visit);
    }
}

void propose_series(const Project& project, const SpritePlan& plan, bool is_doubtful, Sections& sections) {
    const bool is_series = plan.origin.cell_from == CellFrom::series;
    const std::string& name = is_series ? plan.name : plan.run_name;
    if (name.empty()) return;
    const ReadOptions options = project.resolve(name)->read;
    if (options.has_exact_section || options.series != Series::automatic) return;
    // What the file says of a picture is what keeps it out of a series.
    if (!is_series && (plan.settings->read.has_exact_section || plan.settings->read.series != Series::automatic))
        return;
    state(sections, name, "series", is_series ? "on" : "off");
    if (is_series && is_doubtful) state(sections, name, "unconfirmed", true);
}

void propose_cut(const SpritePlan& plan, bool is_doubtful, Sections& sections) {
    const std::optional<Guess>& guess = plan.origin.guess;
    if (!guess || plan.settings->read.has_exact_section) return;
    if (plan.origin.cell_from == CellFrom::single) {
        state(sections, plan.name, "cell", "whole");
    } else {
        const Grid& grid = guess->candidates[0];
        state(sections, plan.name, "cell", to_text(grid.cell));
        if (grid.margin != 0) state(sections, plan.name, "margin", from_typed(to_text(grid.margin)));
        if (grid.spacing != 0) state(sections, plan.name, "spacing", from_typed(to_text(grid.spacing)));
    }
    if (is_doubtful || guess->offers_islands) state(sections, plan.name, "unconfirmed", true);
}

}  // namespace

void state(Sections& sections, const std::string& pattern, std::string_view key, Json value) {
    Json& section = sections.try_emplace(pattern, Json::object()).first->second;
    if (find_member(section, key) == nullptr) add_member(section, key, std::move(value));
}

SpriteCuts cuts_of(std::span<const SpritePlan> plans) {
    SpriteCuts cuts;
    for_each_plan_and_part(plans, [&](const SpritePlan& plan) {
        std::string& cut = cuts[plan.name];
        cut += std::to_string(plan.cut.index());
        if (const auto* sheet = std::get_if<GridCut>(&plan.cut)) cut += ' ' + to_text(sheet->grid);
        for (const PlannedPicture& picture : plan.pictures) cut += '\n' + picture.file->file().name;
    });
    return cuts;
}

Proposals propose_sections(const Project& project, Workers& workers, Diagnostics& diagnostics) {
    PlannedArt art = plan_art(project, workers);
    std::set<std::string> doubted_sprites;
    std::set<std::string> doubted_files;  // a warning about a part of a joined sprite has the name of the whole
    for (const Diagnostic& diagnostic : art.diagnostics) {
        if (diagnostic.rule != Rule::cell_guess) continue;
        doubted_sprites.insert(diagnostic.sprite);
        doubted_files.insert(diagnostic.file);
    }
    Proposals proposals{.planned = cuts_of(art.sprites)};
    for_each_plan_and_part(art.sprites, [&](const SpritePlan& plan) {
        const bool is_doubted = doubted_sprites.contains(plan.name) || doubted_files.contains(plan.origin.file);
        propose_series(project, plan, is_doubted, proposals.series);
        propose_cut(plan, is_doubted, proposals.cuts);
    });

    const bool has_flag = has_setting(project.flags(), "row-animations");
    const auto name_if_in_rows = [&](const Sprite& sprite, const Settings& settings) {
        const bool is_new = proposals.cuts.contains(sprite.name) || project.sections_matching(sprite.name).empty();
        return is_new && !has_flag && !settings.read.row_animations && rows_look_like_animations(sprite) ? sprite.name
                                                                                                         : "";
    };
    for (const std::string& name : map_sprites(project, art, workers, name_if_in_rows)) {
        if (!name.empty()) state(proposals.cuts, name, "row-animations", true);
    }
    append(diagnostics, std::move(art.diagnostics));
    return proposals;
}

}  // namespace celmill
