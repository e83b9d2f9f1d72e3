#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"
#include "celmill/base/json_fwd.h"
#include "celmill/base/limits.h"

/// What the readers of text formats share.
namespace celmill::readers {

/// A text file, or the start of one, as the importers are offered it. It is decoded, and parsed, once for all of them.
class TextFile {
public:
    /// Borrows `bytes`.
    explicit TextFile(ByteView bytes);

    ByteView bytes() const { return bytes_; }
    const std::string& text() const { return text_; }
    bool mentions(std::string_view word) const { return text_.find(word) != std::string::npos; }

    bool starts_as_xml() const { return first_ == '<'; }
    bool starts_as_json() const { return first_ == '{' || first_ == '/'; }

    /// Throws an `Error` if it is not valid JSON.
    const Json& json() const;

private:
    ByteView bytes_;
    std::string text_;
    char first_ = '\0';  ///< after any comments
    mutable std::shared_ptr<const Json> json_;
};

inline constexpr int max_side = limits::image_side;

/// The whole of `text` as a finite decimal number.
std::optional<double> parse_real(std::string_view text);

/// The nearest whole number of pixels, within the limit on sides.
int to_pixels(double value);

/// The numbers of a list such as "0,0 4.5,2" or "{{0,0},{8,8}}"; none if any is not a number of pixels.
std::vector<double> reals_in(std::string_view list);

/// An atlas's scale from its text, such as "0.5". One that is absent, zero or far out of range counts as 1.
double scale_in(std::string_view text);

/// Throws an `Error` for a faulty field, with the hint to correct it or export the file again.
[[noreturn]] void fail_to_read(Rule rule, std::string message);

/// The fields of a file that celmill does not keep.
struct UnreadFields {
    std::set<std::string> names;

    /// Adds `key` unless it is one of the words in `known`.
    void add_unless_known(std::string_view key, std::string_view known);
    /// Adds a note that names the first few, if there are any.
    void report(Diagnostics& diagnostics) const;
};

// Members of JSON objects. These throw an `Error` for a value of the wrong type, or out of range.

/// Empty if the member is missing, or is no string.
std::string optional_string(const Json& object, std::string_view key);
/// False if the member is missing.
bool optional_flag(const Json& object, std::string_view key);
/// From the key "scale", which is a number or its text.
double read_scale(const Json& object);
/// From the keys x and y, which may be negative.
Point read_point(const Json& object);
/// From the keys x, y, w and h.
Rect read_rect(const Json& object, int lowest_origin = 0);

// XML and its attributes. These throw an `Error` for a faulty value, or a missing one that has no `if_absent`.

pugi::xml_document parse_xml(const TextFile& file);
int number_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<int> if_absent = {});
double real_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<double> if_absent = {});
/// In pixels, of either sign; 0 if it is missing.
double coordinate_of(pugi::xml_node node, const char* attribute);
/// Spelt as `normal_name` does.
std::string text_of(pugi::xml_node node, const char* attribute);

}  // namespace celmill::readers
