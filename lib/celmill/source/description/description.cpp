#include "celmill/source/description/description.h"

#include "celmill/base/json.h"
#include "celmill/source/description/formats.h"

namespace celmill {
namespace {

char first_character(std::string_view text) {
    const std::vector<Line> lines = content_lines(trim(text).substr(0, 1024));
    return lines.empty() ? '\0' : lines[0].text[0];
}

}  // namespace

Point description::read_point(const Json& object) {
    return {integer_at(object, "x", -side, side), integer_at(object, "y", -side, side)};
}

Rect description::read_rect(const Json& object, int lowest_origin) {
    return {integer_at(object, "x", lowest_origin, side), integer_at(object, "y", lowest_origin, side),
            integer_at(object, "w", 0, side), integer_at(object, "h", 0, side)};
}

std::optional<Description> parse_description(std::string_view text, Diagnostics& diagnostics) {
    const char first = first_character(text);
    if (first == '<') return description::read_xml(text, diagnostics);
    if (first != '{' && first != '[' && first != '/') return description::read_rect_list(text);
    const Json root = parse_json(text);
    for (const auto read :
         {description::read_own_atlas, description::read_packer_json, description::read_pixel_strings}) {
        if (std::optional<Description> found = read(root, diagnostics)) return found;
    }
    return std::nullopt;
}

bool may_be_description(std::string_view start) {
    const auto mentions = [&](std::string_view word) { return start.find(word) != std::string_view::npos; };
    switch (first_character(start)) {
        case '<':
            return mentions("<TextureAtlas") || (mentions("<tileset") && !mentions("<map") && !mentions("<template"));
        case '/':
        case '{':
            return mentions("\"frames\"") || mentions("\"pixel_string\"") || mentions("\"pages\"") ||
                   mentions("\"textures\"") || mentions("\"frameTags\"");
        default: return description::starts_as_rect_list(start);
    }
}

}  // namespace celmill
