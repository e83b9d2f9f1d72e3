#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Errors, warnings and notes, and the rules that they are reported under.
namespace celmill {

/// What a diagnostic is about. Each has a row in diagnostic.cpp, in this order.
enum class Rule : std::uint8_t {
    // Faults that end the work on a file, an output or the run.
    bad_frame,
    bad_grid,
    bad_image,
    bad_json,
    bad_list,
    bad_map,
    bad_palette,
    bad_rate,
    bad_scene,
    bad_setting,
    bad_sidecar,
    bad_template,
    bad_usage,
    bad_xml,
    exists,
    expect,
    limit,
    missing_art,
    name_clash,
    no_match,
    out_of_memory,
    overwrites_art,
    stale,
    too_big,
    unreadable,
    unwritable,
    // Warnings and notes of reading and writing.
    atlas_image,
    blank_on_device,
    cell_guess,
    compressed,
    duplicate_number,
    format_limit,
    frame_gap,
    ignored_setting,
    lit_background,
    missing_frame,
    partly_read,
    replaced,
    rounded,
    short_cell,
    size_mismatch,
    split_animation,
    stale_slice,
    unmatched_entry,
    unread_file,
    // The findings of `check`.
    blank_frame,
    bus_too_slow,
    cut_through,
    flash,
    flash_budget,
    fps_above_refresh,
    jitter,
    loop_seam,
    lost_in_1bit,
    lost_transparency,
    repeated_frame,
    stray_pixel,
    too_big_for_screen,
    uneven_cadence,
    unused_frame,
    wrong_scale,
};

inline constexpr Rule last_rule = Rule::wrong_scale;

/// What messages show in brackets, and `--allow` takes.
std::string_view id_of(Rule rule);

/// Whether the rule blames the command line or the project file, so that the tool exits with status 2.
bool is_usage_fault(Rule rule);

/// The ids that `--allow` takes, sorted.
std::vector<std::string> allowable_rule_ids();

/// Throws an `Error` with a suggestion unless `--allow` takes `id`.
Rule parse_allowable_rule(std::string_view id);

enum class Severity : std::uint8_t { note, warning, error };

/// Where an engine's data states something.
struct Place {
    std::string file;
    int line = 0;  ///< from 1, or 0 for the whole file

    bool empty() const { return file.empty(); }
    bool operator==(const Place&) const = default;

    static void fields(auto& self, auto& visit) { visit(self.file, self.line); }
};

/// "hero.tscn:12".
std::string to_text(const Place& place);

/// Something to tell the user: where, what, and what to do about it.
struct Diagnostic {
    Severity severity = Severity::error;
    Rule rule{};
    std::string file;  ///< may end in ":line"
    std::string sprite;
    std::optional<int> frame;
    std::string message;
    std::string hint;
    std::string animation;  ///< the first one with the finding. Only `check` sets it, so `fields` leaves it out
    /// The names that it had before its sprite was joined or renamed. The "allow" of each applies too.
    std::vector<std::string> earlier_names;
    Place stated_at;              ///< the scene or clip that it concerns, in an engine's project
    bool warns_in_check = false;  ///< a fault of the art that does not hinder a build, where it is a note

    bool operator==(const Diagnostic&) const = default;

    static void fields(auto& self, auto& visit) {
        visit(self.severity, self.rule, self.file, self.sprite, self.frame, self.message, self.hint, self.earlier_names,
              self.stated_at);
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
[[noreturn]] void fail_at(const Place& place, Rule rule, std::string message, std::string hint);

/// Throws the same fault again, as one of `file`.
[[noreturn]] void fail_at(std::string_view file, const Error& error);

Diagnostic out_of_memory();
Diagnostic warning(Rule rule, std::string message, std::string hint = {});
Diagnostic note(Rule rule, std::string message, std::string hint = {});

/// Runs `work`, and returns whether it finished. An `Error`, or memory running out, is added to `diagnostics`.
/// Whatever was added meanwhile without a file of its own gets `file`.
bool attempt(Diagnostics& diagnostics, std::string_view file, const std::function<void()>& work);

/// Runs `work`, and returns false if it throws an `Error`.
bool succeeds(const std::function<void()>& work);

/// Whether the diagnostic fails the run. With `strict`, a warning does.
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

/// The diagnostics with the severities that `check` gives them.
Diagnostics as_findings(Diagnostics diagnostics);

/// What follows the message: the picture, if the message is shown at an engine's line, and the hint.
std::vector<std::string> detail_lines(const Diagnostic& diagnostic);

/// "path: warning: message [rule]", and its detail lines. Control characters are escaped.
std::string to_text(const Diagnostic& diagnostic, bool colour = false);

}  // namespace celmill
