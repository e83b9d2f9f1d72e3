#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/project/project_file.h"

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
  "description": "named animations; each is a list of frames, or an object",
  "type": "object",
  "additionalProperties": {
    "type": ["object", "array", "string"], "additionalProperties": false, "not": {"type": "object", "required": ["frames", "row"]},
    "properties": {
      "frames": {"$ref": "#/$defs/frames"},
      "row": {"description": "a row of the sheet, from 0", "type": "integer", "minimum": 0},
      "holds": {"description": "the steps of each frame", "type": "array", "items": {"type": "integer", "minimum": 1}},
      "fps": {"$ref": "#/$defs/fps"},
      "mode": {"$ref": "#/$defs/mode"}}}})";

constexpr std::string_view boxes_schema = R"({
  "description": "named rectangles in a frame, such as hitboxes",
  "type": "object",
  "additionalProperties": {
    "type": ["object", "array"], "required": ["x", "y", "w", "h"], "additionalProperties": {"type": "integer"},
    "items": {"type": "integer"}, "minItems": 4, "maxItems": 4}})";

Json closed_object(Json properties) {
    return Json::object({{"type", "object"}, {"additionalProperties", false}, {"properties", std::move(properties)}});
}

}  // namespace

Json project_schema() {
    Json top = Json::object({{"$schema", Json::object({{"type", "string"}})},
                             {"version", Json::object({{"const", project_file_version}})}});
    top["art"] = setting_schema({.kind = Kind::globs, .help = "folders and files, relative to this file"});
    Json entry = Json::object({{"animations", parse_json(animations_schema)}, {"boxes", parse_json(boxes_schema)}});
    Json definitions = Json::object();
    for (const Setting& setting : settings_table()) {
        const Json reference = Json::object({{"$ref", "#/$defs/" + std::string(setting.name)}});
        add_member(definitions, setting.name, setting_schema(setting));
        add_member(top, setting.name, reference);
        if (setting.for_a_sprite) add_member(entry, setting.name, reference);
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
