#include "celmill/commands/init/json_edit.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view line_ends = "\r\n";

/// `padding` goes inside the braces of an object.
std::string spaced_line(const Json& json, const std::string& padding = {}) {
    if (!json.is_structured() || json.empty()) return to_line(json);
    std::vector<std::string> items;
    for (const auto& item : json.items())
        items.push_back((json.is_object() ? json_string(item.key()) + ": " : "") + spaced_line(item.value(), padding));
    return json.is_object() ? '{' + padding + join(items, ", ") + padding + '}' : '[' + join(items, ", ") + ']';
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

/// Places in the text of one member of an object.
struct MemberText {
    std::size_t lead = 0;  ///< where the blanks and comments before it start
    std::size_t key = 0;
    std::size_t key_end = 0;
    std::size_t value = 0;
    std::size_t value_end = 0;
    std::size_t comma_end = 0;  ///< the same as `value_end` if it has no comma
    std::size_t end = 0;        ///< of its line, if only comments follow it there; else the same as `comma_end`
};

/// Rewrites the objects of a file piece by piece, and copies each piece that need not change.
class ContentEditor {
public:
    explicit ContentEditor(std::string_view file)
        : file_(file), units_(file), text_(units_.outline_of(file)), line_end_(line_end_of(text_)) {}

    Bytes run(const Json& stated, const Json& wanted) {
        const ObjectText top = scan_object(text_, 0);
        if (top.first != top.close && starts_a_line(top.open, top.first)) step_ = indentation_at(text_, top.first);
        copy(0, top.open);
        write_object(top.open, stated, wanted, 0);
        return edited_.append(file_.substr((top.close + 1) * units_.size()));
    }

private:
    /// How the members of one object are set out, and what has been written of them.
    struct Listing {
        bool is_in_lines = false;
        bool has_trailing_comma = false;
        std::string indentation;
        int depth = 0;
        std::size_t written = 0;
        std::size_t count = 0;
        const MemberText* first_dropped = nullptr;  ///< since the last member that was written

        bool needs_comma() const { return written < count || has_trailing_comma; }
    };

    std::size_t start_of(std::string_view token) const { return static_cast<std::size_t>(token.data() - text_.data()); }
    std::size_t end_of(std::string_view token) const { return start_of(token) + token.size(); }
    bool starts_a_line(std::size_t from, std::size_t at) const { return text_.find_first_of(line_ends, from) < at; }
    bool is_blank(std::size_t from, std::size_t to) const { return text_.find_first_not_of(" \t\r\n", from) >= to; }

    std::size_t end_of_comments_on_line(std::size_t from) const {
        const std::size_t line_end = text_.find_first_of(line_ends, from);
        if (line_end > start_of(token_from(text_, from))) return from;
        const std::string_view rest = std::string_view(text_).substr(from, line_end - from);
        const std::size_t opened = rest.rfind("/*");
        return opened != std::string_view::npos && rest.find("*/", opened + 2) == std::string_view::npos ? from
                                                                                                         : line_end;
    }

    std::vector<MemberText> members_from(std::size_t at) const {
        std::vector<MemberText> members;
        for (std::string_view token = token_from(text_, at); token.starts_with('"'); token = token_from(text_, at)) {
            MemberText member{.lead = at, .key = start_of(token), .key_end = end_of(token)};
            token = token_from(text_, end_of(token_from(text_, member.key_end)));
            member.value = start_of(token);
            for (int depth = 0; !token.empty() && (depth > 0 || (token != "," && token != "}"));) {
                depth += token == "{" || token == "[" ? 1 : token == "}" || token == "]" ? -1 : 0;
                member.value_end = end_of(token);
                token = token_from(text_, member.value_end);
            }
            member.comma_end = token == "," ? end_of(token) : member.value_end;
            at = member.end = end_of_comments_on_line(member.comma_end);
            members.push_back(member);
        }
        return members;
    }

    void copy(std::size_t from, std::size_t to) {
        edited_ += file_.substr(from * units_.size(), (to - from) * units_.size());
    }
    void write(std::string_view text) { edited_ += units_.encoded(text); }

    void copy_comments(std::size_t from, std::size_t to) {
        copy(from, to);
        is_in_comment_ = !is_blank(from, to);
    }

    /// Copies what stands before a key or a brace. It must not land in a comment that has lost its line end.
    void copy_lead(std::size_t from, std::size_t to, const std::string& indentation) {
        if (std::exchange(is_in_comment_, false) && text_.find_first_of(line_ends, from) != from)
            write(line_end_ + indentation);
        copy(from, to);
    }

    /// On one line if that is short. The sections of a project always have a line each.
    std::string laid_out(const Json& value, const std::string& indentation, int depth) const {
        constexpr std::size_t longest_line = 88;
        std::string line = spaced_line(value, padding_);
        const bool is_flat = value.is_array() && !value.empty() && !value[0].is_structured();
        if (!value.is_structured() || value.empty() || is_flat ||
            (line.size() <= longest_line && (depth > 1 || value.is_array())))
            return line;
        const std::string inner = indentation + step_;
        std::vector<std::string> lines;
        for (const auto& item : value.items()) {
            const std::string text = laid_out(item.value(), inner, depth + 1);
            if (value.is_object()) {
                lines.push_back(json_string(item.key()) + ": " + text);
            } else if (!lines.empty() && lines.back().size() + text.size() < longest_line) {
                lines.back() += ", " + text;
            } else {
                lines.push_back(text);
            }
        }
        return (value.is_object() ? '{' : '[') + line_end_ + inner + join(lines, ',' + line_end_ + inner) + line_end_ +
               indentation + (value.is_object() ? '}' : ']');
    }

    void add(const std::string& key, const Json& value, Listing& listing) {
        const bool breaks = std::exchange(is_in_comment_, false) || listing.is_in_lines;
        if (!breaks && listing.first_dropped != nullptr) {
            copy(listing.first_dropped->lead, listing.first_dropped->key);
        } else {
            write(breaks ? line_end_ + listing.indentation : listing.written > 0 ? " " : "");
        }
        ++listing.written;
        listing.first_dropped = nullptr;
        write(json_string(key) + ": " + laid_out(value, listing.indentation, listing.depth + 1));
        if (listing.needs_comma()) write(",");
    }

    void drop(const MemberText& member, Listing& listing) {
        if (!is_blank(member.lead, member.key)) {
            copy_lead(member.lead, text_.find_last_not_of(" \t\r\n", member.key - 1) + 1, listing.indentation);
            is_in_comment_ = true;
        } else if (listing.first_dropped == nullptr) {
            listing.first_dropped = &member;
        }
        for (const auto& [from, to] :
             {std::pair(member.value_end, member.comma_end - 1), std::pair(member.comma_end, member.end)}) {
            if (is_blank(from, to)) continue;
            write(line_end_ + listing.indentation);
            copy_comments(text_.find_first_not_of(" \t", from), to);
        }
    }

    void keep(const MemberText& member, const Json::object_t::value_type& stated,
              const Json::object_t::value_type& wanted, Listing& listing) {
        const bool moves_up = listing.first_dropped != nullptr && is_blank(member.lead, member.key) &&
                              !starts_a_line(member.lead, member.key);
        const MemberText& place = moves_up ? *listing.first_dropped : member;
        copy_lead(place.lead, place.key, listing.indentation);
        ++listing.written;
        listing.first_dropped = nullptr;
        stated.first == wanted.first ? copy(member.key, member.key_end) : write(json_string(wanted.first));
        copy(member.key_end, member.value);
        if (stated.second == wanted.second) {
            copy(member.value, member.value_end);
        } else if (stated.second.is_object() && wanted.second.is_object()) {
            write_object(member.value, stated.second, wanted.second, listing.depth + 1);
        } else {
            write(laid_out(wanted.second, indentation_at(text_, member.key), listing.depth + 1));
        }
        const bool has_comma = member.comma_end > member.value_end;
        if (has_comma) copy(member.value_end, member.comma_end - 1);
        if (listing.needs_comma()) write(",");
        copy_comments(member.comma_end, member.end);
    }

    void write_object(std::size_t open, const Json& stated_object, const Json& wanted_object, int depth) {
        const std::span stated(as_object(stated_object, {}));
        const std::span wanted(as_object(wanted_object, {}));
        const std::size_t head_end = end_of_comments_on_line(open + 1);
        const std::vector<MemberText> members = members_from(head_end);
        if (members.size() != stated.size()) fail(Rule::bad_json, "its text cannot be edited", "save it as UTF-8");
        const std::string outer = indentation_at(text_, open);
        const bool is_in_lines = members.empty() ? depth < 2 : starts_a_line(open, members[0].key);
        Listing listing{
            .is_in_lines = is_in_lines,
            .has_trailing_comma = !members.empty() && members.back().comma_end > members.back().value_end,
            .indentation = members.empty() ? outer + (is_in_lines ? step_ : "") : indentation_at(text_, members[0].key),
            .depth = depth,
            .count = wanted.size()};
        std::map<std::string_view, std::size_t> places;
        for (std::size_t i = 0; i < stated.size(); ++i) places.emplace(stated[i].first, i);

        copy(open, open + 1);
        copy_comments(open + 1, head_end);
        std::size_t next = 0;
        for (const auto& member : wanted) {
            const auto place = places.find(member.first);
            const bool is_renamed = place == places.end() && next < stated.size() &&
                                    member.second == stated[next].second &&
                                    find_member(wanted_object, stated[next].first) == nullptr;
            if (!is_renamed && (place == places.end() || place->second < next)) {
                add(member.first, member.second, listing);
                continue;
            }
            while (!is_renamed && next < place->second) drop(members[next++], listing);
            keep(members[next], stated[next], member, listing);
            ++next;
        }
        while (next < members.size()) drop(members[next++], listing);

        std::size_t tail = members.empty() ? head_end : members.back().end;
        // The parser takes a comma that follows no member, but only while there is none.
        if (const std::string_view stray = token_from(text_, tail); stray == ",") {
            copy_lead(tail, start_of(stray), outer);
            tail = end_of(stray);
        }
        const std::size_t close = start_of(token_from(text_, tail));
        if (members.empty() && is_in_lines && !starts_a_line(tail, close)) write(line_end_ + outer);
        copy_lead(tail, close + 1, outer);
    }

    std::string_view file_;
    CodeUnits units_;
    std::string text_;
    std::string line_end_;
    std::string step_ = "  ";
    std::string padding_ = text_.find("{ \"") == std::string::npos ? "" : " ";
    Bytes edited_;
    bool is_in_comment_ = false;  ///< what was written last may be a comment that runs to the end of its line
};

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

Bytes with_content(std::string_view file, const Json& wanted) {
    const Json stated = parse_json(decode_text(file));
    as_object(stated, "the file");
    return stated == wanted ? Bytes(file) : ContentEditor(file).run(stated, wanted);
}

}  // namespace celmill
