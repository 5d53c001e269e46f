#include "api/schema.hpp"

#include <nlohmann/json.hpp>
#include <string>

#include "dynpool/setting_fields.hpp"

namespace dynpool::api::schema {
namespace {

using json::Json;

Json of_setting(const SettingField& field) {
  Json schema;
  switch (field.type) {
    case SettingField::Type::count:
      schema = type("integer");
      schema["minimum"] = field.minimum;
      break;
    case SettingField::Type::duration:
      schema = duration();
      break;
    case SettingField::Type::flag:
      schema = type("boolean");
      break;
    case SettingField::Type::choice:
      schema = one_of(field.choices);
      break;
    case SettingField::Type::ratio:
      schema = {{"type", "number"}, {"exclusiveMinimum", 0}, {"maximum", 1}};
      break;
  }
  schema["description"] = field.description;
  return schema;
}

/// The settings whose names start with `prefix`, as nested objects.
Json of_group(const std::string& prefix, bool as_patch) {
  Json group{{"type", "object"}, {"properties", Json::object()}};
  for (const SettingField& field : setting_fields()) {
    if (!field.name.starts_with(prefix)) continue;
    const std::string path = field.name.substr(0, field.name.find('.', prefix.size()));
    const std::string key = path.substr(prefix.size());
    if (group["properties"].contains(key)) continue;
    const Json member = path == field.name ? of_setting(field) : of_group(path + '.', as_patch);
    group["properties"][key] = as_patch ? or_null(member) : member;
    if (!as_patch) group["required"].push_back(key);
  }
  if (as_patch) {
    if (group["properties"].contains("enabled")) group["type"] = Json::array({"object", "boolean"});
    group["patternProperties"]["\\."]["description"] = "A nested setting, by its dotted name.";
    group["additionalProperties"] = false;
  }
  return group;
}

}  // namespace

Json type(std::string_view name, std::string_view description) {
  Json schema{{"type", name}};
  if (!description.empty()) schema["description"] = description;
  return schema;
}

Json duration(std::string_view description) {
  Json schema = type("string", description);
  schema["pattern"] = "^(0|([0-9]+(y|w|d|h|m|s|ms|us|ns))+)$";
  return schema;
}

Json time() { return {{"type", "string"}, {"format", "date-time"}}; }

Json one_of(std::span<const std::string_view> names) {
  Json schema = type("string");
  for (const std::string_view name : names) schema["enum"].push_back(name);
  return schema;
}

Json named(std::string_view name) {
  return {{"$ref", "#/components/schemas/" + std::string{name}}};
}

Json list_of(Json item) { return {{"type", "array"}, {"items", std::move(item)}}; }

Json map_of(Json value, std::string_view description) {
  Json schema = type("object", description);
  schema["additionalProperties"] = std::move(value);
  return schema;
}

Json or_null(Json schema) { return {{"anyOf", Json::array({std::move(schema), type("null")})}}; }

Json object(Properties required, Properties optional) {
  Json schema = type("object");
  for (const auto& [name, property] : required) {
    schema["required"].push_back(name);
    schema["properties"][name] = property;
  }
  for (const auto& [name, property] : optional) schema["properties"][name] = property;
  return schema;
}

Json settings() { return of_group("", false); }

Json settings_patch() { return of_group("", true); }

}  // namespace dynpool::api::schema
