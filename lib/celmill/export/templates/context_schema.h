#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/json_fwd.h"

namespace celmill {

/// A place in schemas/template.schema.json: what a template finds under some name, whatever the art.
class ContextShape {
public:
    /// Of the whole context.
    ContextShape();

    bool is_list() const;
    bool is_object() const;

    /// The names of its members, if it is an object.
    std::vector<std::string> names() const;

    /// `name` is one of `names()`.
    ContextShape member(std::string_view name) const;

    /// What a section over it sees: an item of a list, and otherwise itself.
    ContextShape inside() const;

private:
    explicit ContextShape(const Json& schema);

    std::vector<const Json*> parts_;  ///< its schema, and all that this refers to
};

}  // namespace celmill
