#include "celmill/project/inspect.h"

#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/project/art.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

Exit run_inspect(const Invocation& invocation) {
    const Project project(invocation.request());
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    if (invocation.has("json")) {
        auto inspected = map_sprites(project, art, workers, [](Sprite& sprite, const Settings& settings) {
            return std::pair(sprite.name, inspection_json(sprite, settings));
        });
        Json sprites = Json::object();
        for (auto& [name, sprite] : inspected) add_member(sprites, name, std::move(sprite));
        print(to_text(Json::object({{"version", 1}, {"sprites", std::move(sprites)}})));
    } else {
        print(join(
            map_sprites(project, art, workers,
                        [](Sprite& sprite, const Settings& settings) { return inspection_text(sprite, settings); }),
            "\n"));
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
