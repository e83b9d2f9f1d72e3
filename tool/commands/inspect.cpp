#include "celmill/commands/inspect.h"

#include "celmill/base/json.h"
#include "celmill/pipeline/art.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/sprite_listing.h"

namespace celmill::tool {
namespace {

constexpr Punctuation sprites_object{.start = "{\n  \"version\": 1,\n  \"sprites\": {\n    ",
                                     .between = ",\n    ",
                                     .end = "\n  }\n}\n",
                                     .if_none = "{\n  \"version\": 1,\n  \"sprites\": {}\n}\n"};

Exit run_inspect(const Invocation& invocation) {
    const Project project(invocation.request());
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    if (invocation.has("json")) {
        print_sprites(project, art, workers, sprites_object, [](Sprite& sprite, const Settings& settings) {
            return json_string(sprite.name) + ": " + nested_text(inspection_json(sprite, settings));
        });
    } else {
        print_sprites(project, art, workers, {.between = "\n"},
                      [](Sprite& sprite, const Settings& settings) { return inspection_text(sprite, settings); });
    }
    return report(art.diagnostics, project.settings());
}

}  // namespace

Command inspect_command() {
    return {.name = "inspect",
            .operands = "[ART...]",
            .summary = "show what celmill sees in the art, and why",
            .own_options = {{"json", "", "print JSON"}},
            .topics = {Topic::reading, Topic::preparing, Topic::animation, Topic::narrowing, Topic::run},
            .main_flags = {"sprite", "cell", "json"},
            .examples = {"celmill inspect art", "celmill inspect art --sprite 'hero*' --json"},
            .run = run_inspect};
}

}  // namespace celmill::tool
