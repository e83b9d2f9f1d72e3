#include "celmill/project/building/depfile.h"

#include <set>

#include "celmill/base/files.h"
#include "celmill/base/path.h"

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

std::string depfile_text(const std::string& target, const Project& project, const Art& art) {
    // Make or Ninja would take these for syntax, and has no escape that the other knows.
    constexpr std::string_view unspellable = "\n\r\t\\;|=%*?<>^`\"'&";
    std::set<std::string> inputs;
    bool is_complete = true;
    // A build that names its target in full, as CMake does, may read the rule from another folder.
    const std::string base = target.starts_with('/') ? canonical_path(".") : "";
    const auto add = [&](const std::string& given) {
        const std::string path = given.empty() ? given : normal_path(join_path(base, given));
        const bool can_spell = path.find_first_of(unspellable) == std::string::npos;
        is_complete = is_complete && can_spell;
        if (can_spell && !path.empty()) inputs.insert(path);
    };
    add(project.file().path);
    for (const ArtFolder& folder : art.folders) {
        if (std::ranges::none_of(folder.files, &ArtFile::requested)) add(folder.path);
        for (const ArtFile& file : folder.files) add(file.path);
    }
    for (const Source& source : art.sources) {
        for (const ArtFile* file : source.files()) add(file->path);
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

}  // namespace celmill
