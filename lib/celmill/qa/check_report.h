#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "celmill/base/diagnostic.h"
#include "celmill/base/json_fwd.h"

namespace celmill {

enum class ReportFormat : std::uint8_t { text, json, junit, github };

constexpr auto choice_names(ReportFormat /*tag*/) {
    return std::to_array<std::string_view>({"text", "json", "junit", "github"});
}

struct CheckReport {
    std::vector<std::string> sprites;  ///< all that were checked
    Diagnostics findings;
    bool strict = false;          ///< warnings fail
    std::optional<int> accepted;  ///< the findings that a baseline took out, if there is one
};

/// For `text`, the totals alone: its findings are printed as any diagnostics are.
std::string to_text(const CheckReport& report, ReportFormat format);

Json finding_json(const Diagnostic& finding);
Json findings_json(const Diagnostics& findings);

}  // namespace celmill
