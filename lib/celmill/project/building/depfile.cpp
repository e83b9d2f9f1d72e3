#include "celmill/project/building/depfile.h"

#include <set>

#include "celmill/source/list_files.h"

namespace celmill {
namespace {

std::string make_word(std::string_view path) {
    std::string word;
    for (const char c : path) {
        if (c == ' ' || c == '#' || c == ':') word += '\\';
        word.append(c == '$' ? 2 : 1, c);
    }
    return word;
}

}  // namespace

std::string depfile_text(const Path& target_path, const Inputs& run_inputs) {
    // Make or Ninja would take these for syntax, and has no escape that the other knows.
    constexpr std::string_view unspellable = "\n\r\t\\;|=%*?<>^`\"'&";
    const FileSystem& files = run_inputs.files();
    const std::string target = target_path.generic_string();
    std::set<std::string> inputs;
    bool is_complete = true;
    // A build that names its target in full, as CMake does, may read the rule from another folder.
    const Path base = target_path.is_absolute() ? files.canonical(".") : ".";
    for (const Input& input : run_inputs.all()) {
        Path place = normal_path(base / input.path);
        while (input.status.kind == FileKind::missing && place.has_relative_path() && !files.exists(place))
            place = place.has_parent_path() ? place.parent_path() : ".";
        const std::string path = place.generic_string();
        const bool can_spell = path.find_first_of(unspellable) == std::string::npos;
        is_complete = is_complete && can_spell;
        if (can_spell) inputs.insert(path);
    }
    // A file that never exists makes the rule run every time, which is right when an input cannot be listed.
    if (!is_complete) inputs.insert(target + "-always");

    std::string rule = make_word(target) + ":";
    std::string empty_rules;
    for (const std::string& input : inputs) {
        rule += " \\\n  " + make_word(input);
        // With a rule of its own, a deleted file starts a build instead of stopping Make.
        empty_rules += make_word(input) + ":\n";
    }
    return rule + "\n\n" + empty_rules;
}

bool may_hold_depfile(const FileSystem& files, const Path& path) {
    if (!files.is_file(path)) return true;
    const Bytes start = files.read_start(path, 8192);
    return start.empty() || ByteView(start).substr(0, start.find('\n')).find(manifest_name) != ByteView::npos;
}

}  // namespace celmill
