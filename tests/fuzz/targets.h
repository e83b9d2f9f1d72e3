#pragma once

#include <span>
#include <string_view>

#include "celmill/base/bytes.h"

namespace celmill::fuzz {

/// `run` takes any bytes. It may throw an `Error`; any other exception, crash or hang is a finding.
struct Target {
    std::string_view name;
    void (*run)(ByteView input);
};

std::span<const Target> targets();

/// Runs the target of that name, and tells whether it took the input or refused it with an `Error`.
bool run(std::string_view name, ByteView input);

}  // namespace celmill::fuzz
