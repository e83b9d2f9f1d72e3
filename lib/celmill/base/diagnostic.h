#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/rule.h"

namespace celmill {

enum class Severity : std::uint8_t { note, warning, error };

/// Something to tell the user: where, what, and what to do about it.
struct Diagnostic {
    Severity severity = Severity::error;
    Rule rule{};
    std::string file;  ///< may end in ":line"
    std::string sprite;
    std::optional<int> frame;
    std::string message;
    std::string hint;
    std::string animation;  ///< the first that `check` found it in. No build has one, so it is not among the `fields`

    bool operator==(const Diagnostic&) const = default;

    static void fields(auto& self, auto& visit) {
        visit(self.severity, self.rule, self.file, self.sprite, self.frame, self.message, self.hint);
    }
};

using Diagnostics = std::vector<Diagnostic>;

/// Ends the work on one file or one output. `attempt` turns it back into a diagnostic.
class Error : public std::exception {
public:
    explicit Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
    const char* what() const noexcept override { return diagnostic_.message.c_str(); }
    const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

/// Throws an `Error` whose file the nearest `attempt` fills in.
[[noreturn]] void fail(Rule rule, std::string message, std::string hint = {});
[[noreturn]] void fail_at(std::string_view file, Rule rule, std::string message, std::string hint = {});

/// Throws the same fault again, as one of `file`.
[[noreturn]] void fail_at(std::string_view file, const Error& error);

Diagnostic out_of_memory();
Diagnostic warning(Rule rule, std::string message, std::string hint = {});
Diagnostic note(Rule rule, std::string message, std::string hint = {});

/// Runs `work`, and returns whether it finished. An `Error`, or memory running out, is added to `diagnostics`.
/// Whatever was added meanwhile without a file of its own gets `file`.
bool attempt(Diagnostics& diagnostics, std::string_view file, const std::function<void()>& work);

/// Whether `work` finishes. For a question whose answer is no if it throws an `Error`.
bool succeeds(const std::function<void()>& work);

/// Whether it fails the run. With `strict`, a warning does.
inline bool is_failure(const Diagnostic& diagnostic, bool strict) {
    return diagnostic.severity >= (strict ? Severity::warning : Severity::error);
}

bool has_failure(const Diagnostics& diagnostics, bool strict = false);
int count(const Diagnostics& diagnostics, Severity severity);

template <class T>
void append(std::vector<T>& to, std::vector<T> from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

std::string_view name_of(Severity severity);

/// "path: warning: message [rule]", and a line for the hint. Control characters are escaped.
std::string to_text(const Diagnostic& diagnostic, bool colour = false);

}  // namespace celmill
