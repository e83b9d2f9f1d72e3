#include "celmill/source/description/not_kept.h"

#include <vector>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill::description {

Diagnostic packed_as_polygons() {
    return warning(Rule::partly_read,
                   "its polygons are read as rectangles, so a frame may show parts of its neighbours",
                   "export it again, packed as rectangles");
}

Diagnostic fields_not_kept(const std::set<std::string>& fields) {
    constexpr std::size_t most_named = 6;
    std::vector<std::string> named(fields.begin(), fields.end());
    if (named.size() > most_named) {
        named.resize(most_named);
        named.push_back(fmt::format("and {} more", fields.size() - most_named));
    }
    return note(Rule::partly_read, fmt::format("celmill does not keep its {}", join(named, ", ")));
}

}  // namespace celmill::description
