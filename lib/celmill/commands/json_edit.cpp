#include "celmill/commands/json_edit.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "celmill/base/geometry.h"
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

bool is_flat_list(const Json& json) {
    return json.is_array() && !json.empty() && !json[0].is_structured();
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

/// A member of an object, or an item of a list.
struct Item {
    const std::string* key = nullptr;  ///< null in a list
    const Json* value = nullptr;
};

std::vector<Item> items_of(const Json& json) {
    std::vector<Item> items;
    for (auto at = json.begin(); at != json.end(); ++at)
        items.push_back({json.is_object() ? &at.key() : nullptr, &*at});
    return items;
}

/// What an item is recognised by: its key, or else its values, so that {"x": 1, "y": 2} is the same item as [1, 2].
std::vector<std::string> identities(const std::vector<Item>& items) {
    std::vector<std::string> all;
    for (const auto& [key, value] : items)
        all.push_back(key != nullptr ? *key : to_line(Json::array_t(value->begin(), value->end())));
    return all;
}

/// For each item of `wanted`, the index of the item of `stated` that it continues.
using Sources = std::vector<std::optional<std::size_t>>;

/// Of equal items, those at the start and the end are matched first, since an edit seldom touches both.
Sources sources_by_identity(const std::vector<std::string>& stated, const std::vector<std::string>& wanted) {
    Sources sources(wanted.size());
    std::size_t first = 0;
    std::size_t stated_end = stated.size();
    std::size_t wanted_end = wanted.size();
    for (; first < std::min(stated_end, wanted_end) && stated[first] == wanted[first]; ++first) sources[first] = first;
    while (first < std::min(stated_end, wanted_end) && stated[stated_end - 1] == wanted[wanted_end - 1])
        sources[--wanted_end] = --stated_end;
    std::map<std::string_view, std::vector<std::size_t>> unused;
    while (stated_end-- > first) unused[stated[stated_end]].push_back(stated_end);
    for (std::size_t i = first; i < wanted_end; ++i) {
        std::vector<std::size_t>& equal = unused[wanted[i]];
        if (equal.empty()) continue;
        sources[i] = equal.back();
        equal.pop_back();
    }
    return sources;
}

std::vector<bool> which_stay(const Sources& sources, std::size_t count) {
    std::vector<bool> stays(count);
    for (const auto& source : sources) {
        if (source) stays[*source] = true;
    }
    return stays;
}

Sources sources_of(const std::vector<Item>& stated, const std::vector<Item>& wanted, bool are_objects) {
    Sources sources = sources_by_identity(identities(stated), identities(wanted));
    // Numbers that are as many as before, and not just in another order, were changed in place.
    const bool has_new = std::ranges::any_of(sources, [](const auto& source) { return !source; });
    if (!are_objects && stated.size() == wanted.size() && has_new && wanted[0].value->is_number()) {
        for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = i;
    }
    // A new item in the place of one that goes is that one: changed, or under another key.
    std::vector<bool> stays = which_stay(sources, stated.size());
    for (std::size_t i = 0, next = 0; i < wanted.size(); ++i) {
        if (!sources[i] && next < stated.size() && !stays[next] &&
            (!are_objects || *stated[next].value == *wanted[i].value))
            sources[i] = next;
        if (const std::optional<std::size_t> source = sources[i]) {
            stays[*source] = true;
            next = *source + 1;
        }
    }
    // Any other new item of a list is one that was both moved and changed, while some are still missing.
    for (std::size_t i = 0, missing = 0; i < wanted.size() && !are_objects; ++i) {
        while (missing < stated.size() && stays[missing]) ++missing;
        if (!sources[i] && missing < stated.size()) sources[i] = missing++;
    }
    return sources;
}

/// Positions in the text of one item.
struct ItemText {
    std::size_t lead = 0;  ///< where the blanks and comments before it start
    std::size_t key = 0;   ///< in a list, this and `key_end` are the same as `value`
    std::size_t key_end = 0;
    std::size_t value = 0;
    std::size_t value_end = 0;
    std::size_t comma = 0;      ///< where it is, or would go
    std::size_t comma_end = 0;  ///< the same as `comma` if it has none
    std::size_t end = 0;        ///< of its line, if only comments follow it there; else the same as `comma_end`
};

/// Rewrites the objects and lists of a file piece by piece, and copies each piece that need not change.
class JsonEditor {
public:
    /// Borrows both.
    JsonEditor(std::string_view text, const KeptItems& kept) : text_(text), kept_(kept), line_end_(line_end_of(text)) {}

    std::string run(const Json& stated, const Json& wanted) {
        const JsonToken open = token_at(0);
        const JsonToken first = token_at(open.end);
        if (!first.closes() && has_line_end(open.end, first.start)) step_ = indentation_at(text_, first.start);
        copy(0, open.start);
        const std::size_t end = write_items(open.start, stated, wanted, 0);
        return edited_.append(text_.substr(end));
    }

private:
    /// How the items of one object or list are set out, and what has been written of them.
    struct Layout {
        bool is_in_lines = false;
        bool has_trailing_comma = false;
        std::string indentation;
        int depth = 0;
        std::size_t written = 0;
        std::size_t count = 0;
        const ItemText* first = nullptr;
        const ItemText* first_dropped = nullptr;  ///< since the last item that was written

        bool needs_comma() const { return written < count || has_trailing_comma; }
    };

    JsonToken token_at(std::size_t from) const { return next_json_token(text_, from); }
    std::string_view between(std::size_t from, std::size_t to) const { return text_.substr(from, to - from); }
    std::size_t start_of_text(std::size_t from) const { return text_.find_first_not_of(" \t\r\n", from); }
    std::size_t end_of_text(std::size_t to) const { return text_.find_last_not_of(" \t\r\n", to - 1) + 1; }
    bool is_blank(std::size_t from, std::size_t to) const { return start_of_text(from) >= to; }
    bool has_line_end(std::size_t from, std::size_t to) const {
        return between(from, to).find_first_of(line_ends) != std::string_view::npos;
    }

    /// The end of the line if only whole comments follow on it, and otherwise `from`.
    std::size_t end_of_comments_on_line(std::size_t from) const {
        if (!has_line_end(from, token_at(from).start)) return from;
        const std::size_t line_end = text_.find_first_of(line_ends, from);
        return next_json_token(text_.substr(0, line_end), from).is_end() ? line_end : from;
    }

    std::vector<ItemText> items_from(std::size_t at, bool has_keys) const {
        std::vector<ItemText> items;
        for (JsonToken token = token_at(at); token.first != ',' && !token.closes(); token = token_at(at)) {
            ItemText item{.lead = at, .key = token.start, .key_end = has_keys ? token.end : token.start};
            if (has_keys) token = token_at(token_at(token.end).end);
            item.value = token.start;
            for (int depth = 0; depth > 0 || (token.first != ',' && !token.closes()); token = token_at(token.end)) {
                depth += token.opens() ? 1 : token.closes() ? -1 : 0;
                item.value_end = token.end;
            }
            if (token.first == ',') {
                item.comma = token.start;
            } else {
                item.comma = has_line_end(item.value_end, token.start) ? item.value_end : end_of_text(token.start);
            }
            item.comma_end = token.first == ',' ? token.end : item.comma;
            at = item.end = end_of_comments_on_line(item.comma_end);
            items.push_back(item);
        }
        return items;
    }

    /// The comments among the tokens from `from` to `to`, without the blanks around them.
    std::vector<std::string_view> comments_between(std::size_t from, std::size_t to) const {
        std::vector<std::string_view> comments;
        while (from < to) {
            const JsonToken token = next_json_token(text_.substr(0, to), from);
            if (!is_blank(from, token.start))
                comments.push_back(between(start_of_text(from), end_of_text(token.start)));
            from = token.end;
        }
        return comments;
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
        if (!value.is_structured() || value.empty() || is_flat_list(value) ||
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

    void add(const Item& item, Layout& layout) {
        const bool breaks = std::exchange(is_in_comment_, false) || layout.is_in_lines;
        const std::string member = (item.key != nullptr ? json_string(*item.key) + ": " : "") +
                                   laid_out(*item.value, layout.indentation, layout.depth + 1);
        if (breaks) {
            write(line_end_ + layout.indentation);
        } else if (layout.first_dropped != nullptr) {
            copy(layout.first_dropped->lead, start_of_text(layout.first_dropped->lead));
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

    /// A member leaves its comments behind, and an item of a list takes them with it.
    void drop(const ItemText& item, Layout& layout) {
        const bool is_member = item.key < item.value;
        if (is_member && !is_blank(item.lead, item.key)) {
            copy_lead(item.lead, end_of_text(item.key), layout.indentation);
            is_in_comment_ = true;
        } else if (layout.first_dropped == nullptr) {
            layout.first_dropped = &item;
        }
        if (!is_member) return;
        for (const std::string_view comment : comments_between(item.key, item.end)) {
            write(line_end_ + layout.indentation);
            write(comment);
            is_in_comment_ = true;
        }
    }

    /// An item that did not start a line takes the blanks of the place that it moves to.
    void write_lead(const ItemText& item, const Layout& layout) {
        const ItemText* place = &item;
        if (!has_line_end(item.lead, start_of_text(item.lead)))
            place = layout.written == 0 ? layout.first : layout.first_dropped != nullptr ? layout.first_dropped : &item;
        const std::size_t blanks_end = start_of_text(place->lead);
        if (std::exchange(is_in_comment_, false) && !has_line_end(place->lead, blanks_end)) {
            write(line_end_ + layout.indentation);
        } else if (place == layout.first && layout.written > 0 && place->lead == blanks_end) {
            write(" ");
        } else {
            copy(place->lead, blanks_end);
        }
        copy(start_of_text(item.lead), item.key);
    }

    /// Whether a changed value is edited item by item. If not, it is laid out afresh.
    bool is_edited_inside(const ItemText& item, const Json& stated, const Json& wanted) const {
        if (!stated.is_structured() || !wanted.is_structured()) return false;
        if (stated.is_object() && wanted.is_object()) return true;
        const bool has_comments = !comments_between(item.value, item.value_end).empty();
        if (stated.type() == wanted.type()) return has_comments || has_line_end(item.value, item.value_end);
        return has_comments && (is_flat_list(stated) ? is_wrapped(stated, wanted) : stated.size() == wanted.size());
    }

    /// Whether a list of plain values has become the first member of an object, as a short form does when it grows.
    static bool is_wrapped(const Json& stated, const Json& wanted) {
        return is_flat_list(stated) && wanted.is_object() && !wanted.empty() && wanted.front().is_array();
    }

    void write_wrapped(std::size_t open, const Json& stated, const Json& wanted, int depth) {
        write('{' + padding_ + json_string(wanted.begin().key()) + ": ");
        write_items(open, stated, wanted.front(), depth + 1);
        for (auto at = std::next(wanted.begin()); at != wanted.end(); ++at)
            write(", " + json_string(at.key()) + ": " + spaced_line(*at, padding_));
        write(padding_ + '}');
    }

    void keep(const ItemText& item, const Item& stated, const Item& wanted, Layout& layout) {
        write_lead(item, layout);
        ++layout.written;
        layout.first_dropped = nullptr;
        const bool is_same = *stated.value == *wanted.value;
        const bool is_afresh = !is_same && !is_edited_inside(item, *stated.value, *wanted.value);
        // Comments whose place goes are put above the item.
        for (const std::string_view comment :
             comments_between(wanted.key != nullptr ? item.value : item.key, is_afresh ? item.value_end : item.value))
            write(std::string(comment) + line_end_ + layout.indentation);
        if (wanted.key != nullptr) {
            stated.key != nullptr && *stated.key == *wanted.key ? copy(item.key, item.key_end)
                                                                : write(json_string(*wanted.key));
            stated.key != nullptr ? copy(item.key_end, item.value) : write(": ");
        }
        if (is_same) {
            copy(item.value, item.value_end);
        } else if (is_afresh) {
            write(laid_out(*wanted.value, indentation_at(text_, item.key), layout.depth + 1));
        } else if (is_wrapped(*stated.value, *wanted.value)) {
            write_wrapped(item.value, *stated.value, *wanted.value, layout.depth + 1);
        } else {
            write_items(item.value, *stated.value, *wanted.value, layout.depth + 1);
        }
        copy(item.value_end, item.comma);
        if (layout.needs_comma()) write(",");
        copy_comments(item.comma_end, item.end);
    }

    /// Returns the position after the closing brace or bracket.
    std::size_t write_items(std::size_t open, const Json& stated_json, const Json& wanted_json, int depth) {
        const std::vector<Item> stated = items_of(stated_json);
        const std::vector<Item> wanted = items_of(wanted_json);
        const std::size_t head_end = end_of_comments_on_line(open + 1);
        const std::vector<ItemText> items = items_from(head_end, stated_json.is_object());
        const std::string outer = indentation_at(text_, open);
        const bool is_in_lines = items.empty() ? depth < 2 : has_line_end(open, items[0].key);
        Layout layout{
            .is_in_lines = is_in_lines,
            .has_trailing_comma = !items.empty() && items.back().comma_end > items.back().comma,
            .indentation = items.empty() ? outer + (is_in_lines ? step_ : "") : indentation_at(text_, items[0].key),
            .depth = depth,
            .count = wanted.size(),
            .first = items.data()};
        Sources sources = sources_of(stated, wanted, stated_json.is_object() && wanted_json.is_object());
        if (const auto kept = kept_.find(&wanted_json); kept != kept_.end() && kept->second.back() < count_of(stated))
            sources.assign(kept->second.begin(), kept->second.end());
        const std::vector<bool> stays = which_stay(sources, stated.size());
        std::size_t next = 0;
        const auto drop_before = [&](std::size_t end) {
            for (; next < end; ++next) {
                if (!stays[next]) drop(items[next], layout);
            }
        };

        write(wanted_json.is_object() ? "{" : "[");
        copy_comments(open + 1, head_end);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (const std::optional<std::size_t> source = sources[i]) {
                drop_before(*source);
                keep(items[*source], stated[*source], wanted[i], layout);
            } else {
                add(wanted[i], layout);
            }
        }
        drop_before(items.size());

        std::size_t tail = items.empty() ? head_end : items.back().end;
        // The parser takes a comma that follows no item, but only while there is none.
        if (const JsonToken stray = token_at(tail); stray.first == ',') {
            copy_lead(tail, stray.start, outer);
            tail = stray.end;
        }
        const std::size_t close = token_at(tail).start;
        if (items.empty() && is_in_lines && !has_line_end(tail, close)) write(line_end_ + outer);
        copy_lead(tail, close, outer);
        write(wanted_json.is_object() ? "}" : "]");
        return close + 1;
    }

    std::string_view text_;
    const KeptItems& kept_;
    std::string line_end_;
    std::string step_ = "  ";
    std::string padding_ = text_.find("{ \"") == std::string::npos ? "" : " ";
    std::string edited_;
    bool is_in_comment_ = false;  ///< what was written last may be a comment that runs to the end of its line
};

}  // namespace

std::string with_content(std::string_view file, const Json& wanted, const KeptItems& kept) {
    const Json stated = parse_json(decode_text(file));
    as_object(stated, "the file");
    if (stated == wanted) return std::string(file);
    const std::string converted = to_utf8(file);
    std::string_view text = converted;
    while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    return std::string(file.starts_with(byte_order_mark) ? byte_order_mark : "") +
           JsonEditor(text, kept).run(stated, wanted);
}

std::string with_text(std::string_view file, const std::string& text) {
    // This keeps line ends that differ from line to line.
    std::string edited = with_content(file, parse_json(text));
    if (decode_text(edited) == text) return edited;
    const std::string line_end = line_end_of(to_utf8(file));
    edited = file.starts_with(byte_order_mark) ? byte_order_mark : "";
    for (const char c : text) c == '\n' ? edited += line_end : edited += c;
    return edited;
}

}  // namespace celmill
