#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace celmill {

/// A JSON value whose objects keep their keys in order. Parsing is nlohmann/json's work; this type keeps that
/// library's compile time out of every other file, and gives each fault the key where it lies.
class Json {
public:
    using Array = std::vector<Json>;
    using Member = std::pair<std::string, Json>;
    using Object = std::vector<Member>;

    Json();
    Json(const Json&);
    Json(Json&&) noexcept;
    Json& operator=(const Json&);
    Json& operator=(Json&&) noexcept;
    ~Json();

    // Implicit, so that a document can be written down as a literal.
    Json(bool value);
    Json(int value);
    Json(std::int64_t value);
    Json(double value);
    Json(const char* value);
    Json(std::string_view value);
    Json(std::string value);
    Json(Array value);
    Json(Object value);
    Json(const std::vector<int>& numbers);
    Json(const std::vector<std::string>& texts);

    static Json object(std::initializer_list<Member> members = {});
    static Json array(std::initializer_list<Json> items = {});

    /// Reads UTF-8, with comments and trailing commas allowed. Throws an `Error` that gives the line.
    static Json parse(std::string_view text);

    /// Indented text that ends in a line break. Values with no object inside them stay on one line.
    std::string dump() const;
    std::string dump_line() const;

    /// Adds a member to an object, or an item to an array.
    void add(std::string_view key, Json value);
    void add(Json item);

    bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
    bool is_bool() const { return std::holds_alternative<bool>(value_); }
    bool is_text() const { return std::holds_alternative<std::string>(value_); }
    bool is_array() const { return std::holds_alternative<Array>(value_); }
    bool is_object() const { return std::holds_alternative<Object>(value_); }

    /// The member called `key`; null when there is none, or this is no object.
    const Json* find(std::string_view key) const;

    // These throw an `Error` when the value is missing or of another kind. `what` names it in the message.
    const Json& at(std::string_view key) const;
    bool boolean(std::string_view what) const;
    double number(std::string_view what) const;
    int integer(std::string_view what, int low, int high) const;
    const std::string& text(std::string_view what) const;
    const Array& items(std::string_view what) const;
    const Object& members(std::string_view what) const;

    int integer_at(std::string_view key, int low, int high) const { return at(key).integer(key, low, high); }

private:
    class Builder;

    [[noreturn]] void fail_kind(std::string_view what, std::string_view expected) const;
    bool fits_a_line() const;
    void write(std::string& out, int indent, bool one_line) const;

    std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> value_;
};

/// `text` as a JSON string, with its quotes. It has no raw control character.
std::string json_string(std::string_view text);

}  // namespace celmill
