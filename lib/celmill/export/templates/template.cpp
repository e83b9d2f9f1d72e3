// Reads and renders Mustache: checked against the schema of the context, within limits, and escaped for the language.

#include "celmill/export/templates/template.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

struct Language {
    std::string_view extensions;  ///< each between spaces
    std::u32string_view special;  ///< to be escaped, besides control characters
    std::string (*spell)(char32_t) = nullptr;
};

std::string each_byte(char32_t c, std::string_view form) {
    std::string bytes;
    append_utf8(bytes, c);
    std::string spelt;
    for (const char byte : bytes) spelt += fmt::format(fmt::runtime(form), unsigned{static_cast<unsigned char>(byte)});
    return spelt;
}

std::string as_utf16_escape(char32_t c) {
    if (c <= 0xFFFF) return fmt::format("\\u{:04x}", std::uint32_t{c});
    const std::uint32_t rest = std::uint32_t{c} - 0x10000;
    return fmt::format("\\u{:04x}\\u{:04x}", 0xD800 + (rest >> 10), 0xDC00 + (rest & 0x3FF));
}

std::string as_xml_reference(char32_t c) {
    // XML has no way to write the other control characters.
    const bool is_allowed = (c >= ' ' && c != 0xFFFE && c != 0xFFFF) || c == '\t' || c == '\n' || c == '\r';
    return fmt::format("&#{};", is_allowed ? std::uint32_t{c} : 0xFFFD);
}

std::string as_plain_text(char32_t c) {
    std::string text;
    append_utf8(text, c);
    return printable(text);
}

// clang-format off
constexpr std::array languages{
    Language{" json jsonc json5 js jsx mjs cjs ts mts cts py yaml yml toml cs go kt kts hx gd tres tscn ", U"\"'`\\$*<{}\u2028\u2029", as_utf16_escape},
    Language{" c h cc cpp cxx hh hpp hxx inl ino m mm ", U"\"'\\?*", [](char32_t c) { return each_byte(c, "\\{:03o}"); }},
    // Java undoes Unicode escapes before it reads strings, so a quote spelt that way would still end one.
    Language{" java ", U"\"'\\*", [](char32_t c) { return c < 0x100 ? fmt::format("\\{:03o}", std::uint32_t{c}) : as_utf16_escape(c); }},
    Language{" lua ", U"\"'\\]", [](char32_t c) { return each_byte(c, "\\{:03}"); }},
    Language{" rs swift dart zig rb php ", U"\"'\\$*#?", [](char32_t c) { return fmt::format("\\u{{{:x}}}", std::uint32_t{c}); }},
    Language{" css scss less ", U"\"'\\*<#@", [](char32_t c) { return fmt::format("\\{:x} ", std::uint32_t{c}); }},
    Language{" xml html htm xhtml svg plist tsx tmx ", U"\"'&<>-\uFFFE\uFFFF", as_xml_reference},
    Language{" md ", U"&<>[]*`|\\", as_xml_reference},
    Language{" txt ", U"", as_plain_text},
    Language{" csv tsv ", U"\"", [](char32_t c) { return c == '"' ? std::string("\"\"") : as_plain_text(c); }},
};
// clang-format on

/// `text` as it must be written between double quotes in a file with that extension, which is in lower case. Nothing
/// in the result ends a string or a comment there. Null if the language is not known, and `text` has a character that
/// is special in many.
std::optional<std::string> escaped_for(std::string_view extension, std::string_view text) {
    const std::string word = fmt::format(" {} ", extension);
    const auto language = std::ranges::find_if(
        languages, [&](const Language& each) { return each.extensions.find(word) != std::string_view::npos; });
    if (language == languages.end()) {
        const bool is_plain =
            text.find_first_of("\"\\`$") == std::string_view::npos && text.find("*/") == std::string_view::npos;
        return is_plain ? std::optional(printable(text)) : std::nullopt;
    }
    std::string escaped = language->extensions.starts_with(" csv ") && starts_like_formula(text) ? "'" : "";
    const std::u32string points = code_points(text);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const char32_t c = points[i];
        // An XML comment may not hold "--", which a hyphen at either end could form with the template's own.
        const bool is_lone_hyphen = c == '-' && i > 0 && i + 1 < points.size() && points[i - 1] != '-';
        if (is_control(c) || (language->special.find(c) != std::u32string_view::npos && !is_lone_hyphen)) {
            escaped += language->spell(c);
        } else {
            append_utf8(escaped, c);
        }
    }
    return escaped;
}

[[noreturn]] void fail_in_template(std::string_view file, int line, std::string message, std::string hint) {
    fail_at(fmt::format("{}:{}", file, line), Rule::bad_template, std::move(message), std::move(hint));
}

class MustacheTokenizer {
public:
    MustacheTokenizer(std::string_view file, std::string_view text) : file_(file), text_(text) {}

    /// The tokens in order, without comments. A line that holds only a section's tag or a comment leaves no text.
    std::vector<TemplateToken> tokenize() {
        std::vector<TemplateToken> tokens;
        while (at_ < text_.size()) {
            const int line = line_;
            std::string_view plain = take_up_to(std::min(text_.find(open_, at_), text_.size()));
            const std::string_view line_so_far = trim_blanks(text_.substr(0, at_));
            const TemplateToken tag = at_ < text_.size() ? read_tag() : TemplateToken();
            const std::size_t next = std::min(text_.find_first_not_of(" \t", at_), text_.size());
            const bool writes = tag.type == Type::text || tag.type == Type::value || tag.type == Type::raw_value;
            if (!writes && (line_so_far.empty() || line_so_far.ends_with('\n')) &&
                (next == text_.size() || text_[next] == '\n')) {
                plain = trim_blanks(plain);
                take_up_to(std::min(next + 1, text_.size()));
            }
            if (!plain.empty()) tokens.push_back({Type::text, std::string(plain), line});
            if (tag.type != Type::text && tag.type != Type::comment) tokens.push_back(tag);
        }
        return tokens;
    }

private:
    using Type = TemplateToken::Type;
    static constexpr std::string_view white_space = " \t\n\v\f\r";

    static std::string_view trim_blanks(std::string_view text) {
        return text.substr(0, text.find_last_not_of(" \t") + 1);
    }

    std::string_view take_up_to(std::size_t end) {
        const std::string_view taken = text_.substr(at_, end - at_);
        line_ += static_cast<int>(std::ranges::count(taken, '\n'));
        at_ = end;
        return taken;
    }

    TemplateToken read_tag() {
        constexpr std::string_view hint =
            "a tag is {{name}}; to write {{ itself, change the delimiters with {{=<% %>=}}";
        const int line = line_;
        const bool is_triple = open_ == "{{" && close_ == "}}" && text_.substr(at_).starts_with("{{{");
        const std::string_view close = is_triple ? "}}}" : close_;
        const std::size_t start = at_ + (is_triple ? 3 : open_.size());
        const std::size_t end = text_.find(close, start);
        if (end == std::string_view::npos) fail_in_template(file_, line, "unclosed tag", std::string(hint));
        take_up_to(end + close.size());
        const std::string_view tag = trim(text_.substr(start, end - start), white_space);
        if (tag.starts_with('=')) {
            const std::vector<std::string_view> delimiters = words(trim(tag, "="), white_space);
            if (!tag.ends_with('=') || std::ranges::count(tag, '=') != 2 || delimiters.size() != 2)
                fail_in_template(file_, line, "invalid set delimiter tag", std::string(hint));
            open_ = delimiters[0];
            close_ = delimiters[1];
            return {Type::comment};
        }
        if (is_triple || tag.empty()) return {is_triple ? Type::raw_value : Type::value, std::string(tag), line};
        const std::string name(trim(tag.substr(1), white_space));
        switch (tag[0]) {
            case '&': return {Type::raw_value, name, line};
            case '#': return {Type::section, name, line};
            case '^': return {Type::inverted_section, name, line};
            case '/': return {Type::end, name, line};
            case '!': return {Type::comment};
            case '>':
                fail_in_template(file_, line, fmt::format("it asks for '{}', but a template reads no other file", name),
                                 "copy that text here");
            default: return {Type::value, std::string(tag), line};
        }
    }

    std::string_view file_;
    std::string_view text_;
    std::string_view open_ = "{{";
    std::string_view close_ = "}}";
    std::size_t at_ = 0;
    int line_ = 1;
};

/// A place in schemas/template.schema.json: what a template finds under some name, whatever the art.
class ContextShape {
public:
    explicit ContextShape(const Json& schema = whole_schema()) : parts_{&schema} {
        while (const Json* reference = find_member(*parts_.back(), "$ref")) {
            const std::string& path = as_string(*reference, "$ref");
            parts_.push_back(&member_at(member_at(whole_schema(), "$defs"), path.substr(path.rfind('/') + 1)));
        }
    }

    /// Whether it is a list or an object.
    bool has_many_values() const { return keyword("items") != nullptr || keyword("properties") != nullptr; }

    /// What a section over it sees: an item of a list, and otherwise itself.
    ContextShape inside() const { return keyword("items") != nullptr ? ContextShape(*keyword("items")) : *this; }

    std::optional<ContextShape> member(std::string_view name) const {
        for (const Json* part : parts_) {
            const Json* members = find_member(*part, "properties");
            if (const Json* found = members != nullptr ? find_member(*members, name) : nullptr)
                return ContextShape(*found);
        }
        return {};
    }

    void add_member_names(std::vector<std::string>& names) const {
        for (const Json* part : parts_) {
            if (find_member(*part, "properties") == nullptr) continue;
            for (const auto& each : object_at(*part, "properties")) names.push_back(each.first);
        }
    }

private:
    static const Json& whole_schema() {
        static const Json schema = parse_json(embedded::template_schema_json);
        return schema;
    }

    const Json* keyword(std::string_view name) const {
        for (const Json* part : parts_) {
            if (const Json* found = find_member(*part, name)) return found;
        }
        return nullptr;
    }

    std::vector<const Json*> parts_;  ///< the place's schema, and each that it refers to
};

/// The index of the innermost of `scopes` that has the name, and what the name holds there.
std::pair<std::size_t, ContextShape> look_up_name(const std::string& name, std::span<const ContextShape> scopes,
                                                  const std::string& file, int line) {
    for (std::size_t count = scopes.size(); count > 0; --count) {
        if (const std::optional<ContextShape> found = scopes[count - 1].member(name)) return {count - 1, *found};
    }
    std::vector<std::string> known;
    for (const ContextShape& scope : scopes) scope.add_member_names(known);
    const std::optional<std::string> close = closest_word(name, known);
    fail_in_template(file, line, fmt::format("there is no '{}' here", name),
                     close ? fmt::format("did you mean {}?", *close)
                           : "'celmill print context' shows the names; those of a list's items need its section");
}

[[noreturn]] void fail_in_section(const std::string& file, const TemplateToken& tag) {
    fail_in_template(
        file, tag.line,
        fmt::format("{} section \"{}\"", tag.type == TemplateToken::Type::end ? "unopened" : "unclosed", tag.text),
        "end each {{#name}} or {{^name}} with {{/name}}, the innermost first");
}

}  // namespace

class Template::Renderer {
public:
    Renderer(const Template& source, const Json& context, TemplateBudget& budget)
        : source_(source),
          language_(fold_case(source.ending_.substr(source.ending_.rfind('.') + 1))),
          scopes_{&context},
          budget_(budget) {}

    void run(std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            const Step& step = source_.steps_[i];
            spend(step, 0);
            if (step.token.type == TemplateToken::Type::text) {
                write(step, step.token.text);
            } else if (step.end == 0) {
                write(step, text_of(step));
            } else {
                run_section(i);
                i = step.end;
            }
        }
    }

    std::string take() { return std::move(text_); }

private:
    const Json& value_of(const Step& step) const {
        const Json* value = scopes_[step.scope];
        for (const std::string& name : step.path) value = &member_at(*value, name);
        return *value;
    }

    std::string escaped(const Step& step, const std::string& text) const {
        if (const std::optional<std::string> safe = escaped_for(language_, text)) return *safe;
        fail_in_template(
            source_.file_, step.token.line,
            fmt::format("'{}' needs escaping, and celmill does not know the language of .{} files", text, language_),
            fmt::format("rename it, use its id, or write {{{{{{{}}}}}}} to take it as it is", step.token.text));
    }

    std::string text_of(const Step& step) const {
        const Json& value = value_of(step);
        const bool escapes = step.token.type == TemplateToken::Type::value;
        if (value.is_string()) return escapes ? escaped(step, as_string(value, {})) : as_string(value, {});
        if (value.is_boolean()) return as_bool(value, {}) ? "true" : "false";
        // Never with an exponent, which not every language takes.
        return value.is_number_float() ? decimal(as_number(value, {}), 9) : std::to_string(value.get<std::int64_t>());
    }

    void run_section(std::size_t index) {
        const Step& step = source_.steps_[index];
        const Json& value = value_of(step);
        const auto run_with = [&](const Json& scope) {
            spend(step, 0);
            scopes_.push_back(&scope);
            run(index + 1, step.end);
            scopes_.pop_back();
        };
        const bool holds = value.is_boolean() ? as_bool(value, {}) : !value.is_array() || !value.empty();
        if (step.token.type == TemplateToken::Type::inverted_section) {
            if (!holds) run_with(*scopes_.back());
        } else if (value.is_array()) {
            for (const Json& item : value) run_with(item);
        } else if (holds) {
            run_with(value);
        }
    }

    void write(const Step& step, std::string_view text) {
        spend(step, std::ssize(text));
        text_ += text;
    }

    void spend(const Step& step, std::int64_t bytes) {
        budget_.steps -= bytes == 0 ? 1 : 0;
        budget_.bytes -= bytes;
        if (budget_.steps >= 0 && budget_.bytes >= 0) return;
        const TemplateBudget whole;
        fail_at(fmt::format("{}:{}", source_.file_, step.token.line), Rule::limit,
                budget_.bytes < 0 ? fmt::format("its output passes the limit of {} MiB", whole.bytes >> 20)
                                  : fmt::format("it passes the limit of {} steps", whole.steps),
                "look for a list's section inside itself, or put fewer sprites on an atlas");
    }

    const Template& source_;
    std::string language_;
    std::vector<const Json*> scopes_;
    TemplateBudget& budget_;
    std::string text_;
};

Template::Template(std::string file, std::string_view text)
    : file_(std::move(file)), needs_runtime_(text.find("#include \"celmill.h\"") != std::string::npos) {
    read_file_name();
    if (text.size() > most_template_bytes) {
        fail_at(file_, Rule::limit, fmt::format("the template is over the limit of {} KiB", most_template_bytes >> 10),
                "move fixed text to a file of its own, or split the template");
    }
    resolve(MustacheTokenizer(file_, text).tokenize());
}

void Template::read_file_name() {
    const std::string name = normal_name(file_.substr(file_.rfind('/') + 1));
    const std::vector<std::string_view> parts = split(name, '.');
    if (parts.size() < 3 || fold_case(parts.back()) != "mustache" ||
        std::ranges::any_of(parts, [](std::string_view part) { return part.empty(); })) {
        fail_at(file_, Rule::bad_template, "its name does not say what it writes",
                "call it NAME.EXTENSION.mustache: list.json.mustache writes list/ATLAS.json");
    }
    folder_ = file_stem(parts[0]);
    const std::size_t start = parts[0].size() + 1;
    ending_ = file_stem(name.substr(start, name.rfind('.') - start));
}

void Template::resolve(std::vector<TemplateToken> tokens) {
    using Type = TemplateToken::Type;
    constexpr std::size_t deepest = 32;
    std::vector<ContextShape> scopes(1);
    std::vector<std::size_t> open;
    for (TemplateToken& token : tokens) {
        Step& step = steps_.emplace_back(Step{.token = std::move(token), .scope = scopes.size() - 1});
        const auto& [type, name, line] = step.token;
        if (type == Type::text) continue;
        if (type == Type::end) {
            if (open.empty()) fail_in_section(file_, step.token);
            if (steps_[open.back()].token.text != name) fail_in_section(file_, steps_[open.back()].token);
            steps_[open.back()].end = steps_.size() - 1;
            open.pop_back();
            scopes.pop_back();
            continue;
        }
        if (name != ".") {
            for (const std::string_view part : split(name, '.')) step.path.emplace_back(part);
            step.scope = look_up_name(step.path[0], scopes, file_, line).first;
        }
        ContextShape shape = scopes[step.scope];
        for (const std::string& part : step.path) {
            shape = look_up_name(part, {&shape, 1}, file_, line).second;
            names_.insert(part);
        }
        if (type == Type::section || type == Type::inverted_section) {
            if (open.size() == deepest)
                fail_in_template(file_, line, fmt::format("sections are over {} deep", deepest), "close some first");
            open.push_back(steps_.size() - 1);
            scopes.push_back(type == Type::section ? shape.inside() : ContextShape(scopes.back()));
        } else if (shape.has_many_values()) {
            fail_in_template(file_, line, fmt::format("'{}' has many values, and no text of its own", name),
                             fmt::format("go into it with {{{{#{0}}}}}...{{{{/{0}}}}}", name));
        }
    }
    if (!open.empty()) fail_in_section(file_, steps_[open.back()].token);
}

std::string Template::render(const Json& context, TemplateBudget& budget) const {
    Renderer renderer(*this, context, budget);
    renderer.run(0, steps_.size());
    return renderer.take();
}

}  // namespace celmill
