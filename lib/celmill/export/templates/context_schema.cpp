#include "celmill/export/templates/context_schema.h"

#include <algorithm>

#include "celmill/base/embedded.h"
#include "celmill/base/json.h"

namespace celmill {
namespace {

const Json& context_schema() {
    static const Json schema = parse_json(embedded::template_schema_json);
    return schema;
}

void add_schema_parts(const Json& schema, std::vector<const Json*>& parts) {
    parts.push_back(&schema);
    if (const Json* reference = find_member(schema, "$ref")) {
        const std::string& path = as_string(*reference, "$ref");
        add_schema_parts(member_at(member_at(context_schema(), "$defs"), path.substr(path.rfind('/') + 1)), parts);
    }
}

}  // namespace

ContextShape::ContextShape() : ContextShape(context_schema()) {}

ContextShape::ContextShape(const Json& schema) {
    add_schema_parts(schema, parts_);
}

bool ContextShape::is_list() const {
    return std::ranges::any_of(parts_, [](const Json* part) { return find_member(*part, "items") != nullptr; });
}

bool ContextShape::is_object() const {
    return !names().empty();
}

std::vector<std::string> ContextShape::names() const {
    std::vector<std::string> found;
    for (const Json* part : parts_) {
        if (find_member(*part, "properties") == nullptr) continue;
        for (const auto& each : object_at(*part, "properties")) found.push_back(each.first);
    }
    return found;
}

ContextShape ContextShape::member(std::string_view name) const {
    for (const Json* part : parts_) {
        const Json* members = find_member(*part, "properties");
        if (const Json* found = members != nullptr ? find_member(*members, name) : nullptr) return ContextShape(*found);
    }
    return *this;
}

ContextShape ContextShape::inside() const {
    for (const Json* part : parts_) {
        if (const Json* items = find_member(*part, "items")) return ContextShape(*items);
    }
    return *this;
}

}  // namespace celmill
