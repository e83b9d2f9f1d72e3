#include "tool/command.h"
#include "tool/writing.h"

namespace celmill::tool {
namespace {

Exit run_slice(const Invocation& invocation) {
    // Not the project's "out": frames do not belong in a build.
    if (!invocation.has("out")) fail(Rule::bad_usage, "slice needs a folder for the frames", "add -o frames");
    Request request = invocation.request();
    request.flags.push_back({find_setting("out"), {invocation.value_of("out")}});
    request.flags.push_back({find_setting("verify"), {"false"}});
    return exit_for(write_folder(Project(std::move(request)), slice));
}

}  // namespace

Command slice_command() {
    return {.name = "slice",
            .operands = "[ART...] -o OUT",
            .summary = "write one PNG for each frame",
            .own_options = {{"out", "OUT", "the folder to write"}, option_for(*find_setting("sprite"))},
            .topics = {Topic::reading, Topic::preparing, Topic::run},
            .main_flags = {"out", "cell", "scale"},
            .examples = {"celmill slice art/hero.png -o frames", "celmill slice out/coin.json -o frames --scale 4"},
            .run = run_slice};
}

}  // namespace celmill::tool
