#include "celmill/base/json.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

/// JSON allows raw control characters from U+007F up, but a terminal would act on them.
std::string dump_printable(const Json& json, int indent) {
    std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
    unsigned char highest = 0;
    for (const char c : text) highest = std::max(highest, static_cast<unsigned char>(c));
    if (highest < 0x7F) return text;
    std::string escaped;
    for (const char32_t c : code_points(text)) {
        if (c != '\n' && is_control(c)) {
            escaped += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
        } else {
            append_utf8(escaped, c);
        }
    }
    return escaped;
}

[[noreturn]] void fail_json_type(const Json& json, std::string_view what, std::string_view expected) {
    const std::string found = json.is_array() ? "a list" : json.is_object() ? "an object" : to_line(json).substr(0, 40);
    fail(Rule::bad_json, fmt::format("\"{}\" must be {}, not {}", what, expected, found),
         "correct it, or export the file again");
}

}  // namespace

std::string to_text(const Json& json) {
    return dump_printable(json, 2) + '\n';
}

std::string to_line(const Json& json) {
    return dump_printable(json, -1);
}

std::string json_string(std::string_view text) {
    return to_line(Json(text));
}

Json json_number(double value) {
    if (value == std::floor(value) && std::abs(value) < INT32_MAX) return static_cast<int>(value);
    const std::string text = decimal(value, 6);
    return Json::parse(text, nullptr, false);
}

void add_member(Json& object, std::string_view key, Json value) {
    auto& members = static_cast<Json::object_t::Container&>(object.get_ref<Json::object_t&>());
    if (members.size() == members.capacity()) {
        // The keys are const, so a vector that grew by itself would copy every value.
        Json::object_t::Container grown;
        grown.reserve(std::max<std::size_t>(4, 2 * members.size()));
        for (auto& [name, member] : members) grown.emplace_back(name, std::move(member));
        members.swap(grown);
    }
    members.emplace_back(key, std::move(value));
}

Json json_of_integers(std::initializer_list<std::pair<std::string_view, int>> members) {
    Json object(Json::value_t::object);
    auto& container = static_cast<Json::object_t::Container&>(object.get_ref<Json::object_t&>());
    container.reserve(members.size());
    for (const auto& [key, value] : members) container.emplace_back(key, value);
    return object;
}

const Json* find_member(const Json& json, std::string_view key) {
    if (!json.is_object()) return nullptr;
    for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
        if (name == key) return &value;
    }
    return nullptr;
}

const Json& member_at(const Json& json, std::string_view key) {
    if (const Json* member = find_member(json, key)) return *member;
    fail(Rule::bad_json, fmt::format("the key \"{}\" is missing", key), "add it, or export the file again");
}

int integer_at(const Json& json, std::string_view key, int low, int high) {
    return as_integer(member_at(json, key), key, low, high);
}

const std::string& string_at(const Json& json, std::string_view key) {
    return as_string(member_at(json, key), key);
}

const Json::array_t& array_at(const Json& json, std::string_view key) {
    return as_array(member_at(json, key), key);
}

const Json::object_t& object_at(const Json& json, std::string_view key) {
    return as_object(member_at(json, key), key);
}

bool as_bool(const Json& json, std::string_view what) {
    if (!json.is_boolean()) fail_json_type(json, what, "true or false");
    return json.get<bool>();
}

double as_number(const Json& json, std::string_view what) {
    if (!json.is_number()) fail_json_type(json, what, "a number");
    return json.get<double>();
}

int as_integer(const Json& json, std::string_view what, int low, int high) {
    const double value = as_number(json, what);
    if (value != std::floor(value) || value < low || value > high) {
        fail_json_type(json, what, fmt::format("a whole number within the limit of {} to {}", low, high));
    }
    return static_cast<int>(value);
}

const std::string& as_string(const Json& json, std::string_view what) {
    if (!json.is_string()) fail_json_type(json, what, "a string");
    return json.get_ref<const std::string&>();
}

const Json::array_t& as_array(const Json& json, std::string_view what) {
    if (!json.is_array()) fail_json_type(json, what, "a list");
    return json.get_ref<const Json::array_t&>();
}

const Json::object_t& as_object(const Json& json, std::string_view what) {
    if (!json.is_object()) fail_json_type(json, what, "an object");
    return json.get_ref<const Json::object_t&>();
}

}  // namespace celmill
