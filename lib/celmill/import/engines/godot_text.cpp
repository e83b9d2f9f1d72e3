#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/import/engines/godot.h"
#include "celmill/import/text_file.h"

namespace celmill::engine::godot {
namespace {

/// Of a name, a path, a number or a rectangle, which are read each time that they are used.
constexpr std::size_t longest_text = 1024;

/// Finds where values start and end, and builds nothing, so that tile data and scripts cost only a glance.
class Scanner {
public:
    explicit Scanner(const Value& whole) : text_(whole.text), file_(whole.file), line_(whole.line) {}

    /// The next character that is neither space nor comment; NUL at the end.
    char peek() {
        while (at_ < text_.size() && (text_[at_] == ';' || static_cast<unsigned char>(text_[at_]) <= ' '))
            at_ = text_[at_] == ';' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
        return current();
    }

    bool take(char c) {
        const bool is_next = peek() == c;
        if (is_next) ++at_;
        return is_next;
    }

    int line() {
        line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + at_, '\n'));
        counted_ = at_;
        return line_;
    }

    /// A property's name, and the "=" after it.
    std::string_view key() {
        const bool is_quoted = peek() == '"';
        const std::size_t start = at_;
        if (is_quoted) skip_string();
        while (at_ < text_.size() && text_[at_] != '=' && text_[at_] != '\n') ++at_;
        if (current() != '=' || at_ == start) fail("expected a name, \"=\" and a value");
        return trim(text_.substr(start, at_++ - start), " \t\"");
    }

    Value value() {
        peek();
        const int first_line = line();
        const std::size_t start = at_;
        while (is_word(current()) && at_ - start < longest_text) ++at_;
        if (current() == '"') {
            skip_string();
        } else {
            if (current() == '[' || current() == '{') skip_brackets();
            if (current() == '(') skip_brackets();
        }
        if (at_ == start) fail("expected a value");
        return {text_.substr(start, at_ - start), file_, first_line};
    }

    [[noreturn]] void fail(std::string message, Rule rule = Rule::bad_scene) {
        fail_at(Place{file_->path, line()}, rule, std::move(message), "correct the file, or save it again in Godot");
    }

private:
    static bool is_word(char c) {
        return is_letter(c) || is_digit(c) || std::string_view("_.+-#&^@").find(c) != std::string_view::npos;
    }

    char current() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    void skip_string() {
        for (std::size_t i = at_ + 1; i < text_.size(); i += text_[i] == '\\' ? 2 : 1) {
            if (text_[i] != '"') continue;
            at_ = i + 1;
            return;
        }
        fail("a string has no closing quote");
    }

    void skip_brackets() {
        const std::size_t start = at_;
        std::string closers;
        do {
            const char c = peek();
            if (c == '"') {
                skip_string();
                continue;
            }
            if (c == '(' || c == '[' || c == '{') {
                closers += c == '(' ? ')' : static_cast<char>(c + (']' - '['));
                if (count_of(closers) > limits::json_depth)
                    fail(fmt::format("values are nested more than {} deep", limits::json_depth), Rule::limit);
            } else if (c == closers.back()) {
                closers.pop_back();
            } else if (c == ')' || c == ']' || c == '}' || c == '=' || c == '\0') {
                at_ = start;
                fail(fmt::format("a value has no closing \"{}\"", closers.back()));
            }
            ++at_;
        } while (!closers.empty());
    }

    std::string_view text_;
    const Document* file_;
    std::size_t at_ = 0;
    std::size_t counted_ = 0;  ///< where `line_` holds
    int line_;
};

bool is_needed(std::string_view key) {
    static const std::vector<std::string_view> keys = words(
        "_data animations atlas autotile/spacing autotile/tile_size diffuse_texture flags/repeat frame_coords "
        "frames icon length libraries loop loop_mode margin margins material playback_speed region "
        "root_node script separation speed_scale sprite_frames tile_mode "
        "unique_name_in_owner");
    if (key.starts_with("anims/") || key.starts_with("libraries/")) return true;
    // The properties of one of Godot 3's tiles follow its number.
    if (!key.empty() && is_digit(key[0])) key.remove_prefix(key.find('/') + 1);
    return std::ranges::binary_search(keys, key) || std::ranges::count(channel_names, key) > 0 ||
           key.starts_with("texture_");
}

void read_properties(Scanner& in, Section& section, Document& file) {
    bool is_track_needed = false;
    while (in.peek() != '[' && in.peek() != '\0') {
        const std::string_view key = in.key();
        const Value value = in.value();
        const bool is_track = key.starts_with("tracks/");
        if (is_track && key.ends_with("/path")) is_track_needed = !tracked_property(value).empty();
        if (key == "uid" && section.type == "remap") file.uid = value.string();
        if (is_track ? is_track_needed : is_needed(key))
            section.properties.push_back({std::string(key), std::string(value.text), value.line});
    }
    std::ranges::sort(section.properties, {}, &Property::key);
}

/// Reads from after a heading's first word to its closing bracket.
Section read_heading(Scanner& in, std::string_view word, Document& file) {
    Section section{.line = in.line()};
    std::optional<std::string> parent;
    while (!in.take(']')) {
        const std::string_view key = in.key();
        const Value value = in.value();
        if (key == "id" && word != "node") section.id = value.string();
        if (key == "type") section.type = value.string();
        if (key == "name" || key == "path") section.name = value.string();
        if (key == "uid") section.uid = value.string();
        if (key == "parent") parent = value.string();
        if (key == "format") file.is_godot_3 = value.integer() < 3;
        if (key == "instance") section.properties.push_back({"instance", std::string(value.text), value.line});
    }
    if (word == "ext_resource") section.tag = Tag::external;
    if (word == "node") section.tag = Tag::node;
    if (word == "node" && parent) section.id = (*parent == "." ? "/" : '/' + *parent + '/') + section.name;
    if (word == "remap") section.type = word;
    return section;
}

}  // namespace

Document parse_document(std::string_view path, std::string_view text) {
    Document file{.path = std::string(path)};
    Scanner in({text, &file, 1});
    if (in.peek() != '[') in.fail("it does not start as Godot's text files do, with a heading in brackets");
    std::string own_type;
    while (in.take('[')) {
        const std::string_view word = in.value().text;
        Section section = read_heading(in, word, file);
        if (word == "gd_scene" || word == "gd_resource")
            std::tie(file.uid, own_type) = std::tie(section.uid, section.type);
        if (word == "resource") section.type = own_type;
        read_properties(in, section, file);
        const bool is_kept =
            word == "ext_resource" || word == "sub_resource" || word == "resource" || word == "params" ||
            (word == "node" && (!section.properties.empty() || section.id.empty() || section.type.starts_with("Anim") ||
                                section.type.starts_with("Sprite")));
        if (is_kept) file.sections.push_back(std::move(section));
    }
    std::ranges::stable_sort(file.sections, {}, [](const Section& each) { return std::tie(each.tag, each.id); });
    return file;
}

const Section* Document::find(Tag tag, std::string_view id) const {
    const auto order = [](const Section& each) { return std::pair(each.tag, std::string_view(each.id)); };
    const auto found = std::ranges::lower_bound(sections, std::pair(tag, id), {}, order);
    return found != sections.end() && found->tag == tag && found->id == id ? &*found : nullptr;
}

Value Object::operator[](std::string_view key) const {
    if (section == nullptr) return {};
    const auto found = std::ranges::lower_bound(section->properties, key, std::less(), &Property::key);
    return found != section->properties.end() && found->key == key ? value_of(*found) : Value{};
}

double Value::number(double otherwise) const {
    constexpr double largest = 1e6;
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    return std::clamp(readers::parse_real(text).value_or(otherwise), -largest, largest);
}

int Value::integer(int otherwise) const {
    return static_cast<int>(std::lround(number(otherwise)));
}

std::string Value::string() const {
    if (text.size() > longest_text)
        Scanner(*this).fail(fmt::format("a name is over {} bytes long", longest_text), Rule::limit);
    const std::size_t open = text.find('"');
    if (open == std::string_view::npos) return std::string(text);
    std::string result;
    for (std::size_t i = open + 1; i + 1 < text.size() && text[i] != '"'; ++i) {
        if (text[i] != '\\') {
            result += text[i];
        } else if (text[++i] == 'u') {
            const std::string_view digits = text.substr(i + 1, 4);
            std::uint16_t code = 0;
            i += std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr - digits.data();
            append_utf8(result, code);
        } else {
            result += text[i] == 'n' || text[i] == 't' ? ' ' : text[i];
        }
    }
    return result;
}

Rect Value::rect() const {
    if (text.size() > longest_text) return {};
    const std::vector<Value> parts = items();
    if (parts.size() != 4) return {};
    return {parts[0].integer(), parts[1].integer(), parts[2].integer(), parts[3].integer()};
}

Size Value::size(Size otherwise) const {
    const std::vector<Value> parts = items();
    return parts.size() == 2 ? Size{parts[0].integer(), parts[1].integer()} : otherwise;
}

std::vector<Value> Value::items() const {
    if (text.empty() || std::string_view(")]}").find(text.back()) == std::string_view::npos) return {};
    // A typed container is written as Array[int]([1, 2]).
    const bool is_typed = text.starts_with("Array[") || text.starts_with("Dictionary[");
    const std::size_t type_end = is_typed ? text.find("](") : std::string_view::npos;
    const std::size_t start = type_end == std::string_view::npos ? text.find_first_of("([{") + 1 : type_end + 3;
    Scanner in({text.substr(start), file, line});
    std::vector<Value> found;
    while (std::string_view(")]}\0", 4).find(in.peek()) == std::string_view::npos) {
        found.push_back(in.value());
        if (!in.take(',')) in.take(':');
    }
    return found;
}

Place Value::place() const {
    return {file->path, line};
}

Value member(const std::vector<Value>& items, std::string_view key) {
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
        if (trim(items[i].text, "&\"") == key) return items[i + 1];
    }
    return {};
}

}  // namespace celmill::engine::godot
