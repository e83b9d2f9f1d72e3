#include "celmill/base/json.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

/// Blanks what people add to JSON by hand: comments, trailing commas and no-break spaces. Positions stay as they are.
/// It also counts the values, so that too many are refused before a tree is built of them.
std::string strict_json(std::string_view text) {
    constexpr int most_values = 5'000'000;
    int values = 0;
    std::string strict(text);
    JsonToken previous;
    do {
        const JsonToken token = next_json_token(text, previous.end);
        for (std::size_t at = previous.end; at < token.start; ++at) {
            if (strict[at] != '\n') strict[at] = ' ';
        }
        if (previous.first == ',' && token.closes()) strict[previous.start] = ' ';
        if ((previous.first == ',' || previous.opens()) && !token.closes() && ++values > most_values) {
            fail(Rule::limit, fmt::format("the JSON is over the limit of {} values", most_values),
                 "split it; if it is not for celmill, leave it out with --exclude");
        }
        previous = token;
    } while (!previous.is_end());
    return strict;
}

/// Builds the tree from the parser's events. Unlike nlohmann's builder, it enforces the depth limit while parsing,
/// keeps repeated keys, and adds a member in constant time.
class JsonBuilder final : public nlohmann::json_sax<Json> {
public:
    explicit JsonBuilder(std::string_view text) : text_(text) {}

    Json take() { return std::move(root_); }

    bool null() override { return put(nullptr); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(number_integer_t value) override { return put(value); }
    bool number_unsigned(number_unsigned_t value) override { return put(value); }
    bool number_float(number_float_t value, const string_t& /*spelling*/) override { return put(value); }
    bool string(string_t& value) override { return put(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool key(string_t& name) override {
        add_member(open_.back(), name, nullptr);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
        const auto line = 1 + std::ranges::count(text_.substr(0, position > 0 ? position - 1 : 0), '\n');
        std::string_view cause = error.what();
        if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
        fail(Rule::bad_json, fmt::format("line {} is not valid JSON: {}", line, cause.substr(0, 160)),
             "look there for a missing comma, bracket or straight double quote");
    }

private:
    bool put(Json value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (auto* object = open_.back().get_ptr<Json::object_t*>()) {
            object->back().second = std::move(value);
        } else {
            open_.back().push_back(std::move(value));
        }
        return true;
    }

    bool open(Json container) {
        if (open_.size() >= limits::json_depth) {
            fail(Rule::limit, fmt::format("the JSON is nested deeper than the limit of {} levels", limits::json_depth),
                 "leave the file out with --exclude");
        }
        open_.push_back(std::move(container));
        return true;
    }

    bool close() {
        Json container = std::move(open_.back());
        open_.pop_back();
        return put(std::move(container));
    }

    std::string_view text_;
    std::vector<Json> open_;
    Json root_;
};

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

JsonToken next_json_token(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        const char c = text[at];
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
            ++at;
        } else if (c == '"') {
            std::size_t last = at + 1;
            while (last < text.size() && text[last] != '"') last += text[last] == '\\' ? 2 : 1;
            return {at, std::min(last + 1, text.size()), c};
        } else if (const std::string_view rest = text.substr(at); c == '#' || rest.starts_with("//")) {
            at = text.find_first_of("\r\n", at);
        } else if (rest.starts_with("/*")) {
            const std::size_t close = text.find("*/", at + 2);
            if (close == std::string_view::npos) return {at, text.size(), c};
            at = close + 2;
        } else if (rest.starts_with("\u00A0")) {
            at += 2;
        } else {
            return {at, at + 1, c};
        }
    }
    return {text.size(), text.size()};
}

std::vector<int> json_key_lines(std::string_view text) {
    std::vector<int> lines;
    int line = 1;
    JsonToken previous;
    for (JsonToken token; !(token = next_json_token(text, previous.end)).is_end(); previous = token) {
        if (token.first == ':') lines.push_back(line);
        line += static_cast<int>(std::ranges::count(text.substr(previous.end, token.start - previous.end), '\n'));
    }
    return lines;
}

Json parse_json(std::string_view text) {
    const std::string strict = strict_json(text);
    JsonBuilder builder(strict);
    Json::sax_parse(strict, &builder);
    return builder.take();
}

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
