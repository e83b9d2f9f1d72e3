#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/project/art.h"
#include "celmill/project/values.h"
#include "celmill/qa/timeline_report.h"
#include "tool/command.h"
#include "tool/console.h"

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

Exit run_timeline(const Invocation& invocation) {
    if (invocation.has("json") && invocation.has("csv"))
        fail(Rule::bad_usage, "--json and --csv are both given", "choose one");
    const std::vector<std::uint32_t> times = times_of(invocation);
    const Project project(invocation.request());
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    const auto for_each_sprite = [&](auto describe) {
        return map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
            return describe(sprite, settings.qa, times);
        });
    };
    if (invocation.has("json")) {
        Json::array_t animations;
        for (Json& items : for_each_sprite(timeline_json)) std::ranges::move(items, std::back_inserter(animations));
        print(to_text(Json::object({{"animations", std::move(animations)}})));
    } else if (invocation.has("csv")) {
        print(std::string(timeline_csv_header) + join(for_each_sprite(timeline_csv), ""));
    } else {
        print(join(for_each_sprite(timeline_text), "\n"));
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
