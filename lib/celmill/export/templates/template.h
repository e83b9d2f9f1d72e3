#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/export/formats.h"

namespace celmill {

inline constexpr std::size_t most_template_bytes = 64 << 10;

/// A tag of a Mustache template, or the text between two tags.
struct TemplateToken {
    enum class Type : std::uint8_t { text, value, raw_value, section, inverted_section, end, comment };

    Type type = Type::text;
    std::string text;  ///< for a tag, its name
    int line = 0;
};

/// What the files of one template and one atlas may still take. Sections within sections multiply.
struct TemplateBudget {
    std::int64_t steps = 1 << 24;
    std::int64_t bytes = 64 << 20;
};

/// A Mustache template whose names are all in schemas/template.schema.json, so that it works for any art.
class Template {
public:
    /// `file` ends in NAME.EXTENSION.mustache. Throws an `Error` of that file, with the line of the mistake.
    Template(std::string file, std::string_view text);

    /// "list" and "json" of "list.json.mustache".
    const std::string& folder() const { return folder_; }
    const std::string& ending() const { return ending_; }

    /// Whether any tag has that name, alone or between dots.
    bool uses(std::string_view name) const { return names_.contains(name); }

    /// Whether the output includes celmill.h.
    bool needs_runtime() const { return needs_runtime_; }

    /// `context` has at least the names that the template uses. Throws an `Error` when the budget runs out.
    std::string render(const Json& context, TemplateBudget& budget) const;

private:
    /// A token, and where its value is.
    struct Step {
        TemplateToken token;
        std::size_t scope = 0;  ///< 0 for the whole context, and one more for each open section
        std::vector<std::string> path;
        std::size_t end = 0;  ///< of a section: the index of its last step
    };
    class Renderer;

    void read_file_name();
    void resolve(std::vector<TemplateToken> tokens);

    std::string file_;
    std::string folder_;
    std::string ending_;
    std::vector<Step> steps_;
    std::set<std::string, std::less<>> names_;
    bool needs_runtime_ = false;
};

/// The user's templates that write into one folder, and so share its pages.
class TemplateFormat {
public:
    /// `templates` are at least one.
    explicit TemplateFormat(std::vector<Template> templates);
    TemplateFormat(const TemplateFormat&) = delete;
    TemplateFormat& operator=(const TemplateFormat&) = delete;
    ~TemplateFormat() = default;

    const Format& format() const { return format_; }

    /// Adds the pages, and each template's file: one for each page if it uses "this_page".
    void write(Job& job, Exported& exported) const;

private:
    std::vector<Template> templates_;
    std::string name_;
    Format format_;
};

/// The text of the template behind `--to name`. Throws an `Error` with a suggestion if there is none.
std::string_view built_in_template(std::string_view name);

}  // namespace celmill
