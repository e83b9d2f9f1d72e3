#pragma once

#include <string_view>

#include "celmill/base/bytes.h"

namespace celmill::fuzz {

/// Runs the target of that name on any bytes, and tells whether it took them or refused them with an `Error`.
/// Any other exception, a crash or a hang is a finding.
bool run(std::string_view name, ByteView input);

}  // namespace celmill::fuzz
