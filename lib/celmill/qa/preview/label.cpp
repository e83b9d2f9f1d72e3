#include "celmill/qa/preview/label.h"

#include <array>

#include "celmill/base/text.h"

namespace celmill {
namespace {

constexpr int glyph_width = 5;

/// ASCII from the space. Each digit, in base 32, is a row: seven down to the baseline, and up to two below it.
constexpr auto glyphs = std::to_array<std::string_view>({
    "0",         "4444404", "aaa",       "aavavaa",   "4fke5u4",  "pp248jj", "8kk8lid", "444",     "2488842",
    "8422248",   "0level",  "044v44",    "000006648", "000v",     "0000066", "122488g", "ehjlphe", "4ck444v",
    "eh1248v",   "eh161he", "26aiv22",   "vgu11he",   "egguhhe",  "v122444", "ehhehhe", "ehhf11e", "0066066",
    "006606648", "1248421", "00v0v",     "g84248g",   "eh12404",  "ehnlngf", "4ahhvhh", "uhhuhhu", "ehggghe",
    "uhhhhhu",   "vgguggv", "vgguggg",   "ehgjhhf",   "hhhvhhh",  "e44444e", "31111he", "hikokih", "ggggggv",
    "hrllhhh",   "hppljjh", "ehhhhhe",   "uhhuggg",   "ehhhhle3", "uhhuihh", "ehge1he", "v444444", "hhhhhhe",
    "hhhaa44",   "hhhllrh", "hha4ahh",   "hha4444",   "v1248gv",  "e88888e", "g884221", "e22222e", "4ah",
    "0000000v",  "84",      "00e1fhf",   "gguhhhu",   "00fgggf",  "11fhhhf", "00ehvgf", "78u8888", "00fhhhf1e",
    "gguhhhh",   "40c444e", "20622222s", "ggiksih",   "c444443",  "00ullll", "00uhhhh", "00ehhhe", "00uhhhugg",
    "00fhhhf11", "00mpggg", "00fge1u",   "88u8887",   "00hhhhf",  "00hhaa4", "00hllla", "00ha4ah", "00hhhhf1e",
    "00v248v",   "344o443", "44444444",  "o44344o",   "009li",
});
static_assert(glyphs.size() == '~' - ' ' + 1);

}  // namespace

int label_width(std::string_view text) {
    return count_of(code_points(text)) * glyph_pitch.w;
}

void draw_label(Image& image, Point at, std::string_view text, Rgba colour) {
    for (const char32_t c : code_points(text)) {
        const std::string_view glyph = glyphs[(c >= ' ' && c <= '~' ? c : '?') - ' '];
        for (int y = 0; y < count_of(glyph); ++y) {
            const int row = is_digit(glyph[y]) ? glyph[y] - '0' : glyph[y] - 'a' + 10;
            for (int x = 0; x < glyph_width; ++x) {
                if ((row >> (glyph_width - 1 - x) & 1) != 0) image.fill({at.x + x, at.y + 1 + y, 1, 1}, colour);
            }
        }
        at.x += glyph_pitch.w;
    }
}

}  // namespace celmill
