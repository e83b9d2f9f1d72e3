#include "celmill/import/sidecar.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/sprite/grid.h"

namespace celmill {
namespace {

constexpr std::string_view field_separators = " \t,;|\"";
constexpr std::string_view sidecar_hint = "write one line, 'w h count fps', such as '64 28 4 8'";

bool is_numeric(std::string_view word) {
    return word.find_first_not_of("0123456789+-./x") == std::string_view::npos && std::ranges::any_of(word, is_digit);
}

/// Numbers, with at most one slip among them.
bool is_meant_as_sidecar(std::span<const std::string_view> fields) {
    const auto numeric = std::ranges::count_if(fields, is_numeric);
    return (numeric >= 2 && numeric == std::ssize(fields)) || (numeric >= 3 && numeric + 1 == std::ssize(fields));
}

int whole_field(std::string_view field, std::string_view name, int most, int line) {
    // A spreadsheet may have written 64 as 64.0.
    const std::size_t dot = std::min(field.find('.'), field.size());
    const bool is_whole = field.find_first_not_of(".0", dot) == std::string_view::npos && field.size() - dot <= 3;
    const std::optional<std::int64_t> value = parse_integer(field.substr(0, dot));
    if (!is_whole || !value || *value < 1) {
        fail(Rule::bad_sidecar, fmt::format("line {}: {} must be a whole number above 0, not '{}'", line, name, field),
             std::string(sidecar_hint));
    }
    if (*value > most)
        fail(Rule::limit, fmt::format("line {}: {} is {}, over the limit of {}", line, name, *value, most),
             std::string(sidecar_hint));
    return static_cast<int>(*value);
}

using FlipperFields = std::map<std::string, std::string>;

FlipperFields flipper_fields(std::string_view text) {
    FlipperFields fields;
    for (const Line& line : content_lines(text)) {
        const std::string_view content = line.text;
        const std::size_t colon = content.find(':');
        if (colon != std::string_view::npos)
            fields.try_emplace(fold_case(trim(content.substr(0, colon))), trim(content.substr(colon + 1)));
    }
    return fields;
}

std::vector<int> flipper_numbers(FlipperFields& fields, const std::string& key) {
    std::vector<int> values;
    for (const std::string_view word : words(fields[key], " \t,")) {
        const std::optional<std::int64_t> value = parse_integer(word);
        if (!value || *value < 0 || *value > limits::frames) {
            fail(Rule::bad_sidecar,
                 fmt::format("'{}' has '{}', which is not a number within the limit of {}", key, word, limits::frames),
                 "correct that line");
        }
        values.push_back(static_cast<int>(*value));
    }
    return values;
}

}  // namespace

Size Sidecar::cell_in(Size picture) const {
    if (size != picture) return size;
    if (const std::optional<Grid> strip = strip_grid(size, count, 0, 0)) return strip->cell;
    fail(Rule::bad_grid,
         fmt::format("the sidecar says {} frames, but {} does not divide into that many", count, to_text(size)),
         "correct the count, or give one frame's size as w and h");
}

std::optional<Sidecar> parse_sidecar(std::string_view text) {
    // A title or column names may come first. Numbers further down a long text are no sidecar.
    constexpr std::size_t short_file_lines = 5;
    const std::vector<Line> lines = content_lines(text);
    for (const Line& line : std::span(lines).first(lines.size() <= short_file_lines ? lines.size() : 1)) {
        std::vector<std::string_view> fields = words(line.text, field_separators);
        if (!is_meant_as_sidecar(fields)) continue;
        if (const auto size = split(fields[0], 'x'); size.size() == 2) {
            fields[0] = size[1];
            fields.insert(fields.begin(), size[0]);
        }
        if (fields.size() != 4) {
            fail(Rule::bad_sidecar,
                 fmt::format("line {} has {} values, and a sidecar has 4", line.number, fields.size()),
                 std::string(sidecar_hint));
        }
        return Sidecar{.size = {whole_field(fields[0], "w", limits::image_side, line.number),
                                whole_field(fields[1], "h", limits::image_side, line.number)},
                       .count = whole_field(fields[2], "the count of frames", limits::frames, line.number),
                       .fps = Rate::parse(fields[3])};
    }
    return std::nullopt;
}

void fail_sidecar_mismatch(std::string_view path, std::string_view picture, const Error& error) {
    const Diagnostic& fault = error.diagnostic();
    fail_at(path, fault.rule, fmt::format("it does not match {}: {}", picture, fault.message),
            "correct its 'w h count fps', or override it with --cell");
}

bool is_flipper_meta(std::string_view text) {
    return fold_case(flipper_fields(text)["filetype"]) == "flipper animation";
}

std::vector<Animation> parse_flipper_meta(std::string_view text) {
    FlipperFields fields = flipper_fields(text);
    for (const char* key : {"frames order", "frame rate"}) {
        if (fields[key].empty())
            fail(Rule::bad_sidecar, fmt::format("the line '{}:' is missing or empty", key),
                 "add it, as the Flipper needs it too");
    }
    const Rate rate = Rate::parse(fields["frame rate"]);
    const std::vector<int> order = flipper_numbers(fields, "frames order");
    const auto first = [&](const std::string& key) {
        const std::vector<int> values = flipper_numbers(fields, key);
        return values.empty() ? 0 : values[0];
    };
    const int stated_passive = first("passive frames");
    const int passive =
        stated_passive > 0 && first("active frames") > 0 ? std::min(stated_passive, count_of(order)) : count_of(order);

    std::vector<Animation> animations{{.entries = entries_of(std::span(order).first(passive)), .rate = rate}};
    if (passive < count_of(order)) {
        Animation& active =
            animations.emplace_back(Animation{"active", entries_of(std::span(order).subspan(passive)), rate});
        stop_after(active, std::max(1, first("active cycles")));
    }
    return animations;
}

}  // namespace celmill
