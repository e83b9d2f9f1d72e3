#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"

/// Words for the values of an enum. An enum takes part by having `choice_names(Enum)` beside it, which lists the
/// words in the order of its values. Parsing, help, the schema and the outputs all read that one list.
namespace celmill {

template <class Enum>
concept Choice = requires { choice_names(Enum{}); };

template <Choice Enum>
std::string_view name_of(Enum value) {
    return choice_names(Enum{})[static_cast<std::size_t>(value)];
}

template <Choice Enum>
std::vector<std::string> names_of() {
    const auto names = choice_names(Enum{});
    return {names.begin(), names.end()};
}

/// The place of `word` in `names`, whatever its case. Throws an `Error` with a suggestion when it has none.
inline std::size_t find_choice(std::string_view word, const std::vector<std::string>& names) {
    const std::string folded = fold_case(word);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == folded) return i;
    }
    fail(Rule::bad_setting, "'" + std::string(word) + "' is not one of the choices", suggestion(word, names));
}

template <Choice Enum>
Enum parse_choice(std::string_view word) {
    return static_cast<Enum>(find_choice(word, names_of<Enum>()));
}

}  // namespace celmill
