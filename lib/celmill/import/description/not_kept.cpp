#include "celmill/import/description/not_kept.h"

#include <vector>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill::description {

Diagnostic fields_not_kept(const std::set<std::string>& fields) {
    constexpr std::size_t most_named = 6;
    const std::vector<std::string> named(fields.begin(), fields.end());
    return note(Rule::partly_read, fmt::format("celmill does not keep its {}", list_first(named, most_named)));
}

}  // namespace celmill::description
