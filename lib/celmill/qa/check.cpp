#include "celmill/qa/check.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "celmill/base/geometry.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/base/xml.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// A check has one of the three functions.
struct Check {
    Rule rule{};
    void (*of_sprite)(CheckedSprite&) = nullptr;
    void (*of_animation)(CheckedSprite&, const Animation&) = nullptr;
    void (*of_motion)(CheckedSprite&, const Animation&) = nullptr;  ///< only for those that someone made
};

constexpr std::array checks{
    Check{.rule = Rule::cut_through, .of_sprite = find_cut_through},
    Check{.rule = Rule::blank_frame, .of_motion = find_blank_frames},
    Check{.rule = Rule::repeated_frame, .of_motion = find_repeated_frames},
    Check{.rule = Rule::loop_seam, .of_motion = find_loop_seam},
    Check{.rule = Rule::jitter, .of_sprite = find_jitter},
    Check{.rule = Rule::stray_pixel, .of_motion = find_stray_pixels},
    Check{.rule = Rule::unused_frame, .of_sprite = find_unused_frames},
    Check{.rule = Rule::fps_above_refresh, .of_animation = find_fps_above_refresh},
    Check{.rule = Rule::uneven_cadence, .of_animation = find_uneven_cadence},
    Check{.rule = Rule::flash, .of_animation = find_flashes},
    Check{.rule = Rule::lost_in_1bit, .of_sprite = find_losses_in_one_bit},
    Check{.rule = Rule::too_big_for_screen, .of_sprite = find_too_big_for_screen},
    Check{.rule = Rule::bus_too_slow, .of_animation = find_bus_too_slow},
};

/// The engine's line for the finding's animation, or else for one that plays its frame, or else for the sprite's cut.
Place place_of(const Diagnostic& finding, const Sprite& sprite) {
    const std::map<std::string, Place>& places = sprite.origin.animations_at;
    if (const auto own = places.find(finding.animation); own != places.end()) return own->second;
    for (const Animation& animation : sprite.animations) {
        if (finding.frame && places.contains(animation.name) &&
            std::ranges::count(animation.entries, *finding.frame, &Entry::frame) > 0)
            return places.at(animation.name);
    }
    return sprite.origin.stated_at;
}

Diagnostics run_check(const Check& check, CheckedSprite& checked) {
    checked.start(check.rule);
    if (check.of_sprite != nullptr) check.of_sprite(checked);
    for (const Animation& animation : checked.sprite.animations) {
        if (animation.allows(check.rule)) continue;
        checked.start(check.rule, &animation);
        if (check.of_animation != nullptr) check.of_animation(checked, animation);
        if (check.of_motion != nullptr && checked.is_judged(animation)) check.of_motion(checked, animation);
    }
    Diagnostics findings = checked.take_findings();
    const bool is_about_motion =
        check.of_motion != nullptr || check.rule == Rule::jitter || check.rule == Rule::cut_through;
    for (Diagnostic& finding : findings) {
        if (is_about_motion && checked.is_unplayed()) finding.severity = Severity::note;
        finding.stated_at =
            finding.rule == Rule::stale_slice ? checked.sprite.origin.stated_at : place_of(finding, checked.sprite);
    }
    return findings;
}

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
    const auto shown = first == findings.end() ? findings.begin() : first;
    if (shown != findings.end() && shown->stated_at.line > 0) {
        test.append_attribute("file") = printable(shown->stated_at.file).c_str();
        test.append_attribute("line") = shown->stated_at.line;
    }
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
        const Place& place = finding.stated_at;
        text += fmt::format("::{} file={},{}title={}::{}", level, property(place.empty() ? finding.file : place.file),
                            place.line > 0 ? fmt::format("line={},", place.line) : "", id_of(finding.rule),
                            message(finding.message));
        for (const std::string& line : detail_lines(finding)) text += "%0A" + message(line);
        text += '\n';
    }
    return text;
}

}  // namespace

Diagnostics check_sprite(CheckedSprite& checked) {
    Diagnostics findings;
    for (const Check& check : checks) append(findings, run_check(check, checked));
    return findings;
}

bool depends_on_refresh(Rule rule) {
    return rule == Rule::fps_above_refresh || rule == Rule::uneven_cadence;
}

std::vector<Diagnostics> check_refreshes(Sprite sprite, std::span<const Refresh> refreshes, Workers& workers) {
    // These rules look at no pixel, so there need be none to measure.
    sprite.frames = Frames(std::vector(sprite.frames.count(), Frame::of(Image({1, 1}))));
    QaOptions options{.on_screen = true};
    const DeviceOptions device;
    CheckedSprite checked(sprite, options, device, workers);
    std::vector<Diagnostics> findings;
    for (const Refresh& refresh : refreshes) {
        options.refresh = refresh;
        Diagnostics& found = findings.emplace_back();
        for (const Check& check : checks) {
            if (depends_on_refresh(check.rule)) append(found, run_check(check, checked));
        }
    }
    return findings;
}

bool is_allowed_by(std::span<const Animation> animations, const Diagnostic& finding) {
    if (finding.frame) return frames_allowing(animations, finding.rule).contains(*finding.frame);
    const auto own = std::ranges::find(animations, finding.animation, &Animation::name);
    return own != animations.end() && own->allows(finding.rule);
}

Diagnostics check_budget(std::vector<FlashUse> uses, std::int64_t budget) {
    constexpr std::size_t most_named = 3;
    std::int64_t total = 0;
    for (const FlashUse& use : uses) total += use.bytes;
    if (total <= budget) return {};
    std::ranges::stable_sort(uses, std::greater(), &FlashUse::bytes);
    std::vector<std::string> largest;
    for (const FlashUse& use : std::span(uses).first(std::min(uses.size(), most_named)))
        largest.push_back(fmt::format("'{}' ({})", use.sprite, use.bytes));
    return {{.rule = Rule::flash_budget,
             .file = uses[0].file,
             .sprite = uses[0].sprite,
             .message = fmt::format("the sprites take {} bytes of flash, {} over the budget of {}; largest: {}", total,
                                    total - budget, budget, join(largest, ", ")),
             .hint = "try --compress or --fit, or leave art out with --exclude"}};
}

std::string to_text(const CheckReport& report, ReportFormat format) {
    switch (format) {
        case ReportFormat::json: return json_report(report);
        case ReportFormat::junit: return junit_report(report);
        case ReportFormat::github: return github_report(report);
        default: return totals_of(report);
    }
}

Json finding_json(const Diagnostic& finding) {
    Json json = Json::object({{"rule", id_of(finding.rule)},
                              {"severity", name_of(finding.severity)},
                              {"sprite", finding.sprite},
                              {"animation", finding.animation.empty() ? Json() : Json(finding.animation)},
                              {"file", finding.file},
                              {"frame", finding.frame ? Json(*finding.frame) : Json()},
                              {"message", finding.message},
                              {"hint", finding.hint}});
    if (const Place& place = finding.stated_at; !place.empty())
        json["stated_at"] = Json::object({{"file", place.file}, {"line", place.line > 0 ? Json(place.line) : Json()}});
    return json;
}

Json findings_json(const Diagnostics& findings) {
    Json json = Json::array();
    for (const Diagnostic& finding : findings) json.push_back(finding_json(finding));
    return json;
}

}  // namespace celmill
