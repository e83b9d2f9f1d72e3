#include "celmill/qa/page/resources.h"

#include <utility>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/image/png.h"

namespace celmill {

std::string PageResources::add_picture(ImageView image) {
    return add({encode_png(image), true});
}

std::string PageResources::add_json(const Json& json) {
    return add({to_line(json), false});
}

std::string PageResources::add(Resource resource) {
    // An id that comes from the content does not depend on the order of the threads.
    const std::string id = fmt::format("r{:016x}", digest(resource.bytes));
    resource.bytes.shrink_to_fit();
    const std::scoped_lock lock(mutex_);
    resources_.try_emplace(id, std::move(resource));
    return "#" + id;
}

}  // namespace celmill
