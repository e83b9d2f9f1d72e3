#include "celmill/config/key_reader.h"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {

KeyReader::KeyReader(std::string path, std::string_view text, const Json& root) : path_(std::move(path)) {
    const std::vector<int> all = json_key_lines(text);
    std::span<const int> lines = all;
    lines_.reserve(all.size());
    number_members(root, lines);
}

void KeyReader::number_members(const Json& json, std::span<const int>& lines) {
    if (!json.is_structured()) return;
    for (const Json& value : json) {
        if (json.is_object() && !lines.empty()) {
            lines_.emplace(&value, lines.front());
            lines = lines.subspan(1);
        }
        number_members(value, lines);
    }
}

void KeyReader::each_key(const Json& object, const std::function<void(const std::string&, const Json&)>& read) {
    std::set<std::string_view> seen;
    for (const auto& member : as_object(object, keys_.empty() ? "the file" : "it")) {
        keys_.push_back(member.first);
        const int outer_line = std::exchange(line_, lines_[&member.second]);
        Diagnostics fault;
        attempt(fault, path_, [&] {
            if (!seen.insert(member.first).second) fail(Rule::bad_setting, "the key is there twice", "merge the two");
            read(member.first, member.second);
        });
        if (!fault.empty())
            fault[0].message = fmt::format("line {}: \"{}\": {}", line_, join(keys_, "."), fault[0].message);
        append(faults_, std::move(fault));
        keys_.pop_back();
        line_ = outer_line;
    }
}

std::string KeyReader::place() const {
    return fmt::format("\"{}\", on line {} of {}", join(keys_, "."), line_, path_);
}

std::string as_typed(const Json& json) {
    if (json.is_string()) return as_string(json, {});
    if (json.is_null() || json.is_object())
        fail(Rule::bad_setting, fmt::format("{} is not a value for it", json.is_null() ? "null" : "an object"),
             "write it as you would after the flag, in quotes");
    if (json.is_number_float()) return decimal(as_number(json, {}), 6);
    if (!json.is_array()) return to_line(json);
    std::vector<std::string> items;
    for (const Json& item : as_array(json, {})) items.push_back(as_typed(item));
    return join(items, ",");
}

Json from_typed(const std::string& text) {
    const std::optional<std::int64_t> number = parse_integer(text);
    return number && std::to_string(*number) == text ? Json(*number) : Json(text);
}

std::vector<std::string> as_list(const Json& json) {
    if (!json.is_array()) return {as_string(json, "it")};
    std::vector<std::string> items;
    for (const Json& item : as_array(json, {})) items.push_back(as_string(item, "each item"));
    return items;
}

[[noreturn]] void fail_unknown_key(std::string_view key, const std::vector<std::string>& known) {
    fail(Rule::bad_setting, "there is no such key", suggestion(key, known));
}

}  // namespace celmill
