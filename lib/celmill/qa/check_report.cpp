#include "celmill/qa/check_report.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/geometry.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/base/xml.h"

namespace celmill {
namespace {

std::string totals_of(const CheckReport& report) {
    return fmt::format("{} checked: {}, {}, {}{}\n", plural(count_of(report.sprites), "sprite"),
                       plural(count(report.findings, Severity::error), "error"),
                       plural(count(report.findings, Severity::warning), "warning"),
                       plural(count(report.findings, Severity::note), "note"),
                       report.accepted ? fmt::format("; {} in the baseline", *report.accepted) : "");
}

std::string json_report(const CheckReport& report) {
    Json json = Json::object({{"findings", findings_json(report.findings)}});
    if (report.accepted) json["accepted"] = *report.accepted;
    return to_text(json);
}

/// Returns whether the case fails. XML cannot hold control characters, so they are spelt out.
bool add_test_case(pugi::xml_node suite, std::string_view name, const Diagnostics& findings, bool strict) {
    pugi::xml_node test = add_element(suite, "testcase", {{"classname", "celmill"}, {"name", name}});
    std::string lines;
    for (const Diagnostic& finding : findings) {
        const std::string text = to_text(finding);
        for (const std::string_view line : words(text, "\n")) lines += printable(line) + "\n";
    }
    const auto first = std::ranges::find_if(findings, [&](const Diagnostic& each) { return is_failure(each, strict); });
    if (first == findings.end()) {
        if (!lines.empty()) add_element(test, "system-out").text() = lines.c_str();
        return false;
    }
    add_element(test, "failure", {{"type", id_of(first->rule)}, {"message", first->message}}).text() = lines.c_str();
    return true;
}

/// A test case for each sprite, or for each file that gave none.
std::string junit_report(const CheckReport& report) {
    std::map<std::string, Diagnostics> cases;
    for (const std::string& sprite : report.sprites) cases.try_emplace(sprite);
    for (const Diagnostic& finding : report.findings)
        cases[finding.sprite.empty() ? finding.file : finding.sprite].push_back(finding);

    pugi::xml_document document;
    pugi::xml_node suite = add_element(add_element(document, "testsuites"), "testsuite",
                                       {{"name", "celmill check"}, {"tests", count_of(cases)}});
    int failures = 0;
    for (const auto& [name, findings] : cases) failures += add_test_case(suite, name, findings, report.strict);
    suite.append_attribute("failures") = failures;
    suite.append_attribute("errors") = 0;
    return to_text(document);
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
                         {"animation", finding.animation.empty() ? Json() : Json(finding.animation)},
                         {"file", finding.file},
                         {"frame", finding.frame ? Json(*finding.frame) : Json()},
                         {"message", finding.message},
                         {"hint", finding.hint}});
}

Json findings_json(const Diagnostics& findings) {
    Json json = Json::array();
    for (const Diagnostic& finding : findings) json.push_back(finding_json(finding));
    return json;
}

}  // namespace celmill
