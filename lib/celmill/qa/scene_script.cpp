#include "celmill/qa/scene_script.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

/// In the order of `Verb`. A word in capitals is a value, one in brackets may be left out, and any other is literal.
constexpr auto forms = std::to_array<std::string_view>({"art PATH", "spawn ID SPRITE ANIMATION X Y [LAYER]",
                                                        "play ID ANIMATION", "move ID X Y", "hide ID", "show ID",
                                                        "remove ID", "tick MS", "expect ID frame FRAME"});

/// The words of a line; one with spaces goes in double quotes.
std::vector<std::string_view> fields_of(std::string_view line) {
    std::vector<std::string_view> fields;
    const std::vector<std::string_view> pieces = split(line, '"');
    if (pieces.size() % 2 == 0)
        fail(Rule::bad_scene, "a quote is not closed", "put a name with spaces between two double quotes");
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const std::vector<std::string_view> own = i % 2 == 1 ? std::vector{pieces[i]} : words(pieces[i]);
        fields.insert(fields.end(), own.begin(), own.end());
    }
    return fields;
}

void fill_field(SceneLine& line, std::string_view slot, std::string_view field, const std::string& hint) {
    const auto number = [&](int low, int high) {
        const std::optional<std::int64_t> value = parse_integer(field);
        if (!value || *value < low || *value > high)
            fail(Rule::bad_scene,
                 fmt::format("expected {}, a whole number from {} to {}, not '{}'", slot, low, high, field), hint);
        return static_cast<int>(*value);
    };
    if (slot == "PATH") line.name = field;
    if (slot == "SPRITE") line.name = normal_name(field);
    if (slot == "ANIMATION") line.animation = field;
    if (slot == "ID") line.id = number(0, INT32_MAX);
    if (slot == "X") line.at.x = number(INT16_MIN, INT16_MAX);
    if (slot == "Y") line.at.y = number(INT16_MIN, INT16_MAX);
    if (slot == "LAYER") line.layer = number(INT8_MIN, INT8_MAX);
    if (slot == "MS") line.amount = number(0, INT32_MAX);
    if (slot == "FRAME") line.amount = number(0, limits::frames);
    if (slot == "frame" && fold_case(field) != slot)
        fail(Rule::bad_scene, fmt::format("expected the word 'frame', not '{}'", field), hint);
}

SceneLine parse_line(const Line& text) {
    std::vector<std::string_view> fields = fields_of(text.text);
    std::vector<std::string> verbs;
    for (const std::string_view form : forms) verbs.emplace_back(words(form)[0]);
    const auto verb = std::ranges::find(verbs, fold_case(fields[0]));
    if (verb == verbs.end())
        fail(Rule::bad_scene, fmt::format("expected a command, not '{}'", fields[0]), suggestion(fields[0], verbs));

    SceneLine line{.number = text.number, .verb = static_cast<Verb>(verb - verbs.begin())};
    // A path is the rest of its line, so it needs no quotes.
    if (line.verb == Verb::art && fields.size() > 2)
        fields = {fields[0], trim(std::string_view(text.text).substr(verb->size()))};
    const std::string_view form = forms[verb - verbs.begin()];
    const std::vector<std::string_view> slots = words(form, " []");
    const std::size_t least = slots.size() - (form.ends_with(']') ? 1 : 0);
    const std::string hint = fmt::format("write '{}'", form);
    if (fields.size() < least)
        fail(Rule::bad_scene, fmt::format("expected {} after '{}'", slots[fields.size()], fields.back()), hint);
    if (fields.size() > slots.size())
        fail(Rule::bad_scene, fmt::format("expected the end of the line, not '{}'", fields[slots.size()]),
             hint + "; a name with spaces goes in double quotes");
    for (std::size_t i = 1; i < fields.size(); ++i) fill_field(line, slots[i], fields[i], hint);
    return line;
}

}  // namespace

SceneScript parse_scene(std::string path, std::string_view text, Diagnostics& diagnostics) {
    constexpr std::size_t most_faults = 100;
    SceneScript script{.path = std::move(path)};
    for (const Line& line : content_lines(text)) {
        attempt(diagnostics, script.place_of(line.number), [&] { script.lines.push_back(parse_line(line)); });
        if (diagnostics.size() >= most_faults) break;
    }
    return script;
}

}  // namespace celmill
