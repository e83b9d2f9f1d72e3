#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/qa/qa_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Runs every rule on the sprite.
Diagnostics check_sprite(const Sprite& sprite, const QaOptions& options, const DeviceOptions& device, Workers& workers);

/// Whether the rule's findings depend on the refresh rate and the player.
bool depends_on_refresh(Rule rule);

/// Runs those rules alone, once for each of `refreshes`. It decodes no frame.
std::vector<Diagnostics> check_refreshes(Sprite sprite, std::span<const Refresh> refreshes, Workers& workers);

/// Whether the finding is about a frame that is played only by animations which allow its rule. It is for the findings
/// of reading, which are made before there are animations.
bool is_allowed_by(std::span<const Animation> animations, const Diagnostic& finding);

struct FlashUse {
    std::string sprite;
    std::string file;
    std::int64_t bytes = 0;

    static void fields(auto& self, auto& visit) { visit(self.sprite, self.file, self.bytes); }
};

FlashUse flash_use(const Sprite& sprite, const DeviceOptions& device, Workers& workers);

/// The one rule that is about all sprites together.
Diagnostics check_budget(std::vector<FlashUse> uses, std::int64_t budget);

}  // namespace celmill
