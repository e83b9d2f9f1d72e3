#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A value of the wrong type must be an `Error` that names its key, so nothing reads one by accident.
#define JSON_USE_IMPLICIT_CONVERSIONS 0
#include <nlohmann/json.hpp>

#include "celmill/base/json_fwd.h"

namespace celmill {

/// Reads UTF-8, with comments and trailing commas allowed. Repeated keys are all kept.
/// Throws an `Error` that gives the line.
Json parse_json(std::string_view text);

/// A string with its quotes, or any other single character. A comment that is never closed is one token too.
struct JsonToken {
    std::size_t start = 0;
    std::size_t end = 0;
    char first = 0;

    bool is_end() const { return start == end; }
    bool opens() const { return first == '{' || first == '['; }
    bool closes() const { return first == '}' || first == ']'; }
};

/// The first token at or after `at`, past white space and comments.
JsonToken next_json_token(std::string_view text, std::size_t at);

/// The line of each key of a text that `parse_json` takes, in the order that they are written.
std::vector<int> json_key_lines(std::string_view text);

/// Indented text that ends in a line break. Invalid UTF-8 is replaced, and control characters are escaped.
std::string to_text(const Json& json);

/// The same on one line, with no line break.
std::string to_line(const Json& json);

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

/// `value` to six decimals. A whole one prints as 6, not 6.0.
Json json_number(double value);

/// Appends a member in constant time. `object[key] = value` searches all the keys first.
void add_member(Json& object, std::string_view key, Json value);

/// An object of whole numbers. It is several times as fast as `Json::object`, which makes a list of each member first.
Json json_of_integers(std::initializer_list<std::pair<std::string_view, int>> members);

/// The first member called `key`; null when there is none, or `json` is no object.
const Json* find_member(const Json& json, std::string_view key);

// These throw an `Error` when the value is missing or of another type. `what` names it in the message.
const Json& member_at(const Json& json, std::string_view key);
int integer_at(const Json& json, std::string_view key, int low, int high);
const std::string& string_at(const Json& json, std::string_view key);
const Json::array_t& array_at(const Json& json, std::string_view key);
const Json::object_t& object_at(const Json& json, std::string_view key);

bool as_bool(const Json& json, std::string_view what);
double as_number(const Json& json, std::string_view what);
int as_integer(const Json& json, std::string_view what, int low, int high);
const std::string& as_string(const Json& json, std::string_view what);
const Json::array_t& as_array(const Json& json, std::string_view what);
const Json::object_t& as_object(const Json& json, std::string_view what);

}  // namespace celmill
