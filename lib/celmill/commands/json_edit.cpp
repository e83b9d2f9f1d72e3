#include "celmill/commands/json_edit.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

constexpr std::string_view line_ends = "\r\n";
constexpr std::size_t longest_line = 88;

/// `padding` goes inside the braces of an object.
std::string spaced_line(const Json& json, const std::string& padding) {
    if (!json.is_structured() || json.empty()) return to_line(json);
    std::vector<std::string> items;
    for (const auto& item : json.items())
        items.push_back((json.is_object() ? json_string(item.key()) + ": " : "") + spaced_line(item.value(), padding));
    return json.is_object() ? '{' + padding + join(items, ", ") + padding + '}' : '[' + join(items, ", ") + ']';
}

std::string indentation_at(std::string_view text, std::size_t at) {
    const std::string_view line = text.substr(text.find_last_of(line_ends, at) + 1);
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::string line_end_of(std::string_view text) {
    const std::size_t at = text.find_first_of(line_ends);
    if (at == std::string_view::npos) return "\n";
    return std::string(text.substr(at, text.substr(at).starts_with("\r\n") ? 2 : 1));
}

/// Positions in the text of one member of an object.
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
class JsonEditor {
public:
    /// Borrows `text`.
    explicit JsonEditor(std::string_view text) : text_(text), line_end_(line_end_of(text)) {}

    std::string run(const Json& stated, const Json& wanted) {
        const JsonToken open = token_at(0);
        const JsonToken first = token_at(open.end);
        if (!first.closes() && has_line_end(open.end, first.start)) step_ = indentation_at(text_, first.start);
        copy(0, open.start);
        const std::size_t end = write_object(open.start, stated, wanted, 0);
        return edited_.append(text_.substr(end));
    }

private:
    /// How the members of one object are set out, and what has been written of them.
    struct ObjectLayout {
        bool is_in_lines = false;
        bool has_trailing_comma = false;
        std::string indentation;
        int depth = 0;
        std::size_t written = 0;
        std::size_t count = 0;
        const MemberText* first_dropped = nullptr;  ///< since the last member that was written

        bool needs_comma() const { return written < count || has_trailing_comma; }
    };

    JsonToken token_at(std::size_t from) const { return next_json_token(text_, from); }
    std::string_view between(std::size_t from, std::size_t to) const { return text_.substr(from, to - from); }
    bool is_blank(std::size_t from, std::size_t to) const { return text_.find_first_not_of(" \t\r\n", from) >= to; }
    bool has_line_end(std::size_t from, std::size_t to) const {
        return between(from, to).find_first_of(line_ends) != std::string_view::npos;
    }

    /// The end of the line if only whole comments follow on it, and otherwise `from`.
    std::size_t end_of_comments_on_line(std::size_t from) const {
        if (!has_line_end(from, token_at(from).start)) return from;
        const std::size_t line_end = text_.find_first_of(line_ends, from);
        return next_json_token(text_.substr(0, line_end), from).is_end() ? line_end : from;
    }

    std::vector<MemberText> members_from(std::size_t at) const {
        std::vector<MemberText> members;
        for (JsonToken token = token_at(at); token.first == '"'; token = token_at(at)) {
            MemberText member{.lead = at, .key = token.start, .key_end = token.end};
            const JsonToken colon = token_at(token.end);
            token = token_at(colon.end);
            member.value = token.start;
            for (int depth = 0; !token.is_end() && (depth > 0 || (token.first != ',' && !token.closes()));) {
                depth += token.opens() ? 1 : token.closes() ? -1 : 0;
                member.value_end = token.end;
                token = token_at(token.end);
            }
            member.comma_end = token.first == ',' ? token.end : member.value_end;
            at = member.end = end_of_comments_on_line(member.comma_end);
            members.push_back(member);
        }
        return members;
    }

    void copy(std::size_t from, std::size_t to) { edited_ += between(from, to); }
    void write(std::string_view text) { edited_ += text; }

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

    void add(const std::string& key, const Json& value, ObjectLayout& layout) {
        const bool breaks = std::exchange(is_in_comment_, false) || layout.is_in_lines;
        const std::string member = json_string(key) + ": " + laid_out(value, layout.indentation, layout.depth + 1);
        if (breaks) {
            write(line_end_ + layout.indentation);
        } else if (layout.first_dropped != nullptr) {
            copy(layout.first_dropped->lead, layout.first_dropped->key);
        } else if (layout.depth == 1 &&
                   edited_.size() - edited_.find_last_of(line_ends) + member.size() > longest_line) {
            // Many new sections would otherwise all join one line.
            write(line_end_ + layout.indentation + step_);
        } else if (layout.written > 0) {
            write(" ");
        }
        ++layout.written;
        layout.first_dropped = nullptr;
        write(member);
        if (layout.needs_comma()) write(",");
    }

    void drop(const MemberText& member, ObjectLayout& layout) {
        if (!is_blank(member.lead, member.key)) {
            copy_lead(member.lead, text_.find_last_not_of(" \t\r\n", member.key - 1) + 1, layout.indentation);
            is_in_comment_ = true;
        } else if (layout.first_dropped == nullptr) {
            layout.first_dropped = &member;
        }
        for (const auto& [from, to] :
             {std::pair(member.value_end, member.comma_end - 1), std::pair(member.comma_end, member.end)}) {
            if (is_blank(from, to)) continue;
            write(line_end_ + layout.indentation);
            copy_comments(text_.find_first_not_of(" \t", from), to);
        }
    }

    void keep(const MemberText& member, const Json::object_t::value_type& stated,
              const Json::object_t::value_type& wanted, ObjectLayout& layout) {
        const bool moves_up = layout.first_dropped != nullptr && is_blank(member.lead, member.key) &&
                              !has_line_end(member.lead, member.key);
        const MemberText& place = moves_up ? *layout.first_dropped : member;
        copy_lead(place.lead, place.key, layout.indentation);
        ++layout.written;
        layout.first_dropped = nullptr;
        stated.first == wanted.first ? copy(member.key, member.key_end) : write(json_string(wanted.first));
        copy(member.key_end, member.value);
        if (stated.second == wanted.second) {
            copy(member.value, member.value_end);
        } else if (stated.second.is_object() && wanted.second.is_object()) {
            write_object(member.value, stated.second, wanted.second, layout.depth + 1);
        } else {
            write(laid_out(wanted.second, indentation_at(text_, member.key), layout.depth + 1));
        }
        const bool has_comma = member.comma_end > member.value_end;
        if (has_comma) copy(member.value_end, member.comma_end - 1);
        if (layout.needs_comma()) write(",");
        copy_comments(member.comma_end, member.end);
    }

    /// Returns the position after the closing brace.
    std::size_t write_object(std::size_t open, const Json& stated_object, const Json& wanted_object, int depth) {
        const std::span stated(as_object(stated_object, {}));
        const std::span wanted(as_object(wanted_object, {}));
        const std::size_t head_end = end_of_comments_on_line(open + 1);
        const std::vector<MemberText> members = members_from(head_end);
        const std::string outer = indentation_at(text_, open);
        const bool is_in_lines = members.empty() ? depth < 2 : has_line_end(open, members[0].key);
        ObjectLayout layout{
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
                add(member.first, member.second, layout);
                continue;
            }
            while (!is_renamed && next < place->second) drop(members[next++], layout);
            keep(members[next], stated[next], member, layout);
            ++next;
        }
        while (next < members.size()) drop(members[next++], layout);

        std::size_t tail = members.empty() ? head_end : members.back().end;
        // The parser takes a comma that follows no member, but only while there is none.
        if (const JsonToken stray = token_at(tail); stray.first == ',') {
            copy_lead(tail, stray.start, outer);
            tail = stray.end;
        }
        const std::size_t close = token_at(tail).start;
        if (members.empty() && is_in_lines && !has_line_end(tail, close)) write(line_end_ + outer);
        copy_lead(tail, close + 1, outer);
        return close + 1;
    }

    std::string_view text_;
    std::string line_end_;
    std::string step_ = "  ";
    std::string padding_ = text_.find("{ \"") == std::string::npos ? "" : " ";
    std::string edited_;
    bool is_in_comment_ = false;  ///< what was written last may be a comment that runs to the end of its line
};

}  // namespace

std::string with_content(std::string_view file, const Json& wanted) {
    const Json stated = parse_json(decode_text(file));
    as_object(stated, "the file");
    if (stated == wanted) return std::string(file);
    const std::string converted = to_utf8(file);
    std::string_view text = converted;
    while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    return std::string(file.starts_with(byte_order_mark) ? byte_order_mark : "") + JsonEditor(text).run(stated, wanted);
}

}  // namespace celmill
