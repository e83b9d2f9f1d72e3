#include "celmill/editor/merge.h"

#include <optional>

#include "celmill/base/json.h"

namespace celmill::editor {
namespace {

// In these, a null pointer or no value is a key that is not there.

bool is_same_member(const Json* a, const Json* b) {
    return a == nullptr || b == nullptr ? a == b : *a == *b;
}

std::optional<Json> merged_member(const Json* base, const Json* mine, const Json* theirs, const std::string& path,
                                  std::vector<std::string>& conflicts) {
    const auto copy_of = [](const Json* value) {
        return value == nullptr ? std::optional<Json>() : std::optional<Json>(std::in_place, *value);
    };
    if (is_same_member(mine, base)) return copy_of(theirs);
    if (is_same_member(theirs, base) || is_same_member(theirs, mine)) return copy_of(mine);
    const auto is_object = [](const Json* value) { return value == nullptr || value->is_object(); };
    if (!is_object(mine) || !is_object(theirs)) {
        conflicts.push_back(path);
        return copy_of(mine);
    }
    Json both = Json::object();
    for (const Json* side : {theirs, mine}) {
        if (side == nullptr) continue;
        for (const auto& item : side->items()) {
            const auto in = [&](const Json* object) {
                return object == nullptr ? nullptr : find_member(*object, item.key());
            };
            if (side == mine && in(theirs) != nullptr) continue;
            std::optional<Json> value =
                merged_member(in(base), in(mine), in(theirs), path + (path.empty() ? "" : ".") + item.key(), conflicts);
            if (value) add_member(both, item.key(), std::move(*value));
        }
    }
    return copy_of(&both);
}

}  // namespace

Json merged(const Json& base, const Json& mine, const Json& theirs, std::vector<std::string>& conflicts) {
    return *merged_member(&base, &mine, &theirs, {}, conflicts);
}

}  // namespace celmill::editor
