// `inspect` and `timeline`, which print a text for each sprite.
#include "celmill/commands/inspect.h"

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "celmill/base/bytes.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/config/values.h"
#include "celmill/pipeline/art.h"
#include "celmill/qa/timeline_report.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

/// What stands around the sprites' texts.
struct Punctuation {
    std::string_view start;
    std::string_view between;
    std::string_view end;
    std::string_view if_none;  ///< all that is printed if there is no sprite
};

/// A sprite's text, until its turn comes. A long one waits in a temporary file.
struct WaitingText {
    Spool spool{4 << 20};
    int pieces = 0;
    std::int64_t size = 0;
    std::string rest;

    void add(std::string_view text) {
        size += std::ssize(text);
        if (size > std::int64_t{1} << 30)
            fail(Rule::limit, "the text for this sprite is over the limit of 1 GiB",
                 "narrow it with --animation or --at");
        if (rest.append(text).size() >= piece_bytes) pieces = spool.add(std::exchange(rest, {})) + 1;
    }
};

/// Prints what `describe` makes of each sprite, in the order of their names and as soon as it can, so that a long
/// listing is never held whole.
Exit print_sprites(const Invocation& invocation, const Punctuation& punctuation,
                   const std::function<void(const Sprite&, const Settings&, const ByteSink&)>& describe) {
    const Project project(invocation.request());
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    std::vector<std::optional<WaitingText>> texts(art.sprites.size());
    std::vector<bool> is_done(texts.size());
    std::size_t next = 0;
    BufferedPrinter printer;
    bool is_started = false;
    std::mutex mutex;
    const auto print_finished = [&](int index) {
        // Held while a slow reader takes the text, so that the other threads wait too.
        const std::scoped_lock lock(mutex);
        is_done[index] = true;
        for (; next < texts.size() && is_done[next]; ++next) {
            std::optional<WaitingText>& text = texts[next];
            if (!text) continue;
            printer.add(std::exchange(is_started, true) ? punctuation.between : punctuation.start);
            for (int piece = 0; piece < text->pieces; ++piece) printer.add(text->spool.at(piece));
            printer.add(text->rest);
            text.reset();
        }
    };
    visit_sprites(
        project, art, workers,
        [&](int index, Sprite& sprite, const Settings& settings) {
            WaitingText text;
            describe(sprite, settings, [&](ByteView piece) { text.add(piece); });
            texts[index] = std::move(text);
        },
        print_finished);
    printer.finish(is_started ? punctuation.end : punctuation.if_none);
    return report(art.diagnostics, project);
}

constexpr Punctuation sprites_object{.start = "{\n  \"version\": 1,\n  \"sprites\": {\n    ",
                                     .between = ",\n    ",
                                     .end = "\n  }\n}\n",
                                     .if_none = "{\n  \"version\": 1,\n  \"sprites\": {}\n}\n"};

Exit run_inspect(const Invocation& invocation) {
    const bool is_json = invocation.has("json");
    return print_sprites(
        invocation, is_json ? sprites_object : Punctuation{.between = "\n"},
        [&](const Sprite& sprite, const Settings& settings, const ByteSink& sink) {
            sink(is_json ? json_string(sprite.name) + ": " + nested_text(inspection_json(sprite, settings), 2)
                         : inspection_text(sprite, settings));
        });
}

std::vector<std::uint32_t> times_of(const Invocation& invocation) {
    std::vector<std::uint32_t> times;
    if (!invocation.has("at")) return times;
    const std::string list = invocation.value_of("at");
    for (const std::string_view word : split(list, ',')) {
        const std::optional<std::int64_t> ms = parse_integer(trim(word));
        if (!ms || *ms < 0 || *ms > UINT32_MAX)
            fail(Rule::bad_usage, "--at: '" + std::string(word) + "' is not a time",
                 "give whole milliseconds up to 4294967295, such as 0,100,250");
        times.push_back(static_cast<std::uint32_t>(*ms));
    }
    return times;
}

constexpr Punctuation animations_list{.start = "{\n  \"animations\": [\n    ",
                                      .between = ",\n    ",
                                      .end = "\n  ]\n}\n",
                                      .if_none = "{\n  \"animations\": []\n}\n"};

Exit run_timeline(const Invocation& invocation) {
    if (invocation.has("json") && invocation.has("csv"))
        fail(Rule::bad_usage, "--json and --csv are both given", "choose one");
    const std::vector<std::uint32_t> times = times_of(invocation);
    const auto print_each = [&](const Punctuation& punctuation, auto describe) {
        return print_sprites(invocation, punctuation,
                             [&](const Sprite& sprite, const Settings& settings, const ByteSink& sink) {
                                 describe(sprite, settings.qa, times, sink);
                             });
    };
    if (invocation.has("json")) return print_each(animations_list, timeline_json);
    if (invocation.has("csv"))
        return print_each({.start = timeline_csv_header, .if_none = timeline_csv_header}, timeline_csv);
    return print_each({.between = "\n"}, [](const Sprite& sprite, const QaOptions& qa, Times at, const ByteSink& sink) {
        sink(timeline_text(sprite, qa, at));
    });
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

Command timeline_command() {
    return {.name = "timeline",
            .operands = "[ART...]",
            .summary = "print which frame shows when",
            .own_options = {{"at", "MS,...", "show only the frames at these times"},
                            {"json", "", "print JSON"},
                            {"csv", "", "print CSV"}},
            .topics = {Topic::reading, Topic::preparing, Topic::animation, Topic::qa, Topic::narrowing, Topic::run},
            .main_flags = {"sprite", "animation", "at", "fps", "hz", "json"},
            .examples = {"celmill timeline art", "celmill timeline art --sprite hero --at 99,100,250",
                         "celmill timeline art --fps 24 --hz 60"},
            .run = run_timeline};
}

}  // namespace celmill::tool
