#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/json.h"
#include "celmill/base/limits.h"

namespace celmill {
namespace {

/// The place of the quote that closes the string which starts at `open`.
std::size_t end_of_string(std::string_view text, std::size_t open) {
    std::size_t at = open + 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    return at;
}

/// Blanks what people add to JSON by hand: comments, trailing commas and no-break spaces. Positions stay as they are.
std::string strict_json(std::string_view text) {
    std::string strict(text);
    const auto blank = [&](std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < std::min(to, strict.size()); ++i) {
            if (strict[i] != '\n') strict[i] = ' ';
        }
    };
    std::size_t open_comma = std::string::npos;
    for (std::size_t i = 0; i < strict.size(); ++i) {
        const std::string_view rest = std::string_view(strict).substr(i);
        if (rest.starts_with("//") || rest.starts_with('#')) {
            blank(i, strict.find('\n', i));
        } else if (rest.starts_with("/*")) {
            const std::size_t close = strict.find("*/", i + 2);
            if (close == std::string::npos) break;
            blank(i, close + 2);
        } else if (rest.starts_with("\u00A0")) {
            blank(i, i + 2);
        } else if (rest[0] != ' ' && rest[0] != '\n' && rest[0] != '\t') {
            if ((rest[0] == ']' || rest[0] == '}') && open_comma != std::string::npos) strict[open_comma] = ' ';
            open_comma = rest[0] == ',' ? i : std::string::npos;
            if (rest[0] == '"') i = end_of_string(strict, i);
        }
    }
    return strict;
}

/// Takes the parser's events, so that the depth limit holds while it reads and not after, repeated keys stay,
/// and no key is searched for.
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

}  // namespace

std::vector<int> json_key_lines(std::string_view text) {
    const std::string strict = strict_json(text);
    std::vector<int> lines;
    int line = 1;
    int line_of_string = 1;
    for (std::size_t at = 0; at < strict.size(); ++at) {
        line += strict[at] == '\n' ? 1 : 0;
        if (strict[at] == ':') lines.push_back(line_of_string);
        if (strict[at] != '"') continue;
        line_of_string = line;
        at = end_of_string(strict, at);
    }
    return lines;
}

Json parse_json(std::string_view text) {
    const std::string strict = strict_json(text);
    JsonBuilder builder(strict);
    Json::sax_parse(strict, &builder);
    return builder.take();
}

}  // namespace celmill
