#pragma once

#include <set>
#include <string>

#include "celmill/base/diagnostic.h"

/// The `partly-read` diagnostic that atlas formats share.
namespace celmill::description {

/// A note that names the first few of `fields`.
Diagnostic fields_not_kept(const std::set<std::string>& fields);

}  // namespace celmill::description
