// Reads lines of "name x y w h", "name = x y w h" and "name x y w h count", where the frames run to the right.

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/text_formats.h"

namespace celmill::readers {
namespace {

struct Row {
    std::string name;
    std::vector<std::int64_t> numbers;
};

std::optional<Row> read_row(std::string_view line) {
    constexpr std::string_view separators = " \t,;\"";
    // Without an "=", the name is the words before the first number.
    std::size_t name_end = line.find('=');
    if (name_end == std::string_view::npos) {
        const std::vector<std::string_view> fields = words(line, separators);
        const auto first_number =
            std::ranges::find_if(fields, [](std::string_view field) { return parse_integer(field).has_value(); });
        if (first_number == fields.end()) return std::nullopt;
        name_end = first_number->data() - line.data();
    }
    Row row{.name = std::string(trim(line.substr(0, name_end), separators))};
    for (const std::string_view field : words(line.substr(name_end), " \t,;\"=")) {
        const std::optional<std::int64_t> value = parse_integer(field);
        if (!value || *value < 0) return std::nullopt;
        row.numbers.push_back(*value);
    }
    if (row.name.empty() || row.numbers.size() < 4 || row.numbers.size() > 5) return std::nullopt;
    return row;
}

bool is_column_names(const Line& line) {
    const std::string folded = fold_case(line.text);
    const std::vector<std::string_view> names = words(folded, " \t,;\"=");
    return names.size() >= 5 && names[1] == "x" && names[2] == "y";
}

std::vector<Line> rows_of(std::string_view text) {
    std::vector<Line> lines = content_lines(text);
    if (!lines.empty() && is_column_names(lines[0])) lines.erase(lines.begin());
    std::erase_if(lines, [](const Line& line) { return trim(line.text, " \t,;").empty(); });
    return lines;
}

}  // namespace

bool may_be_rect_list(const TextFile& file) {
    if (file.starts_as_json() || file.starts_as_xml()) return false;
    const std::vector<Line> lines = rows_of(std::string_view(file.text()).substr(0, 4096));
    return !lines.empty() && read_row(lines[0].text).has_value();
}

std::optional<AtlasFile> read_rect_list(const TextFile& file, Diagnostics& /*diagnostics*/) {
    AtlasFile atlas{.images = {""}, .is_list = true};
    std::int64_t frames = 0;
    for (const Line& line : rows_of(file.text())) {
        const std::optional<Row> row = read_row(line.text);
        if (!row)
            fail(Rule::bad_list, fmt::format("line {} is not 'name x y w h' or 'name x y w h count'", line.number),
                 "correct it, or start it with #");
        if (std::ranges::max(row->numbers) > max_side) {
            fail(Rule::limit,
                 fmt::format("line {} is over the limit of {} pixels for an image side", line.number, max_side),
                 "correct it");
        }
        const auto number = [&](int index) { return static_cast<int>(row->numbers[index]); };
        const Rect first{number(0), number(1), number(2), number(3)};
        if (row->numbers.size() == 4) {
            atlas.regions.push_back(Region::untrimmed(row->name, first));
            continue;
        }
        limits::check_frames("the list", frames += number(4));
        AtlasSprite& sprite = atlas.sprites.emplace_back(AtlasSprite{.name = row->name});
        for (int i = 0; i < number(4); ++i)
            sprite.frames.push_back(Region::untrimmed(row->name, {first.x + i * first.w, first.y, first.w, first.h}));
    }
    return atlas;
}

}  // namespace celmill::readers
