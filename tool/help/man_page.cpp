#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/embedded.h"
#include "tool/help/help.h"

namespace celmill::tool {
namespace {

std::string roff(std::string_view text) {
    return "\\&" + replace_all(replace_all(text, "-", "\\-"), "'", "\\(aq");
}

std::string item(std::string_view term, std::string_view description) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(description));
}

}  // namespace

std::string man_page() {
    std::string page = fmt::format(
        ".TH CELMILL 1 \"\" \"celmill {}\"\n.nh\n.ad l\n.SH NAME\ncelmill \\- {}\n.SH SYNOPSIS\n.B celmill\nCOMMAND "
        "[ART...] [FLAGS]\n.PP\n{}\n.SH COMMANDS\n",
        embedded::version, tagline, about_art);
    for (const Command& command : commands()) {
        page += fmt::format(".SS {} {}\n{}\n", command.name, roff(command.operands), roff(command.summary));
        for (const Option& option : command.own_options) page += item(spelling_of(option), description_of(option));
        page += ".PP\n.RS\n.nf\n";
        for (const std::string_view example : command.examples) page += roff(example) + "\n";
        page += ".fi\n.RE\n";
    }
    page += ".SH SETTINGS\nEach is a flag, and a key of the same name in celmill.json.\n" +
            item("--project FILE", "reads another project file");
    std::string_view heading;
    for (const Setting& setting : settings_table()) {
        if (std::exchange(heading, name_of(setting.topic)) != name_of(setting.topic))
            page += fmt::format(".SS {}\n", heading);
        page += item(spelling_of(option_for(setting)), description_of(option_for(setting)));
    }
    page += ".SH FORMATS\n";
    for (const Format& format : formats()) page += item(format.name, format.summary);
    return page +
           fmt::format(
               ".SH EXIT STATUS\n{}\n.SH ENVIRONMENT\n{}.SH SEE ALSO\nThe manual, installed in share/doc/celmill.\n",
               about_exit, item("NO_COLOR", "turns colour off"));
}

}  // namespace celmill::tool
