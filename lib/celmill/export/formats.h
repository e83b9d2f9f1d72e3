#pragma once

#include <span>
#include <string_view>

#include "celmill/export/job.h"

namespace celmill {

/// Which sprites one call of a format gets.
enum class Scope : std::uint8_t { sprite, atlas, all };

/// What a format can say besides its frames. Holds and ping-pong are not here: every format unrolls them.
struct Capacity {
    bool once = true;
    bool pivot = true;
    bool boxes = true;
    bool frame_geometry = true;
    bool events = true;
    bool pages = true;
    bool premultiplied = true;        ///< it can tell its loader that the pages are premultiplied
    bool trimmed_nine_slices = true;  ///< if not, --trim leaves those sprites whole
    bool compressed = true;
    bool tables = false;  ///< a font's characters, and a map's layers
};

/// Which of `--frame-key` and `--animation-key` a format follows.
enum class Keys : std::uint8_t { none, of_animations, of_both };

class TemplateFormat;

struct Format {
    std::string_view name;
    std::string_view summary;
    Scope scope = Scope::sprite;
    Capacity can_hold;
    Keys keys = Keys::none;
    bool for_device = false;
    bool extrudes = false;        ///< extrudes frames by default, since its engine filters textures
    bool draws_by_scale = false;  ///< its engine divides sizes by the atlas's scale
    bool copies_frames = false;   ///< it writes a picture for each entry of each animation
    void (*write)(Job& job, Exported& exported) = nullptr;  ///< null for a template

    /// Makes the files that all sprites share from the parts that `write` gave, which come sorted by name.
    void (*gather)(std::span<const NamedBytes> parts, std::string_view project_name, Exported& exported) = nullptr;

    const TemplateFormat* templates = nullptr;  ///< the user's templates; null for a built-in format
};

std::span<const Format> formats();
std::vector<std::string> format_names();

/// Throws an `Error` with a suggestion for an unknown name.
const Format& find_format(std::string_view name);

/// What `--budget` counts for the job's sprite: the most flash that it takes in any of the `chosen` formats for
/// devices, or in a header if there is none.
std::int64_t budget_bytes(Job& job, std::span<const Format* const> chosen);

/// Whether that file of the output folder is part of the C or Python runtime, which all the builds there share.
bool is_runtime(std::string_view path);

/// Warns of what the format cannot hold, and writes the job: an atlas once for each of its variants.
void run_format(const Format& format, Job& job, Exported& exported);

}  // namespace celmill
