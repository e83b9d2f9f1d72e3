#include "celmill/config/project.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/embedded.h"
#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/export/templates/template.h"
#include "celmill/import/importers.h"
#include "celmill/import/tiled/map.h"

namespace celmill {
namespace {

void take_back(std::string_view key, NamedAnimation& animation) {
    if (key == "frames") animation.frames.clear();
    if (key == "row") animation.row.reset();
    if (key == "column") animation.column.reset();
    if (key == "holds") animation.holds.clear();
    if (key == "fps") animation.fps.reset();
    if (key == "ms") animation.delays.clear();
    if (key == "mode") animation.mode.reset();
    if (key == "flip") animation.flip.reset();
    if (key == "events") animation.events.reset();
    if (key == "allow") animation.allow.clear();
}

/// The place of each name in `ReadOptions::animations`.
using AnimationPlaces = std::map<std::string_view, std::size_t>;

/// A later section changes what it states of an animation, and keeps the rest. One that it takes back loses its name.
void edit_animation(const AnimationEdit& edit, ReadOptions& options, AnimationPlaces& places) {
    const NamedAnimation& later = edit.stated;
    const auto [place, is_new] = places.try_emplace(later.name, options.animations.size());
    if (edit.is_null) {
        if (!is_new) options.animations[place->second].name.clear();
        places.erase(place);
        options.removed_animations.insert(later.name);
        return;
    }
    options.removed_animations.erase(later.name);
    if (is_new) return options.animations.push_back(later);
    NamedAnimation* const known = &options.animations[place->second];
    NamedAnimation earlier = std::exchange(*known, later);
    for (const std::string& key : edit.null_keys) take_back(key, earlier);
    known->mode = first_of(later.mode, earlier.mode);
    known->flip = first_of(later.flip, earlier.flip);
    append(known->allow, std::move(earlier.allow));
    // Holds, events and lists of ms belong to the earlier frames, so new frames drop them.
    if (later.states_frames() && earlier.delays.size() > 1) earlier.delays.clear();
    if (!later.fps && later.delays.empty()) {
        known->fps = earlier.fps;
        known->delays = earlier.delays;
    }
    if (later.states_frames()) return;
    known->frames = earlier.frames;
    known->row = earlier.row;
    known->column = earlier.column;
    known->events = first_of(later.events, earlier.events);
    if (later.holds.empty() && later.delays.size() < 2) known->holds = earlier.holds;
}

/// Applies what a section says, but for what `later` sections take back with null or replace.
void apply_section(std::span<const SpriteSection> sections, int index, std::span<const int> later, Settings& settings,
                   AnimationPlaces& places) {
    const SpriteSection& section = sections[index];
    const Provenance from{Level::section, index};
    const auto counts = [&](std::string_view key) {
        return std::ranges::none_of(later,
                                    [&](int each) { return std::ranges::count(sections[each].null_keys, key) > 0; });
    };
    ReadOptions& read = settings.read;
    for (const Assignment& assignment : section.assignments) {
        if (counts(assignment.setting->name)) apply(assignment, settings, from);
    }
    if (section.rects && counts("rects")) {
        set_cut(settings, *section.rects);
        record_provenance("rects", from, settings);
    }
    if (section.is_unconfirmed && counts("unconfirmed")) read.is_unconfirmed = *section.is_unconfirmed;

    const auto uses_sets = [&](int each) { return sections[each].used.has_value(); };
    if (section.used && counts("use") && std::ranges::none_of(later, uses_sets)) {
        for (const AnimationEdit& edit : *section.used) edit_animation(edit, read, places);
    }
    if (counts("animations")) {
        for (const AnimationEdit& edit : section.animations) edit_animation(edit, read, places);
    }
    if (!counts("boxes")) return;
    for (const std::string& name : section.null_boxes) {
        std::erase_if(read.boxes, [&](const Box& box) { return box.name == name; });
        read.removed_boxes.push_back(name);
    }
    append(read.boxes, section.boxes);
}

void apply_all(std::span<const Assignment> assignments, Level level, Settings& settings) {
    for (const Assignment& assignment : assignments) apply(assignment, settings, {level});
}

void check_flags(std::span<const Assignment> flags) {
    Diagnostics faults;
    const Setting* cut = nullptr;
    for (const Assignment& flag : flags) {
        Settings scratch;
        if (!attempt(faults, {}, [&] { apply(flag, scratch); }))
            faults.back().message = fmt::format("--{}: {}", flag.setting->name, faults.back().message);
        if (flag.setting->cut != CutRole::key) continue;
        if (cut != nullptr && cut != flag.setting) {
            faults.push_back(
                {.rule = Rule::bad_usage,
                 .message = fmt::format("--{} and --{} both say how a sheet is cut", cut->name, flag.setting->name),
                 .hint = "keep one"});
        }
        cut = flag.setting;
    }
    if (!faults.empty()) throw SettingsError(std::move(faults));
}

std::uint64_t digest_of_assignments(std::span<const Assignment> assignments, std::uint64_t sum) {
    for (const auto& [setting, values] : assignments) {
        if (setting->in_cache_key) sum = digest(setting->name, digest_of(values, sum));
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
    index_sections();

    // A project file lists what a build depends on.
    if (!file_.path.empty()) of_top_.engine = EngineUse::off;
    apply_all(file_.top, Level::top, of_top_);
    of_top_.read.defaults = std::exchange(of_top_.read.overrides, {});
    const std::uint64_t of_celmill = digest(embedded::version, digest(embedded::source_digest));
    of_top_.digest = digest_of_assignments(flags_, digest_of_assignments(file_.top, of_celmill) + 1);
    read_palettes();
    read_templates();

    Settings of_run = resolve_sections({});
    const auto is_stated_anywhere = [&](std::string_view key) {
        const auto states_it = [&](const SpriteSection& section) { return has_setting(section.assignments, key); };
        return asks_for(of_run, *find_setting(key)) || std::ranges::any_of(file_.sections, states_it);
    };
    of_run.names_atlases = is_stated_anywhere("atlas-name");
    composes_ = !named_rects_.empty() || !from_sections_.empty() || !new_names_.empty() || is_stated_anywhere("join");
    settings_ = std::make_shared<const Settings>(std::move(of_run));
}

void Project::index_sections() {
    std::vector<std::string> patterns;
    std::vector<std::string> from_patterns;
    for (const SpriteSection& section : file_.sections) {
        for (const StatedPart& part : section.parts) {
            from_patterns.push_back(part.sprite);
            from_sections_.push_back(count_of(patterns));
        }
        if (section.rects && section.rects->are_sprites()) {
            for (const Box& box : section.rects->rects()) named_rects_.emplace(count_of(patterns), box.name);
        }
        patterns.push_back(section.pattern);
        if (section.new_name.empty()) continue;
        new_names_[section.pattern] = section.new_name;
        old_names_[section.new_name] = section.pattern;
    }
    section_patterns_ = GlobSet(patterns);
    from_patterns_ = GlobSet(from_patterns);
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
    for (const auto& [path, colours] : palettes_) {
        for (const Rgba colour : colours) of_top_.digest = digest_of(of_top_.digest, colour.bits());
        ++of_top_.digest;
    }
}

void Project::read_templates() {
    Settings stated = of_top_;
    apply_all(flags_, Level::flag, stated);
    std::map<std::string, std::vector<Template>> by_folder;
    for (const Path& path : std::set(stated.template_files.begin(), stated.template_files.end())) {
        inputs_.look_at(path);
        attempt(template_faults_, path.generic_string(), [&] {
            const std::string text = read_text(*files_, path);
            of_top_.digest = digest(text, of_top_.digest);
            Template parsed(path.generic_string(), text);
            std::vector<Template>& together = by_folder[parsed.folder()];
            together.push_back(std::move(parsed));
        });
    }
    for (auto& [folder, together] : by_folder)
        templates_.push_back(std::make_shared<const TemplateFormat>(std::move(together)));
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
    apply_all(file_.top, Level::top, stated);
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
            return !tmx::is_map_file(*files_, path, true) || std::ranges::count(roots, files_->canonical(path)) > 0;
        });
        art_.insert(art_.begin(), file_.art.begin(), file_.art.end());
    }
    if (!covers && request.project_file.empty()) file_ = {};
    if (!covers || std::ranges::is_permutation(part_, roots)) part_.clear();
}

Selection Project::selection_of_flags() const {
    return {has_setting(flags_, "sprite") ? settings_->only_sprites : std::vector<std::string>(), part_, files_};
}

Settings Project::resolve_sections(std::span<const int> sections) const {
    Settings settings = of_top_;
    AnimationPlaces places;
    for (std::size_t i = 0; i < sections.size(); ++i) {
        apply_section(file_.sections, sections[i], sections.subspan(i + 1), settings, places);
        settings.digest = digest_of(settings.digest, file_.sections[sections[i]].digest);
    }
    std::erase_if(settings.read.animations, [](const NamedAnimation& each) { return each.name.empty(); });
    apply_all(flags_, Level::flag, settings);
    if (!settings.palette_file.empty()) settings.exports.device.palette = palettes_.at(settings.palette_file);
    if (!templates_.empty() && !settings.stated.contains("to")) settings.to.clear();
    for (const std::shared_ptr<const TemplateFormat>& each : templates_) settings.to.push_back(&each->format());
    derive_settings(settings);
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
    if (named_rects_.empty() || sheet_name.empty()) return matching;
    std::vector<int> of_sheet = sections_matching(sheet_name);
    const auto names_it = [&](int index) {
        return named_rects_.contains({index, std::string(without_folder(old_name))});
    };
    if (std::ranges::none_of(of_sheet, names_it)) return matching;
    std::erase_if(matching, [&](int index) { return std::ranges::count(of_sheet, index) > 0; });
    append(of_sheet, std::move(matching));
    return of_sheet;
}

Project::Match Project::match(const std::string& sprite_name) const {
    Match found{sections_matching(sprite_name)};
    found.is_exact =
        std::ranges::any_of(found.sections, [&](int index) { return file_.sections[index].pattern == sprite_name; });
    return found;
}

SharedSettings Project::resolve_matches(const std::vector<Match>& matches) const {
    if (matches.size() == 1 && matches[0].sections.empty()) return settings_;
    const std::scoped_lock lock(cache_->mutex);
    SharedSettings& known = cache_->settings[matches];
    if (!known) {
        Settings settings = resolve_sections(matches[0].sections);
        settings.read.has_exact_section = matches[0].is_exact;
        for (const Match& joined : std::span(matches).subspan(1))
            inherit_from_joined(settings, resolve_sections(joined.sections));
        known = std::make_shared<const Settings>(std::move(settings));
    }
    return known;
}

/// The first section whose "from" names the sprite, or null.
const SpriteSection* Project::section_made_from(const std::string& sprite_name) const {
    std::vector<int> found = from_patterns_.matching(sprite_name);
    if (found.empty()) found = from_patterns_.matching(name_after_renaming(sprite_name));
    return found.empty() ? nullptr : &file_.sections[from_sections_[found[0]]];
}

SharedSettings Project::resolve(const std::string& sprite_name) const {
    std::vector<Match> matches{match(sprite_name)};
    if (!composes_) return resolve_matches(matches);
    // A joined sprite may be a part of another, and may have the name of one of its own parts.
    std::set<const SpriteSection*> seen;
    for (const SpriteSection* joined = section_made_from(sprite_name); joined != nullptr && seen.insert(joined).second;
         joined = section_made_from(joined->pattern)) {
        matches.push_back(match(joined->pattern));
    }
    if (seen.empty()) {
        const Match of_folder = match(std::string(folder_of(sprite_name)));
        if (of_folder.is_exact && resolve_matches({of_folder})->read.join == Join::folder) matches.push_back(of_folder);
    }
    return resolve_matches(matches);
}

bool Project::may_be_composed(const std::string& sprite_name) const {
    if (!composes_) return false;
    const SharedSettings own = resolve(sprite_name);
    return new_names_.contains(sprite_name) || section_made_from(sprite_name) != nullptr ||
           own->read.named_rects() != nullptr || own->read.join == Join::folder ||
           resolve(std::string(folder_of(sprite_name)))->read.join == Join::folder;
}

Diagnostics Project::filtered(Diagnostics diagnostics) const {
    std::set<std::tuple<std::string, std::string, std::string>> reported;
    Diagnostics kept;
    for (Diagnostic& diagnostic : diagnostics) {
        const auto allows = [&](const std::string& name) {
            return (name.empty() ? settings_ : resolve(name))->allows(diagnostic.rule);
        };
        if (allows(diagnostic.sprite) || std::ranges::any_of(diagnostic.earlier_names, allows)) continue;
        // Writers note an ignored setting for each sprite in which they ignore it.
        const bool is_new =
            diagnostic.rule == Rule::ignored_setting
                ? reported.emplace("", "", diagnostic.message).second
                : reported.emplace(diagnostic.file + diagnostic.stated_at.file, diagnostic.sprite, diagnostic.message)
                      .second;
        if (is_new) kept.push_back(std::move(diagnostic));
    }
    return kept;
}

}  // namespace celmill
