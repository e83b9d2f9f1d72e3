#include "celmill/detect/name_hint.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "celmill/base/text.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

struct HintWords {
    NameHint hint{};
    std::string_view of_file;
    std::string_view of_folder;
};

/// In order of precedence. "run" and "idle" are not here, since they name single frames as often as sheets.
constexpr std::array hint_words{
    HintWords{NameHint::extruded, "extruded", ""},
    HintWords{NameHint::sheet, "sheet strip tiles tileset tilemap sprites frames anim animation animated icons buttons",
              "tilesets spritesheets sheets"},
    HintWords{NameHint::one_frame, "background backdrop bg wallpaper parallax logo title banner",
              "backgrounds backdrops parallax"},
};

/// Names often have no break between their words, so a word of `name` need only end in one of `marks`.
bool has_word_ending_in(std::string_view name, std::string_view marks) {
    const std::string folded = fold_case(name);
    const std::vector<std::string_view> endings = words(marks);
    return std::ranges::any_of(words(folded, " _-.#@()0123456789"), [&](std::string_view word) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
    });
}

}  // namespace

NameHint hint_in_name(std::string_view stem, std::string_view folder) {
    for (const HintWords& row : hint_words) {
        if (has_word_ending_in(stem, row.of_file)) return row.hint;
    }
    for (const HintWords& row : hint_words) {
        if (has_word_ending_in(without_folder(folder), row.of_folder)) return row.hint;
    }
    return NameHint::none;
}

}  // namespace celmill
