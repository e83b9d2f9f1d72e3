#include "celmill/commands/init/gather.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>

#include "celmill/base/glob.h"
#include "celmill/base/text.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

constexpr int least_sprites_for_a_star = 8;
constexpr std::size_t longest_list = 80;  ///< in bytes, so that a section stays on a line

bool has_glob_syntax(std::string_view name) {
    return name.find_first_of("*?[{},") != std::string_view::npos;
}

/// The names in the folder and below it.
auto names_below(const std::set<std::string>& names, const std::string& folder) {
    if (folder.empty()) return std::ranges::subrange(names.begin(), names.end());
    constexpr char after_slash = '/' + 1;
    return std::ranges::subrange(names.lower_bound(folder + '/'), names.lower_bound(folder + after_slash));
}

class Gatherer {
public:
    Gatherer(const std::set<std::string>& names, const NamesInUse& in_use) : names_(names), in_use_(in_use) {}

    std::vector<std::string> run() {
        std::map<std::string, std::vector<std::string>> listed;
        for (const std::string& name : names_) {
            const std::string folder(folder_of(name));
            if (const std::optional<std::string> widest = widest_agreeing(folder)) {
                patterns_.insert(name_in(*widest, "*"));
            } else if (has_glob_syntax(name)) {
                patterns_.insert(pattern_for_one(name, in_use_));
            } else {
                listed[folder].emplace_back(without_folder(name));
            }
        }
        for (const auto& [folder, stems] : listed) add_lists(folder, stems);
        return {patterns_.begin(), patterns_.end()};
    }

private:
    std::optional<std::string> widest_agreeing(const std::string& folder) {
        if (!folder.empty()) {
            if (std::optional<std::string> wider = widest_agreeing(std::string(folder_of(folder)))) return wider;
        }
        const auto [known, is_new] = agrees_.try_emplace(folder);
        if (is_new) {
            const auto sprites = names_below(in_use_.sprites, folder);
            known->second =
                std::ranges::all_of(sprites, [&](const std::string& each) { return names_.contains(each); }) &&
                std::ranges::distance(sprites) >= least_sprites_for_a_star && !has_glob_syntax(folder) &&
                !in_use_.patterns.contains(name_in(folder, "*"));
        }
        return known->second ? std::optional(folder) : std::nullopt;
    }

    void add_lists(const std::string& folder, std::span<const std::string> stems) {
        while (!stems.empty()) {
            std::size_t count = 1;
            for (std::size_t length = stems[0].size(); count < stems.size(); ++count) {
                length += stems[count].size() + 1;
                if (length > longest_list) break;
            }
            const std::string list = name_in(folder, '{' + join(stems.first(count), ",") + '}');
            if (in_use_.patterns.contains(list)) count = 1;
            patterns_.insert(count > 1 ? list : name_in(folder, stems[0]));
            stems = stems.subspan(count);
        }
    }

    const std::set<std::string>& names_;
    const NamesInUse& in_use_;
    std::map<std::string, bool> agrees_;  ///< for each folder that was asked about
    std::set<std::string> patterns_;
};

}  // namespace

std::vector<std::string> gather_into_globs(const std::set<std::string>& names, const NamesInUse& in_use) {
    return Gatherer(names, in_use).run();
}

std::string pattern_for_one(const std::string& name, const NamesInUse& in_use) {
    if (!has_glob_syntax(name)) return name;
    // Only names that start as it does can match it.
    const std::string start = name.substr(0, name.find_first_of("*?[{"));
    bool matches_another = false;
    for (auto other = in_use.sprites.lower_bound(start);
         !matches_another && other != in_use.sprites.end() && other->starts_with(start); ++other)
        matches_another = *other != name && glob_matches(name, *other);
    if (!matches_another) return name;
    std::string pattern;
    // Braces count even inside a set, so only `?` can stand for one.
    for (const char c : name)
        pattern += c == '{' ? "?" : c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string(1, c);
    return pattern;
}

}  // namespace celmill
