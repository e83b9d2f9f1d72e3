#include "celmill/project/project.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "celmill/base/embedded.h"
#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/project/project_file.h"

namespace celmill {
namespace {

void apply_all(std::span<const Assignment> assignments, Settings& settings) {
    for (const Assignment& assignment : assignments) apply(assignment, settings);
}

/// A later entry changes what it states of an animation, and keeps the rest.
void merge_animation(const NamedAnimation& later, std::vector<NamedAnimation>& animations) {
    const auto known = std::ranges::find(animations, later.name, &NamedAnimation::name);
    if (known == animations.end()) return animations.push_back(later);
    const NamedAnimation earlier = std::exchange(*known, later);
    known->fps = first_of(later.fps, earlier.fps);
    known->mode = first_of(later.mode, earlier.mode);
    if (later.row || !later.frames.empty()) return;
    known->frames = earlier.frames;
    known->row = earlier.row;
    if (later.holds.empty()) known->holds = earlier.holds;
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

}  // namespace

Project::Project(Request request) : flags_(std::move(request.flags)) {
    check_flags(flags_);
    if (request.art.size() == 1 && leaf_of(request.art[0]) == project_file_name && request.project_file.empty()) {
        request.project_file = std::exchange(request.art, {})[0];
    }
    const std::string path =
        request.project_file.empty() ? join_path(request.folder, project_file_name) : request.project_file;
    if (!request.project_file.empty() || (!request.ignores_project_file && status_of(path).kind == FileKind::file))
        file_ = read_project_file(path);
    choose_art(request);
    for (std::size_t i = 0; i < file_.entries.size(); ++i) {
        const std::string& pattern = file_.entries[i].pattern;
        exact_entries_[pattern] = i;
        if (pattern.find_first_of("*?[") != std::string::npos) glob_entries_.push_back(i);
    }
    settings_ = resolve({}, false);
}

void Project::choose_art(const Request& request) {
    for (const std::string& path : request.art) art_.push_back(path.empty() ? path : normal_path(path));
    if (art_.empty()) art_ = file_.art;
    if (art_.empty()) {
        fail_at(
            file_.path, Rule::bad_usage, "no art is named",
            file_.path.empty()
                ? "name a folder or a file, as in 'celmill build art', or write a celmill.json with 'celmill init art'"
                : R"(add "art": ["art"], or name a folder)");
    }
    if (request.art.empty() || file_.art.empty()) return;

    Settings stated;
    apply_all(file_.top, stated);
    std::vector<std::string> roots;
    for (const std::string& root : file_.art) roots.push_back(canonical_path(root));
    bool covers = true;
    for (const std::string& path : art_) {
        const std::string& asked = part_.emplace_back(canonical_path(path));
        const bool is_inside =
            std::ranges::any_of(roots, [&](const std::string& root) { return is_within(asked, root); });
        covers = covers && is_inside && status_of(path).kind != FileKind::missing &&
                 !is_within(asked, canonical_path(stated.out));
    }
    // Its own art keeps the names that the file knows it by. For other art, it counts only if asked for.
    if (covers) art_ = file_.art;
    if (!covers && request.project_file.empty()) file_ = {};
    if (!covers || std::ranges::is_permutation(part_, roots)) part_.clear();
}

Settings Project::resolve(std::span<const SpriteEntry* const> entries, bool dark_ink) const {
    Settings settings;
    apply_all(file_.top, settings);
    settings.read.fallback = std::exchange(settings.read.firm, {});
    if (dark_ink) settings.exports.device.ink = Ink::dark;
    for (const SpriteEntry* entry : entries) {
        apply_all(entry->assignments, settings);
        for (const NamedAnimation& animation : entry->animations) merge_animation(animation, settings.read.animations);
        settings.read.boxes.insert(settings.read.boxes.end(), entry->boxes.begin(), entry->boxes.end());
    }
    apply_all(flags_, settings);
    QaOptions& qa = settings.qa;
    const bool for_a_device =
        qa.one_bit || qa.screen || qa.bus || std::ranges::any_of(settings.to, &Format::for_device);
    qa.one_bit = for_a_device && is_one_bit(settings.exports.device.layout);
    return settings;
}

Settings Project::settings_for(const std::string& sprite_name, bool dark_ink) const {
    std::vector<const SpriteEntry*> matching;
    for (const std::size_t index : glob_entries_) {
        const SpriteEntry& entry = file_.entries[index];
        if (entry.pattern != sprite_name && glob_matches(entry.pattern, sprite_name)) matching.push_back(&entry);
    }
    if (const auto exact = exact_entries_.find(sprite_name); exact != exact_entries_.end())
        matching.push_back(&file_.entries[exact->second]);
    return matching.empty() && !dark_ink ? settings_ : resolve(matching, dark_ink);
}

void Project::sift(Diagnostics& diagnostics) const {
    std::set<std::tuple<std::string, std::string, std::string>> said;
    Diagnostics kept;
    for (Diagnostic& diagnostic : diagnostics) {
        const std::vector<Rule> allow =
            diagnostic.sprite.empty() ? settings_.allow : settings_for(diagnostic.sprite).allow;
        if (std::ranges::count(allow, diagnostic.rule) > 0) continue;
        if (said.emplace(diagnostic.file, diagnostic.sprite, diagnostic.message).second)
            kept.push_back(std::move(diagnostic));
    }
    diagnostics = std::move(kept);
}

std::uint64_t Project::digest() const {
    std::uint64_t sum = celmill::digest(embedded::version, celmill::digest(embedded::source_digest, file_.digest));
    for (const Assignment& flag : flags_) {
        if (flag.setting->topic == Topic::build || flag.setting->topic == Topic::run) continue;
        sum = celmill::digest(flag.setting->name, sum + 1);
        for (const std::string& value : flag.values) sum = celmill::digest(value, sum);
    }
    return sum;
}

}  // namespace celmill
