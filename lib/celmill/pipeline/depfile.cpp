#include "celmill/pipeline/depfile.h"

#include <set>

#include <fmt/format.h>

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

/// Whether Make and Ninja both take the word for that very path. They have few escapes in common.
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

}  // namespace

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

}  // namespace celmill
