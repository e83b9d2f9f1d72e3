#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace celmill {

/// What a diagnostic is about. Each has a row in rule.cpp, in this order.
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
    // What reading and writing can say and still go on.
    atlas_image,
    blank_on_device,
    cell_guess,
    compressed,
    duplicate_number,
    format_limit,
    frame_gap,
    ignored_setting,
    lit_background,
    partly_read,
    replaced,
    rounded,
    short_cell,
    size_mismatch,
    split_animation,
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
    repeated_frame,
    stray_pixel,
    too_big_for_screen,
    uneven_cadence,
    unused_frame,
};

inline constexpr Rule last_rule = Rule::unused_frame;

/// What messages show in brackets, and `--allow` takes.
std::string_view id_of(Rule rule);

/// Whether it blames the command line or the project file, so that the tool exits with status 2.
bool is_usage_fault(Rule rule);

/// The ids that `--allow` takes, sorted.
std::vector<std::string> allowable_rule_ids();

/// Throws an `Error` with a suggestion unless `id` is among those.
Rule parse_allowable_rule(std::string_view id);

}  // namespace celmill
