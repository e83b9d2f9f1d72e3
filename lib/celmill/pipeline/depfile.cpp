#include "celmill/pipeline/depfile.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/system.h"
#include "celmill/pipeline/safe_write.h"

namespace celmill {
namespace {

constexpr std::string_view next_word = " \\\n  ";

/// "C:" on Windows, where every reader of depfiles knows that this colon ends no target.
std::size_t drive_size(std::string_view path) {
    return Path(path).is_absolute() && !path.starts_with('/') ? 2 : 0;
}

std::string make_word(std::string_view path) {
    std::string word(path.substr(0, drive_size(path)));
    for (const char c : path.substr(word.size())) {
        if (c == ' ' || c == '#' || c == ':') word += '\\';
        word.append(c == '$' ? 2 : 1, c);
    }
    return word;
}

/// Whether Make and Ninja both take the word for the same path. They have few escapes in common.
bool can_spell(std::string_view path, bool through_cmake) {
    constexpr std::string_view syntax = "\n\r\t\\;|=%*?[<>^`\"'&";
    // Make takes "a(b)" for a member of an archive. CMake writes the rule again, and loses some escapes.
    return path.find_first_of(syntax) == std::string_view::npos && !path.starts_with('~') &&
           std::string_view(") :").find(path.back()) == std::string_view::npos &&
           (!through_cmake || path.find(':', drive_size(path)) == std::string_view::npos);
}

bool can_ask_make_about(std::string_view path) {
    return can_spell(path, false) && path.find_first_of("(),#$:", drive_size(path)) == std::string_view::npos;
}

/// The target depends on every input. A folder's time changes when a file is added or removed, so the folder stands for
/// the inputs that are not there yet.
std::string depfile_text(const DepfileRule& rule, const Inputs& inputs) {
    const FileSystem& files = inputs.files();
    // CMake names its target in full, and may read the rule from another folder.
    const bool through_cmake = rule.target.has_root_path();
    const bool for_make = rule.for_make && !through_cmake;
    const Path base = through_cmake ? files.canonical(".") : ".";
    const std::string target = make_word(rule.target.generic_string());
    // A file that never exists makes the rule run every time.
    const std::string always = target + "-always";

    std::set<std::string> words;
    std::set<std::string> conditions;
    if (rule.runs_again) words.insert(always);
    for (const Input& input : inputs.all()) {
        Path place = normal_path(base / input.path);
        if (input.status.kind == FileKind::missing && for_make && can_ask_make_about(place.generic_string())) {
            conditions.insert(fmt::format("$(if $(wildcard {}),{})", make_word(place.generic_string()), always));
            continue;
        }
        while (input.status.kind == FileKind::missing && place.has_relative_path() && !files.exists(place))
            place = place.has_parent_path() ? place.parent_path() : ".";
        std::string path = place.generic_string();
        if (input.status.kind != FileKind::file && path.ends_with(')') && !through_cmake) path += "/.";
        words.insert(can_spell(path, through_cmake) ? make_word(path) : always);
    }
    for (const Path& output : for_make ? rule.outputs : std::vector<Path>()) {
        if (can_ask_make_about(output.generic_string()))
            conditions.insert(fmt::format("$(if $(wildcard {}),,{})", make_word(output.generic_string()), always));
    }

    std::string text = target + ":";
    for (const std::string& word : words) text.append(next_word).append(word);
    for (const std::string& condition : conditions) text.append(next_word).append(condition);
    text += "\n\n";
    // With a rule of its own, a deleted file starts a build instead of stopping Make.
    for (const std::string& word : words) text += word + ":\n";
    return conditions.empty() || words.contains(always) ? text : text + always + ":\n";
}

/// Whether the text has exactly the form that `depfile_text` gives.
bool is_own_depfile(ByteView text) {
    const std::size_t rule_end = text.find("\n\n");
    std::size_t at = text.find(next_word);
    if (rule_end == ByteView::npos || at == 0 || at > rule_end || text[at - 1] != ':' || text.find('\n') < at)
        return false;
    const std::string always = std::string(text.substr(0, at - 1)) + "-always:\n";
    std::string empty_rules;
    while (at < rule_end) {
        const std::size_t start = at + next_word.size();
        at = std::min(text.find(next_word, start), rule_end);
        const ByteView word = text.substr(start, at - start);
        if (!word.starts_with("$(if ")) empty_rules.append(word).append(":\n");
    }
    const ByteView rest = text.substr(rule_end + 2);
    return rest == empty_rules || rest == empty_rules + always;
}

Diagnostics write_rule(const Project& project, const Inputs& inputs, const DepfileRule& rule) {
    FileSystem& files = project.files();
    const Path& path = project.settings().depfile;
    const std::string text = depfile_text(rule, inputs);
    Diagnostics notes =
        keep_foreign_file(files, path, source_of(text), [&] { return is_own_depfile(files.read(path)); });
    replace_file(files, path, text);
    return notes;
}

}  // namespace

void hide_depfile(const Project& project, Inputs& inputs) {
    const Path& path = project.settings().depfile;
    const Bytes bytes = project.files().is_file(path) ? project.files().read(path) : Bytes();
    if (bytes.empty() || is_own_depfile(bytes)) inputs.ignore(path);
}

DepfileRule begin_depfile(const Project& project, const Inputs& inputs, std::span<const CacheEntry> entries,
                          Diagnostics& diagnostics) {
    const Settings& settings = project.settings();
    if (settings.depfile.empty()) return {};
    const Path manifest = below(settings.out, manifest_name);
    DepfileRule rule{.target = settings.depfile_target.empty() ? manifest : settings.depfile_target,
                     .for_make = is_run_by_make(),
                     .runs_again = true};
    for (const CacheEntry& entry : entries) {
        for (const Output& output : entry.outputs) rule.outputs.push_back(below(settings.out, output.path));
    }
    guard_single_file(inputs, settings.depfile, "the depfile");
    const Path depfile = project.files().canonical(settings.depfile);
    const auto is_depfile = [&](const Path& path) {
        return path.filename() == settings.depfile.filename() && project.files().canonical(path) == depfile;
    };
    if (is_depfile(manifest) || is_depfile(rule.target) || std::ranges::any_of(rule.outputs, is_depfile)) {
        fail_at(settings.depfile.generic_string(), Rule::name_clash,
                "both the depfile and an output would be written there",
                "give --depfile another name, such as sprites.d");
    }
    append(diagnostics, write_rule(project, inputs, rule));
    return rule;
}

void finish_depfile(const Project& project, const Inputs& inputs, DepfileRule rule, Diagnostics& diagnostics) {
    if (project.settings().depfile.empty()) return;
    // Art that was saved during this run is older than the target will be.
    rule.runs_again = inputs.digest_now() != inputs.digest_then();
    append(diagnostics, write_rule(project, inputs, rule));
    FileSystem& files = project.files();
    if (!files.exists(rule.target)) replace_file(files, rule.target, ByteView());
    files.touch(rule.target, nullptr);
}

}  // namespace celmill
