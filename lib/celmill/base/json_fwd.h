#pragma once

#include <nlohmann/json_fwd.hpp>

namespace celmill {

/// Objects keep their keys in order. Headers include only this file, because base/json.h is slow to compile.
using Json = nlohmann::ordered_json;

}  // namespace celmill
