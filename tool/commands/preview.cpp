#include <algorithm>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/commands/review.h"
#include "celmill/device/device_view.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/single_file.h"
#include "celmill/qa/page/standalone.h"
#include "celmill/qa/preview/terminal.h"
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

Diagnostics of_no_item(PreviewItems items, Diagnostics diagnostics) {
    std::set<std::string_view> names;
    for (const PreviewItem& item : items) names.insert(item.sprite.name);
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return names.contains(each.sprite); });
    return diagnostics;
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
    std::vector<PreviewItem> items = load_preview_items(project, art, workers, kind == "html" || kind == "png");
    progress.erase();
    // A tester may want to see the very frames that were warned of, so only an error stops the preview. A page can
    // tell of an error too.
    const Exit exit = report(art.diagnostics, settings);
    if (kind == "html" ? !has_something_to_show(items, art.diagnostics) : has_failure(art.diagnostics)) return exit;

    // A page shows a map's tiles, since it tells what they cost.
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
        const PageOptions page{settings.qa, invocation.has("oled"), of_no_item(items, art.diagnostics),
                               private_folders(project.file().path, project.art(), art.inputs)};
        const auto write = [&](auto bytes) { return write_preview(disk(), out, std::move(bytes), art.inputs); };
        Diagnostics notes = kind == "html"  ? write(preview_page(items, page, workers))
                            : kind == "gif" ? write(preview_gif(items, workers))
                                            : write(contact_sheet(items));
        progress.erase();
        project.filter_diagnostics(notes);
        report(notes, settings);
        if (!settings.quiet) print("wrote " + printable(out) + "\n");
    }
    return exit;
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
            .main_flags = {"out", "sprite", "oled", "hz"},
            .examples = {"celmill preview art --sprite hero --oled", "celmill preview art -o preview.html",
                         "celmill preview art --sprite coin -o coin.png"},
            .run = run_preview};
}

}  // namespace celmill::tool
