#include "celmill/base/diagnostic.h"

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

enum class Effect : std::uint8_t { stops, bad_usage, allowable };

struct RuleRow {
    Rule rule;
    std::string_view id;
    Effect effect;
};

constexpr std::array rule_table{
    RuleRow{Rule::bad_frame, "bad-frame", Effect::stops},
    RuleRow{Rule::bad_grid, "bad-grid", Effect::stops},
    RuleRow{Rule::bad_image, "bad-image", Effect::stops},
    RuleRow{Rule::bad_json, "bad-json", Effect::stops},
    RuleRow{Rule::bad_list, "bad-list", Effect::stops},
    RuleRow{Rule::bad_map, "bad-map", Effect::stops},
    RuleRow{Rule::bad_palette, "bad-palette", Effect::stops},
    RuleRow{Rule::bad_rate, "bad-rate", Effect::stops},
    RuleRow{Rule::bad_scene, "bad-scene", Effect::stops},
    RuleRow{Rule::bad_setting, "bad-setting", Effect::bad_usage},
    RuleRow{Rule::bad_sidecar, "bad-sidecar", Effect::stops},
    RuleRow{Rule::bad_template, "bad-template", Effect::stops},
    RuleRow{Rule::bad_usage, "bad-usage", Effect::bad_usage},
    RuleRow{Rule::bad_xml, "bad-xml", Effect::stops},
    RuleRow{Rule::exists, "exists", Effect::stops},
    RuleRow{Rule::expect, "expect", Effect::stops},
    RuleRow{Rule::limit, "limit", Effect::stops},
    RuleRow{Rule::missing_art, "missing-art", Effect::stops},
    RuleRow{Rule::name_clash, "name-clash", Effect::stops},
    RuleRow{Rule::no_match, "no-match", Effect::stops},
    RuleRow{Rule::out_of_memory, "out-of-memory", Effect::stops},
    RuleRow{Rule::overwrites_art, "overwrites-art", Effect::stops},
    RuleRow{Rule::stale, "stale", Effect::stops},
    RuleRow{Rule::too_big, "too-big", Effect::stops},
    RuleRow{Rule::unreadable, "unreadable", Effect::stops},
    RuleRow{Rule::unwritable, "unwritable", Effect::stops},
    RuleRow{Rule::atlas_image, "atlas-image", Effect::allowable},
    RuleRow{Rule::blank_on_device, "blank-on-device", Effect::allowable},
    RuleRow{Rule::cell_guess, "cell-guess", Effect::allowable},
    RuleRow{Rule::compressed, "compressed", Effect::allowable},
    RuleRow{Rule::duplicate_number, "duplicate-number", Effect::allowable},
    RuleRow{Rule::format_limit, "format-limit", Effect::allowable},
    RuleRow{Rule::frame_gap, "frame-gap", Effect::allowable},
    RuleRow{Rule::ignored_setting, "ignored-setting", Effect::allowable},
    RuleRow{Rule::lit_background, "lit-background", Effect::allowable},
    RuleRow{Rule::missing_frame, "missing-frame", Effect::allowable},
    RuleRow{Rule::partly_read, "partly-read", Effect::allowable},
    RuleRow{Rule::replaced, "replaced", Effect::allowable},
    RuleRow{Rule::rounded, "rounded", Effect::allowable},
    RuleRow{Rule::short_cell, "short-cell", Effect::allowable},
    RuleRow{Rule::size_mismatch, "size-mismatch", Effect::allowable},
    RuleRow{Rule::split_animation, "split-animation", Effect::allowable},
    RuleRow{Rule::stale_slice, "stale-slice", Effect::allowable},
    RuleRow{Rule::unmatched_entry, "unmatched-entry", Effect::allowable},
    RuleRow{Rule::unread_file, "unread-file", Effect::allowable},
    RuleRow{Rule::blank_frame, "blank-frame", Effect::allowable},
    RuleRow{Rule::bus_too_slow, "bus-too-slow", Effect::allowable},
    RuleRow{Rule::cut_through, "cut-through", Effect::allowable},
    RuleRow{Rule::flash, "flash", Effect::allowable},
    RuleRow{Rule::flash_budget, "flash-budget", Effect::allowable},
    RuleRow{Rule::fps_above_refresh, "fps-above-refresh", Effect::allowable},
    RuleRow{Rule::jitter, "jitter", Effect::allowable},
    RuleRow{Rule::loop_seam, "loop-seam", Effect::allowable},
    RuleRow{Rule::lost_in_1bit, "lost-in-1bit", Effect::allowable},
    RuleRow{Rule::lost_transparency, "lost-transparency", Effect::allowable},
    RuleRow{Rule::repeated_frame, "repeated-frame", Effect::allowable},
    RuleRow{Rule::stray_pixel, "stray-pixel", Effect::allowable},
    RuleRow{Rule::too_big_for_screen, "too-big-for-screen", Effect::allowable},
    RuleRow{Rule::uneven_cadence, "uneven-cadence", Effect::allowable},
    RuleRow{Rule::unused_frame, "unused-frame", Effect::allowable},
    RuleRow{Rule::wrong_scale, "wrong-scale", Effect::allowable},
};

static_assert([] {
    for (std::size_t i = 0; i < rule_table.size(); ++i) {
        if (static_cast<std::size_t>(rule_table[i].rule) != i) return false;
    }
    return rule_table.back().rule == last_rule;
}());

}  // namespace

std::string_view id_of(Rule rule) {
    return rule_table[static_cast<std::size_t>(rule)].id;
}

bool is_usage_fault(Rule rule) {
    return rule_table[static_cast<std::size_t>(rule)].effect == Effect::bad_usage;
}

std::vector<std::string> allowable_rule_ids() {
    std::vector<std::string> ids;
    for (const RuleRow& row : rule_table) {
        if (row.effect == Effect::allowable) ids.emplace_back(row.id);
    }
    std::ranges::sort(ids);
    return ids;
}

Rule parse_allowable_rule(std::string_view id) {
    static const std::vector<std::string> ids = allowable_rule_ids();
    return std::ranges::find(rule_table, ids[find_choice(id, ids)], &RuleRow::id)->rule;
}

void fail(Rule rule, std::string message, std::string hint) {
    fail_at("", rule, std::move(message), std::move(hint));
}

void fail_at(std::string_view file, Rule rule, std::string message, std::string hint) {
    throw Error({.rule = rule, .file = std::string(file), .message = std::move(message), .hint = std::move(hint)});
}

void fail_at(const Place& place, Rule rule, std::string message, std::string hint) {
    throw Error(
        {.rule = rule, .file = place.file, .message = std::move(message), .hint = std::move(hint), .stated_at = place});
}

void fail_at(std::string_view file, const Error& error) {
    fail_at(file, error.diagnostic().rule, error.diagnostic().message, error.diagnostic().hint);
}

Diagnostic out_of_memory() {
    return {.rule = Rule::out_of_memory,
            .message = "ran out of memory",
            .hint = "use fewer --jobs, smaller art, or --atlas sprite"};
}

Diagnostic warning(Rule rule, std::string message, std::string hint) {
    return {.severity = Severity::warning, .rule = rule, .message = std::move(message), .hint = std::move(hint)};
}

Diagnostic note(Rule rule, std::string message, std::string hint) {
    return {.severity = Severity::note, .rule = rule, .message = std::move(message), .hint = std::move(hint)};
}

bool attempt(Diagnostics& diagnostics, std::string_view file, const std::function<void()>& work) {
    const std::size_t before = diagnostics.size();
    bool finished = false;
    try {
        work();
        finished = true;
    } catch (const Error& error) {
        diagnostics.push_back(error.diagnostic());
    } catch (const std::bad_alloc&) {
        diagnostics.push_back(out_of_memory());
    } catch (const std::length_error&) {
        // Where addresses have 32 bits, a container is too long before its memory is asked for.
        diagnostics.push_back(out_of_memory());
    }
    for (Diagnostic& added : std::span(diagnostics).subspan(before)) {
        if (added.file.empty()) added.file = file;
    }
    return finished;
}

bool has_failure(const Diagnostics& diagnostics, bool strict) {
    return std::ranges::any_of(diagnostics, [&](const Diagnostic& each) { return is_failure(each, strict); });
}

int count(const Diagnostics& diagnostics, Severity severity) {
    return static_cast<int>(std::ranges::count(diagnostics, severity, &Diagnostic::severity));
}

bool succeeds(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::string_view name_of(Severity severity) {
    constexpr std::array<std::string_view, 3> names{"note", "warning", "error"};
    return names[static_cast<std::size_t>(severity)];
}

Diagnostics as_findings(Diagnostics diagnostics) {
    for (Diagnostic& each : diagnostics) {
        if (each.warns_in_check) each.severity = Severity::warning;
    }
    return diagnostics;
}

std::string to_text(const Place& place) {
    return place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : place.file;
}

std::vector<std::string> detail_lines(const Diagnostic& diagnostic) {
    std::vector<std::string> lines;
    if (!diagnostic.stated_at.empty() && diagnostic.stated_at.file != diagnostic.file)
        lines.push_back("picture: " + diagnostic.file);
    if (!diagnostic.hint.empty()) lines.push_back("hint: " + diagnostic.hint);
    return lines;
}

std::string to_text(const Diagnostic& diagnostic, bool colour) {
    constexpr std::array colour_codes{36, 33, 31};
    std::string severity(name_of(diagnostic.severity));
    if (colour) {
        severity =
            fmt::format("\x1b[1;{}m{}\x1b[0m", colour_codes[static_cast<std::size_t>(diagnostic.severity)], severity);
    }
    const std::string where = diagnostic.stated_at.empty() ? diagnostic.file : to_text(diagnostic.stated_at);
    std::string text = fmt::format("{}: {}: {} [{}]\n", where.empty() ? "celmill" : printable(where), severity,
                                   printable(diagnostic.message), id_of(diagnostic.rule));
    for (const std::string& line : detail_lines(diagnostic)) text += fmt::format("  {}\n", printable(line));
    return text;
}

}  // namespace celmill
