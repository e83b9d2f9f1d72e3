#include "tool/console.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "tool/process.h"

namespace celmill::tool {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> interrupted = false;

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// The art as a command's operands, unless a project file names it. A path that a shell might misread is "ART".
std::string art_operands(const Project& project) {
    if (!project.file().path.empty()) return "";
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
    };
    std::string operands;
    for (const Path& path : project.art()) {
        const std::string text = path.generic_string();
        if (!std::ranges::all_of(text, is_plain) || text.starts_with('-')) return " ART";
        operands += ' ' + text;
    }
    return operands;
}

/// Sums up `guesses`, which has the gravest first.
Diagnostic summary_of(const Diagnostics& guesses, const Project& project, bool are_written) {
    Diagnostic summary{
        .severity = guesses[0].severity,
        .rule = Rule::cell_guess,
        .message = fmt::format("{} cuts are {}", guesses.size(), are_written ? "unconfirmed" : "in doubt"),
        .hint = fmt::format("settle them one by one in 'celmill edit{}'", are_written ? "" : art_operands(project))};
    if (const int errors = count(guesses, Severity::error); errors > 0) {
        summary.message += fmt::format(", and the build stops for {} of unknown cell", plural(errors, "sheet"));
        summary.hint += fmt::format("; or go on with the likeliest cells, by 'celmill init{}' or --allow cell-guess",
                                    project.file().path.empty() ? art_operands(project) : " --update");
    }
    return summary;
}

/// If the notes of `cell-guess`, or else its warnings and errors, are many, moves them to the end with one summary in
/// place of their hints. A terminal gets only the first few.
void sum_up_guesses(Diagnostics& diagnostics, bool of_notes, const Project& project, bool writes_guesses) {
    constexpr std::size_t most_with_hints = 4;
    constexpr std::size_t examples = 3;
    const auto is_guess = [&](const Diagnostic& each) {
        return each.rule == Rule::cell_guess && (each.severity == Severity::note) == of_notes;
    };
    Diagnostics guesses;
    std::ranges::copy_if(diagnostics, std::back_inserter(guesses), is_guess);
    if (guesses.size() <= most_with_hints) return;
    std::erase_if(diagnostics, is_guess);
    std::ranges::stable_sort(guesses, std::greater(), &Diagnostic::severity);
    Diagnostic summary = summary_of(guesses, project, of_notes || writes_guesses);
    if (terminal_size(Stream::err) && environment("CI").empty()) {
        guesses.resize(examples);
        summary.message += "; add '2>&1 | cat' to list them all";
    }
    for (Diagnostic& guess : guesses) guess.hint.clear();
    guesses.push_back(std::move(summary));
    append(diagnostics, std::move(guesses));
}

}  // namespace

bool wants_colour(Stream stream) {
    return terminal_size(stream) && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

void print(std::string_view text) {
    if (const std::error_code error = write_to(Stream::out, text))
        fail(Rule::unwritable, "cannot write the results: " + error.message(), "check where the output is sent");
}

void print_error(std::string_view text) {
    std::ignore = write_to(Stream::err, text);  // there is nowhere left to report a failure
}

Exit report(const Diagnostics& diagnostics, const Settings& settings) {
    const bool colour = !diagnostics.empty() && wants_colour(Stream::err);
    for (const Diagnostic& diagnostic : diagnostics) {
        if (!settings.quiet || diagnostic.severity != Severity::note) print_error(to_text(diagnostic, colour));
    }
    return has_failure(diagnostics, settings.strict) ? Exit::failed : Exit::fine;
}

Exit report(Diagnostics diagnostics, const Project& project, bool writes_guesses) {
    for (const bool of_notes : {true, false}) sum_up_guesses(diagnostics, of_notes, project, writes_guesses);
    return report(diagnostics, project.settings());
}

Exit filter_and_report(Diagnostics raw, const Project& project) {
    return report(project.filtered(std::move(raw)), project);
}

void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM})
        static_cast<void>(std::signal(number, [](int /*number*/) { interrupted = true; }));
}

bool is_interrupted() {
    return interrupted;
}

ProgressLine::ProgressLine(bool quiet)
    : next_(std::chrono::steady_clock::now() + 300ms),
      enabled_(!quiet && terminal_size(Stream::err) && environment("TERM") != "dumb") {}

void ProgressLine::erase() {
    if (std::exchange(shown_, false)) print_error("\r\x1b[K");
}

void ProgressLine::update(int done, int total) {
    if (!enabled_) return;
    const std::scoped_lock lock(mutex_);
    done_ = std::max(done_, done);
    total_ = total;
    draw(nullptr);
}

StepListener ProgressLine::listener() {
    if (!enabled_) return {};
    return [this](const Step& step) {
        const std::scoped_lock lock(mutex_);
        draw(&step);
    };
}

void ProgressLine::draw(const Step* step) {
    constexpr int width = 24;
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + 100ms;
    shown_ = true;
    std::vector<std::string> parts;
    int filled = 0;
    if (step != nullptr) {
        filled = step->number * width / step->count;
        parts.push_back(fmt::format("{}{}{} {} of {}", printable(step->sprite), step->sprite.empty() ? "" : ": ",
                                    step->unit, step->number, step->count));
    }
    if (total_ > 0) {
        filled = done_ * width / total_;
        parts.insert(parts.begin(), fmt::format("{} of {}", done_, total_));
    }
    // With wrapping off, a long name cannot start a second line.
    print_error(fmt::format("\r\x1b[?7l{}{} {}\x1b[K\x1b[?7h", repeated("█", filled), repeated("·", width - filled),
                            join(parts, ", ")));
}

}  // namespace celmill::tool
