// `preview` and `scene`.
#include "celmill/qa/preview/preview.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/commands/review.h"
#include "celmill/device/device_sprite.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/frame_spool.h"
#include "celmill/pipeline/safe_write.h"
#include "celmill/qa/page.h"
#include "celmill/qa/scene.h"
#include "celmill/sprite/tile_map.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

void redraw_until_interrupted(TerminalPreview& preview) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::string> shown;
    for (; !is_interrupted(); std::this_thread::sleep_for(8ms)) {
        const auto elapsed = std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
        std::vector<std::string> lines = preview.lines_at(static_cast<std::uint32_t>(elapsed.count()));
        if (lines == shown) continue;
        std::string text = shown.empty() ? "" : fmt::format("\r\x1b[{}A", shown.size());
        for (const std::string& line : lines) text += line + "\x1b[K\n";
        print(text);
        shown = std::move(lines);
    }
}

/// Redraws in place. It changes nothing of the terminal but the cursor's visibility, and gives that back, even if a
/// frame turns out to be damaged.
void play(PreviewItems items, Size terminal) {
    constexpr const char* show_cursor = "\r\x1b[K\x1b[?25h";
    TerminalPreview preview(items, terminal, wants_colour(Stream::out));
    catch_interrupts();
    print("\x1b[?25l");
    try {
        redraw_until_interrupted(preview);
    } catch (...) {
        print(show_cursor);
        throw;
    }
    print(show_cursor);
}

/// Whether a page would have more to say than that there is no art.
bool has_something_to_show(PreviewItems items, const Diagnostics& diagnostics) {
    return !items.empty() || std::ranges::any_of(diagnostics, [](const Diagnostic& each) {
        return is_failure(each, false) && each.rule != Rule::missing_art && each.rule != Rule::no_match;
    });
}

Diagnostics not_about_items(PreviewItems items, Diagnostics diagnostics) {
    std::set<std::string_view> names;
    for (const PreviewItem& item : items) names.insert(item.sprite.name);
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return names.contains(each.sprite); });
    return as_findings(std::move(diagnostics));
}

Exit run_preview(const Invocation& invocation) {
    const std::string out = invocation.value_of("out");
    const std::string kind = extension_of(out);
    if (invocation.has("out") && kind != "html" && kind != "gif" && kind != "png")
        fail_at(out, Rule::bad_usage, "a preview is an .html, a .gif or a .png file",
                "or leave -o out to play it in the terminal");
    const Project project(invocation.request());
    const Settings& settings = project.settings();
    // A preview in the terminal reads frames while it draws.
    ProgressLine progress(settings.quiet || out.empty());
    Workers workers(settings.jobs, progress.listener());
    PlannedArt art = plan_art(project, workers);
    PreviewPage page(settings.qa.refresh.hz, workers);
    const FrameSpool spool;
    std::vector<PreviewItem> items =
        load_preview_items(project, art, workers, kind == "html" || kind == "png", {}, [&](PreviewItem& item) {
            if (kind == "html") page.take_pictures(item);
            if (kind == "png") spool.put_aside(item.sprite, workers);
        });
    progress.erase();
    // A tester may want to see the very frames that were warned of, so only an error stops the preview. A page can
    // show an error too.
    const Exit exit = report(art.diagnostics, project);
    if (kind == "html" ? !has_something_to_show(items, art.diagnostics) : has_failure(art.diagnostics)) return exit;

    // A page shows a map's tiles, since it gives their cost.
    if (kind != "html") {
        for (PreviewItem& item : items) item.sprite = as_whole_picture(std::move(item.sprite));
    }
    const std::optional<Size> terminal = terminal_size(Stream::out);
    if (out.empty() && !terminal) {
        for (const PreviewItem& item : items) print(filmstrip(item, workers));
        return exit;
    }
    if (kind != "html" && (invocation.has("oled") || (out.empty() && !wants_colour(Stream::out)))) {
        for (PreviewItem& item : items)
            item.sprite.frames = device_view(item.sprite, item.device, rgb(0x000000), workers).frames;
    }
    if (out.empty()) {
        play(items, terminal.value_or(Size{}));
    } else {
        const PageOptions options{settings.qa, invocation.has("oled"), not_about_items(items, art.diagnostics),
                                  private_folders(project.file().path, project.art(), art.inputs)};
        const auto write = [&](auto bytes) { return write_preview(disk(), out, std::move(bytes), art.inputs); };
        Diagnostics notes = kind == "html"  ? write(page.finish(items, options))
                            : kind == "gif" ? write(preview_gif(items, workers))
                                            : write(contact_sheet(items));
        progress.erase();
        filter_and_report(std::move(notes), project);
        if (!settings.quiet) print("wrote " + printable(out) + "\n");
    }
    return exit;
}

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
        BufferedPrinter printer;
        (invocation.has("json") ? scene_json : scene_text)(ticks, [&](ByteView piece) { printer.add(piece); });
        printer.finish({});
        if (out.empty() || std::ranges::count(diagnostics, Rule::bad_scene, &Diagnostic::rule) > 0) return;
        Bytes gif = scene_gif(ticks, settings.qa.screen, oled ? rgb(0x000000) : Rgba{}, workers);
        filter_and_report(write_preview(disk(), out, std::move(gif), art.inputs), project);
    });
    return report(diagnostics, settings);
}

}  // namespace

Command preview_command() {
    return {.name = "preview",
            .operands = "[ART...]",
            .summary = "play the animations in the terminal, or write a page or a picture",
            .own_options = {{"out", "FILE", "write an .html page, a .gif, or a .png contact sheet"},
                            {"oled", "", "show what the device will show, in 1 bit or in the colours of its --layout"}},
            .topics = {Topic::reading, Topic::preparing, Topic::animation, Topic::device, Topic::qa, Topic::narrowing,
                       Topic::run},
            .main_flags = {"out", "sprite", "oled", "hz", "fit", "layout", "ink", "threshold", "dither"},
            .examples = {"celmill preview art --sprite hero --oled", "celmill preview art -o preview.html",
                         "celmill preview art --sprite coin -o coin.png"},
            .run = run_preview};
}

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
