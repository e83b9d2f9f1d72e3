#include "celmill/import/flipper.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/limits.h"

namespace celmill {
namespace {

using Fields = std::map<std::string, std::string>;

Fields read_fields(std::string_view text) {
    Fields fields;
    for (const Line& line : content_lines(text)) {
        const std::string_view content = line.text;
        const std::size_t colon = content.find(':');
        if (colon != std::string_view::npos)
            fields.try_emplace(fold_case(trim(content.substr(0, colon))), trim(content.substr(colon + 1)));
    }
    return fields;
}

std::vector<int> numbers(Fields& fields, const std::string& key) {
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

bool is_flipper_meta(std::string_view text) {
    return fold_case(read_fields(text)["filetype"]) == "flipper animation";
}

std::vector<Animation> parse_flipper_meta(std::string_view text) {
    Fields fields = read_fields(text);
    for (const char* key : {"frames order", "frame rate"}) {
        if (fields[key].empty())
            fail(Rule::bad_sidecar, fmt::format("the line '{}:' is missing or empty", key),
                 "add it, as the Flipper needs it too");
    }
    const Rate rate = Rate::parse(fields["frame rate"]);
    const std::vector<int> order = numbers(fields, "frames order");
    const auto first = [&](const std::string& key) {
        const std::vector<int> values = numbers(fields, key);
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
