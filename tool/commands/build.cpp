#include <thread>
#include <utility>

#include "celmill/base/input_watch.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/writing.h"

namespace celmill::tool {
namespace {

/// Builds, or says why the project cannot be read, and returns what that depended on.
Inputs build_once(const Invocation& invocation) {
    Inputs of_settings(disk());
    of_settings.look_at(invocation.request().project_file_path());
    try {
        return write_folder(Project(invocation.request()), build).inputs;
    } catch (const SettingsError& error) {
        report(error.faults());
    } catch (const Error& error) {
        report({error.diagnostic()});
    }
    return of_settings;
}

/// Returns once a change has stood for one look, by when most saves are whole, or on Ctrl-C.
void wait_for_change(const Inputs& inputs) {
    using namespace std::chrono_literals;
    InputWatch watch(inputs);
    const std::uint64_t built = inputs.digest_then();
    for (std::uint64_t seen = built; !is_interrupted(); std::this_thread::sleep_for(100ms)) {
        if (seen == built && !watch.may_have_changed()) continue;
        const std::uint64_t now = inputs.digest_now();
        if (std::exchange(seen, now) == now && now != built) return;
    }
}

Exit watch(const Invocation& invocation) {
    catch_interrupts();
    Inputs inputs = build_once(invocation);
    tell("watching for changes; Ctrl-C stops\n");
    for (wait_for_change(inputs); !is_interrupted(); wait_for_change(inputs)) inputs = build_once(invocation);
    return Exit::fine;
}

Exit run_build(const Invocation& invocation) {
    const Project project(invocation.request());
    return project.settings().watch ? watch(invocation) : exit_for(write_folder(project, build));
}

}  // namespace

Command build_command() {
    return {.name = "build",
            .operands = "[ART...]",
            .summary = "write atlases, headers and engine files",
            .own_options = {option_for(*find_setting("sprite"))},
            .topics = {Topic::output, Topic::build, Topic::reading, Topic::preparing, Topic::animation, Topic::atlas,
                       Topic::device, Topic::run},
            .main_flags = {"out", "to", "cell", "fps", "atlas", "pack", "layout", "watch"},
            .examples = {"celmill build art -o out --to atlas,header",
                         "celmill build art --to header --mask --outline --fit 32x32",
                         "celmill build art --to phaser --atlas all --pack tight --trim"},
            .run = run_build};
}

}  // namespace celmill::tool
