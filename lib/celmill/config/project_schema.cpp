#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/config/project_file.h"

namespace celmill {
namespace {

Json setting_schema(const Setting& setting) {
    Json schema = Json::object({{"description", setting.help}});
    const Json item =
        setting.choices != nullptr ? Json::object({{"enum", setting.choices()}}) : Json::object({{"type", "string"}});
    if (setting.is_list()) {
        schema["type"] = Json::array({"array", "string"});
        schema["items"] = item;
    } else if (setting.choices != nullptr) {
        schema["enum"] = setting.choices();
    } else if (setting.kind == Kind::integer) {
        schema["type"] = "integer";
        schema["minimum"] = setting.low;
        schema["maximum"] = setting.high;
    } else {
        schema["type"] = setting.kind == Kind::flag   ? Json("boolean")
                         : setting.kind == Kind::path ? Json("string")
                                                      : Json::array({"string", "number", "array"});
    }
    return schema;
}

constexpr std::string_view animations_schema = R"({
  "description": "named animations; each is a list of frames, or an object. null takes one back",
  "type": ["object", "null"],
  "additionalProperties": {
    "type": ["object", "array", "string", "integer", "null"], "additionalProperties": false,
    "not": {"type": "object", "required": ["row", "column"], "properties": {"row": {"type": "integer"}, "column": {"type": "integer"}}},
    "properties": {
      "frames": {"description": "within the row or the column, if there is one", "type": ["string", "integer", "array", "null"]},
      "row": {"description": "a row of the sheet, from 0", "type": ["integer", "null"], "minimum": 0},
      "column": {"description": "a column of the sheet, from 0", "type": ["integer", "null"], "minimum": 0},
      "holds": {"description": "the steps of each frame", "type": ["array", "null"], "items": {"type": "integer", "minimum": 1}},
      "fps": {"anyOf": [{"$ref": "#/$defs/fps"}, {"type": "null"}]},
      "ms": {"description": "how long every frame lasts, or each", "type": ["number", "array", "null"], "minimum": 1,
             "items": {"type": "number", "minimum": 1}},
      "mode": {"anyOf": [{"$ref": "#/$defs/mode"}, {"type": "null"}]},
      "flip": {"description": "play mirror images", "enum": ["none", "x", "y", "xy", null]},
      "events": {"description": "names for entries, by their index", "type": ["object", "null"],
                 "propertyNames": {"pattern": "^[0-9]+$"},
                 "additionalProperties": {"type": ["string", "array", "null"], "items": {"type": "string"}}},
      "allow": {"anyOf": [{"$ref": "#/$defs/allow"}, {"type": "null"}]}}}})";

constexpr std::string_view section_keys_schema = R"({
  "animations": {"$ref": "#/properties/animation_sets/additionalProperties"},
  "use": {"description": "the animation_sets that it plays", "type": ["string", "array", "null"], "items": {"type": "string"}},
  "rects": {"description": "the frames, as a list of [x, y, w, h]; or a sprite for each, by name",
            "type": ["array", "object", "null"]},
  "from": {"description": "the sprites that it is made of: its animations by name, or a list of its frames",
           "type": ["object", "array", "string", "null"], "items": {"type": "string"}, "additionalProperties": {"type": "string"}},
  "rename": {"description": "the name to write it under", "type": ["string", "null"]},
  "unconfirmed": {"description": "its cell is a guess that nobody has looked at", "type": ["boolean", "null"]},
  "boxes": {"description": "named rectangles in a frame, such as hitboxes", "type": ["object", "null"]}})";

constexpr std::string_view rect_schema = R"({
  "type": ["object", "array"], "required": ["x", "y", "w", "h"], "additionalProperties": {"type": "integer"},
  "items": {"type": "integer"}, "minItems": 4, "maxItems": 4})";

Json or_null(Json schema) {
    return Json::object({{"anyOf", Json::array({std::move(schema), Json::object({{"type", "null"}})})}});
}

Json closed_object(Json properties) {
    return Json::object({{"type", "object"}, {"additionalProperties", false}, {"properties", std::move(properties)}});
}

}  // namespace

Json project_schema() {
    Json top = Json::object({{"$schema", Json::object({{"type", "string"}})},
                             {"version", Json::object({{"const", project_file_version}})}});
    top["art"] = setting_schema({.kind = Kind::globs, .help = "folders and files, relative to this file"});
    top["animation_sets"] = Json::object({{"description", "animations that sections share, with \"use\""},
                                          {"type", "object"},
                                          {"additionalProperties", parse_json(animations_schema)}});
    Json entry = parse_json(section_keys_schema);
    const Json rect = parse_json(rect_schema);
    entry["rects"]["items"] = rect;
    entry["rects"]["additionalProperties"] = rect;
    entry["boxes"]["additionalProperties"] = or_null(rect);
    Json definitions = Json::object();
    for (const Setting& setting : settings_table()) {
        const Json reference = Json::object({{"$ref", "#/$defs/" + std::string(setting.name)}});
        add_member(definitions, setting.name, setting_schema(setting));
        add_member(top, setting.name, reference);
        if (setting.is_for_a_sprite()) add_member(entry, setting.name, or_null(reference));
    }
    top["sprites"] = Json::object({{"description", "settings for the sprites that a name or a glob matches"},
                                   {"type", "object"},
                                   {"additionalProperties", closed_object(std::move(entry))}});
    return Json::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                         {"title", "celmill.json"},
                         {"type", "object"},
                         {"additionalProperties", false},
                         {"properties", std::move(top)},
                         {"$defs", std::move(definitions)}});
}

}  // namespace celmill
