#pragma once

#include <set>
#include <string>
#include <vector>

namespace celmill {

/// The names that a project has, and the keys that its file has used.
struct NamesInUse {
    std::set<std::string> sprites;
    std::set<std::string> patterns;
};

/// A few globs that match `names`, and no other sprite. `folder/*` stands for a folder of many sprites that are all
/// among them, since it also takes in whatever is added later; the rest are listed, as `folder/{a,b}`.
std::vector<std::string> gather_into_globs(const std::set<std::string>& names, const NamesInUse& in_use);

/// The name itself, unless it would match other sprites as a glob.
std::string pattern_for_one(const std::string& name, const NamesInUse& in_use);

}  // namespace celmill
