#include "celmill/base/file_system.h"

#include "celmill/base/diagnostic.h"

namespace celmill {

void fail_changed(const Path& path) {
    fail_at(path.generic_string(), Rule::bad_image, "the file changed while it was being read", "run celmill again");
}

}  // namespace celmill
