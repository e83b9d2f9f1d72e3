#include "celmill/qa/preview/label.h"

#include <array>

#include "celmill/base/text.h"

namespace celmill {
namespace {

constexpr std::string_view characters = "?0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ -_.,:/()'+";

/// Three pixels by five. Each octal digit is a row.
constexpr auto glyphs = std::to_array<int>({
    061202, 075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716, 025755,
    065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755,
    065555, 025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222,
    071247, 000000, 000700, 000007, 000002, 000024, 002020, 011244, 012221, 042224, 022000, 002720,
});
static_assert(glyphs.size() == characters.size());

constexpr int dot = 2;

}  // namespace

int label_width(std::string_view text) {
    return count_of(code_points(text)) * glyph_pitch.w;
}

void draw_label(Image& image, Point at, std::string_view text, Rgba colour) {
    for (const char32_t c : code_points(text)) {
        const std::size_t index = c > 'z' ? 0 : characters.find(static_cast<char>(c >= 'a' ? c - 'a' + 'A' : c));
        const int glyph = glyphs[index == std::string_view::npos ? 0 : index];
        for (int bit = 0; bit < 15; ++bit) {
            if ((glyph >> (14 - bit) & 1) != 0)
                image.fill({at.x + bit % 3 * dot, at.y + bit / 3 * dot, dot, dot}, colour);
        }
        at.x += glyph_pitch.w;
    }
}

}  // namespace celmill
