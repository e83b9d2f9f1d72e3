#include "celmill/sprite/font.h"

#include <map>

namespace celmill {

std::vector<GlyphRun> Font::runs() const {
    std::map<char32_t, int> frames;
    for (int frame = 0; frame < count_of(characters); ++frame) frames.try_emplace(characters[frame], frame);
    std::vector<GlyphRun> found;
    for (const auto& [character, frame] : frames) {
        const bool follows = !found.empty() && found.back().first + found.back().count == character &&
                             found.back().frame + found.back().count == frame;
        if (!follows) found.push_back({character, 0, frame});
        ++found.back().count;
    }
    return found;
}

}  // namespace celmill
