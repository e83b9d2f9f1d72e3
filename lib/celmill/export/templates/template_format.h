#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/export/formats.h"
#include "celmill/export/templates/template.h"

namespace celmill {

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
