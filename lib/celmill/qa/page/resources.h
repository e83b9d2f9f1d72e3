#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "celmill/base/bytes.h"
#include "celmill/base/json_fwd.h"
#include "celmill/base/spool.h"
#include "celmill/image/image.h"

namespace celmill {

/// The bulky parts of a page's data, which the page opens only when it needs them. Equal ones are kept once.
/// Any thread may add one, and gets the reference that lib/web/shared/resources.js takes.
class PageResources {
public:
    struct Resource {
        Bytes bytes;
        bool is_png = false;  ///< or else JSON
    };

    PageResources() = default;

    /// For a page that has those references already. Such a picture is not encoded, and has no bytes.
    explicit PageResources(std::set<std::string> known) : known_(std::move(known)) {}

    std::string add_picture(ImageView image);
    std::string add_json(const Json& json);

    /// Visits all of them in the order of their ids, once no more are added. A reference is "#" and an id.
    void for_each(const std::function<void(const std::string& id, const Resource&)>& visit) const;

private:
    struct Kept {
        int number = 0;  ///< in the spool
        bool is_png = false;
    };

    std::string add(const std::string& id, Resource resource);

    std::set<std::string> known_;
    std::mutex mutex_;
    Spool spool_{8 << 20};
    std::map<std::string, Kept> resources_;
};

void append_base64(std::string& text, ByteView bytes);

}  // namespace celmill
