#include "celmill/qa/scene.h"

#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/device/device_view.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/single_file.h"
#include "celmill/qa/preview/preview.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

/// The script's art, with the project file that is beside the script if there is one.
Request request_for(const Invocation& invocation, const SceneScript& script, Diagnostics& diagnostics) {
    const Path folder = Path(script.path).parent_path();
    Request request = invocation.request_for({});
    for (const SceneLine& line : script.lines) {
        if (line.verb != Verb::art) continue;
        const Path& path = request.art.emplace_back(below(folder, stated_path(line.name)));
        if (disk().exists(path)) continue;
        diagnostics.push_back({.rule = Rule::missing_art,
                               .file = script.place_of(line.number),
                               .message = "there is no " + path.generic_string(),
                               .hint = "the path counts from the script's folder"});
    }
    if (disk().is_file(folder / project_file_name)) request.folder = folder;
    return request;
}

/// `--sprite` and `--animation` narrow what is shown; the script still runs whole.
void narrow(std::vector<Tick>& ticks, const Settings& settings) {
    const auto is_left_out = [](std::span<const std::string> globs, std::string_view name) {
        return !globs.empty() && !any_glob_matches(globs, name);
    };
    for (Tick& tick : ticks)
        std::erase_if(tick.draw, [&](const Drawn& drawn) {
            return is_left_out(settings.only_sprites, drawn.sprite->name) ||
                   is_left_out(settings.only_animations, drawn.animation->name);
        });
}

Exit run_scene_script(const Invocation& invocation) {
    const std::string out = invocation.value_of("out");
    if (invocation.operands.size() != 1) fail(Rule::bad_usage, "scene takes one script", "see 'celmill scene --help'");
    if (invocation.has("out") && extension_of(out) != "gif")
        fail_at(out, Rule::bad_usage, "a scene is rendered as a .gif file", "end the name in .gif");
    Diagnostics diagnostics;
    const SceneScript script =
        parse_scene(invocation.operands[0], read_text(disk(), invocation.operands[0]), diagnostics);
    if (script.lines.empty() && diagnostics.empty())
        fail_at(script.path, Rule::bad_scene, "the script has no command", "see 'celmill scene --help'");
    Request request = request_for(invocation, script, diagnostics);
    if (!diagnostics.empty()) return report(diagnostics);

    const Settings settings = Project(request).settings();
    for (const char* name : {"sprite", "animation"}) request.flags.push_back({find_setting(name)});
    const Project project(std::move(request));
    Workers workers(settings.jobs);
    const bool oled = invocation.has("oled");
    PlannedArt art = plan_art(project, workers);
    art.inputs.look_at(script.path);
    const std::vector<Sprite> sprites = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& own) {
        if (oled) sprite.frames = device_view(sprite, own.exports.device, {}, workers).frames;
        return std::move(sprite);
    });
    diagnostics = std::move(art.diagnostics);
    if (has_failure(diagnostics)) return report(diagnostics, settings);

    attempt(diagnostics, script.path, [&] {
        std::vector<Tick> ticks = run_scene(script, sprites, diagnostics);
        narrow(ticks, settings);
        print(invocation.has("json") ? to_text(scene_json(ticks)) : scene_text(ticks));
        if (out.empty() || std::ranges::count(diagnostics, Rule::bad_scene, &Diagnostic::rule) > 0) return;
        Bytes gif = scene_gif(ticks, settings.qa.screen, oled ? rgb(0x000000) : Rgba{}, workers);
        append(diagnostics, write_preview(disk(), out, std::move(gif), art.inputs));
    });
    return report(diagnostics, settings);
}

}  // namespace

Command scene_command() {
    return {.name = "scene",
            .operands = "SCRIPT",
            .summary = "run a script of sprites, and print each tick's draw list",
            .own_options = {{"out", "FILE", "render it as a .gif"},
                            {"json", "", "print JSON"},
                            {"oled", "", "render it as the device shows it"}},
            .topics = {Topic::reading, Topic::preparing, Topic::animation, Topic::qa, Topic::narrowing, Topic::run},
            .main_flags = {"out", "json", "oled", "screen"},
            .examples = {"celmill scene scene.txt", "celmill scene scene.txt -o scene.gif --screen 128x64 --oled"},
            .run = run_scene_script};
}

}  // namespace celmill::tool
