#include "celmill/atlas/atlas.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/config/values.h"
#include "celmill/pipeline/art.h"
#include "celmill/qa/timeline_report.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/sprite_listing.h"

namespace celmill::tool {
namespace {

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

std::string timeline_items(const Sprite& sprite, const QaOptions& options, Times times) {
    const std::vector<Rect> rects = frame_rects(sprite);
    std::vector<std::string> items;
    for (const Animation& animation : sprite.animations)
        items.push_back(nested_text(timeline_json(sprite, animation, rects, options, times)));
    return join(items, animations_list.between);
}

Exit run_timeline(const Invocation& invocation) {
    if (invocation.has("json") && invocation.has("csv"))
        fail(Rule::bad_usage, "--json and --csv are both given", "choose one");
    const std::vector<std::uint32_t> times = times_of(invocation);
    const Project project(invocation.request());
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    const auto print_each = [&](const Punctuation& punctuation, auto describe) {
        print_sprites(project, art, workers, punctuation,
                      [&](Sprite& sprite, const Settings& settings) { return describe(sprite, settings.qa, times); });
    };
    if (invocation.has("json")) {
        print_each(animations_list, timeline_items);
    } else if (invocation.has("csv")) {
        print_each({.start = timeline_csv_header, .if_none = timeline_csv_header}, timeline_csv);
    } else {
        print_each({.between = "\n"}, timeline_text);
    }
    return report(art.diagnostics, project.settings());
}

}  // namespace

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
