#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/qa/qa_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

class CheckedSprite;

/// Runs every rule that needs no other sprite.
Diagnostics check_sprite(CheckedSprite& checked);

/// Whether the rule's findings depend on the refresh rate and the player.
bool depends_on_refresh(Rule rule);

/// Runs only the rules that depend on the refresh, once for each of `refreshes`. Decodes no frame.
std::vector<Diagnostics> check_refreshes(Sprite sprite, std::span<const Refresh> refreshes, Workers& workers);

/// Whether the finding is about a frame that is played only by animations which allow its rule. For findings that
/// are made while the art is read, before there are animations.
bool is_allowed_by(std::span<const Animation> animations, const Diagnostic& finding);

struct FlashUse {
    std::string sprite;
    std::string file;
    std::int64_t bytes = 0;

    static void fields(auto& self, auto& visit) { visit(self.sprite, self.file, self.bytes); }
};

/// The one rule that is about all sprites together.
Diagnostics check_budget(std::vector<FlashUse> uses, std::int64_t budget);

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
