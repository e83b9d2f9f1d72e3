#include "celmill/project/init/json_edit.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view line_ends = "\r\n";

std::string spaced_line(const Json& json) {
    if (!json.is_structured()) return to_line(json);
    std::vector<std::string> items;
    for (const auto& item : json.items())
        items.push_back(json.is_object() ? member_line(item.key(), item.value()) : spaced_line(item.value()));
    return json.is_object() ? '{' + join(items, ", ") + '}' : '[' + join(items, ", ") + ']';
}

/// How a file stores ASCII, which is all that JSON's structure needs.
class CodeUnits {
public:
    /// It goes by the same marks as `decode_text`.
    explicit CodeUnits(std::string_view file) {
        if (file.starts_with("\xFF\xFE\0\0"sv) || file.starts_with("\0\0\xFE\xFF"sv)) {
            size_ = 4;
        } else if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF") || file[0] == 0 || file[1] == 0) {
            size_ = 2;
        }
        if (file[0] == 0 || file[0] == '\xFE') low_byte_ = size_ - 1;
        std::string utf8;
        for (const char32_t c : code_points(file)) append_utf8(utf8, c);
        is_utf8_ = size_ == 1 && utf8 == file;
    }

    std::size_t size() const { return size_; }

    /// One character for each unit: itself if it is ASCII, or else a control character, which counts as a blank.
    std::string outline_of(std::string_view file) const {
        std::string outline;
        for (std::size_t at = 0; at + size_ <= file.size(); at += size_) {
            const std::string_view unit = file.substr(at, size_);
            const auto low = static_cast<unsigned char>(unit[low_byte_]);
            const bool is_ascii = low > 0 && low < 0x80 && std::ranges::count(unit, '\0') + 1 == std::ssize(unit);
            outline += is_ascii ? static_cast<char>(low) : '\x01';
        }
        return outline;
    }

    /// Outside UTF-8, what is not ASCII is written as JSON's escapes.
    Bytes encoded(std::string_view json) const {
        if (is_utf8_) return Bytes(json);
        Bytes bytes;
        for (const char32_t code_point : code_points(json)) {
            std::string text;
            append_utf8(text, code_point);
            if (text.size() > 1) text = std::string(trim(Json(text).dump(-1, ' ', true), "\""));
            for (const char c : text) {
                bytes.append(size_, '\0');
                bytes[bytes.size() - size_ + low_byte_] = c;
            }
        }
        return bytes;
    }

private:
    std::size_t size_ = 1;
    std::size_t low_byte_ = 0;
    bool is_utf8_ = true;
};

/// The next string or single character of JSON from `at`, past blanks and comments. It is empty at the end.
std::string_view token_from(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("//") || rest.starts_with('#')) {
            at = text.find_first_of(line_ends, at);
        } else if (rest.starts_with("/*")) {
            at = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (rest[0] <= ' ') {
            ++at;
        } else {
            std::size_t last = rest[0] == '"' ? 1 : 0;
            while (last > 0 && last < rest.size() && rest[last] != '"') last += rest[last] == '\\' ? 2 : 1;
            return rest.substr(0, last + 1);
        }
    }
    return text.substr(text.size());
}

/// Places in the text of an object.
struct ObjectText {
    std::size_t open = 0;
    std::size_t first = 0;  ///< of its first key, or else of its closing brace
    std::size_t last = 0;   ///< of the last character before the closing brace that is no blank or comment
    std::size_t close = 0;
    std::optional<std::size_t> wanted;  ///< where the value starts of the key that was asked for
};

ObjectText scan_object(std::string_view text, std::size_t from, std::string_view quoted_key = {}) {
    const auto start_of = [&](std::string_view token) { return static_cast<std::size_t>(token.data() - text.data()); };
    const auto after = [&](std::string_view token) { return token_from(text, start_of(token) + token.size()); };
    std::string_view token = token_from(text, from);
    ObjectText object{.open = start_of(token), .first = start_of(after(token))};
    for (int depth = 0; !token.empty(); token = after(token)) {
        depth += token == "{" || token == "[" ? 1 : token == "}" || token == "]" ? -1 : 0;
        if (depth == 0) break;
        if (depth == 1 && token == quoted_key && after(token) == ":") object.wanted = start_of(after(after(token)));
        object.last = start_of(token) + token.size() - 1;
    }
    object.close = start_of(token);
    return object;
}

std::size_t start_of_line(std::string_view text, std::size_t at) {
    return text.find_last_of(line_ends, at) + 1;
}

std::string indentation_at(std::string_view text, std::size_t at) {
    const std::string_view line = text.substr(start_of_line(text, at));
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::string line_end_of(std::string_view text) {
    const std::size_t at = text.find_first_of(line_ends);
    if (at == std::string_view::npos) return "\n";
    return std::string(text.substr(at, text.substr(at).starts_with("\r\n") ? 2 : 1));
}

}  // namespace

std::string member_line(std::string_view key, const Json& value) {
    return json_string(key) + ": " + spaced_line(value);
}

Bytes with_members_added(std::string_view file, std::string_view key, std::span<const std::string> members) {
    const CodeUnits units(file);
    const std::string text = units.outline_of(file);
    const ObjectText top = scan_object(text, 0, json_string(key));
    const ObjectText object = top.wanted ? scan_object(text, *top.wanted) : top;
    const auto starts_a_line = [&](const ObjectText& each) { return start_of_line(text, each.first) > each.open; };

    const bool is_empty = object.first == object.close;
    const std::string step = starts_a_line(top) && top.first != top.close ? indentation_at(text, top.first) : "  ";
    const std::string outer = line_end_of(text) + indentation_at(text, object.open);
    const std::string inner =
        starts_a_line(object) && !is_empty ? line_end_of(text) + indentation_at(text, object.first) : outer + step;
    std::string added = inner + (top.wanted ? join(members, ',' + inner)
                                            : json_string(key) + ": {" + inner + step +
                                                  join(members, ',' + inner + step) + inner + '}');
    const bool has_trailing_comma = text[object.last] == ',';
    if (has_trailing_comma) added += ',';

    // The new lines come after any comment that ends the object.
    const std::size_t last_written = text.find_last_not_of(" \t\r\n", object.close - 1);
    const std::size_t place = std::min(text.find_first_of(line_ends, last_written), object.close);
    if (place == object.close && is_empty) added += outer;

    Bytes edited(file);
    edited.insert(place * units.size(), units.encoded(added));
    if (!is_empty && !has_trailing_comma) edited.insert((object.last + 1) * units.size(), units.encoded(","));
    return edited;
}

}  // namespace celmill
