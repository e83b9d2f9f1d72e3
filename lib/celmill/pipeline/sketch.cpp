#include "celmill/pipeline/sketch.h"

#include <algorithm>

#include <fmt/format.h>

namespace celmill {

Diagnostics uncompiled_in_sketch(const Project& project) {
    const Settings& settings = project.settings();
    if (std::ranges::count(settings.to, "c", &Format::name) == 0) return {};
    const FileSystem& files = project.files();
    const Path out = normal_path(files.canonical(settings.out));
    for (Path sketch = out; sketch.has_filename(); sketch = sketch.parent_path()) {
        // Arduino knows a sketch by a file that has the folder's name.
        const std::string main_file = sketch.filename().string() + ".ino";
        if (!files.is_file(sketch / main_file)) continue;
        if (out == sketch || is_within(out, sketch / "src")) return {};
        return {note(Rule::format_limit,
                     fmt::format("{} will not link with the C file in {}: Arduino compiles only a sketch's own folder "
                                 "and its src",
                                 main_file, settings.out.generic_string()),
                     "build into the sketch's src with -o, or use --to header")};
    }
    return {};
}

}  // namespace celmill
