// The only file that sees the Mustache library.
#include "celmill/export/templates/mustache_parser.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <mustache.hpp>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

namespace mustache = kainjow::mustache;
using TokenType = TemplateToken::Type;

/// The library recurses into sections, and copies the text of each. Whatever the delimiters, a section has a # or a ^.
void check_template_size(const std::string& file, std::string_view text) {
    constexpr int most_marks = 1'000;
    int marks = 0;
    for (std::size_t i = 0; i < text.size(); ++i)
        marks += (text[i] == '#' || text[i] == '^') && (i == 0 || text[i - 1] != text[i]) ? 1 : 0;
    if (text.size() <= most_template_bytes && marks <= most_marks) return;
    fail_at(file, Rule::limit,
            fmt::format("the template is over the limit of {}", text.size() > most_template_bytes
                                                                    ? fmt::format("{} KiB", most_template_bytes >> 10)
                                                                    : fmt::format("{} uses of # and ^", most_marks)),
            "move fixed text to a file of its own, or split the template");
}

class TemplateReader {
public:
    TemplateReader(const std::string& file, const std::string& text) : file_(file) {
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] == '\n') line_ends_.push_back(i);
        }
        mustache::context<std::string> no_data;
        mustache::context_internal<std::string> state(no_data);
        mustache::component<std::string> root;
        std::string fault;
        const mustache::parser<std::string> parser(text, state, root, fault);
        if (!fault.empty()) fail_with(fault);
        add_children(root);
    }

    std::vector<TemplateToken> take() { return std::move(tokens_); }

private:
    int line_at(std::size_t position) const {
        return 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, position) - line_ends_.begin());
    }

    /// The library's messages end in " at " and a position.
    [[noreturn]] void fail_with(const std::string& fault) const {
        const std::size_t at = fault.rfind(" at ");
        const auto position = static_cast<std::size_t>(parse_integer(fault.substr(at + 4)).value_or(0));
        fail_in_template(file_, line_at(position), fold_case(fault.substr(0, 1)) + fault.substr(1, at - 1),
                         fault.find("section") != std::string::npos
                             ? "end each {{#name}} or {{^name}} with {{/name}}, the innermost first"
                             : "a tag is {{name}}; to write {{ itself, change the delimiters with {{=<% %>=}}");
    }

    void add_children(const mustache::component<std::string>& parent) {
        using mustache::tag_type;
        for (const mustache::component<std::string>& child : parent.children) {
            const int line = line_at(child.position);
            const auto add = [&](TokenType type) {
                tokens_.push_back({type, type == TokenType::text ? child.text : child.tag.name, line});
            };
            switch (child.tag.type) {
                case tag_type::text: add(TokenType::text); break;
                case tag_type::variable: add(TokenType::value); break;
                case tag_type::unescaped_variable: add(TokenType::raw_value); break;
                case tag_type::section_begin: add(TokenType::section); break;
                case tag_type::section_begin_inverted: add(TokenType::inverted_section); break;
                case tag_type::partial:
                    fail_in_template(
                        file_, line,
                        fmt::format("it asks for '{}', but a template reads no other file", child.tag.name),
                        "copy that text here");
                default: add(TokenType::comment);
            }
            if (!child.tag.is_section_begin()) continue;
            add_children(child);
            add(TokenType::end);
        }
    }

    const std::string& file_;
    std::vector<std::size_t> line_ends_;
    std::vector<TemplateToken> tokens_;
};

bool is_line_of_one_tag(std::span<const TemplateToken> line) {
    int tags = 0;
    for (const TemplateToken& token : line) {
        if (token.type == TokenType::value || token.type == TokenType::raw_value) return false;
        if (token.type == TokenType::text && !trim(token.text).empty()) return false;
        tags += token.type == TokenType::text ? 0 : 1;
    }
    return tags == 1;
}

}  // namespace

std::vector<TemplateToken> parse_mustache(const std::string& file, const std::string& text) {
    check_template_size(file, text);
    // The library gives each space and each line break a token of its own.
    const std::vector<TemplateToken> all = TemplateReader(file, text).take();
    std::vector<TemplateToken> tokens;
    for (std::size_t start = 0, end = 0; start < all.size(); start = end) {
        while (end < all.size() && (all[end].type != TokenType::text || all[end].text != "\n")) ++end;
        end = std::min(end + 1, all.size());
        const std::span line = std::span(all).subspan(start, end - start);
        const bool drops_text = is_line_of_one_tag(line);
        for (const TemplateToken& token : line) {
            const bool is_text = token.type == TokenType::text;
            if (token.type == TokenType::comment || (is_text && drops_text)) continue;
            if (is_text && !tokens.empty() && tokens.back().type == TokenType::text) {
                tokens.back().text += token.text;
            } else {
                tokens.push_back(token);
            }
        }
    }
    return tokens;
}

void fail_in_template(std::string_view file, int line, std::string message, std::string hint) {
    fail_at(fmt::format("{}:{}", file, line), Rule::bad_template, std::move(message), std::move(hint));
}

}  // namespace celmill
