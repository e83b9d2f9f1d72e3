#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/byte_source.h"
#include "celmill/base/inputs.h"
#include "celmill/base/json_fwd.h"
#include "celmill/qa/page/resources.h"

namespace celmill {

/// The starts of paths that would tell a page's readers where the art lies on this machine. Without them, a file is
/// named from the project's folder, the current one or its art folder, or else by its name alone.
std::vector<std::string> private_folders(const Path& project_file, std::span<const Path> art, const Inputs& inputs);

/// A page of lib/web, such as "preview/page.html", as one file that needs no other: with its styles, the modules that
/// it imports, `data` as the resource "#data", and `resources`. The paths in `data` lose their `hidden_folders`.
ByteSource standalone_page(std::string_view path, Json data, std::shared_ptr<const PageResources> resources,
                           std::vector<std::string> hidden_folders);

}  // namespace celmill
