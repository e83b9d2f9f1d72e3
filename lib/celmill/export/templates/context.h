#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "celmill/base/json_fwd.h"
#include "celmill/export/job.h"

namespace celmill {

/// Makes what a template sees of an atlas, as schemas/template.schema.json describes it.
class TemplateContext {
public:
    /// Borrows `job` and `diagnostics`. Names that `is_wanted` refuses are left out. `format` is for messages.
    TemplateContext(Job& job, std::string_view format, std::function<bool(std::string_view)> is_wanted,
                    Diagnostics& diagnostics);

    /// With `page` as "this_page". Throws an `Error` when the values of all pages together pass the limit.
    Json for_page(int page);

private:
    class Object;

    Json list(int count, const std::function<void(int, Object&)>& fill);
    static void add_place(Object& object, int index, int count);
    static void add_name(Object& object, const std::string& name, const std::string& id);
    void add_page(Object& object, int page);
    void add_geometry(Object& object, const FrameGeometry& geometry, Size full);
    void add_frame(Object& object, int sprite, int frame);
    void add_events(Object& object, std::span<const Event> events, int entry);
    void add_entries(Object& object, int sprite, const Animation& animation);
    void add_steps(Object& object, int sprite, const Animation& animation);
    void add_animation(Object& object, int sprite, const Animation& animation);
    void add_sprite(Object& object, int sprite);

    Job& job_;
    const Atlas& atlas_;
    std::string_view format_;
    std::function<bool(std::string_view)> is_wanted_;
    Diagnostics& diagnostics_;
    std::vector<std::string> companions_;
    std::map<std::string, std::string> prefixes_;  ///< by the animation's key, if they are wanted
    int this_page_ = 0;
    std::int64_t values_ = 0;
};

/// The "id" of a sprite, and of an animation.
std::string template_id(const Sprite& sprite);
std::string template_id(const Sprite& sprite, const Animation& animation);

}  // namespace celmill
