#include "celmill/export/templates/template.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/export/templates/context_schema.h"
#include "celmill/export/templates/escape.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

[[noreturn]] void fail_unknown_name(const std::string& file, int line, const std::string& name,
                                    std::span<const ContextShape> scopes) {
    std::vector<std::string> known;
    for (const ContextShape& scope : scopes) append(known, scope.names());
    const std::optional<std::string> close = closest_word(name, known);
    fail_in_template(file, line, fmt::format("there is no '{}' here", name),
                     close ? fmt::format("did you mean {}?", *close)
                           : "'celmill print context' shows the names; those of a list's items need its section");
}

bool shape_has(const ContextShape& shape, const std::string& name) {
    return std::ranges::count(shape.names(), name) > 0;
}

std::size_t innermost_with(const std::string& name, std::span<const ContextShape> scopes, const std::string& file,
                           int line) {
    for (std::size_t count = scopes.size(); count > 0; --count) {
        if (shape_has(scopes[count - 1], name)) return count - 1;
    }
    fail_unknown_name(file, line, name, scopes);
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

Template::Template(std::string file, const std::string& text)
    : file_(std::move(file)), needs_runtime_(text.find("#include \"celmill.h\"") != std::string::npos) {
    read_file_name();
    resolve(parse_mustache(file_, text));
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
            steps_[open.back()].end = steps_.size() - 1;
            open.pop_back();
            scopes.pop_back();
            continue;
        }
        if (name != ".") {
            for (const std::string_view part : split(name, '.')) step.path.emplace_back(part);
            step.scope = innermost_with(step.path[0], scopes, file_, line);
        }
        ContextShape shape = scopes[step.scope];
        for (const std::string& part : step.path) {
            if (!shape_has(shape, part)) fail_unknown_name(file_, line, part, {&shape, 1});
            shape = shape.member(part);
            names_.insert(part);
        }
        if (type == Type::section || type == Type::inverted_section) {
            if (open.size() == deepest)
                fail_in_template(file_, line, fmt::format("sections are over {} deep", deepest), "close some first");
            open.push_back(steps_.size() - 1);
            scopes.push_back(type == Type::section ? shape.inside() : ContextShape(scopes.back()));
        } else if (shape.is_list() || shape.is_object()) {
            fail_in_template(file_, line, fmt::format("'{}' has many values, and no text of its own", name),
                             fmt::format("go into it with {{{{#{0}}}}}...{{{{/{0}}}}}", name));
        }
    }
}

std::string Template::render(const Json& context, TemplateBudget& budget) const {
    Renderer renderer(*this, context, budget);
    renderer.run(0, steps_.size());
    return renderer.take();
}

}  // namespace celmill
