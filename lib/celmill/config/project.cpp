#include "celmill/config/project.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/embedded.h"
#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/config/project_file.h"
#include "celmill/device/layout.h"
#include "celmill/export/templates/template_format.h"
#include "celmill/import/palette_file.h"
#include "celmill/plan/plan_maps.h"

namespace celmill {
namespace {

void apply_all(std::span<const Assignment> assignments, Settings& settings) {
    for (const Assignment& assignment : assignments) apply(assignment, settings);
}

void check_flags(std::span<const Assignment> flags) {
    Diagnostics faults;
    for (const Assignment& flag : flags) {
        Settings scratch;
        if (!attempt(faults, {}, [&] { apply(flag, scratch); }))
            faults.back().message = fmt::format("--{}: {}", flag.setting->name, faults.back().message);
    }
    if (!faults.empty()) throw SettingsError(std::move(faults));
}

std::uint64_t digest_of_settings(std::span<const Assignment> assignments, std::uint64_t sum) {
    for (const auto& [setting, values] : assignments) {
        if (setting->topic == Topic::build || setting->topic == Topic::run || setting->topic == Topic::narrowing)
            continue;
        sum = digest(setting->name, digest_of(values, sum));
    }
    return sum;
}

bool names_the_project_file(const Request& request) {
    return request.art.size() == 1 && request.art[0].filename() == project_file_name && request.project_file.empty();
}

}  // namespace

Path Request::project_file_path() const {
    if (names_the_project_file(*this)) return art[0];
    return !project_file.empty() || ignores_project_file ? project_file : below(folder, project_file_name);
}

Project::Project(Request request) : files_(request.files), inputs_(*request.files), flags_(std::move(request.flags)) {
    check_flags(flags_);
    if (names_the_project_file(request)) request.project_file = std::exchange(request.art, {})[0];
    if (request.project_text) {
        file_ = parse_project_file(request.project_file, *request.project_text);
    } else if (const Path path = request.project_file_path(); !path.empty()) {
        if (inputs_.look_at(path).kind == FileKind::file || !request.project_file.empty())
            file_ = read_project_file(*files_, path);
    }
    choose_art(request);
    std::vector<std::string> patterns;
    for (const SpriteSection& section : file_.sections) {
        patterns.push_back(section.pattern);
        has_named_rects_ = has_named_rects_ || (section.rects && section.rects->are_sprites());
        if (section.new_name.empty()) continue;
        new_names_[section.pattern] = section.new_name;
        old_names_[section.new_name] = section.pattern;
    }
    section_patterns_ = GlobSet(patterns);

    read_palettes();
    apply_all(file_.top, of_top_);
    of_top_.read.defaults = std::exchange(of_top_.read.overrides, {});
    const std::uint64_t of_templates = read_templates();
    const std::uint64_t of_celmill = digest(embedded::version, digest(embedded::source_digest, of_templates));
    shared_digest_ = digest_of_settings(flags_, digest_of_settings(file_.top, of_celmill) + 1);
    for (const auto& [path, colours] : palettes_) {
        for (const Rgba colour : colours) shared_digest_ = digest_of(shared_digest_, colour.bits());
        ++shared_digest_;
    }
    Settings of_run = merge({});
    of_run.names_atlases =
        !of_run.read.atlas_name.empty() || std::ranges::any_of(file_.sections, [](const SpriteSection& section) {
            return has_setting(section.assignments, "atlas-name");
        });
    settings_ = std::make_shared<const Settings>(std::move(of_run));
}

void Project::read_palettes() {
    const auto read_from = [this, palette = find_setting("palette")](std::span<const Assignment> assignments) {
        for (const auto& [setting, values] : assignments) {
            if (setting != palette) continue;
            const Path path = normal_path(values.back());
            if (palettes_.contains(path)) continue;
            inputs_.look_at(path);
            palettes_[path] = read_palette(*files_, path);
        }
    };
    read_from(flags_);
    read_from(file_.top);
    for (const SpriteSection& section : file_.sections) read_from(section.assignments);
}

/// Returns a digest of their text.
std::uint64_t Project::read_templates() {
    Settings stated = of_top_;
    apply_all(flags_, stated);
    std::uint64_t sum = 0;
    std::map<std::string, std::vector<Template>> by_folder;
    for (const Path& path : std::set(stated.template_files.begin(), stated.template_files.end())) {
        inputs_.look_at(path);
        attempt(template_faults_, path.generic_string(), [&] {
            const std::string text = read_text(*files_, path);
            sum = digest(text, sum);
            Template parsed(path.generic_string(), text);
            std::vector<Template>& together = by_folder[parsed.folder()];
            together.push_back(std::move(parsed));
        });
    }
    for (auto& [folder, together] : by_folder)
        templates_.push_back(std::make_shared<const TemplateFormat>(std::move(together)));
    return sum;
}

void Project::choose_art(const Request& request) {
    for (const Path& path : request.art) art_.push_back(normal_path(path));
    if (art_.empty()) art_ = file_.art;
    if (art_.empty()) {
        fail_at(
            file_.path.generic_string(), Rule::bad_usage, "no art is named",
            file_.path.empty()
                ? "name a folder or a file, as in 'celmill build art', or write a celmill.json with 'celmill init art'"
                : R"(add "art": ["art"], or name a folder)");
    }
    if (request.art.empty() || file_.art.empty()) return;

    Settings stated;
    apply_all(file_.top, stated);
    std::vector<Path> roots;
    for (const Path& root : file_.art) roots.push_back(files_->canonical(root));
    bool covers = true;
    for (const Path& path : art_) {
        const Path& asked = part_.emplace_back(files_->canonical(path));
        const bool is_inside = std::ranges::any_of(roots, [&](const Path& root) { return is_within(asked, root); });
        covers = covers && is_inside && files_->exists(path) && !is_within(asked, files_->canonical(stated.out));
    }
    // Sprite names are relative to the project's art folder. For other art, the file counts only if it was named.
    if (covers) {
        // A map that merely lies in the project's folder is read only by its name.
        std::erase_if(art_, [&](const Path& path) {
            return !is_map_file(*files_, path, true) || std::ranges::count(roots, files_->canonical(path)) > 0;
        });
        art_.insert(art_.begin(), file_.art.begin(), file_.art.end());
    }
    if (!covers && request.project_file.empty()) file_ = {};
    if (!covers || std::ranges::is_permutation(part_, roots)) part_.clear();
}

Selection Project::selection_of_flags() const {
    return {has_setting(flags_, "sprite") ? settings_->only_sprites : std::vector<std::string>(), part_, files_};
}

Settings Project::merge(std::span<const int> sections) const {
    Settings settings = of_top_;
    settings.ink_overrides_art = false;
    settings.digest = shared_digest_;
    for (const int index : sections) settings.digest = digest_of(settings.digest, file_.sections[index].digest);
    std::vector<const SpriteSection*> in_order;
    for (const int index : sections) in_order.push_back(&file_.sections[index]);
    apply_sections(in_order, settings);
    for (const Assignment& flag : flags_) {
        if (is_cut_key(flag.setting->name)) settings.read.is_unconfirmed = false;
    }
    apply_all(flags_, settings);
    if (!settings.palette_file.empty()) settings.exports.device.palette = palettes_.at(settings.palette_file);
    if (!templates_.empty() && !settings.is_to_stated) settings.to.clear();
    for (const std::shared_ptr<const TemplateFormat>& each : templates_) settings.to.push_back(&each->format());
    QaOptions& qa = settings.qa;
    const bool for_a_device =
        qa.one_bit || qa.screen || qa.bus || std::ranges::any_of(settings.to, &Format::for_device);
    qa.one_bit = for_a_device && is_one_bit(settings.exports.device.layout);
    settings.read.keeps_blank_cells =
        settings.read.is_font() || layout_info(settings.exports.device.layout).name.starts_with("arduboy");
    return settings;
}

std::string Project::name_after_renaming(const std::string& sprite_name) const {
    const auto renamed = new_names_.find(sprite_name);
    return renamed == new_names_.end() ? sprite_name : renamed->second;
}

std::vector<int> Project::sections_matching(const std::string& sprite_name) const {
    const auto old = old_names_.find(sprite_name);
    const std::string& old_name = old == old_names_.end() ? sprite_name : old->second;
    const std::string new_name = name_after_renaming(old_name);
    std::vector<int> matching = section_patterns_.matching(old_name);
    if (new_name != old_name) append(matching, section_patterns_.matching(new_name));
    const auto rank = [&](int index) {
        const std::string& pattern = file_.sections[index].pattern;
        return std::tuple(pattern == new_name, pattern == old_name, index);
    };
    std::ranges::sort(matching, {}, rank);
    matching.erase(std::unique(matching.begin(), matching.end()), matching.end());

    const std::string sheet_name(folder_of(old_name));
    if (!has_named_rects_ || sheet_name.empty()) return matching;
    std::vector<int> of_sheet = sections_matching(sheet_name);
    const auto names_it = [&](int index) {
        const std::optional<StatedRects>& stated = file_.sections[index].rects;
        return stated && std::ranges::count(stated->rects, without_folder(old_name), &Box::name) > 0;
    };
    if (std::ranges::none_of(of_sheet, names_it)) return matching;
    std::erase_if(matching, [&](int index) { return std::ranges::count(of_sheet, index) > 0; });
    append(of_sheet, std::move(matching));
    return of_sheet;
}

SharedSettings Project::resolve(const std::string& sprite_name) const {
    const std::vector<int> matching = sections_matching(sprite_name);
    if (matching.empty()) return settings_;
    const bool is_exact =
        std::ranges::any_of(matching, [&](int index) { return file_.sections[index].pattern == sprite_name; });
    const std::scoped_lock lock(resolved_->mutex);
    SharedSettings& known = resolved_->settings[{matching, is_exact}];
    if (!known) {
        Settings settings = merge(matching);
        settings.read.has_exact_section = is_exact;
        known = std::make_shared<const Settings>(std::move(settings));
    }
    return known;
}

Settings Project::settings_for(const Sprite& sprite) const {
    Settings settings = *resolve(sprite.name);
    settings.exports = settings.exports_for(sprite);
    return settings;
}

bool GroupingSettings::has_section(const std::string& name) const {
    return project_.resolve(name)->read.has_exact_section;
}

Series GroupingSettings::series(const std::string& name) const {
    return project_.resolve(name)->read.series;
}

bool GroupingSettings::states_cell(const std::string& name) const {
    return project_.resolve(name)->read.overrides.cell.has_value();
}

bool GroupingSettings::states_cut(const std::string& name) const {
    return states_cell(name) || project_.resolve(name)->read.overrides.cut.has_value();
}

void Project::filter_diagnostics(Diagnostics& diagnostics) const {
    std::set<std::tuple<std::string, std::string, std::string>> reported;
    Diagnostics kept;
    for (Diagnostic& diagnostic : diagnostics) {
        if ((diagnostic.sprite.empty() ? settings_ : resolve(diagnostic.sprite))->allows(diagnostic.rule)) continue;
        if (reported.emplace(diagnostic.file, diagnostic.sprite, diagnostic.message).second)
            kept.push_back(std::move(diagnostic));
    }
    diagnostics = std::move(kept);
}

}  // namespace celmill
