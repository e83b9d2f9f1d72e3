#include "celmill/plan/numbering.h"

#include <fmt/format.h>

namespace celmill {

std::vector<int> check_numbering(std::span<const Numbered> run, const std::string& sprite, Diagnostics& diagnostics) {
    std::vector<int> kept{0};
    for (int i = 1; i < count_of(run); ++i) {
        const Numbered& before = run[kept.back()];
        const Numbered& member = run[i];
        if (member.number != before.number) kept.push_back(i);
        if (member.number == before.number + 1) continue;
        Diagnostic fault{.file = member.file->path, .sprite = sprite, .frame = count_of(kept) - 1};
        if (member.number == before.number) {
            fault.rule = Rule::duplicate_number;
            fault.message =
                fmt::format("{} and {} are both number {} of '{}'", before.name, member.name, member.number, sprite);
            fault.hint = "rename or remove one, or use --series off";
        } else {
            const std::string missing = member.number == before.number + 2
                                            ? fmt::format("number {} is", before.number + 1)
                                            : fmt::format("numbers {} to {} are", before.number + 1, member.number - 1);
            fault.severity = Severity::warning;
            fault.rule = Rule::frame_gap;
            fault.message =
                fmt::format("{} missing from '{}', between {} and {}", missing, sprite, before.name, member.name);
            fault.hint = "add what is missing, or renumber; if these are not frames, use --series off";
        }
        diagnostics.push_back(std::move(fault));
    }
    return kept;
}

bool numbers_are_sizes(std::int64_t first_number, Size first, std::int64_t last_number, Size last) {
    const auto is_a_side = [](std::int64_t number, Size size) { return number == size.w || number == size.h; };
    return first != last && is_a_side(first_number, first) && is_a_side(last_number, last);
}

}  // namespace celmill
