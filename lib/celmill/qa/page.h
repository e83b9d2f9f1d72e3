#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/inputs.h"
#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/image/image.h"
#include "celmill/qa/qa_options.h"
#include "celmill/sprite/sprite.h"

/// The HTML pages: their data, whose shapes lib/web/shared/types.js declares too, and the one file that holds it.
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

    /// `known` are the references that the page already has. Their pictures are not encoded, and have no bytes.
    explicit PageResources(std::set<std::string> known) : known_(std::move(known)) {}

    std::string add_picture(ImageView image);
    std::string add_json(const Json& json);

    /// Visits the resources in the order of their ids. Add none meanwhile. A reference is "#" and an id.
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

/// A refresh rate and a player; none for ideal timing.
using Screen = std::optional<Refresh>;

/// Encodes the frames a block at a time, so that neither this nor a browser holds all of a long clip.
Json page_frames_json(const Frames& frames, PageResources& resources, Workers& workers);

/// The sprite's frames, files, pivots and boxes, and its animations with their times on each of `screens`.
Json page_sprite_json(const Sprite& sprite, std::span<const Screen> screens, PageResources& resources,
                      Workers& workers);

/// The starts of paths that would tell a page's readers where the art lies on this machine. Without them, a file is
/// named from the project's folder, the current one or its art folder, or else by its name alone.
std::vector<std::string> private_folders(const Path& project_file, std::span<const Path> art, const Inputs& inputs);

/// A page of lib/web, such as "preview/page.html", as one file that needs no other: with its styles, the modules that
/// it imports, `data` as the resource "#data", and `resources`. The paths in `data` lose their `hidden_folders`.
ByteSource standalone_page(std::string_view path, Json data, std::shared_ptr<const PageResources> resources,
                           std::vector<std::string> hidden_folders);

}  // namespace celmill
