#include "tool/writing.h"

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

std::string totals(const BuildResult& result, const Settings& settings, std::chrono::steady_clock::duration took) {
    const std::string out = printable(settings.out.generic_string());
    if (!result.succeeded) {
        return fmt::format("{}, {}{}; {} is unchanged\n", plural(count(result.diagnostics, Severity::error), "error"),
                           plural(count(result.diagnostics, Severity::warning), "warning"),
                           has_failure(result.diagnostics) ? "" : " under --strict", out);
    }
    std::string changes = result.written > 0 ? fmt::format("{} written", result.written) : "";
    if (result.removed > 0) changes += fmt::format("{}{} removed", changes.empty() ? "" : ", ", result.removed);
    return fmt::format("{}, {}: {} in {}, {} ({} ms)\n", plural(result.sprites, "sprite"),
                       plural(result.frames, "frame"), plural(result.files, "file"), out,
                       changes.empty() ? "up to date" : changes,
                       std::chrono::ceil<std::chrono::milliseconds>(took).count());
}

}  // namespace

BuildResult write_folder(const Project& project,
                         BuildResult (*write)(const Project&, const Progress&, const StepListener&)) {
    const Settings& settings = project.settings();
    const auto start = std::chrono::steady_clock::now();
    ProgressLine line(settings.quiet);
    BuildResult result = write(project, [&](int done, int total) { line.update(done, total); }, line.listener());
    line.erase();
    report(result.diagnostics, settings);
    if (!settings.quiet)
        (result.succeeded ? print : tell)(totals(result, settings, std::chrono::steady_clock::now() - start));
    return result;
}

}  // namespace celmill::tool
