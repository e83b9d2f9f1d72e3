#include "celmill/base/diagnostic.h"

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill {

void fail(Rule rule, std::string message, std::string hint) {
    fail_at({}, rule, std::move(message), std::move(hint));
}

void fail_at(std::string_view file, Rule rule, std::string message, std::string hint) {
    throw Error({.rule = rule, .file = std::string(file), .message = std::move(message), .hint = std::move(hint)});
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

std::string to_text(const Diagnostic& diagnostic, bool colour) {
    constexpr std::array colour_codes{36, 33, 31};
    std::string severity(name_of(diagnostic.severity));
    if (colour) {
        severity =
            fmt::format("\x1b[1;{}m{}\x1b[0m", colour_codes[static_cast<std::size_t>(diagnostic.severity)], severity);
    }
    std::string text =
        fmt::format("{}: {}: {} [{}]\n", diagnostic.file.empty() ? "celmill" : printable(diagnostic.file), severity,
                    printable(diagnostic.message), id_of(diagnostic.rule));
    if (!diagnostic.hint.empty()) text += fmt::format("  hint: {}\n", printable(diagnostic.hint));
    return text;
}

}  // namespace celmill
