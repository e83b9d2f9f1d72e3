#include "celmill/qa/diff/diff_report.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

std::string changes_text(const SpriteDiff& diff, std::string_view separator, auto escape) {
    std::vector<std::string> texts;
    for (const Change& change : diff.changes) texts.push_back(escape(change_text(change)));
    return join(texts, separator);
}

/// Text that stays text in a cell of a table.
std::string markdown_text(std::string_view text) {
    constexpr std::string_view markup = "\\`*_[]<>|&~$:@";
    std::string escaped;
    for (const char c : printable(text)) {
        if (markup.find(c) != std::string_view::npos) escaped += '\\';
        escaped += c;
    }
    return escaped;
}

}  // namespace

std::string_view status_of(const SpriteDiff& diff) {
    if (!diff.before) return "added";
    if (!diff.after) return "removed";
    return diff.changes.size() == 1 && diff.changes[0].kind == ChangeKind::renamed ? "renamed" : "changed";
}

std::string change_text(const Change& change) {
    const std::vector<std::string>& names = change.animations;
    const bool is_of_animation =
        change.kind >= ChangeKind::animation_added && change.kind <= ChangeKind::animation_renamed;
    if (names.empty() || (names.size() == 1 && names[0] == default_animation && !is_of_animation)) return change.text;
    return fmt::format("{} ({})", change.text, join(names, ", "));
}

std::string diff_totals(const Diff& diff) {
    if (diff.sprites.empty()) return "no difference in " + plural(diff.unchanged, "sprite");
    std::vector<std::string> counts;
    for (const std::string_view status : {"changed", "renamed", "added", "removed"}) {
        const auto count = std::ranges::count(diff.sprites, status, status_of);
        if (count > 0)
            counts.push_back(
                fmt::format("{} {}", counts.empty() ? plural(count, "sprite") : std::to_string(count), status));
    }
    if (diff.unchanged > 0) counts.push_back(fmt::format("{} the same", diff.unchanged));
    return join(counts, ", ");
}

std::string diff_text(const Diff& diff) {
    std::string text;
    for (const SpriteDiff& each : diff.sprites) {
        const char mark = !each.before ? '+' : !each.after ? '-' : '~';
        text += fmt::format("{} {}: {}\n", mark, printable(each.sprite().name), changes_text(each, "; ", printable));
    }
    return text;
}

Json sprite_diff_json(const SpriteDiff& diff) {
    Json changes = Json::array();
    for (const Change& change : diff.changes) {
        Json& json =
            changes.emplace_back(Json::object({{"kind", name_of(change.kind)}, {"text", change_text(change)}}));
        json["animations"] = change.animations;
        json["frames"] = change.frames;
        if (change.pixels > 0) json["pixels"] = change.pixels;
        if (change.offset) json["offset"] = json_of_integers({{"x", change.offset->x}, {"y", change.offset->y}});
    }
    return Json::object({{"name", diff.sprite().name},
                         {"old_name", diff.before ? Json(diff.before->name) : Json()},
                         {"status", status_of(diff)},
                         {"file", diff.sprite().origin.file},
                         {"changes", std::move(changes)}});
}

Json diff_json(const Diff& diff) {
    Json sprites = Json::array();
    for (const SpriteDiff& each : diff.sprites) sprites.push_back(sprite_diff_json(each));
    return Json::object({{"sprites", std::move(sprites)}, {"unchanged", diff.unchanged}});
}

std::string diff_markdown(const Diff& diff) {
    // GitHub drops a summary of over 1 MiB, and refuses a comment of over 65,536 characters.
    constexpr std::size_t most_bytes = 60'000;
    std::string text = fmt::format("### Art: {}\n\n", diff_totals(diff));
    if (diff.sprites.empty()) return text;
    text += "| sprite | what changed |\n|---|---|\n";
    for (std::size_t i = 0; i < diff.sprites.size(); ++i) {
        const SpriteDiff& each = diff.sprites[i];
        const std::string row =
            fmt::format("| {} | {} |\n", markdown_text(each.sprite().name), changes_text(each, "<br>", markdown_text));
        if (text.size() + row.size() > most_bytes)
            return text + fmt::format("\nAnd {} more, which `celmill diff` prints.\n\n", diff.sprites.size() - i);
        text += row;
    }
    return text + "\n";
}

}  // namespace celmill
