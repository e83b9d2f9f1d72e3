#pragma once

#include <memory>
#include <string_view>

#include "celmill/base/byte_source.h"
#include "celmill/base/json_fwd.h"
#include "celmill/qa/page/resources.h"

namespace celmill {

/// A page of lib/web, such as "preview/page.html", as one file that needs no other: with its styles, the modules that
/// it imports, `data` as the resource "#data", and `resources`.
ByteSource standalone_page(std::string_view path, const Json& data, std::shared_ptr<const PageResources> resources);

}  // namespace celmill
