#include <optional>
#include <thread>
#include <utility>

#include "tool/command.h"
#include "tool/console.h"
#include "tool/writing.h"

namespace celmill::tool {
namespace {

/// The project as it is on disk, and a digest of all that a build would read.
struct Snapshot {
    std::optional<Project> project;
    Diagnostics faults;
    std::uint64_t digest = 0;
};

Snapshot take_snapshot(const Invocation& invocation) {
    Snapshot snapshot;
    if (attempt(snapshot.faults, {}, [&] { snapshot.project.emplace(invocation.request()); }) && snapshot.project) {
        snapshot.digest = snapshot.project->digest() ^ art_digest(*snapshot.project);
    } else {
        snapshot.digest = digest(snapshot.faults[0].message);
    }
    return snapshot;
}

/// Polling works on every system and network share, and a look costs no more than a build with nothing to do.
Exit watch(const Invocation& invocation) {
    using namespace std::chrono_literals;
    catch_interrupts();
    std::optional<std::uint64_t> built;
    std::uint64_t seen = 0;
    for (; !is_interrupted(); std::this_thread::sleep_for(100ms)) {
        const Snapshot now = take_snapshot(invocation);
        // A change is built once it has stood for one look, by when most saves are whole.
        const bool is_settled = std::exchange(seen, now.digest) == now.digest || !built;
        if (!is_settled || built == now.digest) continue;
        now.project ? write_folder(*now.project, build) : report(now.faults);
        if (!built) tell("watching for changes; Ctrl-C stops\n");
        built = now.digest;
    }
    return Exit::fine;
}

Exit run_build(const Invocation& invocation) {
    const Project project(invocation.request());
    return project.settings().watch ? watch(invocation) : write_folder(project, build);
}

}  // namespace

Command build_command() {
    return {.name = "build",
            .operands = "[ART...]",
            .summary = "write atlases, headers and engine files",
            .topics = {Topic::output, Topic::build, Topic::reading, Topic::animation, Topic::atlas, Topic::device,
                       Topic::run},
            .examples = {"celmill build art -o out --to atlas,header",
                         "celmill build art --to header --mask --outline --fit 32x32",
                         "celmill build art --to phaser --atlas all --pack tight --trim"},
            .run = run_build};
}

}  // namespace celmill::tool
