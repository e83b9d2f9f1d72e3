#pragma once

#include <span>
#include <string>

#include "celmill/base/inputs.h"

namespace celmill {

struct DepfileRule {
    Path target;
    bool for_make = false;      ///< Make itself reads it, so it may ask whether a file is there
    bool runs_again = false;    ///< the target is out of date, whatever its time
    std::vector<Path> outputs;  ///< under Make, the rule runs when one is missing
};

/// A rule in Make's syntax, which Ninja and CMake read too: the target depends on every input. A folder's time changes
/// when a file is added or removed, so it stands for those that are not there yet.
std::string depfile_text(const DepfileRule& rule, const Inputs& inputs);

/// Whether the text has the very form that `depfile_text` gives.
bool is_own_depfile(ByteView text);

}  // namespace celmill
