#include "tool/sprite_listing.h"

#include <utility>

#include "celmill/base/byte_source.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "tool/console.h"

namespace celmill::tool {

void print_sprites(const Project& project, PlannedArt& art, Workers& workers, const Punctuation& punctuation,
                   const std::function<std::string(Sprite&, const Settings&)>& describe) {
    std::string waiting;
    bool is_started = false;
    describe_sprites(project, art, workers, describe, [&](const std::string& text) {
        waiting.append(std::exchange(is_started, true) ? punctuation.between : punctuation.start).append(text);
        // Cut elsewhere, a character could be split, which a Windows console would not put together.
        if (waiting.size() >= piece_bytes) print(std::exchange(waiting, {}));
    });
    print(waiting.append(is_started ? punctuation.end : punctuation.if_none));
}

std::string nested_text(const Json& json) {
    std::string text = to_text(json);
    text.pop_back();
    return replace_all(text, "\n", "\n    ");
}

}  // namespace celmill::tool
