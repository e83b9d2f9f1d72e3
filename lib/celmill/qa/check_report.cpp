#include "celmill/qa/check_report.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "celmill/base/geometry.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

std::string totals_of(const CheckReport& report) {
    return fmt::format("{} checked: {}, {}, {}\n", plural(count_of(report.sprites), "sprite"),
                       plural(count(report.findings, Severity::error), "error"),
                       plural(count(report.findings, Severity::warning), "warning"),
                       plural(count(report.findings, Severity::note), "note"));
}

std::string json_report(const CheckReport& report) {
    Json findings = Json::array();
    for (const Diagnostic& finding : report.findings) findings.push_back(finding_json(finding));
    return to_text(Json::object({{"findings", std::move(findings)}}));
}

/// A test case for each sprite, or for each file that gave none.
std::string junit_report(const CheckReport& report) {
    std::map<std::string, Diagnostics> cases;
    for (const std::string& sprite : report.sprites) cases.try_emplace(sprite);
    for (const Diagnostic& finding : report.findings)
        cases[finding.sprite.empty() ? finding.file : finding.sprite].push_back(finding);
    std::string body;
    int failures = 0;
    for (const auto& [name, findings] : cases) {
        std::string lines;
        for (const Diagnostic& finding : findings) {
            const std::string text = to_text(finding);
            for (const std::string_view line : words(text, "\n")) lines += escape_markup(line) + "\n";
        }
        const auto failure = std::ranges::find_if(
            findings, [&](const Diagnostic& finding) { return is_failure(finding, report.strict); });
        body += fmt::format(R"(    <testcase classname="celmill" name="{}">)", escape_markup(name));
        if (failure != findings.end()) {
            ++failures;
            body += fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", id_of(failure->rule),
                                escape_markup(failure->message), lines);
        } else if (!lines.empty()) {
            body += fmt::format("<system-out>{}</system-out>", lines);
        }
        body += "</testcase>\n";
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"celmill check\" tests=\"{}\" failures=\"{}\" errors=\"0\">\n{}  "
        "</testsuite>\n</testsuites>\n",
        cases.size(), failures, body);
}

std::string github_report(const CheckReport& report) {
    const auto message = [](std::string_view text) { return replace_all(printable(text), "%", "%25"); };
    const auto property = [&](std::string_view text) {
        return replace_all(replace_all(message(text), ":", "%3A"), ",", "%2C");
    };
    std::string text;
    for (const Diagnostic& finding : report.findings) {
        const std::string_view level = is_failure(finding, report.strict)      ? "error"
                                       : finding.severity == Severity::warning ? "warning"
                                                                               : "notice";
        text += fmt::format("::{} file={},title={}::{}{}\n", level, property(finding.file), id_of(finding.rule),
                            message(finding.message), finding.hint.empty() ? "" : "%0Ahint: " + message(finding.hint));
    }
    return text;
}

}  // namespace

std::string to_text(const CheckReport& report, ReportFormat format) {
    switch (format) {
        case ReportFormat::json: return json_report(report);
        case ReportFormat::junit: return junit_report(report);
        case ReportFormat::github: return github_report(report);
        default: return totals_of(report);
    }
}

Json finding_json(const Diagnostic& finding) {
    return Json::object({{"rule", id_of(finding.rule)},
                         {"severity", name_of(finding.severity)},
                         {"sprite", finding.sprite},
                         {"file", finding.file},
                         {"frame", finding.frame ? Json(*finding.frame) : Json()},
                         {"message", finding.message},
                         {"hint", finding.hint}});
}

}  // namespace celmill
