#include "celmill/base/json.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"

namespace celmill {

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json::Json(bool value) : value_(value) {}
Json::Json(int value) : value_(std::int64_t{value}) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(Array value) : value_(std::move(value)) {}
Json::Json(Object value) : value_(std::move(value)) {}
Json::Json(const std::vector<int>& numbers) : value_(Array(numbers.begin(), numbers.end())) {}
Json::Json(const std::vector<std::string>& texts) : value_(Array(texts.begin(), texts.end())) {}

Json Json::object(std::initializer_list<Member> members) {
    return Object(members);
}

Json Json::array(std::initializer_list<Json> items) {
    return Array(items);
}

void Json::add(std::string_view key, Json value) {
    std::get<Object>(value_).emplace_back(key, std::move(value));
}

void Json::add(Json item) {
    std::get<Array>(value_).push_back(std::move(item));
}

const Json* Json::find(std::string_view key) const {
    if (!is_object()) return nullptr;
    for (const auto& [name, value] : std::get<Object>(value_)) {
        if (name == key) return &value;
    }
    return nullptr;
}

void Json::fail_kind(std::string_view what, std::string_view expected) const {
    const std::string found = is_array() ? "a list" : is_object() ? "an object" : dump_line().substr(0, 40);
    fail(Rule::bad_json, fmt::format("\"{}\" must be {}, not {}", what, expected, found),
         "correct it, or export the file again");
}

const Json& Json::at(std::string_view key) const {
    if (const Json* member = find(key)) return *member;
    fail(Rule::bad_json, fmt::format("the key \"{}\" is missing", key), "add it, or export the file again");
}

bool Json::boolean(std::string_view what) const {
    if (!is_bool()) fail_kind(what, "true or false");
    return std::get<bool>(value_);
}

double Json::number(std::string_view what) const {
    if (const auto* whole = std::get_if<std::int64_t>(&value_)) return static_cast<double>(*whole);
    if (const auto* real = std::get_if<double>(&value_)) return *real;
    fail_kind(what, "a number");
}

int Json::integer(std::string_view what, int low, int high) const {
    const double value = number(what);
    if (value != std::floor(value) || value < low || value > high) {
        fail_kind(what, fmt::format("a whole number within the limit of {} to {}", low, high));
    }
    return static_cast<int>(value);
}

const std::string& Json::text(std::string_view what) const {
    if (!is_text()) fail_kind(what, "a string");
    return std::get<std::string>(value_);
}

const Json::Array& Json::items(std::string_view what) const {
    if (!is_array()) fail_kind(what, "a list");
    return std::get<Array>(value_);
}

const Json::Object& Json::members(std::string_view what) const {
    if (!is_object()) fail_kind(what, "an object");
    return std::get<Object>(value_);
}

bool Json::fits_a_line() const {
    const auto is_flat = [](const Json& value) { return !value.is_object() && value.fits_a_line(); };
    if (const auto* array = std::get_if<Array>(&value_)) return std::ranges::all_of(*array, is_flat);
    if (const auto* object = std::get_if<Object>(&value_))
        return std::ranges::all_of(*object, is_flat, &Member::second);
    return true;
}

void Json::write(std::string& out, int indent, bool one_line) const {
    one_line = one_line || (indent > 0 && fits_a_line());
    const auto write_all = [&](const auto& container, std::string_view brackets, std::string_view gap, auto write_one) {
        out += brackets[0];
        for (const auto& element : container) {
            const bool first = &element == container.data();
            if (!first) out += ',';
            if (one_line) {
                out += first ? gap : " ";
            } else {
                out.append("\n").append(indent + 2, ' ');
            }
            write_one(element);
        }
        if (!container.empty()) out += one_line ? std::string(gap) : "\n" + std::string(indent, ' ');
        out += brackets[1];
    };
    if (const auto* array = std::get_if<Array>(&value_)) {
        write_all(*array, "[]", "", [&](const Json& item) { item.write(out, indent + 2, one_line); });
    } else if (const auto* object = std::get_if<Object>(&value_)) {
        write_all(*object, "{}", " ", [&](const Member& member) {
            out.append(json_string(member.first)).append(": ");
            member.second.write(out, indent + 2, one_line);
        });
    } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
        out += std::to_string(*whole);
    } else if (const auto* real = std::get_if<double>(&value_)) {
        out += decimal(*real, 6);
    } else if (const auto* truth = std::get_if<bool>(&value_)) {
        out += *truth ? "true" : "false";
    } else {
        out += is_null() ? "null" : json_string(std::get<std::string>(value_));
    }
}

std::string Json::dump() const {
    std::string out;
    write(out, 0, false);
    out += '\n';
    return out;
}

std::string Json::dump_line() const {
    std::string out;
    write(out, 0, true);
    return out;
}

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
        quoted += text;
    } else {
        for (const char32_t c : code_points(text)) {
            if (c == '"' || c == '\\') quoted += '\\';
            if (is_control(c)) {
                quoted += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
            } else {
                append_utf8(quoted, c);
            }
        }
    }
    quoted += '"';
    return quoted;
}

}  // namespace celmill
