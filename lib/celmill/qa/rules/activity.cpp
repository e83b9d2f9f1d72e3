#include "celmill/qa/rules/activity.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/text.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

constexpr std::string_view steady_words = "idle stand walk run running";
constexpr std::string_view attack_or_hit_words =
    "attack atk slash stab swing punch kick bite shoot throw cast zap hit hurt damage stun";
constexpr std::string_view other_action_words =
    "charge dash dodge roll slide jump hop leap bounce fall land crouch duck knock shake die dies dying dead death "
    "explo destroy break spawn appear disappear vanish teleport grow shrink blink flash flicker";

/// A longer mark may start a word, as in "walking" and "idleleft".
bool is_marked_by(std::string_view word, std::string_view marks) {
    constexpr std::size_t shortest_stem = 4;
    return std::ranges::any_of(words(marks), [&](std::string_view mark) {
        return mark.size() >= shortest_stem ? word.starts_with(mark) : word == mark;
    });
}

bool is_named_with(std::string_view marks, const Sprite& sprite, const Animation& animation) {
    const std::string_view own_name = without_folder(sprite.name);
    return std::ranges::any_of(words_in_name(animation.name == default_animation ? own_name : animation.name),
                               [&](const std::string& word) { return is_marked_by(word, marks); });
}

}  // namespace

Activity activity_of(const Sprite& sprite, const Animation& animation) {
    if (is_named_with(steady_words, sprite, animation)) return Activity::steady;
    return animation.mode == Mode::once || is_attack_or_hit(sprite, animation) ||
                   is_named_with(other_action_words, sprite, animation)
               ? Activity::action
               : Activity::unknown;
}

bool is_attack_or_hit(const Sprite& sprite, const Animation& animation) {
    return is_named_with(attack_or_hit_words, sprite, animation) && !is_named_with(steady_words, sprite, animation);
}

}  // namespace celmill
