#include "tool/console.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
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

/// Stands for `count` diagnostics about guessed cells, all of that severity.
Diagnostic more_guesses(int count, Severity severity, bool writes_guesses) {
    const bool are_written = writes_guesses || severity == Severity::note;
    return {
        .severity = severity,
        .rule = Rule::cell_guess,
        .message = fmt::format("{} more cells are {}guesses; add '2>&1 | cat' to list them", count,
                               are_written ? "unconfirmed " : ""),
        .hint = are_written
                    ? "settle them with 'celmill edit'; or correct or delete each \"unconfirmed\" in the project file"
                    : "'celmill edit' settles each with a key; 'celmill init', or 'celmill init --update', writes them "
                      "down"};
}

/// Keeps the first few guesses of that severity, if there are many, and sums up the rest at the end.
void shorten_guesses(Diagnostics& diagnostics, Severity severity, bool writes_guesses) {
    constexpr int max_listed = 8;
    constexpr int examples = 3;
    const auto is_guess = [&](const Diagnostic& each) {
        return each.rule == Rule::cell_guess && each.severity == severity;
    };
    if (std::ranges::count_if(diagnostics, is_guess) <= max_listed) return;
    int seen = 0;
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return is_guess(each) && ++seen > examples; });
    diagnostics.push_back(more_guesses(seen - examples, severity, writes_guesses));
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

Exit report(const Diagnostics& diagnostics, const Settings& settings, bool writes_guesses) {
    const bool colour = !diagnostics.empty() && wants_colour(Stream::err);
    Diagnostics shown = diagnostics;
    if (terminal_size(Stream::err) && environment("CI").empty()) {
        for (const Severity severity : {Severity::note, Severity::warning})
            shorten_guesses(shown, severity, writes_guesses);
    }
    for (const Diagnostic& diagnostic : shown) {
        if (!settings.quiet || diagnostic.severity != Severity::note) print_error(to_text(diagnostic, colour));
    }
    return has_failure(diagnostics, settings.strict) ? Exit::failed : Exit::fine;
}

Exit filter_and_report(Diagnostics raw, const Project& project) {
    return report(project.filtered(std::move(raw)), project.settings());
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
